//! A program in the style of UdonSharp's output.

use crate::room::{assemble, each_seed_of};

#[test]
fn a_toggle_syncs_to_others_and_to_a_late_joiner() {
    each_seed_of(
        &assemble(include_str!("toggle.uasm")),
        |_, _| {},
        |room| {
            let ([alice, bob], toggle) = (room.gather(["Alice", "Bob"]), room.probe);
            room.world(bob).raise(toggle, "_interact", &[]);
            room.settle();
            let carol = room.join("Carol");
            room.settle();
            room.assert_agreed();
            assert_eq!(room.owner_for(alice), bob);
            for (player, clicks) in [(alice, 1), (bob, 1), (carol, 0)] {
                let mut log = room.log(player);
                log.sort();
                assert_eq!(log, [vec!["True"], vec!["click"; clicks]].concat());
            }
        },
    );
}
