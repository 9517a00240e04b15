//! A program as VRChat stores it: the Odin stream's contents, and the asset's two side lists.

use std::collections::BTreeMap;

use crate::{Type, Value};

/// A compiled Udon program. Cloning it shares its arrays; a VM copies them when it loads one.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub instruction_set: String,
    pub instruction_set_version: i32,
    pub code: Vec<u8>,
    pub heap: Heap,
    /// Code addresses. The exported ones are the events.
    pub entry_points: SymbolTable,
    /// Heap addresses. The exported ones are the public variables.
    pub symbols: SymbolTable,
    pub sync: Vec<SyncMetadata>,
    pub update_order: i32,
    /// Stored in the asset, not in the Odin stream.
    pub network_events: Vec<NetworkEvent>,
    /// What [`Value::UnityObject`] indexes. Stored in the asset, not in the Odin stream.
    pub unity_objects: Vec<UnityObject>,
}

impl Program {
    pub const INSTRUCTION_SET: &str = "UDON";
    pub const INSTRUCTION_SET_VERSION: i32 = 1;
}

impl Default for Program {
    fn default() -> Program {
        Program {
            instruction_set: Program::INSTRUCTION_SET.to_owned(),
            instruction_set_version: Program::INSTRUCTION_SET_VERSION,
            code: Vec::new(),
            heap: Heap { capacity: Heap::DEFAULT_CAPACITY, slots: BTreeMap::new() },
            entry_points: SymbolTable::default(),
            symbols: SymbolTable::default(),
            sync: Vec::new(),
            update_order: 0,
            network_events: Vec::new(),
            unity_objects: Vec::new(),
        }
    }
}

/// The slots with which a program starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Heap {
    pub capacity: u32,
    /// The slots that are set, by address.
    pub slots: BTreeMap<u32, Slot>,
}

impl Heap {
    pub const DEFAULT_CAPACITY: u32 = 512;
    /// VRChat silently cuts a larger capacity to this.
    pub const MAX_CAPACITY: u32 = 1 << 20;
}

/// A typed cell. The slot type need not be the value's: an `object` slot may hold an `int`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SymbolTable {
    pub symbols: Vec<Symbol>,
    /// Names of symbols, in the order of their declaration.
    pub exports: Vec<String>,
}

impl SymbolTable {
    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    pub fn is_exported(&self, name: &str) -> bool {
        self.exports.iter().any(|export| export == name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    /// `None` for an entry point.
    pub ty: Option<Type>,
    pub address: u32,
}

/// A synced variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyncMetadata {
    pub name: String,
    pub properties: Vec<SyncProperty>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyncProperty {
    /// `this` for the variable as a whole.
    pub name: String,
    pub interpolation: Interpolation,
}

/// How a continuously synced value moves between updates, with VRChat's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    None = 0,
    Linear = 1,
    Smooth = 2,
}

/// An event that other players may call with arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkEvent {
    pub name: String,
    pub max_events_per_second: i32,
    pub parameters: Vec<NetworkParameter>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkParameter {
    /// The symbol that receives the argument.
    pub name: String,
    pub ty: Type,
}

/// Unity's reference to an object in another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnityObject {
    pub file_id: i64,
    /// Absent, like `kind`, for a null reference or one within the same file.
    pub guid: Option<String>,
    /// Unity's `type` field.
    pub kind: Option<i32>,
}
