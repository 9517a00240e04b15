//! The .NET types of which a stored program is made, as Odin spells them.

pub(crate) const PROGRAM: &str = "VRC.Udon.Common.UdonProgram, VRC.Udon.Common";
pub(crate) const HEAP: &str = "VRC.Udon.Common.UdonHeap, VRC.Udon.Common";
pub(crate) const SYMBOL_TABLE: &str = "VRC.Udon.Common.UdonSymbolTable, VRC.Udon.Common";
pub(crate) const SYMBOL: &str = "VRC.Udon.Common.UdonSymbol, VRC.Udon.Common";
pub(crate) const SYNC_TABLE: &str = "VRC.Udon.Common.UdonSyncMetadataTable, VRC.Udon.Common";
pub(crate) const SYNC_METADATA: &str = "VRC.Udon.Common.UdonSyncMetadata, VRC.Udon.Common";
pub(crate) const SYNC_PROPERTY: &str = "VRC.Udon.Common.UdonSyncProperty, VRC.Udon.Common";
pub(crate) const I_SYMBOL: &str = "VRC.Udon.Common.Interfaces.IUdonSymbol, VRC.Udon.Common";
pub(crate) const I_SYNC_METADATA: &str =
    "VRC.Udon.Common.Interfaces.IUdonSyncMetadata, VRC.Udon.Common";
pub(crate) const I_SYNC_PROPERTY: &str =
    "VRC.Udon.Common.Interfaces.IUdonSyncProperty, VRC.Udon.Common";
pub(crate) const INTERPOLATION: &str =
    "VRC.Udon.Common.Interfaces.UdonSyncInterpolationMethod, VRC.Udon.Common";
pub(crate) const RUNTIME_TYPE: &str = "System.RuntimeType, mscorlib";
pub(crate) const HEAP_ENTRY: &str = "System.ValueTuple`3[[System.UInt32, mscorlib],\
    [System.Runtime.CompilerServices.IStrongBox, System.Core],[System.Type, mscorlib]], mscorlib";

pub(crate) fn list(element: &str) -> String {
    format!("System.Collections.Generic.List`1[[{element}]], mscorlib")
}

pub(crate) fn strong_box(content: &str) -> String {
    format!("System.Runtime.CompilerServices.StrongBox`1[[{content}]], System.Core")
}
