//! Declares externs of which nothing is known but their signatures.
//!
//! So each may run the behaviour again, each getter may change the world, each handle that it gives
//! may be null, and each array that a method takes may be filled.

use std::collections::HashSet;

use udonc_program::{Parameter, Returns, SignatureType, Type};
use udonc_sema::{DeclaredMember, MemberRole};

use super::catalog::Extern;
use super::names::{self, TypeNames};
use crate::spelling::{primitive, snake_case};

/// What every type has from a trait or from `Any`, and a function of its own would hide.
const UNIVERSAL: [&str; 4] = ["to_string", "clone", "default", "cast"];

/// The members that a type has so far.
#[derive(Default)]
pub(super) struct Scope {
    /// See [`member_key`].
    externs: HashSet<String>,
    properties: HashSet<String>,
    /// Functions with bodies, which cannot be overloaded.
    written: HashSet<String>,
    /// Each function's name and parameter types.
    overloads: HashSet<(String, Vec<String>)>,
}

/// An extern's name without its owner, which is all that a class shares with its base's.
pub(super) fn member_key(signature: &str) -> String {
    signature.split_once('.').map_or(signature, |(_, member)| member).to_owned()
}

impl Scope {
    pub(super) fn has(&self, key: &str) -> bool {
        self.externs.contains(key)
    }

    pub(super) fn inherit(&mut self, base: &Scope) {
        self.externs.extend(base.externs.iter().cloned());
        self.written.extend(base.written.iter().cloned());
    }

    pub(super) fn add(&mut self, member: &DeclaredMember) {
        let name = member.name.to_string();
        match (&member.host, member.role) {
            (None, _) => _ = self.written.insert(name),
            (Some(_), _) if !member.is_public => {}
            (Some(host), role) => {
                self.externs.insert(member_key(&host.signature));
                if role == MemberRole::Function {
                    let types = member.params.iter().map(|(_, ty)| ty.replace("&str", "String"));
                    self.overloads.insert((name, types.collect()));
                } else {
                    self.properties.insert(name);
                }
            }
        }
    }

    /// A name under which a call with these types finds this function and no other.
    fn claim(&mut self, name: String, types: &[String]) -> String {
        let is_hidden = UNIVERSAL.contains(&name.as_str()) || self.written.contains(&name);
        let name = if is_hidden { format!("net_{name}") } else { name };
        names::first_claimed(&name, |name| self.overloads.insert((name.to_owned(), types.to_vec())))
    }
}

struct Writer<'a> {
    owner: &'a Type,
    is_struct: bool,
    names: &'a TypeNames,
    scope: &'a mut Scope,
}

/// The lines of an `extern impl`.
pub(super) fn declare_members(
    owner: &Type,
    is_struct: bool,
    externs: &[&Extern],
    names: &TypeNames,
    scope: &mut Scope,
) -> String {
    let mut writer = Writer { owner, is_struct, names, scope };
    let (mut lines, mut functions) = (Vec::new(), externs.to_vec());
    for &getter in externs {
        let setter = externs.iter().copied().find(|setter| is_setter_of(setter, getter));
        if let Some(line) = writer.property(getter, setter) {
            lines.push(line);
            let accessors = [Some(getter), setter].map(|it| it.map(|it| &it.signature));
            functions.retain(|it| !accessors.contains(&Some(&it.signature)));
        }
    }
    lines.extend(functions.into_iter().filter_map(|function| writer.function(function)));
    scope.externs.extend(externs.iter().map(|it| member_key(&it.signature.mangled())));
    lines.iter().map(|line| format!("    {line}\n")).collect()
}

fn is_setter_of(setter: &Extern, getter: &Extern) -> bool {
    let (set, get) = (&setter.signature, &getter.signature);
    let takes_result = matches!((&set.parameters[..], &get.returns),
        ([value], Returns::Value(ty)) if value.ty == *ty && !value.by_ref);
    takes_result && setter.is_instance && set.name.strip_prefix("set_") == get.name.get(4..)
}

impl Writer<'_> {
    fn property(&mut self, getter: &Extern, setter: Option<&Extern>) -> Option<String> {
        let theirs = getter.signature.name.strip_prefix("get_")?;
        let Returns::Value(SignatureType::Concrete(ty)) = &getter.signature.returns else {
            return None;
        };
        let (name, ty) = (snake_case(theirs), self.names.nullable(ty)?);
        let is_plain = getter.is_instance && getter.params.is_empty();
        let has_fields = primitive(self.owner).is_none() && !is_any_array(self.owner);
        if !is_plain || !has_fields || !self.scope.properties.insert(name.clone()) {
            return None;
        }
        // Only a setter's name tells a field from a property, and taking one for a field is safe.
        let is_field = setter.map_or(self.is_struct, |it| it.signature.returns == Returns::Omitted);
        let field = if is_field { "#[field] " } else { "" };
        let mutable = if setter.is_some() { "mut " } else { "" };
        Some(format!("{field}#[name(\"{theirs}\")] pub let {mutable}{name}: {ty};"))
    }

    fn function(&mut self, function: &Extern) -> Option<String> {
        let signature = &function.signature;
        let mut taken = HashSet::new();
        let mut params = Vec::from_iter(self.receiver(function).filter(|_| function.is_instance));
        for (param, (name, erased)) in signature.parameters.iter().zip(&function.params) {
            let name = names::fresh(if name.is_empty() { "value" } else { name }, &mut taken);
            params.push((name, self.parameter(function, param, erased)?));
        }
        let result = match &signature.returns {
            Returns::Value(ty) => format!(" -> {}", self.result(function, ty)?),
            Returns::Void | Returns::Omitted => String::new(),
        };
        let types: Vec<_> = params.iter().map(|(_, ty)| ty.clone()).collect();
        let name = self.scope.claim(self.name(function), &types);
        let params: Vec<_> = params.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let generics = if function.takes_type { "<T>" } else { "" };
        Some(format!(
            "{}{} pub fn {name}{generics}({}){result};",
            self.warning(function),
            self.attributes(function),
            params.join(", ")
        ))
    }

    fn name(&self, function: &Extern) -> String {
        let signature = &function.signature;
        match (signature.name.as_str(), &signature.returns) {
            ("ctor", _) => "new".to_owned(),
            ("op_Implicit", _) => "implicit".to_owned(),
            ("op_Explicit", Returns::Value(SignatureType::Concrete(ty))) => {
                format!("explicit_{}", snake_case(&names::candidates(ty)[0]))
            }
            (name, _) => {
                let is_static_property = !function.is_instance && function.params.is_empty();
                snake_case(name.strip_prefix("get_").filter(|_| is_static_property).unwrap_or(name))
            }
        }
    }

    /// Udon writes a struct back only after a setter.
    fn warning(&self, function: &Extern) -> &'static str {
        let signature = &function.signature;
        let gives_nothing =
            signature.returns == Returns::Void && signature.parameters.iter().all(|it| !it.by_ref);
        let is_lost = self.is_struct
            && function.is_instance
            && gives_nothing
            && !signature.name.starts_with("set_");
        if is_lost {
            "/// Udon calls this on a copy, so the value itself stays as it is.\n    "
        } else {
            ""
        }
    }

    fn attributes(&self, function: &Extern) -> String {
        let signature = &function.signature;
        if signature.is_generic() || signature.owner != *self.owner {
            return format!("#[signature(\"{signature}\")]");
        }
        let is_struct_getter =
            self.is_struct && function.is_instance && signature.name.starts_with("get_");
        let is_field = signature.returns == Returns::Omitted || is_struct_getter;
        format!("{}#[name(\"{}\")]", if is_field { "#[field] " } else { "" }, signature.name)
    }

    fn receiver(&self, function: &Extern) -> Option<(String, String)> {
        let is_changed = is_any_array(self.owner)
            || self.is_struct && function.signature.name.starts_with("set_");
        let ty = self.names.written(self.owner)?;
        Some(("self".to_owned(), if is_changed { format!("&mut {ty}") } else { ty }))
    }

    fn parameter(&self, function: &Extern, param: &Parameter, erased: &Type) -> Option<String> {
        let ty = match &param.ty {
            SignatureType::Concrete(ty) if param.by_ref => self.names.nullable(ty)?,
            SignatureType::Concrete(ty) => self.names.written(ty)?,
            _ => self.names.written(erased)?,
        };
        let is_array = ty.starts_with('[');
        Some(match (param.by_ref, is_array) {
            // A `&mut` to an array is one to fill, not one to replace.
            (true, true) => format!("&mut Option<{ty}>"),
            (true, false) => format!("&mut {ty}"),
            (_, true) if function.signature.name.starts_with("set_") => format!("&{ty}"),
            _ if is_array || is_any_array(erased) => format!("&mut {ty}"),
            _ => ty,
        })
    }

    fn result(&self, function: &Extern, ty: &SignatureType) -> Option<String> {
        let is_new = matches!(function.signature.name.as_str(), "ctor" | "op_Implicit");
        match ty {
            SignatureType::Concrete(ty) if is_new => self.names.written(ty),
            SignatureType::Concrete(ty) => self.names.nullable(ty),
            SignatureType::T if function.takes_type => Some("Option<T>".to_owned()),
            SignatureType::TArray if function.takes_type => Some("[T]".to_owned()),
            _ => Some("Option<Any>".to_owned()),
        }
    }
}

fn is_any_array(ty: &Type) -> bool {
    ty.mangled() == "SystemArray"
}
