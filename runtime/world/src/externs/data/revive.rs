//! Reads the tokens and containers that are stored with a program.
//!
//! A token is its `_type` and then its value. A list is an array of tokens, and a dictionary an
//! array of pairs.

use rustc_hash::FxHashMap;
use udonc_program::Value;
use udonc_vm::binding::{Output, Typed};
use udonc_vm::is_instance;

use super::token::held_types;
use super::{Dictionary, Kind, List, MAX_DEPTH, Token, dictionary, list};

#[derive(Default)]
pub(crate) struct Reviver {
    /// By the identity of the node.
    containers: FxHashMap<usize, Value>,
}

impl Reviver {
    /// `None` for a value of any other type, and for one that is malformed.
    pub(crate) fn revive(&mut self, stored: &Value) -> Option<Value> {
        self.token(stored, 0).map(Token::into_value).or_else(|| self.container(stored, 0))
    }

    fn token(&mut self, stored: &Value, depth: usize) -> Option<Token> {
        let fields = (stored.ty() == <Token as Typed>::ty()).then(|| parts(stored))?;
        let [Value::Byte(number), rest @ ..] = &fields[..] else { return None };
        if *number == Kind::Null as u8 {
            return Some(Token::default());
        }
        let (kind, ty) = held_types().into_iter().find(|(kind, _)| *kind as u8 == *number)?;
        let value = rest.first()?;
        let value = self.container(value, depth + 1).unwrap_or_else(|| value.clone());
        let fits = is_instance(&value, &ty) || value.is_null() && !ty.is_exact();
        fits.then(|| Token::of(kind, value))
    }

    fn container(&mut self, stored: &Value, depth: usize) -> Option<Value> {
        let identity = stored.identity().filter(|_| depth <= MAX_DEPTH)?;
        if let Some(known) = self.containers.get(&identity) {
            return Some(known.clone());
        }
        let container = match stored.ty() {
            ty if ty == List::ty() => list::new(Vec::new()).into_value(),
            ty if ty == Dictionary::ty() => dictionary::new(Default::default()).into_value(),
            _ => return None,
        };
        // It is known before its items are read, which may refer back to it.
        self.containers.insert(identity, container.clone());
        for item in parts(stored) {
            if let Some(list) = List::of(&container) {
                let token = self.token(&item, depth)?;
                list.change(|tokens| tokens.push(token));
            } else {
                let [key, value] = &parts(&item)[..] else { return None };
                let (key, value) = (self.token(key, depth)?, self.token(value, depth)?);
                Dictionary::of(&container)?.change(|entries| entries.insert(key, value));
            }
        }
        Some(container)
    }
}

fn parts(stored: &Value) -> Vec<Value> {
    let Value::Opaque(node) = stored else { return Vec::new() };
    node.values().iter().map(|value| value.unboxed().clone()).collect()
}
