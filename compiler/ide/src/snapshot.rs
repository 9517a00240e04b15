//! A file and all that it uses, checked as they were at one moment.

use std::cell::OnceCell;
use std::sync::Arc;

use udonc_sema::editor::{Analysis, Focus, Occurrence};
use udonc_sema::{Checked, Files, IMPORTED_API};
use udonc_syntax::ast::Ast;
use udonc_syntax::{FileId, Fix, SourceMap, Span};

use crate::position::{Edit, File, Lines, Location, Position, Range};
use crate::workspace::{Contents, Workspace, names_in, root_of};

pub struct Snapshot {
    pub(crate) analysis: Analysis,
    /// The file that is asked about, which need not be the root.
    pub(crate) subject: FileId,
    /// By id.
    sources: Vec<Source>,
    /// `None` for a file of the library, which uses nothing that can change.
    origin: Option<Origin>,
    inputs: Inputs,
}

struct Source {
    file: File,
    lines: OnceCell<Lines>,
}

/// Where a file of the workspace is checked from.
#[derive(PartialEq)]
struct Origin {
    root: String,
    project: Option<String>,
}

impl Origin {
    fn of(workspace: &dyn Workspace, file: &File) -> Option<Origin> {
        let File::Path(path) = file else { return None };
        Some(Origin { root: root_of(workspace, path), project: workspace.project_root(path) })
    }
}

/// All that the checker asked of the workspace, with the answers.
#[derive(Default)]
struct Inputs {
    /// Each path that was tried, with what was there.
    files: Vec<(String, Option<Contents>)>,
    /// Each folder that was looked in, with the names in it.
    folders: Vec<(String, Vec<String>)>,
}

impl Inputs {
    fn are_current(&self, workspace: &dyn Workspace) -> bool {
        self.files.iter().all(|(path, contents)| workspace.read(path) == *contents)
            && self.folders.iter().all(|(folder, names)| names_in(workspace, folder) == *names)
    }
}

/// Gives the checker the workspace's files, and records them.
struct Reader<'w> {
    workspace: &'w dyn Workspace,
    project: Option<String>,
    inputs: Inputs,
}

impl Reader<'_> {
    fn text(&mut self, path: &str) -> Option<Arc<str>> {
        let contents = self.workspace.read(path);
        self.inputs.files.push((path.to_owned(), contents.clone()));
        contents?.ok()
    }
}

impl Files for Reader<'_> {
    fn read(&mut self, path: &str) -> Option<String> {
        self.text(path).map(|text| text.to_string())
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let names = names_in(self.workspace, folder);
        self.inputs.folders.push((folder.to_owned(), names.clone()));
        names
    }

    fn project_root(&self) -> Option<String> {
        self.project.clone()
    }
}

impl Snapshot {
    /// `None` if the file cannot be read.
    pub fn new(workspace: &dyn Workspace, file: &File) -> Option<Snapshot> {
        let focus = match file {
            File::Path(path) if path.ends_with(IMPORTED_API) => Focus::Library(path),
            File::Path(_) => Focus::Program,
            File::Library(path) => Focus::Library(path),
        };
        Snapshot::with_focus(workspace, file, focus)
    }

    pub(crate) fn with_focus(workspace: &dyn Workspace, file: &File, focus: Focus) -> Option<Self> {
        let origin = Origin::of(workspace, file);
        let project = origin.as_ref().and_then(|origin| origin.project.clone());
        let from = |root| Snapshot::analyse(workspace, root, project.clone(), file, focus);
        let snapshot = match (file, &origin) {
            (File::Path(path), Some(origin)) if !matches!(focus, Focus::Library(_)) => {
                // The `mod` that seemed to declare the file may be another's.
                from(Some(&origin.root)).or_else(|| from(Some(path)))
            }
            _ => from(None),
        };
        Some(Snapshot { origin, ..snapshot? })
    }

    /// Without a root, the program is empty. `None` if it does not lead to `subject`.
    fn analyse(
        workspace: &dyn Workspace,
        root: Option<&str>,
        project: Option<String>,
        subject: &File,
        focus: Focus,
    ) -> Option<Snapshot> {
        let mut reader = Reader { workspace, project, inputs: Inputs::default() };
        let mut sources = SourceMap::new();
        let root = match root {
            Some(path) => sources.add(path, reader.text(path)?),
            None => sources.add("", ""),
        };
        let analysis = Analysis::new(root, sources, &mut reader, focus);
        let sources = analysis.sources().iter().map(|(_, source)| {
            let file = match source.is_library && !source.path.ends_with(IMPORTED_API) {
                true => File::Library(source.path.clone()),
                false => File::Path(workspace.spelling(&source.path)),
            };
            Source { file, lines: OnceCell::new() }
        });
        let sources: Vec<_> = sources.collect();
        let subject = FileId(sources.iter().position(|source| source.file == *subject)? as u32);
        Some(Snapshot { analysis, subject, sources, origin: None, inputs: reader.inputs })
    }

    /// Whether a new snapshot would be the same.
    pub fn is_current(&self, workspace: &dyn Workspace) -> bool {
        self.inputs.are_current(workspace)
            && Origin::of(workspace, self.file(self.subject)) == self.origin
    }

    /// The program for the code generator, unless the checker has found an error.
    pub fn program(&self) -> Option<(&Checked, &SourceMap)> {
        Some((self.analysis.checked()?, self.analysis.sources()))
    }

    /// Why each file that is there, and is used, could not be read.
    pub(crate) fn read_errors(&self) -> impl Iterator<Item = &String> {
        self.inputs.files.iter().filter_map(|(_, contents)| contents.as_ref()?.as_ref().err())
    }

    /// The subject's tree.
    pub(crate) fn ast(&self) -> Option<&Ast> {
        self.analysis.ast(self.subject)
    }

    pub(crate) fn file(&self, id: FileId) -> &File {
        &self.sources[id.0 as usize].file
    }

    pub(crate) fn text(&self, id: FileId) -> &Arc<str> {
        &self.analysis.sources()[id].text
    }

    fn lines(&self, id: FileId) -> &Lines {
        self.sources[id.0 as usize].lines.get_or_init(|| Lines::new(self.text(id).clone()))
    }

    pub(crate) fn range(&self, span: Span) -> Range {
        self.lines(span.file).range(span.range())
    }

    pub(crate) fn location(&self, span: Span) -> Location {
        Location { file: self.file(span.file).clone(), range: self.range(span) }
    }

    pub(crate) fn edit(&self, fix: &Fix) -> Edit {
        Edit { range: self.range(fix.span), text: fix.replacement.clone() }
    }

    pub(crate) fn offset(&self, position: Position) -> u32 {
        self.lines(self.subject).offset(position) as u32
    }

    pub(crate) fn snippet(&self, span: Span) -> &str {
        self.analysis.sources().snippet(span)
    }

    /// The name at `span`, without any `r#`.
    pub(crate) fn name(&self, span: Span) -> &str {
        self.snippet(span).trim_start_matches("r#")
    }

    /// What the name around `offset`, or just before it, means. A shorthand means two things.
    pub(crate) fn occurrences_at(&self, offset: u32) -> impl Iterator<Item = Occurrence> {
        let is_there = move |span: Span| {
            span.file == self.subject && (span.start..=span.end).contains(&offset)
        };
        self.analysis.occurrences().iter().copied().filter(move |it| is_there(it.span))
    }

    pub(crate) fn occurrence_at(&self, position: Position) -> Option<Occurrence> {
        self.occurrences_at(self.offset(position)).next()
    }
}
