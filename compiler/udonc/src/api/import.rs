//! Declares all of a catalog that the library does not.
//!
//! The result has one declaration to a paragraph, because the checker parses a paragraph only when
//! a program names its type.

use std::collections::{BTreeMap, HashSet};

use udonc_program::{Type, TypeKind};
use udonc_sema::{DeclaredType, HostApi, HostKind};

use super::catalog::{Catalog, CatalogType, Event, Extern, is_array_primitive};
use super::members::{Scope, declare_members, member_key};
use super::names::{self, TypeName, TypeNames, unreserved};
use crate::spelling::{event_name, primitive};

const HEADER: &str = "// Made by `udonc api import`, which replaces it. Do not edit.\n";

pub(crate) struct Imported {
    pub(crate) source: String,
    pub(crate) types: usize,
    pub(crate) externs: usize,
}

struct Importer<'a> {
    catalog: &'a Catalog,
    api: &'a HostApi,
    built_in: BTreeMap<Type, &'a DeclaredType>,
    names: TypeNames,
    /// What each type has, with what it inherits, once its members are declared.
    scopes: BTreeMap<Type, Scope>,
    imported: Imported,
}

pub(crate) fn import(catalog: &Catalog, api: &HostApi) -> Imported {
    let declared = api.all_types();
    let public = declared.iter().filter(|ty| ty.is_public);
    let mut importer = Importer {
        catalog,
        api,
        built_in: public.map(|ty| (ty.summary.udon.clone(), ty)).collect(),
        names: TypeNames::of(&declared),
        scopes: BTreeMap::new(),
        imported: Imported { source: HEADER.to_owned(), types: 0, externs: 0 },
    };
    importer.name_types();
    // A base has fewer bases than what derives from it.
    let mut types: Vec<_> = catalog.types.values().collect();
    types.sort_by_key(|entry| entry.bases.len());
    types.into_iter().for_each(|entry| importer.add_type(entry));
    importer.add_events();
    importer.imported
}

impl Importer<'_> {
    fn is_own_array(&self, ty: &Type) -> bool {
        ty.element().is_some_and(|element| match self.built_in.get(element) {
            Some(declared) => declared.summary.has_array,
            None => self.catalog.has_arrays_of(element),
        })
    }

    /// Where short names clash, Unity's wins.
    fn name_types(&mut self) {
        let is_new = |ty: &Type| !self.built_in.contains_key(ty) && !self.is_own_array(ty);
        let mut new: Vec<_> = self.catalog.types.values().filter(|it| is_new(&it.ty)).collect();
        new.sort_by_key(|entry| !entry.ty.mangled().starts_with("UnityEngine"));
        let mut taken = HashSet::new();
        for CatalogType { ty, kind, .. } in new {
            let is_free = |name: &String| !taken.contains(name) && !self.api.has_name(name);
            let short = names::candidates(ty).into_iter().map(unreserved).find(is_free);
            let name = short.filter(|_| primitive(ty).is_none()).unwrap_or(ty.mangled());
            let name = names::unique(name, &mut taken);
            let (is_class, has_array) =
                (*kind == TypeKind::Reference, self.is_own_array(&ty.array_of()));
            self.names.insert(ty.clone(), TypeName { name, is_class, has_array });
        }
    }

    /// What the checker will take the type to derive from. `Any` goes without saying.
    fn bases(&self, entry: &CatalogType) -> Vec<Type> {
        let mut bases: Vec<_> = match self.built_in.get(&entry.ty) {
            Some(declared) => {
                declared.bases.iter().map(|&id| self.api.declared_type(id).summary.udon).collect()
            }
            None if entry.kind == TypeKind::Reference && entry.ty != Type::String => {
                entry.bases.iter().map(|base| self.catalog.types[base].ty.clone()).collect()
            }
            None => Vec::new(),
        };
        bases.retain(|base| *base != Type::Object && self.scopes.contains_key(base));
        bases
    }

    fn add_type(&mut self, entry: &CatalogType) {
        let Some(name) = self.names.declared(&entry.ty).map(str::to_owned) else { return };
        let (bases, declared) = (self.bases(entry), self.built_in.get(&entry.ty).copied());
        let mut scope = Scope::default();
        bases.iter().for_each(|base| scope.inherit(&self.scopes[base]));
        declared.iter().flat_map(|ty| self.api.members(ty.id)).for_each(|it| scope.add(&it));

        let any = self.scopes.get(&Type::Object);
        let is_missing = |it: &&Extern| {
            let key = member_key(&it.signature.mangled());
            !scope.has(&key) && !any.is_some_and(|any| any.has(&key) && it.signature.name != "ctor")
                || is_array_primitive(&it.signature)
        };
        let missing: Vec<_> = entry.externs.iter().filter(is_missing).collect();
        let is_struct = declared
            .map_or(entry.kind == TypeKind::Struct, |it| it.summary.kind == HostKind::Struct);
        let members = declare_members(&entry.ty, is_struct, &missing, &self.names, &mut scope);
        self.imported.externs += missing.len();
        self.scopes.insert(entry.ty.clone(), scope);

        let mut paragraph = String::new();
        if declared.is_none() {
            self.imported.types += 1;
            paragraph = self.declaration(entry, &name, &bases);
        }
        if !members.is_empty() {
            paragraph += &format!("#[reading_writes]\nextern impl {name} {{\n{members}}}\n");
        }
        if !paragraph.is_empty() {
            self.imported.source += &format!("\n{paragraph}");
        }
    }

    fn declaration(&self, entry: &CatalogType, name: &str, bases: &[Type]) -> String {
        let host = format!("#[host(\"{}\")]\n", entry.ty.odin_name());
        let has_array = self.is_own_array(&entry.ty.array_of());
        if entry.kind == TypeKind::Enum {
            let mut values: Vec<_> = entry.values.iter().collect();
            values.sort_by_key(|(_, value)| value);
            let line = |(name, value): &(String, i64)| {
                format!("    {} = {value},\n", unreserved(name.clone()))
            };
            let values: String = values.into_iter().map(line).collect();
            let array = if has_array { "#[array]\n" } else { "" };
            return format!("{host}{array}pub extern enum {name} {{\n{values}}}\n");
        }
        let array = if has_array { "" } else { "#[no_array]\n" };
        let kind = if entry.kind == TypeKind::Struct { "struct" } else { "class" };
        let bases: Vec<_> = bases.iter().filter_map(|base| self.names.declared(base)).collect();
        let bases =
            if bases.is_empty() { String::new() } else { format!(": {}", bases.join(", ")) };
        format!("{host}{array}pub extern {kind} {name}{bases} {{}}\n")
    }

    fn add_events(&mut self) {
        let known = self.api.events();
        let mut taken = known.iter().map(|event| event.handler.name.to_string()).collect();
        let is_new = |event: &&Event| {
            // These two stand for the graph's own nodes: VRChat never raises them.
            let is_pattern =
                event.export.starts_with("_custom") || event.export == "_onVariableChange";
            !is_pattern && known.iter().all(|it| it.export != event.export)
        };
        for Event { export, symbols } in self.catalog.events.iter().filter(is_new) {
            let stem = export.trim_start_matches('_');
            let mut param_names = HashSet::new();
            let param = |(symbol, ty): &(String, Type)| {
                let name =
                    names::fresh(symbol.strip_prefix(stem).unwrap_or(symbol), &mut param_names);
                Some(format!("#[symbol(\"{symbol}\")] {name}: {}", self.names.written(ty)?))
            };
            let Some(params) = symbols.iter().map(param).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let name = names::unique(unreserved(event_name(export)), &mut taken);
            self.imported.source +=
                &format!("\n#[event(\"{export}\")]\nfn {name}({});\n", params.join(", "));
        }
    }
}
