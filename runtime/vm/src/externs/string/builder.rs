//! `System.Text.StringBuilder`. Its capacity is not modelled.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::LazyLock;

use udonc_program::{Charge, HostObject, Scalar, Str, Type, Value};

use super::{Chars, copy_to, formats, part, repeated, replaced, units_in, units_or_empty};
use crate::binding::{Char, Class, Input, Output, Role, Typed, known_type};
use crate::externs::primitive::PRIMITIVES;
use crate::externs::{checked_index, checked_range, non_negative, object};
use crate::fault::Result;
use crate::heap::mismatch;
use crate::text::to_text;
use crate::{Externs, limits};

#[derive(Debug)]
struct Buffer {
    units: RefCell<Vec<u16>>,
    charge: RefCell<Charge>,
}

struct Builder(Rc<Buffer>);

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Builder::ty());
    object::inherited(class);
    class.function("ctor", || Builder::new(None));
    class.function("ctor", Builder::new);
    class.function("ctor", |capacity: i32| non_negative(capacity).and_then(|_| Builder::new(None)));
    class.function("ctor", |text: Option<Str>, capacity: i32| {
        non_negative(capacity).and_then(|_| Builder::new(text))
    });
    class.method("ToString", |this: Builder, start: i32, count: i32| {
        part(&this.units(), start, count).map(Str::from)
    });
    class.method("CopyTo", |this: Builder, start: i32, to: Chars, at: i32, count: i32| {
        copy_to(part(&this.units(), start, count)?, &to, at)
    });
    class.method("get_Length", |this: Builder| this.len());
    class.method("set_Length", |this: Builder, new: i32| {
        let (old, kept) = (this.len(), this.len().min(new));
        non_negative(new)?;
        this.splice(kept, old - kept, &repeated(0, new - kept)?).map(drop)
    });
    class.method("get_Chars", |this: Builder, index: i32| {
        checked_index(index, this.units().len()).map(|index| Char(this.units()[index]))
    });
    class.method("set_Chars", |this: Builder, index: i32, Char(unit): Char| {
        this.splice(index, 1, &[unit]).map(drop)
    });
    class.method("Clear", |this: Builder| this.splice(0, this.len(), &[]));
    class.method("Remove", |this: Builder, start: i32, count: i32| this.splice(start, count, &[]));
    class.method("Replace", |this: Builder, Char(old): Char, Char(new): Char| {
        this.replace(&[old], &[new])
    });
    class.method("Replace", |this: Builder, old: Str, new: Option<Str>| {
        this.replace(&old, &new.unwrap_or_default())
    });
    additions(class);
}

fn additions(class: &mut Class<'_>) {
    for ty in PRIMITIVES.into_iter().chain([Type::String, Type::Object]) {
        let value = std::slice::from_ref(&ty);
        class.untyped_method("Append", value, Some(Builder::ty()), |_, inputs| {
            Builder::of(&inputs[0])?.append(&to_text(&inputs[1])).map(Builder::into_value)
        });
        class.untyped_method("Insert", &[Type::Int32, ty], Some(Builder::ty()), |_, inputs| {
            let at = i32::of(&inputs[1]).expect("an input has its declared type");
            Builder::of(&inputs[0])?.splice(at, 0, &to_text(&inputs[2])).map(Builder::into_value)
        });
    }
    class.method("Append", |this: Builder, other: Option<Builder>| {
        this.append(&other.map_or(Str::default(), |other| other.0.text()))
    });
    class.method("Append", |this: Builder, Char(unit): Char, count: i32| {
        this.append(&repeated(unit, count)?)
    });
    class.method("Append", |this: Builder, text: Str, start: i32, count: i32| {
        this.append(if count == 0 && start >= 0 { &[] } else { part(&text, start, count)? })
    });
    class.method("Append", |this: Builder, chars: Option<Chars>| {
        this.append(&units_or_empty(chars))
    });
    class.method("Append", |this: Builder, chars: Chars, start: i32, count: i32| {
        this.append(&units_in(&chars, start, count)?)
    });
    // A line ends as it does on Android. On Windows it would end in CR LF.
    let line = |this: Builder, text: Option<Str>| {
        this.append(&text.unwrap_or_default())?.append(&[b'\n'.into()])
    };
    class.method("AppendLine", line);
    class.method("AppendLine", move |this: Builder| line(this, None));
    formats(class, "AppendFormat", Role::Method, |this, text| {
        Builder::of(&this)?.append(&text).map(Builder::into_value)
    });
}

impl Builder {
    fn new(text: Option<Str>) -> Result<Builder> {
        let empty = Buffer { units: RefCell::default(), charge: Charge::new(0).into() };
        Builder(Rc::new(empty)).append(&text.unwrap_or_default())
    }

    fn of(instance: &Value) -> Result<Builder> {
        instance.to_host().map(Builder).ok_or_else(|| mismatch(instance, &Builder::ty()))
    }

    fn units(&self) -> Ref<'_, [u16]> {
        Ref::map(self.0.units.borrow(), Vec::as_slice)
    }

    fn len(&self) -> i32 {
        self.units().len() as i32
    }

    fn append(&self, units: &[u16]) -> Result<Builder> {
        self.splice(self.len(), 0, units)
    }

    fn replace(&self, old: &[u16], new: &[u16]) -> Result<Builder> {
        let text = replaced(&self.units(), old, new)?;
        self.splice(0, self.len(), &text)
    }

    /// Replaces `count` units from `start`, and gives this builder again.
    fn splice(&self, start: i32, count: i32, new: &[u16]) -> Result<Builder> {
        let mut units = self.0.units.borrow_mut();
        let old = checked_range(start, count, units.len())?;
        limits::check_memory((units.len() + new.len()) * 2)?;
        limits::spend_elements(
            new.len() + if old.len() == new.len() { 0 } else { units.len() - old.end },
        );
        units.splice(old, new.iter().copied());
        self.0.charge.replace(Charge::new(units.capacity() * 2));
        Ok(Builder(self.0.clone()))
    }
}

impl HostObject for Buffer {
    fn ty(&self) -> Type {
        Builder::ty()
    }

    fn text(&self) -> Str {
        let units = self.units.borrow();
        limits::spend_elements(units.len());
        units[..].into()
    }
}

impl Typed for Builder {
    fn ty() -> Type {
        static TYPE: LazyLock<Type> = LazyLock::new(|| known_type("SystemTextStringBuilder"));
        TYPE.clone()
    }
}

impl Input for Builder {
    fn from_value(value: &Value, _: &Type) -> Option<Builder> {
        value.to_host().map(Builder)
    }
}

impl Output for Builder {
    fn into_value(self) -> Value {
        Value::Host(self.0)
    }
}
