//! What the checker knows about items, as later stages see it.

use smol_str::SmolStr;
use udonc_program::{Effects, Interpolation, Type};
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
    /// An entry of another behaviour, which is its first parameter.
    Remote(Remote),
    /// `send!` of such an entry. Its second parameter is the `NetworkEventTarget`.
    Send(Remote),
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

/// The names by which an entry is called from outside. Its types are not generic.
#[derive(Clone, Debug)]
pub struct Remote {
    pub export: SmolStr,
    pub param_symbols: Vec<SmolStr>,
    pub result_symbol: Option<SmolStr>,
    /// Whether it is an event handler, which only a test may call.
    pub is_event: bool,
}

/// A class, struct or enum of the host's. A handle to a behaviour is a class too, whose base and
/// .NET type are `UdonBehaviour`.
#[derive(Clone, Debug)]
pub struct HostType {
    pub name: SmolStr,
    pub udon: Type,
    pub kind: HostKind,
    /// Whether Udon has `Get` and `Set` for arrays of this type.
    pub has_array: bool,
    /// The numbers behind an enum's values.
    pub values: Vec<i32>,
    pub behaviour: Option<BehaviourKind>,
}

/// Which behaviours a handle may refer to.
#[derive(Clone, Debug)]
pub enum BehaviourKind {
    /// Those compiled from the file at `path`, whose type has the handle's name.
    File { path: SmolStr },
    /// Those that implement this trait: `dyn Trait`.
    Trait(SmolStr),
    /// Those of this UdonSharp class: an `extern behaviour`.
    Foreign(SmolStr),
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
    /// Whether the file has fields or handlers, or uses `this`.
    pub is_behaviour: bool,
    /// The behaviour traits that it implements.
    pub traits: Vec<SmolStr>,
    /// In source order.
    pub fields: Vec<FieldId>,
    pub entries: Vec<Entry>,
    /// In source order.
    pub change_handlers: Vec<ChangeHandler>,
    pub tests: Vec<Test>,
    pub update_order: i32,
    pub sync_mode: SyncMode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SyncMode {
    /// An event that changes a synced field requests serialization.
    #[default]
    Manual,
    /// Manual, with the requests left to the script.
    Explicit,
    Continuous,
}

/// `on change`. The function takes the old value, or nothing.
#[derive(Clone, Debug)]
pub struct ChangeHandler {
    pub field: FieldId,
    pub function: FnId,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: SmolStr,
    pub span: Span,
    pub function: FnId,
    /// From `#[test(seeds = N)]`.
    pub seeds: Option<u32>,
    /// From `#[should_panic]`: text that the failure must contain, which may be empty.
    pub should_panic: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: SmolStr,
    pub span: Span,
    pub ty: Ty,
    pub is_public: bool,
    pub is_mutable: bool,
    /// Whether it is kept out of the inspector.
    pub is_hidden: bool,
    pub has_change_handler: bool,
    pub sync: Option<Interpolation>,
    pub initialiser: Option<FnId>,
}

/// How the inspector shows a field, or a member of a struct.
#[derive(Clone, Debug, Default)]
pub struct Presentation {
    /// The doc comment.
    pub tooltip: String,
    pub header: Option<SmolStr>,
    pub range: Option<(f64, f64)>,
    /// From `#[renamed_from]`.
    pub former_names: Vec<SmolStr>,
}

/// An event handler or a `pub fn`. One that waits has a function that spawns it, here.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The exported name, such as `_onPlayerJoined` or `_add`.
    pub export: SmolStr,
    pub function: FnId,
    /// The symbol that the caller writes each parameter to.
    pub param_symbols: Vec<SmolStr>,
    /// The symbol that the caller reads the result from.
    pub result_symbol: Option<SmolStr>,
    /// Events a second, if it is `#[network]`.
    pub network_rate: Option<i32>,
    /// Whether it handles one of VRChat's events.
    pub is_event: bool,
}

impl Entry {
    /// A local one with no parameters and no result.
    pub fn plain(export: SmolStr, function: FnId) -> Entry {
        Entry {
            export,
            function,
            param_symbols: Vec::new(),
            result_symbol: None,
            network_rate: None,
            is_event: false,
        }
    }
}
