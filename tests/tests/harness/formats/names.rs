//! Known types and extern names, against VRChat's catalog and the library.

use std::collections::HashMap;

use libtest_mimic::{Failed, Trial};
use udonc_program::{Signature, Type};
use udonc_tests::catalog::{self, Catalog};

use super::trial;
use crate::support::none_of;

pub(super) fn trials() -> Vec<Trial> {
    vec![
        catalog::trial("formats::names::every_signature_parses_and_mangles_back", signatures),
        catalog::trial("formats::names::known_types_agree_with_the_catalog", known_types),
        trial("names::the_librarys_types_are_known", library_types),
    ]
}

fn signatures(catalog: &Catalog) -> Result<(), Failed> {
    let mut types = HashMap::new();
    for (name, entry) in catalog.types() {
        let ty = Type::from_odin_name(entry["odin_name"].as_str().unwrap()).unwrap();
        assert_eq!((&ty.mangled(), &ty.odin_name().into()), (name, &entry["odin_name"]));
        types.insert(name.as_str(), ty);
    }
    for name in catalog.extern_names() {
        let signature = Signature::parse(name, |name| types.get(name).cloned());
        assert_eq!(signature.map(|signature| signature.mangled()).as_deref(), Some(name));
    }
    Ok(())
}

fn known_types(catalog: &Catalog) -> Result<(), Failed> {
    let fault = |ty: Type| {
        let entry = catalog.type_entry(&ty.mangled());
        let kind = catalog::kind_of(entry);
        let listed = entry["bases"].as_array().into_iter().flatten();
        let mut theirs = Vec::from_iter(listed.filter_map(|it| Type::from_mangled(it.as_str()?)));
        let mut ours = ty.bases();
        for bases in [&mut ours, &mut theirs] {
            bases.retain(|base| *base != Type::Object);
            bases.sort();
        }
        let agrees = entry["odin_name"] == ty.odin_name() && kind == ty.kind() && ours == theirs;
        (!agrees).then(|| format!("{ty} is {}: {kind:?}, {}", entry["odin_name"], entry["bases"]))
    };
    none_of(Type::known().filter_map(fault))
}

fn library_types() {
    let sources = udonc_stdlib::MODULES.iter().map(|(_, source)| source);
    let declarations = sources.flat_map(|source| source.split("#[host(\"").skip(1));
    let types: Vec<_> =
        declarations.filter_map(|rest| Type::from_odin_name(rest.split('"').next()?)).collect();
    // The test runner's own types never reach a build.
    let in_builds = types.iter().filter(|ty| !ty.odin_name().ends_with(", udonc"));
    let unknown = in_builds.filter(|&ty| Type::from_mangled(&ty.mangled()).as_ref() != Some(ty));
    assert!(!types.is_empty());
    assert_eq!(Vec::from_iter(unknown.map(Type::odin_name)), [""; 0], "add them to the table");
}
