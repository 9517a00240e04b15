//! The parser's steps over tokens, and the small phrases: names, types, strings and lists.

use udonc_program::{Str, Type, hex};

use super::lexer::{Kind, Token};
use super::{Parser, Result, Span, TextError};
use crate::{LabelId, Name, Place, literal};

impl<'a> Parser<'a> {
    pub(super) fn peek(&self) -> Token<'a> {
        self.tokens[self.position]
    }

    pub(super) fn is_followed_by(&self, text: &str) -> bool {
        self.tokens.get(self.position + 1).is_some_and(|token| token.text == text)
    }

    pub(super) fn bump(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_there = self.peek().text == text;
        self.position += usize::from(is_there);
        is_there
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn expected(&self, what: &str) -> TextError {
        let token = self.peek();
        let found = match token.kind {
            Kind::Unclosed => {
                return TextError::new(token.start..token.start + 1, "this quote is never closed")
                    .with_hint(r#"`\"` is an escape only in the dialect's `e"..."` strings"#);
            }
            Kind::End => "the end of the file".to_owned(),
            Kind::String | Kind::EscapedString => "a string".to_owned(),
            _ if token.text.contains(char::is_control) => {
                format!("{:.40}", token.text.escape_debug())
            }
            Kind::Punctuation if let Some(stray) = token.text.chars().find(|it| !it.is_ascii()) => {
                let kind = match stray {
                    '“' | '”' | '‘' | '’' => "a curly quote",
                    '！'..='～' => "a full-width character",
                    _ => "the character",
                };
                format!("{kind} `{stray}` (U+{:04X})", u32::from(stray))
            }
            _ => format!("`{:.40}`", token.text),
        };
        TextError::new(token.span(), format!("expected {what}, found {found}"))
    }

    /// From the start of `first` to the end of the last token taken.
    pub(super) fn span_from(&self, first: Token<'_>) -> Span {
        first.start..self.tokens[self.position.saturating_sub(1)].span().end.max(first.start)
    }

    /// Reports an error after which parsing goes on where it is.
    pub(super) fn report(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(TextError::new(span, message));
    }

    pub(super) fn dialect_only(&mut self, span: Span, what: &str) {
        if self.is_strict {
            let error = TextError::new(span, format!("VRChat's assembler does not accept {what}"));
            self.errors.push(error.with_hint("udonc does, without `--strict`"));
        }
    }

    pub(super) fn name(&mut self) -> Result<(Name, Span)> {
        let token = self.peek();
        if token.kind != Kind::Local {
            return Ok((Name::Symbol(self.symbol()?), token.span()));
        }
        self.dialect_only(token.span(), "local names");
        Ok((Name::Local(self.bump().text.to_owned()), token.span()))
    }

    pub(super) fn symbol(&mut self) -> Result<String> {
        let token = self.peek();
        match token.kind {
            Kind::Word if !literal::is_keyword(token.text) => Ok(self.bump().text.to_owned()),
            Kind::Word => Err(self.expected("a name").with_hint("that word is reserved")),
            Kind::QuotedName => {
                self.dialect_only(token.span(), "quoted names");
                Ok(self.unescape()?.to_string())
            }
            _ => Err(self.expected("a name")),
        }
    }

    /// A label, which its first mention makes.
    pub(super) fn label(&mut self) -> Result<LabelId> {
        let (name, span) = self.name()?;
        let label = *self
            .labels
            .entry(name)
            .or_insert_with_key(|name| self.assembly.add_label(name.clone()));
        self.spans.entry(Place::Label(label)).or_insert(span);
        Ok(label)
    }

    pub(super) fn ty(&mut self) -> Result<Type> {
        if !self.eat("%") {
            return Err(self.expected("a type such as `%SystemInt32`"));
        }
        let token = self.peek();
        let full_form = "spell it in full, as in `%\"Namespace.Name, Assembly\"`";
        if token.kind != Kind::Word {
            let name = self.string()?.to_string();
            self.dialect_only(token.span(), "a type spelled in full");
            let malformed = TextError::new(token.span(), "this is not the name of a type");
            return Type::from_odin_name(&name).ok_or(malformed.with_hint(full_form));
        }
        let Some(ty) = Type::from_mangled(self.bump().text) else {
            let error = TextError::new(token.span(), format!("unknown type `{}`", token.text));
            return Err(if self.is_strict { error } else { error.with_hint(full_form) });
        };
        if ty.element().is_some_and(|element| element.element().is_some()) {
            self.dialect_only(token.span(), "arrays of arrays");
        }
        Ok(ty)
    }

    pub(super) fn string(&mut self) -> Result<Str> {
        let token = self.peek();
        match token.kind {
            Kind::String => Ok(self.bump().content().replace("\\n", "\n").into()),
            Kind::EscapedString => {
                self.dialect_only(token.span(), "strings with escapes");
                self.unescape()
            }
            _ => Err(self.expected("a string")),
        }
    }

    /// Takes a quoted token that has the dialect's escapes.
    pub(super) fn unescape(&mut self) -> Result<Str> {
        let token = self.bump();
        literal::unescape(token.content()).map(Str::from).ok_or_else(|| {
            TextError::new(token.span(), "this has a malformed escape")
                .with_hint("the escapes are \\n \\r \\t \\0 \\\\ \\\" \\' \\` and \\u{HEX}")
        })
    }

    pub(super) fn hex_bytes(&mut self) -> Result<Vec<u8>> {
        let span = self.peek().span();
        let bytes = hex::decode(&self.string()?.to_string());
        bytes.map_err(|_| TextError::new(span, "expected pairs of hexadecimal digits"))
    }

    pub(super) fn parenthesised<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect("(")?;
        let result = body(self)?;
        self.expect(")")?;
        Ok(result)
    }

    /// Items between brackets, separated by commas. The last may have one too.
    pub(super) fn list<T>(
        &mut self,
        [open, close]: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && self.peek().text != close {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }
}
