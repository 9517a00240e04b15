//! What the checker knows about items, as later stages see it.

use smol_str::SmolStr;
use udonc_program::{Effects, Type};
use udonc_syntax::Span;

use crate::ty::Ty;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);
    )*};
}

ids! {
    /// A struct or an enum.
    AdtId,
    AssocTypeId,
    /// A field of the behaviour: a top-level `let`.
    FieldId,
    /// Anything with a body or a host extern behind it, constants included.
    FnId,
    HostTypeId,
    OpaqueId,
}

#[derive(Clone, Debug)]
pub struct Adt {
    pub name: SmolStr,
    pub span: Span,
    pub is_enum: bool,
    /// A struct has exactly one.
    pub variants: Vec<Variant>,
    /// Whether the definition reaches itself through the types of its fields.
    pub is_recursive: bool,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: SmolStr,
    pub discriminant: i128,
    pub members: Vec<Member>,
}

/// A field of a struct or variant. Those of a tuple struct are named `0`, `1` and so on.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: SmolStr,
    pub ty: Ty,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The name that people know it by, such as `Vec::push`.
    pub name: SmolStr,
    pub span: Span,
    pub kind: FnKind,
    pub params: Vec<Param>,
    pub result: Ty,
    pub inline: Inline,
    pub in_library: bool,
}

#[derive(Clone, Debug)]
pub enum FnKind {
    /// It has a body, written or derived. A constructor used as a value is one of these.
    Defined,
    /// A `const`, a `static` or a field's initialiser: a body without parameters.
    Constant,
    /// A trait's function or constant, which stands for the one that an impl gives.
    TraitItem,
    /// A library function marked `#[intrinsic]`, which the code generator knows by this name.
    Intrinsic(SmolStr),
    Host(HostFunction),
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: SmolStr,
    pub ty: Ty,
    /// Whether it was declared `&T`, which says that the caller keeps its value.
    pub is_lent: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inline {
    #[default]
    Auto,
    Always,
    Never,
}

/// A function, getter or setter of the host. Its parameters are the extern's, in order.
#[derive(Clone, Debug)]
pub struct HostFunction {
    /// The mangled name of the extern.
    pub signature: String,
    pub effects: Effects,
    /// Whether the extern writes its instance's slot, as the accessors of a struct's fields do.
    pub writes_instance: bool,
    /// Whether the extern takes the `System.Type` of the function's generic argument last.
    pub takes_type: bool,
}

#[derive(Clone, Debug)]
pub struct HostType {
    pub name: SmolStr,
    pub udon: Type,
    pub kind: HostKind,
    /// Whether Udon has `Get` and `Set` for arrays of this type.
    pub has_array: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostKind {
    Class,
    Struct,
    Enum,
}

/// The part of a file that VRChat sees.
#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    /// The type's name, which is the file's in Pascal case.
    pub name: SmolStr,
    /// In source order.
    pub fields: Vec<FieldId>,
    pub entries: Vec<Entry>,
    pub update_order: i32,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: SmolStr,
    pub span: Span,
    pub ty: Ty,
    pub is_public: bool,
    pub is_mutable: bool,
    pub initialiser: Option<FnId>,
}

/// An event handler or a `pub fn`.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The exported name, such as `_onPlayerJoined` or `_add`.
    pub export: SmolStr,
    pub function: FnId,
    /// The symbol that the caller writes each parameter to.
    pub param_symbols: Vec<SmolStr>,
    /// The symbol that the caller reads the result from.
    pub result_symbol: Option<SmolStr>,
}
