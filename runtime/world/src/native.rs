//! Objects outside the scene whose state is a Rust value, such as a `DataList`.

use std::fmt::Debug;
use std::ops::Deref;
use std::rc::Rc;

use udonc_program::{Charge, HostObject, Type, Value};
use udonc_vm::binding::{Input, Output, Typed, known_type};

pub(crate) trait Native: Debug + 'static {
    /// The mangled name of a known type.
    const CLASS: &str;
}

/// A reference to such an object.
pub(crate) struct Shared<T>(Rc<Object<T>>);

#[derive(Debug)]
struct Object<T> {
    state: T,
    _charge: Charge,
}

impl<T: Native> Shared<T> {
    pub(crate) fn new(state: T) -> Shared<T> {
        Shared(Rc::new(Object { state, _charge: Charge::new(size_of::<T>()) }))
    }

    pub(crate) fn of(value: &Value) -> Option<Shared<T>> {
        value.to_host().map(Shared)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.state
    }
}

impl<T: Native> HostObject for Object<T> {
    fn ty(&self) -> Type {
        <Shared<T>>::ty()
    }
}

impl<T: Native> Typed for Shared<T> {
    fn ty() -> Type {
        known_type(T::CLASS)
    }
}

impl<T: Native> Input for Shared<T> {
    fn from_value(value: &Value, _: &Type) -> Option<Shared<T>> {
        Shared::of(value)
    }
}

impl<T: Native> Output for Shared<T> {
    fn into_value(self) -> Value {
        Value::Host(self.0)
    }
}
