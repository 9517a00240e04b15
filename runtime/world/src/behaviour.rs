//! An UdonBehaviour: a loaded program, and its variables and events by name.

use std::rc::Rc;

use indexmap::IndexMap;
use udonc_program::{Charge, HostObject, Program, Slot, Type, Value};
use udonc_vm::binding::Typed;
use udonc_vm::{Fault, FaultKind, Halt, Vm};

use crate::handle::{Ref, class};
use crate::image::{Image, Variable};
use crate::net::Endpoint;
use crate::properties::snapshot;
use crate::scene::GameObject;
use crate::{Entity, ObjectId, World};

/// A behaviour of a [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BehaviourId(pub(crate) usize);

pub(crate) struct Behaviour {
    pub handle: Ref<class::UdonBehaviour>,
    pub program: Rc<Program>,
    pub vm: Vm,
    pub endpoint: Endpoint,
    pub is_enabled: bool,
    /// Enabled and on an active object, as of the last time that it was told.
    pub is_active: bool,
    pub has_started: bool,
    /// The first error. A halted behaviour runs no more events.
    pub halt: Option<Halt>,
    /// The public variables as the inspector set them, which is what a copy starts with.
    pub inspector: IndexMap<String, Value>,
    image: Rc<Image>,
    _charge: Charge,
}

/// About what a heap slot and its symbol take in memory.
const BYTES_PER_SLOT: usize = 192;
/// The same for a byte of code, once it is decoded.
const BYTES_PER_CODE_BYTE: usize = 8;

impl World {
    /// Adds a GameObject called `name`, with a behaviour that runs `program`.
    pub fn add(&mut self, name: &str, program: &Program) -> Result<BehaviourId, Fault> {
        let object = self.add_object(name);
        self.add_behaviour(object, &Rc::new(program.clone()))
    }

    /// Fails if VRChat would refuse to load the program.
    pub fn add_behaviour(
        &mut self,
        to: ObjectId,
        program: &Rc<Program>,
    ) -> Result<BehaviourId, Fault> {
        let id = BehaviourId(self.behaviours.len());
        let handle = self.component_handle(&class::UdonBehaviour::ty(), id.into(), to);
        let mut behaviour = Behaviour::load(handle, program, &self.scene[to])?;
        behaviour.vm.set_budget(self.budget);
        self.revive(&mut behaviour.vm, program)?;
        self.scene[to].components.push(behaviour.handle.cast());
        self.behaviours.push(behaviour);
        self.refresh(id);
        Ok(id)
    }

    /// Sets a public variable as the inspector does, which runs no change handler.
    pub fn set_public(&mut self, id: BehaviourId, name: &str, value: Value) -> Result<(), Fault> {
        let behaviour = &mut self.behaviours[id.0];
        if !behaviour.image.variables.get(name).is_some_and(|variable| variable.is_public) {
            return Err(FaultKind::Load.because(format!("there is no public variable `{name}`")));
        }
        behaviour.inspector.insert(name.to_owned(), snapshot(&value));
        behaviour.store_declared(name, value);
        behaviour.resolve_this(name, &self.scene[behaviour.handle.object()])
    }

    /// Writes a variable as the program itself would, which runs no change handler.
    pub fn store(&mut self, id: BehaviourId, name: &str, value: Value) {
        self.behaviours[id.0].store_declared(name, value);
    }

    /// The behaviours on an object, in the order in which they were added.
    pub fn behaviours_on(&self, object: ObjectId) -> impl Iterator<Item = BehaviourId> {
        self.components(object).filter_map(|entity| match entity {
            Entity::Behaviour(id) => Some(id),
            _ => None,
        })
    }
}

impl Behaviour {
    fn load(
        handle: Ref<class::UdonBehaviour>,
        program: &Rc<Program>,
        on: &GameObject,
    ) -> Result<Behaviour, Fault> {
        let image = Image::of(program)?;
        let mut behaviour = Behaviour {
            handle,
            program: program.clone(),
            vm: Vm::with_code(image.code.clone(), program)?,
            endpoint: Endpoint::of(program),
            is_enabled: true,
            is_active: false,
            has_started: false,
            halt: None,
            inspector: IndexMap::new(),
            image,
            _charge: Charge::new(
                program.heap.slots.len() * BYTES_PER_SLOT
                    + program.code.len() * BYTES_PER_CODE_BYTE,
            ),
        };
        for symbol in &program.symbols.symbols {
            behaviour.resolve_this(&symbol.name, on)?;
        }
        Ok(behaviour)
    }

    /// Resolves a `this` reference. A public variable that is null counts as one, if its type may.
    fn resolve_this(&mut self, name: &str, on: &GameObject) -> Result<(), Fault> {
        let refuse = |reason: String| FaultKind::Load.because(format!("`{name}` {reason}"));
        let slot = self.variable(name).ok_or_else(|| refuse("has no heap slot".into()))?;
        let Variable { ty, is_public, .. } = &self.image.variables[name];
        let own_of = |ty: &Type| match ty {
            _ if *ty == on.handle.ty() => Some(on.handle.value()),
            _ if *ty == class::Transform::ty() => Some(on.transform.value()),
            _ => (*ty == self.handle.ty()).then(|| self.handle.value()),
        };
        let value = match &slot.value {
            Value::This(ty) if is_behaviour_base(ty) => Some(self.handle.value()),
            Value::This(ty) => Some(
                own_of(ty).ok_or_else(|| refuse(format!("cannot be `this`, being a `{ty}`")))?,
            ),
            Value::Null if *is_public => own_of(ty),
            _ => None,
        };
        if let Some(value) = value {
            self.store(name, Slot { ty: value.ty(), value });
        }
        Ok(())
    }

    /// The address of an exported entry point.
    pub(crate) fn event(&self, name: &str) -> Option<u32> {
        self.image.events.get(name).copied()
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&Slot> {
        self.vm.heap().slot(self.image.variables.get(name)?.address).ok()
    }

    /// Replaces a variable's slot. An unknown name is ignored.
    pub(crate) fn store(&mut self, name: &str, slot: Slot) {
        if let Some(variable) = self.image.variables.get(name) {
            self.vm.heap_mut().set(variable.address, slot).expect("loading checked every symbol");
        }
    }

    /// Stores a value under the type that its symbol declares, if it is of that type.
    pub(crate) fn store_declared(&mut self, name: &str, value: Value) {
        let declared = self.image.variables.get(name).map(|variable| &variable.ty);
        let ty = declared.filter(|ty| value.is_null() || udonc_vm::is_instance(&value, ty));
        self.store(name, Slot { ty: ty.cloned().unwrap_or_else(|| value.ty()), value });
    }
}

fn is_behaviour_base(ty: &Type) -> bool {
    *ty == class::Object::ty() || ty.full_name() == "VRC.Udon.Common.Interfaces.IUdonBehaviour"
}
