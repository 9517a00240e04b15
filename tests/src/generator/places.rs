//! Paths into variables, and borrows of them.

use super::markup::dual;
use super::scope::{Access, Generator, Storage};
use super::types::Type;

#[derive(Clone)]
pub(super) struct Place {
    pub(super) text: String,
    pub(super) ty: Type,
    /// The variable that it is in.
    pub(super) root: usize,
}

#[derive(Clone)]
enum Step {
    Member(String),
    /// With the length, if it is an array's.
    Element(Option<usize>),
    Unbox,
}

/// Whether a place's indices may have side effects. If not, its text may be written twice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Indices {
    Any,
    Pure,
}

fn paths(ty: &Type, steps: &[Step], visit: &mut impl FnMut(&Type, &[Step])) {
    visit(ty, steps);
    let mut descend = |ty: &Type, step| paths(ty, &[steps, &[step]].concat(), visit);
    match ty {
        Type::Array(element, length) => descend(element, Step::Element(Some(*length))),
        Type::Vec(element) | Type::Slice(element) => descend(element, Step::Element(None)),
        Type::Boxed(inner) => descend(inner, Step::Unbox),
        _ => ty.members().into_iter().for_each(|(name, ty)| descend(&ty, Step::Member(name))),
    }
}

impl Generator {
    /// Some place that allows `access`, of a type that is `wanted`.
    pub(super) fn place(
        &mut self,
        access: Access,
        indices: Indices,
        wanted: impl Fn(&Type) -> bool,
    ) -> Option<Place> {
        let mut options = Vec::new();
        for (root, variable) in
            self.variables.iter().enumerate().filter(|(_, it)| it.access >= access)
        {
            // The newest variables are what the statement around is there to try.
            let is_new = root + 2 >= self.variables.len();
            let weight = if is_new || variable.storage != Storage::Owned { 3 } else { 1 };
            paths(&variable.ty, &[], &mut |ty, steps| {
                if wanted(ty) {
                    options.push((weight, (root, ty.clone(), steps.to_vec())));
                }
            });
        }
        if options.is_empty() {
            return None;
        }
        let (root, ty, steps) = self.random.weighted(&options);
        Some(Place { text: self.path(root, &steps, access, indices), ty, root })
    }

    pub(super) fn place_of(&mut self, access: Access, ty: &Type) -> Option<Place> {
        self.place(access, Indices::Any, |other| other == ty)
    }

    fn path(&mut self, root: usize, steps: &[Step], access: Access, indices: Indices) -> String {
        let variable = &self.variables[root];
        let mut text = match steps.first() {
            None | Some(Step::Unbox) => variable.place(),
            Some(_) => variable.base(),
        };
        // Unless all are arrays, Rust has borrowed the root by the time that it works out an index.
        let borrows = |step: &Step| matches!(step, Step::Element(None) | Step::Unbox);
        let access = match access {
            _ if !steps.iter().any(borrows) => Access::Write,
            Access::Write => Access::None,
            _ => Access::Read,
        };
        for step in steps {
            text = match step {
                Step::Member(name) => format!("{text}.{name}"),
                Step::Unbox => format!("(*{text})"),
                Step::Element(length) => {
                    let index = self.borrowing(|this| {
                        this.restrict(root, access);
                        let own_length = (access == Access::Read).then(|| format!("{text}.len()"));
                        this.index(*length, own_length, indices)
                    });
                    format!("{text}[{index}]")
                }
            };
        }
        text
    }

    /// An index that is nearly always in range.
    fn index(
        &mut self,
        length: Option<usize>,
        own_length: Option<String>,
        indices: Indices,
    ) -> String {
        let least = length.unwrap_or(2);
        let own_length = own_length.filter(|_| self.random.percent(50));
        let modulus = own_length.clone().unwrap_or(least.to_string());
        let counter = self.place(Access::Read, Indices::Pure, |ty| matches!(ty, Type::Index(_)));
        match (self.random.below(10), counter, own_length) {
            (0..6, Some(Place { text, ty: Type::Index(limit), .. }), _) if limit <= least => text,
            (0..6, Some(counter), _) => format!("{} % {modulus}", counter.text),
            (0..2, _, Some(length)) => format!("{length} - 1"),
            (6..8, ..) if indices == Indices::Any && self.spend_room() => {
                let ty = self.integer_type();
                format!("({} as u8) as usize % {modulus}", self.value(&ty, 1))
            }
            (8, ..) => format!("black_box({}usize)", self.random.below(least)),
            _ => self.random.below(least).to_string(),
        }
    }

    /// The text of a place that is to be borrowed with `&`, for the rest of a `borrowing` scope.
    /// In an extended program the place may be written meanwhile, and Rust borrows a copy.
    pub(super) fn borrow_shared(&mut self, place: &Place) -> String {
        if !self.is_extended {
            self.restrict(place.root, Access::Read);
            return place.text.clone();
        }
        let copy = if matches!(place.ty, Type::Slice(_)) { ".to_vec()[..]" } else { ".clone()" };
        format!("{}{}", place.text, dual(copy, ""))
    }

    /// `&mut place`, for the rest of a `borrowing` scope.
    pub(super) fn borrow_unique(&mut self, place: &Place) -> String {
        self.restrict(place.root, Access::None);
        format!("&mut {}", place.text)
    }

    /// Some array, `Vec` or slice to read, or a run of its elements.
    pub(super) fn sequence(&mut self, wanted: impl Fn(&Type) -> bool) -> Option<(Place, Type)> {
        let mut place =
            self.place(Access::Read, Indices::Pure, |ty| ty.element().is_some_and(&wanted))?;
        let element = place.ty.element()?.clone();
        if self.random.percent(25) {
            let tail = format!("{}.len() - 2..", place.text);
            place.text += &format!("[{}]", self.random.pick(&["..", "..2", "0..=1", &tail]));
            place.ty = Type::Slice(element.clone().into());
        }
        Some((place, element))
    }

    /// An independent value from a place. An extended program leaves the copy to the compiler.
    pub(super) fn copy(&mut self, place: &Place) -> String {
        let copy = match place.ty.is_copy() {
            true => place.text.clone(),
            false if self.is_extended && self.random.percent(80) => {
                format!("{}{}", place.text, dual(".clone()", ""))
            }
            false => format!("{}.clone()", place.text),
        };
        match &place.ty {
            Type::Tree if self.may_repeat() => format!("prune({copy})"),
            Type::Boxed(inner) if **inner == Type::Tree => format!("Box::new(prune(*{copy}))"),
            _ => copy,
        }
    }
}
