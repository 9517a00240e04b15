//! The Udon program model: opcodes, values, types and extern names.
//!
//! A [`Program`] is bytecode, a heap of typed [`Value`]s and two symbol tables. The assembler, the
//! serializer and the VM all work on this one model, which depends on none of them.

mod array;
mod code;
mod effects;
pub mod hex;
mod known;
mod memory;
mod network;
mod node;
mod program;
mod signature;
mod string;
mod ty;
mod value;

pub use array::{Array, Elements};
pub use code::{DecodeError, HALT_ADDRESS, Instruction, Opcode, decode};
pub use effects::{Effects, Failure, Reach};
pub use known::TypeKind;
pub use memory::{Charge, live_bytes};
pub use node::{Entry, Node, Payload};
pub use program::{
    Heap, Interpolation, NetworkEvent, NetworkParameter, Program, Slot, Symbol, SymbolTable,
    SyncMetadata, SyncProperty, UnityObject,
};
pub use signature::{Parameter, Returns, Signature, SignatureType};
pub use string::{Str, string_hash};
pub use ty::{NamedType, Type};
pub use value::{EnumValue, HostObject, Scalar, Value};
