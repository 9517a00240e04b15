//! `as`. Whether a cast is allowed is decided at the end of the body, when both types are known.

use udonc_syntax::ast::{self, ExprKind as Written};
use udonc_syntax::{Diagnostic, Span};

use super::{Expect, Infer};
use crate::items::HostKind;
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn cast(&mut self, operand: ast::ExprId, ty: ast::TypeId, span: Span) -> ExprId {
        let target = self.written_type(ty);
        let target = self.known(&target);
        let expect = match target.kind() {
            TyKind::Char if self.is_literal(operand) => Expect::Hint(Ty::int(IntTy::U8)),
            TyKind::Int(_) | TyKind::Float(_) if self.is_literal(operand) => {
                Expect::Hint(target.clone())
            }
            TyKind::Bool | TyKind::Char | TyKind::Int(_) | TyKind::Float(_) | TyKind::Infer(_) => {
                Expect::Nothing
            }
            _ => {
                let value = self.expr(operand, &Expect::Hint(target.clone()));
                if let Some(converted) = self.try_coerce(value, &target) {
                    return self.tree.value(converted, target);
                }
                return self.cast_value(value, target, span);
            }
        };
        let value = self.expr(operand, &expect);
        self.cast_value(value, target, span)
    }

    fn cast_value(&mut self, value: ExprId, target: Ty, span: Span) -> ExprId {
        let value = self.read(value);
        let cast = self.tree.expr(ExprKind::Cast(value), target, span);
        self.deferred.casts.push((cast, value));
        cast
    }

    /// Whether the expression's type is that of literals alone, which then take a cast's type.
    fn is_literal(&self, id: ast::ExprId) -> bool {
        match &self.ast[id].kind {
            Written::Literal(_) => true,
            Written::Paren(inner) | Written::Unary { operand: inner, .. } => {
                self.is_literal(*inner)
            }
            Written::Block(block) => block.tail.is_some_and(|tail| self.is_literal(tail)),
            _ => false,
        }
    }

    pub(super) fn check_casts(&mut self) {
        for (cast, operand) in std::mem::take(&mut self.deferred.casts) {
            let operand = self.read(operand);
            let (from, to) = (self.type_of(operand), self.type_of(cast));
            self.tree.exprs[cast].kind = ExprKind::Cast(operand);
            let is_enum = |ty: &Ty| self.db.host_kind(ty) == Some(HostKind::Enum);
            let hint = match (from.kind(), to.kind()) {
                (TyKind::Infer(_) | TyKind::Never, _) | (_, TyKind::Infer(_)) => continue,
                (TyKind::Int(_) | TyKind::Float(_), TyKind::Int(_) | TyKind::Float(_)) => continue,
                (TyKind::Bool | TyKind::Char, TyKind::Int(_))
                | (TyKind::Int(IntTy::U8), TyKind::Char) => continue,
                (TyKind::Bool, TyKind::Bool) | (TyKind::Char, TyKind::Char) => continue,
                (TyKind::Int(_), TyKind::Char) if self.in_library() => continue,
                (TyKind::Adt(id, _), TyKind::Int(_)) if self.db.is_plain_enum(*id) => continue,
                (_, TyKind::Int(_)) if is_enum(&from) => continue,
                (TyKind::Int(_), TyKind::Char) => "only `u8` can: use `char::from_u32`",
                (TyKind::Int(_) | TyKind::Float(_), TyKind::Bool) => "compare it with zero",
                (TyKind::String, _) => "use `parse`",
                (_, TyKind::String) => "use `to_string`",
                (TyKind::Bool | TyKind::Char, TyKind::Float(_)) => "cast it to an integer first",
                (TyKind::Int(_), TyKind::Adt(..)) => "use a `match`",
                _ => {
                    "`as` converts between numbers, and from `bool`, `char` and enums without \
                     payloads"
                }
            };
            let message = format!("`{}` cannot be cast to `{}`", self.show(&from), self.show(&to));
            self.fail_unless_mistaken(
                &[&from, &to],
                Diagnostic::error("E0207", self.tree.span(cast), message).with_hint(hint),
            );
        }
    }
}
