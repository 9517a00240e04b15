//! Taking, giving, refusing and racing.

use std::cell::Cell;

use crate::room::{each_seed, varies};

const TRANSFER: [&str; 2] = ["_onOwnershipRequest Bob", "_onOwnershipTransferred Bob"];

#[test]
fn the_requester_owns_at_once_and_then_the_owner_is_asked() {
    each_seed(|room| {
        let [alice, bob, carol] = room.gather(["Alice", "Bob", "Carol"]);
        room.take(bob);
        assert_eq!(room.log(bob), TRANSFER);
        assert_eq!((room.owner_for(bob), room.owner_for(alice)), (bob, alice));
        room.settle();
        assert_eq!(room.log(alice), TRANSFER);
        assert_eq!(room.log(carol), TRANSFER[1..]);
        assert!(room.log(bob).is_empty());
        let dave = room.join("Dave");
        assert_eq!(room.owner_for(dave), bob);
    });
}

#[test]
fn the_requester_may_refuse_itself() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.set(bob, "__returnValue", false.into());
        room.take(bob);
        room.settle();
        assert_eq!(room.log(bob), TRANSFER[..1]);
        assert!(room.log(alice).is_empty() && room.owner_for(bob) == alice);
    });
}

#[test]
fn a_refusal_gives_the_object_back_and_drops_what_the_requester_sent() {
    each_seed(|room| {
        let [alice, bob, carol] = room.gather(["Alice", "Bob", "Carol"]);
        room.set(alice, "__returnValue", false.into());
        room.take(bob);
        room.sync(bob, "number", 9.into());
        room.settle();
        assert_eq!(
            room.logged(bob, "_onOwnershipT"),
            [TRANSFER[1], "_onOwnershipTransferred Alice"]
        );
        assert!(room.log(carol).is_empty());
        assert_eq!(
            room.instance.disagreements(),
            ["`probe.number` is 0 for Alice, Carol; 9 for Bob"]
        );
    });
}

#[test]
fn giving_an_object_to_its_owner_does_nothing() {
    each_seed(|room| {
        let [alice, bob] = room.gather(["Alice", "Bob"]);
        room.take(alice);
        room.settle();
        assert!(room.log(alice).is_empty() && room.log(bob).is_empty());
    });
}

#[test]
fn two_takers_both_own_for_a_while_and_either_may_win() {
    let winners = each_seed(|room| {
        let [alice, bob, carol] = room.gather(["Alice", "Bob", "Carol"]);
        for player in [bob, carol] {
            room.take(player);
            room.sync(player, "number", player.0.into());
            assert_eq!(room.owner_for(player), player);
        }
        room.settle();
        room.assert_agreed();
        let winner = room.owner_for(alice);
        assert_eq!(room.get(alice, "number"), winner.0.into());
        winner
    });
    assert!(varies(&winners));
}

#[test]
fn a_leaver_s_objects_go_to_the_master() {
    each_seed(|room| {
        let [alice, bob, carol] = room.gather(["Alice", "Bob", "Carol"]);
        room.take(bob);
        room.settle();
        room.instance.leave(bob);
        room.settle();
        assert_eq!((room.owner_for(alice), room.owner_for(carol)), (alice, alice));
    });
}

#[test]
fn clients_converge_after_any_scramble() {
    // Knuth's linear congruential generator. It runs on, so that each seed gets another script.
    let state = Cell::new(1_u64);
    let below = |bound: usize| {
        state.set(state.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        (state.get() >> 33) as usize % bound
    };
    each_seed(|room| {
        let mut players = room.gather(["A", "B", "C", "D"]).to_vec();
        for step in 0..60 {
            let index = below(players.len());
            match below(8) {
                0 => players.push(room.join(&format!("P{step}"))),
                1 if players.len() > 2 => drop(room.instance.leave(players.remove(index))),
                _ => {
                    room.take(players[index]);
                    room.sync(players[index], "number", step.into());
                }
            }
            room.frames(below(6) as u32);
        }
        room.settle();
        let owner = room.owner_for(players[0]);
        room.sync(owner, "number", 100.into());
        room.settle();
        room.assert_agreed();
    });
}
