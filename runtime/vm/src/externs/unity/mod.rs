//! Unity's structs of floats, and the members that all of them have.

mod bounds;
mod color;
mod integer_vector;
mod matrix;
mod quaternion;
mod rect;
mod vector;

use udonc_program::{Type, Value};

use super::{object, primitive, record};
use crate::Externs;
use crate::binding::{Class, Frame, Role, Shape};
use crate::fault::{Fault, Result};
pub use bounds::Bounds;
pub use matrix::Matrix;
pub use quaternion::Quaternion;
pub use vector::{Vector, Vector3};

pub(super) fn add(externs: &mut Externs) {
    vector::add(externs);
    quaternion::add(externs);
    color::add(externs);
    bounds::add(externs);
    integer_vector::add(externs);
    matrix::add(externs);
    rect::add(externs);
}

/// Adds the constructor, the fields, the indexer and the members of `object`.
fn structure(class: &mut Class<'_>, names: &str, part: &Type) {
    printable(class);
    constructor(class, part, names.len());
    fields(class, names.chars().map(String::from), part);
    indexer(class, names.len(), part);
}

/// Adds the members of `object`, and `ToString` with a format.
fn printable(class: &mut Class<'_>) {
    object::inherited(class, &class.owner());
    primitive::formats(class);
}

fn fields(class: &mut Class<'_>, names: impl Iterator<Item = String>, part: &Type) {
    let this = class.owner();
    let alone = std::slice::from_ref(&this);
    for (index, field) in names.enumerate() {
        let shape = Shape::new(alone, Some(part.clone()));
        // A field's getter writes the instance back, after the result.
        class.raw(&format!("get_{field}"), Role::Method, shape, move |frame| {
            let instance = frame.read_value(0)?;
            frame.write(1, component(&instance, index))?;
            frame.write(0, instance)
        });
        let shape = Shape::new(&[this.clone(), part.clone()], None);
        class.raw(&format!("set_{field}"), Role::FieldSetter, shape, move |frame| {
            set(frame, index, 1)
        });
    }
}

fn indexer(class: &mut Class<'_>, len: usize, part: &Type) {
    let this = class.owner();
    let index = move |frame: &Frame<'_>| -> Result<usize> {
        let index: i32 = frame.read(1)?;
        usize::try_from(index)
            .ok()
            .filter(|&index| index < len)
            .ok_or_else(|| Fault::index(index, len))
    };
    let shape = Shape::new(&[this.clone(), Type::Int32], Some(part.clone()));
    class.raw("get_Item", Role::Method, shape, move |frame| {
        frame.write(2, component(&frame.read_value(0)?, index(frame)?))
    });
    let shape = Shape::new(&[this, Type::Int32, part.clone()], None);
    class.raw("set_Item", Role::Setter, shape, move |frame| set(frame, index(frame)?, 2));
}

/// Adds a constructor that takes the first `count` components and leaves the rest zero.
fn constructor(class: &mut Class<'_>, part: &Type, count: usize) {
    let this = class.owner();
    class.dynamic("ctor", Role::Static, &vec![part.clone(); count], class.owner(), move |parts| {
        let mut value = Value::default_of(&this);
        for (index, part) in parts.iter().enumerate() {
            set_component(&mut value, index, part);
        }
        Ok(value)
    });
}

/// Adds a method that would change its instance. Udon calls it on a copy, so it does nothing.
fn lost_mutator(class: &mut Class<'_>, name: &str, parameters: &[Type]) {
    let inputs = [&[class.owner()], parameters].concat();
    let count = inputs.len();
    class.raw(name, Role::Method, Shape::new(&inputs, None), move |frame| {
        (0..count).try_for_each(|index| frame.read_value(index).map(drop))
    });
}

fn set(frame: &mut Frame<'_>, index: usize, entry: usize) -> Result<()> {
    let mut instance = frame.read_value(0)?;
    set_component(&mut instance, index, &frame.read_value(entry)?);
    frame.write(0, instance)
}

fn component(value: &Value, index: usize) -> Value {
    match value {
        Value::Color32(parts) => parts[index].into(),
        Value::Opaque(node) => record::values(node).into_iter().nth(index).unwrap_or_default(),
        _ => value.components().map_or(Value::Null, |parts| parts[index].into()),
    }
}

fn set_component(value: &mut Value, index: usize, part: &Value) {
    match (value, part) {
        (Value::Vector2(parts), &Value::Single(part)) => parts[index] = part,
        (Value::Vector3(parts), &Value::Single(part)) => parts[index] = part,
        (
            Value::Vector4(parts) | Value::Quaternion(parts) | Value::Color(parts),
            &Value::Single(part),
        ) => {
            parts[index] = part;
        }
        (Value::Color32(parts), &Value::Byte(part)) => parts[index] = part,
        (Value::Opaque(node), _) => *node = record::with_field(node, index, part.clone()),
        _ => {}
    }
}
