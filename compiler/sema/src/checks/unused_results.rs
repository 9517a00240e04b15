//! Statements that drop a `Result`, or an iterator that has not run.

use super::lint::{Lint, Report};
use crate::typed::{Body, Expr, ExprKind, Stmt};
use crate::{Checked, TyKind};

pub(super) fn check(checked: &Checked, body: &Body, report: &mut Report) {
    for (_, expr) in body.exprs.iter() {
        let ExprKind::Block(block) = &expr.kind else { continue };
        for stmt in &block.stmts {
            if let Stmt::Expr(dropped) = stmt {
                check_dropped(checked, body, &body.exprs[*dropped], report);
            }
        }
    }
}

fn check_dropped(checked: &Checked, body: &Body, dropped: &Expr, report: &mut Report) {
    let TyKind::Adt(adt, generics) = dropped.ty.kind() else { return };
    let span = dropped.span;
    if *adt == checked.lang_adt("Result") {
        report.warn(Lint::UNUSED_RESULT, span, "unused `Result`, which may be an error", |it| {
            it.with_hint("handle it, or write `let _ = …` to ignore it")
                .with_fix(span.before(), "let _ = ")
        });
    } else if let ExprKind::Call { callee, args, .. } = &dropped.kind
        && checked.function(*callee).name.starts_with("Iterator::")
        && args.first().is_some_and(|&receiver| generics.contains(&body.exprs[receiver].ty))
    {
        report.warn(Lint::UNUSED_RESULT, span, "unused iterator, which does nothing", |it| {
            it.with_hint("iterators are lazy: run it with `for`, `for_each` or `collect`")
        });
    }
}
