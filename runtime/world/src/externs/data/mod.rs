//! VRChat's data containers and JSON, as its documentation describes them.
//!
//! Containers can nest without bound, and in cycles. Whatever descends into them counts its depth.

mod dictionary;
mod json;
mod list;
mod revive;
mod token;

use std::cell::{Ref, RefCell};
use std::fmt;

use udonc_program::Charge;
use udonc_vm::binding::{EnumOf, Out};
use udonc_vm::{Externs, Fault, FaultKind};

use self::dictionary::Dictionary;
use self::list::List;
pub(crate) use self::revive::Reviver;
use self::token::{Error, Kind, Token, TokenType};
use crate::World;

const MAX_DEPTH: usize = 100;

const STACK_HEADROOM: usize = 32 << 10;
const STACK_SEGMENT: usize = 1 << 20;

pub(super) fn add(externs: &mut Externs<World>) {
    dictionary::add(externs);
    json::add(externs);
    list::add(externs);
    token::add(externs);
}

/// The tokens of a container. They count against the program's memory.
#[derive(Default)]
struct Contents<T: Tokens>(RefCell<(T, Option<Charge>)>);

trait Tokens: Default {
    fn count(&self) -> usize;
}

impl<T: Tokens> Contents<T> {
    fn new(tokens: T) -> Contents<T> {
        udonc_vm::spend_elements(tokens.count());
        let contents = Contents::<T>::default();
        contents.change(|own| *own = tokens);
        contents
    }

    fn read(&self) -> Ref<'_, T> {
        Ref::map(self.0.borrow(), |(tokens, _)| tokens)
    }

    fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let (tokens, charge) = &mut *self.0.borrow_mut();
        let result = change(tokens);
        *charge = Some(Charge::new(tokens.count() * 2 * size_of::<Token>()));
        result
    }
}

/// A program can chain a million containers, which is more than a thread's stack can drop.
impl<T: Tokens> Drop for Contents<T> {
    fn drop(&mut self) {
        stacker::maybe_grow(STACK_HEADROOM, STACK_SEGMENT, || drop(self.0.take()));
    }
}

/// Leaves out the tokens, which may include the container itself.
impl<T: Tokens> fmt::Debug for Contents<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tokens", self.read().count())
    }
}

/// What `TryGetValue` gives.
fn try_get_outputs(
    found: Result<Token, Error>,
    expected: Option<EnumOf<TokenType>>,
) -> Out<Token, bool> {
    match found {
        Ok(token) if expected.is_none_or(|kind| kind.0 == token.kind as i32) => Out(token, true),
        Ok(_) => Out(Token::error(Error::TypeMismatch, None), false),
        Err(error) => Out(Token::error(error, None), false),
    }
}

fn deep_clone(token: &Token, depth: usize) -> Result<Token, Fault> {
    if depth > MAX_DEPTH {
        return Err(FaultKind::InvalidOperation
            .because(format!("containers are nested more than {MAX_DEPTH} deep")));
    }
    udonc_vm::check_memory(0)?;
    let clone = |token: &Token| deep_clone(token, depth + 1);
    if let Some(list) = token.list() {
        let tokens = list.read().iter().map(clone).collect::<Result<_, _>>()?;
        return Ok(Token::of(Kind::DataList, list::new(tokens)));
    }
    let Some(dictionary) = token.dictionary() else { return Ok(token.clone()) };
    let entries = dictionary.read();
    let entries = entries.iter().map(|(key, value)| Ok((clone(key)?, clone(value)?)));
    Ok(Token::of(Kind::DataDictionary, dictionary::new(entries.collect::<Result<_, Fault>>()?)))
}
