//! The way from a source file to a program.

use std::path::Path;

use udonc_codegen::{EmitError, Emitted, Target};
use udonc_ir::Module;

use crate::error::{Error, Result};
use crate::files::{Modules, display_path};
use crate::render::Report;

/// The checker recurses over a source's nesting, which the parser bounds.
const STACK_SIZE: usize = 512 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub optimise: bool,
    /// Whether to verify the IR after every pass, and the assignment of heap slots.
    pub verify: bool,
    pub target: Target,
}

pub struct Compilation {
    pub report: Report,
    /// `None` if there is an error.
    pub built: Option<Built>,
}

pub struct Built {
    pub ir: Module,
    pub emitted: Emitted,
}

impl Default for Options {
    fn default() -> Options {
        Options { optimise: true, verify: false, target: Target::Binary }
    }
}

/// Compiles `text`, reading the files that it uses from beside `path`.
pub fn compile(path: &Path, text: &str, options: Options) -> Result<Compilation> {
    let (report, ir) = check(path, text)?;
    let built = ir.map(|ir| generate(ir, options)).transpose();
    Ok(Compilation { report, built: built.map_err(|error| Error::in_file(path, error))? })
}

/// Finds every mistake in a source, and gives its IR if there is none.
pub(crate) fn check(path: &Path, text: &str) -> Result<(Report, Option<Module>)> {
    let mut report = Report::default();
    let root = report.sources.add(display_path(path), text);
    let mut modules = Modules::around(path);
    let (checked, diagnostics) = udonc_sema::check(root, &mut report.sources, &mut modules);
    if let Some(error) = modules.error {
        return Err(error);
    }
    report.diagnostics = diagnostics;
    let lowered =
        checked.map(|checked| udonc_codegen::lower(&checked, &report.sources)).transpose();
    let ir = lowered.map_err(|errors| report.diagnostics.extend(errors)).ok().flatten();
    Ok((report, ir))
}

fn generate(mut ir: Module, options: Options) -> std::result::Result<Built, EmitError> {
    let Options { optimise, verify, target } = options;
    if verify && let Err(error) = udonc_ir::verify(&ir) {
        panic!("lowering made invalid IR: {error}");
    }
    if optimise {
        udonc_ir::optimise(&mut ir, verify);
    }
    let emitted = udonc_codegen::emit(&ir, udonc_codegen::Options { optimise, verify, target })?;
    Ok(Built { ir, emitted })
}

/// Runs `work` on a thread whose stack is large enough to compile any source.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        thread
            .expect("a thread can be started")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
