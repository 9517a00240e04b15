//! Runs a VM inside its host.
//!
//! The interpreter leaves its loop to call an extern of the host. Nothing is borrowed during that
//! call, so the host may run any VM again, this one included, on the same stack and heap.

use std::rc::Rc;

use udonc_program::{Opcode, Value};

use super::resolve::Callee;
use super::{Tracer, Vm};
use crate::binding::{Extern, Externs, Prototype};
use crate::decode::Step;
use crate::fault::{Fault, FaultKind, Halt, Result};
use crate::limits;

/// How many instructions would run in the time that it takes to reach the host.
const HOST_CALL_TIME: u64 = 16;

/// The world around a VM.
pub trait Host: Sized + 'static {
    /// The externs that the host serves, beyond [`pure_externs`](crate::pure_externs).
    fn externs() -> &'static Externs<Self>;

    /// An extern that neither those nor the pure ones have.
    fn late_extern(&mut self, _name: &str) -> Option<Rc<LateExtern<Self>>> {
        None
    }

    /// The VM that is running. It must be the same one after an extern as before it.
    fn vm(&mut self) -> &mut Vm;
}

/// An extern that a host makes when a program first names it.
pub struct LateExtern<H> {
    pub prototype: Prototype,
    pub body: LateBody<H>,
}

/// From the entries that the prototype reads to those that it writes.
type LateBody<H> = Box<dyn Fn(&mut H, &[Value]) -> Result<Vec<Value>>>;

/// Runs the host's VM from `address` until it halts.
pub fn run<H: Host>(host: &mut H, address: u32) -> Result<(), Halt> {
    run_traced(host, address, None)
}

/// The same as [`run`], but shows each step to a tracer.
pub fn run_traced<H: Host>(host: &mut H, address: u32, tracer: Option<Tracer>) -> Result<(), Halt> {
    let deadline = host.vm().clock().saturating_add(host.vm().budget);
    let mut pc = address;
    loop {
        let next = host.vm().execute(pc, deadline, tracer);
        host.vm().clock();
        let Some(step) = next? else { return Ok(()) };
        limits::spend_instructions(HOST_CALL_TIME);
        call_host(host, &step).map_err(|fault| Halt { fault, pc: step.address })?;
        pc = step.address + Opcode::Extern.size();
    }
}

fn call_host<H: Host>(host: &mut H, step: &Step) -> Result<()> {
    let callee = match host.vm().resolved::<HostExtern<H>>(step.operand)? {
        Some(callee) => callee,
        None => resolve_in_host(host, step.operand)?,
    };
    let (vm, prototype) = (host.vm(), callee.prototype());
    vm.count(prototype);
    let addresses = vm.pop_arguments(step, prototype)?;
    let inputs = prototype.read_inputs(&vm.heap, &addresses)?;
    let outputs = match &callee {
        HostExtern::Listed(callee) => callee.call_in(host, &inputs),
        HostExtern::Late(callee) => (callee.body)(host, &inputs),
    };
    prototype.write_outputs(&mut host.vm().heap, &addresses, outputs?)
}

#[cold]
fn resolve_in_host<H: Host>(host: &mut H, address: u32) -> Result<HostExtern<H>> {
    let Value::String(name) = &host.vm().heap.slot(address)?.value else {
        let message = format!("EXTERN needs a name, but slot {address} holds no string");
        return Err(FaultKind::UdonVm.because(message));
    };
    let name = name.to_string();
    let listed = H::externs().get(&name).map(HostExtern::Listed);
    let callee = listed.or_else(|| host.late_extern(&name).map(HostExtern::Late));
    host.vm().cache(address, callee.ok_or_else(|| Fault::unknown_extern(&name))?)
}

enum HostExtern<H: 'static> {
    Listed(&'static Extern<H>),
    Late(Rc<LateExtern<H>>),
}

impl<H> Clone for HostExtern<H> {
    fn clone(&self) -> HostExtern<H> {
        match self {
            HostExtern::Listed(callee) => HostExtern::Listed(callee),
            HostExtern::Late(callee) => HostExtern::Late(callee.clone()),
        }
    }
}

impl<H> Callee for HostExtern<H> {
    fn prototype(&self) -> &Prototype {
        match self {
            HostExtern::Listed(callee) => Extern::prototype(callee),
            HostExtern::Late(callee) => &callee.prototype,
        }
    }
}
