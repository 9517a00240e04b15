//! From text to tokens. Comments are set aside, and brackets are paired.
//!
//! The lexer finds where each literal ends; [`literal`] reads its value when the parser asks.

pub(crate) mod literal;
mod look_alikes;
mod token;

use logos::Logos;

pub(crate) use self::token::Token;
use crate::{Diagnostic, Span, codes};

pub(crate) const BYTE_ORDER_MARK: &str = "\u{FEFF}";
/// Each one takes a search to the end of the file.
const MAX_OPEN_STRINGS: usize = 20;

/// The tokens of a file, as parallel arrays.
#[derive(Default)]
pub(crate) struct Lexed {
    pub(crate) tokens: Vec<Token>,
    pub(crate) spans: Vec<Span>,
    /// For an opening bracket, the index of the one that closes it.
    partners: Vec<Option<u32>>,
    pub(crate) comments: Vec<Span>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Whether a mistake swallowed the end of the file.
    pub(crate) is_cut_short: bool,
}

impl Lexed {
    /// [`Token::End`] past the last.
    pub(crate) fn token(&self, index: usize) -> Token {
        self.tokens.get(index).copied().unwrap_or(Token::End)
    }

    /// The index of the bracket that closes the token at `index`.
    pub(crate) fn partner(&self, index: usize) -> Option<usize> {
        Some((*self.partners.get(index)?)? as usize)
    }

    pub(crate) fn unclosed_braces(&self) -> usize {
        let brackets = self.tokens.iter().zip(&self.partners);
        brackets.filter(|it| matches!(it, (Token::OpenBrace, None))).count()
    }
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
        let mark =
            if lexer.source().starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        lexer.bump(mark.max(extent.start as usize));
        Scanner {
            lexer,
            extent,
            lexed: Lexed::default(),
            open_string,
            first_multiline_string: None,
            open_strings: 0,
            line_end: 0,
        }
    }

    fn run(mut self) -> Self {
        while let Some(next) = self.lexer.next() {
            let token = match next {
                Ok(Token::LineComment) => {
                    self.skip_line();
                    self.comment()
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

    fn comment(&mut self) -> Option<Token> {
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
        self.lexer.bump(length);
        self.comment()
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
            if self.open_strings < MAX_OPEN_STRINGS {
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
        let word = rest.find(|c| !continues_name(c)).unwrap_or(rest.len());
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
}

/// Whether a name may go on with this character, which may be a combining mark.
pub(crate) fn continues_name(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_';
    }
    let name = format!("a{c}");
    Token::lexer(&name).spanned().next() == Some((Ok(Token::Ident), 0..name.len()))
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

/// Whether something can be declared with this name.
pub fn is_name(text: &str) -> bool {
    let mut lexer = Token::lexer(text);
    let is_one_word = lexer.next() == Some(Ok(Token::Ident)) && lexer.slice() == text;
    is_one_word && text.trim_start_matches("r#") != "this"
}
