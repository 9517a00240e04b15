//! Literals, which expressions, patterns and attributes share.

use smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    /// Also `b'a'`, with the suffix `u8`. A minus sign is never part of it.
    Int {
        value: u128,
        suffix: Option<IntSuffix>,
    },
    /// `text` is ready for `str::parse`, so that it is rounded once, to the inferred type.
    Float {
        text: SmolStr,
        suffix: Option<FloatSuffix>,
    },
    /// Always one UTF-16 unit.
    Char(char),
    Str(SmolStr),
    ByteStr(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntSuffix {
    I8,
    I16,
    I32,
    I64,
    Isize,
    U8,
    U16,
    U32,
    U64,
    Usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatSuffix {
    F32,
    F64,
}
