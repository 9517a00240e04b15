//! The externs that need a world, one module to a family.

mod behaviour;
mod clock;
mod component;
pub(crate) mod data;
mod debug;
mod download;
mod input;
pub(crate) mod names;
mod object;
mod player;
mod random;
mod ray;
mod smoothing;
pub(crate) mod stored;
mod system_random;
mod time;
mod transform;

use std::sync::LazyLock;

use udonc_vm::Externs;

use crate::World;

pub(crate) fn all() -> &'static Externs<World> {
    static EXTERNS: LazyLock<Externs<World>> = LazyLock::new(|| {
        let mut externs = Externs::default();
        behaviour::add(&mut externs);
        clock::add(&mut externs);
        data::add(&mut externs);
        component::add(&mut externs);
        debug::add(&mut externs);
        download::add(&mut externs);
        crate::net::externs::add(&mut externs);
        input::add(&mut externs);
        names::add(&mut externs);
        object::add(&mut externs);
        player::add(&mut externs);
        random::add(&mut externs);
        ray::add(&mut externs);
        smoothing::add(&mut externs);
        system_random::add(&mut externs);
        time::add(&mut externs);
        transform::add(&mut externs);
        externs
    });
    &EXTERNS
}
