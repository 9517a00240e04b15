//! Proves that traits are implemented, and finds what associated types are.
//!
//! An obligation that cannot be decided yet waits on the variables in it, and is tried again only
//! when one of them is bound, which keeps a body's inference close to linear.

mod explain;
mod instance;
mod normalize;
mod select;
mod table;

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;
use udonc_syntax::Span;

pub(crate) use self::instance::{resolve, reveal, reveal_if_known};
pub(crate) use self::select::Selection;
pub(crate) use self::table::{Table, VarKind};
use crate::db::{Db, ImplId, OrderedMap, Owner, Predicate, TraitId, TraitRef, with_stack};
use crate::display::Printer;
use crate::items::FnId;
use crate::ty::{Generics, Ty, TyKind};
use crate::typed::ExprId;

/// How long a chain of obligations, each needed by the one before, may get.
const MAX_DEPTH: u32 = 200;
/// How many obligations one root may lead to, those tried in passing included.
const MAX_STEPS: u32 = 20_000;

/// What in the source an obligation comes from.
#[derive(Debug)]
pub(crate) struct Cause {
    pub(crate) span: Span,
    pub(crate) reason: Reason,
    steps: Cell<u32>,
}

#[derive(Clone, Debug)]
pub(crate) enum Reason {
    Other,
    /// A bound of this function.
    Bound(FnId),
    /// The symbol and the operands' types.
    Operator(SmolStr, Vec<Ty>),
    Index,
    Loop,
    Try,
}

impl Cause {
    pub(crate) fn new(span: Span, reason: Reason) -> Rc<Cause> {
        Rc::new(Cause { span, reason, steps: 0.into() })
    }

    /// For a question whose failure is not reported.
    pub(crate) fn unplaced() -> Rc<Cause> {
        Cause::new(Span::default(), Reason::Other)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Obligation {
    pub(crate) predicate: Predicate,
    pub(crate) cause: Rc<Cause>,
    pub(crate) depth: u32,
}

impl Obligation {
    fn unplaced(goal: TraitRef) -> Obligation {
        Obligation { predicate: goal.into(), cause: Cause::unplaced(), depth: 0 }
    }
}

pub(crate) struct Failure {
    pub(crate) obligation: Obligation,
    pub(crate) fault: Fault,
}

pub(crate) enum Fault {
    Unimplemented,
    /// The associated type is this, and not what the predicate says.
    Differs(Ty),
    Overflow,
}

enum Outcome {
    Done,
    Stuck,
    Failed(Fault),
}

pub(crate) struct Solver<'a> {
    db: &'a Db,
    pub(crate) table: Table,
    owner: Option<Owner>,
    /// The bounds in force, elaborated and normalised.
    assumptions: Vec<Predicate>,
    /// Whether `impl Trait` results show their types, as they do once checking is over.
    reveals: bool,
    queue: VecDeque<Obligation>,
    stuck: Vec<Option<Obligation>>,
    /// Indexes into `stuck`, by the variable that they wait on.
    waiting: FxHashMap<u32, Vec<usize>>,
    /// How much of the table's log has woken its obligations.
    woken: usize,
    projections: OrderedMap<Ty, Ty>,
    proven: IndexSet<TraitRef, FxBuildHasher>,
    /// The parameters, as a tuple, and the result of each closure in the body being checked.
    pub(crate) closures: FxHashMap<ExprId, (Ty, Ty)>,
    pub(crate) failures: Vec<Failure>,
}

impl<'a> Solver<'a> {
    /// A solver that assumes nothing.
    pub(crate) fn new(db: &'a Db) -> Solver<'a> {
        Solver {
            db,
            table: Table::default(),
            owner: None,
            assumptions: Vec::new(),
            reveals: false,
            queue: VecDeque::new(),
            stuck: Vec::new(),
            waiting: FxHashMap::default(),
            woken: 0,
            projections: OrderedMap::default(),
            proven: IndexSet::default(),
            closures: FxHashMap::default(),
            failures: Vec::new(),
        }
    }

    /// A solver for the inside of `owner`, where `bounds` hold.
    pub(crate) fn assuming(db: &'a Db, owner: Owner, bounds: &[Predicate]) -> Solver<'a> {
        let written = db.elaborate(bounds.iter().cloned());
        let within = |assumptions| Solver { owner: Some(owner), assumptions, ..Solver::new(db) };
        let mut solver = within(written.clone());
        let mut normalised = Vec::new();
        for predicate in written {
            let trait_ref = predicate
                .trait_ref
                .map(|ty| solver.normalize_fully(ty).unwrap_or_else(|| ty.clone()));
            normalised.push(Predicate { trait_ref, ..predicate });
        }
        within(normalised)
    }

    pub(crate) fn printer(&self) -> Printer<'_> {
        Printer { db: self.db, owner: self.owner, table: Some(&self.table) }
    }

    pub(crate) fn fresh_args(&mut self, owner: Owner) -> Generics {
        self.db.generics(owner).names.iter().map(|_| self.table.fresh()).collect()
    }

    /// The arguments of a trait for `own`, with the others unknown.
    pub(crate) fn fresh_trait_ref(&mut self, id: TraitId, own: &Ty) -> TraitRef {
        let others =
            self.db.generics(Owner::Trait(id)).names[1..].iter().map(|_| self.table.fresh());
        TraitRef { id, args: std::iter::once(own.clone()).chain(others).collect() }
    }

    pub(crate) fn require(&mut self, predicate: &Predicate, cause: &Rc<Cause>) {
        self.require_at(predicate, cause, 0);
    }

    /// Requires the bounds of `owner` of `args`.
    pub(crate) fn require_bounds(&mut self, owner: Owner, args: &[Ty], cause: &Rc<Cause>) {
        for predicate in self.db.predicates(owner) {
            self.require(&predicate.substitute(args), cause);
        }
    }

    fn require_at(&mut self, predicate: &Predicate, cause: &Rc<Cause>, depth: u32) {
        let predicate = predicate.map(|ty| self.normalize_at(ty, cause, depth));
        self.queue.push_back(Obligation { predicate, cause: cause.clone(), depth });
    }

    /// Decides every obligation that can be decided. It must not be called inside a probe.
    pub(crate) fn solve(&mut self) {
        loop {
            while let Some(&var) = self.table.log.get(self.woken) {
                self.woken += 1;
                for index in self.waiting.remove(&var).unwrap_or_default() {
                    self.queue.extend(self.stuck[index].take());
                }
            }
            let Some(obligation) = self.queue.pop_front() else { return };
            match self.step(&obligation) {
                Outcome::Done => {}
                Outcome::Stuck => self.suspend(obligation),
                Outcome::Failed(fault) => {
                    let predicate = obligation.predicate.map(|ty| self.table.resolve(ty));
                    if let Some((_, ty)) = &predicate.binding {
                        self.table.poison(ty);
                    }
                    self.failures.push(Failure {
                        obligation: Obligation { predicate, ..obligation },
                        fault,
                    });
                }
            }
        }
    }

    fn suspend(&mut self, obligation: Obligation) {
        for ty in obligation.predicate.trait_ref.args.iter() {
            for var in self.table.vars_in(ty) {
                self.waiting.entry(var).or_default().push(self.stuck.len());
            }
        }
        self.stuck.push(Some(obligation));
    }

    /// The obligations that are still undecided.
    pub(crate) fn undecided(&self) -> impl Iterator<Item = &Obligation> {
        self.stuck.iter().flatten()
    }

    /// What is required of the variable `ty`.
    pub(crate) fn required_of(&self, ty: &Ty) -> Vec<Predicate> {
        let ty = self.table.shallow(ty);
        let TyKind::Infer(var) = ty.kind() else { return Vec::new() };
        let waiting =
            self.waiting.get(var).into_iter().flatten().flat_map(|&index| &self.stuck[index]);
        let predicates = waiting.map(|obligation| &obligation.predicate);
        predicates.filter(|p| self.table.shallow(&p.trait_ref.args[0]) == ty).cloned().collect()
    }

    /// Runs `attempt`, then forgets all that it bound and required.
    pub(crate) fn probe<T>(&mut self, attempt: impl FnOnce(&mut Solver<'a>) -> T) -> T {
        let (mark, projections, proven) =
            (self.table.mark(), self.projections.len(), self.proven.len());
        let queue = std::mem::take(&mut self.queue);
        let result = with_stack(|| attempt(self));
        self.queue = queue;
        self.table.undo(mark);
        self.projections.truncate(projections);
        self.proven.truncate(proven);
        result
    }

    /// Inside a probe: whether all that it has required may hold.
    pub(crate) fn may_all_hold(&mut self) -> bool {
        let mut stuck = Vec::new();
        loop {
            let bound = self.table.log.len();
            while let Some(obligation) = self.queue.pop_front() {
                match self.step(&obligation) {
                    Outcome::Done => {}
                    Outcome::Stuck => stuck.push(obligation),
                    Outcome::Failed(_) => return false,
                }
            }
            if self.table.log.len() == bound {
                return true;
            }
            self.queue.extend(stuck.drain(..));
        }
    }

    pub(crate) fn may_hold(&mut self, trait_ref: &TraitRef) -> bool {
        self.probe(|solver| {
            solver.require(&trait_ref.clone().into(), &Cause::unplaced());
            solver.may_all_hold()
        })
    }

    fn step(&mut self, obligation: &Obligation) -> Outcome {
        let Obligation { predicate, cause, depth } = obligation;
        cause.steps.set(cause.steps.get() + 1);
        if *depth > MAX_DEPTH || cause.steps.get() > MAX_STEPS {
            return Outcome::Failed(Fault::Overflow);
        }
        let goal = predicate.trait_ref.map(|ty| self.table.resolve(ty));
        if goal.args.iter().any(Ty::has_error) {
            goal.args
                .iter()
                .chain(predicate.binding.iter().map(|(_, ty)| ty))
                .for_each(|ty| self.table.poison(ty));
            return Outcome::Done;
        }
        if predicate.binding.is_none() && self.proven.contains(&goal) {
            return Outcome::Done;
        }
        let selection = self.select(&goal, obligation);
        let found = match (selection, &predicate.binding) {
            (Selection::None, _) => return Outcome::Failed(Fault::Unimplemented),
            (Selection::Ambiguous, _) => return Outcome::Stuck,
            (selection, None) => {
                if let Selection::Impl(id, args) = selection {
                    self.require_nested(id, &args, obligation);
                }
                self.proven.insert(goal);
                return Outcome::Done;
            }
            (Selection::Builtin(output), Some(_)) => output,
            (Selection::Assumption, Some((id, _))) => match self.assumed_binding(&goal, *id) {
                Some(ty) => self.normalize_at(&ty, cause, depth + 1),
                None => Ty::new(TyKind::Projection(*id, goal.args)),
            },
            (Selection::Impl(id, args), Some((assoc, _))) => {
                // Only its bounds can settle a parameter that the impl's header does not mention.
                if args.iter().any(|ty| self.table.is_unknown(ty)) {
                    self.require_nested(id, &args, obligation);
                }
                let alias = self.db.impl_members(id).types.get(&self.db[*assoc].decl.name);
                let ty = alias
                    .map_or_else(Ty::error, |&alias| self.db.alias_type(alias).substitute(&args));
                self.normalize_at(&ty, cause, depth + 1)
            }
        };
        match &predicate.binding {
            Some((_, wanted)) if !self.table.unify(wanted, &found) => {
                Outcome::Failed(Fault::Differs(found))
            }
            _ => Outcome::Done,
        }
    }

    fn require_nested(&mut self, id: ImplId, args: &[Ty], parent: &Obligation) {
        for predicate in self.db.predicates(Owner::Impl(id)) {
            self.require_at(&predicate.substitute(args), &parent.cause, parent.depth + 1);
        }
    }
}
