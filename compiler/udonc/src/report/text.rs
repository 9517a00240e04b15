//! Diagnostics for people, each with the lines that it is about.

use std::ops::Range;

use ariadne::{Color, Config, IndexType, ReportKind};
use udonc_syntax::{Diagnostic, Span};

use super::{Report, severity};
use crate::excerpt;

/// More than this, of errors or of warnings, only scrolls the first one away.
const MOST_SHOWN: usize = 30;

/// A longer line is not quoted.
const LONGEST_LINE: usize = 500;

impl Report {
    pub fn to_text(&self, colour: bool) -> String {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            self.diagnostics.iter().partition(|it| it.is_error());
        let mut text = String::new();
        for (diagnostics, kind) in [(warnings, "warnings"), (errors, "errors")] {
            text.extend(diagnostics.iter().take(MOST_SHOWN).map(|it| self.render(it, colour)));
            if diagnostics.len() > MOST_SHOWN {
                text += &format!("... and {} more {kind}\n", diagnostics.len() - MOST_SHOWN);
            }
        }
        text
    }

    fn render(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        let tint = if diagnostic.is_error() { Color::Red } else { Color::Yellow };
        let title = format!("{}[{}]", severity(diagnostic), diagnostic.code);
        let labels = || [&diagnostic.primary].into_iter().chain(&diagnostic.secondary);
        let message = excerpt::line(&diagnostic.message);
        let hint = diagnostic.hint.as_deref().map(excerpt::line);
        if labels().any(|label| self.is_on_long_line(label.span)) {
            let place = excerpt::line(&self.sources.location(diagnostic.primary.span));
            let hint = hint.map(|hint| format!("  help: {hint}\n")).unwrap_or_default();
            return format!("{title}: {message}\n  at {place}\n{hint}");
        }
        let config = Config::default().with_color(colour).with_index_type(IndexType::Byte);
        let mut report = ariadne::Report::build(
            ReportKind::Custom(&title, tint),
            self.place(diagnostic.primary.span),
        )
        .with_config(config)
        .with_message(message);
        for (label, tint) in labels().zip([tint].into_iter().chain(std::iter::repeat(Color::Blue)))
        {
            // ariadne underlines only a label that has a message.
            let message =
                excerpt::line(if label.message.is_empty() { "here" } else { &label.message });
            report.add_label(
                ariadne::Label::new(self.place(label.span)).with_message(message).with_color(tint),
            );
        }
        report.with_helps(hint);
        let files = labels().map(|label| &self.sources[label.span.file]);
        let cache =
            ariadne::sources(files.map(|file| (excerpt::line(&file.path), quotable(&file.text))));
        let mut bytes = Vec::new();
        report.finish().write(cache, &mut bytes).expect("writing to memory cannot fail");
        let text = String::from_utf8_lossy(&bytes);
        let text = if colour { text.into_owned() } else { without_colour(&text) };
        text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    /// ariadne panics on a span that is reversed or inside a character.
    fn place(&self, span: Span) -> (String, Range<usize>) {
        let file = &self.sources[span.file];
        let start = file.text.floor_char_boundary(span.start as usize);
        (
            excerpt::line(&file.path),
            start..file.text.floor_char_boundary(span.end as usize).max(start),
        )
    }

    fn is_on_long_line(&self, span: Span) -> bool {
        let (text, range) = (&self.sources[span.file].text, self.place(span).1);
        let start = text[..range.start].rfind('\n').unwrap_or(0);
        let end = text[range.end..].find('\n').map_or(text.len(), |offset| range.end + offset);
        text[start..end].lines().any(|line| line.len() > LONGEST_LINE)
    }
}

/// The text at the same byte offsets, less the characters that would command a terminal, or that
/// ariadne alone would count as line breaks.
fn quotable(text: &str) -> String {
    let stand_in = |character: char| match character {
        '\n' | '\t' => character,
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_ascii_control() => ' ',
        _ if character.is_control() => '·',
        _ => character,
    };
    text.chars().map(stand_in).collect()
}

/// ariadne tints a custom title whatever its configuration says.
fn without_colour(text: &str) -> String {
    let mut pieces = text.split('\x1b');
    let first = pieces.next().unwrap_or_default();
    [first]
        .into_iter()
        .chain(pieces.map(|it| it.split_once('m').map_or(it, |(_, rest)| rest)))
        .collect()
}
