//! A whole behaviour: its functions, and the tables that they share.

use indexmap::IndexSet;
use la_arena::{Arena, Idx};
use rustc_hash::FxBuildHasher;
use udonc_program::{Effects, NetworkEvent, SyncMetadata, Type, Value};
use udonc_syntax::{SmolStr, Span};

use crate::Function;

pub type FuncId = Idx<Function>;
pub type GlobalId = Idx<Global>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExternId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocationId(u32);

/// Functions that no entry reaches are ignored.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: Arena<Function>,
    pub globals: Arena<Global>,
    pub entries: Vec<Entry>,
    /// The globals that other behaviours may assign.
    pub assignable: Vec<GlobalId>,
    pub update_order: i32,
    pub sync: Vec<SyncMetadata>,
    pub network_events: Vec<NetworkEvent>,
    /// Whether a halt must show every caller, so that no call may jump to another function.
    pub keeps_callers: bool,
    externs: IndexSet<Extern, FxBuildHasher>,
    locations: IndexSet<Location, FxBuildHasher>,
}

/// A heap slot that keeps its value between events.
#[derive(Clone, Debug)]
pub struct Global {
    /// Unique, and the slot's symbol.
    pub name: SmolStr,
    pub ty: Type,
    pub initial: Value,
    pub visibility: Visibility,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// Only this program uses it, so it may be folded or dropped.
    Private,
    /// The host reads or writes it by name, between events or during a call that may re-enter.
    Shared,
    /// Shared, and shown in the inspector.
    Exported,
}

/// An exported label. The function may also be called from inside the module.
#[derive(Clone, Debug)]
pub struct Entry {
    pub export: SmolStr,
    pub function: FuncId,
    /// Where the host leaves each argument. The next event overwrites them, even a nested one.
    pub params: Vec<GlobalId>,
    /// Where the host finds each result.
    pub results: Vec<GlobalId>,
}

/// A host function with no [`crate::Op`] of its own.
///
/// A call's arguments are the parameters, in order. Its results are the new values of the `InOut`
/// ones, then the extern's result if it has one. It reads any array that it is given, and an array
/// that it returns is new.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Extern {
    pub signature: SmolStr,
    pub params: Vec<ParamMode>,
    pub effects: Effects,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamMode {
    In,
    /// The extern replaces what is in the slot: `ref`, `out`, or the struct of a field's setter.
    InOut,
    /// The extern writes the same value back after its result, as a struct field's getter does.
    Restored,
    /// An array whose elements the extern changes.
    Filled,
}

/// Where an instruction came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub span: Span,
    /// The source function that `span` is in.
    pub function: SmolStr,
    /// The call that was replaced by that function's body.
    pub inlined_at: Option<LocationId>,
}

impl Module {
    pub fn intern_extern(&mut self, declaration: Extern) -> ExternId {
        ExternId(self.externs.insert_full(declaration).0 as u32)
    }

    pub fn intern_location(&mut self, location: Location) -> LocationId {
        LocationId(self.locations.insert_full(location).0 as u32)
    }
}

impl std::ops::Index<ExternId> for Module {
    type Output = Extern;

    fn index(&self, id: ExternId) -> &Extern {
        &self.externs[id.0 as usize]
    }
}

impl std::ops::Index<LocationId> for Module {
    type Output = Location;

    fn index(&self, id: LocationId) -> &Location {
        &self.locations[id.0 as usize]
    }
}
