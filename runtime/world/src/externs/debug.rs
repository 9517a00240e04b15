//! `UnityEngine.Debug`.

use udonc_program::Value;
use udonc_vm::Externs;

use crate::handle::{Ref, class};
use crate::{Level, World};

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(super::known("UnityEngineDebug"));
    for (name, level) in
        [("Log", Level::Info), ("LogWarning", Level::Warning), ("LogError", Level::Error)]
    {
        class.function(name, move |world: &mut World, message: Value| log(world, level, &message));
        class.function(
            name,
            move |world: &mut World, message: Value, _: Option<Ref<class::Object>>| {
                log(world, level, &message);
            },
        );
    }
}

fn log(world: &mut World, level: Level, message: &Value) {
    // A copy, so that each entry counts against the program's memory.
    let text =
        if message.is_null() { "Null".into() } else { udonc_vm::to_text(message)[..].into() };
    world.write_log(level, text);
}
