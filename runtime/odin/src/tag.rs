//! The tag bytes of Odin's binary format.
//!
//! An entry's tag is given in its unnamed form. The named form is one less.

use udonc_program::Type;

pub(crate) const NAMED_REFERENCE_NODE: u8 = named(REFERENCE_NODE);
pub(crate) const REFERENCE_NODE: u8 = 0x02;
pub(crate) const STRUCT_NODE: u8 = 0x04;
pub(crate) const END_OF_NODE: u8 = 0x05;
pub(crate) const ARRAY: u8 = 0x06;
pub(crate) const END_OF_ARRAY: u8 = 0x07;
pub(crate) const PRIMITIVE_ARRAY: u8 = 0x08;
pub(crate) const BACK_REFERENCE: u8 = 0x0A;
pub(crate) const UNITY_OBJECT: u8 = 0x0C;
pub(crate) const EXTERNAL_GUID: u8 = 0x0E;
pub(crate) const DECIMAL: u8 = 0x24;
pub(crate) const STRING: u8 = 0x28;
pub(crate) const GUID: u8 = 0x2A;
pub(crate) const NULL: u8 = 0x2E;
pub(crate) const TYPE_NAME: u8 = 0x2F;
pub(crate) const TYPE_ID: u8 = 0x30;
pub(crate) const END_OF_STREAM: u8 = 0x31;
pub(crate) const EXTERNAL_STRING: u8 = 0x33;

static PRIMITIVES: [(u8, Type); 12] = [
    (0x10, Type::SByte),
    (0x12, Type::Byte),
    (0x14, Type::Int16),
    (0x16, Type::UInt16),
    (0x18, Type::Int32),
    (0x1A, Type::UInt32),
    (0x1C, Type::Int64),
    (0x1E, Type::UInt64),
    (0x20, Type::Single),
    (0x22, Type::Double),
    (0x26, Type::Char),
    (0x2C, Type::Boolean),
];

pub(crate) fn of_primitive(ty: &Type) -> Option<u8> {
    PRIMITIVES.iter().find(|(_, other)| other == ty).map(|&(tag, _)| tag)
}

pub(crate) fn primitive_type(tag: u8) -> Option<&'static Type> {
    PRIMITIVES.iter().find(|&&(other, _)| other == tag).map(|(_, ty)| ty)
}

pub(crate) const fn named(tag: u8) -> u8 {
    tag - 1
}

/// Whether `byte` is the named form of a tag.
pub(crate) fn is_named(byte: u8) -> bool {
    match byte.wrapping_add(1) {
        REFERENCE_NODE | STRUCT_NODE | EXTERNAL_STRING => true,
        unnamed @ BACK_REFERENCE..=NULL => unnamed.is_multiple_of(2),
        _ => false,
    }
}
