//! What stands in for the externs that are not simulated.
//!
//! Properties are stored, calls are recorded, and a result that nobody has stored or supplied is an
//! error. No value is ever made up.

mod members;
mod resolve;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use udonc_program::{Charge, Str, Type, TypeKind, Value};
use udonc_vm::{Fault, FaultKind, LateExtern, is_instance};

use self::members::Member;
pub use self::members::structure;
pub(crate) use self::members::{short_name, stored};
use crate::handle::{Handle, Key};
use crate::{Api, World};

pub(crate) struct Fallback {
    api: Rc<dyn Api>,
    lineages: FxHashMap<Type, Rc<[Type]>>,
    externs: FxHashMap<String, Rc<LateExtern<World>>>,
    /// By names such as `RenderSettings.fog`.
    statics: IndexMap<Key, Value>,
    supplies: Vec<Supply>,
    calls: Vec<Call>,
    /// The names that `PropertyToID` has been asked about.
    numbered: IndexMap<Str, Charge>,
}

struct Supply {
    on: Option<Value>,
    member: String,
    /// The first arguments of the calls that it answers.
    arguments: Vec<Value>,
    result: Value,
    outs: Vec<Value>,
}

/// A call that the simulator could not carry out, or one that a test may want to know of.
#[derive(Clone, Debug)]
pub struct Call {
    /// Such as `AudioSource.Play`.
    pub member: Rc<str>,
    pub instance: Option<Value>,
    /// Without those that are `out`. An array is as it was then.
    pub arguments: Vec<Value>,
    pub frame: u64,
    _charge: Rc<Charge>,
}

impl Call {
    /// Whether it is a call of a member named as in [`World::supply`].
    pub fn is(&self, on: Option<&Value>, member: &str) -> bool {
        names(member, &self.member) && on.is_none_or(|on| Some(on) == self.instance.as_ref())
    }
}

/// Whether `name` is `qualified`, with or without the class.
fn names(name: &str, qualified: &str) -> bool {
    qualified.strip_suffix(name).is_some_and(|class| class.is_empty() || class.ends_with('.'))
}

/// The value as it is now: an array is copied.
pub(crate) fn snapshot(value: &Value) -> Value {
    let Value::Array(array) = value else { return value.clone() };
    udonc_vm::spend_elements(array.len());
    Value::Array(array.shallow_copy())
}

impl Fallback {
    pub(crate) fn new(api: Rc<dyn Api>) -> Fallback {
        Fallback {
            api,
            lineages: FxHashMap::default(),
            externs: FxHashMap::default(),
            statics: IndexMap::new(),
            supplies: Vec::new(),
            calls: Vec::new(),
            numbered: IndexMap::new(),
        }
    }

    /// The type, then all its bases.
    pub(crate) fn lineage(&mut self, ty: &Type) -> Rc<[Type]> {
        let lineage = self.lineages.entry(ty.clone()).or_insert_with(|| {
            let bases = self.api.type_facts(ty).map_or_else(|| ty.bases(), |facts| facts.bases);
            std::iter::once(ty.clone()).chain(bases).collect()
        });
        lineage.clone()
    }

    fn kind(&self, ty: &Type) -> TypeKind {
        self.api.type_facts(ty).map_or_else(|| ty.kind(), |facts| facts.kind)
    }

    /// `default(T)`, also for the types that only the embedder knows.
    fn default_of(&self, ty: &Type) -> Value {
        match (Value::default_of(ty), self.kind(ty)) {
            (Value::Null, TypeKind::Enum) => Value::enumeration(ty.clone(), 0),
            (Value::Null, TypeKind::Struct) => crate::structure(ty, &[]),
            (value, _) => value,
        }
    }

    /// The most specific supply that fits a call, and of those the newest.
    fn supply_for(
        &self,
        member: &str,
        instance: Option<&Value>,
        arguments: &[Value],
    ) -> Option<&Supply> {
        let fitting = self.supplies.iter().filter(|supply| {
            let fits_instance = supply.on.is_none() || supply.on.as_ref() == instance;
            fits_instance
                && names(&supply.member, member)
                && arguments.starts_with(&supply.arguments)
        });
        fitting.max_by_key(|supply| (supply.arguments.len(), supply.on.is_some()))
    }
}

impl World {
    /// Gives the result of a member that is not simulated, from now on: `on` one object, or on any.
    /// The member is named as in `Physics.Raycast` or `isPlaying`, and stands for all its overloads.
    pub fn supply(&mut self, on: Option<&Value>, member: &str, result: Value) {
        self.supply_with_outs(on, member, result, Vec::new());
    }

    /// The same, with values for the `out` parameters. A result of `false` needs none.
    pub fn supply_with_outs(
        &mut self,
        on: Option<&Value>,
        member: &str,
        result: Value,
        outs: Vec<Value>,
    ) {
        self.add_supply(Supply {
            on: on.cloned(),
            member: member.to_owned(),
            arguments: Vec::new(),
            result,
            outs,
        });
    }

    /// [`World::supply`], but only for calls whose arguments begin with these.
    pub fn supply_when(
        &mut self,
        on: Option<&Value>,
        member: &str,
        arguments: &[Value],
        result: Value,
    ) {
        let (member, arguments) = (member.to_owned(), arguments.to_vec());
        self.add_supply(Supply { on: on.cloned(), member, arguments, result, outs: Vec::new() });
    }

    fn add_supply(&mut self, new: Supply) {
        let supplies = &mut self.fallback.supplies;
        supplies.retain(|old| {
            (&old.member, &old.on, &old.arguments) != (&new.member, &new.on, &new.arguments)
        });
        supplies.push(new);
    }

    /// The calls recorded so far, oldest first.
    pub fn calls(&self) -> &[Call] {
        &self.fallback.calls
    }

    pub fn take_calls(&mut self) -> Vec<Call> {
        std::mem::take(&mut self.fallback.calls)
    }

    /// Reads a property, simulated or stored. `WalkSpeed` names what `SetWalkSpeed` stores.
    pub fn property(&mut self, of: &Value, name: &str) -> Result<Value, Fault> {
        let getters = [format!("get_{name}"), format!("Get{name}")];
        if let Some(getter) = getters.iter().find_map(|it| resolve::simulated(of, it, 1)) {
            let mut outputs = self.invoke(getter, std::slice::from_ref(of))?;
            return Ok(outputs.pop().unwrap_or_default());
        }
        stored(of, name, &[]).ok_or_else(|| {
            let message = format!("`{name}` of {} has not been set", udonc_vm::to_text(of));
            FaultKind::NotSupported.because(message)
        })
    }

    /// Sets a property of an object, simulated or stored. It need not be one that programs can set.
    pub fn set_property(&mut self, of: &Value, name: &str, value: Value) -> Result<(), Fault> {
        if let Some(setter) = resolve::simulated(of, &format!("set_{name}"), 2) {
            return self.invoke(setter, &[of.clone(), value]).map(drop);
        }
        let handle = of.as_host::<Handle>().ok_or_else(|| {
            FaultKind::Argument.because(format!("`{name}` cannot be set on a `{}`", of.ty()))
        })?;
        handle.store(name, &[], value);
        Ok(())
    }

    pub(crate) fn supplied(
        &self,
        member: &str,
        instance: Option<&Value>,
        arguments: &[Value],
    ) -> Option<Value> {
        self.fallback.supply_for(member, instance, arguments).map(|supply| supply.result.clone())
    }

    /// The number for a name, counting from 1 in the order of asking.
    pub(crate) fn number_for(&mut self, name: Str) -> i32 {
        let charge = || Charge::new(size_of::<Str>());
        let entry = self.fallback.numbered.entry(name);
        let number = entry.index() as i32 + 1;
        entry.or_insert_with(charge);
        number
    }

    /// A stored or supplied value as the result of a member, if it is of the right type.
    pub(crate) fn checked(&self, member: &str, value: &Value, ty: &Type) -> Result<Value, Fault> {
        match value {
            Value::Null => Ok(self.fallback.default_of(ty)),
            _ if is_instance(value, ty) => Ok(snapshot(value)),
            _ => Err(FaultKind::InvalidCast
                .because(format!("`{member}` needs a `{ty}`, but was given a `{}`", value.ty()))),
        }
    }

    pub(crate) fn record(
        &mut self,
        member: &Rc<str>,
        instance: Option<&Value>,
        arguments: &[Value],
    ) {
        self.fallback.calls.push(Call {
            member: member.clone(),
            instance: instance.cloned(),
            arguments: arguments.iter().map(snapshot).collect(),
            frame: self.frame(),
            _charge: Rc::new(Charge::new(size_of::<Call>() + size_of_val(arguments))),
        });
    }
}
