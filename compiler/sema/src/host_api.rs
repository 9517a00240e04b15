//! The host's declarations as plain data, for tools that list, search or extend them.

use smol_str::SmolStr;
use udonc_program::Type;
use udonc_syntax::ast::{self, ItemKind};
use udonc_syntax::{Diagnostic, SourceMap};

use crate::db::{Db, Decl, Head, ImplId, Namespace, Origin, Owner, Visibility};
use crate::ty::{Ty, TyKind};
use crate::{Files, FnId, FnKind, HostFunction, HostType, HostTypeId, Param};

/// The library's declarations, and those that a project has imported.
pub struct HostApi {
    db: Db,
}

pub struct DeclaredType {
    pub id: HostTypeId,
    pub summary: HostType,
    pub docs: String,
    /// Whether programs can name it.
    pub is_public: bool,
    /// Nearest first.
    pub bases: Vec<HostTypeId>,
    pub values: Vec<(SmolStr, i128)>,
}

/// A function, or one accessor of a property.
pub struct DeclaredMember {
    pub name: SmolStr,
    pub role: MemberRole,
    pub docs: String,
    pub is_public: bool,
    pub generics: Vec<SmolStr>,
    /// Names and types as they are written, `self` included.
    pub params: Vec<(SmolStr, String)>,
    pub result: Option<String>,
    /// `None` for a function with a body.
    pub host: Option<HostFunction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberRole {
    Function,
    Getter,
    Setter,
}

pub struct DeclaredEvent {
    pub export: SmolStr,
    /// The symbol that VRChat writes each parameter to, and its type.
    pub symbols: Vec<(SmolStr, Option<Type>)>,
    pub handler: DeclaredMember,
}

impl DeclaredMember {
    pub fn takes_self(&self) -> bool {
        self.params.first().is_some_and(|(name, _)| name == "self")
    }
}

impl HostApi {
    pub fn load(sources: &mut SourceMap, files: &mut dyn Files) -> HostApi {
        let root = sources.add("", "");
        HostApi { db: Db::load(root, sources, files).0 }
    }

    /// What was wrong with the declarations that have been read so far.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.db.diagnostics.take()
    }

    /// Whether every file already has a type of that name.
    pub fn has_name(&self, name: &str) -> bool {
        self.db.lookup(self.db.root(), name, Namespace::Type).is_some()
    }

    pub fn all_types(&self) -> Vec<DeclaredType> {
        self.db.load_all_host_parts();
        self.db
            .host_types()
            .filter(|&id| self.is_real(id))
            .map(|id| self.declared_type(id))
            .collect()
    }

    /// The declarations of the .NET type with this mangled name. Little else is parsed for it.
    pub fn types_for(&self, mangled: &str) -> Vec<DeclaredType> {
        self.db.load_host_parts_for(mangled);
        let ids =
            self.db.host_types().filter(|&id| self.db.host_type(id).udon.mangled() == mangled);
        ids.map(|id| self.declared_type(id)).collect()
    }

    pub fn declared_type(&self, id: HostTypeId) -> DeclaredType {
        let (db, decl) = (&self.db, &self.db[id].decl);
        let values = db.host_values(id).iter().zip(0..);
        DeclaredType {
            id,
            summary: HostType::clone(db.host_type(id)),
            docs: self.docs(decl),
            is_public: decl.visibility == Visibility::Public,
            bases: db.host_bases(id).to_vec(),
            values: values.map(|(it, at)| (it.name.text.clone(), db.host_value(id, at))).collect(),
        }
    }

    /// The type's own members, without those that it inherits.
    pub fn members(&self, id: HostTypeId) -> Vec<DeclaredMember> {
        let impls = self.db.impl_index().get(None, Some(Head::Host(id)));
        impls.iter().flat_map(|&id| self.impl_members(id)).collect()
    }

    /// The members of every impl, those that the library gives to built-in types included.
    pub fn all_members(&self) -> Vec<DeclaredMember> {
        self.db.load_all_host_parts();
        let is_wanted = |&id: &ImplId| match self.db.impl_self_type(id).kind() {
            TyKind::Host(ty) if !self.is_real(*ty) => false,
            _ => self.db.impl_trait(id).is_none(),
        };
        self.db.impls().filter(is_wanted).flat_map(|id| self.impl_members(id)).collect()
    }

    /// The traits that are implemented for the type by name, such as `Mul<f32>`.
    pub fn traits(&self, id: HostTypeId) -> Vec<String> {
        let (db, index) = (&self.db, self.db.impl_index());
        let impls = db.traits().flat_map(|of| index.get(Some(of), Some(Head::Host(id))));
        let name = |&id: &ImplId| Some(db.printer(Owner::Impl(id)).bound(db.impl_trait_ref(id)?));
        impls.filter_map(name).collect()
    }

    pub fn events(&self) -> Vec<DeclaredEvent> {
        let events: Vec<_> = self.db.events.borrow().values().copied().collect();
        events.into_iter().filter_map(|id| self.event(id)).collect()
    }

    /// Whether VRChat has the type, and not `udonc test` alone.
    fn is_real(&self, id: HostTypeId) -> bool {
        self.db.host_type(id).udon.assembly() != "udonc"
    }

    fn event(&self, id: FnId) -> Option<DeclaredEvent> {
        let item = self.db.item(&self.db[id].decl);
        let ItemKind::Function(written) = &item.kind else { return None };
        let symbol = |(written, param): (&ast::Param, &Param)| {
            Some((written.attrs.get("symbol")?.string()?.into(), self.db.udon_type(&param.ty)))
        };
        let params = written.params.iter().zip(&self.db.function(id).params);
        Some(DeclaredEvent {
            export: item.attrs.get("event")?.string()?.into(),
            symbols: params.map(symbol).collect::<Option<_>>()?,
            handler: self.member(id),
        })
    }

    fn impl_members(&self, id: ImplId) -> Vec<DeclaredMember> {
        let members = self.db.impl_members(id);
        let accessors = members.properties.values().flat_map(|it| [Some(it.getter), it.setter]);
        let ids = accessors.flatten().chain(members.functions.values().flatten().copied());
        ids.map(|id| self.member(id)).collect()
    }

    fn member(&self, id: FnId) -> DeclaredMember {
        let (db, decl, function) = (&self.db, &self.db[id].decl, self.db.function(id));
        let (printer, generics) = (db.printer(Owner::Fn(id)), db.generics(Owner::Fn(id)));
        let written = |param: &Param| match param.ty.kind() {
            TyKind::String if param.is_lent => "&str".to_owned(),
            _ => printer.ty(&param.ty),
        };
        DeclaredMember {
            name: decl.name.clone(),
            role: match db[id].origin {
                Origin::Getter => MemberRole::Getter,
                Origin::Setter => MemberRole::Setter,
                _ => MemberRole::Function,
            },
            docs: self.docs(decl),
            is_public: decl.visibility == Visibility::Public,
            generics: generics.names[generics.inherited..].to_vec(),
            params: function.params.iter().map(|it| (it.name.clone(), written(it))).collect(),
            result: (function.result != Ty::unit()).then(|| printer.ty(&function.result)),
            host: if let FnKind::Host(host) = &function.kind { Some(host.clone()) } else { None },
        }
    }

    fn docs(&self, decl: &Decl) -> String {
        self.db.item(decl).attrs.docs.join(" ")
    }
}
