//! What the compiler has to say of a program.

mod json;
mod text;

use std::path::{Path, PathBuf};

use udonc_syntax::{Diagnostic, SourceMap, Span};

use crate::files::display_path;

/// Diagnostics, with the sources that they point into.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub sources: SourceMap,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that `mod` items have brought in, by their canonical paths.
    pub(crate) submodules: Vec<PathBuf>,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The place for what concerns a whole file, which must be among the sources.
    pub(crate) fn start_of(&self, path: &Path) -> Span {
        let file = self.sources.iter().find(|(_, it)| it.path == display_path(path));
        Span::new(file.expect("the file is a source").0, 0, 0)
    }
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() { "error" } else { "warning" }
}
