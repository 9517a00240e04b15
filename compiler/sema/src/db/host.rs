//! The host's types, and the externs that their declarations stand for.

use std::rc::Rc;

use indexmap::IndexSet;
use udonc_program::{Effects, Failure, Parameter, Reach, Returns, Signature, SignatureType, Type};
use udonc_syntax::Diagnostic;
use udonc_syntax::ast::{self, ExprKind, ItemKind};

use super::{Db, Decl, FnDef, HostTypeDef, Namespace, Origin, Owner, Res};
use crate::case;
use crate::items::{FnId, HostFunction, HostKind, HostType, HostTypeId, Param};
use crate::ty::{Ty, TyKind};

impl Db {
    pub(crate) fn host_type(&self, id: HostTypeId) -> &Rc<HostType> {
        let HostTypeDef { decl, kind, summary, .. } = &self[id];
        summary.get_or_init(|| {
            if let Some(handle) = self[id].handle {
                return Rc::new(self.handle_type(id, handle));
            }
            let attrs = &self.item(decl).attrs;
            let written = attrs.get("host").and_then(ast::Meta::string);
            let udon = written.and_then(Type::from_odin_name).unwrap_or_else(|| {
                let message = format!("`{}` does not say which .NET type it is", decl.name);
                let error = Diagnostic::error("E0314", decl.span, message);
                self.report(error.with_hint("add `#[host(\"Namespace.Name, Assembly\")]`"));
                Type::Object
            });
            let has_array =
                if *kind == HostKind::Enum { attrs.has("array") } else { !attrs.has("no_array") };
            let values = (0..self.host_values(id).len() as u32)
                .map(|index| self.host_value(id, index) as i32)
                .collect();
            Rc::new(HostType {
                name: decl.name.clone(),
                udon,
                kind: *kind,
                has_array,
                values,
                behaviour: None,
            })
        })
    }

    /// All that the class is below, the nearest first.
    pub(crate) fn host_bases(&self, id: HostTypeId) -> &[HostTypeId] {
        let decl = &self[id].decl;
        let find = || {
            if let Some(handle) = self[id].handle {
                return self.handle_bases(id, handle);
            }
            let ItemKind::Extern(written) = &self.item(decl).kind else { return Vec::new() };
            let mut bases = IndexSet::new();
            for path in &written.bases {
                match self.resolve_path(decl.module, path, Namespace::Type) {
                    Some((Res::Host(base), _)) => {
                        bases.insert(base);
                        bases.extend(self.host_bases(base));
                    }
                    Some((Res::Error, _)) => {}
                    Some((res, used)) => self.report(self.wrong_kind(
                        "a host class",
                        res,
                        &path.segments[used - 1].name,
                    )),
                    None => self.report_path(decl.module, path, Namespace::Type, Vec::new()),
                }
            }
            bases.into_iter().collect()
        };
        self[id].bases.get(find, || {
            self.report_cycle(&format!("the class `{}`", decl.name), decl.span);
            Vec::new()
        })
    }

    pub(crate) fn host_values(&self, id: HostTypeId) -> &[ast::Variant] {
        if self[id].kind == HostKind::Enum { self.written_variants(&self[id].decl) } else { &[] }
    }

    /// The number behind a value of a host enum.
    pub(crate) fn host_value(&self, id: HostTypeId, index: u32) -> i128 {
        let module = self[id].decl.module;
        let earlier = self.host_values(id)[..=index as usize].iter().rev();
        let given = earlier.zip(0..).find_map(|(value, steps)| Some((value.discriminant?, steps)));
        let Some((expr, steps)) = given else { return index.into() };
        let start = match self.ast(module)[expr].kind {
            ExprKind::Literal(ast::Literal::Int { value, .. }) => i128::try_from(value).ok(),
            _ => {
                let scope = self.plain_scope(&self[id].decl);
                self.evaluate_int(self.anonymous_constant(scope, expr, Origin::Discriminant(expr)))
            }
        };
        start.unwrap_or(0).saturating_add(steps)
    }

    pub(crate) fn host_kind(&self, ty: &Ty) -> Option<HostKind> {
        match ty.kind() {
            TyKind::Host(id) => Some(self[*id].kind),
            _ => None,
        }
    }

    /// The .NET type that holds a `ty`, if one does.
    pub(crate) fn udon_type(&self, ty: &Ty) -> Option<Type> {
        Some(match ty.kind() {
            TyKind::Host(id) => self.host_type(*id).udon.clone(),
            TyKind::Array(element, _) | TyKind::Slice(element) => {
                self.udon_type(element)?.array_of()
            }
            _ => {
                let Some(option) = self.as_lang(ty, "Option") else { return ty.scalar_type() };
                let inner = &option[0];
                let is_nullable = matches!(inner.kind(), TyKind::String | TyKind::Array(..))
                    || self.host_kind(inner) == Some(HostKind::Class);
                return self.udon_type(inner).filter(|_| is_nullable);
            }
        })
    }

    /// Whether `ty` is `Array`, which takes any array.
    pub(crate) fn is_any_array(&self, ty: &Ty) -> bool {
        matches!(ty.kind(), TyKind::Host(id) if self.host_type(*id).udon.mangled() == "SystemArray")
    }

    pub(super) fn host_function(&self, id: FnId, params: &[Param], result: &Ty) -> HostFunction {
        let FnDef { decl, parent, origin, .. } = &self[id];
        let Some(Owner::Impl(within)) = *parent else {
            unreachable!("a host function is a member")
        };
        let own = self.impl_self_type(within);
        let attrs = &self.item(decl).attrs;
        // The member's attributes win over those of its type or impl.
        let layers = [attrs, &self.written(Owner::Impl(within)).attrs];
        let takes_self = params.first().is_some_and(|param| param.name == "self");
        let is_field = attrs.has("field");
        let name = extern_name(decl, attrs, *origin, params);
        let given = attrs.get("signature").and_then(ast::Meta::string);
        let is_getter = *origin == Origin::Getter || (attrs.has("property") && params.is_empty());

        let parameters =
            params[usize::from(takes_self)..].iter().map(|it| self.parameter(id, &it.ty));
        let returns = match result.is_unit() || result.is_never() {
            true if is_field => Returns::Omitted,
            true => Returns::Void,
            false => Returns::Value(self.signature_type(id, result)),
        };
        let named_owner = layers.iter().find_map(|attrs| attrs.get("owner")?.string());
        let owner = match (named_owner, self.signature_type(id, &own)) {
            (Some(name), _) => Type::named(name, ""),
            (None, SignatureType::Concrete(ty)) => ty,
            (None, _) => Type::Object,
        };
        let signature = Signature { owner, name, parameters: parameters.collect(), returns };
        let changes_self = *origin == Origin::Setter
            || (takes_self && (is_field || matches!(params[0].ty.kind(), TyKind::Mut(_))));
        HostFunction {
            signature: given.map_or_else(|| signature.mangled(), str::to_owned),
            effects: effects(layers, is_getter, self.has_setter(id)),
            writes_instance: changes_self && self.host_kind(&own) == Some(HostKind::Struct),
            takes_type: signature.is_generic()
                || given.is_some() && !self.generics(Owner::Fn(id)).names.is_empty(),
        }
    }

    /// A `&mut` is a `ref` or an `out`, except to an array, which the extern fills in place.
    fn parameter(&self, function: FnId, ty: &Ty) -> Parameter {
        let TyKind::Mut(target) = ty.kind() else {
            return Parameter { ty: self.signature_type(function, ty), by_ref: false };
        };
        let is_array = matches!(target.kind(), TyKind::Array(..) | TyKind::Slice(_))
            || self.is_any_array(target);
        Parameter { ty: self.signature_type(function, target), by_ref: !is_array }
    }

    /// Whether it is half of a `let mut`.
    fn has_setter(&self, id: FnId) -> bool {
        matches!(&self.item(&self[id].decl).kind, ItemKind::Field(field) if field.mutable)
    }

    fn signature_type(&self, function: FnId, ty: &Ty) -> SignatureType {
        let is_param = |ty: &Ty| matches!(ty.kind(), TyKind::Param(_));
        match (self.udon_type(ty), ty.kind()) {
            (Some(udon), _) => udon.into(),
            (_, TyKind::Array(element, _) | TyKind::Slice(element)) if is_param(element) => {
                SignatureType::TArray
            }
            _ if is_param(self.as_lang(ty, "Option").map_or(ty, |args| &args[0])) => {
                SignatureType::T
            }
            _ => {
                if !ty.has_error() {
                    let message = format!(
                        "the host has no type for `{}`",
                        self.printer(Owner::Fn(function)).ty(ty)
                    );
                    self.error("E0314", self[function].decl.span, message);
                }
                Type::Object.into()
            }
        }
    }
}

fn extern_name(decl: &Decl, attrs: &ast::Attrs, origin: Origin, params: &[Param]) -> String {
    let given = attrs.get("name").and_then(ast::Meta::string);
    let accessor = |prefix: &str, name: &str| {
        format!("{prefix}_{}", given.map_or_else(|| case::camel_case(name), str::to_owned))
    };
    match (origin, decl.name.strip_prefix("set_")) {
        (Origin::Getter, _) => accessor("get", &decl.name),
        (Origin::Setter, _) => accessor("set", &decl.name),
        (_, Some(name)) if attrs.has("property") && !params.is_empty() => accessor("set", name),
        _ if attrs.has("property") => accessor("get", &decl.name),
        _ => match given {
            Some(name) => name.to_owned(),
            None if decl.name == "new" => "ctor".to_owned(),
            None => case::pascal_case(&decl.name),
        },
    }
}

/// A getter only reads, unless it says more for itself: what a `let mut` says is for its setter.
fn effects(layers: [&ast::Attrs; 2], is_getter: bool, has_setter: bool) -> Effects {
    fn nearest<T: Copy>(layers: &[&ast::Attrs], words: &[(&str, T)]) -> Option<T> {
        let said = |attrs: &&ast::Attrs| words.iter().find(|(word, _)| attrs.has(word));
        layers.iter().find_map(said).map(|&(_, meaning)| meaning)
    }
    let reaches = [
        ("pure", Reach::Pure),
        ("reads", Reach::Reads),
        ("writes", Reach::Writes),
        ("reenters", Reach::Reenters),
    ];
    let said = nearest(&layers, &reaches).unwrap_or(Reach::Reenters);
    let reach = match nearest(&layers[..1], &reaches) {
        _ if !is_getter => said,
        _ if layers.iter().any(|attrs| attrs.has("reading_writes")) => Reach::Writes,
        Some(own) if !has_setter => own,
        _ => said.min(Reach::Reads),
    };
    let failures = [("may_fail", Failure::Possible), ("guarded", Failure::Guarded)];
    let failure = match reach {
        Reach::Pure => nearest(&layers, &failures).unwrap_or(Failure::Never),
        _ => Failure::Possible,
    };
    Effects { reach, failure }
}
