//! Places as the checks compare them: a root and a path.

use smol_str::SmolStr;

use crate::items::{FieldId, FnId};
use crate::typed::{ExprId, LocalId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) root: Root,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    Local(LocalId),
    Field(FieldId),
    Constant(FnId),
    /// The value of an expression.
    Temporary(ExprId),
    /// A `&mut` argument, which leaves its place free to be read until the call begins.
    Argument(ExprId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Member(SmolStr),
    Property {
        name: SmolStr,
        has_setter: bool,
    },
    /// Any element, or run of elements.
    Element,
    /// The part of a sequence that a pattern's subpattern with this number matches.
    Position(usize),
    /// Through a `&mut` or a handle.
    Deref,
}

impl From<Root> for Place {
    fn from(root: Root) -> Place {
        Place { root, steps: Vec::new() }
    }
}

impl Place {
    pub(crate) fn then(&self, step: Step) -> Place {
        self.joined(&[step])
    }

    pub(crate) fn joined(&self, steps: &[Step]) -> Place {
        Place { root: self.root, steps: [&self.steps, steps].concat() }
    }

    /// Whether one of the two may be, or be inside, the other.
    pub(crate) fn overlaps(&self, other: &Place) -> bool {
        let may_meet = |(a, b): (&Step, &Step)| a == b || [a, b].contains(&&Step::Element);
        self.root == other.root && self.steps.iter().zip(&other.steps).all(may_meet)
    }

    /// The path from `outer` to this place, if it is `outer` or inside it.
    pub(crate) fn within(&self, outer: &Place) -> Option<&[Step]> {
        self.steps.get(outer.steps.len()..).filter(|_| self.overlaps(outer))
    }

    /// Whether the place lies outside its root, so that changing it leaves the root as it is.
    pub(crate) fn is_indirect(&self) -> bool {
        self.steps.contains(&Step::Deref)
    }
}
