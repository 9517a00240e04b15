//! The Udon program model: opcodes, values, types and extern names.
