//! Manual and continuous sync.

use udonc_program::{Scalar, Value};
use udonc_world::{BehaviourId, SyncMode, World};

use crate::room::{add_twin, alone, each_seed, each_seed_with, ints, lines, varies};

const SERIALIZATION: [&str; 2] = ["_onPreSerialization", "_onPostSerialization"];
const RESULT: &str = "onPostSerializationResult";

fn continuous(world: &mut World, probe: BehaviourId) {
    world.set_sync_mode(probe, SyncMode::Continuous);
}

#[test]
fn requests_merge_and_a_receiver_runs_change_handlers_before_deserialization() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.set(alice, "text", Value::string("héllo"));
        (1..=3).for_each(|number| room.sync(alice, "number", number.into()));
        room.settle();
        assert_eq!(room.log(alice), SERIALIZATION);
        assert_eq!(room.log(bob), ["_onVarChange_number 0", "_onDeserialization 3"]);
        assert_eq!(room.field(alice, RESULT, "success"), true.into());
        assert_eq!(room.field(alice, RESULT, "byteCount"), (4 + 10 + 8 + 12).into());
    });
}

#[test]
fn a_lone_world_serializes() {
    let (mut world, probe) = alone();
    world.start();
    world.take_log();
    world.request_serialization(probe);
    world.step();
    assert_eq!(lines(&mut world), SERIALIZATION);
}

#[test]
fn arrays_arrive_as_copies_and_new_contents_are_no_change() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.sync(alice, "list", ints([1, 2]));
        room.settle();
        room.assert_agreed();
        assert_ne!(room.get(alice, "list"), room.get(bob, "list"));
        assert!(room.logged(bob, "_onVarChange").is_empty());
        room.sync(alice, "list", ints([1, 2, 3]));
        room.settle();
        assert_eq!(room.logged(bob, "_onVarChange"), ["_onVarChange_list"]);
    });
}

#[test]
fn a_late_joiner_gets_the_last_values_sent_after_its_own_join() {
    each_seed(|room| {
        let [alice] = room.gather(["Alice"]);
        room.sync(alice, "number", 1.into());
        room.settle();
        room.set(alice, "number", 2.into());
        let bob = room.join("Bob");
        assert_eq!(
            (room.logged(bob, "_onPlayerJoined").len(), room.get(bob, "number")),
            (2, 0.into())
        );
        room.settle();
        assert_eq!(room.logged(bob, "_onDeserialization"), ["_onDeserialization 1"]);
        let mut time = |field| f32::of(&room.field(bob, "onDeserializationResult", field)).unwrap();
        assert!(time("sendTime") < 0.0 && time("receiveTime") > 0.0);
    });
}

#[test]
fn a_write_without_ownership_stays_local_until_the_next_update() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.sync(bob, "number", 4.into());
        room.settle();
        assert_eq!(room.instance.disagreements(), ["`probe.number` is 0 for Alice; 4 for Bob"]);
        room.sync(alice, "number", 0.into());
        room.settle();
        room.assert_agreed();
    });
}

#[test]
fn a_null_array_a_wrong_type_or_too_many_bytes_fail_the_whole_send() {
    for (variable, value, cause) in [
        ("list", Value::Null, "the array `list` is null"),
        ("number", Value::Byte(1), "`number` holds a `System.Byte`, not a `System.Int32`"),
        ("list", ints(0..70_124), "its 280502 bytes are over the limit of 280496"),
    ] {
        each_seed(|room| {
            let [alice, bob] = room.gather(["Alice", "Bob"]);
            room.set(alice, "text", Value::string("x"));
            room.sync(alice, variable, value.clone());
            room.settle();
            assert_eq!(room.logged(alice, "`"), [format!("`probe` cannot be serialized: {cause}")]);
            assert_eq!(room.field(alice, RESULT, "success"), false.into());
            assert!(room.log(bob).is_empty());
        });
    }
}

#[test]
fn a_manual_send_waits_out_a_clog() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.sync(alice, "list", ints(0..8000));
        room.settle();
        assert!(room.is_clogged(alice));
        room.sync(alice, "list", ints([1]));
        room.frames(120);
        assert_eq!(room.logged(bob, "_onDeserialization").len(), 1);
        room.settle();
        room.assert_agreed();
    });
}

#[test]
fn continuous_sync_needs_no_request_and_its_period_varies() {
    let counts = each_seed_with(continuous, |room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.set(alice, "number", 8.into());
        room.settle();
        room.assert_agreed();
        room.log(bob);
        room.frames(120);
        room.logged(bob, "_onDeserialization 8").len()
    });
    assert!(varies(&counts) && counts.iter().all(|count| (6..=24).contains(count)), "{counts:?}");
}

#[test]
fn continuous_sync_carries_200_bytes() {
    each_seed_with(continuous, |room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        let text = |len| Value::string("x".repeat(len));
        for len in [94, 95] {
            room.set(alice, "text", text(len));
            room.settle();
            assert_eq!(room.get(bob, "text"), text(94));
        }
    });
}

#[test]
fn a_continuous_send_is_dropped_with_an_error_in_a_clog() {
    let elsewhere = |world: &mut World, probe| {
        let object = world.add_object("stream");
        let stream = world.add_behaviour(object, &world.program(probe).clone()).unwrap();
        continuous(world, stream);
    };
    each_seed_with(elsewhere, |room| {
        let [alice] = room.gather(["Alice"]);
        room.sync(alice, "list", ints(0..8000));
        room.frames(40);
        assert!(!room.logged(alice, "an update of `stream` is dropped").is_empty());
    });
}

#[test]
fn a_manual_neighbour_makes_a_continuous_behaviour_manual() {
    let mixed = |world: &mut World, probe| {
        add_twin(world, probe);
        continuous(world, probe);
    };
    each_seed_with(mixed, |room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.frames(60);
        assert!(room.log(alice).is_empty());
        room.sync(alice, "number", 1.into());
        room.settle();
        assert_eq!(room.get(bob, "number"), 1.into());
    });
}

#[test]
fn mode_none_never_serializes() {
    each_seed_with(
        |world, probe| world.set_sync_mode(probe, SyncMode::None),
        |room| {
            let [alice, bob] = room.gather(["Alice", "Bob"]);
            room.sync(alice, "number", 1.into());
            room.settle();
            assert!(room.log(alice).is_empty() && room.log(bob).is_empty());
        },
    );
}

#[test]
fn an_inactive_object_misses_updates_and_may_catch_up() {
    let outcomes = each_seed(|room| {
        let ([alice, bob], object) = (room.gather(["Alice", "Bob"]), room.object);
        room.world(bob).set_active(object, false);
        room.sync(alice, "number", 1.into());
        room.settle();
        assert_eq!(room.get(bob, "number"), 0.into());
        room.world(bob).set_active(object, true);
        room.settle();
        room.get(bob, "number")
    });
    assert!(varies(&outcomes));
}
