//! What stands in for the externs that are not simulated.
//!
//! Properties are stored, calls are recorded, and a result that nobody has stored or supplied is an
//! error. No value is ever made up.

mod members;
mod resolve;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use udonc_program::{Charge, Type, TypeKind, Value};
use udonc_vm::{Fault, FaultKind, LateExtern, is_instance};

use self::members::Member;
pub(crate) use self::members::short_name;
use crate::handle::Handle;
use crate::properties::{Properties, snapshot, stored_property, structure};
use crate::{Api, World};

pub(crate) struct Fallback {
    api: Rc<dyn Api>,
    lineages: FxHashMap<Type, Rc<[Type]>>,
    externs: FxHashMap<String, Rc<LateExtern<World>>>,
    /// By names such as `RenderSettings.fog`.
    statics: Properties,
    supplies: Vec<Supply>,
    calls: Vec<Call>,
}

/// What a test has said that a member gives.
struct Supply {
    /// `None` for any instance.
    on: Option<Value>,
    member: String,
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
        is_name_of(member, &self.member) && on.is_none_or(|on| Some(on) == self.instance.as_ref())
    }
}

/// Whether `name` is `qualified`, with or without the class.
fn is_name_of(name: &str, qualified: &str) -> bool {
    qualified.strip_suffix(name).is_some_and(|class| class.is_empty() || class.ends_with('.'))
}

impl Fallback {
    pub(crate) fn new(api: Rc<dyn Api>) -> Fallback {
        Fallback {
            api,
            lineages: FxHashMap::default(),
            externs: FxHashMap::default(),
            statics: Properties::default(),
            supplies: Vec::new(),
            calls: Vec::new(),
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
            (Value::Null, TypeKind::Struct) => structure(ty, &[]),
            (value, _) => value,
        }
    }

    /// The newest supply that fits a call. One for this very instance wins over one for any.
    fn supply_for(&self, member: &str, instance: Option<&Value>) -> Option<&Supply> {
        let fitting = self.supplies.iter().filter(|supply| {
            let fits_instance = supply.on.is_none() || supply.on.as_ref() == instance;
            fits_instance && is_name_of(&supply.member, member)
        });
        fitting.max_by_key(|supply| supply.on.is_some())
    }
}

impl World {
    /// Gives the result of a member that is not simulated, from now on: `on` one object, or on any.
    /// The member is named as in `Physics.Raycast` or `isPlaying`, and stands for all its overloads.
    /// `outs` are the values of its `out` parameters, of which a result of `false` needs none.
    pub fn supply(&mut self, on: Option<&Value>, member: &str, result: Value, outs: Vec<Value>) {
        let supplies = &mut self.fallback.supplies;
        supplies.retain(|old| old.member != member || old.on.as_ref() != on);
        supplies.push(Supply { on: on.cloned(), member: member.to_owned(), result, outs });
    }

    /// The calls recorded so far, oldest first.
    pub fn calls(&self) -> &[Call] {
        &self.fallback.calls
    }

    /// The same, and forgets them.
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
        stored_property(of, name, &[]).ok_or_else(|| {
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
        handle.set(name, value);
        Ok(())
    }

    pub(crate) fn supplied(&self, member: &str, instance: Option<&Value>) -> Option<Value> {
        self.fallback.supply_for(member, instance).map(|supply| supply.result.clone())
    }

    /// A stored or supplied value as the result of a member, if it is of the right type.
    pub(crate) fn checked_result(
        &self,
        member: &str,
        value: &Value,
        ty: &Type,
    ) -> Result<Value, Fault> {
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
