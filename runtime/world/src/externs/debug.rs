//! `UnityEngine.Debug`.

use udonc_program::{Str, Value};
use udonc_vm::binding::{ArrayOf, Output, known_type};
use udonc_vm::{Externs, Fault};

use crate::handle::{Ref, class};
use crate::{Level, World};

/// The object that the editor highlights for an entry.
type Context = Option<Ref<class::Object>>;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("UnityEngineDebug"));
    for (name, level) in
        [("Log", Level::Info), ("LogWarning", Level::Warning), ("LogError", Level::Error)]
    {
        class.function(name, move |world: &mut World, message: Value| log(world, level, &message));
        class.function(name, move |world: &mut World, message: Value, _: Context| {
            log(world, level, &message)
        });
        let formatted = move |world: &mut World, format: Str, arguments: ArrayOf<Value>| {
            let text = udonc_vm::format_composite(&format, &Vec::from_iter(arguments.iter()));
            text.and_then(|text| log(world, level, &Value::string(text)))
        };
        class.function(&format!("{name}Format"), formatted);
        let with_context =
            move |world: &mut World, _: Context, format: Str, arguments: ArrayOf<Value>| {
                formatted(world, format, arguments)
            };
        class.function(&format!("{name}Format"), with_context);
    }
    let assert = |world: &mut World, holds: bool, message: Value| {
        if holds { Ok(()) } else { log(world, Level::Error, &message) }
    };
    class.function("Assert", assert);
    class.function("Assert", move |world: &mut World, holds: bool| {
        assert(world, holds, Value::string("Assertion failed"))
    });
    class.function("Assert", move |world: &mut World, holds: bool, message: Option<Str>| {
        assert(world, holds, message.into_value())
    });
}

fn log(world: &mut World, level: Level, message: &Value) -> Result<(), Fault> {
    // A copy, so that each entry counts against the program's memory.
    let text =
        if message.is_null() { "Null".into() } else { udonc_vm::to_text(message)[..].into() };
    world.log.count(&text)?;
    world.write_log(level, text);
    Ok(())
}
