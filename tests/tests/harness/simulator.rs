//! No extern and no program crashes the simulator.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};
use udonc_program::{Array, Program, Type, Value};
use udonc_tests::catalog::{self, Catalog};
use udonc_tests::files_under;
use udonc_vm::{FaultKind, Host, pure_externs};
use udonc_world::{BehaviourId, Config, World};

use crate::formats::ASSETS_VARIABLE;
use crate::support::none_of;

const BUDGET: u64 = 20_000_000;
const FRAMES: usize = 10;

pub(crate) fn trials() -> Vec<Trial> {
    let assets = env::var_os(ASSETS_VARIABLE).map(|folder| {
        catalog::trial("simulator::assets", move |catalog| run_assets(catalog, Path::new(&folder)))
    });
    assets
        .into_iter()
        .chain([catalog::trial("simulator::every_extern", call_every_extern)])
        .collect()
}

fn world(catalog: &'static Catalog) -> World {
    World::with_config(Config { budget: BUDGET, api: Rc::new(catalog), ..Config::default() })
}

/// Each has as many stack entries as in VRChat, and gives values or a fault.
fn call_every_extern(catalog: &'static Catalog) -> Result<(), Failed> {
    let (mut world, mut wrong) = (world(catalog), Vec::new());
    for name in catalog.extern_names() {
        let late = world.late_extern(name);
        let listed = pure_externs().get(name).map(|it| it.prototype());
        let listed = listed.or_else(|| World::externs().get(name).map(|it| it.prototype()));
        let arity = catalog.extern_types(name).map(<[_]>::len);
        match listed.or(late.as_ref().map(|it| &it.prototype)) {
            Some(prototype) if Some(prototype.arity()) == arity => {
                let inputs = prototype.input_types().map(|ty| stand_in(&mut world, ty));
                let inputs = Vec::from_iter(inputs);
                let _outcome = world.invoke(name, &inputs);
            }
            _ => wrong.push(format!("{name} does not take {arity:?} stack entries")),
        }
    }
    none_of(wrong)
}

/// Prints how many programs run without a halt, and why the others stop.
fn run_assets(catalog: &'static Catalog, folder: &Path) -> Result<(), Failed> {
    let paths = files_under(folder, "asset");
    let load = |path| Ok(udonc_odin::load(&fs::read(path)?)?);
    let programs = paths.iter().map(load).collect::<Result<Vec<_>, Failed>>()?;
    for is_wired in [false, true] {
        let mut outcomes = BTreeMap::<String, usize>::new();
        for program in &programs {
            *outcomes.entry(outcome(catalog, program, is_wired)?).or_default() += 1;
        }
        println!("\nwith public fields {}:", if is_wired { "filled in" } else { "as stored" });
        outcomes.iter().for_each(|(outcome, count)| println!("{count:5} {outcome}"));
    }
    Ok(())
}

fn outcome(catalog: &'static Catalog, program: &Program, is_wired: bool) -> Result<String, Failed> {
    let mut world = world(catalog);
    let id = world.add("Object", program)?;
    if is_wired {
        wire(&mut world, id, program)?;
    }
    world.start();
    (0..FRAMES).for_each(|_| world.step());
    Ok(world.halt(id).map_or("run clean".to_owned(), |halt| match halt.fault.kind() {
        FaultKind::NotSupported | FaultKind::HeapTypeMismatch => halt.fault.to_string(),
        kind => kind.to_string(),
    }))
}

fn wire(world: &mut World, id: BehaviourId, program: &Program) -> Result<(), Failed> {
    for name in &program.symbols.exports {
        if let Some(slot) = world.variable(id, name).filter(|slot| slot.value.is_null()).cloned() {
            let value = stand_in(world, &slot.ty);
            world.set_public(id, name, value)?;
        }
    }
    Ok(())
}

/// An empty or new value of the type, if one can be made, or else its default.
fn stand_in(world: &mut World, ty: &Type) -> Value {
    match (ty, Value::default_of(ty)) {
        (Type::String, _) => Value::string(""),
        (Type::Array(element), _) => Value::Array(Array::new(element, 0)),
        (Type::Named(_), Value::Null) if *ty == Type::vrc_url() => Value::Url("".into()),
        (Type::Named(_), Value::Null) if *ty == world.local_player().ty() => world.local_player(),
        (Type::Named(_), Value::Null) => {
            let made = world.add_asset(ty, "Asset").or_else(|_| {
                let object = world.add_object("Other");
                let is_object = world.value(object).ty() == *ty;
                if is_object { Ok(object.into()) } else { world.add_component(object, ty) }
            });
            made.map_or(Value::Null, |entity| world.value(entity))
        }
        (_, default) => default,
    }
}
