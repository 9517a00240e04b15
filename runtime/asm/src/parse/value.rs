//! Initial values. The type of a position says how its value is read, unless `%Type` precedes it.

use std::rc::Rc;

use udonc_program::{Array, Entry, Node, Payload, Slot, Str, Type, Value};

use super::lexer::{Kind, Token};
use super::{Parser, Result, TextError};
use crate::{Init, literal};

const MAX_RESERVED_MIB: usize = 128;

/// What precedes a value: the type that it is read as, and the number by which it is shared.
#[derive(Clone, Copy)]
struct Prefix<'t> {
    ty: Option<&'t Type>,
    anchor: Option<u32>,
}

impl Parser<'_> {
    pub(super) fn init(&mut self, ty: &Type) -> Result<Init> {
        let first = self.peek();
        let is_in_vrchat_grammar = self.at_vrchat_initial_value(ty);
        let init = if self.eat("unset") {
            Init::Unset
        } else if self.eat("address") {
            Init::Address(self.parenthesised(Self::label)?)
        } else if self.eat("addresses") {
            Init::Addresses(self.list(["(", ")"], Self::label)?)
        } else if self.eat("as") {
            let ty = self.ty()?;
            Init::Retyped(Slot { value: self.value(Some(&ty))?, ty })
        } else if is_in_vrchat_grammar && self.eat("this") {
            Init::Value(Value::This(ty.clone()))
        } else {
            Init::Value(self.value(Some(ty))?)
        };
        if !is_in_vrchat_grammar {
            self.dialect_only(self.span_from(first), &format!("this as the value of a `{ty}`"));
        }
        Ok(init)
    }

    /// Whether VRChat's grammar has what comes next as a value of this type.
    fn at_vrchat_initial_value(&self, ty: &Type) -> bool {
        let next = self.peek();
        match (next.kind, next.text) {
            (_, "null" | "this") => !self.is_followed_by("("),
            (Kind::String | Kind::EscapedString, _) => *ty == Type::String,
            (Kind::Number, _) | (_, "-") => {
                matches!(ty, Type::Int32 | Type::UInt32 | Type::Single | Type::Double)
            }
            _ => false,
        }
    }

    /// `declared` is the type of the position; an entry of a node has none.
    fn value(&mut self, declared: Option<&Type>) -> Result<Value> {
        let first = self.peek();
        let anchor = self.eat("&").then(|| self.scalar()).transpose()?;
        let is_boxed = self.eat("box");
        let given = (self.peek().text == "%").then(|| self.ty()).transpose()?;
        let mut value = self.literal(Prefix { ty: given.as_ref().or(declared), anchor })?;
        if let Some(ty) =
            declared.filter(|&ty| ty.is_exact() && !value.is_null() && value.ty() != *ty)
        {
            let message = format!("expected a `{ty}`, found a `{}`", value.ty());
            return Err(TextError::new(self.span_from(first), message));
        }
        if (is_boxed || anchor.is_some()) && !value.is_object() {
            value = Value::Boxed(Rc::new(value));
        }
        self.define(anchor, &value);
        Ok(if declared.is_some_and(Type::is_exact) { value.unboxed().clone() } else { value })
    }

    fn define(&mut self, anchor: Option<u32>, value: &Value) {
        self.anchors.extend(anchor.map(|anchor| (anchor, value.clone())));
    }

    fn literal(&mut self, prefix: Prefix<'_>) -> Result<Value> {
        let (first, ty) = (self.peek(), prefix.ty.unwrap_or(&Type::Object));
        match (first.kind, first.text, ty) {
            (Kind::String | Kind::EscapedString, _, Type::Guid) => self.guid().map(Value::Guid),
            (Kind::String | Kind::EscapedString, ..) => {
                self.string().map(if *ty == Type::vrc_url() { Value::Url } else { Value::String })
            }
            (Kind::Char, ..) => match self.unescape()?[..] {
                [unit] => Ok(Value::Char(unit)),
                _ => Err(TextError::new(first.span(), "a char is exactly one UTF-16 unit")),
            },
            (Kind::Number, ..) | (_, "-" | "inf", _) => self.number(ty),
            (_, "(", _) => self.components(ty),
            (_, "{" | "new", Type::Array(element)) => self.array(element, prefix.anchor),
            _ => self.keyword_literal(prefix, ty),
        }
    }

    fn keyword_literal(&mut self, prefix: Prefix<'_>, ty: &Type) -> Result<Value> {
        let (start, first) = (self.position, self.bump());
        match first.text {
            "null" => Ok(Value::default_of(ty)),
            "true" | "false" => Ok(Value::Boolean(first.text == "true")),
            "nan" => self.nan(ty),
            "this" => self.parenthesised(Self::ty).map(Value::This),
            "typeof" => self.parenthesised(Self::ty).map(Value::Type),
            "unity" => self.parenthesised(Self::scalar).map(Value::UnityObject),
            "struct" | "class" => self.node(prefix, first),
            "*" => {
                let anchor = self.scalar()?;
                self.anchors.get(&anchor).cloned().ok_or_else(|| {
                    let message = format!("no value before this is marked `&{anchor}`");
                    TextError::new(self.span_from(first), message)
                })
            }
            _ => {
                self.position = start;
                Err(self.expected(&format!("a value of type `{ty}`")))
            }
        }
    }

    fn guid(&mut self) -> Result<[u8; 16]> {
        let span = self.peek().span();
        literal::parse_guid(&self.string()?.to_string())
            .ok_or_else(|| TextError::new(span, "a Guid is 32 hexadecimal digits"))
    }

    fn components(&mut self, ty: &Type) -> Result<Value> {
        let first = self.peek();
        let component = match ty {
            Type::Color32 => Type::Byte,
            Type::Decimal => Type::UInt32,
            _ => Type::Single,
        };
        let parts = self.list(["(", ")"], |parser| {
            if parser.eat("nan") { parser.nan(&component) } else { parser.number(&component) }
        })?;
        Value::from_components(ty, &parts).ok_or_else(|| {
            let message = format!("a `{ty}` is not made of {} numbers", parts.len());
            TextError::new(self.span_from(first), message)
        })
    }

    /// The array exists before its elements, which may refer back to it.
    fn array(&mut self, element: &Type, anchor: Option<u32>) -> Result<Value> {
        if self.eat("new") {
            return self.default_array(element);
        }
        let array = Array::new(element, self.count_elements());
        self.define(anchor, &Value::Array(array.clone()));
        let mut indices = 0..array.len();
        self.braced(|parser| {
            let value = parser.value(Some(element))?;
            let is_stored = indices.next().is_some_and(|index| array.set(index, value));
            if is_stored { Ok(()) } else { Err(parser.expected("`,` or `}`")) }
        })?;
        Ok(Value::Array(array))
    }

    fn default_array(&mut self, element: &Type) -> Result<Value> {
        let first = self.peek();
        let length = self.parenthesised(Self::scalar::<u32>)? as usize;
        let bytes = Array::footprint(element, length);
        if bytes > (MAX_RESERVED_MIB << 20) - self.reserved_bytes {
            let message = format!("the arrays take more than {MAX_RESERVED_MIB} MiB");
            return Err(TextError::new(self.span_from(first), message));
        }
        self.reserved_bytes += bytes;
        Ok(Value::Array(Array::new(element, length)))
    }

    /// Looks ahead from a `{` to count what it encloses.
    fn count_elements(&self) -> usize {
        let (mut depth, mut count, mut starts_element) = (0, 0, true);
        for token in &self.tokens[self.position + 1..] {
            match token.text {
                // No value has a colon, so the brace was never closed.
                ":" => break,
                "}" | ")" if depth == 0 => break,
                "}" | ")" => depth -= 1,
                "{" | "(" => depth += 1,
                _ => {}
            }
            count += usize::from(starts_element);
            starts_element = depth == 0 && token.text == ",";
        }
        count
    }

    fn node(&mut self, prefix: Prefix<'_>, keyword: Token<'_>) -> Result<Value> {
        if prefix.ty.is_some_and(|ty| !matches!(ty, Type::Named(_) | Type::Object)) {
            return Err(TextError::new(keyword.span(), "this type has a literal of its own"));
        }
        let is_reference = keyword.text == "class";
        let node = Rc::new(Node::new(prefix.ty.cloned(), is_reference, Vec::new()));
        if is_reference {
            self.define(prefix.anchor, &Value::Opaque(node.clone()));
        }
        node.entries.replace(self.braced(Self::entry)?);
        Ok(Value::Opaque(node))
    }

    fn entry(&mut self) -> Result<Entry> {
        let name = self.is_followed_by("=").then(|| self.entry_name()).transpose()?;
        let payload = if name.is_none() && self.eat("list") {
            let count = (self.peek().text == "(").then(|| self.parenthesised(Self::scalar));
            let (count, entries) = (count.transpose()?, self.braced(Self::entry)?);
            Payload::Array { count: count.unwrap_or(entries.len() as i64), entries }
        } else if name.is_none() && self.eat("bytes") {
            self.parenthesised(Self::primitive_array)?
        } else if self.eat("external_guid") {
            Payload::ExternalGuid(self.parenthesised(Self::guid)?)
        } else if self.eat("external") {
            Payload::ExternalString(self.parenthesised(Self::string)?)
        } else {
            Payload::Value(self.value(None)?)
        };
        Ok(Entry { name, payload })
    }

    fn entry_name(&mut self) -> Result<Str> {
        let is_quoted = self.peek().kind == Kind::QuotedName;
        let name = if is_quoted { self.unescape()? } else { self.symbol()?.into() };
        self.expect("=")?;
        Ok(name)
    }

    fn primitive_array(&mut self) -> Result<Payload> {
        let (first, size) = (self.peek(), self.scalar::<u8>()?);
        self.expect(",")?;
        let bytes = self.hex_bytes()?;
        if !(1..=16).contains(&size) || !bytes.len().is_multiple_of(size.into()) {
            let message = "expected a size from 1 to 16, and whole elements of that size";
            return Err(TextError::new(self.span_from(first), message));
        }
        Ok(Payload::PrimitiveArray { element_size: size.into(), bytes })
    }

    fn braced<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.depth == Node::MAX_DEPTH {
            let message = format!("values nest more than {} deep", Node::MAX_DEPTH);
            return Err(TextError::new(self.peek().span(), message));
        }
        self.depth += 1;
        let items = self.list(["{", "}"], item);
        self.depth -= 1;
        items
    }
}
