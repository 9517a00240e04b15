//! The order of a frame, delayed events and time.

use udonc_program::Value;
use udonc_world::{BehaviourId, Config, World};

use crate::stage::{advance, call, log, reporter, text, ty, world};

/// Members of `EventTiming`.
const UPDATE: u64 = 0;
const LATE_UPDATE: u64 = 1;

/// The delay is in frames if it is an `int`, and in seconds if it is a `float`.
fn send_delayed(world: &mut World, to: BehaviourId, event: &str, delay: Value, timing: u64) {
    let unit = if matches!(delay, Value::Int32(_)) { "Frames" } else { "Seconds" };
    let timing = Value::enumeration(ty("VRCUdonCommonEnumsEventTiming"), timing);
    let inputs = [world.value(to), Value::string(event), delay, timing];
    call(world, &format!("EventReceiver.SendCustomEventDelayed{unit}"), &inputs);
}

#[test]
fn a_behaviour_starts_in_its_first_update_and_phases_go_by_update_order() {
    let mut world = world();
    let object = world.add_object("Both");
    let events =
        ["_onEnable", "_start", "_fixedUpdate", "_update", "_lateUpdate", "_postLateUpdate"];
    reporter(&mut world, object, "b", 0, &events);
    reporter(&mut world, object, "a", -1, &events[1..4]);
    world.step();
    assert_eq!(
        log(&mut world),
        "a_start a_update b_onEnable b_start b_update b_lateUpdate b_postLateUpdate"
    );
    world.step();
    assert_eq!(
        log(&mut world),
        "a_fixedUpdate b_fixedUpdate a_update b_update b_lateUpdate b_postLateUpdate"
    );
}

#[test]
fn delayed_events_follow_their_phase_and_reach_disabled_behaviours() {
    let mut world = world();
    let object = world.add_object("Both");
    reporter(&mut world, object, "", 0, &["_update", "_lateUpdate"]);
    let sleeper = reporter(&mut world, object, "", 0, &["early", "late"]);
    world.set_enabled(sleeper, false);
    send_delayed(&mut world, sleeper, "late", Value::Int32(0), LATE_UPDATE);
    send_delayed(&mut world, sleeper, "early", Value::Single(0.0), UPDATE);
    world.step();
    assert_eq!(log(&mut world), "_update early _lateUpdate late");
}

#[test]
fn a_delay_runs_out_on_the_first_frame_that_reaches_it() {
    for (delay, frames) in [(Value::Int32(3), 3), (Value::Single(0.1), 6), (Value::Single(0.11), 7)]
    {
        let mut world = world();
        let object = world.add_object("Timer");
        let id = reporter(&mut world, object, "", 0, &["ring"]);
        send_delayed(&mut world, id, "ring", delay, UPDATE);
        (1..frames).for_each(|_| world.step());
        assert_eq!(log(&mut world), "");
        world.step();
        assert_eq!(log(&mut world), "ring");
    }
}

#[test]
fn the_date_and_stopwatches_follow_the_frames() {
    let mut world = world();
    let watch = call(&mut world, "Stopwatch.StartNew", &[]);
    advance(&mut world, 1.5);
    assert_eq!(text(&call(&mut world, "DateTime.get_UtcNow", &[])), "01/01/2025 12:00:01");
    assert_eq!(call(&mut world, "Stopwatch.get_ElapsedMilliseconds", &[watch]), Value::Int64(1500));
}

#[test]
fn random_numbers_follow_the_seed_and_stay_in_range() {
    let rolls = |seed| {
        let mut world = World::with_config(Config { seed, ..Config::default() });
        let roll = |_| text(&call(&mut world, "UnityEngineRandom.Range", &[1.into(), 4.into()]));
        String::from_iter((0..30).map(roll))
    };
    assert_eq!(rolls(7), rolls(7));
    assert_ne!(rolls(7), rolls(8));
    assert_eq!(std::collections::BTreeSet::from_iter(rolls(7).chars()), ['1', '2', '3'].into());
}

#[test]
fn a_seeded_system_random_gives_the_numbers_of_dotnet() {
    let mut world = world();
    let random = [call(&mut world, "SystemRandom.ctor", &[42.into()])];
    let numbers = [(); 2].map(|()| call(&mut world, "SystemRandom.Next", &random));
    assert_eq!(numbers, [1_434_747_710.into(), 302_596_119.into()]);
}
