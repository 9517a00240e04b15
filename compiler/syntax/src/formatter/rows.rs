//! Sequences of items, statements, arms or elements, with the comments and blank lines among them.

use super::Formatter;
use super::comments::Comment;
use super::shape::{INDENT, MAX_WIDTH, first_line_width, is_one_line, newline, width};
use super::tokens::Tokens;

#[derive(Default)]
pub(super) struct Rows<'s> {
    pub(super) rows: Vec<Row<'s>>,
    /// The comments on lines of their own after the last row.
    closing: Vec<Comment<'s>>,
}

pub(super) struct Row<'s> {
    leading: Vec<Comment<'s>>,
    /// The line breaks between the row and what was before it.
    breaks: usize,
    pub(super) text: String,
    /// The comments that follow on the row's last line.
    trailing: Vec<Comment<'s>>,
}

/// How rows are put one below another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// Blank lines stay.
    Statements,
    /// Blank lines stay, and trailing comments line up.
    Fields,
    /// Blank lines go, and trailing comments line up.
    Arguments,
}

impl<'s> Formatter<'s> {
    /// The rows that fill `inside`, each given as its tokens and its text.
    pub(super) fn rows_in(&self, inside: Tokens, entries: Vec<(Tokens, String)>) -> Rows<'s> {
        let (Some((first, _)), Some((last, _))) = (entries.first(), entries.last()) else {
            return Rows { rows: Vec::new(), closing: self.comments_around(inside).0 };
        };
        let (leading, breaks) = self.comments_around(inside.start..first.start);
        let (mut trailing, _) = self.comments_around(last.end..inside.end);
        let closing = trailing.split_off(trailing.iter().take_while(|it| it.breaks == 0).count());
        let mut rows = self.rows(entries).rows;
        let last = rows.len() - 1;
        (rows[0].leading, rows[0].breaks, rows[last].trailing) = (leading, breaks, trailing);
        Rows { rows, closing }
    }

    /// Rows with only the comments that lie between them.
    pub(super) fn rows(&self, entries: Vec<(Tokens, String)>) -> Rows<'s> {
        let mut rows: Vec<Row<'s>> = Vec::new();
        let mut end = 0;
        for (tokens, text) in entries {
            let mut row = Row { leading: Vec::new(), breaks: 1, text, trailing: Vec::new() };
            if let Some(previous) = rows.last_mut() {
                let (mut comments, breaks) = self.comments_around(end..tokens.start);
                // In `a /* x */, /* y */ b`, the comma divides the comments.
                let shares_line = breaks == 0 && comments.iter().all(|it| it.breaks == 0);
                let separator = self.source.lexed.spans[end].start as usize;
                let trails = |it: &&Comment<'_>| {
                    if shares_line {
                        end < tokens.start && it.offset < separator
                    } else {
                        it.breaks == 0
                    }
                };
                row.leading = comments.split_off(comments.iter().take_while(trails).count());
                (previous.trailing, row.breaks) = (comments, breaks);
            }
            rows.push(row);
            end = tokens.end;
        }
        Rows { rows, closing: Vec::new() }
    }
}

impl Row<'_> {
    fn comments(&self) -> impl Iterator<Item = &Comment<'_>> {
        self.leading.iter().chain(&self.trailing)
    }

    pub(super) fn is_documented(&self) -> bool {
        self.leading.iter().any(Comment::is_documentation)
    }

    fn on_one_line(&self) -> String {
        let (leading, trailing) = (self.leading.iter(), self.trailing.iter());
        let parts =
            leading.map(|it| it.text).chain([&*self.text]).chain(trailing.map(|it| it.text));
        parts.collect::<Vec<_>>().join(" ")
    }

    fn follows_blank_line(&self) -> bool {
        self.leading.first().map_or(self.breaks, |comment| comment.breaks) > 1
    }
}

impl Rows<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.closing.is_empty()
    }

    pub(super) fn has_comments(&self) -> bool {
        self.comments().next().is_some()
    }

    fn comments(&self) -> impl Iterator<Item = &Comment<'_>> {
        self.rows.iter().flat_map(Row::comments).chain(&self.closing)
    }

    /// The rows with `, ` between them.
    pub(super) fn side_by_side(&self) -> String {
        let rows: Vec<_> = self.rows.iter().map(Row::on_one_line).collect();
        let rows = Some(rows.join(", ")).filter(|text| !text.is_empty());
        let closing = self.closing.iter().map(|comment| comment.text.to_owned());
        rows.into_iter().chain(closing).collect::<Vec<_>>().join(" ")
    }

    /// [`Rows::side_by_side`], if that is one line within `limit`.
    pub(super) fn on_one_line(&self, limit: usize) -> Option<String> {
        let may = !self.comments().any(Comment::ends_its_line);
        may.then(|| self.side_by_side()).filter(|text| is_one_line(text) && width(text) <= limit)
    }

    pub(super) fn with_commas(mut self, after_last: bool) -> Self {
        let count = self.rows.len().saturating_sub(usize::from(!after_last));
        self.rows[..count].iter_mut().for_each(|row| row.text.push(','));
        self
    }

    /// Joins each row to the one before it, if `may_join` its index and the line stays in `limit`.
    pub(super) fn filled(self, limit: usize, may_join: impl Fn(usize) -> bool) -> Self {
        let mut rows: Vec<Row<'_>> = Vec::new();
        for (index, row) in self.rows.into_iter().enumerate() {
            match rows.last_mut() {
                Some(line)
                    if may_join(index)
                        && line.trailing.is_empty()
                        && row.leading.is_empty()
                        && width(&line.text) + 1 + width(&row.text) <= limit =>
                {
                    line.text = format!("{} {}", line.text, row.text);
                    line.trailing = row.trailing;
                }
                _ => rows.push(row),
            }
        }
        Rows { rows, ..self }
    }

    /// The rows on lines of their own between two brackets, the first of which is at `indent`.
    pub(super) fn between(
        &self,
        [open, close]: [&str; 2],
        indent: usize,
        spacing: Spacing,
    ) -> String {
        let lines = self.stacked(indent + INDENT, spacing);
        let start = if lines.is_empty() { String::new() } else { newline(indent + INDENT) };
        format!("{open}{start}{lines}{}{close}", newline(indent))
    }

    /// The rows one below another. The caller has indented the first.
    pub(super) fn stacked(&self, indent: usize, spacing: Spacing) -> String {
        let mut lines = Lines { text: String::new(), indent };
        let mut column = None;
        for (index, row) in self.rows.iter().enumerate() {
            let keeps_blank = spacing != Spacing::Arguments && row.follows_blank_line();
            lines.start(keeps_blank);
            if !row.leading.is_empty() {
                lines.comments(&row.leading);
                lines.separate(row.breaks);
            }
            lines.text += &row.text;

            let lines_up = spacing != Spacing::Statements && is_one_line(&row.text);
            let Some(comment) = row.trailing.first().filter(|_| lines_up) else {
                column = None;
                lines.trailing(&row.trailing, 0);
                continue;
            };
            let room = MAX_WIDTH.saturating_sub(indent + 1 + first_line_width(comment.text));
            let shared = column.filter(|&it| it <= room && !keeps_blank && row.leading.is_empty());
            let widest = shared.unwrap_or_else(|| self.widest_commented(index, room));
            lines.trailing(&row.trailing, widest.saturating_sub(width(&row.text)));
            column = Some(widest).filter(|&widest| widest >= width(&row.text));
        }
        if let Some(first) = self.closing.first() {
            lines.start(first.breaks > 1 && spacing == Spacing::Statements);
            lines.comments(&self.closing);
        }
        lines.text
    }

    /// The width of the widest of the commented rows that run on from `first`.
    fn widest_commented(&self, first: usize, room: usize) -> usize {
        let own = width(&self.rows[first].text);
        let run = self.rows[first + 1..].iter().take_while(|row| {
            let is_joined = row.leading.is_empty() && !row.follows_blank_line();
            let fits = is_one_line(&row.text) && own + width(&row.text) <= room + 2;
            is_joined && fits && !row.trailing.is_empty()
        });
        run.map(|row| width(&row.text)).fold(own, usize::max)
    }
}

struct Lines {
    text: String,
    indent: usize,
}

impl Lines {
    fn start(&mut self, after_blank_line: bool) {
        if !self.text.is_empty() {
            self.separate(1 + usize::from(after_blank_line));
        }
    }

    fn separate(&mut self, breaks: usize) {
        match breaks {
            0 => self.text.push(' '),
            1 => self.text += &newline(self.indent),
            _ => self.text += &format!("\n{}", newline(self.indent)),
        }
    }

    fn comments(&mut self, comments: &[Comment<'_>]) {
        for (index, comment) in comments.iter().enumerate() {
            if index > 0 {
                self.separate(comment.breaks);
            }
            if index == 0 || comment.breaks > 0 {
                self.text += &comment.indented(self.indent);
            } else {
                self.text += comment.text;
            }
        }
    }

    fn trailing(&mut self, comments: &[Comment<'_>], padding: usize) {
        self.text += &" ".repeat(padding);
        for comment in comments {
            self.text += " ";
            self.text += comment.text;
        }
    }
}
