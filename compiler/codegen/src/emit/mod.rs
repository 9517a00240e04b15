//! The back end: from the IR to an assembled program.
//!
//! Each function is selected into a [`body::Body`], whose variables then get heap slots, callees
//! before their callers. Last, the bodies are written out as code. `docs/back-end.md` has the design.

mod body;
mod builder;
mod check;
mod coalesce;
mod debug;
mod entries;
mod externs;
mod frames;
mod frequency;
mod interfaces;
mod kinds;
mod layout;
mod levels;
mod liveness;
mod moves;
mod recursion;
mod reentry;
mod select;
mod switch;
#[cfg(test)]
mod tests;
mod text;
mod write;

use std::fmt;

use udonc_asm::{Assembly, assemble};
use udonc_ir::{CallGraph, Module, tidy};
use udonc_program::{Heap, Program, Type};
use udonc_syntax::SmolStr;

use self::builder::Builder;
pub use self::debug::{DebugInfo, SourceFrame};
use self::frames::Frames;
use self::kinds::Kinds;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub optimise: bool,
    /// Whether to check the assignment of slots, and panic if it is wrong.
    pub verify: bool,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// A serialized program, whose heap can start with any value.
    #[default]
    Binary,
    /// Text for VRChat's own assembler.
    Text,
}

#[derive(Clone, Debug)]
pub struct Emitted {
    pub assembly: Assembly,
    pub program: Program,
    pub debug: DebugInfo,
    /// The public fields whose defaults Unity's stock inspector will zero, as it does for text.
    pub lost_defaults: Vec<SmolStr>,
}

/// Why a program cannot be built for its target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EmitError {
    TooManySlots {
        needed: usize,
        target: Target,
    },
    /// A constant that VRChat's assembler cannot spell, and that no extern can make.
    NoTextForm(Type),
}

/// The module must hold no ownership notes.
pub fn emit(module: &Module, options: Options) -> Result<Emitted, EmitError> {
    let mut module = module.clone();
    for id in CallGraph::new(&module).bottom_up() {
        module.edit(id, |function, module| tidy(function, module));
    }
    let nowhere = entries::adapt(&mut module);
    // The copies take slots, and text has few.
    if options.optimise && options.target == Target::Binary {
        levels::copy_per_depth(&mut module);
    }
    let calls = CallGraph::new(&module);
    let kinds = Kinds::infer(&module, &calls);
    let mut builder = Builder::new(&module, &calls, &kinds);
    let frames = Frames::allocate(&module, &calls, &kinds, &mut builder, options.optimise);
    if options.verify {
        check::check(&module, &calls, &frames);
    }
    write::program(&module, &calls, &frames, &mut builder, nowhere, options.optimise);
    let mut lost_defaults = Vec::new();
    if options.target == Target::Text {
        text::build_constants(&mut builder)?;
        text::hide_private_names(&mut builder);
        lost_defaults = text::lost_defaults(&module);
    }

    let (assembly, notes) = builder.finish(options.target)?;
    let assembled = assemble(&assembly).expect("the back end writes well-formed assembly");
    let debug = DebugInfo::new(&module, notes, &assembled.addresses);
    Ok(Emitted { assembly, program: assembled.program, debug, lost_defaults })
}

impl Target {
    fn heap_limit(self) -> usize {
        (match self {
            Target::Binary => Heap::MAX_CAPACITY,
            Target::Text => Heap::DEFAULT_CAPACITY,
        }) as usize
    }
}

impl fmt::Display for EmitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            EmitError::TooManySlots { needed, target } => {
                let limit = target.heap_limit();
                let who = match target {
                    Target::Binary => "Udon",
                    Target::Text => "VRChat's assembler",
                };
                write!(f, "the program needs {needed} heap slots, but {who} allows only {limit}")
            }
            EmitError::NoTextForm(ty) => write!(
                f,
                "VRChat's assembler cannot express a `{ty}` constant, and no extern can build one"
            ),
        }
    }
}

impl std::error::Error for EmitError {}
