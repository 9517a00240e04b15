//! Comments, which are found between tokens and laid out with what they are next to.

use super::Formatter;
use super::shape::{Shape, is_one_line, newline};
use super::tokens::Tokens;

pub(super) struct Comment<'s> {
    pub(super) text: &'s str,
    /// The line breaks before the comment.
    pub(super) breaks: usize,
    /// What was before it on its line.
    margin: &'s str,
    /// Where it starts in the file.
    pub(super) offset: usize,
}

impl<'s> Formatter<'s> {
    /// The comments before, among and after `separators`, and the line breaks that follow them.
    pub(super) fn comments_around(&self, separators: Tokens) -> (Vec<Comment<'s>>, usize) {
        let source = self.source;
        let bytes = source.bytes_around(&separators);
        let breaks = |between: &str| {
            let runs = between.split([',', ';']).map(|run| run.matches('\n').count());
            runs.max().unwrap_or(0)
        };
        let mut start = bytes.start;
        let comments = source.comments_in(bytes.clone()).iter().map(|span| {
            let before = &source.text[start..span.start as usize];
            start = span.end as usize;
            Comment {
                text: source.text[span.range()].trim_end(),
                breaks: breaks(before),
                margin: before.rsplit('\n').next().unwrap_or_default(),
                offset: span.start as usize,
            }
        });
        (comments.collect(), breaks(&source.text[start..bytes.end]))
    }

    /// The comments before the token at `index`, each after a space or on a line of `shape`.
    pub(super) fn comments_before(&self, index: usize, shape: Shape) -> String {
        let comments = self.comments_around(index..index).0.into_iter();
        let separator = |breaks| shape.space_or_newline(breaks == 0);
        comments.map(|comment| separator(comment.breaks) + comment.text).collect()
    }
}

impl Comment<'_> {
    pub(super) fn ends_its_line(&self) -> bool {
        self.text.starts_with("//") || !is_one_line(self.text)
    }

    pub(super) fn is_documentation(&self) -> bool {
        ["///", "//!", "/**", "/*!"].iter().any(|marker| self.text.starts_with(marker))
    }

    /// The comment with its later lines moved as far as its first. Documentation becomes
    /// tooltips, so its lines stay as they are.
    pub(super) fn indented(&self, indent: usize) -> String {
        let mut lines = self.text.split('\n');
        let first = lines.next().unwrap_or_default().to_owned();
        let moved = lines.try_fold(first, |text, line| match line.trim_end() {
            "" => Some(text + "\n"),
            line => Some(text + &newline(indent) + line.strip_prefix(self.margin)?),
        });
        moved.filter(|_| !self.is_documentation()).unwrap_or_else(|| self.text.to_owned())
    }
}
