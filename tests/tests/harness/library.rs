//! All of the library is well typed, and declares only what VRChat has.

use std::collections::BTreeMap;

use libtest_mimic::{Failed, Trial};
use serde_json::{Value, json};
use udonc_program::Type;
use udonc_sema::{
    Checked, DeclaredEvent, DeclaredMember, DeclaredType, Files, FnKind, HostApi, HostKind,
};
use udonc_syntax::{SmolStr, SourceMap};
use udonc_tests::catalog::{self, Catalog};
use udonc_vm::pure_externs;

use crate::support::{compiling, none_of};

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        compiling("library::is_well_typed", is_well_typed),
        compiling("library::is_simulated", is_simulated),
        catalog::trial("library::externs", externs),
        catalog::trial("library::types", types),
        catalog::trial("library::events", events),
    ]
}

struct NoFiles;

impl Files for NoFiles {
    fn read(&mut self, _: &str) -> Option<String> {
        None
    }
}

fn empty_program(sources: &mut SourceMap) -> Result<Checked, Failed> {
    let root = sources.add("empty.ud", "");
    let (checked, diagnostics) = udonc_sema::check(root, sources, &mut NoFiles);
    checked.ok_or_else(|| format!("{diagnostics:?}").into())
}

fn is_well_typed() -> Result<(), Failed> {
    let mut sources = SourceMap::new();
    let diagnostics = empty_program(&mut sources)?.check_library();
    let lines = diagnostics.iter().map(|it| {
        format!("{}: {}: {}", sources.location(it.primary.span), it.message, it.primary.message)
    });
    none_of(lines)
}

/// The VM serves every extern that `std` declares.
fn is_simulated() -> Result<(), Failed> {
    let mut sources = SourceMap::new();
    let checked = empty_program(&mut sources)?;
    let mut functions: Vec<_> =
        checked.host_functions().into_iter().map(|id| checked.function(id)).collect();
    let file =
        sources.iter().find(|(_, file)| file.path == "std/dotnet.ud").ok_or("it is not loaded")?.0;
    functions.retain(|function| function.span.file == file);
    assert!(!functions.is_empty());
    let missing = functions.iter().filter_map(|function| match &function.kind {
        FnKind::Host(host) if pure_externs().get(&host.signature).is_none() => {
            Some(host.signature.clone())
        }
        _ => None,
    });
    none_of(missing)
}

fn host_api() -> HostApi {
    HostApi::load(&mut SourceMap::new(), &mut NoFiles)
}

/// The name of an extern has the types of its parameters, but not its instance or their directions.
fn externs(catalog: &Catalog) -> Result<(), Failed> {
    let entries: BTreeMap<_, _> = catalog.types().values().flat_map(catalog::externs_of).collect();
    let fault = |member: DeclaredMember| {
        let host = member.host.as_ref()?;
        // Neither a struct's instance nor an array that is filled counts as an output.
        let is_written = |(name, ty): &(_, String)| {
            name != "self"
                && ty.strip_prefix("&mut ").is_some_and(|ty| !ty.starts_with('[') && ty != "Array")
        };
        let mut ours: Vec<_> = member.params.iter().map(is_written).collect();
        ours.extend(host.takes_type.then_some(false));
        ours.extend(member.result.as_ref().map(|_| true));
        let theirs = entries.get(&host.signature).and_then(|it| it["parameters"].as_array());
        let is_filled = |it: &Value| it[2] == "IN_OUT" && !host.signature.contains("Ref");
        let is_output = |it: &Value| it[2] != "IN" && !is_filled(it);
        let has_instance =
            theirs.and_then(|all| all.first()).is_some_and(|first| first[0] == "instance");
        let theirs = theirs.map(|all| all.iter().map(is_output).collect::<Vec<_>>());
        let agrees = theirs.as_ref() == Some(&ours) && has_instance == member.takes_self();
        (!agrees).then(|| format!("{} writes {ours:?}, not {theirs:?}", host.signature))
    };
    let members = host_api().all_members();
    assert!(!members.is_empty());
    none_of(members.into_iter().filter_map(fault))
}

fn types(catalog: &Catalog) -> Result<(), Failed> {
    let api = host_api();
    let agrees = |ty: &DeclaredType| {
        let mangled = ty.summary.udon.mangled();
        let theirs = catalog.type_entry(&mangled);
        let is_in =
            |list: &Value, item: Value| list.as_array().is_some_and(|list| list.contains(&item));
        let has_base =
            |&id| is_in(&theirs["bases"], api.declared_type(id).summary.udon.mangled().into());
        let has_value = |(name, value): &(SmolStr, i128)| {
            // `Self` is a keyword.
            let values = &theirs["enum_values"];
            values.get(name.as_str()).unwrap_or(&values["Self"]).as_i64().map(i128::from)
                == Some(*value)
        };
        let getter = format!("{mangled}Array.__Get__SystemInt32__{mangled}");
        theirs["odin_name"] == ty.summary.udon.odin_name()
            && (theirs["kind"] == "ENUM") == (ty.summary.kind == HostKind::Enum)
            && (theirs["kind"] == "STRUCT" || ty.summary.kind != HostKind::Struct)
            && (!ty.summary.has_array || catalog.extern_types(&getter).is_some())
            && ty.bases.iter().all(has_base)
            && ty.values.iter().all(has_value)
    };
    let types = api.all_types();
    assert!(!types.is_empty());
    let wrong = types.into_iter().filter(|ty| !agrees(ty));
    none_of(wrong.map(|ty| format!("{} disagrees with the catalog", ty.summary.name)))
}

fn events(catalog: &Catalog) -> Result<(), Failed> {
    let symbols = |event: DeclaredEvent| {
        let symbols = event
            .symbols
            .iter()
            .map(|(name, ty)| json!([name.as_str(), ty.as_ref().map(Type::mangled)]));
        (event.export.to_string(), Value::from_iter(symbols).to_string())
    };
    let mut ours: BTreeMap<_, _> = host_api().events().into_iter().map(symbols).collect();
    let mut faults = Vec::new();
    for (export, event) in catalog.events() {
        // The behaviour writes other symbols than the ones that the catalog lists.
        let theirs = event["parameters"]
            .to_string()
            .replace("BreakBreak", "Break")
            .replace("BrokenJoint", "Joint");
        let is_graph_node = export.starts_with("_custom") || export == "_onVariableChange";
        if !is_graph_node && ours.remove(export).as_ref() != Some(&theirs) {
            faults.push(format!("{export} must take {theirs}"));
        }
    }
    faults.extend(ours.keys().map(|export| format!("there is no {export}")));
    none_of(faults)
}
