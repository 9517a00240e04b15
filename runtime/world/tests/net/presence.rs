//! Joining, leaving and the master.

use crate::room::{PLAYER, alone, each_seed, lines, varies};

#[test]
fn the_first_player_starts_joins_becomes_master_and_is_restored() {
    let expected = |name| {
        let events = ["_onPlayerJoined", "_onMasterTransferred", "_onPlayerRestored"];
        [vec!["_start".to_owned()], events.map(|event| format!("{event} {name}")).into()].concat()
    };
    each_seed(|room| {
        let alice = room.join("Alice");
        room.settle();
        assert_eq!(room.log(alice), expected("Alice"));
    });
    let (mut world, _) = alone();
    world.start();
    assert_eq!(lines(&mut world), expected("Player 1"));
}

#[test]
fn a_newcomer_hears_of_everyone_in_any_order_and_the_others_of_the_newcomer() {
    let orders = each_seed(|room| {
        let [alice, _] = room.gather(["Alice", "Bob"]);
        let carol = room.join("Carol");
        room.settle();
        assert_eq!(room.log(alice), ["_onPlayerJoined Carol", "_onPlayerRestored Carol"]);
        let order = room.log(carol).split_off(1);
        for (event, lines) in ["Joined", "Restored"].iter().zip(order.chunks(3)) {
            let mut lines = lines.to_vec();
            lines.sort();
            assert_eq!(
                lines,
                ["Alice", "Bob", "Carol"].map(|name| format!("_onPlayer{event} {name}"))
            );
        }
        order
    });
    assert!(varies(&orders));
}

#[test]
fn a_player_who_left_is_invalid_and_their_id_is_not_used_again() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        let handle = [room.world(alice).value(bob)];
        let is_valid = "VRCSDKBaseUtilities.__IsValid__SystemObject__SystemBoolean";
        let by_id = format!("{PLAYER}.__GetPlayerById__SystemInt32__{PLAYER}");
        assert_eq!(room.invoke(alice, is_valid, &handle), true.into());
        assert_eq!(room.invoke(alice, &by_id, &[bob.0.into()]), handle[0]);
        room.instance.leave(bob);
        room.settle();
        assert_eq!(room.log(alice), ["_onPlayerLeft Bob"]);
        assert_eq!(room.invoke(alice, is_valid, &handle), false.into());
        assert!(room.invoke(alice, &by_id, &[bob.0.into()]).is_null());
        assert_eq!(room.world(alice).players(), [alice]);
        assert_eq!(room.join("Bob").0, 3);
    });
}

#[test]
fn any_player_may_succeed_the_master_before_the_leave_is_announced() {
    let outcomes = each_seed(|room| {
        let [alice, bob, carol] = room.gather(["Alice", "Bob", "Carol"]);
        room.instance.leave(alice);
        room.settle();
        let master = room.world(bob).master();
        assert_eq!((room.world(carol).master(), room.owner_for(carol)), (master, master));
        let name = room.instance.name(master).unwrap().clone();
        let mut log = room.log(carol);
        assert_eq!(log.remove(0), format!("_onMasterTransferred {name}"));
        assert_eq!(log.len(), 2);
        assert!(log.contains(&format!("_onOwnershipTransferred {name}")));
        (master, log[0] == "_onPlayerLeft Alice")
    });
    let (masters, orders): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
    assert!(varies(&masters) && varies(&orders));
}

#[test]
fn an_instance_forgets_its_state_when_it_empties() {
    each_seed(|room| {
        let [alice] = room.gather(["Alice"]);
        room.sync(alice, "number", 5.into());
        room.settle();
        room.instance.leave(alice);
        let [bob] = room.gather(["Bob"]);
        assert_eq!((room.get(bob, "number"), room.world(bob).master()), (0.into(), bob));
    });
}

#[test]
fn a_seed_gives_the_same_timeline_every_time() {
    let timelines = || {
        each_seed(|room| {
            let [_, bob] = room.gather(["Alice", "Bob"]);
            room.take(bob);
            room.sync(bob, "number", 7.into());
            room.settle();
            room.instance.timeline().to_string()
        })
    };
    let first = timelines();
    assert!(first == timelines() && varies(&first));
    for line in [
        "Bob    takes `probe`",
        "Alice  gets `probe` from Bob: number = 7, text = \"\", list = [0, 0]",
    ] {
        assert!(first[0].contains(line), "{}", first[0]);
    }
}

#[test]
fn a_late_joiner_s_own_clock_starts_at_zero_and_the_shared_ones_agree() {
    each_seed(|room| {
        let alice = room.join("Alice");
        room.frames(120);
        let bob = room.join("Bob");
        assert_eq!([alice, bob].map(|player| room.world(player).time()), [2.0, 0.0]);
        for clock in ["GetServerTimeInSeconds__SystemDouble", "GetNetworkDateTime__SystemDateTime"]
        {
            let name = format!("VRCSDKBaseNetworking.__{clock}");
            assert_eq!(room.invoke(alice, &name, &[]), room.invoke(bob, &name, &[]));
        }
    });
}
