//! All of the library is well typed, and declares only what VRChat has.

use libtest_mimic::{Failed, Trial};
use udonc::with_large_stack;
use udonc_sema::{Checked, Files, FnKind};
use udonc_syntax::ast::{Item, ItemKind};
use udonc_syntax::{Bodies, SourceMap};
use udonc_tests::catalog::{self, Catalog};
use udonc_vm::pure_externs;

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        Trial::test("library::is_well_typed", || with_large_stack(is_well_typed)),
        Trial::test("library::is_simulated", || with_large_stack(is_simulated)),
        catalog::trial("library::externs", |catalog| with_large_stack(|| externs(catalog))),
        catalog::trial("library::types_and_events", types_and_events),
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

fn none_of(faults: Vec<String>) -> Result<(), Failed> {
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

fn is_well_typed() -> Result<(), Failed> {
    let mut sources = SourceMap::new();
    let diagnostics = empty_program(&mut sources)?.check_library();
    let lines = diagnostics.iter().map(|it| {
        format!("{}: {}: {}", sources.location(it.primary.span), it.message, it.primary.message)
    });
    none_of(lines.collect())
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
    none_of(missing.collect())
}

fn externs(catalog: &Catalog) -> Result<(), Failed> {
    let checked = empty_program(&mut SourceMap::new())?;
    let functions = checked.host_functions();
    assert!(!functions.is_empty());
    let mut faults = Vec::new();
    for function in functions.into_iter().map(|id| checked.function(id)) {
        let FnKind::Host(host) = &function.kind else { unreachable!("they are host functions") };
        // Only `udonc test` serves these.
        if host.signature.starts_with("UdoncTest") {
            continue;
        }
        // The name does not say whether there is an instance, but the number of entries does.
        let has_result = checked.display(&function.result) != "()";
        let entries =
            function.params.len() + usize::from(host.takes_type) + usize::from(has_result);
        let theirs = catalog.extern_types(&host.signature).map(<[String]>::len);
        if theirs != Some(entries) {
            faults.push(format!("{} takes {entries} entries, not {theirs:?}", host.signature));
        }
    }
    none_of(faults)
}

fn types_and_events(catalog: &Catalog) -> Result<(), Failed> {
    let mut sources = SourceMap::new();
    let mut faults = Vec::new();
    for &(path, text) in udonc_stdlib::MODULES.iter().filter(|it| it.0 != "std::test::runner") {
        let file = sources.add_library(path, text);
        let (ast, _) = udonc_syntax::parse(&sources, file, Bodies::OnDemand);
        for item in ast.items.iter().map(|&id| &ast[id]) {
            if !type_agrees(item, catalog) || !event_agrees(item, catalog) {
                faults.push(format!("{} disagrees with the catalog", sources.location(item.span)));
            }
        }
    }
    none_of(faults)
}

/// The type exists, and so do its arrays if the declaration says that they do.
fn type_agrees(item: &Item, catalog: &Catalog) -> bool {
    let Some(name) = item.attrs.get("host").and_then(|it| it.string()) else { return true };
    let mut types = catalog.json["types"].as_object().into_iter().flatten();
    let Some((mangled, _)) = types.find(|(_, ty)| ty["odin_name"] == name) else { return false };
    let claims_arrays = match item.kind {
        ItemKind::Enum(_) => item.attrs.has("array"),
        _ => !item.attrs.has("no_array"),
    };
    let getter = format!("{mangled}Array.__Get__SystemInt32__{mangled}");
    !claims_arrays || catalog.extern_types(&getter).is_some()
}

fn event_agrees(item: &Item, catalog: &Catalog) -> bool {
    let Some(name) = item.attrs.get("event").and_then(|it| it.string()) else { return true };
    let ItemKind::Function(function) = &item.kind else { return false };
    let Some(theirs) = catalog.json["events"][name]["parameters"].as_array() else { return false };
    let theirs = theirs.iter().map(|parameter| match parameter[0].as_str() {
        // The behaviour writes other symbols than these two that the catalog lists.
        Some("onJointBreak2DBrokenJoint") => Some("onJointBreak2DJoint"),
        Some("onJointBreakBreakForce") => Some("onJointBreakForce"),
        symbol => symbol,
    });
    function.params.iter().map(|param| param.attrs.get("symbol")?.string()).eq(theirs)
}
