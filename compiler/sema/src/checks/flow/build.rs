//! Builds the graph, with a node for each thing that an expression does to a place.

use std::mem;

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use smol_str::ToSmolStr;
use udonc_syntax::Span;

use super::holding::Holding;
use super::{
    Access, AccessKind, Event, Flow, Node, NodeId, Origin, Place, Purpose, Root, Step, Transfer,
    TransferKind,
};
use crate::checks::lint::{Lint, Report};
use crate::typed::{Body, ExprId, ExprKind, Label};
use crate::{Checked, FnId, HostKind, Ty, TyKind};

/// The nodes that the next one follows. It is empty in code that cannot run.
pub(super) type Frontier = Vec<NodeId>;

pub(super) struct Builder<'a> {
    pub(super) flow: Flow<'a>,
    pub(super) frontier: Frontier,
    pub(super) closure: Option<ExprId>,
    pub(super) holding: Holding<'a>,
    pub(super) targets: FxHashMap<Label, Target>,
    /// The expression that last ended a path, until it has been reported.
    pub(super) divergence: Option<Span>,
    /// Each statement that starts a run of unreachable code, with the cause.
    pub(super) unreachable: Vec<(Span, Span)>,
}

/// A loop or labelled block.
pub(super) struct Target {
    pub(super) expr: ExprId,
    pub(super) head: NodeId,
    pub(super) breaks: Frontier,
}

impl<'a> Flow<'a> {
    pub(crate) fn of(
        checked: &'a Checked,
        function: FnId,
        body: &'a Body,
        report: &mut Report,
    ) -> Flow<'a> {
        let (bindings, by_root) = (ArenaMap::default(), FxHashMap::default());
        let mut builder = Builder {
            flow: Flow { checked, body, nodes: Vec::new(), bindings, by_root },
            frontier: Vec::new(),
            closure: None,
            holding: Holding::new(checked),
            targets: FxHashMap::default(),
            divergence: None,
            unreachable: Vec::new(),
        };
        builder.frontier = vec![builder.emit(Event::Entry)];
        let declared = &checked.function(function).params;
        for (index, &param) in body.params.iter().enumerate() {
            let is_lent = declared.get(index).is_some_and(|param| param.is_lent);
            builder.bind_fresh(param, Origin::Parameter { is_lent });
        }
        builder.value(body.value);
        for (span, cause) in builder.unreachable {
            report.warn(Lint::UNREACHABLE_CODE, span, "unreachable code", |warning| {
                warning.with_secondary(cause, "nothing after this runs")
            });
        }
        builder.flow
    }
}

impl Builder<'_> {
    pub(super) fn emit(&mut self, event: Event) -> NodeId {
        let id = self.flow.nodes.len();
        let closure = self.closure;
        let node = Node { event, successors: Vec::new(), predecessors: Vec::new(), closure };
        if let Some(root) = node.root() {
            self.flow.by_root.entry(root).or_default().push(id);
        }
        self.flow.nodes.push(node);
        if !self.frontier.is_empty() {
            self.jump(id);
            self.frontier.push(id);
        }
        id
    }

    fn jump(&mut self, to: NodeId) {
        for from in self.frontier.drain(..) {
            self.flow.nodes[from].successors.push(to);
            self.flow.nodes[to].predecessors.push(from);
        }
    }

    pub(super) fn merge(&mut self, other: Frontier) {
        self.frontier.extend(other);
        self.frontier.sort_unstable();
        self.frontier.dedup();
    }

    pub(super) fn access(&mut self, place: Place, kind: AccessKind, span: Span) {
        self.emit(Event::Access(Access { place, kind, span, is_capture: false }));
    }

    pub(super) fn transfer(&mut self, from: Place, to: Place, kind: TransferKind) {
        self.emit(Event::Transfer(Transfer { from, to, kind }));
    }

    /// Evaluates an expression. If its type may hold a `&mut`, gives the place that has its value.
    pub(super) fn value(&mut self, id: ExprId) -> Option<Place> {
        let expr = &self.flow.body.exprs[id];
        let was_reachable = !self.frontier.is_empty();
        self.evaluate(id);
        if expr.ty.is_never() {
            self.frontier.clear();
        }
        if was_reachable && self.frontier.is_empty() {
            self.divergence = Some(expr.span);
        }
        self.holding.may_hold(&expr.ty).then(|| Root::Temporary(id).into())
    }

    fn evaluate(&mut self, id: ExprId) {
        let expr = &self.flow.body.exprs[id];
        let result = Root::Temporary(id);
        match &expr.kind {
            _ if is_place(&expr.kind) => {
                let place = self.place(id);
                self.start_value(id);
                self.read(place, &expr.ty, result, expr.span);
            }
            ExprKind::Borrow(target) => {
                self.borrow_expr(*target, result, Purpose::Unknown, expr.span)
            }
            ExprKind::Assign { place, value } => {
                let (value, place) = (self.value(*value), self.place(*place));
                self.access(place.clone(), AccessKind::Assign, expr.span);
                if let Some(value) = value {
                    self.transfer(value, place, TransferKind::Copy);
                }
            }
            ExprKind::Update { place, value, .. } => {
                self.value(*value);
                let place = self.place(*place);
                self.access(place, AccessKind::Update, expr.span);
            }
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Let { .. } => {
                let otherwise = self.condition(id);
                self.merge(otherwise);
            }
            ExprKind::Tuple(items) => {
                let step = |index: usize| Step::Member(index.to_smolstr());
                self.aggregate(
                    id,
                    items.iter().enumerate().map(|(i, &item)| (Some(step(i)), item)),
                );
            }
            ExprKind::Construct { variant, members, base } => {
                let step = |index| {
                    Some(Step::Member(self.flow.checked.member_name(&expr.ty, *variant, index)))
                };
                let parts: Vec<_> = members.iter().map(|&(i, value)| (step(i), value)).collect();
                self.aggregate(id, parts);
                base.iter().for_each(|&base| self.read_rest(base, members));
            }
            ExprKind::Array(items) => {
                let parts = items.iter().enumerate();
                self.aggregate(id, parts.map(|(i, &item)| (Some(Step::Position(i)), item)));
            }
            ExprKind::Call { callee, args, .. } => self.call(id, *callee, args),
            ExprKind::CallValue { callee, args } => self.call_value(id, *callee, args),
            ExprKind::Closure(closure) => self.closure(id, closure),
            ExprKind::Block(block) => self.block(id, block),
            ExprKind::If { condition, then, otherwise } => {
                let if_false = self.condition(*condition);
                self.deliver(*then, id);
                let after_then = mem::replace(&mut self.frontier, if_false);
                otherwise.iter().for_each(|&otherwise| self.deliver(otherwise, id));
                self.merge(after_then);
            }
            ExprKind::Match { subject, arms, source } => self.arms(id, *subject, arms, *source),
            ExprKind::Loop { label, body } => self.labelled(id, *label, |this, head| {
                this.value(*body);
                this.jump(head);
            }),
            ExprKind::Break { label, value } => {
                let target = self.targets[label].expr;
                value.iter().for_each(|&value| self.deliver(value, target));
                let leaving = mem::take(&mut self.frontier);
                self.targets.entry(*label).and_modify(|target| target.breaks.extend(leaving));
            }
            ExprKind::Continue { label } => self.jump(self.targets[label].head),
            ExprKind::Return(value) => {
                if let Some(value) = value {
                    self.value(*value);
                }
                self.frontier.clear();
            }
            _ => {
                let mut parts = Vec::new();
                expr.for_each_child(|child| parts.push((None, child)));
                self.aggregate(id, parts);
            }
        }
    }

    /// Starts the temporary of an expression, if it needs one.
    pub(super) fn start_value(&mut self, id: ExprId) -> bool {
        let holds = self.holding.may_hold(&self.flow.body.exprs[id].ty);
        if holds {
            self.emit(Event::Start(Root::Temporary(id)));
        }
        holds
    }

    /// Evaluates the parts of `id`, and then puts each where its step says.
    fn aggregate(&mut self, id: ExprId, parts: impl IntoIterator<Item = (Option<Step>, ExprId)>) {
        let held: Vec<_> =
            parts.into_iter().filter_map(|(step, part)| Some((step, self.value(part)?))).collect();
        self.start_value(id);
        for (step, part) in held {
            let to = Place { root: Root::Temporary(id), steps: step.into_iter().collect() };
            self.transfer(part, to, TransferKind::Copy);
        }
    }

    /// Evaluates `value` as the result of `id`.
    pub(super) fn deliver(&mut self, value: ExprId, id: ExprId) {
        self.aggregate(id, [(None, value)]);
    }

    /// Reads the members that `..base` supplies.
    fn read_rest(&mut self, base: ExprId, written: &[(u32, ExprId)]) {
        let (place, expr) = (self.place(base), &self.flow.body.exprs[base]);
        self.access(place.clone(), AccessKind::Mention, expr.span);
        let TyKind::Adt(adt, _) = expr.ty.kind() else { return };
        for (index, member) in (0..).zip(&self.flow.checked.adt(*adt).variants[0].members) {
            if written.iter().all(|&(other, _)| other != index) {
                let member = place.then(Step::Member(member.name.clone()));
                self.access(member, AccessKind::Read, expr.span);
            }
        }
    }

    /// Reads `place` into `holder`, which has been started.
    pub(super) fn read(&mut self, place: Place, ty: &Ty, holder: Root, span: Span) {
        match ty.kind() {
            TyKind::Mut(_) => {
                self.access(place.then(Step::Deref), AccessKind::Alias { holder }, span)
            }
            _ => self.access(place.clone(), AccessKind::Read, span),
        }
        if self.holding.may_hold(ty) {
            self.transfer(place, holder.into(), TransferKind::Copy);
        }
    }

    pub(super) fn borrow_expr(
        &mut self,
        target: ExprId,
        holder: Root,
        purpose: Purpose,
        span: Span,
    ) {
        let forwards = matches!(self.flow.body.exprs[target].ty.kind(), TyKind::Mut(_));
        let place = self.place(target);
        self.borrow(place, holder, if forwards { Purpose::Forward } else { purpose }, span);
    }

    pub(super) fn borrow(&mut self, place: Place, holder: Root, purpose: Purpose, span: Span) {
        self.emit(Event::Start(holder));
        self.access(place.clone(), AccessKind::Borrow { holder, purpose }, span);
        self.transfer(place, holder.into(), TransferKind::Borrow);
    }

    /// Evaluates what it takes to find a place, without touching the place.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let exprs = &self.flow.body.exprs;
        match &exprs[id].kind {
            ExprKind::Local(local) => Root::Local(*local).into(),
            ExprKind::Field(field) => Root::Field(*field).into(),
            ExprKind::Constant(constant, _) => Root::Constant(*constant).into(),
            ExprKind::Member { base, index } => self
                .place(*base)
                .then(Step::Member(self.flow.checked.member_name(&exprs[*base].ty, 0, *index))),
            ExprKind::Element { base, index }
            | ExprKind::Indexed { base, index }
            | ExprKind::Subslice { base, range: index } => {
                let base = self.container(*base);
                self.value(*index);
                base.then(Step::Element)
            }
            ExprKind::AsSlice(base) => self.place(*base),
            ExprKind::Deref(base) => self.place(*base).then(Step::Deref),
            ExprKind::RemoteField { base, field } => self
                .container(*base)
                .then(Step::Member(self.flow.checked.field(*field).name.clone())),
            ExprKind::Property { base, getter, setter } => {
                let getter = self.flow.checked.function(*getter);
                let name = getter.name.rsplit(':').next().unwrap_or_default().into();
                self.container(*base).then(Step::Property { name, has_setter: setter.is_some() })
            }
            _ => {
                self.value(id);
                Root::Temporary(id).into()
            }
        }
    }

    /// The place of something with properties or elements. Those of a handle are the host's.
    fn container(&mut self, id: ExprId) -> Place {
        match self.flow.body.exprs[id].ty.kind() {
            TyKind::Host(host) if self.flow.checked.host_type(*host).kind == HostKind::Class => {
                self.value(id);
                Place::from(Root::Temporary(id)).then(Step::Deref)
            }
            _ => self.place(id),
        }
    }
}

fn is_place(kind: &ExprKind) -> bool {
    matches!(
        kind,
        ExprKind::Local(_)
            | ExprKind::Field(_)
            | ExprKind::Member { .. }
            | ExprKind::Element { .. }
            | ExprKind::Subslice { .. }
            | ExprKind::Indexed { .. }
            | ExprKind::AsSlice(_)
            | ExprKind::Deref(_)
            | ExprKind::Property { .. }
            | ExprKind::RemoteField { .. }
    )
}
