//! From text to tokens. Comments are set aside, and brackets are paired.
//!
//! The lexer finds where each literal ends; [`literal`] reads its value when the parser asks.

pub(crate) mod literal;
mod token;

use logos::Logos;

pub(crate) use self::token::Token;
use crate::{Diagnostic, Span, codes};

/// Each one takes a search to the end of the file.
const MOST_OPEN_STRINGS: usize = 20;

/// The tokens of a file, as parallel arrays.
#[derive(Default)]
pub(crate) struct Lexed {
    pub(crate) tokens: Vec<Token>,
    pub(crate) spans: Vec<Span>,
    /// For an opening bracket, the index of the one that closes it.
    pub(crate) partners: Vec<Option<u32>>,
    pub(crate) comments: Vec<Span>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Whether a mistake swallowed the end of the file.
    pub(crate) is_cut_short: bool,
}

/// Splits the part of `text` that `extent` covers.
pub(crate) fn lex(text: &str, extent: Span) -> Lexed {
    let first = Scanner::new(text, extent, None).run();
    // A missing quote turns every later string inside out, and only the last is found open. The
    // one to blame is the first that runs over the end of a line.
    let mut lexed = match first.first_multiline_string {
        Some(start) if first.open_strings > 0 => Scanner::new(text, extent, Some(start)).run(),
        _ => first,
    }
    .lexed;
    lexed.partners = pair_brackets(&lexed.tokens);
    lexed
}

struct Scanner<'s> {
    lexer: logos::Lexer<'s, Token>,
    extent: Span,
    lexed: Lexed,
    /// Where a string starts that is known to lack its closing quote.
    open_string: Option<u32>,
    first_multiline_string: Option<u32>,
    open_strings: usize,
    /// Where the current line ends, if that has been looked for. A line may be the whole file.
    line_end: usize,
}

impl<'s> Scanner<'s> {
    fn new(text: &'s str, extent: Span, open_string: Option<u32>) -> Self {
        let mut lexer = Token::lexer(&text[..extent.end as usize]);
        // An editor may keep a byte order mark in its text.
        let mark = if lexer.source().starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
        lexer.bump(mark.max(extent.start as usize));
        let (lexed, first_multiline_string, open_strings, line_end) = Default::default();
        Scanner {
            lexer,
            extent,
            lexed,
            open_string,
            first_multiline_string,
            open_strings,
            line_end,
        }
    }

    fn run(mut self) -> Self {
        while let Some(next) = self.lexer.next() {
            let token = match next {
                Ok(Token::LineComment) => {
                    self.skip_line();
                    self.comment(0)
                }
                Ok(Token::BlockComment) => self.block_comment(),
                Ok(Token::Str) => Some(self.string()),
                Ok(Token::Char) => Some(self.char_or_lifetime()),
                Ok(Token::Ident) if !self.lexer.slice().is_ascii() => self.foreign_word(),
                Ok(token) => Some(token),
                Err(()) => self.stray_character(),
            };
            if let Some(token) = token {
                self.lexer.extras = token == Token::Dot;
                self.lexed.tokens.push(token);
                self.lexed.spans.push(self.span());
            }
        }
        self
    }

    fn span(&self) -> Span {
        let range = self.lexer.span();
        Span::new(self.extent.file, range.start as u32, range.end as u32)
    }

    fn rest_of_line(&mut self) -> &'s str {
        let (position, rest) = (self.lexer.span().end, self.lexer.remainder());
        if self.line_end <= position {
            self.line_end = position + rest.lines().next().unwrap_or_default().len();
        }
        &rest[..self.line_end - position]
    }

    fn skip_line(&mut self) {
        let length = self.rest_of_line().len();
        self.lexer.bump(length);
    }

    fn comment(&mut self, length: usize) -> Option<Token> {
        self.lexer.bump(length);
        self.lexed.comments.push(self.span());
        None
    }

    fn block_comment(&mut self) -> Option<Token> {
        let rest = self.lexer.remainder().as_bytes();
        let (mut length, mut depth) = (0, 1);
        while depth > 0 {
            (length, depth) = match rest[length..] {
                [b'/', b'*', ..] => (length + 2, depth + 1),
                [b'*', b'/', ..] => (length + 2, depth - 1),
                [_, ..] => (length + 1, depth),
                [] => {
                    self.unterminated("comment", "*/");
                    self.lexed.is_cut_short = true;
                    break;
                }
            };
        }
        self.comment(length)
    }

    fn unterminated(&mut self, what: &str, closer: &str) {
        let message = format!("this {what} is never closed");
        let error = Diagnostic::error(codes::UNTERMINATED, self.span(), message);
        self.lexed.diagnostics.push(error.with_hint(format!("end it with `{closer}`")));
    }

    fn string(&mut self) -> Token {
        let (start, rest) = (self.span().start, self.lexer.remainder());
        let prefix = self.lexer.slice().trim_end_matches('"');
        let is_raw = prefix.contains(['r', '@']);
        let closer = || format!("\"{}", prefix.trim_start_matches(|c| c != '#'));
        let length = if is_raw {
            rest.find(&closer()).map(|end| end + closer().len())
        } else {
            quoted_length(rest, b'"')
        };
        let Some(length) = length.filter(|_| self.open_string != Some(start)) else {
            self.open_strings += 1;
            self.unterminated("string", &closer());
            if self.open_strings < MOST_OPEN_STRINGS {
                self.skip_line();
            } else {
                self.lexer.bump(rest.len());
                self.lexed.is_cut_short = true;
            }
            return Token::BadLiteral;
        };
        if let Some((line, _)) = rest[..length].split_once('\n')
            && !is_raw
            && !line.trim_end().ends_with('\\')
        {
            self.first_multiline_string.get_or_insert(start);
        }
        self.lexer.bump(length);
        Token::Str
    }

    fn char_or_lifetime(&mut self) -> Token {
        let rest = self.lexer.remainder();
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        if word > 0 && !rest[word..].starts_with('\'') && self.lexer.slice() == "'" {
            self.lexer.bump(word);
            return Token::Lifetime;
        }
        let Some(length) = quoted_length(self.rest_of_line(), b'\'') else {
            self.unterminated("character", "'");
            self.skip_line();
            return Token::BadLiteral;
        };
        self.lexer.bump(length);
        Token::Char
    }

    /// A name may be in any script, but an input method also types keywords and `-` as letters.
    fn foreign_word(&mut self) -> Option<Token> {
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
    fn stray_character(&mut self) -> Option<Token> {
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

/// The length of `text` up to and including the first `quote` that is not escaped.
fn quoted_length(text: &str, quote: u8) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        if byte == quote {
            return Some(at + 1);
        } else if byte == b'\\' {
            bytes.next();
        }
    }
    None
}

/// What to call a character that input methods and word processors type for an ASCII one.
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
        '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
        _ => character,
    }
}

/// Braces count for more than other brackets: a `}` ends every `(` and `[` left open before it.
fn pair_brackets(tokens: &[Token]) -> Vec<Option<u32>> {
    let mut partners = vec![None; tokens.len()];
    let mut open = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        if token.is_opener() {
            open.push(index);
        } else if token.is_closer() {
            while let Some(opener) =
                open.pop_if(|top| token == Token::CloseBrace || tokens[*top] != Token::OpenBrace)
            {
                if tokens[opener].closer() == token {
                    partners[opener] = Some(index as u32);
                    break;
                }
            }
        }
    }
    partners
}
