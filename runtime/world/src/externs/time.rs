//! `UnityEngine.Time`. Every clock reads the same, and moves only from frame to frame.

use udonc_vm::Externs;
use udonc_vm::binding::known_type;

use crate::frames::Phase;
use crate::{FRAMES_PER_SECOND, World};

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("UnityEngineTime"));
    let seconds = |world: &mut World| world.time();
    for clock in [
        "time",
        "fixedTime",
        "fixedUnscaledTime",
        "unscaledTime",
        "timeSinceLevelLoad",
        "realtimeSinceStartup",
    ] {
        class.function(&format!("get_{clock}"), move |world: &mut World| seconds(world) as f32);
        class.function(&format!("get_{clock}AsDouble"), seconds);
    }
    for step in [
        "deltaTime",
        "fixedDeltaTime",
        "fixedUnscaledDeltaTime",
        "smoothDeltaTime",
        "unscaledDeltaTime",
    ] {
        class.constant(step, (1.0 / FRAMES_PER_SECOND) as f32);
    }
    for name in ["get_frameCount", "get_renderedFrameCount"] {
        class.function(name, |world: &mut World| world.frame() as i32);
    }
    class.function("get_inFixedTimeStep", |world: &mut World| {
        world.schedule.phase == Some(Phase::FixedUpdate)
    });
}
