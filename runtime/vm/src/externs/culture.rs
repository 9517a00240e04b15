//! `CultureInfo`. The invariant culture is the only one, and is also the current one.

use udonc_program::{HostObject, Str, Type, Value};

use crate::Externs;
use crate::binding::{Input, Typed, known_type, variant};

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

variant! {
    Culture = known_type("SystemGlobalizationCultureInfo");
    null: None;
    read: value if value.as_host::<Culture>().is_some() => Culture;
    write: it => Value::host(it);
}

impl Typed for Provider {
    fn ty() -> Type {
        known_type("SystemIFormatProvider")
    }
}

impl Input for Provider {
    fn from_value(value: &Value, _: &Type) -> Option<Provider> {
        (value.is_null() || value.as_host::<Culture>().is_some()).then_some(Provider)
    }
}
