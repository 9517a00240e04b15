//! The externs that need a world, one module to a family.

mod behaviour;
mod debug;
mod object;
mod player;
mod time;
mod transform;

use std::sync::LazyLock;

use udonc_program::Type;
use udonc_vm::Externs;

use crate::World;

pub(crate) fn all() -> &'static Externs<World> {
    static EXTERNS: LazyLock<Externs<World>> = LazyLock::new(|| {
        let mut externs = Externs::default();
        behaviour::add(&mut externs);
        debug::add(&mut externs);
        object::add(&mut externs);
        player::add(&mut externs);
        time::add(&mut externs);
        transform::add(&mut externs);
        externs
    });
    &EXTERNS
}

/// A type of the `UnityEngine` namespace.
fn unity(name: &str) -> Type {
    Type::named(&format!("UnityEngine.{name}"), "UnityEngine.CoreModule")
}
