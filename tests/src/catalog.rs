//! VRChat's catalog of types, externs and events. It is not ours, so it is not in the repository.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};
use serde_json::{Map, Value};
use udonc_program::{Signature, Type, TypeKind};
use udonc_world::{Api, Declaration, TypeFacts};

const PATH_VARIABLE: &str = "UDONC_CATALOG";
const DEFAULT_PATH: &str = "../../shared/data/api_c.json.xz";

pub struct Catalog {
    types: Map<String, Value>,
    events: Map<String, Value>,
    externs: BTreeMap<String, Vec<String>>,
}

impl Catalog {
    /// By mangled name.
    pub fn types(&self) -> &Map<String, Value> {
        &self.types
    }

    /// The entry of the type with this mangled name, or null.
    pub fn type_entry(&self, mangled: &str) -> &Value {
        self.types.get(mangled).unwrap_or(&Value::Null)
    }

    /// By entry point.
    pub fn events(&self) -> &Map<String, Value> {
        &self.events
    }

    /// The mangled type of each stack entry of an extern: instance, parameters, result.
    pub fn extern_types(&self, name: &str) -> Option<&[String]> {
        self.externs.get(name).map(Vec::as_slice)
    }

    /// Every extern's name, in order.
    pub fn extern_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.externs.keys().map(String::as_str)
    }

    fn ty(&self, mangled: &str) -> Option<Type> {
        Type::from_odin_name(self.type_entry(mangled)["odin_name"].as_str()?)
    }

    fn load() -> Result<Catalog, Box<dyn std::error::Error>> {
        let mut text = Vec::new();
        lzma_rs::xz_decompress(&mut &fs::read(path())?[..], &mut text)?;
        let mut json: Map<String, Value> = serde_json::from_slice(&text)?;
        let mut table = |key: &str| match json.remove(key) {
            Some(Value::Object(table)) => Ok(table),
            _ => Err(format!("it has no {key}")),
        };
        let (types, events) = (table("types")?, table("events")?);
        let externs = types.values().flat_map(externs_of);
        let externs = externs.map(|(name, entry)| (name.clone(), entry_types(entry))).collect();
        Ok(Catalog { types, events, externs })
    }
}

impl Api for &Catalog {
    fn declaration(&self, name: &str) -> Option<Declaration> {
        let entry = self.type_entry(name.split('.').next()?)["externs"].get(name)?;
        let signature = Signature::parse(name, |mangled| self.ty(mangled))?;
        Some(Declaration { signature, is_instance: entry["parameters"][0][0] == "instance" })
    }

    fn type_facts(&self, ty: &Type) -> Option<TypeFacts> {
        let entry = self.types.get(&ty.mangled())?;
        let bases = entry["bases"].as_array()?.iter().filter_map(|base| self.ty(base.as_str()?));
        Some(TypeFacts { kind: kind_of(entry), bases: bases.collect() })
    }
}

pub fn path() -> PathBuf {
    env::var_os(PATH_VARIABLE).map_or_else(|| crate::path(DEFAULT_PATH), Into::into)
}

/// The name and the entry of each extern in a type's entry.
pub fn externs_of(ty: &Value) -> impl Iterator<Item = (&String, &Value)> {
    ty["externs"].as_object().into_iter().flatten()
}

pub fn kind_of(ty: &Value) -> TypeKind {
    match ty["kind"].as_str() {
        Some("ENUM") => TypeKind::Enum,
        Some("STRUCT" | "PRIMITIVE") => TypeKind::Struct,
        _ => TypeKind::Reference,
    }
}

fn entry_types(entry: &Value) -> Vec<String> {
    let parameters = entry["parameters"].as_array().into_iter().flatten();
    parameters.filter_map(|parameter| parameter[1].as_str()).map(str::to_owned).collect()
}

/// A trial that needs the catalog. It is skipped if none is named, and none is in the usual place.
pub fn trial(
    name: &str,
    check: impl FnOnce(&'static Catalog) -> Result<(), Failed> + Send + 'static,
) -> Trial {
    static CATALOG: LazyLock<Result<Catalog, String>> = LazyLock::new(|| {
        Catalog::load().map_err(|error| format!("cannot read {}: {error}", path().display()))
    });
    let is_skipped = !path().exists() && env::var_os(PATH_VARIABLE).is_none();
    let name = if is_skipped { format!("{name} (skipped: no catalog)") } else { name.to_owned() };
    Trial::test(name, move || udonc::with_large_stack(|| check(CATALOG.as_ref()?)))
        .with_ignored_flag(is_skipped)
}
