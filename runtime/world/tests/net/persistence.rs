//! `PlayerData` and player objects.

use udonc_program::{Array, Type, Value};
use udonc_world::{BehaviourId, Entity, PlayerId, SyncMode, World};

use crate::room::{PLAYER, Room, each_seed, each_seed_with};

const DATA: &str = "VRCSDK3PersistencePlayerData";

impl Room {
    fn save(&mut self, player: PlayerId, kind: &str, key: &str, value: Value) {
        let name = format!("{DATA}.__Set{kind}__SystemString_{}__SystemVoid", value.ty().mangled());
        self.invoke(player, &name, &[Value::string(key), value]);
    }

    fn saved_int(&mut self, viewer: PlayerId, of: PlayerId, key: &str) -> Value {
        let inputs = [self.world(viewer).value(of), Value::string(key)];
        self.invoke(
            viewer,
            &format!("{DATA}.__GetInt__{PLAYER}_SystemString__SystemInt32"),
            &inputs,
        )
    }

    /// The states in the last `OnPlayerDataUpdated`.
    fn states(&mut self, player: PlayerId) -> Vec<u64> {
        let Value::Array(infos) = self.get(player, "onPlayerDataUpdatedInfos") else {
            panic!("no update")
        };
        let state = |info| match self.world(player).property(&info, "State") {
            Ok(Value::Enum(state)) => state.bits,
            other => panic!("{other:?}"),
        };
        infos.iter().map(state).collect()
    }

    fn copy_of_probe(&mut self, viewer: PlayerId, of: PlayerId) -> Option<BehaviourId> {
        let probe = self.probe.into();
        let Entity::Behaviour(copy) = self.world(viewer).in_player_objects(of, probe)? else {
            return None;
        };
        Some(copy)
    }

    fn sync_own_copy(&mut self, player: PlayerId, number: i32) {
        let copy = self.copy_of_probe(player, player).unwrap();
        self.world(player).store(copy, "number", number.into());
        self.world(player).request_serialization(copy);
        self.settle();
    }

    fn in_copy(&mut self, viewer: PlayerId, of: PlayerId, variable: &str) -> Value {
        let copy = self.copy_of_probe(viewer, of).unwrap();
        self.world(viewer).variable(copy, variable).unwrap().value.clone()
    }
}

#[test]
fn data_is_announced_at_the_end_of_the_frame_and_reaches_everyone() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.save(bob, "Int", "a", 1.into());
        room.save(bob, "Int", "b", 2.into());
        assert!(room.log(bob).is_empty());
        room.frames(1);
        assert_eq!(room.log(bob), ["_onPlayerDataUpdated Bob"]);
        room.settle();
        room.save(bob, "Bool", "b", true.into());
        room.save(bob, "Int", "c", 3.into());
        room.settle();
        assert_eq!(room.states(alice), [0, 3, 1]);
        assert_eq!(
            ["a", "b", "z"].map(|key| room.saved_int(alice, bob, key)),
            [1, 0, 0].map(Value::from)
        );
    });
}

#[test]
fn data_returns_with_its_player_and_replaces_early_writes() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.save(bob, "Int", "coins", 7.into());
        room.frames(1);
        room.save(bob, "Int", "coins", 8.into());
        room.instance.leave(bob);
        let bob = room.join("Bob");
        room.save(bob, "Int", "coins", 1.into());
        room.settle();
        assert_eq!(
            [alice, bob].map(|viewer| room.saved_int(viewer, bob, "coins")),
            [7, 7].map(Value::from)
        );
        assert_eq!(room.states(bob), [4]);
    });
}

#[test]
fn over_100_kilobytes_nothing_is_saved() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.save(bob, "Bytes", "big", Value::Array(Array::new(&Type::Byte, 100 << 10)));
        room.settle();
        let log = room.log(bob);
        assert!(
            log[0].starts_with("player data is not saved")
                && log[1] == "_onPlayerDataStorageExceeded"
        );
        assert!(room.log(alice).is_empty());
    });
}

fn template(world: &mut World, probe: BehaviourId) {
    world.make_player_object(world.object_of(probe).unwrap());
}

#[test]
fn each_player_owns_a_copy_of_the_template_for_as_long_as_they_stay() {
    each_seed_with(template, |room| {
        let ([alice, bob], template) = (room.gather(["Alice", "Bob"]), room.object);
        room.sync_own_copy(bob, 5);
        let [carol] = room.gather(["Carol"]);
        room.assert_agreed();
        assert_eq!(
            [alice, bob].map(|of| room.in_copy(carol, of, "number")),
            [0, 5].map(Value::from)
        );

        let copy = room.copy_of_probe(alice, bob).unwrap();
        let world = room.world(alice);
        let object = world.object_of(copy).unwrap();
        world.set_owner(object, alice);
        assert!(world.owner(object) == bob && !world.is_active(template));
        room.instance.leave(bob);
        room.settle();
        assert!(!room.world(alice).exists(copy));
    });
}

#[test]
fn a_copy_has_the_sync_mode_of_its_template() {
    let continuous = |world: &mut World, probe| {
        template(world, probe);
        world.set_sync_mode(probe, SyncMode::Continuous);
    };
    each_seed_with(continuous, |room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        let copy = room.copy_of_probe(bob, bob).unwrap();
        room.world(bob).store(copy, "number", 5.into());
        room.settle();
        assert_eq!(room.in_copy(alice, bob, "number"), 5.into());
    });
}

#[test]
fn a_copy_is_saved_only_with_persistence() {
    let after_return = |room: &mut Room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.sync_own_copy(bob, 5);
        room.instance.leave(bob);
        let [bob] = room.gather(["Bob"]);
        room.assert_agreed();
        let result = room.in_copy(bob, bob, "onDeserializationResult");
        (
            room.in_copy(alice, bob, "number"),
            room.world(bob).property(&result, "isFromStorage").unwrap(),
        )
    };
    let persistent = |world: &mut World, probe| {
        template(world, probe);
        world.enable_persistence(world.object_of(probe).unwrap());
    };
    each_seed_with(template, |room| assert_eq!(after_return(room), (0.into(), false.into())));
    each_seed_with(persistent, |room| assert_eq!(after_return(room), (5.into(), true.into())));
}
