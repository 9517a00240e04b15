//! Types, patterns, attributes and imports: words and bracketed lists, laid out from their tokens.

use super::list::{ARGUMENTS_WIDTH, FIELDS_WIDTH, LastComma, List};
use super::rows::Spacing;
use super::shape::{MAX_WIDTH, Shape, is_one_line, width};
use super::tokens::Tokens;
use super::{Formatter, Node};
use crate::lexer::Token;

/// The widest that an attribute's arguments may be on one line.
const ATTRIBUTE_WIDTH: usize = 70;
/// Simple alternatives up to this wide share lines.
const SHORT_PATTERN_WIDTH: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Grammar {
    /// Also paths, bounds and the headers of items.
    Type,
    Pattern,
    /// A pattern, perhaps with `: Type`.
    Binding,
    Attribute,
    Import,
}

impl Formatter<'_> {
    pub(super) fn any_phrase(
        &self,
        tokens: Tokens,
        grammar: Grammar,
        shape: Shape,
    ) -> Option<String> {
        let source = self.source;
        match grammar {
            Grammar::Binding => {
                let colon = source.find(tokens.clone(), Token::Colon);
                let pattern = tokens.start..colon.unwrap_or(tokens.end);
                let pattern = self.phrase(pattern, Grammar::Pattern, shape)?;
                let Some(colon) = colon else { return Some(pattern) };
                let room = shape.after(&format!("{pattern}: "));
                let ty = self.phrase(colon + 1..tokens.end, Grammar::Type, room)?;
                Some(format!("{pattern}: {ty}"))
            }
            Grammar::Pattern if source.find(tokens.clone(), Token::Pipe).is_some() => {
                self.alternatives(source.split(tokens, Token::Pipe), shape)
            }
            _ => {
                let text = self.sequence(tokens.clone(), grammar, shape);
                match source.split(tokens, Token::Plus) {
                    bounds if bounds.len() > 1 && !text.as_deref().is_some_and(is_one_line) => {
                        self.stacked_bounds(bounds, shape)
                    }
                    _ => text,
                }
            }
        }
    }

    /// Tokens with no brackets to break in.
    pub(super) fn words(&self, tokens: Tokens) -> String {
        let word = |index| {
            let space = if index > tokens.start && self.is_spaced(index) { " " } else { "" };
            [space, self.source.spelling(index)]
        };
        tokens.clone().flat_map(word).collect()
    }

    fn sequence(&self, tokens: Tokens, grammar: Grammar, shape: Shape) -> Option<String> {
        let source = self.source;
        let (mut text, mut index) = (String::new(), tokens.start);
        while index < tokens.end {
            let token = source.token(index);
            if index > tokens.start && token != Token::OpenBrace && self.is_spaced(index) {
                text.push(' ');
            }
            let next = source.step(index).min(tokens.end);
            if token.is_opener() || token == Token::Less {
                text = self.group(&text, index, grammar, shape)?;
            } else if let Some(value) = source.expr_at(index + 1).filter(|_| next > index + 1) {
                text += source.spelling(index);
                text += &self.prefixed(" ", value, shape.after(&text))?;
            } else {
                text += source.spelling(index);
            }
            index = next;
        }
        let is_unbreakable = matches!(grammar, Grammar::Attribute | Grammar::Import);
        if is_unbreakable { Some(text) } else { shape.accept(text) }
    }

    /// Whether a space goes before the token at `index`.
    fn is_spaced(&self, index: usize) -> bool {
        use Token::{
            Amp, At, Bang, Colon, ColonColon, Comma, DotDot, DotDotEquals, Fn, For, Greater, Hash,
            Ident, Impl, Less, Minus, OpenBracket, OpenParen, PathKeyword, Pub, Question,
            SelfValue, Semicolon, Use,
        };
        let source = self.source;
        let previous = source.token(index - 1);
        // The host's names may be keywords.
        let is_declared = index > 1 && matches!(source.token(index - 2), Fn | ColonColon);
        let follows_name = matches!(previous, Ident | PathKeyword | SelfValue) || is_declared;
        match (previous, source.token(index)) {
            (ColonColon | Amp | Hash | Question | Minus | DotDot | DotDotEquals, _) => false,
            (Bang, OpenBracket) | (_, Comma | Semicolon | Colon) => false,
            (At | Colon, _) => true,
            (_, DotDot | DotDotEquals) => source.ends_in_dot(index - 1),
            (Pub, OpenParen) => {
                !matches!(source.spelling(index + 1), "crate" | "super" | "self" | "in")
            }
            (Impl | For | Use, Less) | (Greater, ColonColon | OpenParen) => false,
            (_, ColonColon | OpenParen | Less) => !follows_name,
            _ => true,
        }
    }

    /// `head`, and the brackets at `open` with their contents.
    fn group(&self, head: &str, open: usize, grammar: Grammar, shape: Shape) -> Option<String> {
        let source = self.source;
        let inside = source.inside(open);
        let (bracket, has_head) = (source.token(open), !head.is_empty());
        let is_attribute = head.ends_with('#') || head.ends_with("#!");
        if bracket == Token::OpenBracket && (is_attribute || grammar != Grammar::Pattern) {
            let grammar = if is_attribute { Grammar::Attribute } else { grammar };
            let room = shape.after(head).skip(1)?.reserve(1)?;
            return Some(format!("{head}[{}]", self.phrase(inside, grammar, room)?));
        }
        let parts = source.split(inside, Token::Comma);
        if bracket == Token::OpenBrace && grammar == Grammar::Import {
            let space = if has_head && self.is_spaced(open) { " " } else { "" };
            return self.imports(&format!("{head}{space}"), open, parts, shape);
        } else if bracket == Token::OpenBrace {
            let field = |it: Tokens| Some((it.clone(), self.field_pattern(it, shape.nested())?));
            let fields = parts.into_iter().map(field).collect::<Option<_>>()?;
            return Some(self.braced(head, open, fields, FIELDS_WIDTH, shape));
        }

        let follows_name =
            has_head && !self.is_spaced(open) && source.token(open - 1) != Token::Amp;
        let is_derive = grammar == Grammar::Attribute && head == "derive";
        let grammar = if bracket == Token::Less { Grammar::Type } else { grammar };
        let limit = match (grammar, bracket) {
            (Grammar::Attribute, _) if !is_derive => ATTRIBUTE_WIDTH,
            (_, Token::OpenBracket) => ARGUMENTS_WIDTH,
            (Grammar::Type, Token::OpenParen) if !follows_name => ARGUMENTS_WIDTH,
            _ => MAX_WIDTH,
        };
        // A comma is what tells `(a,)` from `(a)`. `<T as Trait>` and `pub(crate)` can have none.
        let is_single = parts.len() == 1
            && bracket != Token::OpenBracket
            && (!follows_name || source.token(open - 1) == Token::Pub);
        let is_as_written = is_single || grammar == Grammar::Attribute && !is_derive;
        let last_comma = if is_as_written { LastComma::AsWritten } else { LastComma::IfBroken };
        let elements = parts.into_iter().map(|part| Node::Phrase(part, grammar)).collect();
        self.list(&List { limit, last_comma, ..List::new(head, open, elements) }, shape)
    }

    /// A pattern of several lines goes below its field's name.
    fn field_pattern(&self, tokens: Tokens, shape: Shape) -> Option<String> {
        let beside = self.phrase(tokens.clone(), Grammar::Pattern, shape);
        let is_named = self.source.token(tokens.start + 1) == Token::Colon;
        if !is_named || beside.as_deref().is_some_and(is_one_line) {
            return beside;
        }
        let (name, below) = (self.source.spelling(tokens.start), shape.nested());
        let pattern = self.phrase(tokens.start + 2..tokens.end, Grammar::Pattern, below)?;
        Some(format!("{name}:{}{pattern}", below.newline()))
    }

    /// Whether a phrase that is alone in brackets may start beside them and run over several lines.
    pub(super) fn may_overflow(&self, tokens: &Tokens, grammar: Grammar) -> bool {
        let (first, last) = (self.source.token(tokens.start), self.source.token(tokens.end - 1));
        let has = |token| self.source.find(tokens.clone(), token).is_some();
        match grammar {
            Grammar::Type => first == Token::OpenParen,
            _ => last.is_closer() && !has(Token::Pipe) && !has(Token::At),
        }
    }

    fn alternatives(&self, parts: Vec<Tokens>, shape: Shape) -> Option<String> {
        let texts = parts.iter().map(|part| self.phrase(part.clone(), Grammar::Pattern, shape));
        let texts = texts.collect::<Option<Vec<_>>>()?;
        let joined = texts.join(" | ");
        if shape.fits_on_one_line(&joined) {
            return Some(joined);
        }
        let is_short = |(part, text): (&Tokens, &String)| {
            let is_compound = |index| {
                use Token::{ColonColon, Comma, DotDot, DotDotEquals, OpenBrace, OpenBracket};
                let token = self.source.token(index);
                matches!(
                    token,
                    ColonColon | Comma | DotDot | DotDotEquals | OpenBrace | OpenBracket
                )
            };
            width(text) <= SHORT_PATTERN_WIDTH && !part.clone().any(is_compound)
        };
        let may_share = parts.iter().zip(&texts).all(is_short);
        texts.into_iter().reduce(|text, next| {
            let has_room = may_share && " | ".len() + width(&next) <= shape.after(&text).width;
            format!("{text}{}| {next}", shape.space_or_newline(has_room))
        })
    }

    fn stacked_bounds(&self, bounds: Vec<Tokens>, shape: Shape) -> Option<String> {
        let below = shape.continued()?;
        let texts = bounds.into_iter().enumerate().map(|(index, bound)| {
            self.phrase(bound, Grammar::Type, if index == 0 { shape } else { below.skip(2)? })
        });
        Some(texts.collect::<Option<Vec<_>>>()?.join(&format!("{}+ ", below.newline())))
    }

    /// Names fill their lines. Once there is an inner list, each path has a line to itself.
    fn imports(&self, head: &str, open: usize, parts: Vec<Tokens>, shape: Shape) -> Option<String> {
        let nested = shape.nested().reserve(1)?;
        let entries = self.phrases(parts, Grammar::Import, nested)?;
        let has_list = entries.iter().any(|(_, text)| text.ends_with('}'));
        let is_alone: Vec<_> =
            entries.iter().map(|(_, it)| has_list && it.contains("::")).collect();
        let rows = self.rows_in(self.source.inside(open), entries);
        let room = shape.after(head).width.saturating_sub("{}".len());
        if let Some(text) = rows.on_one_line(room).filter(|_| !has_list) {
            return Some(format!("{head}{{{text}}}"));
        }
        let may_join = |index: usize| !is_alone[index - 1] && !is_alone[index];
        let rows = rows.with_commas(true).filled(nested.width, may_join);
        Some(head.to_owned() + &rows.between(["{", "}"], shape.indent, Spacing::Arguments))
    }
}
