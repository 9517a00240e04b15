//! What the embedder knows of VRChat's API, beyond what the simulator implements.

use udonc_program::{Signature, Type, TypeKind};

/// The externs and types that exist in VRChat. A world asks about each of them once.
pub trait Api {
    /// The extern with this mangled name. `None` makes a call to it an error, as in VRChat.
    fn declaration(&self, name: &str) -> Option<Declaration>;

    /// `None` leaves the answer to [`Type::kind`] and [`Type::bases`].
    fn type_facts(&self, ty: &Type) -> Option<TypeFacts>;
}

/// An extern that VRChat has.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// A parameter that is `by_ref` is written and not read.
    pub signature: Signature,
    pub is_instance: bool,
}

/// What VRChat knows of a type.
#[derive(Clone, Debug)]
pub struct TypeFacts {
    pub kind: TypeKind,
    /// Every class that the type derives from, nearest first, then its interfaces.
    pub bases: Vec<Type>,
}

/// Knows nothing.
impl Api for () {
    fn declaration(&self, _: &str) -> Option<Declaration> {
        None
    }

    fn type_facts(&self, _: &Type) -> Option<TypeFacts> {
        None
    }
}
