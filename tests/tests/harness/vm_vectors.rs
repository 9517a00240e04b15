//! Small programs behave as they did on VRChat's VM. An error is compared by kind, not by message.

use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde_json::{Value as Json, json};
use udonc_program::{Slot, Value};
use udonc_tests::{files, stem};
use udonc_vm::to_text;
use udonc_world::World;

/// Enough for every vector but the one that never ends.
const BUDGET: u64 = 5_000_000;

pub(crate) fn trials() -> Vec<Trial> {
    let vectors =
        ["vectors/vm", "vectors/odin"].into_iter().flat_map(|folder| files(folder, "expected"));
    vectors.map(|file| Trial::test(format!("vm::{}", stem(&file)), move || check(&file))).collect()
}

fn check(expected: &Path) -> Result<(), Failed> {
    let source = fs::read_to_string(expected.with_extension("uasm")).unwrap_or_default();
    let arguments = source.lines().find_map(|line| line.strip_prefix("# args:")).unwrap_or("");
    let words: Vec<_> = arguments.split_whitespace().collect();
    let option =
        |flag| Vec::from_iter(words.chunks(2).filter(|pair| pair[0] == flag).map(|pair| pair[1]));

    let text = fs::read_to_string(expected)?;
    let lines: Vec<_> = text.lines().collect();
    let (end, lines) = lines.split_last().ok_or("the expectation is empty")?;
    let (log, variables) = lines.split_at(lines.len() - option("--get").len());
    let error = end.strip_prefix("error: ").and_then(|error| error.split(':').next());

    let mut world = World::with_budget(BUDGET);
    let program = udonc_odin::load(&fs::read(expected.with_extension("odin"))?)?;
    let id = match world.add("Vector", &program) {
        Ok(id) => id,
        Err(fault) if error == Some(&fault.kind().to_string()) => return Ok(()),
        Err(fault) => return Err(fault.into()),
    };
    for setting in option("--set") {
        let (name, number) = setting.split_once('=').ok_or("a setting has no value")?;
        world.set_public(id, name, Value::Int32(number.parse()?))?;
    }
    let events = option("--event");
    for event in if events.is_empty() { vec!["_start"] } else { events } {
        world.send(id, event);
    }

    assert_eq!(Vec::from_iter(world.take_log().iter().map(|entry| entry.text.to_string())), log);
    let halt = world.halt(id);
    assert_eq!(halt.map(|halt| halt.fault.kind().to_string()).as_deref(), error, "{halt:?}");
    for (name, line) in option("--get").into_iter().zip(variables) {
        check_variable(name, world.variable(id, name).ok_or("no such variable")?, line)?;
    }
    Ok(())
}

/// `line` is `name: Type = JSON`.
fn check_variable(name: &str, slot: &Slot, line: &str) -> Result<(), Failed> {
    let (head, expected) = line.split_once(" = ").ok_or("a variable has no value")?;
    let (ty, found) = describe(slot);
    assert_eq!(format!("{name}: {ty}"), head);
    // The vectors write a whole float without a point.
    let text = |json: Json| {
        json.to_string().replace(".0,", ",").replace(".0}", "}").trim_end_matches(".0").to_owned()
    };
    assert_eq!(text(found), text(serde_json::from_str(expected)?));
    Ok(())
}

/// The slot's type and its value, as the vectors write them.
fn describe(Slot { ty, value }: &Slot) -> (String, Json) {
    if ty.full_name().ends_with("CachedUdonExternDelegate") {
        return ("<extern>".into(), to_text(value).to_string().into());
    }
    let content = match *value {
        Value::Boolean(x) => json!(x),
        Value::Int32(x) => json!(x),
        Value::UInt32(x) => json!(x),
        Value::Int64(x) => json!(x),
        Value::Single(x) => json!(x),
        Value::Double(x) => json!(x),
        Value::Vector3([x, y, z]) => json!({ "x": x, "y": y, "z": z }),
        Value::Host(_) => json!({ "object": value.ty().odin_name() }),
        _ => to_text(value).to_string().into(),
    };
    if value.ty() == *ty {
        return (ty.full_name(), content);
    }
    (ty.full_name(), json!({ "type": value.ty().odin_name(), "value": content }))
}
