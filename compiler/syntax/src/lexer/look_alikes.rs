//! Characters that input methods and word processors type for ASCII ones. Each is reported, and
//! then read as what was meant.

use logos::Logos;

use super::{Scanner, Token};
use crate::{Diagnostic, codes};

/// How far the full-width forms are from their ASCII characters.
const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;

impl Scanner<'_> {
    /// A name may be in any script, but an input method also types keywords and `-` as letters.
    pub(super) fn foreign_word(&mut self) -> Option<Token> {
        let (word, span) = (self.lexer.slice(), self.span());
        if word == "ー" {
            return self.stray_character();
        }
        let plain: String = word.chars().map(narrow).collect();
        let Some(Ok(keyword)) = Token::lexer(&plain).next().filter(|it| *it != Ok(Token::Ident))
        else {
            return Some(Token::Ident);
        };
        let message = format!("found full-width letters in `{word}`");
        let error = Diagnostic::error(codes::BAD_CHARACTER, span, message);
        let hint = format!("replace it with the ASCII `{plain}`");
        self.lexed.diagnostics.push(error.with_hint(hint).with_fix(span, plain));
        Some(keyword)
    }

    /// Reports a character that starts no token, and reads it as the one that it looks like.
    pub(super) fn stray_character(&mut self) -> Option<Token> {
        let stray = self.lexer.slice().chars().next()?;
        let span = self.span();
        let code_point = format!("U+{:04X}", u32::from(stray));
        let Some((kind, plain)) = look_alike(stray) else {
            let message = format!("unexpected character `{}` ({code_point})", stray.escape_debug());
            self.lexed.diagnostics.push(Diagnostic::error(codes::BAD_CHARACTER, span, message));
            return None;
        };
        let (shown, hint) = match plain {
            ' ' => (String::new(), "replace it with an ordinary space".to_owned()),
            _ => (format!(" `{stray}`"), format!("replace it with the ASCII `{plain}`")),
        };
        let message = format!("found {kind}{shown} ({code_point})");
        let error = Diagnostic::error(codes::BAD_CHARACTER, span, message);
        self.lexed.diagnostics.push(error.with_hint(hint).with_fix(span, plain));
        if matches!(plain, '"' | '\'') {
            let line = self.rest_of_line();
            let is_closer = |c| c == plain || look_alike(c).is_some_and(|(_, c)| c == plain);
            self.lexer.bump(line.split_inclusive(is_closer).next().map_or(0, str::len));
            return Some(Token::BadLiteral);
        }
        Token::lexer(plain.encode_utf8(&mut [0; 4])).next()?.ok()
    }
}

/// What to call the character, and the ASCII one that it stands for.
fn look_alike(stray: char) -> Option<(&'static str, char)> {
    Some(match stray {
        '\u{3000}' => ("a full-width space", ' '),
        '\u{200B}' | '\u{2060}' | '\u{FEFF}' => ("an invisible character", ' '),
        _ if stray.is_whitespace() => ("an unusual space", ' '),
        '“' | '”' | '„' => ("a curly quote", '"'),
        '‘' | '’' => ("a curly quote", '\''),
        '−' | '–' | '—' | 'ー' => ("a dash", '-'),
        '「' => ("a corner bracket", '['),
        '」' => ("a corner bracket", ']'),
        '・' => ("a middle dot", '/'),
        '、' => ("an ideographic comma", ','),
        '。' => ("an ideographic full stop", '.'),
        '！'..='～' => ("a full-width character", narrow(stray)),
        _ => return None,
    })
}

/// The ASCII form of a full-width character. Any other stays as it is.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8),
        _ => character,
    }
}
