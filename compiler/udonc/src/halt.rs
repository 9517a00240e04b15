//! Says why a behaviour halted, and on which line of its source.

use udonc_codegen::DebugInfo;
use udonc_ir::HaltReason;
use udonc_syntax::SourceMap;
use udonc_vm::{FaultKind, Halt};

use crate::load::Loaded;

const MOST_CALLERS: usize = 12;

/// `stack` is the VM's as the halt left it.
pub(crate) fn describe(halt: &Halt, stack: &[u32], loaded: &Loaded) -> String {
    format!(
        "error: `{}` halted: {}\n{}",
        loaded.name,
        cause(halt, loaded),
        trace(halt, stack, loaded)
    )
}

pub(crate) fn cause(halt: &Halt, loaded: &Loaded) -> String {
    let Some((debug, _)) = &loaded.debug else { return halt.to_string() };
    match (debug.reason(halt.pc), halt.fault.kind()) {
        (Some(reason), _) => explain(reason).to_owned(),
        (_, FaultKind::IndexOutOfRange) => explain(HaltReason::IndexOutOfBounds).to_owned(),
        (_, FaultKind::DivideByZero) => "it divided by zero".to_owned(),
        _ => halt.fault.to_string(),
    }
}

pub(crate) fn explain(reason: HaltReason) -> &'static str {
    match reason {
        HaltReason::Panic => "it panicked",
        HaltReason::DivisionOverflow => "a division overflowed",
        HaltReason::IndexOutOfBounds => "an index is out of bounds",
    }
}

pub(crate) fn trace(halt: &Halt, stack: &[u32], loaded: &Loaded) -> String {
    let Some((debug, sources)) = &loaded.debug else { return String::new() };
    calls(halt.pc, stack, debug, sources)
}

/// A line for each of the user's functions that was running, the innermost first.
pub(crate) fn calls(pc: u32, stack: &[u32], debug: &DebugInfo, sources: &SourceMap) -> String {
    let mut text = String::new();
    // An endless recursion leaves millions, so they are not collected.
    let mut last = None;
    let mut frames = (debug.frames(pc, stack))
        .filter(|frame| !sources[frame.span.file].is_library)
        .filter(|frame| last.replace(frame.clone()).as_ref() != Some(frame))
        .enumerate()
        // What the compiler wraps around an entry has no place in the source.
        .filter(|(index, frame)| *index == 0 || frame.span.end != 0);
    for (_, frame) in frames.by_ref().take(MOST_CALLERS) {
        text += &format!("  at {}, in `{}`\n", sources.location(frame.span), frame.function);
    }
    if let more @ 1.. = frames.count() {
        text += &format!("  ... and {more} more calls\n");
    }
    text
}
