//! Making, taking apart and rewriting types.

use std::rc::Rc;

use crate::ty::{FloatTy, Generics, IntTy, Ty, TyKind};

/// The most constructors that a type may have. It bounds every walk over one.
pub(crate) const MAX_TYPE_SIZE: u32 = 1000;

impl Ty {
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

    pub(crate) fn is_error(&self) -> bool {
        matches!(self.kind(), TyKind::Error)
    }

    pub(crate) fn has_error(&self) -> bool {
        self.contains(&mut |ty| ty.is_error())
    }

    pub(crate) fn contains(&self, test: &mut impl FnMut(&Ty) -> bool) -> bool {
        test(self) || self.kind().children().any(|child| child.contains(test))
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
