//! Network events.

use udonc_program::{Type, Value};
use udonc_vm::{Fault, FaultKind};
use udonc_world::{BehaviourId, PlayerId, SyncMode, World};

use crate::room::{Room, add_twin, alone, each_seed, each_seed_with, ints, lines, varies};

const ALL: u64 = 0;
const OWNER: u64 = 1;
const OTHERS: u64 = 2;
const SELF: u64 = 3;
const TARGET: &str = "VRCUdonCommonInterfacesNetworkEventTarget";

fn try_send(
    world: &mut World,
    to: BehaviourId,
    target: u64,
    event: &str,
    arguments: &[Value],
) -> Result<(), Fault> {
    let objects = "_SystemObject".repeat(arguments.len());
    let name = format!(
        "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomNetworkEvent__{TARGET}_SystemString{objects}__SystemVoid"
    );
    let target = Value::enumeration(Type::from_mangled(TARGET).unwrap(), target);
    world
        .invoke(&name, &[&[world.value(to), target, Value::string(event)], arguments].concat())
        .map(drop)
}

impl Room {
    fn send(&mut self, from: PlayerId, target: u64, event: &str, arguments: &[Value]) {
        let probe = self.probe;
        try_send(self.world(from), probe, target, event, arguments).unwrap();
    }
}

#[test]
fn each_target_reaches_its_players_and_the_sender_s_copy_runs_at_once() {
    for (target, expected) in
        [(ALL, [1, 1, 1]), (OWNER, [1, 0, 0]), (OTHERS, [1, 0, 1]), (SELF, [0, 1, 0])]
    {
        each_seed(|room| {
            let [alice, bob, carol] = room.gather(["Alice", "Bob", "Carol"]);
            room.send(bob, target, "Ping", &[]);
            let own = room.log(bob).len();
            room.settle();
            assert_eq!([room.log(alice).len(), own, room.log(carol).len()], expected);
            assert!(room.log(bob).is_empty());
            let dave = room.join("Dave");
            room.settle();
            assert!(room.logged(dave, "Ping").is_empty());
        });
    }
}

#[test]
fn a_lone_world_runs_what_is_meant_for_its_player() {
    let (mut world, probe) = alone();
    for target in [ALL, OWNER, OTHERS, SELF] {
        try_send(&mut world, probe, target, "_Count", &[(target as i32).into()]).unwrap();
    }
    assert_eq!(lines(&mut world), ["_Count 0", "_Count 1", "_Count 3"]);
}

#[test]
fn arguments_are_checked_and_copied_and_null_is_the_default() {
    let (mut world, probe) = alone();
    for wrong in [&[][..], &[Value::UInt32(1)], &[1.into(), 2.into()]] {
        assert_eq!(
            try_send(&mut world, probe, ALL, "_Count", wrong).unwrap_err().kind(),
            FaultKind::Argument
        );
    }
    try_send(&mut world, probe, ALL, "_Count", &[Value::Null]).unwrap();
    assert_eq!(lines(&mut world), ["_Count 0"]);
    let list = [ints([1])];
    try_send(&mut world, probe, SELF, "Bulk", &list).unwrap();
    let received = &world.variable(probe, "bulk").unwrap().value;
    assert!(received.ty() == list[0].ty() && *received != list[0]);
}

#[test]
fn a_disabled_receiver_runs_the_event_and_knows_the_caller_only_meanwhile() {
    each_seed(|room| {
        let ([alice, bob], probe) = (room.gather(["Alice", "Bob"]), room.probe);
        room.world(alice).set_enabled(probe, false);
        room.send(bob, OTHERS, "Ping", &[]);
        room.settle();
        assert_eq!(room.get(alice, "caller"), room.world(alice).value(bob));
        room.world(alice).send(probe, "Ping");
        assert_eq!(room.get(alice, "caller"), Value::Null);
    });
}

#[test]
fn without_metadata_every_behaviour_runs_it_unless_it_has_an_underscore_or_no_mode() {
    let neighbours = |world: &mut World, probe| {
        add_twin(world, probe);
        let unsynced = add_twin(world, probe);
        world.set_sync_mode(unsynced, SyncMode::None);
    };
    each_seed_with(neighbours, |room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.send(bob, OTHERS, "Ping", &[]);
        room.send(bob, OTHERS, "_Private", &[]);
        room.send(bob, OTHERS, "_Count", &[1.into()]);
        room.settle();
        assert_eq!(room.log(alice), ["Ping", "Ping", "_Count 1"]);
    });
}

#[test]
fn the_excess_over_five_a_second_waits_but_not_for_the_sender() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        (0..12).for_each(|_| room.send(bob, ALL, "Ping", &[]));
        assert_eq!(room.log(bob).len(), 12);
        for (arrived, queued) in [(5, 7), (5, 2), (2, 0)] {
            room.frames(60);
            let all_queued =
                "VRCSDK3UdonNetworkCallingNetworkCalling.__GetAllQueuedEvents__SystemInt32";
            assert_eq!(
                (room.log(alice).len(), room.invoke(bob, all_queued, &[])),
                (arrived, queued.into())
            );
        }
    });
}

#[test]
fn one_sender_keeps_its_order_except_where_an_event_is_held() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        for (event, count) in [("Slow", 1), ("_Count", 2), ("Slow", 3), ("Slow", 4), ("_Count", 5)]
        {
            room.send(bob, OTHERS, event, &[count.into()]);
        }
        room.settle();
        assert_eq!(room.log(alice), ["Slow 1", "_Count 2", "Slow 3", "_Count 5", "Slow 4"]);
    });
}

#[test]
fn a_hundred_a_second_are_allowed_overall() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        (0..100).for_each(|count| room.send(bob, OTHERS, "_Count", &[count.into()]));
        room.send(bob, OTHERS, "Ping", &[]);
        room.frames(60);
        assert_eq!(room.log(alice).last().unwrap(), "_Count 99");
    });
}

#[test]
fn each_kilobyte_counts_as_an_event_and_sixteen_are_the_most() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        for len in [4097, 1025, 1] {
            room.send(bob, OTHERS, "Bulk", &[ints(0..len)]);
        }
        assert_eq!(
            room.log(bob),
            ["`probe.Bulk` is not sent: its 16388 bytes are over the limit of 16384"]
        );
        for _ in 0..2 {
            room.frames(60);
            assert_eq!(room.log(alice), ["Bulk"]);
        }
    });
}

#[test]
fn there_is_no_order_between_senders_or_between_an_event_and_an_update() {
    let orders = each_seed(|room| {
        let [alice, bob, carol] = room.gather(["Alice", "Bob", "Carol"]);
        room.sync(alice, "text", Value::string("new"));
        room.send(alice, OTHERS, "Ping", &[]);
        room.send(bob, OTHERS, "_Count", &[1.into()]);
        room.settle();
        let log = room.log(carol);
        let place = |start| log.iter().position(|line| line.starts_with(start)).unwrap();
        (place("Ping") < place("_Count"), place("Ping") < place("_onDeserialization"))
    });
    let (senders, kinds): (Vec<_>, Vec<_>) = orders.into_iter().unzip();
    assert!(varies(&senders) && varies(&kinds));
}

#[test]
fn a_flood_does_not_settle() {
    each_seed(|room| {
        let [_, bob] = room.gather(["Alice", "Bob"]);
        (0..100).for_each(|_| room.send(bob, OTHERS, "Ping", &[]));
        let error = room.instance.settle().unwrap_err();
        assert!(
            error.ends_with("Bob has 50 of `probe.Ping` queued behind the rate limit"),
            "{error}"
        );
    });
}
