//! Puts a copy of a function's body in the place of a call.

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use crate::{Block, BlockId, Function, Inst, Location, LocationId, Module, Target, Terminator};

/// Offers each instruction of a block to `expand`, which may [`splice`] a body in its place.
pub(super) fn rebuild(
    function: &mut Function,
    mut block: BlockId,
    mut expand: impl FnMut(&mut Function, BlockId, &Inst) -> Option<BlockId>,
) {
    let terminator = std::mem::take(&mut function.blocks[block].terminator);
    for inst in std::mem::take(&mut function.blocks[block].insts) {
        match expand(function, block, &inst) {
            Some(after) => block = after,
            None => function.blocks[block].insts.push(inst),
        }
    }
    function.blocks[block].terminator = terminator;
}

/// Ends `block` with a copy of `body`, and gives the block in which the caller goes on.
pub(super) fn splice(
    function: &mut Function,
    module: &mut Module,
    block: BlockId,
    call: &Inst,
    body: &Function,
) -> BlockId {
    let blocks: ArenaMap<_, _> =
        body.blocks.iter().map(|(id, _)| (id, function.blocks.alloc(Block::default()))).collect();
    let after = function.blocks.alloc(Block { params: call.results.to_vec(), ..Block::default() });
    let mut values = ArenaMap::new();
    let mut locations = FxHashMap::default();
    let mut relocate = |location: &mut LocationId| {
        *location = inlined(module, &mut locations, *location, call.location)
    };
    for (id, original) in body.blocks.iter() {
        let mut copy = original.clone();
        copy.for_each_value_mut(|value| {
            *value = *values
                .entry(*value)
                .or_insert_with(|| function.values.alloc(body.values[*value].clone()));
        });
        copy.insts.iter_mut().for_each(|inst| relocate(&mut inst.location));
        copy.terminator.targets_mut().for_each(|target| target.block = blocks[target.block]);
        match &mut copy.terminator {
            Terminator::Return(results) => {
                copy.terminator = Terminator::Jump(Target { block: after, args: results.to_vec() })
            }
            Terminator::Halt { location, .. } => relocate(location),
            _ => {}
        }
        function.blocks[blocks[id]] = copy;
    }
    function.blocks[block].terminator =
        Terminator::Jump(Target { block: blocks[body.entry], args: call.args.to_vec() });
    after
}

/// `location`, with `call` at the end of its chain of calls.
fn inlined(
    module: &mut Module,
    known: &mut FxHashMap<LocationId, LocationId>,
    location: LocationId,
    call: LocationId,
) -> LocationId {
    let chain = std::iter::successors(Some(location), |&inner| module[inner].inlined_at);
    let unknown: Vec<_> = chain.take_while(|link| !known.contains_key(link)).collect();
    for &link in unknown.iter().rev() {
        let outer = module[link].inlined_at.map_or(call, |outer| known[&outer]);
        let moved =
            module.intern_location(Location { inlined_at: Some(outer), ..module[link].clone() });
        known.insert(link, moved);
    }
    known[&location]
}
