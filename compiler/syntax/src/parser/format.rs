//! Format strings, by the grammar of `std::fmt`, matched with their arguments.

use super::state::State;
use crate::ast::{
    Align, Count, Expr, ExprId, ExprKind, FormatArgs, FormatPiece, FormatSpec, FormatStyle,
    Literal, Name,
};
use crate::lexer::continues_name;
use crate::lexer::literal::unescape;
use crate::{Diagnostic, Span, codes};

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// `value` or `name = value` in a macro's brackets.
pub(super) struct Argument {
    pub(super) name: Option<Name>,
    pub(super) value: ExprId,
}

pub(super) fn format_args(
    string: &Argument,
    written: &[Argument],
    state: &mut State<'_>,
) -> Result<FormatArgs> {
    let &Expr { ref kind, span } = state.expr(string.value);
    if !matches!(kind, ExprKind::Literal(Literal::Str(_))) || string.name.is_some() {
        let hint = "to show a value, put `\"{}\", ` before it";
        return Err(error(span, "expected a format string").with_hint(hint).into());
    }
    let chars = unescape(state.snippet(span), span)?;
    let mut reader = Reader {
        rest: &chars,
        taken: span.before(),
        slots: written.iter().map(Slot::from).collect(),
        written: written.len(),
        next_positional: 0,
        recaptures: Vec::new(),
        state,
    };
    let pieces = reader.pieces()?;
    if let Some(unused) = reader.slots.iter().find(|slot| !slot.is_used) {
        let span = reader.state.expr(unused.value).span;
        let error = error(span, "the format string never uses this argument");
        return Err(error.with_hint("add a `{}` for it").into());
    }
    let args = reader.slots.iter().map(|slot| slot.value).collect();
    Ok(FormatArgs { pieces, args, recaptures: reader.recaptures })
}

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(codes::BAD_FORMAT, span, message)
}

/// A written or a captured argument.
struct Slot {
    name: Option<Name>,
    value: ExprId,
    is_used: bool,
}

impl From<&Argument> for Slot {
    fn from(argument: &Argument) -> Slot {
        Slot { name: argument.name.clone(), value: argument.value, is_used: false }
    }
}

struct Reader<'a, 's> {
    rest: &'a [(char, Span)],
    /// Where the last character taken is written.
    taken: Span,
    slots: Vec<Slot>,
    written: usize,
    next_positional: usize,
    recaptures: Vec<(ExprId, Span)>,
    state: &'a mut State<'s>,
}

impl Reader<'_, '_> {
    fn peek(&self, ahead: usize) -> Option<char> {
        self.rest.get(ahead).map(|&(c, _)| c)
    }

    fn next(&mut self) -> Option<char> {
        let &(c, span) = self.rest.split_off_first()?;
        self.taken = span;
        Some(c)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek(0) == Some(wanted) && self.next().is_some()
    }

    fn pieces(&mut self) -> Result<Vec<FormatPiece>> {
        let (mut pieces, mut text) = (Vec::new(), String::new());
        let take_text = |text: &mut String| {
            (!text.is_empty()).then(|| FormatPiece::Text(std::mem::take(text).into()))
        };
        while let Some(c) = self.next() {
            match c {
                '{' if !self.eat('{') => {
                    pieces.extend(take_text(&mut text));
                    pieces.push(self.placeholder()?);
                }
                '}' if !self.eat('}') => {
                    let error = error(self.taken, "this `}` closes nothing");
                    return Err(error.with_hint("write `}}` for a brace").into());
                }
                _ => text.push(c),
            }
        }
        pieces.extend(take_text(&mut text));
        Ok(pieces)
    }

    fn placeholder(&mut self) -> Result<FormatPiece> {
        let open = self.taken;
        let explicit = self.word(self.word_length());
        while self.eat(' ') {}
        let spec = if self.eat(':') { self.spec(open)? } else { FormatSpec::default() };
        while self.eat(' ') {}
        if !self.eat('}') {
            return Err(self.unclosed(open).into());
        }
        let span = open.to(self.taken);
        let arg = match explicit {
            Some(word) => self.resolve(word)?,
            None => self.positional(span)?,
        };
        Ok(FormatPiece::Argument { arg, spec, span })
    }

    fn unclosed(&self, open: Span) -> Diagnostic {
        match self.rest.iter().find(|&&(c, _)| c == '}') {
            Some(&(_, close)) => {
                error(open.to(close), "only a variable's name or a number can go in the braces")
                    .with_hint("write `{}`, and pass the expression after the string")
            }
            None => error(open, "this `{` is never closed").with_hint("write `{{` for a brace"),
        }
    }

    fn spec(&mut self, open: Span) -> Result<FormatSpec> {
        let align = |c| match c {
            Some('<') => Some(Align::Left),
            Some('^') => Some(Align::Center),
            Some('>') => Some(Align::Right),
            _ => None,
        };
        let fill = align(self.peek(1)).and_then(|_| self.next());
        let align = align(self.peek(0)).inspect(|_| self.rest = &self.rest[1..]);
        let plus = !self.eat('-') && self.eat('+');
        let alternate = self.eat('#');
        let zero = self.peek(1) != Some('$') && self.eat('0');
        let width = self.count()?;
        let precision = match self.eat('.') {
            true if self.eat('*') => Some(Count::Arg(self.positional(self.taken)?)),
            true => self.count()?,
            false => None,
        };
        let style = self.style(open, alternate)?;
        Ok(FormatSpec { fill, align, plus, alternate, zero, width, precision, style })
    }

    fn style(&mut self, open: Span, alternate: bool) -> Result<FormatStyle> {
        let mut style = String::new();
        while self.peek(0).is_some_and(|c| c != '}' && c != ' ') {
            style.extend(self.next());
        }
        let span = open.to(self.rest.first().map_or(self.taken, |&(_, close)| close));
        let refusal = match style.as_str() {
            "?" if alternate => {
                codes::left_out(span, "`{:#?}`", "use `{:?}`, which prints one line")
            }
            "x?" | "X?" if alternate => {
                codes::left_out(span, "`{:#x?}`", "use `{:x?}`, which prints one line")
            }
            "e" | "E" => codes::left_out(span, "exponent formats", "use `{}` or `{:.3}`"),
            _ if let Some(style) = style_named(&style) => return Ok(style),
            _ => error(span, format!("unknown format `{style}`")).with_hint(
                "write `{:.2}` for two decimals, `{:03}` for three digits or `{:?}` for `Debug`",
            ),
        };
        Err(refusal.into())
    }

    /// A width or a precision: `8`, `1$` or `name$`.
    fn count(&mut self) -> Result<Option<Count>> {
        let length = self.word_length();
        let is_argument = self.peek(length) == Some('$');
        if !is_argument && !self.peek(0).is_some_and(|c| c.is_ascii_digit()) {
            return Ok(None);
        }
        let Some(word) = self.word(length) else { return Ok(None) };
        if self.eat('$') {
            return Ok(Some(Count::Arg(self.resolve(word)?)));
        }
        let count = word.text.parse().map_err(|_| error(word.span, "the limit here is 65535"))?;
        Ok(Some(Count::Literal(count)))
    }

    /// The length of the number or the name at the cursor.
    fn word_length(&self) -> usize {
        let is_number = self.peek(0).is_some_and(|c| c.is_ascii_digit());
        let continues = |c: char| if is_number { c.is_ascii_digit() } else { continues_name(c) };
        self.rest.iter().take_while(|&&(c, _)| continues(c)).count()
    }

    fn word(&mut self, length: usize) -> Option<Name> {
        let start = self.rest[..length].first()?.1;
        let text = (0..length).filter_map(|_| self.next()).collect();
        Some(Name { text, span: start.to(self.taken) })
    }

    fn positional(&mut self, span: Span) -> Result<usize> {
        self.next_positional += 1;
        self.numbered(self.next_positional - 1, span)
    }

    fn numbered(&mut self, index: usize, span: Span) -> Result<usize> {
        let Some(slot) = self.slots[..self.written].get_mut(index) else {
            let hint = "pass a value after the string, or name a variable: `{x}`";
            let error = error(span, "the format string has no argument for this");
            return Err(error.with_hint(hint).into());
        };
        slot.is_used = true;
        Ok(index)
    }

    /// The argument with this number or name; a name that none has is a captured variable.
    fn resolve(&mut self, word: Name) -> Result<usize> {
        if word.text.starts_with(|c: char| c.is_ascii_digit()) {
            return self.numbered(word.text.parse().unwrap_or(usize::MAX), word.span);
        }
        let is_named = |slot: &Slot| slot.name.as_ref().is_some_and(|name| name.text == word.text);
        let known = self.slots.iter().position(is_named);
        let captured = known.filter(|&index| index >= self.written);
        self.recaptures.extend(captured.map(|index| (self.slots[index].value, word.span)));
        let index = known.unwrap_or_else(|| {
            let kind = ExprKind::Path(word.clone().into());
            let value = self.state.add_leaf(Expr { kind, span: word.span });
            self.slots.push(Slot { name: Some(word), value, is_used: true });
            self.slots.len() - 1
        });
        self.slots[index].is_used = true;
        Ok(index)
    }
}

fn style_named(name: &str) -> Option<FormatStyle> {
    Some(match name {
        "" => FormatStyle::Display,
        "?" => FormatStyle::Debug,
        "x?" => FormatStyle::DebugLowerHex,
        "X?" => FormatStyle::DebugUpperHex,
        "x" => FormatStyle::LowerHex,
        "X" => FormatStyle::UpperHex,
        "b" => FormatStyle::Binary,
        "o" => FormatStyle::Octal,
        _ => return None,
    })
}
