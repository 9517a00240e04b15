//! The types that VRChat can send, and the numbers by which an asset names them.

use std::sync::LazyLock;

use crate::Type;

/// Numbered from 1. Their arrays follow, in the same order.
const FIXED_SIZE: [Type; 18] = [
    Type::Int16,
    Type::UInt16,
    Type::Char,
    Type::SByte,
    Type::Byte,
    Type::Int64,
    Type::UInt64,
    Type::Double,
    Type::Boolean,
    Type::Single,
    Type::Int32,
    Type::UInt32,
    Type::Vector2,
    Type::Vector3,
    Type::Vector4,
    Type::Quaternion,
    Type::Color,
    Type::Color32,
];

static CODES: LazyLock<Vec<(u32, Type)>> = LazyLock::new(|| {
    let arrays = FIXED_SIZE.into_iter().map(|ty| ty.array_of());
    let consecutive = (1..).zip(FIXED_SIZE.into_iter().chain(arrays).chain([Type::String]));
    let url = Type::vrc_url();
    consecutive
        .chain([(100, url.clone()), (101, url.array_of()), (102, Type::String.array_of())])
        .collect()
});

impl Type {
    /// The type's number in network metadata; `None` if it can be neither sent nor synced.
    pub fn network_code(&self) -> Option<u32> {
        CODES.iter().find(|(_, ty)| ty == self).map(|&(code, _)| code)
    }

    /// The inverse of [`Type::network_code`].
    pub fn from_network_code(code: u32) -> Option<Type> {
        CODES.iter().find(|&&(other, _)| other == code).map(|(_, ty)| ty.clone())
    }
}
