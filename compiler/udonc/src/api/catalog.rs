//! A catalog of all the types, externs and events of an SDK, read from JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Map, Value};
use udonc_program::{Returns, Signature, Type, TypeKind};

use crate::error::{Error, Result};
use crate::files;
use crate::spelling::is_identifier;

const XZ_MAGIC: &[u8] = b"\xFD7zXZ\0";
const LARGEST_JSON: usize = 256 << 20;

pub(crate) struct Catalog {
    /// By mangled name.
    pub(super) types: BTreeMap<String, CatalogType>,
    pub(super) events: Vec<Event>,
    /// The externs whose names and entries do not agree.
    pub(crate) unusable: Vec<String>,
}

pub(super) struct CatalogType {
    pub(super) ty: Type,
    pub(super) kind: TypeKind,
    /// Mangled, nearest first.
    pub(super) bases: Vec<String>,
    pub(super) values: Vec<(String, i64)>,
    pub(super) externs: Vec<Extern>,
}

pub(super) struct Extern {
    pub(super) signature: Signature,
    pub(super) is_instance: bool,
    /// Whether it is generic and is told which type is meant. A few are not told.
    pub(super) takes_type: bool,
    /// The name and the type of each parameter, with `UnityEngine.Object` for a generic one's `T`.
    pub(super) params: Vec<(String, Type)>,
}

pub(super) struct Event {
    pub(super) export: String,
    pub(super) symbols: Vec<(String, Type)>,
}

type Types<'a> = BTreeMap<&'a str, Type>;

impl Catalog {
    pub(crate) fn read(path: &Path) -> Result<Catalog> {
        let fault = |cause: String| Error::in_file(path, format!("this is not a catalog: {cause}"));
        let mut bytes = files::read(path)?;
        if bytes.starts_with(XZ_MAGIC) {
            let mut json = Bounded(Vec::new());
            lzma_rs::xz_decompress(&mut &bytes[..], &mut json)
                .map_err(|it| fault(it.to_string()))?;
            bytes = json.0;
        }
        let text = files::decode(path, &bytes)
            .map_err(|_| fault("it is neither text nor xz".to_owned()))?;
        let json: Value = serde_json::from_str(&text).map_err(|it| fault(it.to_string()))?;
        Catalog::parse(&json).map_err(fault)
    }

    fn parse(json: &Value) -> std::result::Result<Catalog, String> {
        let entries = json["types"].as_object().ok_or("it has no `types`")?;
        let mut types = Types::new();
        for (name, entry) in entries {
            let odin_name =
                entry["odin_name"].as_str().filter(|it| !it.contains(['"', '\\', '\n']));
            let ty = odin_name.and_then(Type::from_odin_name);
            let ty = ty.filter(|ty| ty.mangled() == *name && is_identifier(name));
            types.insert(name, ty.ok_or(format!("the `odin_name` of `{name}` is not its own"))?);
        }
        let events = members(&json["events"]).map(|(export, entry)| {
            event(export, entry, &types).ok_or(format!("the event `{export}` is malformed"))
        });
        let events = events.collect::<std::result::Result<_, _>>()?;
        let mut catalog = Catalog { types: BTreeMap::new(), events, unusable: Vec::new() };
        for (name, entry) in entries {
            let ty = catalog.parse_type(types[name.as_str()].clone(), entry, &types);
            catalog
                .types
                .insert(name.clone(), ty.ok_or(format!("the type `{name}` is malformed"))?);
        }
        Ok(catalog)
    }

    fn parse_type(&mut self, ty: Type, entry: &Value, types: &Types) -> Option<CatalogType> {
        let kind = match entry["kind"].as_str()? {
            "ENUM" => TypeKind::Enum,
            "STRUCT" | "PRIMITIVE" => TypeKind::Struct,
            _ => TypeKind::Reference,
        };
        let bases = entry["bases"].as_array()?.iter().filter_map(Value::as_str);
        let value = |(name, value): (&String, &Value)| {
            Some((is_identifier(name).then(|| name.clone())?, value.as_i64()?))
        };
        let mut externs = Vec::new();
        for (name, entry) in members(&entry["externs"]) {
            match parse_extern(name, entry, types) {
                Some(parsed) => externs.push(parsed),
                None => self.unusable.push(name.clone()),
            }
        }
        Some(CatalogType {
            ty,
            kind,
            bases: bases.filter(|base| types.contains_key(base)).map(str::to_owned).collect(),
            values: members(&entry["enum_values"]).filter_map(value).collect(),
            externs,
        })
    }

    /// Whether Udon can make arrays of the type, and get and set their elements.
    pub(super) fn has_arrays_of(&self, element: &Type) -> bool {
        let Some(array) = self.types.get(&element.array_of().mangled()) else { return false };
        let externs = array.externs.iter().filter(|it| is_array_primitive(&it.signature));
        element.element().is_none() && externs.count() == 3
    }
}

/// Whether it is one of the three externs that the language's own arrays are made of.
pub(super) fn is_array_primitive(signature: &Signature) -> bool {
    let (array, index) = (&signature.owner, Type::Int32);
    let Some(element) = array.element() else { return false };
    let (params, result) = match signature.name.as_str() {
        "ctor" => (vec![index], Some(array.clone())),
        "Get" => (vec![index], Some(element.clone())),
        "Set" => (vec![index, element.clone()], None),
        _ => return false,
    };
    *signature == Signature::method(array.clone(), &signature.name, &params, result)
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flat_map(Map::iter)
}

/// The name and type in each `[name, type, …]` of an extern's or an event's `parameters`.
fn parameters(entry: &Value, types: &Types) -> Option<Vec<(String, Type)>> {
    let parameter =
        |it: &Value| Some((it[0].as_str()?.to_owned(), types.get(it[1].as_str()?)?.clone()));
    entry["parameters"].as_array()?.iter().map(parameter).collect()
}

/// The name does not say whether there is an instance, but the number of entries does.
fn parse_extern(name: &str, entry: &Value, types: &Types) -> Option<Extern> {
    let signature = Signature::parse(name, |name| types.get(name).cloned())?;
    let mut params = parameters(entry, types)?;
    let has_result = matches!(signature.returns, Returns::Value(_));
    params.truncate(params.len().checked_sub(usize::from(has_result))?);
    let takes_type =
        signature.is_generic() && params.pop_if(|(_, ty)| *ty == Type::SystemType).is_some();
    let before = params.len().checked_sub(signature.parameters.len())?;
    let is_usable = before <= 1 && is_identifier(&signature.name);
    is_usable.then(|| Extern {
        signature,
        is_instance: before == 1,
        takes_type,
        params: params.split_off(before),
    })
}

fn event(export: &str, entry: &Value, types: &Types) -> Option<Event> {
    let symbols = parameters(entry, types)?;
    let is_named = is_identifier(export) && symbols.iter().all(|(name, _)| is_identifier(name));
    is_named.then(|| Event { export: export.to_owned(), symbols })
}

struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > LARGEST_JSON {
            return Err(io::Error::other(format!("it is larger than {} MiB", LARGEST_JSON >> 20)));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
