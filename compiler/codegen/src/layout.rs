//! How values of each type are spread over heap slots.
//!
//! A value is a flat list of *leaves*. A struct is its members' leaves. An enum is a tag, then
//! leaves that its variants share. An array is one .NET array per leaf of its element, and a slice
//! is those with a start and a length. A recursive type is one `object[]`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use udonc_program::Value;
use udonc_sema::{Adt, Checked, Ty, TyKind};

use crate::captures::{Capture, captures};
use crate::limits;
use crate::rep::{Rep, Storage, udon_behaviour};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Leaf {
    Slot(Rep),
    /// A `&mut` to this type. It is a place known at compile time, and takes no slot.
    Reference(Ty),
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(crate) leaves: Vec<Leaf>,
    /// The value of leaf 0 for each variant. Empty unless there is a tag.
    pub(crate) tags: Vec<Value>,
    /// The leaves of each member of each variant. A closure's members are its captures.
    pub(crate) variants: Vec<Vec<Vec<usize>>>,
    /// Whether it holds a `&mut` that may be absent, or be made to name another place. Only the
    /// other kind can be passed to a function by copying its place in and out.
    pub(crate) is_loose: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum LayoutError {
    TooLarge,
    StoredReference,
}

pub(crate) struct Layouts<'a> {
    checked: &'a Checked,
    layouts: FxHashMap<Ty, Rc<Layout>>,
    records: FxHashMap<Ty, Rc<Layout>>,
    captures: FxHashMap<Ty, Rc<[Capture]>>,
    in_progress: FxHashSet<Ty>,
}

type Laid<T> = Result<T, LayoutError>;

impl<'a> Layouts<'a> {
    pub(crate) fn new(checked: &'a Checked) -> Self {
        Layouts {
            checked,
            layouts: FxHashMap::default(),
            records: FxHashMap::default(),
            captures: FxHashMap::default(),
            in_progress: FxHashSet::default(),
        }
    }

    pub(crate) fn of(&mut self, ty: &Ty) -> Laid<Rc<Layout>> {
        if let Some(layout) = self.layouts.get(ty) {
            return Ok(layout.clone());
        }
        if ty.size() > limits::TYPE_SIZE || !self.in_progress.insert(ty.clone()) {
            return Err(LayoutError::TooLarge);
        }
        let layout = crate::with_stack(|| self.compute(ty));
        self.in_progress.remove(ty);
        let layout = Rc::new(layout?);
        self.layouts.insert(ty.clone(), layout.clone());
        Ok(layout)
    }

    /// The layout of what is inside a recursive type's record. For any other type, its own.
    pub(crate) fn contents(&mut self, ty: &Ty) -> Laid<Rc<Layout>> {
        let TyKind::Adt(id, _) = ty.kind() else { return self.of(ty) };
        let adt = self.checked.adt(*id);
        if !adt.is_recursive {
            return self.of(ty);
        }
        if let Some(layout) = self.records.get(ty) {
            return Ok(layout.clone());
        }
        let layout = Rc::new(self.adt(&adt, ty)?);
        layout.reps()?;
        self.records.insert(ty.clone(), layout.clone());
        Ok(layout)
    }

    /// The fields of a record, or none if the program never makes or opens one.
    pub(crate) fn record_fields(&self, ty: &Ty) -> Vec<Rep> {
        self.records.get(ty).and_then(|layout| layout.reps().ok()).unwrap_or_default()
    }

    pub(crate) fn is_record(&self, ty: &Ty) -> bool {
        matches!(ty.kind(), TyKind::Adt(id, _) if self.checked.adt(*id).is_recursive)
    }

    pub(crate) fn captures(&mut self, closure: &Ty) -> Rc<[Capture]> {
        let checked = self.checked;
        self.captures.entry(closure.clone()).or_insert_with(|| captures(checked, closure)).clone()
    }

    /// Whether an argument of this type can be passed only by inlining the callee.
    pub(crate) fn is_loose_argument(&mut self, ty: &Ty) -> Laid<bool> {
        match ty.kind() {
            TyKind::Mut(pointee) => Ok(self.of(pointee)?.is_loose),
            _ => Ok(self.of(ty)?.is_loose),
        }
    }

    fn compute(&mut self, ty: &Ty) -> Laid<Layout> {
        let slots = |reps: Vec<Rep>| Layout {
            leaves: reps.into_iter().map(Leaf::Slot).collect(),
            ..Layout::default()
        };
        Ok(match ty.kind() {
            TyKind::Never | TyKind::Fn(..) | TyKind::Length(_) => Layout::default(),
            TyKind::Host(id) => {
                let host = self.checked.host_type(*id);
                let storage = match host.has_array {
                    _ if host.udon == udon_behaviour() => Storage::Component,
                    true => Storage::Own,
                    false => Storage::Object,
                };
                slots(vec![Rep::Plain { ty: host.udon.clone(), storage }])
            }
            TyKind::Tuple(members) => self.variants(Vec::new(), &[members.to_vec()])?,
            TyKind::Adt(..) if self.is_record(ty) => slots(vec![Rep::Record(ty.clone())]),
            TyKind::Adt(id, _) => self.adt(&self.checked.adt(*id), ty)?,
            TyKind::Array(element, _) => slots(self.arrays(element)?),
            TyKind::Slice(element) => slots([self.arrays(element)?, vec![Rep::INT; 2]].concat()),
            TyKind::Mut(pointee) => Layout {
                leaves: vec![Leaf::Reference(pointee.clone())],
                is_loose: true,
                ..Layout::default()
            },
            TyKind::Closure(..) => self.closure(ty)?,
            _ => slots(vec![Rep::plain(ty.scalar_type().expect("the type is concrete"))]),
        })
    }

    /// An element with no leaves still gets an array, which gives the length.
    fn arrays(&mut self, element: &Ty) -> Laid<Vec<Rep>> {
        let reps = self.of(element)?.reps()?;
        let reps = if reps.is_empty() { vec![Rep::BOOL] } else { reps };
        Ok(reps.iter().map(Rep::array_of).collect())
    }

    fn closure(&mut self, ty: &Ty) -> Laid<Layout> {
        let members: Vec<Ty> = self.captures(ty).iter().map(Capture::held_ty).collect();
        let mut layout = self.variants(Vec::new(), std::slice::from_ref(&members))?;
        layout.is_loose = false;
        for member in &members {
            layout.is_loose |= self.is_loose_argument(member)?;
        }
        Ok(layout)
    }

    fn adt(&mut self, adt: &Adt, ty: &Ty) -> Laid<Layout> {
        let mut layout = self.variants(tags(adt), &member_types(self.checked, ty))?;
        layout.is_loose |= adt.is_enum && layout.has_reference();
        Ok(layout)
    }

    fn variants(&mut self, tags: Vec<Value>, variants: &[Vec<Ty>]) -> Laid<Layout> {
        let mut layout = Layout::default();
        layout.leaves.extend(tags.first().map(|tag| Leaf::Slot(Rep::plain(tag.ty()))));
        layout.tags = tags;
        let payload_start = layout.leaves.len();
        for members in variants {
            let mut unused: Vec<usize> = (payload_start..layout.leaves.len()).collect();
            let mut variant = Vec::new();
            for member in members {
                let member = self.of(member)?;
                layout.is_loose |= member.is_loose;
                let positions = member.leaves.iter().map(|it| layout.place(it, &mut unused));
                variant.push(positions.collect());
                if layout.leaves.len() > limits::TYPE_SLOTS {
                    return Err(LayoutError::TooLarge);
                }
            }
            layout.variants.push(variant);
        }
        Ok(layout)
    }
}

impl Layout {
    /// The leaves, if all of them can be stored.
    pub(crate) fn reps(&self) -> Laid<Vec<Rep>> {
        let rep = |leaf: &Leaf| match leaf {
            Leaf::Slot(rep) => Ok(rep.clone()),
            Leaf::Reference(_) => Err(LayoutError::StoredReference),
        };
        self.leaves.iter().map(rep).collect()
    }

    pub(crate) fn has_reference(&self) -> bool {
        self.leaves.iter().any(|leaf| matches!(leaf, Leaf::Reference(_)))
    }

    /// Finds `leaf` a position among those of earlier variants, or else adds one.
    fn place(&mut self, leaf: &Leaf, unused: &mut Vec<usize>) -> usize {
        if let Some(found) = unused.iter().position(|&at| self.leaves[at] == *leaf) {
            return unused.remove(found);
        }
        self.leaves.push(leaf.clone());
        self.leaves.len() - 1
    }
}

/// The types of the members of each variant of a tuple, struct or enum.
pub(crate) fn member_types(checked: &Checked, ty: &Ty) -> Vec<Vec<Ty>> {
    match ty.kind() {
        TyKind::Tuple(members) => vec![members.to_vec()],
        TyKind::Adt(id, generics) => {
            let concrete = |member: &udonc_sema::Member| checked.instantiate(&member.ty, generics);
            let adt = checked.adt(*id);
            adt.variants.iter().map(|it| it.members.iter().map(concrete).collect()).collect()
        }
        _ => Vec::new(),
    }
}

/// Tags are ordered as the discriminants are, and equal to them where they fit. Two variants with
/// a payload get a `Boolean`, which can be tested with no extern.
fn tags(adt: &Adt) -> Vec<Value> {
    let discriminants: Vec<i128> = adt.variants.iter().map(|it| it.discriminant).collect();
    let has_payload = adt.variants.iter().any(|variant| !variant.members.is_empty());
    match discriminants[..] {
        _ if !adt.is_enum => return Vec::new(),
        [_] if has_payload => return Vec::new(),
        [0, 1] if has_payload => return vec![Value::Boolean(false), Value::Boolean(true)],
        _ => {}
    }
    let rank = |of: &i128| discriminants.iter().filter(|&other| other < of).count() as i32;
    let exact: Result<Vec<i32>, _> = discriminants.iter().map(|&it| i32::try_from(it)).collect();
    let tags = exact.unwrap_or_else(|_| discriminants.iter().map(rank).collect());
    tags.into_iter().map(Value::Int32).collect()
}
