//! `System.Text.StringBuilder`. Its capacity is not modelled.

use std::any::Any;
use std::cell::{Ref, RefCell};
use std::rc::Rc;

use udonc_program::{Charge, HostObject, Str, Type, Value};

use super::{Chars, copy_to, formats, part, repeated, replaced, units, units_in};
use crate::binding::{Char, Class, Input, Output, Role, Typed};
use crate::externs::primitive::PRIMITIVES;
use crate::externs::{bounded, count_of, object, system};
use crate::fault::{Fault, Result};
use crate::text::to_text;
use crate::{Externs, limits};

#[derive(Debug)]
struct Buffer(RefCell<(Vec<u16>, Charge)>);

struct Builder(Rc<Buffer>);

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Builder::ty());
    object::inherited(class, &Builder::ty());
    class.function("ctor", || Builder::new(None));
    class.function("ctor", Builder::new);
    class.function("ctor", |capacity: i32| count_of(capacity).and_then(|_| Builder::new(None)));
    class.function("ctor", |text: Option<Str>, capacity: i32| {
        count_of(capacity).and_then(|_| Builder::new(text))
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
        count_of(new)?;
        this.splice(kept, old - kept, &repeated(0, new - kept)?).map(drop)
    });
    class.method("get_Chars", |this: Builder, index: i32| {
        let unit = usize::try_from(index).ok().and_then(|index| this.units().get(index).copied());
        unit.map(Char).ok_or_else(|| Fault::index(index, this.units().len()))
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
        class.dynamic("Append", Role::Method, &[Builder::ty(), ty.clone()], Builder::ty(), |v| {
            Builder::of(&v[0])?.append(&to_text(&v[1])).map(Builder::into_value)
        });
        class.dynamic(
            "Insert",
            Role::Method,
            &[Builder::ty(), Type::Int32, ty],
            Builder::ty(),
            |v| {
                let at =
                    i32::from_value(&v[1], &Type::Int32).expect("an input has its declared type");
                Builder::of(&v[0])?.splice(at, 0, &to_text(&v[2])).map(Builder::into_value)
            },
        );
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
        this.append(&chars.map_or(Vec::new(), |chars| units(&chars)))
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
        Builder(Rc::new(Buffer((Vec::new(), Charge::new(0)).into())))
            .append(&text.unwrap_or_default())
    }

    fn of(instance: &Value) -> Result<Builder> {
        let ty = Builder::ty();
        Builder::from_value(instance, &ty).ok_or_else(|| crate::heap::mismatch(instance, &ty))
    }

    fn units(&self) -> Ref<'_, [u16]> {
        Ref::map(self.0.0.borrow(), |(units, _)| &units[..])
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
        let (units, charge) = &mut *self.0.0.borrow_mut();
        let old = bounded(start, count, units.len())?;
        limits::reserve((units.len() + new.len()) * 2)?;
        limits::spend(new.len() + if old.len() == new.len() { 0 } else { units.len() - old.end });
        units.splice(old, new.iter().copied());
        *charge = Charge::new(units.capacity() * 2);
        Ok(Builder(self.0.clone()))
    }
}

impl HostObject for Buffer {
    fn ty(&self) -> Type {
        Builder::ty()
    }

    fn text(&self) -> Str {
        let units = &self.0.borrow().0;
        limits::spend(units.len());
        units[..].into()
    }
}

impl Typed for Builder {
    fn ty() -> Type {
        static TYPE: std::sync::LazyLock<Type> =
            std::sync::LazyLock::new(|| system("Text.StringBuilder"));
        TYPE.clone()
    }
}

impl Input for Builder {
    fn from_value(value: &Value, _: &Type) -> Option<Builder> {
        let Value::Host(object) = value else { return None };
        (object.clone() as Rc<dyn Any>).downcast().ok().map(Builder)
    }
}

impl Output for Builder {
    fn into_value(self) -> Value {
        Value::Host(self.0)
    }
}
