//! Structs and enums.

use indexmap::IndexSet;
use udonc_syntax::ast::{self, ItemKind, TypeKind};
use udonc_syntax::{Diagnostic, Span};

use super::generics::argument_types;
use super::*;
use crate::ty::TyKind;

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
                is_recursive: reaches_itself(id, |id| self.mentioned_adts(id)),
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

    fn mentioned_adts(&self, id: AdtId) -> Vec<AdtId> {
        let mut found = Vec::new();
        for ty in self.member_types(id).iter().flatten() {
            let ty = crate::solve::reveal_if_known(self, ty);
            ty.contains(&mut |ty| {
                if let TyKind::Adt(inner, _) = ty.kind() {
                    found.push(*inner);
                }
                false
            });
        }
        found
    }

    /// Whether the type holds itself, as written, through no `Box`, collection or reference.
    pub(crate) fn is_infinite(&self, id: AdtId) -> bool {
        reaches_itself(id, |id| self.inline_parts(Owner::Adt(id), 0).adts)
    }

    fn inline_parts(&self, owner: Owner, depth: u32) -> InlineParts {
        let mut parts = InlineParts::default();
        let written: Vec<_> = match (owner, &self.written(owner).kind) {
            _ if depth > MAX_INLINE_DEPTH => Vec::new(),
            (Owner::Adt(id), _) => {
                let variants = 0..self[id].variants.len() as u32;
                variants.flat_map(|v| self.members(id, v)).map(|member| member.ty).collect()
            }
            (Owner::Alias(id), _) if self.lang("Box") == Some(Res::Alias(id)) => Vec::new(),
            (_, ItemKind::TypeAlias(alias)) => alias.ty.into_iter().collect(),
            _ => Vec::new(),
        };
        for ty in written {
            self.add_inline_parts(owner, ty, depth, &mut parts);
        }
        parts
    }

    /// Reports a type whose members are too many to visit one by one, as when each of forty structs
    /// holds two of the last.
    pub(crate) fn check_size(&self, ty: &Ty, span: Span) -> bool {
        let mut pending = vec![ty.clone()];
        for _ in 0..MAX_MEMBERS {
            let Some(ty) = pending.pop() else { return true };
            match ty.kind() {
                TyKind::Array(element, _) | TyKind::Slice(element) => pending.push(element.clone()),
                TyKind::Tuple(items) => pending.extend(items.iter().cloned()),
                TyKind::Adt(id, args) if !self.adt(*id).is_recursive => {
                    let members = self.member_types(*id).iter().flatten();
                    pending.extend(members.map(|member| member.substitute(args)));
                }
                _ => {}
            }
        }
        let error = Diagnostic::error("E0217", span, "this type is too large");
        self.report(error.with_hint("keep the bulk of it in an array or a `Vec`"));
        false
    }

    fn add_inline_parts(&self, owner: Owner, ty: ast::TypeId, depth: u32, parts: &mut InlineParts) {
        let module = self.scope(owner).module;
        let inner = match &self.ast(module)[ty].kind {
            TypeKind::Tuple(items) => items.clone(),
            TypeKind::Array { element, length: Some(_) } => vec![*element],
            TypeKind::Path(path) => {
                let name = path.as_name().map(ast::Name::as_str);
                let params = &self.generics(owner).names;
                if let Some(index) = params.iter().position(|param| Some(param.as_str()) == name) {
                    return parts.params.push(index);
                }
                let target = match (owner, self.resolve_path(module, path, Namespace::Type)) {
                    (Owner::Adt(_), _) if name == Some("Self") => owner,
                    (_, Some((Res::Adt(id), _))) => Owner::Adt(id),
                    (_, Some((Res::Alias(id), _))) => Owner::Alias(id),
                    _ => return,
                };
                let args: Vec<_> = argument_types(path).collect();
                if let Owner::Adt(id) = target {
                    parts.adts.push(id);
                    if args.is_empty() || target == owner {
                        return;
                    }
                }
                let inside = self.inline_parts(target, depth + 1);
                parts.adts.extend(inside.adts.into_iter().collect::<IndexSet<_>>());
                let held =
                    args.into_iter().enumerate().filter(|(at, _)| inside.params.contains(at));
                held.map(|(_, ty)| ty).collect()
            }
            _ => return,
        };
        for ty in inner {
            self.add_inline_parts(owner, ty, depth, parts);
        }
    }
}

/// How many generic types and aliases deep the search for an infinite type goes. One that it misses
/// still compiles, as every recursive type is boxed.
const MAX_INLINE_DEPTH: u32 = 4;

/// Above what any value that fits its heap slots has.
const MAX_MEMBERS: usize = 100_000;

/// What a type holds directly.
#[derive(Default)]
struct InlineParts {
    adts: Vec<AdtId>,
    params: Vec<usize>,
}

fn reaches_itself(id: AdtId, successors: impl Fn(AdtId) -> Vec<AdtId>) -> bool {
    let mut reached: IndexSet<AdtId, FxBuildHasher> = successors(id).into_iter().collect();
    let mut next = 0;
    while let Some(&inner) = reached.get_index(next).filter(|_| !reached.contains(&id)) {
        reached.extend(successors(inner));
        next += 1;
    }
    reached.contains(&id)
}
