//! Lowering of checked `.ud` into the IR, and emission of Udon from it.

mod builder;
mod captures;
mod emit;
mod errors;
mod evaluate;
mod layout;
mod limits;
mod lower;
mod ownership;
mod rep;
mod usage;

use udonc_ir::Module;
use udonc_sema::Checked;
use udonc_syntax::{Diagnostic, SourceMap};

pub use emit::{DebugInfo, EmitError, Emitted, Options, SourceFrame, Target, emit};

/// The program as unoptimised IR, with its constants and fields computed. This finds the last of
/// the mistakes that a source can have.
pub fn lower(checked: &Checked, sources: &SourceMap) -> Result<Module, Vec<Diagnostic>> {
    let lower::Lowered { mut module, constants, initialisers, usages, location } =
        lower::lower(checked, sources)?;
    let deferred = evaluate::constants(&mut module, &constants, sources)
        .and_then(|()| evaluate::fields(&mut module, &initialisers, &usages, sources))
        .map_err(|error| vec![*error])?;
    evaluate::run_before_entries(&mut module, &deferred, location);
    Ok(module)
}

/// Runs a step of a recursion whose depth the input decides.
fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    const RESERVE: usize = 256 << 10;
    stacker::maybe_grow(RESERVE, 16 * RESERVE, step)
}
