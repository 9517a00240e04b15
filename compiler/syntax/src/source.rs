//! Source files and places in them. Offsets count bytes of UTF-8.

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

/// A file of a [`SourceMap`]. Ids count from zero in the order of adding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a file, with `start <= end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// A reversed range, which chumsky gives for an empty match, becomes empty.
    pub fn new(file: FileId, start: u32, end: u32) -> Span {
        Span { file, start: start.min(end), end }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span::new(self.file, self.start.min(other.start), self.end.max(other.end))
    }

    /// The empty span just before this one.
    pub fn before(self) -> Span {
        Span { end: self.start, ..self }
    }

    /// The empty span just after this one.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place as people count it: from one, and columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The name that messages show.
    pub path: String,
    pub text: Arc<str>,
    /// Whether the file belongs to the standard library.
    pub is_library: bool,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// The line of `offset`, counted from one.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset as usize) as u32
    }

    pub fn line_column(&self, offset: u32) -> LineColumn {
        let line = self.line(offset);
        let start = self.line_starts()[line as usize - 1];
        let before = &self.text[start..self.text.floor_char_boundary(offset as usize)];
        LineColumn { line, column: before.chars().count() as u32 + 1 }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later_lines = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(later_lines).collect()
        })
    }
}

/// Every file of one compilation.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
}

impl SourceMap {
    pub fn new() -> SourceMap {
        SourceMap::default()
    }

    /// Adds one of the user's files.
    pub fn add(&mut self, path: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        self.push(path.into(), text.into(), false)
    }

    /// Adds a file of the standard library.
    pub fn add_library(&mut self, path: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        self.push(path.into(), text.into(), true)
    }

    fn push(&mut self, path: String, text: Arc<str>, is_library: bool) -> FileId {
        self.files.push(SourceFile { path, text, is_library, line_starts: OnceLock::new() });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.files)
    }

    /// The text that `span` covers.
    pub fn snippet(&self, span: Span) -> &str {
        self[span.file].text.get(span.range()).unwrap_or_default()
    }

    /// Where `span` starts.
    pub fn line_column(&self, span: Span) -> LineColumn {
        self[span.file].line_column(span.start)
    }

    /// Where `span` starts, as `file:line:column`.
    pub fn location(&self, span: Span) -> String {
        let LineColumn { line, column } = self.line_column(span);
        format!("{}:{line}:{column}", self[span.file].path)
    }
}

impl Index<FileId> for SourceMap {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file.0 as usize]
    }
}
