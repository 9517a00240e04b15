//! What can be told of an expression from its form alone.

use crate::typed::{Body, ExprId, ExprKind, Literal, Stmt, UnaryOp};
use crate::{Checked, FieldId};

/// A `GameObject`, with the behaviours on it, as seen from the running behaviour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Object {
    This,
    Another,
}

pub(super) fn is_target(body: &Body, target: ExprId, number: i128) -> bool {
    matches!(body.exprs[target].kind, ExprKind::Literal(Literal::Int(it)) if it == number)
}

/// The field that a place is in, and whose that is.
pub(super) fn field_of(body: &Body, place: ExprId) -> Option<(FieldId, Object)> {
    match &body.exprs[place].kind {
        ExprKind::Field(field) => Some((*field, Object::This)),
        ExprKind::RemoteField { field, .. } => Some((*field, Object::Another)),
        ExprKind::Property { base, .. } => field_of(body, *base),
        kind => field_of(body, kind.container()?),
    }
}

/// Which object a behaviour or a `GameObject` is on, if the expression shows that.
pub(super) fn object_of(checked: &Checked, body: &Body, id: ExprId) -> Option<Object> {
    match body.exprs[id].kind {
        ExprKind::This => Some(Object::This),
        // Only the inspector can have set it, so it is not a copy of `this`.
        ExprKind::Field(field) => {
            let field = checked.field(field);
            (field.is_public && !field.is_mutable).then_some(Object::Another)
        }
        ExprKind::Upcast(inner) => object_of(checked, body, inner),
        ExprKind::Property { base, getter, .. }
            if checked.function(getter).name.ends_with("::game_object") =>
        {
            object_of(checked, body, base)
        }
        _ => None,
    }
}

/// Whether the local player does not own this object, given that `condition` came to `outcome`.
pub(super) fn rules_out_ownership(
    checked: &Checked,
    body: &Body,
    condition: ExprId,
    outcome: bool,
) -> bool {
    let rules_out = |part, outcome| rules_out_ownership(checked, body, part, outcome);
    match (&body.exprs[condition].kind, outcome) {
        (&ExprKind::Unary(UnaryOp::Not, inner), _) => rules_out(inner, !outcome),
        (&ExprKind::And(left, right), true) | (&ExprKind::Or(left, right), false) => {
            let has_call = || contains(body, right, &|kind| matches!(kind, ExprKind::Call { .. }));
            rules_out(right, outcome) || (rules_out(left, outcome) && !has_call())
        }
        (ExprKind::Call { callee, args, .. }, false) if let [object] = args[..] => {
            let name = &checked.function(*callee).name;
            matches!(name.as_str(), "UdonBehaviour::is_owner" | "Networking::is_owner")
                && object_of(checked, body, object) == Some(Object::This)
        }
        _ => false,
    }
}

/// The block of a `loop` or a `while` that waits for the next frame in every turn, and for
/// nothing else.
pub(super) fn frame_turn(checked: &Checked, body: &Body, turn: ExprId) -> Option<ExprId> {
    let turn = if let ExprKind::If { then, .. } = body.exprs[turn].kind { then } else { turn };
    let ExprKind::Block(block) = &body.exprs[turn].kind else { return None };
    let waits =
        |kind: &ExprKind| matches!(kind, ExprKind::Call { callee, .. } if checked.waits(*callee));
    let values = block.stmts.iter().filter_map(|stmt| match *stmt {
        Stmt::Expr(value) => Some(value),
        Stmt::Let { value, .. } => value,
    });
    let waiting: Vec<_> =
        values.chain(block.tail).filter(|&it| contains(body, it, &waits)).collect();
    let [only] = waiting[..] else { return None };
    let ExprKind::Call { callee, .. } = body.exprs[only].kind else { return None };
    let function = checked.function(callee);
    (function.in_library && function.name == "next_frame").then_some(turn)
}

pub(super) fn contains(body: &Body, id: ExprId, is_wanted: &impl Fn(&ExprKind) -> bool) -> bool {
    let mut is_found = is_wanted(&body.exprs[id].kind);
    body.exprs[id].for_each_child(|child| is_found = is_found || contains(body, child, is_wanted));
    is_found
}

/// Whether control plainly does not go on after the expression.
pub(super) fn leaves(body: &Body, id: ExprId) -> bool {
    match &body.exprs[id].kind {
        ExprKind::Block(block) => {
            let statements = block
                .stmts
                .iter()
                .filter_map(|it| if let Stmt::Expr(expr) = it { Some(*expr) } else { None });
            statements.chain(block.tail).any(|expr| leaves(body, expr))
        }
        _ => body.exprs[id].ty.is_never(),
    }
}
