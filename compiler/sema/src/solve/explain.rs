//! What to say of an obligation that does not hold.

use udonc_syntax::{Diagnostic, Span};

use super::{Failure, Fault, Obligation, Reason, Solver};
use crate::db::{Predicate, TraitRef};
use crate::derive::Derive;
use crate::ty::{Ty, TyKind};

impl Solver<'_> {
    pub(crate) fn explain(&self, failure: &Failure) -> Diagnostic {
        let Obligation { predicate, cause, .. } = &failure.obligation;
        let (goal, span, printer) = (&predicate.trait_ref, cause.span, self.printer());
        let own = printer.ty(&goal.args[0]);
        let error = match (&failure.fault, &predicate.binding, &cause.reason) {
            (Fault::Overflow, ..) => {
                let bound = printer.bound(goal);
                let message =
                    format!("finding whether `{own}` implements `{bound}` goes on without end");
                return Diagnostic::error("E0301", span, message);
            }
            (Fault::Differs(found), Some((id, wanted)), _) => {
                let subject = match self.db.library_trait_name(goal.id) {
                    "Fn" => "the function's result".to_owned(),
                    _ => format!("the `{}` of `{own}`", self.db[*id].decl.name),
                };
                let (wanted, found) = (printer.ty(wanted), printer.ty(found));
                let message = format!("expected `{wanted}`, but {subject} is `{found}`");
                Diagnostic::error("E0201", span, message)
            }
            (.., Reason::Operator(symbol, types)) => self.bad_operands(symbol, types, span),
            _ if let Some(error) = self.explain_syntax(&failure.obligation) => return error,
            _ => Diagnostic::error("E0301", span, self.unimplemented(goal)),
        };
        let error = match cause.reason {
            Reason::Bound(id) => {
                error.with_label(format!("required by `{}`", self.db.function(id).name))
            }
            _ => error,
        };
        let wants_hint = error.hint.is_none() && matches!(failure.fault, Fault::Unimplemented);
        match self.remedy(goal).filter(|_| wants_hint) {
            Some(hint) => error.with_hint(hint),
            None => error,
        }
    }

    pub(crate) fn bad_operands(&self, symbol: &str, types: &[Ty], span: Span) -> Diagnostic {
        let names: Vec<_> = types.iter().map(|ty| self.printer().ty(ty)).collect();
        let error = Diagnostic::error(
            "E0206",
            span,
            format!("`{symbol}` cannot be applied to `{}`", names.join("` and `")),
        );
        match types {
            [left, right]
                if self.table.is_number(left)
                    && self.table.is_number(right)
                    && names[0] != names[1] =>
            {
                error.with_hint("numbers are never converted for you: give both one type with `as`")
            }
            [left, _]
                if *self.table.shallow(left).kind() == TyKind::String
                    && symbol.starts_with('+') =>
            {
                error.with_hint(
                    "build text with `format!`, or convert the value with `.to_string()`",
                )
            }
            _ => error,
        }
    }

    /// Speaks of the `[]`, `for` or `?` that the user wrote, and not of the trait behind it.
    fn explain_syntax(&self, obligation: &Obligation) -> Option<Diagnostic> {
        let Obligation { predicate: Predicate { trait_ref: goal, .. }, cause, depth } = obligation;
        let (db, printer, subject) = (self.db, self.printer(), &goal.args[0]);
        let (own, others) = (printer.ty(subject), printer.list(&goal.args[1..]));
        let (name, is_direct) = (db.library_trait_name(goal.id), *depth == 0);
        let error = |code, message: String| Diagnostic::error(code, cause.span, message);
        let not_iterable = || error("E0301", format!("`for` cannot go over `{own}`"));
        Some(match cause.reason {
            Reason::Index if is_direct && name == "IndexMut" => {
                let error = error("E0210", format!("`{own}` cannot be changed through `[]`"));
                match db.is_library_type(subject, "HashMap") {
                    true => error.with_hint("use `insert`, `get_mut` or `entry`"),
                    false => error,
                }
            }
            Reason::Index if is_direct => {
                error("E0210", format!("`{own}` cannot be indexed by `{others}`"))
            }
            Reason::Index if name == "RangeBounds" => {
                error("E0210", format!("text cannot be indexed by `{own}`"))
                    .with_hint("use `chars().nth(i)`, or a range")
            }
            Reason::Loop if self.table.is_number(subject) => {
                not_iterable().with_hint("write a range, as in `0..n`")
            }
            Reason::Loop if *subject.kind() == TyKind::String => {
                not_iterable().with_hint("use `.chars()`")
            }
            Reason::Try if is_direct => {
                let message =
                    format!("`?` cannot turn `{others}` into this function's error, `{own}`");
                let hint =
                    format!("use `map_err`, or write `impl {} for {own}`", printer.bound(goal));
                error("E0212", message).with_hint(hint)
            }
            _ => return None,
        })
    }

    fn unimplemented(&self, goal: &TraitRef) -> String {
        let printer = self.printer();
        let own = printer.ty(&goal.args[0]);
        if self.db.library_trait_name(goal.id) != "Fn" {
            return format!("`{own}` does not implement `{}`", printer.bound(goal));
        }
        let Some((params, _)) = self.signature(&goal.args[0]) else {
            return format!("expected a function, found `{own}`");
        };
        let (wanted, found) = (printer.params(&goal.args[1]), printer.params(&params));
        format!("expected a function that takes `{wanted}`, found one that takes `{found}`")
    }

    /// How to make an unimplemented trait hold.
    fn remedy(&self, goal: &TraitRef) -> Option<String> {
        let (db, printer, own) = (self.db, self.printer(), &goal.args[0]);
        let is_users =
            matches!(*own.kind(), TyKind::Adt(id, _) if !db.in_library(db[id].decl.module));
        let is_plain = goal.args.iter().all(|ty| ty == own);
        Some(match (db.library_trait_name(goal.id), own.kind()) {
            (_, TyKind::Param(_) | TyKind::Projection(..)) => {
                format!("add the bound `{}: {}`", printer.ty(own), printer.bound(goal))
            }
            ("Display", _) if is_users => {
                format!("print it with `{{:?}}`, or write `impl Display for {}`", printer.ty(own))
            }
            ("Display", _) => "print it with `{:?}`".to_owned(),
            ("Ord" | "Eq" | "Hash", _) if self.table.is_float(own) => {
                let example = "sort_by(|a, b| a.total_cmp(b))";
                format!("floats have no total order: compare with `total_cmp`, as in `{example}`")
            }
            (name, TyKind::Adt(id, _))
                if is_users && is_plain && Derive::of_trait(name).is_some() =>
            {
                format!("add `#[derive({name})]` to `{}`", db[*id].decl.name)
            }
            _ => return None,
        })
    }
}
