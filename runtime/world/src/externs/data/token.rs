//! `DataToken`. Two tokens are equal if they are of one type and hold the same value or object.

use std::cmp::Ordering;

use udonc_program::{HostObject, Str, Type, Value};
use udonc_vm::binding::{Class, EnumOf, Input, Output, Passing, Typed, known_type};
use udonc_vm::{Externs, Fault, FaultKind, to_text};

use super::{Dictionary, List, STACK_HEADROOM, STACK_SEGMENT};
use crate::handle::class;
use crate::properties::stored_property;
use crate::{Entity, World};

udonc_vm::markers! {
    TokenType = "VRCSDK3DataTokenType";
    DataError = "VRCSDK3DataDataError";
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Token {
    pub kind: Kind,
    /// For an error, its message.
    pub value: Value,
    error: i32,
}

/// `TokenType`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Kind {
    #[default]
    Null,
    Boolean,
    SByte,
    Byte,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Float,
    Double,
    String,
    DataList,
    DataDictionary,
    Reference,
    Error,
}

/// `DataError`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Error {
    KeyDoesNotExist = 1,
    TypeMismatch,
    TypeUnsupported,
    ValueUnsupported,
    UnableToParse,
    IndexOutOfRange,
}

/// The kinds that have a property of their name, and its type.
pub(super) fn held_types() -> [(Kind, Type); 15] {
    [
        (Kind::Boolean, Type::Boolean),
        (Kind::SByte, Type::SByte),
        (Kind::Byte, Type::Byte),
        (Kind::Short, Type::Int16),
        (Kind::UShort, Type::UInt16),
        (Kind::Int, Type::Int32),
        (Kind::UInt, Type::UInt32),
        (Kind::Long, Type::Int64),
        (Kind::ULong, Type::UInt64),
        (Kind::Float, Type::Single),
        (Kind::Double, Type::Double),
        (Kind::String, Type::String),
        (Kind::DataList, List::ty()),
        (Kind::DataDictionary, Dictionary::ty()),
        (Kind::Reference, Type::Object),
    ]
}

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(<Token as Typed>::ty());
    for (kind, ty) in held_types() {
        class.untyped_method(&format!("get_{kind:?}"), &[], Some(ty.clone()), {
            let ty = ty.clone();
            move |_, inputs| Token::from_argument(&inputs[0]).read(kind, &ty)
        });
        match kind {
            Kind::Reference => references(class),
            _ => conversions(class, kind, ty),
        }
    }
    conversions(class, Kind::Error, DataError::ty());
    class.function("ctor", |error: EnumOf<DataError>, message: Option<Str>| Token {
        kind: Kind::Error,
        value: message.into_value(),
        error: error.0,
    });
    class.method("get_Error", |it: Token| EnumOf::<DataError>::new(it.error));
    class.method("get_TokenType", |it: Token| EnumOf::<TokenType>::new(it.kind as i32));
    class.method("get_IsNumber", |it: Token| it.number().is_some());
    class.method("get_IsEmpty", |it: Token| it.kind == Kind::Null);
    class.method("get_IsNull", |world: &mut World, it: Token| {
        it.kind != Kind::Error
            && (it.value.is_null() || Entity::of(&it.value).is_some_and(|it| !world.exists(it)))
    });
    class.method("get_Number", |it: Token| it.number().ok_or_else(|| it.refusal("number")));
    class.method("ToString", |it: Token| it.text());
    class.method("Equals", |a: Token, b: Token| a == b);
    class.method("Equals", |a: Token, b: Value| a.is_equal_to(&b));
    class.method("CompareTo", |a: Token, b: Token| a.compare(&b) as i32);
    operators(class, [<Token as Typed>::ty(), <Token as Typed>::ty()], |inputs| {
        Token::from_argument(&inputs[0]) == Token::from_argument(&inputs[1])
    });
}

/// The members that go between a token and one type that it can hold.
fn conversions(class: &mut Class<'_, World>, kind: Kind, ty: Type) {
    let (this, held) = (class.owner(), std::slice::from_ref(&ty));
    for name in ["ctor", "op_Implicit"] {
        class.untyped_function(name, held, Some(this.clone()), move |_, inputs| {
            Ok(Token::holding(kind, &inputs[0]).into_value())
        });
    }
    class.untyped_function("op_Explicit", std::slice::from_ref(&this), Some(ty.clone()), {
        let ty = ty.clone();
        move |_, inputs| Token::from_argument(&inputs[0]).read(kind, &ty)
    });
    let holds = move |token: &Value, value: &Value| {
        Token::from_argument(token) == Token::holding(kind, value)
    };
    class.untyped_method("Equals", held, Some(Type::Boolean), move |_, inputs| {
        Ok(holds(&inputs[0], &inputs[1]).into())
    });
    if kind != Kind::Boolean {
        operators(class, [this.clone(), ty.clone()], move |inputs| holds(&inputs[0], &inputs[1]));
        operators(class, [ty, this], move |inputs| holds(&inputs[1], &inputs[0]));
    }
}

fn references(class: &mut Class<'_, World>) {
    let makers = [
        ("ctor", Type::Object),
        ("ctor", class::Object::ty()),
        ("op_Implicit", class::Object::ty()),
    ];
    for (name, ty) in makers {
        class.untyped_function(name, &[ty], Some(class.owner()), |_, inputs| {
            Ok(Token::holding(Kind::Reference, &inputs[0]).into_value())
        });
    }
}

fn operators(
    class: &mut Class<'_, World>,
    operands: [Type; 2],
    are_equal: impl Fn(&[Value]) -> bool + Copy + Send + Sync + 'static,
) {
    let operands = operands.map(|ty| (ty, Passing::In));
    for (name, wanted) in [("op_Equality", true), ("op_Inequality", false)] {
        class.function_with_references(name, &operands, Some(Type::Boolean), move |_, inputs| {
            vec![(are_equal(inputs) == wanted).into()]
        });
    }
}

impl Token {
    pub(super) fn of(kind: Kind, value: impl Output) -> Token {
        Token { kind, value: value.into_value(), error: 0 }
    }

    pub(super) fn error(error: Error, message: Option<String>) -> Token {
        Token { kind: Kind::Error, value: message.map(Str::from).into_value(), error: error as i32 }
    }

    fn holding(kind: Kind, value: &Value) -> Token {
        match value {
            Value::Enum(error) if kind == Kind::Error => {
                Token { kind, value: Value::Null, error: error.bits as i32 }
            }
            _ => Token::of(kind, value.clone()),
        }
    }

    /// A value that is known to be a token. One that is no host object is `default(DataToken)`.
    fn from_argument(value: &Value) -> Token {
        value.as_host().cloned().unwrap_or_default()
    }

    pub(super) fn list(&self) -> Option<List> {
        List::of(&self.value).filter(|_| self.kind == Kind::DataList)
    }

    pub(super) fn dictionary(&self) -> Option<Dictionary> {
        Dictionary::of(&self.value).filter(|_| self.kind == Kind::DataDictionary)
    }

    pub(super) fn number(&self) -> Option<f64> {
        match (self.kind, &self.value) {
            (Kind::Float, Value::Single(x)) => Some((*x).into()),
            (Kind::Double, Value::Double(x)) => Some(*x),
            _ => self.integer().map(|integer| integer as f64),
        }
    }

    fn integer(&self) -> Option<i128> {
        self.value.as_integer().filter(|_| (Kind::SByte..=Kind::ULong).contains(&self.kind))
    }

    /// A number can be read as any type to which C# converts it implicitly.
    fn read(&self, kind: Kind, ty: &Type) -> Result<Value, Fault> {
        let is_signed = |kind| matches!(kind, Kind::SByte | Kind::Short | Kind::Int | Kind::Long);
        let widens = self.value.ty().primitive_size() < ty.primitive_size()
            && (is_signed(kind) || !is_signed(self.kind));
        let read = match kind {
            Kind::Error => Some(EnumOf::<DataError>::new(self.error).into_value()),
            _ if kind == self.kind => Some(self.value.clone()),
            Kind::String if self.kind == Kind::Error => Some(self.value.clone()),
            Kind::Double => self.number().map(Value::Double),
            Kind::Float => self.integer().map(|integer| Value::Single(integer as f32)),
            _ => self.integer().filter(|_| widens).and_then(|it| Value::from_bits(ty, it as u64)),
        };
        read.ok_or_else(|| self.refusal(&format!("{kind:?}")))
    }

    fn refusal(&self, wanted: &str) -> Fault {
        FaultKind::InvalidOperation
            .because(format!("cannot read a {:?} token as a {wanted}", self.kind))
    }

    /// Numbers go by size, containers by count, and otherwise different types by `TokenType`.
    pub(super) fn compare(&self, other: &Token) -> Ordering {
        if let (Some(a), Some(b)) = (self.number(), other.number()) {
            let exact = self.integer().zip(other.integer()).map(|(a, b)| a.cmp(&b));
            return exact.or(a.partial_cmp(&b)).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()));
        }
        let count = |it: &Token| {
            it.list().map(|it| it.read().len()).or(it.dictionary().map(|it| it.read().len()))
        };
        self.kind.cmp(&other.kind).then_with(|| match self.kind {
            Kind::Boolean | Kind::String => udonc_vm::compare(&self.value, &other.value)
                .map_or(Ordering::Equal, |it| it.cmp(&0)),
            _ => count(self).cmp(&count(other)),
        })
    }
}

impl HostObject for Token {
    fn ty(&self) -> Type {
        <Token as Typed>::ty()
    }

    fn text(&self) -> Str {
        let error = || to_text(&EnumOf::<DataError>::new(self.error).into_value());
        match (self.kind, &self.value) {
            (Kind::Error, Value::Null) => error(),
            (Kind::Error, message) => format!("{}: {}", error(), to_text(message)).into(),
            (Kind::Null, _) => "Null".into(),
            // A reference to a token could start a chain of any length.
            (_, value) if value.as_host::<Token>().is_some() => value.ty().full_name().into(),
            (_, value) => to_text(value),
        }
    }

    fn is_equal_to(&self, other: &Value) -> bool {
        Token::from_value(other, &<Token as Typed>::ty()).is_some_and(|other| other == *self)
    }
}

/// Tokens that refer to tokens can form a chain too long for a thread's stack.
impl Drop for Token {
    fn drop(&mut self) {
        if self.kind == Kind::Reference {
            stacker::maybe_grow(STACK_HEADROOM, STACK_SEGMENT, || self.value = Value::Null);
        }
    }
}

impl Typed for Token {
    fn ty() -> Type {
        known_type("VRCSDK3DataDataToken")
    }
}

impl Input for Token {
    fn from_value(value: &Value, declared: &Type) -> Option<Token> {
        let is_default =
            || value.ty() == *declared && stored_property(value, "_type", &[]).is_some();
        value.as_host().cloned().or_else(|| is_default().then(Token::default))
    }

    fn from_null() -> Option<Token> {
        Some(Token::default())
    }
}

impl Output for Token {
    fn into_value(self) -> Value {
        Value::host(self)
    }
}
