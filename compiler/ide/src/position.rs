//! Places as editors count them.

use std::sync::Arc;

/// From zero, and columns in UTF-16 units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum File {
    /// One of the [`Workspace`](crate::Workspace)'s.
    Path(String),
    /// One that is built into the compiler, such as `std/vec.ud`.
    Library(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub file: File,
    pub range: Range,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub range: Range,
    pub text: String,
}

/// Converts between positions and byte offsets. A line ends in `\n`, `\r\n` or `\r`.
#[derive(Clone, Debug)]
pub struct Lines {
    text: Arc<str>,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: Arc<str>) -> Lines {
        let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let ends = ends.filter(|&at| !text[at..].starts_with("\r\n"));
        let starts = std::iter::once(0).chain(ends.map(|at| at + 1)).collect();
        Lines { text, starts }
    }

    /// A position past the end of its line means that end, and one inside a character its start.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let end = self.text[start..].char_indices().find(|&(_, c)| {
            units += c.len_utf16();
            matches!(c, '\n' | '\r') || units > position.column as usize
        });
        end.map_or(self.text.len(), |(at, _)| start + at)
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let column = self.text[self.starts[line]..offset].encode_utf16().count();
        Position { line: line as u32, column: column as u32 }
    }

    pub(crate) fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a扉🚪b\r\nc\rd\u{2028}e\n";

    #[test]
    fn columns_count_utf16_units_and_only_line_ends_start_lines() {
        let lines = Lines::new(TEXT.into());
        for (letter, line, column) in
            [('🚪', 0, 2), ('b', 0, 4), ('c', 1, 0), ('d', 2, 0), ('e', 2, 2)]
        {
            let (offset, position) = (TEXT.find(letter).unwrap(), Position { line, column });
            assert_eq!((lines.position(offset), lines.offset(position)), (position, offset));
        }
    }

    #[test]
    fn a_position_that_is_nowhere_moves_back() {
        let offset = |line, column| Lines::new(TEXT.into()).offset(Position { line, column });
        assert_eq!(offset(0, 3), TEXT.find('🚪').unwrap());
        assert_eq!(offset(0, 99), TEXT.find('\r').unwrap());
        assert_eq!(offset(99, 0), TEXT.len());
    }
}
