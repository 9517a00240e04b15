//! Every extern that we serve is one that VRChat has, with the same stack entries.

use libtest_mimic::{Failed, Trial};
use udonc_program::Type;
use udonc_tests::catalog::{self, Catalog};
use udonc_vm::{Externs, Host, pure_externs};
use udonc_world::World;

use crate::support::none_of;

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        catalog::trial("catalog::vm_externs", |catalog| check(catalog, pure_externs())),
        catalog::trial("catalog::world_externs", |catalog| check(catalog, World::externs())),
    ]
}

fn check<C>(catalog: &Catalog, externs: &Externs<C>) -> Result<(), Failed> {
    let mut wrong = Vec::new();
    for prototype in externs.prototypes() {
        let name = prototype.name();
        let ours: Vec<_> = prototype.types().iter().map(Type::mangled).collect();
        let owner = name.split('.').next().unwrap_or(name);
        // The catalog gives an inherited member's instance as the owner, but it is read as the base.
        let agree = |(index, (ours, theirs)): (usize, (&String, &String))| {
            ours == theirs || index == 0 && ours == "SystemArray" && theirs == owner
        };
        let theirs = catalog.extern_types(name);
        let agrees = theirs.is_some_and(|theirs| {
            theirs.len() == ours.len() && ours.iter().zip(theirs).enumerate().all(agree)
        });
        if !agrees {
            wrong.push(format!("{name} takes {ours:?}, but in the catalog {theirs:?}"));
        }
    }
    none_of(wrong)
}
