//! Resolved externs. The first call through a slot replaces the name in it, as in VRChat.

use std::fmt;

use udonc_program::{HostObject, Slot, Str, Type, Value};

use super::Vm;
use crate::binding::{Extern, Prototype};
use crate::externs::pure_externs;
use crate::fault::Result;

impl Vm {
    #[inline(always)]
    pub(super) fn resolved<C: Callee>(&self, address: u32) -> Result<Option<C>> {
        Ok(self.heap.slot(address)?.value.as_host::<Resolved<C>>().map(|callee| callee.0.clone()))
    }

    #[cold]
    pub(super) fn resolve_pure(&mut self, address: u32) -> Result<Option<&'static Extern>> {
        let Value::String(name) = &self.heap.slot(address)?.value else { return Ok(None) };
        pure_externs().get(&name.to_string()).map(|callee| self.cache(address, callee)).transpose()
    }

    /// Replaces the name in a slot by the extern that it names.
    pub(super) fn cache<C: Callee>(&mut self, address: u32, callee: C) -> Result<C> {
        let mut shared = self.code.resolved.borrow_mut();
        let slot = shared.entry(address).or_insert(Slot { ty: Type::Object, value: Value::Null });
        let known = slot.value.as_host::<Resolved<C>>();
        if !known.is_some_and(|known| std::ptr::eq(known.0.prototype(), callee.prototype())) {
            let resolved = Resolved(callee.clone());
            *slot = Slot { ty: resolved.ty(), value: Value::host(resolved) };
        }
        self.heap.set(address, slot.clone())?;
        Ok(callee)
    }
}

/// A pure extern, or one of the host.
pub(super) trait Callee: Clone + 'static {
    fn prototype(&self) -> &Prototype;
}

impl Callee for &'static Extern {
    #[inline]
    fn prototype(&self) -> &Prototype {
        Extern::prototype(self)
    }
}

/// A resolved extern. It lives in the heap, where a program can copy it like any object.
struct Resolved<C>(C);

impl<C: Callee> HostObject for Resolved<C> {
    fn ty(&self) -> Type {
        Type::named("VRC.Udon.VM.UdonVM+CachedUdonExternDelegate", "VRC.Udon.VM")
    }

    fn text(&self) -> Str {
        self.0.prototype().name().into()
    }
}

impl<C: Callee> fmt::Debug for Resolved<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.prototype().name())
    }
}
