//! Which initial values VRChat's assembler can be trusted to read.

use udonc_asm::{Init, strict_literal};
use udonc_program::{Type, Value};

pub(super) fn can_spell(ty: &Type, init: &Init) -> bool {
    match init {
        Init::Value(value) => is_literal_of(ty, value),
        _ => matches!(init, Init::Address(_)),
    }
}

pub(super) fn is_literal(value: &Value) -> bool {
    is_literal_of(&value.ty(), value)
}

/// It leaves out what depends on the editor's parser or on how the file's lines end.
fn is_literal_of(ty: &Type, value: &Value) -> bool {
    let is_fragile = match *value {
        Value::This(_) => return true,
        Value::Single(it) => !it.is_normal() && it.to_bits() != 0,
        Value::Double(it) => !(it as f32).is_normal() && it.to_bits() != 0,
        Value::String(ref text) => characters(text).any(|it| it.is_err()),
        _ => false,
    };
    !is_fragile && strict_literal(ty, value).is_some()
}

/// Each character, or else a code unit that a literal cannot be trusted with.
pub(super) fn characters(text: &[u16]) -> impl Iterator<Item = Result<char, u16>> {
    char::decode_utf16(text.iter().copied()).map(|decoded| match decoded {
        Ok(it) if matches!(it, '"' | '\\') || it.is_control() && it != '\n' => Err(it as u16),
        Ok(it) => Ok(it),
        Err(lone) => Err(lone.unpaired_surrogate()),
    })
}
