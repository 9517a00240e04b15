//! The way from a source file to a program.

use std::path::Path;

use udonc_codegen::{EmitError, Emitted, Target};
use udonc_ir::Module;
use udonc_sema::Checked;
use udonc_syntax::{Diagnostic, SmolStr, Span};

use crate::error::{Error, Result};
use crate::files::{Modules, display_path};
use crate::report::Report;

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

pub(crate) struct Lowered {
    ir: Module,
    public_fields: Vec<(SmolStr, Span)>,
}

impl Default for Options {
    fn default() -> Options {
        Options { optimise: true, verify: false, target: Target::Binary }
    }
}

impl Built {
    /// A library's program is empty.
    pub(crate) fn is_behaviour(&self) -> bool {
        !self.ir.entries.is_empty() || !self.ir.globals.is_empty()
    }
}

/// Compiles `text`, reading the files that it uses from beside `path`.
pub fn compile(path: &Path, text: &str, options: Options) -> Result<Compilation> {
    let (report, lowered) = lower_text(path, text)?;
    finish(path, report, lowered, options)
}

/// Goes on from [`lower`].
pub(crate) fn finish(
    path: &Path,
    mut report: Report,
    lowered: Option<Lowered>,
    options: Options,
) -> Result<Compilation> {
    let Some(Lowered { ir, public_fields }) = lowered else {
        return Ok(Compilation { report, built: None });
    };
    let mut built = generate(ir, options).map_err(|error| Error::in_file(path, error))?;
    crate::stamp::apply(&mut built.emitted);
    report.diagnostics.extend(lost_defaults(&built.emitted, &public_fields));
    Ok(Compilation { report, built: Some(built) })
}

/// One warning for them all. A field of several slots has a symbol for each, named after it.
fn lost_defaults(emitted: &Emitted, public_fields: &[(SmolStr, Span)]) -> Option<Diagnostic> {
    let first = emitted.lost_defaults.first()?;
    let owners = public_fields.iter().filter(|(name, _)| first.starts_with(name.as_str()));
    let &(_, span) = owners.max_by_key(|(name, _)| name.len())?;
    let names: Vec<_> = emitted.lost_defaults.iter().map(|name| format!("`{name}`")).collect();
    let message = "the stock inspector zeroes the `pub let` defaults of an assembly program";
    let hint = format!("set {} in the inspector, or build an asset", names.join(", "));
    Some(Diagnostic::warning("W0501", span, message).with_hint(hint))
}

/// Runs the checker.
pub(crate) fn analyse(path: &Path, text: &str) -> Result<(Report, Option<Checked>)> {
    analyse_among(path, text, &mut Modules::around(path))
}

pub(crate) fn analyse_among(
    path: &Path,
    text: &str,
    modules: &mut Modules,
) -> Result<(Report, Option<Checked>)> {
    let mut report = Report::default();
    let root = report.sources.add(display_path(path), text);
    let (checked, diagnostics) = udonc_sema::check(root, &mut report.sources, modules);
    if let Some(error) = modules.error.take() {
        return Err(error);
    }
    report.diagnostics = diagnostics;
    report.submodules = std::mem::take(&mut modules.submodules);
    Ok((report, checked))
}

/// Finds every mistake in a source.
pub fn check(path: &Path, text: &str) -> Result<Report> {
    Ok(lower_text(path, text)?.0)
}

/// The IR of a source, unless it has a mistake.
fn lower_text(path: &Path, text: &str) -> Result<(Report, Option<Lowered>)> {
    let (mut report, checked) = analyse(path, text)?;
    let lowered = checked.and_then(|checked| lower(&checked, &mut report));
    Ok((report, lowered))
}

pub(crate) fn lower(checked: &Checked, report: &mut Report) -> Option<Lowered> {
    let fields = checked.behaviour().fields.iter().map(|&id| checked.field(id));
    let public_fields =
        fields.filter(|it| it.is_public).map(|it| (it.name.clone(), it.span)).collect();
    let ir = udonc_codegen::lower(checked, &report.sources, udonc_codegen::Subject::Behaviour)
        .and_then(|ir| match crate::testing::use_outside_test(&ir, &report.sources) {
            Some(error) => Err(vec![error]),
            None => Ok(ir),
        });
    let ir = ir.map_err(|errors| report.diagnostics.extend(errors)).ok()?;
    Some(Lowered { ir, public_fields })
}

pub(crate) fn generate(mut ir: Module, options: Options) -> std::result::Result<Built, EmitError> {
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
