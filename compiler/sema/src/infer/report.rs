//! The messages for mismatched types, missing members and unmet bounds.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use udonc_syntax::ast::Name;
use udonc_syntax::{Diagnostic, Span};

use super::Infer;
use crate::db::{Db, Head, Owner, TraitRef};
use crate::derive::Derive;
use crate::hints;
use crate::items::FnId;
use crate::solve::{Failure, Fault, Reason, Solver};
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn mismatch(&mut self, expr: ExprId, wanted: &Ty) -> ExprId {
        let (found, wanted) = (self.type_of(expr), self.known(wanted));
        let message = format!("expected `{}`, found `{}`", self.show(&wanted), self.show(&found));
        let error = self.advise(
            Diagnostic::error("E0201", self.tree.span(expr), message),
            expr,
            &found,
            &wanted,
        );
        let error = self.fail_unless_mistaken(&[&found, &wanted], error);
        self.solver.table.poison(&found);
        self.solver.table.poison(&wanted);
        error
    }

    /// The place of a plain integer literal, and how it is written as a float.
    pub(super) fn as_float_literal(&self, expr: ExprId) -> Option<(Span, String)> {
        match &self.tree.exprs[expr] {
            Expr { kind: ExprKind::Literal(Literal::Int(value)), span, .. }
                if self.source(*span) == value.to_string() =>
            {
                Some((*span, format!("{value}.0")))
            }
            _ => None,
        }
    }

    fn advise(
        &mut self,
        mut error: Diagnostic,
        expr: ExprId,
        found: &Ty,
        wanted: &Ty,
    ) -> Diagnostic {
        let (db, span) = (self.db, self.tree.span(expr));
        if let ExprKind::Block(Block { stmts, tail: None, .. }) = &self.tree.exprs[expr].kind {
            error.primary.span = Span { start: span.end.saturating_sub(1), ..span };
            return match stmts.last() {
                Some(&Stmt::Expr(last))
                    if self.solver.table.could_unify(&self.tree.ty(last), wanted) =>
                {
                    error.primary.span = self.tree.span(last);
                    error.with_hint("remove the `;` after this, to make it the block's value")
                }
                _ => error.with_label("the block ends without a value"),
            };
        }
        let as_float = self.as_float_literal(expr);
        let name = self.show(wanted);
        let table = &mut self.solver.table;
        let mut wraps = |outer: &Ty, lang: &str, inner: &Ty| {
            db.as_lang(outer, lang).is_some_and(|args| table.could_unify(&args[0], inner))
        };
        let (in_some, in_ok) = (wraps(wanted, "Option", found), wraps(wanted, "Result", found));
        let is_wrapped = wraps(found, "Option", wanted) || wraps(found, "Result", wanted);
        let hint = match (found.kind(), wanted.kind()) {
            _ if let Some((span, float)) = as_float.filter(|_| table.is_float(wanted)) => {
                return error.with_hint(format!("write `{float}`")).with_fix(span, float);
            }
            (_, TyKind::Int(_) | TyKind::Float(_)) if table.is_number(found) => format!("convert it with `as {name}`"),
            (_, TyKind::Bool) if matches!(self.tree.exprs[expr].kind, ExprKind::Assign { .. }) => "`=` assigns: compare with `==`".into(),
            (_, TyKind::Bool) if table.is_number(found) => "compare it, as in `n != 0`".into(),
            (_, TyKind::Bool) if db.as_lang(found, "Option").is_some() => "test it with `.is_some()`, or use `if let Some(x) = …`".into(),
            _ if in_some => "wrap it in `Some(…)`".into(),
            _ if in_ok => "wrap it in `Ok(…)`".into(),
            _ if is_wrapped => "take the value out with `if let`, `?` or `unwrap`".into(),
            (_, TyKind::Mut(target)) if table.could_unify(found, target) => "pass a place as `&mut x`; assign through one as `*x = …`".into(),
            (_, TyKind::String) if table.is_number(found) || matches!(found.kind(), TyKind::Char | TyKind::Bool) => "convert it with `.to_string()`".into(),
            (TyKind::String, TyKind::Char) => "a `char` has single quotes".into(),
            (TyKind::Fn(..) | TyKind::Closure(..), TyKind::Fn(..) | TyKind::Closure(..)) => {
                "each function and closure has its own type, and there are no function pointers: choose with an enum and `match`".into()
            }
            (TyKind::Fn(..), _) => "call it with `(…)`".into(),
            (TyKind::Array(..), _) if db.as_lang(wanted, "Vec").is_some() => "write `vec![…]`, or convert it with `.to_vec()`".into(),
            (_, TyKind::Tuple(items)) if items.is_empty() => "end the statement with `;`, or declare the function's result with `->`".into(),
            _ => return error,
        };
        error.with_hint(hint)
    }

    /// The functions that `ty` has without a trait, whoever may see them.
    fn inherent_functions(&self, ty: &Ty) -> Vec<FnId> {
        let steps = self.with_bases(ty).into_iter().chain(self.element_type(ty).map(Ty::slice));
        let impls = steps
            .filter_map(|ty| Head::of(&ty))
            .flat_map(|head| self.db.impl_index().get(None, Some(head)));
        impls
            .flat_map(|&id| self.db.impl_members(id).functions.values().flatten().copied())
            .collect()
    }

    pub(super) fn function_names(&mut self, ty: &Ty) -> Vec<SmolStr> {
        let db = self.db;
        let own = self.inherent_functions(ty).into_iter().filter(|&id| self.can_see(id));
        let mut names: Vec<_> = own.map(|id| db[id].decl.name.clone()).collect();
        for id in db.traits() {
            if db.can_see(self.scope.module, db[id].decl.visibility)
                && self.implements(id, ty, true)
            {
                names.extend(db.trait_members(id).functions.keys().cloned());
            }
        }
        names
    }

    pub(super) fn field_names(&self, ty: &Ty, variant: u32) -> Vec<SmolStr> {
        let db = self.db;
        if let TyKind::Adt(id, _) = *ty.kind() {
            let members = if db[id].variants.is_empty() { &[] } else { db.members(id, variant) };
            return members
                .iter()
                .filter(|member| db.can_see_member(self.scope.module, id, member))
                .map(|member| member.name.text.clone())
                .collect();
        }
        let impls = self
            .with_bases(ty)
            .into_iter()
            .filter_map(|ty| Head::of(&ty))
            .flat_map(|head| db.impl_index().get(None, Some(head)));
        let properties = impls.flat_map(|&id| &db.impl_members(id).properties);
        properties
            .filter(|(_, (getter, _))| self.can_see(*getter))
            .map(|(name, _)| name.clone())
            .collect()
    }

    fn unwrapping_hint(&self, ty: &Ty) -> Option<&'static str> {
        let is_wrapped =
            self.db.as_lang(ty, "Option").is_some() || self.db.as_lang(ty, "Result").is_some();
        is_wrapped.then_some("take the value out first, with `if let`, `?` or `unwrap`")
    }

    pub(super) fn report_no_member(&mut self, ty: &Ty, variant: u32, name: &Name) {
        if name.is_missing() || ty.is_error() {
            return;
        }
        let mut error = Diagnostic::error(
            "E0110",
            name.span,
            format!("`{}` has no field `{name}`", self.show(ty)),
        );
        let fields = self.field_names(ty, variant);
        let is_enum = matches!(*ty.kind(), TyKind::Adt(id, _) if self.db[id].is_enum);
        if let Some(hint) = self.unwrapping_hint(ty) {
            error = error.with_hint(hint);
        } else if is_enum && fields.contains(&name.text) {
            error = error.with_hint("reach the fields of a variant with `match` or `if let`");
        } else if hints::nearest(name.as_str(), fields.iter().cloned()).is_some() {
            error = hints::suggest(error, name, fields);
        } else {
            let functions = self.function_names(ty);
            let method = functions
                .iter()
                .find(|known| **known == name.text)
                .cloned()
                .or_else(|| hints::nearest(name.as_str(), functions));
            if let Some(method) = method {
                error = error
                    .with_hint(format!("call the method: `{method}()`"))
                    .with_fix(name.span, format!("{method}()"));
            } else if (1..=8).contains(&fields.len()) {
                error = error.with_hint(format!(
                    "it has {}",
                    hints::list(&fields.iter().map(SmolStr::as_str).collect::<Vec<_>>())
                ));
            }
        }
        self.db.report(error);
    }

    pub(super) fn report_no_function(&mut self, ty: &Ty, name: &Name, is_method: bool) {
        let (db, shown) = (self.db, self.show(ty));
        let namesake =
            self.inherent_functions(ty).into_iter().find(|&id| db[id].decl.name == name.text);
        let is_enum = matches!(*ty.kind(), TyKind::Adt(id, _) if db[id].is_enum)
            || db.host_kind(ty) == Some(crate::HostKind::Enum);
        let kind = match (is_method, is_enum) {
            (true, _) => "method",
            (false, true) => "variant or function",
            (false, false) => "function or constant",
        };
        let error =
            Diagnostic::error("E0111", name.span, format!("`{shown}` has no {kind} `{name}`"));
        let traits = db.impl_index().traits_with(name.as_str());
        let of_trait = traits
            .iter()
            .find(|&&id| db.can_see(self.scope.module, db[id].decl.visibility))
            .map(|&id| &db[id].decl);
        let error = match (namesake, of_trait) {
            (Some(id), _) if !self.can_see(id) && !db.in_library(db[id].decl.module) => {
                Diagnostic::error(
                    "E0104",
                    name.span,
                    format!("`{}` is private", db.function(id).name),
                )
                .with_secondary(db[id].decl.span, "this needs `pub`")
            }
            (Some(id), _) if self.can_see(id) && is_method && !db.function(id).takes_self() => {
                error.with_hint(format!("it takes no `self`: write `{}(…)`", db.function(id).name))
            }
            _ if name.text == "split_at_mut" => {
                error.with_hint("`.ud` has no `&mut` to part of a slice: use indexes, or `swap`")
            }
            _ if is_method && !is_enum && self.field_names(ty, 0).contains(&name.text) => {
                error.with_hint("it is a field: leave out the parentheses")
            }
            (_, Some(decl))
                if decl.name == "Iterator"
                    && self.implements(db.lang_trait("IntoIterator"), ty, true) =>
            {
                error.with_hint("it is a method of iterators: call `.iter()` first")
            }
            (_, Some(decl)) if decl.name == "ToString" => {
                error.with_hint(format!("`to_string` needs `impl Display for {shown}`"))
            }
            (_, Some(decl)) if matches!(ty.kind(), TyKind::Param(_)) => {
                error.with_hint(format!("add the bound `{shown}: {}`", decl.name))
            }
            (_, Some(decl))
                if Derive::of_trait(&decl.name).is_some() || !db.in_library(decl.module) =>
            {
                error.with_hint(format!(
                    "it belongs to `{}`, which `{shown}` does not implement",
                    decl.name
                ))
            }
            _ => {
                let mut names = self.function_names(ty);
                match *ty.kind() {
                    TyKind::Adt(id, _) if is_enum && !is_method => names
                        .extend(db[id].variants.iter().map(|variant| variant.name.text.clone())),
                    TyKind::Host(id) if !is_method => {
                        names.extend(db.host_values(id).iter().map(|value| value.name.text.clone()))
                    }
                    _ => {}
                }
                let error = self
                    .unwrapping_hint(ty)
                    .filter(|_| is_method)
                    .into_iter()
                    .fold(error, Diagnostic::with_hint);
                hints::suggest(error, name, names)
            }
        };
        self.fail_unless_mistaken(&[ty], error);
    }

    /// Reports one unmet obligation for each place.
    pub(super) fn report_failures(&mut self) {
        let mut places = FxHashSet::default();
        let mut subjects = FxHashSet::default();
        for failure in std::mem::take(&mut self.solver.failures) {
            self.deferred.has_met_error = true;
            let goal =
                failure.obligation.predicate.trait_ref.map(|ty| self.solver.table.resolve(ty));
            // A failure poisons its own result, which must not hide it if nothing else is said.
            let is_mistaken = goal.args.iter().any(Ty::has_error)
                && self.db.diagnostics.borrow().iter().any(Diagnostic::is_error);
            if !is_mistaken
                && places.insert(failure.obligation.cause.span.start)
                && subjects.insert(goal)
            {
                self.db.report(explain_failure(self.db, &self.solver, &failure));
            }
        }
    }
}

pub(super) fn bad_operands(solver: &Solver, symbol: &str, types: &[Ty], span: Span) -> Diagnostic {
    let names: Vec<_> = types.iter().map(|ty| solver.printer().ty(ty)).collect();
    let error = Diagnostic::error(
        "E0206",
        span,
        format!("`{symbol}` cannot be applied to `{}`", names.join("` and `")),
    );
    match types {
        [left, right]
            if solver.table.is_number(left)
                && solver.table.is_number(right)
                && names[0] != names[1] =>
        {
            error.with_hint("numbers are never converted for you: give both one type with `as`")
        }
        [left, _]
            if *solver.table.shallow(left).kind() == TyKind::String && symbol.starts_with('+') =>
        {
            error.with_hint("build text with `format!`, or convert the value with `.to_string()`")
        }
        _ => error,
    }
}

pub(crate) fn explain_failure(db: &Db, solver: &Solver, failure: &Failure) -> Diagnostic {
    let crate::solve::Obligation { predicate, cause, depth } = &failure.obligation;
    let (goal, span, printer) = (&predicate.trait_ref, cause.span, solver.printer());
    let (own, bound) = (printer.ty(&goal.args[0]), printer.bound(goal));
    let is_callable = db.library_trait_name(goal.id) == "Fn";
    let unmet = |message: String| Diagnostic::error("E0301", span, message);
    let error = match (&failure.fault, &predicate.binding, &cause.reason) {
        (Fault::Overflow, ..) => {
            return unmet(format!(
                "finding whether `{own}` implements `{bound}` goes on without end"
            ));
        }
        (Fault::Differs(found), Some((id, wanted)), _) => {
            let subject = if is_callable {
                "the function's result".to_owned()
            } else {
                format!("the `{}` of `{own}`", db[*id].decl.name)
            };
            Diagnostic::error(
                "E0201",
                span,
                format!(
                    "expected `{}`, but {subject} is `{}`",
                    printer.ty(wanted),
                    printer.ty(found)
                ),
            )
        }
        (.., Reason::Operator(symbol, types)) => bad_operands(solver, symbol, types, span),
        (.., Reason::Index) if *depth == 0 && db.library_trait_name(goal.id) == "IndexMut" => {
            let error =
                Diagnostic::error("E0210", span, format!("`{own}` cannot be changed through `[]`"));
            return if db.is_library_type(&goal.args[0], "HashMap") {
                error.with_hint("use `insert`, `get_mut` or `entry`")
            } else {
                error
            };
        }
        (.., Reason::Index) if *depth == 0 => {
            let key = printer.list(&goal.args[1..]);
            return Diagnostic::error(
                "E0210",
                span,
                format!("`{own}` cannot be indexed by `{key}`"),
            );
        }
        (.., Reason::Index) if db.library_trait_name(goal.id) == "RangeBounds" => {
            let error =
                Diagnostic::error("E0210", span, format!("text cannot be indexed by `{own}`"));
            return error.with_hint("use `chars().nth(i)`, or a range");
        }
        (.., Reason::Loop) if solver.table.is_number(&goal.args[0]) => {
            return unmet(format!("`for` cannot go over `{own}`"))
                .with_hint("write a range, as in `0..n`");
        }
        (.., Reason::Loop) if *goal.args[0].kind() == TyKind::String => {
            return unmet(format!("`for` cannot go over `{own}`")).with_hint("use `.chars()`");
        }
        (.., Reason::Try) if *depth == 0 => {
            let message = format!(
                "`?` cannot turn `{}` into this function's error, `{own}`",
                printer.list(&goal.args[1..])
            );
            return Diagnostic::error("E0212", span, message)
                .with_hint(format!("use `map_err`, or write `impl {bound} for {own}`"));
        }
        _ if is_callable => match solver.signature(&goal.args[0]) {
            Some((params, _)) => {
                let [found, wanted] =
                    [&params, &goal.args[1]].map(|params| printer.ty(params).replace(",)", ")"));
                unmet(format!(
                    "expected a function that takes `{wanted}`, found one that takes `{found}`"
                ))
            }
            None => unmet(format!("expected a function, found `{own}`")),
        },
        _ => unmet(format!("`{own}` does not implement `{bound}`")),
    };
    let error = match cause.reason {
        Reason::Bound(id) => error.with_label(format!("required by `{}`", db.function(id).name)),
        _ => error,
    };
    match remedy(db, solver, goal)
        .filter(|_| error.hint.is_none() && matches!(failure.fault, Fault::Unimplemented))
    {
        Some(hint) => error.with_hint(hint),
        None => error,
    }
}

/// How to make an unimplemented trait hold.
fn remedy(db: &Db, solver: &Solver, goal: &TraitRef) -> Option<String> {
    let (name, own) = (db.library_trait_name(goal.id), &goal.args[0]);
    let is_users = matches!(*own.kind(), TyKind::Adt(id, _) if !db.in_library(db[id].decl.module));
    let is_plain =
        goal.args.iter().all(|ty| ty == own) || db.generics(Owner::Trait(goal.id)).names.len() == 1;
    Some(match (name, own.kind()) {
        (_, TyKind::Param(_) | TyKind::Projection(..)) => format!("add the bound `{}: {}`", solver.printer().ty(own), solver.printer().bound(goal)),
        ("Display", _) if is_users => format!("print it with `{{:?}}`, or write `impl Display for {}`", solver.printer().ty(own)),
        ("Display", _) => "print it with `{:?}`".into(),
        ("Ord" | "Eq" | "Hash", _) if solver.table.is_float(own) => "floats have no total order: compare with `total_cmp`, as in `sort_by(|a, b| a.total_cmp(b))`".into(),
        (_, TyKind::Adt(id, _)) if is_users && is_plain && Derive::of_trait(name).is_some() => format!("add `#[derive({name})]` to `{}`", db[*id].decl.name),
        _ => return None,
    })
}
