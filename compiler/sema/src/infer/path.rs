//! What a path in an expression or a pattern stands for.

use udonc_syntax::ast::{self, Shape};
use udonc_syntax::{Diagnostic, Span};

use super::Infer;
use super::method::{Found, Lookup, Wanted};
use crate::db::{Namespace, Omitted, Owner, Res, TraitRef};
use crate::hints;
use crate::items::{AdtId, FieldId, FnId, HostTypeId};
use crate::solve::{Cause, Reason};
use crate::ty::{Generics, Ty, TyKind};
use crate::typed::*;

pub(super) enum Named {
    Local(LocalId),
    Field(FieldId),
    This,
    /// A function or a constant.
    Item(Found),
    Variant(AdtId, u32, Generics),
    HostValue(HostTypeId, u32),
    /// The mistake has been reported.
    Error,
}

impl Infer<'_> {
    pub(super) fn path_expr(&mut self, path: &ast::Path) -> ExprId {
        let named = self.resolve_value(path);
        self.named_value(named, path)
    }

    pub(super) fn named_value(&mut self, named: Named, path: &ast::Path) -> ExprId {
        let (db, span) = (self.db, path.span);
        let (kind, ty) = match named {
            Named::Error => return self.error_expr(span),
            Named::Local(local) => (ExprKind::Local(local), self.tree.locals[local].ty.clone()),
            Named::Field(field) => {
                (ExprKind::Field(field), self.normalize(&db.field(field).ty, span))
            }
            Named::This => {
                self.note_this(span);
                return self.this(span);
            }
            Named::HostValue(id, index) => (
                ExprKind::Literal(Literal::Int(db.host_value(id, index))),
                Ty::new(TyKind::Host(id)),
            ),
            Named::Variant(id, variant, args) => match &db[id].variants[variant as usize] {
                definition if definition.shape == Shape::Named => {
                    let message =
                        format!("`{0}` has named fields: write `{0} {{ … }}`", definition.name);
                    return self.fail(Diagnostic::error("E0105", span, message));
                }
                definition if definition.shape == Shape::Tuple => {
                    self.require_visible_constructor(id, variant, span);
                    (ExprKind::Function, Ty::new(TyKind::Fn(db.constructor(id, variant), args)))
                }
                _ => (
                    ExprKind::Construct { variant, members: Vec::new(), base: None },
                    Ty::new(TyKind::Adt(id, args)),
                ),
            },
            Named::Item(found) => return self.item_value(found, path),
        };
        self.tree.expr(kind, ty, span)
    }

    /// A constant, or a function that is not called here.
    fn item_value(&mut self, found: Found, path: &ast::Path) -> ExprId {
        let (db, segment, span) = (self.db, last_segment(path), path.span);
        let [id] = found.overloads[..] else {
            let message = format!("the host has several functions called `{}`", segment.name);
            let error = Diagnostic::error("E0112", span, message);
            return self.fail(error.with_hint("call it inside a closure"));
        };
        if db.waits(id) {
            let error =
                Diagnostic::error("E0330", span, "an `async fn` cannot be passed as a value");
            return self.fail(error.with_hint("call it, with `.await` or inside `spawn(…)`"));
        }
        let args = self.instantiate(id, found.parent_args, segment, span);
        if !db.is_constant(id) {
            return self.tree.expr(ExprKind::Function, Ty::new(TyKind::Fn(id, args)), span);
        }
        let ty = self.normalize(&db.function(id).result.substitute(&args), span);
        self.tree.expr(ExprKind::Constant(id, args), ty, span)
    }

    pub(super) fn require_visible_constructor(&self, id: AdtId, variant: u32, span: Span) {
        if !self.can_see_all_members(id, variant) {
            self.db.report(super::construct::private_fields(
                &self.db[id].variants[variant as usize].name,
                span,
            ));
        }
    }

    /// All the arguments of a function, with its bounds required of them.
    pub(super) fn instantiate(
        &mut self,
        id: FnId,
        parent_args: Vec<Ty>,
        segment: &ast::PathSegment,
        span: Span,
    ) -> Generics {
        let args = self.lower().arguments(Owner::Fn(id), parent_args, segment, Omitted::Inferred);
        let args: Generics = args.iter().map(|ty| self.normalize(ty, span)).collect();
        self.solver.require_bounds(Owner::Fn(id), &args, &Cause::new(span, Reason::Bound(id)));
        args
    }

    pub(super) fn find_local(&self, name: &str) -> Option<LocalId> {
        let &(local, declared_in) = self.names.get(name)?.last()?;
        let mut inner_blocks =
            self.db.lexical_chain(self.scope.module).take_while(|&module| module != declared_in);
        inner_blocks
            .all(|module| self.db.lookup_in(module, name, Namespace::Value).is_none())
            .then_some(local)
    }

    pub(super) fn resolve_value(&mut self, path: &ast::Path) -> Named {
        let (db, last) = (self.db, last_segment(path));
        let prefix = path.segments.len() - 1;
        self.offer_locals(path);
        if let Some(local) = path.as_name().and_then(|name| self.find_local(name.as_str())) {
            self.note_local(path.span, local);
            return Named::Local(local);
        }
        if let Some(qualifier) = &path.qualifier {
            let own = self.written_type(qualifier.ty);
            return match &qualifier.as_trait {
                Some(bound) if prefix == 0 => match self.lower().trait_ref(&own, bound) {
                    Some(of) => self.trait_item(&of, last),
                    None => Named::Error,
                },
                _ => self.member_of_prefix(path),
            };
        }
        if let Some(own) = self.lower().param(&path.segments[0].name) {
            return match own.kind() {
                TyKind::Adt(id, args) if prefix == 0 && !db[*id].is_enum => {
                    Named::Variant(*id, 0, args.clone())
                }
                _ if prefix == 0 => {
                    let message = format!("expected a value, found the type `{}`", last.name);
                    self.fail_unless_mistaken(
                        &[&own],
                        Diagnostic::error("E0105", path.span, message),
                    );
                    Named::Error
                }
                _ => self.member_of_prefix(path),
            };
        }
        let Some((res, used)) = db.resolve_path(self.scope.module, path, Namespace::Value) else {
            return self.unresolved(path);
        };
        match res {
            Res::Error => Named::Error,
            Res::Trait(id) if used == prefix => {
                let own = self.fresh();
                let args = self.lower().arguments(
                    Owner::Trait(id),
                    vec![own],
                    &path.segments[used - 1],
                    Omitted::Inferred,
                );
                self.trait_item(&TraitRef { id, args }, last)
            }
            _ if used == prefix && Some(res) == db.lang("Box") && db.is_at_cursor(&last.name) => {
                self.offer_box_constructor(&last.name);
                Named::Error
            }
            _ if used == prefix && Some(res) == db.lang("Box") && last.name.text == "new" => {
                Named::Item(Found::free(db.lang_fn("same_value")))
            }
            _ if used <= prefix => self.member_of_prefix(path),
            Res::Fn(id) if db.is_entry(id) && self.is_out_of_reach(&db[id].decl, path.span) => {
                Named::Error
            }
            Res::Field(id) if self.is_out_of_reach(&db[id].decl, path.span) => Named::Error,
            Res::Fn(id) => Named::Item(Found::free(id)),
            Res::Field(id) => Named::Field(id),
            Res::HostValue(id, index) => Named::HostValue(id, index),
            Res::Variant(id, variant) => Named::Variant(id, variant, self.variant_args(id, path)),
            _ => {
                db.report(db.wrong_kind("a value", res, &last.name));
                Named::Error
            }
        }
    }

    fn unresolved(&mut self, path: &ast::Path) -> Named {
        let (db, module) = (self.db, self.scope.module);
        let error = match path.as_name().map(ast::Name::as_str) {
            Some("this") => return Named::This,
            Some("self") => Diagnostic::error("E0101", path.span, "there is no `self` here")
                .with_hint("a method takes `&self` or `&mut self`; the behaviour is `this`"),
            Some(name) if self.has_own_field(name) => {
                Diagnostic::error("E0101", path.span, format!("cannot find value `{name}`"))
                    .with_hint(format!("write `self.{name}`"))
                    .with_fix(path.span.before(), "self.")
            }
            _ => {
                db.report_path(module, path, Namespace::Value, self.declared.clone());
                return Named::Error;
            }
        };
        db.report(error);
        Named::Error
    }

    fn has_own_field(&self, name: &str) -> bool {
        let Some(own) = self.find_local("self") else { return false };
        self.tree.locals[own].ty.contains(&mut |ty| match *ty.kind() {
            TyKind::Adt(id, _) if !self.db[id].is_enum => {
                self.db.members(id, 0).iter().any(|member| member.name.text == name)
            }
            _ => false,
        })
    }

    /// The arguments in `Option::<T>::None` or in `None::<T>`.
    fn variant_args(&mut self, id: AdtId, path: &ast::Path) -> Generics {
        let segment = path
            .segments
            .iter()
            .rfind(|segment| segment.args.is_some())
            .unwrap_or(last_segment(path));
        let args = self.lower().arguments(Owner::Adt(id), Vec::new(), segment, Omitted::Inferred);
        args.iter().map(|ty| self.normalize(ty, path.span)).collect()
    }

    fn trait_item(&mut self, of: &TraitRef, segment: &ast::PathSegment) -> Named {
        let (db, name) = (self.db, &segment.name);
        let found = db.elaborate([of.clone().into()]).into_iter().find_map(|bound| {
            let id = db.trait_members(bound.trait_ref.id).function(name.as_str())?;
            db.note(name.span, Res::Fn(id));
            Some(Found { overloads: vec![id], parent_args: bound.trait_ref.args.to_vec() })
        });
        found.map(Named::Item).unwrap_or_else(|| {
            let error = Diagnostic::error(
                "E0111",
                name.span,
                format!("`{}` has no `{name}`", db[of.id].decl.name),
            );
            db.report(hints::suggest(
                error,
                name,
                db.trait_members(of.id).functions.keys().cloned(),
            ));
            Named::Error
        })
    }

    /// The last segment of a path whose others are a type.
    fn member_of_prefix(&mut self, path: &ast::Path) -> Named {
        let ty = self.lower().path(path, path.segments.len() - 1, Omitted::Inferred);
        let ty = self.normalize(&ty, path.span);
        let (ty, name) = (self.known(&ty), &last_segment(path).name);
        self.offer_associated(&ty, name);
        if ty.is_error() {
            return Named::Error;
        }
        if let Some(res) = Res::of_type(&ty).and_then(|of| self.db.enum_member(of, name.as_str())) {
            self.db.note(name.span, res);
            return match res {
                Res::Variant(id, index) => {
                    Named::Variant(id, index, ty.kind().children().cloned().collect())
                }
                Res::HostValue(id, index) => Named::HostValue(id, index),
                _ => unreachable!("an enum's members are its variants"),
            };
        }
        match self.find(&ty, name, Wanted::Anything) {
            Lookup::Found(found) => {
                self.db.mention(self.scope.module, Res::Fn(found.overloads[0]), name.span);
                self.note_function(name, &found, found.overloads[0]);
                return Named::Item(found);
            }
            Lookup::Missing => self.report_no_function(&ty, name, Wanted::Anything),
            Lookup::Reported => {}
        }
        Named::Error
    }

    /// The struct or variant that the path before `{` or a pattern's `(` names.
    pub(super) fn variant_path(&mut self, path: &ast::Path) -> Option<(AdtId, u32, Generics)> {
        let (db, length) = (self.db, path.segments.len());
        let is_plain =
            path.qualifier.is_none() && self.lower().param(&path.segments[0].name).is_none();
        let resolve =
            |namespace| db.resolve_path(self.scope.module, path, namespace).filter(|_| is_plain);
        match resolve(Namespace::Type).or_else(|| resolve(Namespace::Value)) {
            Some((Res::Variant(id, variant), used)) if used == length => {
                return Some((id, variant, self.variant_args(id, path)));
            }
            Some((_, used)) if used == length => {}
            None if is_plain => {}
            _ if length == 1 => {}
            _ => match self.member_of_prefix(path) {
                Named::Variant(id, variant, args) => return Some((id, variant, args)),
                Named::Error => return None,
                _ => return self.not_a_variant(path, &Ty::unit()),
            },
        }
        let ty = self.lower().path(path, length, Omitted::Inferred);
        let ty = self.normalize(&ty, path.span);
        match self.known(&ty).kind() {
            TyKind::Adt(id, args) if !db[*id].is_enum => Some((*id, 0, args.clone())),
            _ => self.not_a_variant(path, &ty),
        }
    }

    fn not_a_variant<T>(&mut self, path: &ast::Path, ty: &Ty) -> Option<T> {
        let name = self.source(path.span);
        let mut error =
            Diagnostic::error("E0105", path.span, format!("`{name}` is not a struct or a variant"));
        if self.db.host_kind(ty).is_some() {
            error = error.with_hint(format!(
                "the host's values are made by functions, such as `{name}::new`"
            ));
        }
        self.fail_unless_mistaken(&[ty], error);
        None
    }

    /// Whether the expression is the name of a tuple struct.
    pub(super) fn names_struct(&self, id: ast::ExprId) -> bool {
        let ast::ExprKind::Path(path) = &self.ast[id].kind else { return false };
        path.as_name().is_some_and(|name| name.text == "Self")
            || matches!(
                self.db.resolve_path(self.scope.module, path, Namespace::Value),
                Some((Res::Variant(..), _))
            )
    }
}

pub(super) fn last_segment(path: &ast::Path) -> &ast::PathSegment {
    path.segments.last().expect("a path has a segment")
}
