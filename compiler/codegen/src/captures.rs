//! What a closure takes from the function around it.
//!
//! As in Rust, a closure captures places, not whole variables. One that it only reads is captured
//! as a snapshot; one that it changes is captured as a `&mut`, unless the closure is `move`.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use udonc_sema::typed::{BindMode, Body, Closure, ExprId, ExprKind, LocalId, PatId, PatKind, Stmt};
use udonc_sema::{Checked, HostKind, Ty, TyKind};

#[derive(Clone, Debug)]
pub(crate) struct Capture {
    pub(crate) local: LocalId,
    /// Each step, with the type that it starts from.
    pub(crate) path: Vec<(Step, Ty)>,
    pub(crate) ty: Ty,
    pub(crate) by_reference: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Member(u32),
    Deref,
}

impl Capture {
    /// The type of what the closure holds.
    pub(crate) fn held_ty(&self) -> Ty {
        if self.by_reference { Ty::new(TyKind::Mut(self.ty.clone())) } else { self.ty.clone() }
    }

    /// A `move` closure takes the first `&mut` on the way, or else a copy.
    fn moved(mut self) -> Capture {
        if let Some(deref) = self.path.iter().position(|(step, _)| *step == Step::Deref) {
            self.ty = self.path[deref].1.clone();
            self.path.truncate(deref);
        }
        Capture { by_reference: false, ..self }
    }

    /// Takes over the duties of `inner`, if that is a part of this place.
    fn absorb(&mut self, inner: &Capture) -> bool {
        let Some(rest) = inner.path.strip_prefix(&self.path[..]) else { return false };
        let is_behind_reference = rest.iter().any(|(step, _)| *step == Step::Deref);
        self.by_reference |= inner.by_reference && !is_behind_reference;
        true
    }
}

/// For each closure seen, whether calling it may change what it holds.
type Changing = RefCell<FxHashMap<Ty, bool>>;

pub(crate) fn captures(checked: &Checked, closure: &Ty) -> Rc<[Capture]> {
    let TyKind::Closure(owner, expr, generics) = closure.kind() else {
        unreachable!("only closures capture")
    };
    let body = checked.body(*owner).expect("a closure's type comes from a checked body");
    Finder::new(checked, &body, generics, &Changing::default()).closure(*expr).into()
}

/// Whether matching `pat` makes a `&mut` into the place that it is matched against.
pub(crate) fn borrows_subject(body: &Body, pat: PatId) -> bool {
    match &body.pats[pat].kind {
        PatKind::Bind { mode: BindMode::Place, .. } => true,
        PatKind::Deref(_) => false,
        _ => {
            let mut borrows = false;
            body.pats[pat].for_each_child(|child| borrows |= borrows_subject(body, child));
            borrows
        }
    }
}

struct Finder<'a> {
    checked: &'a Checked,
    body: &'a Body,
    generics: &'a [Ty],
    changing: &'a Changing,
    own_locals: FxHashSet<LocalId>,
    found: IndexMap<LocalId, Vec<Capture>>,
}

impl<'a> Finder<'a> {
    fn new(
        checked: &'a Checked,
        body: &'a Body,
        generics: &'a [Ty],
        changing: &'a Changing,
    ) -> Self {
        Finder {
            checked,
            body,
            generics,
            changing,
            own_locals: FxHashSet::default(),
            found: IndexMap::new(),
        }
    }

    fn closure(mut self, expr: ExprId) -> Vec<Capture> {
        if self.visit(expr).is_move {
            let borrowed = std::mem::take(&mut self.found);
            borrowed.into_values().flatten().for_each(|capture| self.add(capture.moved()));
        }
        self.found.into_values().flatten().collect()
    }

    /// Finds the captures as they would be without `move`.
    fn visit(&mut self, expr: ExprId) -> &'a Closure {
        let ExprKind::Closure(closure) = &self.body.exprs[expr].kind else {
            unreachable!("a closure's type names a closure expression")
        };
        closure.params.iter().for_each(|&param| self.declare(param));
        self.expr(closure.body, false);
        closure
    }

    fn is_changed_by_calls(&self, callee: &Ty) -> bool {
        let TyKind::Closure(owner, expr, generics) = callee.kind() else {
            return !matches!(callee.kind(), TyKind::Fn(..));
        };
        if let Some(&is_changed) = self.changing.borrow().get(callee) {
            return is_changed;
        }
        let body = self.checked.body(*owner).expect("a closure's type comes from a checked body");
        let mut finder = Finder::new(self.checked, &body, generics, self.changing);
        finder.visit(*expr);
        let is_changed = finder.found.values().flatten().any(|capture| capture.by_reference);
        self.changing.borrow_mut().insert(callee.clone(), is_changed);
        is_changed
    }

    fn declare(&mut self, pat: PatId) {
        let pat = &self.body.pats[pat];
        if let PatKind::Bind { local, .. } = pat.kind {
            self.own_locals.insert(local);
        }
        pat.for_each_child(|child| self.declare(child));
    }

    fn add(&mut self, mut capture: Capture) {
        if self.own_locals.contains(&capture.local) {
            return;
        }
        let others = self.found.entry(capture.local).or_default();
        if !others.iter_mut().any(|other| other.absorb(&capture)) {
            others.retain(|other| !capture.absorb(other));
            others.push(capture);
        }
    }

    fn expr(&mut self, id: ExprId, is_changed: bool) {
        crate::with_stack(|| match self.path(id) {
            Some(capture) => self.add(Capture { by_reference: is_changed, ..capture }),
            None => self.children(id, is_changed),
        });
    }

    fn children(&mut self, id: ExprId, is_changed: bool) {
        let expr = &self.body.exprs[id];
        let changed = match &expr.kind {
            ExprKind::Closure(_) => {
                let inner =
                    Finder::new(self.checked, self.body, self.generics, self.changing).closure(id);
                return inner.into_iter().for_each(|capture| self.add(capture));
            }
            ExprKind::Block(block) => {
                block.stmts.iter().for_each(|stmt| self.stmt(stmt));
                return block.tail.into_iter().for_each(|tail| self.expr(tail, false));
            }
            ExprKind::Borrow(place)
            | ExprKind::Assign { place, .. }
            | ExprKind::Update { place, .. } => Some(*place),
            ExprKind::CallValue { callee, .. } => {
                self.is_changed_by_calls(&self.ty(*callee)).then_some(*callee)
            }
            ExprKind::Member { base, .. }
            | ExprKind::Element { base, .. }
            | ExprKind::Subslice { base, .. }
            | ExprKind::Indexed { base, .. }
            | ExprKind::AsSlice(base)
            | ExprKind::Upcast(base) => is_changed.then_some(*base),
            ExprKind::Property { base, .. } => {
                (is_changed && !self.is_handle(*base)).then_some(*base)
            }
            ExprKind::Let { pat, value } => self.matched([*pat]).then_some(*value),
            ExprKind::Match { subject, arms, .. } => {
                self.matched(arms.iter().map(|arm| arm.pat)).then_some(*subject)
            }
            _ => None,
        };
        expr.for_each_child(|child| self.expr(child, changed == Some(child)));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Expr(expr) => self.expr(expr, false),
            Stmt::Let { pat, value, otherwise } => {
                let is_borrowed = self.matched([pat]);
                if let Some(value) = value {
                    self.expr(value, is_borrowed);
                }
                if let Some(otherwise) = otherwise {
                    self.expr(otherwise, false);
                }
            }
        }
    }

    /// Declares the patterns' locals, and says whether any borrows the subject.
    fn matched(&mut self, pats: impl IntoIterator<Item = PatId>) -> bool {
        let mut is_borrowed = false;
        for pat in pats {
            self.declare(pat);
            is_borrowed |= borrows_subject(self.body, pat);
        }
        is_borrowed
    }

    /// The place, if it is a local followed by members and derefs, outside any record.
    fn path(&self, id: ExprId) -> Option<Capture> {
        let (base, step) = match self.body.exprs[id].kind {
            ExprKind::Local(local) => {
                let ty = self.ty(id);
                return Some(Capture { local, path: Vec::new(), ty, by_reference: false });
            }
            ExprKind::Member { base, index } => (base, Step::Member(index)),
            ExprKind::Deref(base) => (base, Step::Deref),
            _ => return None,
        };
        let mut capture = self.path(base)?;
        if matches!(capture.ty.kind(), TyKind::Adt(id, _) if self.checked.adt(*id).is_recursive) {
            return None;
        }
        capture.path.push((step, std::mem::replace(&mut capture.ty, self.ty(id))));
        Some(capture)
    }

    fn is_handle(&self, id: ExprId) -> bool {
        matches!(self.ty(id).kind(),
            TyKind::Host(host) if self.checked.host_type(*host).kind == HostKind::Class)
    }

    fn ty(&self, id: ExprId) -> Ty {
        self.checked.instantiate(&self.body.exprs[id].ty, self.generics)
    }
}
