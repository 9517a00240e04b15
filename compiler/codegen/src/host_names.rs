//! What both lowering and the back end must spell as the host does.

use udonc_program::{Interpolation, SyncMetadata, SyncProperty};

pub(crate) const EQUALS: &str = "SystemObject.__Equals__SystemObject_SystemObject__SystemBoolean";

pub(crate) const START: &str = "_start";

/// Syncs the whole of a variable.
pub(crate) fn synced(symbol: &str, interpolation: Interpolation) -> SyncMetadata {
    let whole = SyncProperty { name: "this".to_owned(), interpolation };
    SyncMetadata { name: symbol.to_owned(), properties: vec![whole] }
}
