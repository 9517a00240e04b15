//! `this`, handles to behaviours, and `send!`.

use udonc_syntax::ast::{self, ExprKind as Written, ItemKind};
use udonc_syntax::{Diagnostic, Span};

use super::Infer;
use crate::db::{Decl, Namespace, Origin, Owner, Res};
use crate::items::FnId;
use crate::ty::{Ty, TyKind};
use crate::typed::*;

// The numbers of `NetworkEventTarget`.
const TO_ALL: i128 = 0;
pub(crate) const TO_OWNER: i128 = 1;
const TO_OTHERS: i128 = 2;
pub(crate) const TO_ME: i128 = 3;

impl Infer<'_> {
    pub(super) fn this(&mut self, span: Span) -> ExprId {
        let own =
            self.db.behaviour_of(self.scope.module).unwrap_or_else(|| self.db.any_behaviour());
        self.tree.expr(ExprKind::This, Ty::new(TyKind::Host(own)), span)
    }

    /// `base.name`, if that is a behaviour's field.
    pub(super) fn behaviour_field(
        &mut self,
        base: ExprId,
        ty: &Ty,
        name: &ast::Name,
        span: Span,
    ) -> Option<ExprId> {
        let field = *self.db.remote_members(ty)?.fields.get(name.as_str())?;
        self.db.note(name.span, Res::Field(field));
        let kind = match self.tree.exprs[base].kind {
            ExprKind::This => ExprKind::Field(field),
            _ => ExprKind::RemoteField { base, field },
        };
        let ty = self.normalize(&self.db.field(field).ty, span);
        Some(self.tree.expr(kind, ty, span))
    }

    /// The function that `this.name(…)` calls with no detour through the host.
    pub(super) fn own_function(&self, receiver: ExprId, found: FnId) -> Option<FnId> {
        match (&self.tree.exprs[receiver].kind, self.db[found].origin) {
            (ExprKind::This, Origin::Remote(target)) => {
                Some(target).filter(|&it| self.db.is_entry(it) && !self.is_handler(it))
            }
            _ => None,
        }
    }

    /// Reports a field or an entry of another file's behaviour that is named without a handle.
    pub(super) fn is_out_of_reach(&self, decl: &Decl, span: Span) -> bool {
        let db = self.db;
        let Some(owner) = db.behaviour_of(decl.module) else { return false };
        let is_elsewhere = db[decl.module].source != db[self.scope.module].source;
        if is_elsewhere {
            let (name, owner) = (&decl.name, &db[owner].decl.name);
            let error = Diagnostic::error(
                "E0326",
                span,
                format!("`{name}` belongs to each `{owner}`, so it needs a handle"),
            );
            db.report(
                error.with_hint(format!(
                    "declare `pub let other: {owner};`, and write `other.{name}`"
                )),
            );
        }
        is_elsewhere
    }

    pub(super) fn send(&mut self, target: ast::ExprId, operand: ast::ExprId, span: Span) -> ExprId {
        let (db, target) = (self.db, self.network_target(target));
        let call = self.infer(operand);
        self.start_async(call);
        let (function, mut args) = match self.tree.exprs[call].kind.clone() {
            ExprKind::Call { callee, args, .. }
                if let Origin::Remote(function) = db[callee].origin =>
            {
                (Some(function), args)
            }
            ExprKind::Call { callee, args, .. }
                if db[callee].origin == Origin::Written
                    && db[callee].parent.is_none()
                    && !db.function(callee).in_library =>
            {
                (Some(callee), [self.this(span)].into_iter().chain(args).collect())
            }
            _ => (None, Vec::new()),
        };
        let Some(function) = function.filter(|&it| db.item(&db[it].decl).attrs.has("network"))
        else {
            let mut error = Diagnostic::error(
                "E0327",
                self.ast[operand].span,
                "`send!` takes a call to a `#[network] pub fn`",
            );
            if let Some(function) = function {
                error = error.with_secondary(db[function].decl.span, "this needs `#[network]`");
            }
            let ty = self.tree.ty(call);
            return self.fail_unless_mistaken(&[&ty], error);
        };
        args.insert(1, target);
        let callee = db.add_fn(db[function].decl.clone(), None, Origin::Send(function));
        self.tree.exprs[call] = Expr {
            kind: ExprKind::Call { callee, generics: [].into(), args },
            ty: Ty::unit(),
            span,
        };
        call
    }

    fn is_handler(&self, id: FnId) -> bool {
        matches!(self.db.written(Owner::Fn(id)).kind, ItemKind::Handler(_))
    }

    fn network_target(&mut self, target: ast::ExprId) -> ExprId {
        let (ast, ty) = (self.ast, self.db.network_target());
        let name = if let Written::Path(path) = &ast[target].kind { path.as_name() } else { None };
        let Some(name) = name else { return self.check(target, &ty) };
        let number = match name.as_str() {
            "All" => TO_ALL,
            "Owner" => TO_OWNER,
            "Others" => TO_OTHERS,
            "Me" => TO_ME,
            text if text.starts_with(char::is_uppercase) && !self.is_constant_in_scope(name) => {
                let message =
                    format!("`send!` goes to `All`, `Others`, `Owner` or `Me`, not `{name}`");
                return self.fail(Diagnostic::error("E0327", name.span, message));
            }
            _ => return self.check(target, &ty),
        };
        self.tree.int(number, ty, ast[target].span)
    }

    fn is_constant_in_scope(&self, name: &ast::Name) -> bool {
        matches!(
            self.db.lookup(self.scope.module, name.as_str(), Namespace::Value),
            Some(Res::Fn(_))
        )
    }
}
