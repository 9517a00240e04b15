//! Values and places as lowering sees them: one [`Part`] or [`Cell`] per leaf of the layout.

use std::rc::Rc;

use udonc_ir::{Bounds, GlobalId, ValueId};
use udonc_sema::FnId;
use udonc_syntax::SmolStr;

use super::variable::Local;
use crate::rep::Rep;

pub(super) type Parts = Vec<Part>;
pub(super) type Place = Vec<Cell>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    Value(ValueId),
    /// A `&mut`. It names no place in a variant that is not there.
    Reference(Option<Rc<Place>>),
}

/// Where one leaf lives. The values in it were computed when the place was named.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Local(Local),
    Global(GlobalId),
    /// Never assigned.
    Fixed(Part),
    /// With `Bounds::Checked`, the index has yet to be checked.
    Element {
        array: Rc<Cell>,
        index: ValueId,
        bounds: Bounds,
    },
    /// A field of a recursive type's record.
    Boxed {
        record: Rc<Cell>,
        position: u32,
        rep: Rep,
    },
    Property {
        base: Rc<Cell>,
        getter: FnId,
        setter: Option<FnId>,
    },
    /// The tag of an `Option` that is held as one nullable slot: that of the next cell.
    Validity,
    /// The same for an array of them: a `bool` for each element of the next cell.
    Validities,
    /// A variable of another behaviour.
    Remote {
        behaviour: ValueId,
        cell: Rc<RemoteCell>,
    },
    /// What a `&mut` names depends on the way that control came.
    Choice {
        condition: ValueId,
        then: Rc<Cell>,
        otherwise: Rc<Cell>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct RemoteCell {
    pub(super) symbol: SmolStr,
    pub(super) rep: Rep,
    /// The event that tells the behaviour of a write.
    pub(super) notice: Option<SmolStr>,
    /// Whether the behaviour may be the running one.
    pub(super) may_be_own: bool,
}

/// What a cell is a part of, for telling whether two overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    Local(Local),
    Global(GlobalId),
}

/// The way from a root to some storage.
#[derive(Clone)]
pub(super) struct Path {
    pub(super) root: Root,
    /// A record's position, or (`None`) some element of an array.
    steps: Vec<Option<u32>>,
}

impl Path {
    fn to(root: Root) -> Path {
        Path { root, steps: Vec::new() }
    }

    pub(super) fn overlaps(&self, other: &Path) -> bool {
        self.root == other.root && self.steps.iter().zip(&other.steps).all(|(a, b)| a == b)
    }
}

impl Part {
    pub(super) fn reference(place: Place) -> Part {
        Part::Reference(Some(Rc::new(place)))
    }

    pub(super) fn value(&self) -> ValueId {
        match self {
            Part::Value(value) => *value,
            Part::Reference(_) => unreachable!("the layout says that this leaf is a slot"),
        }
    }

    fn map_values(&self, map: &mut impl FnMut(ValueId) -> ValueId) -> Part {
        match self {
            Part::Value(value) => Part::Value(map(*value)),
            Part::Reference(None) => Part::Reference(None),
            Part::Reference(Some(place)) => Part::reference(map_values(place, map)),
        }
    }
}

pub(super) fn single(value: ValueId) -> Parts {
    vec![Part::Value(value)]
}

pub(super) fn fixed(parts: Parts) -> Place {
    parts.into_iter().map(Cell::Fixed).collect()
}

/// The given leaves of a value or a place.
pub(super) fn select<T: Clone>(all: &[T], leaves: &[usize]) -> Vec<T> {
    leaves.iter().map(|&leaf| all[leaf].clone()).collect()
}

/// Replaces the given leaves of a value or a place.
pub(super) fn scatter<T>(all: &mut [T], leaves: &[usize], member: Vec<T>) {
    for (&leaf, item) in leaves.iter().zip(member) {
        all[leaf] = item;
    }
}

/// The same place with each of its run-time values replaced, in a fixed order.
pub(super) fn map_values(place: &[Cell], map: &mut impl FnMut(ValueId) -> ValueId) -> Place {
    place.iter().map(|cell| cell.map_values(map)).collect()
}

/// The condition and the two places, if every cell of `place` is a choice on that one condition.
pub(super) fn split_choice(place: &[Cell]) -> Option<(ValueId, [Place; 2])> {
    let Cell::Choice { condition: first, .. } = place.first()? else { return None };
    let sides = |cell: &Cell| match cell {
        Cell::Choice { condition, then, otherwise } if condition == first => {
            Some((Cell::clone(then), Cell::clone(otherwise)))
        }
        _ => None,
    };
    let places: (Place, Place) = place.iter().map(sides).collect::<Option<_>>()?;
    Some((*first, places.into()))
}

impl Cell {
    pub(super) fn of(value: ValueId) -> Cell {
        Cell::Fixed(Part::Value(value))
    }

    pub(super) fn global(&self) -> Option<GlobalId> {
        if let Cell::Global(global) = self { Some(*global) } else { None }
    }

    pub(super) fn may_be_fixed(&self) -> bool {
        match self {
            Cell::Choice { then, otherwise, .. } => then.may_be_fixed() || otherwise.may_be_fixed(),
            _ => matches!(self, Cell::Fixed(_)),
        }
    }

    /// Whether another behaviour or the host keeps it.
    pub(super) fn is_outside(&self) -> bool {
        match self {
            Cell::Remote { .. } => true,
            Cell::Property { base, .. } if matches!(**base, Cell::Fixed(_)) => true,
            Cell::Element { array: parent, .. }
            | Cell::Boxed { record: parent, .. }
            | Cell::Property { base: parent, .. } => parent.is_outside(),
            Cell::Choice { then, otherwise, .. } => then.is_outside() || otherwise.is_outside(),
            _ => false,
        }
    }

    pub(super) fn element(&self, index: ValueId, bounds: Bounds) -> Cell {
        match self {
            Cell::Validities => Cell::Validity,
            _ if self.is_derived() => self.map_parents(&mut |it| it.element(index, bounds)),
            _ => Cell::Element { array: Rc::new(self.clone()), index, bounds },
        }
    }

    /// Whether it may be worked out from the next cell, and so is read and written with it.
    pub(super) fn is_derived(&self) -> bool {
        match self {
            Cell::Choice { then, otherwise, .. } => then.is_derived() || otherwise.is_derived(),
            _ => matches!(self, Cell::Validity | Cell::Validities),
        }
    }

    /// The same cell, with its indexes taken to be in range.
    pub(super) fn checked(&self) -> Cell {
        match self {
            Cell::Element { array, index, .. } => Cell::Element {
                array: array.checked().into(),
                index: *index,
                bounds: Bounds::Known,
            },
            _ => self.map_parents(&mut Cell::checked),
        }
    }

    pub(super) fn is_unchecked(&self) -> bool {
        match self {
            Cell::Element { bounds: Bounds::Checked, .. } => true,
            Cell::Element { array: parent, .. }
            | Cell::Boxed { record: parent, .. }
            | Cell::Property { base: parent, .. } => parent.is_unchecked(),
            _ => false,
        }
    }

    /// The storage that the cell may be in.
    pub(super) fn paths(&self) -> Vec<Path> {
        let below = |parent: &Cell, step| {
            let mut paths = parent.paths();
            paths.iter_mut().for_each(|path| path.steps.push(step));
            paths
        };
        match self {
            Cell::Local(local) => vec![Path::to(Root::Local(*local))],
            Cell::Global(global) => vec![Path::to(Root::Global(*global))],
            Cell::Fixed(_) | Cell::Validity | Cell::Validities | Cell::Remote { .. } => Vec::new(),
            Cell::Element { array, .. } => below(array, None),
            Cell::Boxed { record, position, .. } => below(record, Some(*position)),
            Cell::Property { base, .. } => base.paths(),
            Cell::Choice { then, otherwise, .. } => [then.paths(), otherwise.paths()].concat(),
        }
    }

    fn map_values(&self, map: &mut impl FnMut(ValueId) -> ValueId) -> Cell {
        let mut cell = self.map_parents(&mut |parent| parent.map_values(map));
        match &mut cell {
            Cell::Fixed(part) => *part = part.map_values(map),
            Cell::Element { index: value, .. }
            | Cell::Remote { behaviour: value, .. }
            | Cell::Choice { condition: value, .. } => {
                *value = map(*value);
            }
            _ => {}
        }
        cell
    }

    pub(super) fn map_parents(&self, map: &mut dyn FnMut(&Cell) -> Cell) -> Cell {
        let mut cell = self.clone();
        match &mut cell {
            Cell::Element { array: parent, .. }
            | Cell::Boxed { record: parent, .. }
            | Cell::Property { base: parent, .. } => *parent = map(parent).into(),
            Cell::Choice { then, otherwise, .. } => {
                *then = map(then).into();
                *otherwise = map(otherwise).into();
            }
            _ => {}
        }
        cell
    }
}
