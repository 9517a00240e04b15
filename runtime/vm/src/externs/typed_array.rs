//! The array types: `ctor`, `Get` and `Set`, and what they inherit from `System.Array`.

use udonc_program::{Array, Elements, Type, Value};

use super::{array, checked_index};
use crate::Externs;
use crate::ancestry::is_instance;
use crate::binding::{Frame, Role, Shape, known_type};
use crate::fault::{FaultKind, Result};
use crate::heap::is_same_type;

/// The named types that the VM and the simulator have instances of. Not every type has an array
/// type in Udon.
const NAMED_ELEMENTS: [&str; 8] = [
    "SystemTextStringBuilder",
    "UnityEngineComponent",
    "UnityEngineGameObject",
    "UnityEngineObject",
    "UnityEngineTransform",
    "VRCSDKBaseVRCPlayerApi",
    "VRCSDKBaseVRCUrl",
    "VRCUdonCommonInterfacesIUdonEventReceiver",
];

pub(super) fn add(externs: &mut Externs) {
    let plain = Type::known().filter(|ty| !matches!(ty, Type::Named(_)));
    for element in plain.chain(NAMED_ELEMENTS.map(known_type)) {
        add_array(externs, element);
    }
}

/// The members that Udon gives an array of `element`, if it has that array type at all.
pub fn array_externs(element: &Type) -> Externs {
    let mut externs = Externs::default();
    add_array(&mut externs, element.clone());
    externs
}

fn add_array(externs: &mut Externs, element: Type) {
    let this = element.array_of();
    let class = &mut externs.class(this.clone());
    array::members(class);
    let shape = Shape::new(&[this.clone(), Type::Int32], Some(element.clone()));
    class.raw("Get", Role::Method, shape, get);
    let shape = Shape::new(&[this.clone(), Type::Int32, element.clone()], None);
    class.raw("Set", Role::Method, shape, set);
    let shape = Shape::new(&[Type::Int32], Some(this));
    class.raw("ctor", Role::Static, shape, move |frame| {
        let len = usize::try_from(frame.read::<i32>(0)?)
            .map_err(|_| FaultKind::Overflow.because("an array's length is negative"))?;
        frame.write(1, Value::Array(array::allocate(&element, len)?))
    });
}

/// The array, its declared element type, and an index that is within bounds.
#[inline(always)]
fn place<'a>(frame: &'a Frame<'_>) -> Result<(&'a Array, &'a Type, usize)> {
    let (value, declared) = frame.entry(0)?;
    let (Value::Array(array), Type::Array(element)) = (value, declared) else {
        return Err(frame.refusal(0, value));
    };
    if !is_same_type(array.element_type(), element) && !is_instance(value, declared) {
        return Err(frame.refusal(0, value));
    }
    Ok((array, element, checked_index(frame.read(1)?, array.len())?))
}

fn get(frame: &mut Frame<'_>) -> Result<()> {
    let (array, element, index) = place(frame)?;
    let value = match &*array.elements() {
        Elements::Values(values) => values[index].clone(),
        Elements::Packed(bytes) => Elements::unpack(bytes, element, index),
    };
    frame.write(2, value)
}

fn set(frame: &mut Frame<'_>) -> Result<()> {
    let (array, element, index) = place(frame)?;
    let value = frame.read_value(2)?;
    if !is_same_type(array.element_type(), element) && element.primitive_size().is_none() {
        array::check_store(array, &value)?;
    }
    match &mut *array.elements_mut() {
        Elements::Values(values) => values[index] = value,
        Elements::Packed(bytes) => Elements::pack(bytes, element, index, &value),
    }
    Ok(())
}
