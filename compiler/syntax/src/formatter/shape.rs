//! The room that a construct is given, and measures of text. Widths count columns on a terminal, so
//! a kanji is two.

use unicode_width::UnicodeWidthStr;

pub(super) const MAX_WIDTH: usize = 100;
pub(super) const INDENT: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// The indentation of the line on which the construct starts.
    pub(super) indent: usize,
    /// How much of that line is taken already, past the indentation.
    pub(super) offset: usize,
    /// How much of it is free, leaving out what must follow the construct.
    pub(super) width: usize,
    /// Among a macro's arguments, commas and braces stay as they were written.
    pub(super) in_macro: bool,
    pub(super) may_break_chains: bool,
}

impl Shape {
    /// A whole line.
    pub(super) fn line(indent: usize) -> Shape {
        let width = MAX_WIDTH.saturating_sub(indent);
        Shape { indent, offset: 0, width, in_macro: false, may_break_chains: true }
    }

    /// The whole of a later line, at the same indentation.
    pub(super) fn next_line(self) -> Shape {
        Shape { offset: 0, ..self }.to_margin()
    }

    /// The whole of a later line, one level deeper.
    pub(super) fn nested(self) -> Shape {
        Shape { indent: self.indent + INDENT, ..self }.next_line()
    }

    /// A nested line that leaves room for what must follow this shape.
    pub(super) fn continued(self) -> Option<Shape> {
        self.nested().reserve(self.reserved())
    }

    /// The same start, with nothing reserved at the end.
    pub(super) fn to_margin(self) -> Shape {
        Shape { width: MAX_WIDTH.saturating_sub(self.column()), ..self }
    }

    pub(super) fn skip(self, columns: usize) -> Option<Shape> {
        Some(Shape { offset: self.offset + columns, ..self.reserve(columns)? })
    }

    pub(super) fn reserve(self, columns: usize) -> Option<Shape> {
        Some(Shape { width: self.width.checked_sub(columns)?, ..self })
    }

    pub(super) fn at_most(self, width: usize) -> Shape {
        Shape { width: self.width.min(width), ..self }
    }

    /// What is left when `text` has been written. It may have no width.
    pub(super) fn after(self, text: &str) -> Shape {
        let column = last_line_width(text) + if is_one_line(text) { self.column() } else { 0 };
        let width = (self.column() + self.width).saturating_sub(column);
        Shape { offset: column.saturating_sub(self.indent), width, ..self }
    }

    pub(super) fn column(self) -> usize {
        self.indent + self.offset
    }

    pub(super) fn reserved(self) -> usize {
        MAX_WIDTH.saturating_sub(self.column() + self.width)
    }

    /// A line break, and this shape's indentation.
    pub(super) fn newline(self) -> String {
        newline(self.indent)
    }

    pub(super) fn space_or_newline(self, has_room: bool) -> String {
        if has_room { " ".to_owned() } else { self.newline() }
    }

    /// Whether every line of `text` is short enough. Comments may be as long as they like.
    pub(super) fn fits(self, text: &str) -> bool {
        let Some((first, rest)) = text.split_once('\n') else { return width(text) <= self.width };
        let code = |line: &str| width(line.split("//").next().unwrap_or(line).trim_end());
        code(first) <= self.width
            && rest.lines().all(|line| code(line) <= MAX_WIDTH)
            && last_line_width(rest) <= self.column() + self.width
    }

    pub(super) fn fits_on_one_line(self, text: &str) -> bool {
        is_one_line(text) && width(text) <= self.width
    }

    pub(super) fn accept(self, text: String) -> Option<String> {
        self.fits(&text).then_some(text)
    }
}

pub(super) fn newline(indent: usize) -> String {
    format!("\n{}", " ".repeat(indent))
}

pub(super) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

pub(super) fn is_one_line(text: &str) -> bool {
    !text.contains('\n')
}

pub(super) fn line_count(text: &str) -> usize {
    text.split('\n').count()
}

pub(super) fn first_line(text: &str) -> &str {
    text.split_once('\n').map_or(text, |(line, _)| line)
}

pub(super) fn last_line(text: &str) -> &str {
    text.rsplit_once('\n').map_or(text, |(_, line)| line)
}

pub(super) fn first_line_width(text: &str) -> usize {
    width(first_line(text))
}

pub(super) fn last_line_width(text: &str) -> usize {
    width(last_line(text))
}

/// Whether the last line only closes brackets, so that more may follow on it.
pub(super) fn ends_in_closers(text: &str) -> bool {
    text.ends_with("\"#") || last_line(text).chars().all(|c| "()]}?> ".contains(c))
}

/// Whether a value reads better on a line of its own than begun after its `=` or `=>`.
pub(super) fn is_better_below(beside: &str, below: &str) -> bool {
    let opens = |text, bracket| first_line(text).ends_with(bracket);
    is_one_line(below)
        || line_count(beside) > line_count(below) + 1
        || ['(', '{', '['].into_iter().any(|it| opens(beside, it) && !opens(below, it))
}
