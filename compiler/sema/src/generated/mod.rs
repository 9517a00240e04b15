//! The bodies that nobody wrote: derives, constructors used as functions, and what the host runs
//! for an entry or for `main`.

mod derived;

use std::rc::Rc;

use udonc_syntax::Span;

use crate::db::{Db, ImplId, Origin, Owner};
use crate::infer::CheckedBody;
use crate::items::FnId;
use crate::tree::Tree;
use crate::ty::{Ty, TyKind};
use crate::typed::*;

pub(crate) fn body(db: &Db, id: FnId) -> CheckedBody {
    let (function, span) = (db.function(id), db[id].decl.span);
    let mut tree = Tree::new(db);
    let (params, pats) =
        function.params.iter().map(|param| tree.temporary(param.ty.clone(), span)).unzip();
    let mut generator = Generator { db, tree, span, params, result: function.result.clone() };
    let value = match (db[id].origin, db[id].parent) {
        (Origin::Constructor(_, variant), _) => {
            let args = (0..generator.params.len()).map(|index| generator.param(index)).collect();
            generator.construct(variant, args)
        }
        (Origin::Entry(target, within), _) => generator.enter(id, target, within),
        (Origin::Main(main), _) => generator.call_main(main),
        (Origin::Derived(derive, _), Some(Owner::Impl(within))) => {
            match db.impl_self_type(within).kind() {
                TyKind::Adt(adt, _) => generator.derived(derive, *adt),
                _ => generator.for_host_enum(derive),
            }
        }
        _ => unreachable!("any other function is written"),
    };
    CheckedBody::new(Rc::new(generator.tree.finish(pats, value)), generator.result)
}

struct Generator<'a> {
    db: &'a Db,
    tree: Tree<'a>,
    span: Span,
    params: Vec<LocalId>,
    result: Ty,
}

impl Generator<'_> {
    fn param(&mut self, index: usize) -> ExprId {
        self.tree.local(self.params[index])
    }

    fn expr(&mut self, kind: ExprKind, ty: Ty) -> ExprId {
        self.tree.expr(kind, ty, self.span)
    }

    fn construct(&mut self, variant: u32, members: Vec<ExprId>) -> ExprId {
        let members = (0..).zip(members).collect();
        self.expr(ExprKind::Construct { variant, members, base: None }, self.result.clone())
    }

    fn enter(&mut self, id: FnId, target: FnId, within: Option<ImplId>) -> ExprId {
        let (db, span) = (self.db, self.span);
        let own = within.map(|within| db.impl_self_type(within));
        let written =
            within.and_then(|within| db.impl_members(within).function(&db[target].decl.name));
        let (callee, generics) = match (written, db[target].origin) {
            (Some(written), _) => (written, Vec::new()),
            (None, Origin::TraitItem(Some(default))) => (default, Vec::from_iter(own.clone())),
            _ => (target, Vec::new()),
        };
        let mut args: Vec<_> = (0..self.params.len()).map(|index| self.param(index)).collect();
        if let Some(own) = own.filter(|_| db.function(callee).takes_self()) {
            let this = self.tree.expr(ExprKind::This, own, span);
            let is_borrowed = matches!(db.function(callee).params[0].ty.kind(), TyKind::Mut(_));
            args.insert(0, if is_borrowed { self.tree.borrow(this) } else { this });
        }
        let call = self.tree.call(callee, &generics, args, span);
        if !db.waits(callee) {
            return call;
        }
        let (task, unit) = (self.tree.spawn(id, call), self.tree.unit(span));
        self.tree.block(vec![Stmt::Expr(task)], unit, span)
    }

    fn call_main(&mut self, main: FnId) -> ExprId {
        let span = self.span;
        let outcome = self.tree.call(main, &[], Vec::new(), span);
        let ty = self.tree.ty(outcome);
        let error_type =
            self.db.as_lang(&ty, "Result").expect("this `main` gives a `Result`")[1].clone();
        let (error, binding) = self.tree.temporary(error_type, span);
        let error = self.tree.local(error);
        let parts = vec![self.tree.string("Error: ", span), self.tree.debug_text(error)];
        let message = self.tree.concat(parts, span);
        let arms = vec![
            (self.tree.variant_pat(&ty, "Ok", None, span), self.tree.unit(span)),
            (
                self.tree.variant_pat(&ty, "Err", Some(binding), span),
                self.tree.call_lang("panic", &[], vec![message], span),
            ),
        ];
        self.tree.match_on(outcome, arms, Ty::unit(), span)
    }
}
