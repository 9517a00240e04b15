//! The bodies of derived functions, which do what Rust's do.

use udonc_syntax::ast::Shape;

use super::Generator;
use crate::derive::{Derive, default_variant};
use crate::items::AdtId;
use crate::ty::{IntTy, Ty, TyKind};
use crate::typed::*;

/// The members of one value: where they are, or the locals that a pattern bound them to.
enum Parts {
    OfStruct(LocalId),
    Bound(Vec<LocalId>),
}

impl Generator<'_> {
    pub(super) fn derived(&mut self, derive: Derive, id: AdtId) -> ExprId {
        let db = self.db;
        match derive {
            Derive::Default => {
                let variant = default_variant(db, id).unwrap_or(0);
                let types = db.member_types(id).get(variant as usize).into_iter().flatten();
                let members = types.map(|ty| self.delegate(derive, ty, Vec::new())).collect();
                self.construct(variant, members)
            }
            Derive::Clone => self.clone_members(id),
            Derive::Debug | Derive::Display => {
                self.by_variant(id, 1, None, |this, variant, members| {
                    this.describe(derive, id, variant, members.concat())
                })
            }
            Derive::Hash => self.hash(id),
            Derive::PartialEq | Derive::PartialOrd | Derive::Ord => self.compare(derive, id),
            Derive::Copy | Derive::Eq => unreachable!("these have no function"),
        }
    }

    fn clone_members(&mut self, id: AdtId) -> ExprId {
        self.by_variant(id, 1, Some(|this| this.param(0)), |this, variant, members| {
            let clone =
                |args: Vec<ExprId>| this.delegate(Derive::Clone, &this.tree.ty(args[0]), args);
            let members = members.into_iter().map(clone).collect();
            this.construct(variant, members)
        })
    }

    fn hash(&mut self, id: AdtId) -> ExprId {
        let feed = |this: &mut Self, value: ExprId| {
            let args = vec![value, this.param(1)];
            Stmt::Expr(this.delegate(Derive::Hash, &this.tree.ty(value), args))
        };
        let mut stmts = Vec::new();
        if self.db[id].is_enum {
            let discriminant = self.discriminant(0);
            stmts.push(feed(self, discriminant));
        }
        let nothing = |this: &mut Self| this.tree.unit(this.span);
        let members = self.by_variant(id, 1, Some(nothing), |this, _, members| {
            let stmts = members.concat().into_iter().map(|member| feed(this, member)).collect();
            this.expr(ExprKind::Block(Block { label: None, stmts, tail: None }), Ty::unit())
        });
        self.tree.block(stmts, members, self.span)
    }

    /// Calls the derived trait's function on a `ty`.
    fn delegate(&mut self, derive: Derive, ty: &Ty, args: Vec<ExprId>) -> ExprId {
        let mut generics = derive.trait_ref(self.db, ty).args.to_vec();
        if derive == Derive::Hash {
            generics.extend(self.tree.ty(args[1]).kind().children().cloned());
        }
        let name = derive.function().expect("a derive with a body has a function");
        self.tree.call(self.db.lang_method(derive.name(), name), &generics, args, self.span)
    }

    fn discriminant(&mut self, param: usize) -> ExprId {
        let value = self.param(param);
        self.tree.call_lang("discriminant", &[self.tree.ty(value)], vec![value], self.span)
    }

    /// Gives `each` the members of the first `count` parameters, by member, where all are one
    /// variant. `otherwise` deals with the variants that have no members, and with mixed ones.
    fn by_variant(
        &mut self,
        id: AdtId,
        count: usize,
        otherwise: Option<fn(&mut Self) -> ExprId>,
        mut each: impl FnMut(&mut Self, u32, Vec<Vec<ExprId>>) -> ExprId,
    ) -> ExprId {
        let (own, span) = (self.db.adt_type(id), self.span);
        let mut arms = Vec::new();
        for (variant, types) in (0..).zip(self.db.member_types(id)) {
            if self.db[id].is_enum && types.is_empty() && otherwise.is_some() {
                continue;
            }
            let (pats, parts): (Vec<_>, Vec<_>) =
                (0..count).map(|param| self.take_apart(id, variant, param)).unzip();
            let members = (0..)
                .zip(types)
                .map(|(index, ty)| parts.iter().map(|parts| self.part(parts, index, ty)).collect());
            let members = members.collect();
            let mut body = each(self, variant, members);
            let pats: Vec<_> = pats.into_iter().flatten().collect();
            let Some(&pat) = pats.first() else { return body };
            if let (Some(&second), Some(otherwise)) = (pats.get(1), otherwise) {
                let value = self.param(1);
                let condition = self.expr(ExprKind::Let { pat: second, value }, Ty::bool());
                let otherwise = Some(otherwise(self));
                body = self
                    .expr(ExprKind::If { condition, then: body, otherwise }, self.result.clone());
            }
            arms.push((pat, body));
        }
        if let Some(otherwise) = otherwise.filter(|_| arms.len() < self.db[id].variants.len()) {
            let body = otherwise(self);
            if arms.is_empty() {
                return body;
            }
            arms.push((self.tree.pat(PatKind::Wild, own, span), body));
        }
        let subject = self.param(0);
        self.tree.match_on(subject, arms, self.result.clone(), span)
    }

    fn take_apart(&mut self, id: AdtId, variant: u32, param: usize) -> (Option<PatId>, Parts) {
        if !self.db[id].is_enum {
            return (None, Parts::OfStruct(self.params[param]));
        }
        let types = self.db.member_types(id)[variant as usize].iter();
        let (locals, pats): (_, Vec<_>) =
            types.map(|ty| self.tree.temporary(ty.clone(), self.span)).unzip();
        let kind = PatKind::Members { variant, members: (0..).zip(pats).collect() };
        (Some(self.tree.pat(kind, self.db.adt_type(id), self.span)), Parts::Bound(locals))
    }

    fn part(&mut self, parts: &Parts, index: u32, ty: &Ty) -> ExprId {
        match parts {
            Parts::Bound(locals) => self.tree.local(locals[index as usize]),
            Parts::OfStruct(local) => {
                let base = self.tree.local(*local);
                self.expr(ExprKind::Member { base, index }, ty.clone())
            }
        }
    }

    fn compare(&mut self, derive: Derive, id: AdtId) -> ExprId {
        let by_discriminant: fn(&mut Self) -> ExprId = match derive {
            Derive::PartialEq => |this| this.compare_discriminants(Derive::PartialEq),
            Derive::PartialOrd => |this| this.compare_discriminants(Derive::PartialOrd),
            _ => |this| this.compare_discriminants(Derive::Ord),
        };
        self.by_variant(id, 2, Some(by_discriminant), |this, _, members| {
            let compare = |pair: Vec<ExprId>| this.delegate(derive, &this.tree.ty(pair[0]), pair);
            let mut steps: Vec<_> = members.into_iter().map(compare).collect();
            let Some(last) = steps.pop() else { return this.equal(derive) };
            let stmts = steps
                .into_iter()
                .map(|step| Stmt::Expr(this.return_unless_equal(derive, step)))
                .collect();
            this.tree.block(stmts, last, this.span)
        })
    }

    fn compare_discriminants(&mut self, derive: Derive) -> ExprId {
        let args = vec![self.discriminant(0), self.discriminant(1)];
        self.delegate(derive, &Ty::int(IntTy::I32), args)
    }

    fn equal(&mut self, derive: Derive) -> ExprId {
        if derive == Derive::PartialEq {
            return self.tree.bool(true, self.span);
        }
        let equal = self.tree.variant(&self.db.lang_ty("Ordering", []), "Equal", None, self.span);
        if derive == Derive::Ord {
            equal
        } else {
            self.tree.variant(&self.result, "Some", Some(equal), self.span)
        }
    }

    fn return_unless_equal(&mut self, derive: Derive, outcome: ExprId) -> ExprId {
        let span = self.span;
        if derive == Derive::PartialEq {
            let (then, unequal) = (self.tree.unit(span), self.tree.bool(false, span));
            let otherwise = Some(self.expr(ExprKind::Return(Some(unequal)), Ty::never()));
            return self.expr(ExprKind::If { condition: outcome, then, otherwise }, Ty::unit());
        }
        let mut equal =
            self.tree.variant_pat(&self.db.lang_ty("Ordering", []), "Equal", None, span);
        if derive == Derive::PartialOrd {
            equal = self.tree.variant_pat(&self.result, "Some", Some(equal), span);
        }
        self.return_unless(equal, outcome)
    }

    /// `Display` pads the name as a string would be, and `Debug` does not, as in Rust.
    fn write(&mut self, derive: Derive, text: &str) -> ExprId {
        let (text, formatter) = (self.tree.string(text, self.span), self.param(1));
        if derive == Derive::Display {
            return self.delegate(derive, &Ty::string(), vec![text, formatter]);
        }
        let write = self.db.inherent_function(self.db.lang_adt("Formatter"), "write_str");
        self.tree.call(write, &[], vec![formatter, text], self.span)
    }

    fn describe(
        &mut self,
        derive: Derive,
        id: AdtId,
        variant: u32,
        members: Vec<ExprId>,
    ) -> ExprId {
        let definition = &self.db[id].variants[variant as usize];
        let is_named = definition.shape == Shape::Named;
        let (open, close) = if is_named { (" { ", " }") } else { ("(", ")") };
        let mut text = definition.name.to_string();
        let mut stmts = Vec::new();
        for (member, written) in members.into_iter().zip(self.db.members(id, variant)) {
            text += if stmts.is_empty() { open } else { ", " };
            if is_named {
                text += &format!("{}: ", written.name);
            }
            stmts.push(Stmt::Expr(self.write(derive, &std::mem::take(&mut text))));
            let args = vec![member, self.param(1)];
            let outcome = self.delegate(derive, &self.tree.ty(member), args);
            let ok = self.tree.variant_pat(&self.result, "Ok", None, self.span);
            stmts.push(Stmt::Expr(self.return_unless(ok, outcome)));
        }
        let last = self.write(derive, if stmts.is_empty() { &text } else { close });
        self.tree.block(stmts, last, self.span)
    }

    /// Returns `outcome`, unless it matches `pat`.
    fn return_unless(&mut self, pat: PatId, outcome: ExprId) -> ExprId {
        let (span, unit) = (self.span, self.tree.unit(self.span));
        let (local, other) = self.tree.temporary(self.result.clone(), span);
        let value = self.tree.local(local);
        let leave = self.expr(ExprKind::Return(Some(value)), Ty::never());
        self.tree.match_on(outcome, vec![(pat, unit), (other, leave)], Ty::unit(), span)
    }

    pub(super) fn for_host_enum(&mut self, derive: Derive) -> ExprId {
        let (db, subject) = (self.db, self.param(0));
        let own = self.tree.ty(subject);
        if derive == Derive::PartialEq {
            let other = self.param(1);
            return self.expr(ExprKind::Binary(BinaryOp::Eq, subject, other), Ty::bool());
        }
        let TyKind::Host(id) = *own.kind() else { unreachable!("a host enum is a host type") };
        let mut arms = Vec::new();
        for (index, value) in (0..).zip(db.host_values(id)) {
            let pat = self.tree.pat(
                PatKind::Literal(Literal::Int(db.host_value(id, index))),
                own.clone(),
                self.span,
            );
            arms.push((pat, self.write(derive, value.name.as_str())));
        }
        let (value, int) = (self.param(0), Ty::int(IntTy::I32));
        let args = vec![self.expr(ExprKind::Cast(value), int.clone()), self.param(1)];
        arms.push((
            self.tree.pat(PatKind::Wild, own, self.span),
            self.delegate(derive, &int, args),
        ));
        self.tree.match_on(subject, arms, self.result.clone(), self.span)
    }
}
