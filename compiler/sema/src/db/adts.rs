//! Structs and enums.

use std::rc::Rc;

use udonc_syntax::ast::{self, ItemKind};

use super::{AdtDef, Db, Decl, Lower, ModuleId, Origin, Owner, VariantDef};
use crate::items::{Adt, AdtId, FnId, Member, Variant};
use crate::ty::{Ty, TyKind};

impl Db {
    pub(crate) fn adt(&self, id: AdtId) -> &Rc<Adt> {
        let AdtDef { decl, is_enum, variants, summary, .. } = &self[id];
        summary.get_or_init(|| {
            let variant = |(index, variant): (usize, &VariantDef)| {
                let members =
                    self.members(id, index as u32).iter().zip(&self.member_types(id)[index]);
                Variant {
                    name: variant.name.text.clone(),
                    discriminant: self.discriminants(id)[index],
                    members: members
                        .map(|(m, ty)| Member { name: m.name.text.clone(), ty: ty.clone() })
                        .collect(),
                }
            };
            Rc::new(Adt {
                name: decl.name.clone(),
                span: decl.span,
                is_enum: *is_enum,
                variants: variants.iter().enumerate().map(variant).collect(),
                is_recursive: self.is_recursive(id),
            })
        })
    }

    /// The type with its own parameters as arguments.
    pub(crate) fn adt_type(&self, id: AdtId) -> Ty {
        Ty::new(TyKind::Adt(id, self.identity(Owner::Adt(id))))
    }

    /// The variants as written; none for a struct.
    pub(crate) fn written_variants(&self, decl: &Decl) -> &[ast::Variant] {
        match &self.item(decl).kind {
            ItemKind::Enum(written) => &written.variants,
            _ => &[],
        }
    }

    pub(crate) fn members(&self, id: AdtId, variant: u32) -> &[ast::FieldDef] {
        match &self.item(&self[id].decl).kind {
            ItemKind::Struct(written) => &written.fields.list,
            _ => &self.written_variants(&self[id].decl)[variant as usize].fields.list,
        }
    }

    pub(crate) fn can_see_member(&self, from: ModuleId, id: AdtId, member: &ast::FieldDef) -> bool {
        self[id].is_enum
            || self.can_see(from, self.visibility(self[id].decl.module, member.visibility))
    }

    /// By variant, then by member.
    pub(crate) fn member_types(&self, id: AdtId) -> &[Vec<Ty>] {
        let each = |make: &mut dyn FnMut(ast::TypeId) -> Ty| {
            let variants = 0..self[id].variants.len() as u32;
            variants.map(|v| self.members(id, v).iter().map(|m| make(m.ty)).collect()).collect()
        };
        self[id].member_types.get(
            || each(&mut |ty| Lower::new(self, self.scope(Owner::Adt(id))).ty(ty)),
            || {
                self.report_cycle(
                    &format!("the type `{}`", self[id].decl.name),
                    self[id].decl.span,
                );
                each(&mut |_| Ty::error())
            },
        )
    }

    /// Whether it is an enum none of whose variants has a payload.
    pub(crate) fn is_plain_enum(&self, id: AdtId) -> bool {
        let variants = self.written_variants(&self[id].decl);
        self[id].is_enum && variants.iter().all(|variant| variant.fields.list.is_empty())
    }

    pub(crate) fn discriminants(&self, id: AdtId) -> &[i128] {
        let AdtDef { decl, variants, discriminants, .. } = &self[id];
        let evaluate = || {
            let scope = self.scope(Owner::Adt(id));
            let mut values: Vec<i128> = Vec::new();
            for index in 0..variants.len() {
                let written = self.written_variants(decl).get(index).and_then(|v| v.discriminant);
                let given = written.and_then(|expr| {
                    self.evaluate_int(self.anonymous_constant(
                        scope,
                        expr,
                        Origin::Discriminant(expr),
                    ))
                });
                values.push(given.unwrap_or_else(|| values.last().map_or(0, |last| last + 1)));
            }
            values
        };
        discriminants.get(evaluate, || {
            self.report_cycle(&format!("a discriminant of `{}`", decl.name), decl.span);
            (0..).take(variants.len()).collect()
        })
    }

    /// The function that a tuple struct's or variant's name stands for.
    pub(crate) fn constructor(&self, id: AdtId, index: u32) -> FnId {
        let VariantDef { name, constructor, .. } = &self[id].variants[index as usize];
        *constructor.get_or_init(|| {
            let decl = Decl { name: name.text.clone(), span: name.span, ..self[id].decl.clone() };
            self.add_fn(decl, Some(Owner::Adt(id)), Origin::Constructor(id, index))
        })
    }
}
