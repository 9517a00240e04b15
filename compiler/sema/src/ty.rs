//! Types.
//!
//! Two of Rust's type constructors leave no trace here, because values make them meaningless:
//! `&T` and `Box<T>` are both `T`. The exception is `&[T]`, which is [`TyKind::Slice`].

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHasher;
use udonc_program::Type;

use crate::items::{AdtId, AssocTypeId, FnId, HostTypeId, OpaqueId};
use crate::typed::ExprId;

/// A type. Cloning and hashing take constant time.
#[derive(Clone, Debug)]
pub struct Ty(Rc<TyData>);

#[derive(Debug)]
struct TyData {
    kind: TyKind,
    hash: u64,
    size: u32,
    is_concrete: bool,
}

/// The arguments of a generic item: its parent's first (`Self`, in a trait), then its own.
pub type Generics = Rc<[Ty]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TyKind {
    Bool,
    Char,
    Int(IntTy),
    Float(FloatTy),
    /// Both `String` and `&str`.
    String,
    Never,
    Tuple(Rc<[Ty]>),
    Adt(AdtId, Generics),
    /// An element and a length. The length is a type so that it can be inferred, and so that the
    /// library can be generic over it.
    Array(Ty, Ty),
    /// The length of an array: `None` in `[T]`, whose length is known only at run time.
    Length(Option<u32>),
    /// `&[T]`, a view of an array or a `Vec`. `&mut [T]` is a `Mut` of it.
    Slice(Ty),
    /// `&mut T`.
    Mut(Ty),
    Host(HostTypeId),
    /// A function used as a value.
    Fn(FnId, Generics),
    /// The closure expression in a function's body, with that function's arguments.
    Closure(FnId, ExprId, Generics),
    /// A generic parameter, by its index in the enclosing item's [`Generics`].
    Param(u32),
    /// An associated type, with its trait's arguments.
    Projection(AssocTypeId, Generics),
    /// An `impl Trait` result, with its function's arguments.
    Opaque(OpaqueId, Generics),
    /// An inference variable. None survives in a checked body.
    Infer(u32),
    /// The type of a mistake that has been reported. It agrees with every type.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntTy {
    I8,
    I16,
    I32,
    I64,
    Isize,
    U8,
    U16,
    U32,
    U64,
    Usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatTy {
    F32,
    F64,
}

impl Ty {
    pub fn new(kind: TyKind) -> Ty {
        let mut hasher = FxHasher::default();
        kind.hash(&mut hasher);
        let mut size = 1u32;
        let mut is_concrete = !matches!(
            kind,
            TyKind::Param(_) | TyKind::Projection(..) | TyKind::Opaque(..) | TyKind::Infer(_)
        );
        for child in kind.children() {
            size = size.saturating_add(child.size());
            is_concrete &= child.is_concrete();
        }
        Ty(Rc::new(TyData { kind, hash: hasher.finish(), size, is_concrete }))
    }

    pub fn unit() -> Ty {
        Ty::new(TyKind::Tuple(Rc::new([])))
    }

    pub fn kind(&self) -> &TyKind {
        &self.0.kind
    }

    /// The .NET type of a number, `bool`, `char` or string.
    pub fn scalar_type(&self) -> Option<Type> {
        Some(match self.kind() {
            TyKind::Bool => Type::Boolean,
            TyKind::Char => Type::Char,
            TyKind::String => Type::String,
            TyKind::Float(FloatTy::F32) => Type::Single,
            TyKind::Float(FloatTy::F64) => Type::Double,
            TyKind::Int(IntTy::I8) => Type::SByte,
            TyKind::Int(IntTy::I16) => Type::Int16,
            TyKind::Int(IntTy::I32 | IntTy::Isize | IntTy::Usize) => Type::Int32,
            TyKind::Int(IntTy::I64) => Type::Int64,
            TyKind::Int(IntTy::U8) => Type::Byte,
            TyKind::Int(IntTy::U16) => Type::UInt16,
            TyKind::Int(IntTy::U32) => Type::UInt32,
            TyKind::Int(IntTy::U64) => Type::UInt64,
            _ => return None,
        })
    }

    /// How many constructors it takes to write the type out.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    /// Whether nothing in the type is left to substitute, normalise or infer.
    pub fn is_concrete(&self) -> bool {
        self.0.is_concrete
    }
}

impl TyKind {
    /// The types directly inside this one.
    pub fn children(&self) -> impl Iterator<Item = &Ty> {
        let (first, rest): (Option<&Ty>, &[Ty]) = match self {
            TyKind::Tuple(items)
            | TyKind::Adt(_, items)
            | TyKind::Fn(_, items)
            | TyKind::Closure(_, _, items)
            | TyKind::Projection(_, items)
            | TyKind::Opaque(_, items) => (None, items),
            TyKind::Array(element, length) => (Some(element), std::slice::from_ref(length)),
            TyKind::Slice(inner) | TyKind::Mut(inner) => (Some(inner), &[]),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Ty) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash && self.0.kind == other.0.kind)
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
