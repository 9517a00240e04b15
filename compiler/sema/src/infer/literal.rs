//! Literals. What depends on a number's final type waits for the end of the body.

use std::cmp::Ordering;

use udonc_syntax::ast::{self, FloatSuffix, IntSuffix};
use udonc_syntax::{Diagnostic, Span};

use super::index::bad_index;
use super::{Expect, Infer};
use crate::eval::order;
use crate::solve::VarKind;
use crate::tree::Tree;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};
use crate::typed::*;

/// Where a literal is.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Expr(ExprId),
    /// A literal pattern, or the start of a range.
    Low(PatId),
    High(PatId),
}

impl Slot {
    /// `None` if a mistake has left no literal there.
    fn literal<'t>(self, tree: &'t mut Tree) -> Option<&'t mut Literal> {
        match self {
            Slot::Expr(id) => match &mut tree.exprs[id].kind {
                ExprKind::Literal(literal) => Some(literal),
                _ => None,
            },
            Slot::Low(id) => match &mut tree.pats[id].kind {
                PatKind::Literal(literal) => Some(literal),
                PatKind::Range { low, .. } => low.as_mut(),
                _ => None,
            },
            Slot::High(id) => match &mut tree.pats[id].kind {
                PatKind::Range { high, .. } => high.as_mut(),
                _ => None,
            },
        }
    }
}

/// How many literals were waiting for their values at some point. The default is the body's start.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct LiteralMark {
    floats: usize,
    ranges: usize,
}

impl Infer<'_> {
    pub(super) fn literal(
        &mut self,
        written: &ast::Literal,
        negative: bool,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        if let ast::Literal::ByteStr(bytes) = written {
            let byte = Ty::int(IntTy::U8);
            let items = bytes
                .iter()
                .map(|&value| self.tree.int(value.into(), byte.clone(), span))
                .collect();
            return self.tree.expr(
                ExprKind::Array(items),
                Ty::array(byte, Some(bytes.len() as u32)),
                span,
            );
        }
        let (literal, ty) = self.scalar_literal(written, negative, expect, span);
        let expr = self.tree.expr(ExprKind::Literal(literal), ty, span);
        self.round_later(written, negative, Slot::Expr(expr));
        expr
    }

    /// A float's value is provisional until [`Infer::settle_literals`].
    pub(super) fn scalar_literal(
        &mut self,
        written: &ast::Literal,
        negative: bool,
        expect: &Expect,
        span: Span,
    ) -> (Literal, Ty) {
        let expected = expect.ty().map(|ty| self.solver.table.shallow(ty));
        let table = &mut self.solver.table;
        match written {
            ast::Literal::Bool(value) => (Literal::Bool(*value), Ty::bool()),
            ast::Literal::Char(value) => (Literal::Char(*value as u16), Ty::new(TyKind::Char)),
            ast::Literal::Str(text) => (Literal::String(text.clone()), Ty::string()),
            ast::Literal::ByteStr(_) => unreachable!("a byte string is an array"),
            ast::Literal::Int { value, suffix } => {
                let ty = suffix
                    .map(|suffix| Ty::int(int_type(suffix)))
                    .or(expected.filter(|ty| matches!(ty.kind(), TyKind::Int(_))));
                let ty = ty.unwrap_or_else(|| table.fresh_of(VarKind::Int));
                let size = i128::try_from(*value).unwrap_or(i128::MAX);
                let value = if negative { -size } else { size };
                self.deferred.integers.push((value, ty.clone(), span));
                (Literal::Int(value), ty)
            }
            ast::Literal::Float { text, suffix } => {
                let ty = match suffix {
                    Some(FloatSuffix::F32) => Some(Ty::new(TyKind::Float(FloatTy::F32))),
                    Some(FloatSuffix::F64) => Some(Ty::new(TyKind::Float(FloatTy::F64))),
                    None => expected.filter(|ty| matches!(ty.kind(), TyKind::Float(_))),
                };
                let size: f64 = text.parse().unwrap_or_default();
                (
                    Literal::Float(if negative { -size } else { size }),
                    ty.unwrap_or_else(|| table.fresh_of(VarKind::Float)),
                )
            }
        }
    }

    pub(super) fn round_later(&mut self, literal: &ast::Literal, negative: bool, slot: Slot) {
        if let ast::Literal::Float { text, .. } = literal {
            self.deferred
                .floats
                .push((if negative { format!("-{text}").into() } else { text.clone() }, slot));
        }
    }

    pub(super) fn literal_mark(&self) -> LiteralMark {
        LiteralMark { floats: self.deferred.floats.len(), ranges: self.deferred.ranges.len() }
    }

    /// Gives the float literals and the range patterns since `mark` their final values. It settles
    /// their types for that.
    pub(super) fn settle_literals(&mut self, mark: LiteralMark) {
        for (text, slot) in self.deferred.floats.split_off(mark.floats) {
            self.round_float(&text, slot);
        }
        for (pat, is_inclusive) in self.deferred.ranges.split_off(mark.ranges) {
            self.close_range(pat, is_inclusive);
        }
    }

    fn round_float(&mut self, text: &str, slot: Slot) {
        let (ty, span) = match slot {
            Slot::Expr(id) => (self.tree.ty(id), self.tree.span(id)),
            Slot::Low(id) | Slot::High(id) => {
                (self.tree.pats[id].ty.clone(), self.tree.pats[id].span)
            }
        };
        self.default_number(&ty);
        let TyKind::Float(float) = *self.solver.table.shallow(&ty).kind() else { return };
        let Some(literal) = slot.literal(&mut self.tree) else { return };
        let value = match float {
            FloatTy::F32 => text.parse::<f32>().unwrap_or_default().into(),
            FloatTy::F64 => text.parse::<f64>().unwrap_or_default(),
        };
        *literal = Literal::Float(value);
        if value.is_infinite() {
            self.db.error("E0208", span, format!("`{text}` does not fit `{}`", float.keyword()));
        }
    }

    /// Makes a range pattern include its end.
    fn close_range(&mut self, id: PatId, is_inclusive: bool) {
        self.default_number(&self.tree.pats[id].ty.clone());
        let Pat { kind: PatKind::Range { low, high: Some(high) }, ty, span } =
            &mut self.tree.pats[id]
        else {
            return;
        };
        let has_end = is_inclusive || step_down(high, &self.solver.table.shallow(ty));
        let is_reversed = low.as_ref().and_then(|low| order(low, high)) == Some(Ordering::Greater);
        if !has_end || is_reversed {
            self.db.error("E0211", *span, "this range is empty");
        }
    }

    pub(super) fn check_numbers(&mut self) {
        let table = &self.solver.table;
        let int_type = |ty: &Ty| {
            if let TyKind::Int(int) = *table.shallow(ty).kind() { Some(int) } else { None }
        };
        for (value, ty, span) in &self.deferred.integers {
            if let Some(int) = int_type(ty).filter(|int| !int.values().contains(value)) {
                let message = format!("`{}` does not fit `{}`", self.source(*span), int.keyword());
                let (low, high) = int.values().into_inner();
                self.db.report(
                    Diagnostic::error("E0208", *span, message)
                        .with_label(format!("the range is {low} to {high}")),
                );
            }
        }
        for (ty, span) in &self.deferred.negated {
            if let Some(int) = int_type(ty).filter(|int| *int.values().start() == 0) {
                let error = Diagnostic::error(
                    "E0206",
                    *span,
                    format!("`{}` has no negative values", int.keyword()),
                );
                self.db.report(error.with_hint("convert it with `as i32`, or use `wrapping_neg`"));
            }
        }
        for (ty, span) in &self.deferred.indexes {
            if let Some(int) =
                int_type(ty).filter(|int| !matches!(int, IntTy::I32 | IntTy::Usize | IntTy::Isize))
            {
                self.db.report(bad_index(int.keyword(), *span));
            }
        }
    }
}

fn int_type(suffix: IntSuffix) -> IntTy {
    match suffix {
        IntSuffix::I8 => IntTy::I8,
        IntSuffix::I16 => IntTy::I16,
        IntSuffix::I32 => IntTy::I32,
        IntSuffix::I64 => IntTy::I64,
        IntSuffix::Isize => IntTy::Isize,
        IntSuffix::U8 => IntTy::U8,
        IntSuffix::U16 => IntTy::U16,
        IntSuffix::U32 => IntTy::U32,
        IntSuffix::U64 => IntTy::U64,
        IntSuffix::Usize => IntTy::Usize,
    }
}

/// Replaces `literal` with the value just below it. Says whether `ty` has that value.
fn step_down(literal: &mut Literal, ty: &Ty) -> bool {
    match (literal, ty.kind()) {
        (Literal::Int(value), TyKind::Int(int)) => {
            *value -= 1;
            return *value >= *int.values().start();
        }
        (Literal::Char(0), _) => return false,
        (Literal::Char(unit), _) => *unit -= 1,
        (Literal::Float(value), TyKind::Float(FloatTy::F32)) => {
            *value = (*value as f32).next_down().into()
        }
        (Literal::Float(value), _) => *value = value.next_down(),
        _ => {}
    }
    true
}
