//! Users' text inside our messages: short enough to read, and unable to command a terminal.

/// From each end.
const KEPT_CHARACTERS: usize = 400;
const KEPT_LINES: usize = 120;

/// The text on one line, less its middle if it is long.
pub(crate) fn line(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' => " ".to_owned(),
        _ if character.is_control() => character.escape_debug().to_string(),
        // These would break the line, or turn the rest of it round.
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => character.escape_unicode().to_string(),
        _ => character.to_string(),
    };
    let length = text.chars().count();
    if length <= 2 * KEPT_CHARACTERS {
        return text.chars().map(shown).collect();
    }
    let (start, end) =
        (text.chars().take(KEPT_CHARACTERS), text.chars().skip(length - KEPT_CHARACTERS));
    start.chain(" … ".chars()).chain(end).map(shown).collect()
}

/// The lines of a text, less those in the middle if there are many.
pub(crate) fn lines(text: &str) -> String {
    let all: Vec<_> = text.lines().collect();
    let shown = |lines: &[&str]| String::from_iter(lines.iter().map(|it| line(it) + "\n"));
    match all.len().saturating_sub(2 * KEPT_LINES) {
        0 => shown(&all),
        left_out => {
            let (start, end) = (shown(&all[..KEPT_LINES]), shown(&all[KEPT_LINES + left_out..]));
            format!("{start}... {left_out} more lines ...\n{end}")
        }
    }
}
