//! Programs that no compiler would write, which the VM must run or halt.

use udonc_odin::{read_odin, write_odin};
use udonc_program::Program;
use udonc_world::World;

use super::externs::awkward_value;
use crate::random::Random;

/// In instructions.
const BUDGET: u64 = 20_000;

/// The stream of a program whose code or heap has been changed.
pub(super) fn changed(random: &mut Random, streams: &[Vec<u8>]) -> Vec<u8> {
    let mut program = read_odin(random.pick_ref::<Vec<u8>>(streams)).unwrap_or_default();
    for _ in 0..random.between(1, 6) {
        if random.percent(50) {
            change_code(random, &mut program);
        } else {
            change_heap(random, &mut program);
        }
    }
    write_odin(&program).unwrap_or_default()
}

fn change_code(random: &mut Random, program: &mut Program) {
    let (length, slots) = (program.code.len(), program.heap.slots.len());
    let word = match random.below(6) {
        0 => random.below(10),
        1 => random.below(length + 8) & !3,
        2 => random.pick(&[length + 1, 1 << 20, 0xFFFF_FFF8, 0xFFFF_FFFC, 0xFFFF_FFFF]),
        _ => random.below(slots + 1),
    };
    let at = random.below(length + 1) & !3;
    match random.below(20) {
        0 => program.code.truncate(at + random.below(4)),
        1 => program.entry_points.symbols.iter_mut().for_each(|it| it.address = word as u32),
        _ => drop(program.code.splice(at..length.min(at + 4), (word as u32).to_be_bytes())),
    }
}

fn change_heap(random: &mut Random, program: &mut Program) {
    let slots = &mut program.heap.slots;
    let [to, from] = [0; 2].map(|_| random.below(slots.len() + 1) as u32);
    let other = slots.get(&from).cloned();
    let Some(slot) = slots.get_mut(&to) else { return };
    match (random.below(5), other) {
        (0, Some(other)) => *slot = other,
        (1, Some(other)) => slot.value = other.value,
        _ => slot.value = awkward_value(random, &slot.ty),
    }
}

/// Raises every event, each in a behaviour of its own, since a halt is for good.
pub(super) fn run(stream: &[u8]) -> bool {
    let Ok(program) = read_odin(stream) else { return false };
    let mut world = World::with_budget(BUDGET);
    for event in program.entry_points.exports.iter().take(4) {
        let Ok(behaviour) = world.add(event, &program) else { return false };
        world.start();
        world.call(behaviour, event, &[]);
    }
    (0..2).for_each(|_| world.step());
    true
}
