//! Turns the objects that a stored program holds as Odin nodes into live ones.
//!
//! Each behaviour gets its own, and two slots that share a node share the object.

use rustc_hash::FxHashMap;
use udonc_program::{Elements, Program, Slot, Value};
use udonc_vm::{Fault, Host, Vm, pure_externs};

use crate::World;
use crate::externs::data::Reviver;
use crate::handle::{Ref, class};

impl World {
    pub(crate) fn revive(&mut self, vm: &mut Vm, program: &Program) -> Result<(), Fault> {
        let (mut data, mut others) = (Reviver::default(), FxHashMap::default());
        let mut revive = |value: &Value| {
            let Value::Opaque(_) = value else { return None };
            data.revive(value).or_else(|| {
                others.entry(value.identity()?).or_insert_with(|| self.new_like(value)).clone()
            })
        };
        for &address in program.heap.slots.keys() {
            let Slot { ty, value } = vm.heap().slot(address)?;
            if let Value::Array(array) = value
                && let Elements::Values(elements) = &mut *array.elements_mut()
            {
                for element in elements {
                    *element = revive(element).unwrap_or_else(|| element.clone());
                }
            }
            if let Some(value) = revive(value) {
                let slot = Slot { ty: ty.clone(), value };
                vm.heap_mut().set(address, slot)?;
            }
        }
        Ok(())
    }

    /// A simulated class starts as its constructor leaves it, if nothing of it is stored. Any other
    /// becomes an object of which nothing is known.
    fn new_like(&mut self, stored: &Value) -> Option<Value> {
        let Value::Opaque(node) = stored else { return None };
        let ty = node.ty.as_ref()?;
        let constructor = format!("{0}.__ctor____{0}", ty.mangled());
        if World::externs().get(&constructor).is_none()
            && pure_externs().get(&constructor).is_none()
        {
            let handle: Ref<class::Object> = self.detached_handle(ty, None, "").ok()?;
            return Some(handle.value());
        }
        let is_blank = node.entries.borrow().is_empty();
        is_blank.then(|| self.invoke(&constructor, &[]).ok()?.pop())?
    }
}
