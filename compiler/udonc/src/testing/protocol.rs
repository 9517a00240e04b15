//! How a test's program and the runner speak to each other, through the VM.

use udonc_program::Value;
use udonc_vm::{Fault, FaultKind};

/// How the name of every extern that reaches a behaviour begins.
const RECEIVER: &str = "VRCUdonCommonInterfacesIUdonEventReceiver.__";

/// How a behaviour hears that another has written one of its fields.
const WRITE_NOTICE: &str = "_udonc_wrote_";

/// Nothing is loaded while a test runs, so no other fault has this kind.
const REFUSAL: FaultKind = FaultKind::Load;

/// What an extern asks of a behaviour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    Get,
    Set,
    /// Follows the `Set` of a field that has a change handler, or is synced.
    NoticeWrite,
    Call,
    Other,
}

impl Request {
    /// `None` if the extern is not a behaviour's.
    pub(super) fn of(callee: &str, inputs: &[Value]) -> Option<Request> {
        let member = callee.strip_prefix(RECEIVER)?.split("__").next()?;
        Some(match (member, inputs) {
            ("GetProgramVariable", _) => Request::Get,
            ("SetProgramVariable", _) => Request::Set,
            ("SendCustomEvent", [_, Value::String(event)]) => {
                let is_notice = event.to_string().starts_with(WRITE_NOTICE);
                if is_notice { Request::NoticeWrite } else { Request::Call }
            }
            _ => Request::Other,
        })
    }
}

/// Fails the test with a message for its author.
pub(super) fn refusal(message: impl Into<String>) -> Fault {
    REFUSAL.because(message)
}

pub(super) fn is_refusal(fault: &Fault) -> bool {
    fault.kind() == REFUSAL
}
