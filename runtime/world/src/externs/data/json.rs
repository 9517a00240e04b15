//! `VRCJson`. VRChat reads nested containers only when they are used; this reads all at once.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use udonc_program::{Str, Value};
use udonc_vm::binding::{EnumOf, Out, known_type};
use udonc_vm::{Externs, Fault};

use super::dictionary::{self, Entries};
use super::{Error, Kind, MAX_DEPTH, Token, list};
use crate::World;

udonc_vm::markers! {
    ExportType = "VRCSDK3DataJsonExportType";
}

/// `JsonExportType.Beautify`.
const BEAUTIFY: i32 = 0;

/// The most memory that one character of JSON can turn into.
const BYTES_PER_CHARACTER: usize = 64;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("VRCSDK3DataVRCJson"));
    class.function("TryDeserializeFromJson", |text: Option<Str>| -> Result<_, Fault> {
        let text = text.unwrap_or_default();
        udonc_vm::check_memory(text.len() * BYTES_PER_CHARACTER)?;
        udonc_vm::spend_elements(text.len());
        Ok(outcome(read(&text.to_string())))
    });
    class.function("TrySerializeToJson", |root: Token, style: EnumOf<ExportType>| {
        let mut writer = Writer { text: String::new(), is_indented: style.0 == BEAUTIFY };
        let written =
            container(root, Error::TypeUnsupported).and_then(|root| writer.token(&root, 0));
        outcome(written.map(|()| Token::of(Kind::String, Str::from(writer.text))))
    });
}

type Failure = (Error, String);

fn outcome(result: Result<Token, Failure>) -> Out<Token, bool> {
    match result {
        Ok(token) => Out(token, true),
        Err((error, message)) => Out(Token::error(error, Some(message)), false),
    }
}

fn container(root: Token, error: Error) -> Result<Token, Failure> {
    let is_container = root.list().is_some() || root.dictionary().is_some();
    is_container
        .then_some(root)
        .ok_or_else(|| (error, "the root is not a list or a dictionary".into()))
}

fn read(text: &str) -> Result<Token, Failure> {
    let root =
        serde_json::from_str(text).map_err(|error| (Error::UnableToParse, error.to_string()))?;
    container(root, Error::UnableToParse)
}

impl<'de> Deserialize<'de> for Token {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Token, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

/// Every number becomes a double.
struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Token;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Token, E> {
        Ok(Token::default())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Token, E> {
        Ok(Token::of(Kind::Boolean, value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Token, E> {
        Ok(Token::of(Kind::Double, value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Token, E> {
        Ok(Token::of(Kind::Double, value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Token, E> {
        Ok(Token::of(Kind::Double, value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Token, E> {
        Ok(Token::of(Kind::String, Str::from(value)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Token, A::Error> {
        let tokens = std::iter::from_fn(|| items.next_element().transpose());
        Ok(Token::of(Kind::DataList, list::new(tokens.collect::<Result<_, _>>()?)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut items: A) -> Result<Token, A::Error> {
        let entries = std::iter::from_fn(|| items.next_entry().transpose());
        Ok(Token::of(
            Kind::DataDictionary,
            dictionary::new(entries.collect::<Result<Entries, _>>()?),
        ))
    }
}

struct Writer {
    text: String,
    is_indented: bool,
}

impl Writer {
    fn token(&mut self, token: &Token, depth: usize) -> Result<(), Failure> {
        if depth > MAX_DEPTH
            || udonc_vm::check_memory(self.text.len() * BYTES_PER_CHARACTER).is_err()
        {
            return Err((
                Error::ValueUnsupported,
                "the containers are too deep or too large".into(),
            ));
        }
        if let Some(list) = token.list() {
            return self.items(['[', ']'], list.read().iter().map(|item| (None, item)), depth);
        }
        if let Some(dictionary) = token.dictionary() {
            let entries = dictionary.read();
            return self.items(
                ['{', '}'],
                entries.iter().map(|(key, item)| (Some(key), item)),
                depth,
            );
        }
        self.text += &match (token.kind, &token.value, token.number()) {
            (Kind::Reference | Kind::Error, ..) => {
                return Err((Error::TypeUnsupported, format!("JSON has no {:?}", token.kind)));
            }
            (_, _, Some(number)) if !number.is_finite() => {
                return Err((Error::ValueUnsupported, format!("JSON has no {number}")));
            }
            (_, Value::Null, _) => "null".to_owned(),
            (_, Value::Boolean(truth), _) => truth.to_string(),
            (_, Value::String(text), _) => serde_json::Value::from(text.to_string()).to_string(),
            (_, number, _) => udonc_vm::to_text(number).to_string(),
        };
        Ok(())
    }

    fn items<'a>(
        &mut self,
        [open, close]: [char; 2],
        items: impl Iterator<Item = (Option<&'a Token>, &'a Token)>,
        depth: usize,
    ) -> Result<(), Failure> {
        self.text.push(open);
        let mut is_empty = true;
        for (key, item) in items {
            if !std::mem::take(&mut is_empty) {
                self.text.push(',');
            }
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.key(key)?;
            }
            self.token(item, depth + 1)?;
        }
        if !is_empty {
            self.new_line(depth);
        }
        self.text.push(close);
        Ok(())
    }

    fn key(&mut self, key: &Token) -> Result<(), Failure> {
        if key.kind != Kind::String || key.value.is_null() {
            return Err((Error::TypeUnsupported, "a key is not a string".into()));
        }
        self.token(key, 0)?;
        self.text += if self.is_indented { ": " } else { ":" };
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.is_indented {
            self.text.push('\n');
            self.text.extend(std::iter::repeat_n('\t', depth));
        }
    }
}
