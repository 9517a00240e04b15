//! An UdonBehaviour: a loaded program, and its variables and events by name.

use indexmap::IndexMap;
use udonc_program::{Program, Slot, Symbol, Type, Value};
use udonc_vm::binding::Typed;
use udonc_vm::{Fault, FaultKind, Halt, Vm};

use crate::handle::{Ref, class};
use crate::scene::GameObject;

/// A behaviour of a [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BehaviourId(pub(crate) usize);

pub(crate) struct Behaviour {
    pub handle: Ref<class::UdonBehaviour>,
    pub vm: Vm,
    pub update_order: i32,
    pub is_enabled: bool,
    pub has_started: bool,
    /// The first error. A halted behaviour runs no more events.
    pub halt: Option<Halt>,
    events: IndexMap<String, u32>,
    variables: IndexMap<String, Variable>,
}

struct Variable {
    address: u32,
    ty: Type,
    is_public: bool,
}

impl Behaviour {
    pub(crate) fn load(
        index: usize,
        program: &Program,
        on: &GameObject,
    ) -> Result<Behaviour, Fault> {
        let entry_points = &program.entry_points;
        let events =
            entry_points.symbols.iter().filter(|entry| entry_points.is_exported(&entry.name));
        let variable = |Symbol { name, ty, address }: &Symbol| {
            let ty = ty.clone().unwrap_or(Type::Object);
            let is_public = program.symbols.is_exported(name);
            (name.clone(), Variable { address: *address, ty, is_public })
        };
        let mut behaviour = Behaviour {
            handle: Ref::new(index, Some((on.handle.index(), on.name.clone()))),
            vm: Vm::load(program)?,
            update_order: program.update_order,
            is_enabled: true,
            has_started: false,
            halt: None,
            events: events.map(|entry| (entry.name.clone(), entry.address)).collect(),
            variables: program.symbols.symbols.iter().map(variable).collect(),
        };
        for symbol in &program.symbols.symbols {
            behaviour.resolve_this(&symbol.name, on)?;
        }
        Ok(behaviour)
    }

    /// Resolves a `this` reference. A public variable that is null counts as one, if its type may.
    pub(crate) fn resolve_this(&mut self, name: &str, on: &GameObject) -> Result<(), Fault> {
        let refuse = |reason: String| FaultKind::Load.because(format!("`{name}` {reason}"));
        let slot = self.variable(name).ok_or_else(|| refuse("has no heap slot".into()))?;
        let Variable { ty, is_public, .. } = &self.variables[name];
        let own = [on.handle.value(), on.transform.handle.value(), self.handle.value()];
        let own_of = |ty: &Type| own.iter().find(|value| value.ty() == *ty).cloned();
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
        self.events.get(name).copied()
    }

    pub(crate) fn is_public(&self, name: &str) -> bool {
        self.variables.get(name).is_some_and(|variable| variable.is_public)
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&Slot> {
        self.vm.heap().slot(self.variables.get(name)?.address).ok()
    }

    /// Replaces a variable's slot. An unknown name is ignored.
    pub(crate) fn store(&mut self, name: &str, slot: Slot) {
        if let Some(variable) = self.variables.get(name) {
            self.vm.heap_mut().set(variable.address, slot).expect("loading checked every symbol");
        }
    }

    /// Stores a value under the type that its symbol declares, if it is of that type.
    pub(crate) fn store_declared(&mut self, name: &str, value: Value) {
        let declared = self.variables.get(name).map(|variable| &variable.ty);
        let ty = declared.filter(|ty| value.is_null() || udonc_vm::is_instance(&value, ty));
        self.store(name, Slot { ty: ty.cloned().unwrap_or_else(|| value.ty()), value });
    }
}

fn is_behaviour_base(ty: &Type) -> bool {
    *ty == class::Object::ty() || ty.full_name() == "VRC.Udon.Common.Interfaces.IUdonBehaviour"
}
