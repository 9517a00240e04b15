//! Tuples, arrays, ranges and struct literals.

use udonc_syntax::ast::{self, ArrayElements, StructRest};
use udonc_syntax::{Diagnostic, Span};

use super::literal::LiteralMark;
use super::{Expect, Infer};
use crate::db::Owner;
use crate::eval::{self, Value};
use crate::hints;
use crate::items::AdtId;
use crate::solve::{Cause, Reason};
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    /// An expression that is converted to `hint` if it can be.
    pub(super) fn hinted(&mut self, id: ast::ExprId, hint: Option<&Ty>) -> ExprId {
        let expr = self.expr(id, &Expect::hint(hint));
        let hint = hint.filter(|hint| !self.solver.table.is_unknown(hint));
        hint.and_then(|hint| self.try_coerce(expr, hint)).unwrap_or(expr)
    }

    /// The type for a variable that holds `value`, which may be `!`.
    pub(super) fn storable_type(&mut self, value: ExprId) -> Ty {
        if !self.type_of(value).is_never() {
            return self.tree.ty(value);
        }
        let ty = self.fresh();
        self.deferred.diverging.push(ty.clone());
        ty
    }

    pub(super) fn tuple(&mut self, items: &[ast::ExprId], expect: &Expect, span: Span) -> ExprId {
        let hints = match self.expected(expect).as_ref().map(Ty::kind) {
            Some(TyKind::Tuple(types)) if types.len() == items.len() => types.to_vec(),
            _ => Vec::new(),
        };
        let items: Vec<_> = items
            .iter()
            .enumerate()
            .map(|(index, &item)| self.hinted(item, hints.get(index)))
            .collect();
        let ty = Ty::tuple(items.iter().map(|&item| self.storable_type(item)));
        self.tree.expr(ExprKind::Tuple(items), ty, span)
    }

    pub(super) fn array(
        &mut self,
        elements: &ArrayElements,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let element = self.expected(expect).and_then(|ty| self.db.element_type(&ty));
        let expect = match (expect, element) {
            (Expect::Type(_), Some(element)) => Expect::Type(element),
            (_, element) => Expect::hint(element.as_ref()),
        };
        let mut join = self.start_join(&expect);
        let mut add = |infer: &mut Self, item| {
            let item = infer.expr(item, &join.expect());
            infer.join(&mut join, item)
        };
        let (kind, length) = match elements {
            ArrayElements::List(items) => (
                ExprKind::Array(items.iter().map(|&item| add(self, item)).collect()),
                Some(items.len() as u32),
            ),
            ArrayElements::Repeat { value, count } => {
                let value = add(self, *value);
                let index = self.fresh_index(self.ast[*count].span);
                let mark = self.literal_mark();
                let count = self.check(*count, &index);
                (ExprKind::Repeat { value, count }, self.constant_length(count, mark))
            }
        };
        let mut element = join.finish();
        if element.is_never() {
            element = expect.ty().cloned().unwrap_or_else(|| self.fresh());
        }
        self.tree.expr(kind, Ty::array(element, length), span)
    }

    /// The value of `count`, whose literals are those since `mark`, if it is a constant.
    fn constant_length(&mut self, count: ExprId, mark: LiteralMark) -> Option<u32> {
        let provisional = self.evaluate_length(count)?;
        if self.literal_mark() == mark {
            return Some(provisional);
        }
        // Nothing outside a constant can decide its literals' types, so they need not wait.
        self.settle_literals(mark);
        self.evaluate_length(count)
    }

    fn evaluate_length(&mut self, count: ExprId) -> Option<u32> {
        self.solver.solve();
        let table = &self.solver.table;
        let own = table.shallow(&self.tree.ty(count));
        let type_of = |ty: &Ty| match table.is_integer(ty) && table.var_kind(ty).is_some() {
            true if table.shallow(ty) == own => Ty::int(IntTy::Usize),
            true => Ty::int(IntTy::I32),
            false => table.resolve(ty),
        };
        match eval::evaluate_in_place(self.db, &self.tree.exprs, &self.tree.pats, &type_of, count)?
        {
            Value::Scalar(Literal::Int(length)) => u32::try_from(length).ok(),
            _ => None,
        }
    }

    pub(super) fn range(
        &mut self,
        start: Option<ast::ExprId>,
        end: Option<ast::ExprId>,
        inclusive: bool,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let name = match (start, end, inclusive) {
            (None, None, _) => {
                let kind = ExprKind::Construct { variant: 0, members: Vec::new(), base: None };
                return self.tree.expr(kind, self.db.lang_ty("RangeFull", []), span);
            }
            (Some(_), None, _) => "RangeFrom",
            (None, Some(_), false) => "RangeTo",
            (None, Some(_), true) => "RangeToInclusive",
            (Some(_), Some(_), false) => "Range",
            (Some(_), Some(_), true) => "RangeInclusive",
        };
        let expected = self.expected(expect);
        let hint = expected.as_ref().and_then(|ty| self.db.as_lang(ty, name)).map(|args| &args[0]);
        let mut join = self.start_join(&Expect::hint(hint));
        let mut ends = Vec::new();
        for end in start.into_iter().chain(end) {
            let end = self.operand(end, &join.expect());
            ends.push(self.join(&mut join, end));
        }
        let element = join.finish();
        if name == "RangeInclusive" {
            self.require(
                "PartialOrd",
                &[element.clone(), element.clone()],
                &Cause::new(span, Reason::Other),
            );
            return self.tree.call_lang("range_inclusive", &[element], ends, span);
        }
        let kind =
            ExprKind::Construct { variant: 0, members: (0..).zip(ends).collect(), base: None };
        self.tree.expr(kind, self.db.lang_ty(name, [element]), span)
    }

    pub(super) fn struct_literal(
        &mut self,
        path: &ast::Path,
        fields: &[ast::FieldInit],
        rest: StructRest,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let Some((id, variant, args)) = self.variant_path(path) else {
            fields.iter().for_each(|field| _ = self.check(field.value, &Ty::error()));
            return self.error_expr(span);
        };
        let ty = Ty::new(TyKind::Adt(id, args.clone()));
        if let Expect::Type(expected) = expect {
            let expected = self.known(expected);
            if matches!(expected.kind(), TyKind::Adt(..)) {
                self.unify(&ty, &expected);
            }
        }
        self.solver.require_bounds(Owner::Adt(id), &args, &Cause::new(path.span, Reason::Other));
        self.offer_unnamed_members(id, variant, fields.iter().map(|field| &field.name));
        let mut members: Vec<(u32, ExprId)> = Vec::new();
        let mut given = vec![false; self.db.members(id, variant).len()];
        let mut is_sound = true;
        for field in fields {
            let found = self.find_member(&ty, variant, &field.name);
            is_sound &= found.is_some();
            let value = self
                .check(field.value, &found.as_ref().map_or_else(Ty::error, |(_, ty)| ty.clone()));
            match found {
                Some((index, _)) if std::mem::replace(&mut given[index as usize], true) => {
                    self.db.error(
                        "E0205",
                        field.name.span,
                        format!("`{}` is given twice", field.name),
                    );
                }
                Some((index, _)) => members.push((index, value)),
                None => {}
            }
        }
        let base = match rest {
            StructRest::Base(base) if !self.db[id].is_enum => Some(self.check(base, &ty)),
            StructRest::Base(_) | StructRest::Ignored(_) => {
                return self.fail(Diagnostic::error(
                    "E0205",
                    span,
                    "`..` needs a struct to take the other fields from",
                ));
            }
            StructRest::None => None,
        };
        if is_sound && (base.is_none() || !self.can_see_all_members(id, variant)) {
            self.report_missing(id, variant, &given, path);
        }
        self.tree.expr(ExprKind::Construct { variant, members, base }, ty, span)
    }

    pub(super) fn can_see_all_members(&self, id: AdtId, variant: u32) -> bool {
        self.db
            .members(id, variant)
            .iter()
            .all(|member| self.db.can_see_member(self.scope.module, id, member))
    }

    fn report_missing(&self, id: AdtId, variant: u32, given: &[bool], path: &ast::Path) {
        let members = self.db.members(id, variant).iter().zip(given);
        let missing: Vec<_> =
            members.filter(|(_, given)| !**given).map(|(member, _)| member.name.as_str()).collect();
        let name = &self.db[id].variants[variant as usize].name;
        if !self.can_see_all_members(id, variant) {
            self.db.report(private_fields(name, path.span));
        } else if !missing.is_empty() {
            let noun = if missing.len() == 1 { "field" } else { "fields" };
            let message = format!("this `{name}` lacks the {noun} {}", hints::list(&missing));
            self.db.error("E0205", path.span, message);
        }
    }
}

pub(super) fn private_fields(name: &ast::Name, span: Span) -> Diagnostic {
    Diagnostic::error("E0104", span, format!("`{name}` has private fields"))
        .with_hint("only its own module can name them all: use one of its functions")
}
