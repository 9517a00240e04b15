//! A body as a graph of what happens to its places, in the order of evaluation.
//!
//! A closure's body is a graph of its own among the same nodes. Where the closure is made, its
//! parent has one access for each that the body makes to a captured local. Code that cannot run has
//! nodes but no edges.

mod bindings;
mod build;
mod calls;
mod control;
mod holding;
mod place;

use std::collections::BTreeSet;

use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};
use udonc_syntax::Span;

pub(super) use self::place::{Place, Root, Step};
use crate::items::FnId;
use crate::typed::{Body, ExprId, LocalId, PatId};
use crate::{Checked, Ty};

pub(super) type NodeId = usize;

pub(super) struct Flow<'a> {
    pub(super) checked: &'a Checked,
    pub(super) body: &'a Body,
    pub(super) nodes: Vec<Node>,
    bindings: ArenaMap<LocalId, Binding>,
    /// The nodes that start, access or read from each root, in order.
    by_root: FxHashMap<Root, Vec<NodeId>>,
}

pub(super) struct Node {
    pub(super) event: Event,
    pub(super) successors: Vec<NodeId>,
    pub(super) predecessors: Vec<NodeId>,
    /// The innermost closure that the node is in.
    pub(super) closure: Option<ExprId>,
}

pub(super) enum Event {
    /// The start of a function, closure or loop.
    Entry,
    /// The root begins a new life, in which it has nothing to do with its last.
    Start(Root),
    Access(Access),
    Transfer(Transfer),
    /// A function is called, with its arguments in use.
    Call {
        call: ExprId,
        callee: FnId,
    },
}

#[derive(Clone)]
pub(super) struct Access {
    pub(super) place: Place,
    pub(super) kind: AccessKind,
    pub(super) span: Span,
    /// Whether it stands for an access in a closure's body.
    pub(super) is_capture: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AccessKind {
    /// The place is named, but its value does not matter: `let _ = x`.
    Mention,
    Read,
    /// The place is called, which may change a closure.
    Call,
    /// The `&mut` that names the place is copied to `holder`, perhaps only to be read through.
    Alias {
        holder: Root,
    },
    Assign,
    /// `+=` and its like.
    Update,
    /// `holder` gets a `&mut` to the place.
    Borrow {
        holder: Root,
        purpose: Purpose,
    },
}

/// What is known about the use of a `&mut`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Unknown,
    /// The place holds a `&mut` itself, and it may be only the place behind that which changes.
    Forward,
    /// It is the receiver of a function with no result, which in the library does nothing else.
    Change {
        by_library: bool,
    },
}

/// The `&mut`s in one place get into another.
pub(super) struct Transfer {
    pub(super) from: Place,
    pub(super) to: Place,
    pub(super) kind: TransferKind,
}

pub(super) enum TransferKind {
    /// `to` has the shape of `from`.
    Copy,
    /// `to` is a `&mut` to `from`.
    Borrow,
    /// `to` is this closure.
    Capture(ExprId),
    /// `to` is a call's result, of type `ty`. Unless `keeps_path`, it does not keep the `&mut`s
    /// that lead to `from`.
    Result { ty: Ty, keeps_path: bool },
}

pub(super) struct Binding {
    pub(super) pat: PatId,
    pub(super) origin: Origin,
    /// Whether it is written as the bare name of a member, as in `Point { x, .. }`.
    pub(super) is_shorthand: bool,
    pub(super) closure: Option<ExprId>,
}

/// Where a local gets its first value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// `let x;`
    Deferred,
    Parameter {
        is_lent: bool,
    },
    /// The pattern of a `for`.
    Item,
    /// An element or a behaviour's field, or a part of one, which lives on beside the copy.
    Stored,
    Other,
}

impl AccessKind {
    pub(super) fn changes(self) -> bool {
        matches!(self, AccessKind::Assign | AccessKind::Update | AccessKind::Borrow { .. })
    }
}

impl Access {
    /// Whether it gives its root a whole new value.
    pub(super) fn replaces_root(&self) -> bool {
        self.kind == AccessKind::Assign && self.place.steps.is_empty()
    }
}

impl Node {
    pub(super) fn access(&self) -> Option<&Access> {
        match &self.event {
            Event::Access(access) => Some(access),
            _ => None,
        }
    }

    fn root(&self) -> Option<Root> {
        match &self.event {
            Event::Entry | Event::Call { .. } => None,
            Event::Start(root) => Some(*root),
            Event::Access(access) => Some(access.place.root),
            Event::Transfer(transfer) => Some(transfer.from.root),
        }
    }

    /// Whether nothing is left of the value that `root` had before.
    pub(super) fn ends(&self, root: Root) -> bool {
        self.root() == Some(root)
            && (matches!(self.event, Event::Start(_))
                || self.access().is_some_and(Access::replaces_root))
    }
}

impl Flow<'_> {
    fn nodes_of(&self, root: Root) -> impl Iterator<Item = NodeId> {
        self.by_root.get(&root).into_iter().flatten().copied()
    }

    /// Where the local is bound or declared.
    pub(super) fn starts(&self, local: LocalId) -> impl Iterator<Item = NodeId> {
        self.nodes_of(Root::Local(local))
            .filter(|&id| matches!(self.nodes[id].event, Event::Start(_)))
    }

    pub(super) fn accesses(&self, root: Root) -> impl Iterator<Item = (NodeId, &Access)> {
        self.nodes_of(root).filter_map(|id| Some((id, self.nodes[id].access()?)))
    }

    /// The locals that the user wrote.
    pub(super) fn named_locals(&self) -> impl Iterator<Item = (LocalId, &Binding)> {
        self.bindings.iter().filter(|(local, _)| !self.body.locals[*local].name.is_empty())
    }

    /// The first access in the source to the value that `root` has after `from`, among those that
    /// `wanted` accepts. An assignment that replaces the value is the last access on its path.
    pub(super) fn next_access(
        &self,
        from: NodeId,
        root: Root,
        wanted: impl Fn(&Access) -> bool,
    ) -> Option<&Access> {
        let mut seen = FxHashSet::default();
        let mut pending: BTreeSet<NodeId> = self.nodes[from].successors.iter().copied().collect();
        while let Some(id) = pending.pop_first() {
            let node = &self.nodes[id];
            let found = node.access().filter(|it| it.place.root == root && wanted(it));
            if found.is_some() {
                return found;
            }
            if !node.ends(root) {
                pending.extend(node.successors.iter().filter(|&&next| seen.insert(next)));
            }
        }
        None
    }

    /// The nodes after which the value of `root` may still reach an access that `counts` accepts.
    pub(super) fn live_after(
        &self,
        root: Root,
        counts: impl Fn(&Node) -> bool,
    ) -> FxHashSet<NodeId> {
        let is_use = |&id: &NodeId| !self.nodes[id].ends(root) && counts(&self.nodes[id]);
        let mut pending: Vec<NodeId> = self.nodes_of(root).filter(is_use).collect();
        let mut live = FxHashSet::default();
        while let Some(id) = pending.pop() {
            for &before in &self.nodes[id].predecessors {
                if live.insert(before) && !self.nodes[before].ends(root) {
                    pending.push(before);
                }
            }
        }
        live
    }

    /// The place as the user might write it.
    pub(super) fn describe(&self, place: &Place) -> String {
        let mut text = match place.root {
            Root::Local(local) => self.body.locals[local].name.to_string(),
            Root::Field(field) => self.checked.field(field).name.to_string(),
            Root::Constant(constant) => self.checked.function(constant).name.to_string(),
            Root::Temporary(_) | Root::Argument(_) => String::new(),
        };
        if text.is_empty() {
            text.push('_');
        }
        for step in &place.steps {
            match step {
                Step::Member(name) | Step::Property { name, .. } => text.extend([".", name]),
                Step::Element | Step::Position(_) => text.push_str("[_]"),
                Step::Deref => {}
            }
        }
        if place.steps == [Step::Deref] { format!("*{text}") } else { text }
    }
}
