//! Lowering of checked `.ud` into the IR, and emission of Udon from it.

mod builder;
mod captures;
mod coroutine;
mod emit;
mod errors;
mod evaluate;
mod exports;
mod host_names;
mod layout;
mod limits;
mod liveness;
mod lower;
mod ownership;
mod rep;
mod usage;

use udonc_ir::Module;
use udonc_sema::{Checked, FnId};
use udonc_syntax::{Diagnostic, SourceMap};

use self::errors::{Problem, users_span};

pub use emit::{DebugInfo, EmitError, Emitted, Options, SourceFrame, Target, emit};
pub use lower::{
    BUILD_SYMBOL, InspectorField, InspectorShape, InspectorValue, InspectorVariable,
    inspector_fields,
};

/// What to compile out of a checked file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Behaviour,
    /// The behaviour, with its private fields readable by name.
    BehaviourUnderTest,
    /// A program whose `_start` runs this `#[test]` function.
    Test(FnId),
}

/// The program as unoptimised IR, with its constants and fields computed. This finds the last of
/// the mistakes that a source can have.
pub fn lower(
    checked: &Checked,
    sources: &SourceMap,
    subject: Subject,
) -> Result<Module, Vec<Diagnostic>> {
    let lower::Lowered { mut module, constants, start, exports, tasks, usages, location } =
        lower::lower(checked, sources, subject)?;
    let deferred = evaluate::constants(&mut module, &constants, sources)
        .and_then(|()| evaluate::fields(&mut module, &start.initialisers, &usages, sources))
        .map_err(|error| vec![*error])?;
    let first: Vec<_> = start.reference_check.into_iter().chain(deferred).collect();
    exports::add_entries(&mut module, exports, &first, &usages, location);
    coroutine::split(&mut module, tasks, location).map_err(|coroutine::TooManyHeld(wait)| {
        let span = users_span(&module, sources, wait).unwrap_or(module[location].span);
        vec![Problem::TooManyHeld.at(span)]
    })?;
    Ok(module)
}

/// Runs a step of a recursion whose depth the input decides.
fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    const RESERVE: usize = 256 << 10;
    stacker::maybe_grow(RESERVE, 16 * RESERVE, step)
}
