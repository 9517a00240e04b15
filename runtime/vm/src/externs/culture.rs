//! `CultureInfo`. The invariant culture is the only one, and is also the current one.

use udonc_program::{HostObject, Str, Type, Value};

use super::system;
use crate::Externs;
use crate::binding::{Input, Output, Typed};

#[derive(Clone, Copy, Debug)]
pub(super) struct Culture;

/// An `IFormatProvider` or null, which mean the same.
pub(super) struct Provider;

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(<Culture as Typed>::ty());
    class.constant("InvariantCulture", Culture);
    class.constant("CurrentCulture", Culture);
}

impl HostObject for Culture {
    fn ty(&self) -> Type {
        <Culture as Typed>::ty()
    }

    fn text(&self) -> Str {
        Str::default()
    }
}

impl Typed for Culture {
    fn ty() -> Type {
        system("Globalization.CultureInfo")
    }
}

impl Input for Culture {
    fn from_value(value: &Value, _: &Type) -> Option<Culture> {
        value.as_host().copied()
    }
}

impl Output for Culture {
    fn into_value(self) -> Value {
        Value::host(self)
    }
}

impl Typed for Provider {
    fn ty() -> Type {
        system("IFormatProvider")
    }
}

impl Input for Provider {
    fn from_value(value: &Value, _: &Type) -> Option<Provider> {
        (value.is_null() || value.as_host::<Culture>().is_some()).then_some(Provider)
    }
}
