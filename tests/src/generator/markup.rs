//! Program text with two kinds of choice left in it.
//!
//! `⟦full¦simpler⟧` is a part that shrinking may simplify, and `⟪rust¦ud⟫` one that the two
//! languages write differently. Both nest.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Rust,
    Ud,
}

pub(super) fn shrinkable(full: &str, simpler: &str) -> String {
    format!("⟦{full}¦{simpler}⟧")
}

/// Whole lines that shrinking may delete.
pub(super) fn optional(lines: &str) -> String {
    shrinkable(&format!("{lines}\n"), "")
}

pub(super) fn dual(rust: &str, ud: &str) -> String {
    format!("⟪{rust}¦{ud}⟫")
}

/// The plain text, indented.
pub(super) fn render(marked: &str, language: Language) -> String {
    let mut text = String::new();
    // For each open choice, whether the side that is being read is the one to keep.
    let mut keeps = Vec::new();
    for letter in marked.chars() {
        match letter {
            '⟦' => keeps.push(true),
            '⟪' => keeps.push(language == Language::Rust),
            '¦' => keeps.last_mut().into_iter().for_each(|keep| *keep = !*keep),
            '⟧' | '⟫' => drop(keeps.pop()),
            _ if keeps.contains(&false) => {}
            _ => text.push(letter),
        }
    }
    indent(&text)
}

fn indent(text: &str) -> String {
    let (mut indented, mut depth) = (String::new(), 0);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        depth -= usize::from(line.starts_with('}') && depth > 0);
        indented.extend([&"    ".repeat(depth), line, "\n"]);
        depth += usize::from(line.ends_with('{'));
    }
    indented
}

/// A `⟦full¦simpler⟧`, by the ranges of its bytes.
struct Choice {
    whole: Range<usize>,
    simpler: Range<usize>,
}

/// In the order of their starts, so each comes before those inside it.
fn choices(marked: &str) -> Vec<Choice> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (at, letter) in marked.char_indices() {
        let next = at + letter.len_utf8();
        match (letter, open.last_mut()) {
            ('⟦' | '⟪', _) => open.push((at, at)),
            ('¦', Some((_, middle))) => *middle = next,
            ('⟧', Some(&mut (start, middle))) => {
                found.push(Choice { whole: start..next, simpler: middle..at });
                open.pop();
            }
            ('⟫', _) => drop(open.pop()),
            _ => {}
        }
    }
    found.sort_by_key(|choice| choice.whole.start);
    found
}

/// The ways to simplify the choice with this number, or `None` past the last choice.
///
/// It may become its simpler side, or a choice inside it with the same simpler side, which is a
/// statement in a statement or an expression of the same type.
pub(super) fn simplifications(marked: &str, number: usize) -> Option<Vec<String>> {
    let choices = choices(marked);
    let (choice, later) = choices.get(number..)?.split_first()?;
    let simpler = &marked[choice.simpler.clone()];
    let mut replacements = vec![simpler.to_string()];
    let mut done = 0;
    for inner in later.iter().take_while(|inner| inner.whole.end < choice.whole.end) {
        if inner.whole.start >= done && &marked[inner.simpler.clone()] == simpler {
            replacements.push(marked[inner.whole.clone()].to_string());
            done = inner.whole.end;
        }
    }
    if simpler.is_empty() && replacements.len() > 2 {
        replacements = vec![String::new(), replacements.concat()];
    }
    let (before, after) = (&marked[..choice.whole.start], &marked[choice.whole.end..]);
    Some(replacements.iter().map(|middle| [before, middle, after].concat()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_reads_its_own_side() {
        let marked = shrinkable(&format!("f(v{})", dual(".clone()", "")), "0");
        assert_eq!(render(&marked, Language::Rust), "f(v.clone())\n");
        assert_eq!(render(&marked, Language::Ud), "f(v)\n");
    }

    #[test]
    fn an_expression_shrinks_to_a_literal_or_to_a_part_of_its_type() {
        let marked = "⟦⟦a¦0⟧ + f(⟦b¦false⟧)¦0⟧";
        assert_eq!(simplifications(marked, 0).unwrap(), ["0", "⟦a¦0⟧"]);
        assert_eq!(simplifications(marked, 3), None);
    }
}
