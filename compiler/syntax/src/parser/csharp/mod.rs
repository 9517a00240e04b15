//! Habits from C#, each told its `.ud` spelling in one error.
//!
//! No rule here matches a valid program.

mod declarations;
mod expressions;

pub(super) use self::declarations::{
    for_header, item, modifiers, statement, type_before_name, type_suffix,
};
pub(super) use self::expressions::{expression, generic_call, prefix_operator, suffix_operator};
use super::state::State;
use crate::lexer::Token;

/// How many tokens a look for the end of a type or a `? :` may cover.
const LOOKAHEAD: usize = 64;

/// Our name for one of C#'s built-in types.
fn primitive(name: &str) -> Option<&'static str> {
    Some(match name {
        "bool" => "bool",
        "char" => "char",
        "sbyte" => "i8",
        "byte" => "u8",
        "short" => "i16",
        "ushort" => "u16",
        "int" => "i32",
        "uint" => "u32",
        "long" => "i64",
        "ulong" => "u64",
        "float" => "f32",
        "double" => "f64",
        "string" => "String",
        "object" => "Any",
        _ => return None,
    })
}

/// The number of tokens in the `<…>` at `ahead`, if it holds nothing but types.
fn generic_length(state: &State<'_>, ahead: usize) -> Option<usize> {
    let mut depth = 0;
    for length in 0..LOOKAHEAD {
        match state.peek(ahead + length) {
            Token::Less => depth += 1,
            _ if depth == 0 => return None,
            Token::Greater if depth == 1 => return Some(length + 1),
            Token::Greater => depth -= 1,
            Token::Ident | Token::Dyn | Token::ColonColon | Token::Comma | Token::Underscore => {}
            _ => return None,
        }
    }
    None
}
