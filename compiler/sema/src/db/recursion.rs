//! Types that contain themselves, or that are too large to lay out.

use indexmap::IndexSet;
use udonc_syntax::ast::{self, ItemKind, TypeKind};
use udonc_syntax::{Diagnostic, Span};

use super::generics::argument_types;
use super::{Db, Namespace, Owner, Res};
use crate::items::AdtId;
use crate::ty::{Ty, TyKind};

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

impl Db {
    pub(super) fn is_recursive(&self, id: AdtId) -> bool {
        self.recursive_adts.contains(id, &|id| self.mentioned_adts(id))
    }

    fn mentioned_adts(&self, id: AdtId) -> Vec<AdtId> {
        let mut found = Vec::new();
        for ty in self.member_types(id).iter().flatten() {
            let ty = crate::solve::reveal_if_known(self, ty);
            ty.walk(&mut |ty| {
                if let TyKind::Adt(inner, _) = ty.kind() {
                    found.push(*inner);
                }
            });
        }
        found
    }

    /// Whether the type holds itself, as written, through no `Box`, collection or reference.
    pub(crate) fn is_infinite(&self, id: AdtId) -> bool {
        self.infinite_adts.contains(id, &|id| self.inline_parts(Owner::Adt(id), 0).adts)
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
}
