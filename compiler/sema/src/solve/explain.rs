//! What to say of an obligation that does not hold.

use udonc_syntax::{Diagnostic, Span};

use super::{Failure, Fault, Obligation, Reason, Solver};
use crate::db::{Db, Owner, TraitRef};
use crate::derive::Derive;
use crate::ty::{Ty, TyKind};

pub(crate) fn explain_failure(db: &Db, solver: &Solver, failure: &Failure) -> Diagnostic {
    let Obligation { predicate, cause, depth } = &failure.obligation;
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

pub(crate) fn bad_operands(solver: &Solver, symbol: &str, types: &[Ty], span: Span) -> Diagnostic {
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
