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

/// The most constructors that a type may have. It bounds every walk over one.
pub(crate) const MAX_TYPE_SIZE: u32 = 1000;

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

    pub(crate) fn bool() -> Ty {
        Ty::new(TyKind::Bool)
    }

    pub(crate) fn int(int: IntTy) -> Ty {
        Ty::new(TyKind::Int(int))
    }

    pub(crate) fn string() -> Ty {
        Ty::new(TyKind::String)
    }

    pub(crate) fn never() -> Ty {
        Ty::new(TyKind::Never)
    }

    pub(crate) fn error() -> Ty {
        Ty::new(TyKind::Error)
    }

    pub(crate) fn tuple(items: impl IntoIterator<Item = Ty>) -> Ty {
        Ty::new(TyKind::Tuple(items.into_iter().collect()))
    }

    pub(crate) fn array(element: Ty, length: Option<u32>) -> Ty {
        Ty::new(TyKind::Array(element, Ty::new(TyKind::Length(length))))
    }

    pub(crate) fn slice(element: Ty) -> Ty {
        Ty::new(TyKind::Slice(element))
    }

    pub(crate) fn mutable(target: Ty) -> Ty {
        Ty::new(TyKind::Mut(target))
    }

    pub(crate) fn params(range: std::ops::Range<usize>) -> Generics {
        range.map(|index| Ty::new(TyKind::Param(index as u32))).collect()
    }

    pub(crate) fn is_unit(&self) -> bool {
        matches!(self.kind(), TyKind::Tuple(items) if items.is_empty())
    }

    pub(crate) fn is_never(&self) -> bool {
        matches!(self.kind(), TyKind::Never)
    }

    pub(crate) fn is_error(&self) -> bool {
        matches!(self.kind(), TyKind::Error)
    }

    pub(crate) fn has_error(&self) -> bool {
        self.contains(&mut |ty| ty.is_error())
    }

    pub(crate) fn contains(&self, test: &mut impl FnMut(&Ty) -> bool) -> bool {
        test(self) || self.kind().children().any(|child| child.contains(test))
    }

    /// Calls `visit` on the type and on every type inside it, the outer ones first.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(&Ty)) {
        visit(self);
        self.kind().children().for_each(|child| child.walk(visit));
    }

    pub(crate) fn map_children(&self, mut map: impl FnMut(&Ty) -> Ty) -> Ty {
        let mut all = |items: &[Ty]| items.iter().map(&mut map).collect::<Rc<[Ty]>>();
        Ty::new(match self.kind() {
            TyKind::Tuple(items) => TyKind::Tuple(all(items)),
            TyKind::Adt(id, args) => TyKind::Adt(*id, all(args)),
            TyKind::Fn(id, args) => TyKind::Fn(*id, all(args)),
            TyKind::Closure(id, expr, args) => TyKind::Closure(*id, *expr, all(args)),
            TyKind::Projection(id, args) => TyKind::Projection(*id, all(args)),
            TyKind::Opaque(id, args) => TyKind::Opaque(*id, all(args)),
            TyKind::Array(element, length) => TyKind::Array(map(element), map(length)),
            TyKind::Slice(element) => TyKind::Slice(map(element)),
            TyKind::Mut(target) => TyKind::Mut(map(target)),
            _ => return self.clone(),
        })
    }

    pub(crate) fn substitute(&self, generics: &[Ty]) -> Ty {
        match self.kind() {
            _ if self.is_concrete() => self.clone(),
            TyKind::Param(index) => {
                generics.get(*index as usize).cloned().unwrap_or_else(Ty::error)
            }
            _ => self.map_children(|child| child.substitute(generics)),
        }
    }
}

impl IntTy {
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            IntTy::I8 => "i8",
            IntTy::I16 => "i16",
            IntTy::I32 => "i32",
            IntTy::I64 => "i64",
            IntTy::Isize => "isize",
            IntTy::U8 => "u8",
            IntTy::U16 => "u16",
            IntTy::U32 => "u32",
            IntTy::U64 => "u64",
            IntTy::Usize => "usize",
        }
    }

    pub(crate) fn width(self) -> u32 {
        match self {
            IntTy::I8 | IntTy::U8 => 8,
            IntTy::I16 | IntTy::U16 => 16,
            IntTy::I32 | IntTy::U32 | IntTy::Isize | IntTy::Usize => 32,
            IntTy::I64 | IntTy::U64 => 64,
        }
    }

    /// The values that the type holds exactly.
    pub(crate) fn values(self) -> std::ops::RangeInclusive<i128> {
        let half = 1i128 << (self.width() - 1);
        match self {
            IntTy::Usize => 0..=half - 1,
            IntTy::U8 | IntTy::U16 | IntTy::U32 | IntTy::U64 => 0..=2 * half - 1,
            _ => -half..=half - 1,
        }
    }
}

impl FloatTy {
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            FloatTy::F32 => "f32",
            FloatTy::F64 => "f64",
        }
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
