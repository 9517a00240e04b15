//! `UnityEngine.Time`. Every clock reads the same, and moves only from frame to frame.

use udonc_vm::Externs;

use crate::World;
use crate::events::FRAMES_PER_SECOND;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(super::unity("Time"));
    let seconds = |world: &mut World| f64::from(world.frame) / FRAMES_PER_SECOND;
    for clock in ["time", "fixedTime", "unscaledTime", "timeSinceLevelLoad", "realtimeSinceStartup"]
    {
        class.function(&format!("get_{clock}"), move |world: &mut World| seconds(world) as f32);
        class.function(&format!("get_{clock}AsDouble"), seconds);
    }
    for step in ["deltaTime", "fixedDeltaTime", "smoothDeltaTime", "unscaledDeltaTime"] {
        class.constant(step, (1.0 / FRAMES_PER_SECOND) as f32);
    }
    class.function("get_frameCount", |world: &mut World| world.frame);
}
