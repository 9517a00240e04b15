//! Unity's structs, and the members that all of them have.

mod bounds;
mod color;
mod integer_vector;
mod matrix;
mod quaternion;
mod rect;
mod vector;

use udonc_program::{Type, Value};

use super::{checked_index, object, primitive};
use crate::Externs;
use crate::binding::{Class, Frame, Role, Shape, record};
use crate::fault::Result;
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

/// Adds the constructor, the indexer, and a field for each letter of `names`.
fn components(class: &mut Class<'_>, names: &str, part: &Type) {
    constructor(class, part, names.len());
    fields(class, names.chars().map(String::from), part);
    indexer(class, names.len(), part);
}

/// Adds the members that compare and print.
fn common(class: &mut Class<'_>) {
    object::equatable(class);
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
    let index = move |frame: &Frame<'_>| checked_index(frame.read(1)?, len);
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
    let parameters = vec![part.clone(); count];
    class.untyped_function("ctor", &parameters, Some(class.owner()), move |_, parts| {
        let mut value = Value::default_of(&this);
        for (index, part) in parts.iter().enumerate() {
            set_component(&mut value, index, part);
        }
        Ok(value)
    });
}

/// Adds a method that would change its instance. Udon calls it on a copy, so it does nothing.
fn mutator_of_copy(class: &mut Class<'_>, name: &str, parameters: &[Type]) {
    let inputs = [&[class.owner()], parameters].concat();
    let count = inputs.len();
    class.raw(name, Role::Method, Shape::new(&inputs, None), move |frame| {
        (0..count).try_for_each(|index| frame.read_value(index).map(drop))
    });
}

/// Sets the component `index` of the instance to the value of a stack entry.
fn set(frame: &mut Frame<'_>, index: usize, entry: usize) -> Result<()> {
    let mut instance = frame.read_value(0)?;
    set_component(&mut instance, index, &frame.read_value(entry)?);
    frame.write(0, instance)
}

fn component(value: &Value, index: usize) -> Value {
    match value {
        Value::Color32(parts) => parts[index].into(),
        Value::Opaque(node) => node.values().into_iter().nth(index).unwrap_or_default(),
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
