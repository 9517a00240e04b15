//! Replaces a read of a global or an element with the value last read from it or written to it, and
//! drops a write of the value that is there already.

use la_arena::ArenaMap;
use smallvec::smallvec;
use udonc_program::Reach;

use crate::analysis::{Aliases, Clobbers, Place, Summaries};
use crate::edit::Substitution;
use crate::{BlockId, Cfg, Function, Inst, Loops, Module, Op, ValueId};

/// How many places are remembered at once, which keeps the pass linear.
const MAX_KNOWN: usize = 48;

/// Places and their values, oldest first.
type Known = Vec<(Place, ValueId)>;

pub(super) fn run(function: &mut Function, module: &Module, summaries: &Summaries) -> bool {
    if !function.insts().any(|inst| Place::of(inst).is_some()) {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut forwarder = Forwarder {
        module,
        aliases: Aliases::new(module, summaries, function),
        loops: Loops::new(&cfg),
        cfg: &cfg,
        function,
        at_end: ArenaMap::new(),
        offsets: ArenaMap::new(),
        replaced: Substitution::default(),
        changed: false,
    };
    cfg.reverse_postorder().iter().for_each(|&block| forwarder.visit(block));
    forwarder.replaced.apply(forwarder.function);
    forwarder.changed
}

struct Forwarder<'a> {
    module: &'a Module,
    function: &'a mut Function,
    aliases: Aliases<'a>,
    cfg: &'a Cfg,
    loops: Loops,
    at_end: ArenaMap<BlockId, Known>,
    /// Indexes that are another value plus a constant.
    offsets: ArenaMap<ValueId, (ValueId, i128)>,
    replaced: Substitution,
    changed: bool,
}

impl Forwarder<'_> {
    fn visit(&mut self, block: BlockId) {
        let mut known = self.at_start(block);
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        insts.retain_mut(|inst| self.step(inst, &mut known));
        self.function.blocks[block].insts = insts;
        self.at_end.insert(block, known);
    }

    fn at_start(&mut self, block: BlockId) -> Known {
        let (mut earlier, later): (Vec<_>, Vec<_>) =
            self.cfg.predecessors(block).partition(|&from| self.at_end.contains_idx(from));
        earlier.dedup();
        if earlier.is_empty() || later.iter().any(|&from| !self.cfg.dominates(block, from)) {
            return Known::new();
        }
        let mut known = self.at_end[earlier[0]].clone();
        if earlier.len() > 1 {
            let may_merge = later.is_empty();
            known.retain_mut(|(place, value)| {
                self.meet(block, &earlier, *place, may_merge).map(|met| *value = met).is_some()
            });
        }
        if !later.is_empty()
            && !known.is_empty()
            && let Some(id) = self.loops.innermost(block)
        {
            let insts =
                self.loops[id].blocks.iter().flat_map(|&id| &self.function.blocks[id].insts);
            self.forget(&mut known, insts);
        }
        known
    }

    /// An element that differs between the edges becomes a parameter, if a copy costs less than
    /// reading it again. A global costs nothing to read.
    fn meet(
        &mut self,
        block: BlockId,
        sources: &[BlockId],
        place: Place,
        may_merge: bool,
    ) -> Option<ValueId> {
        let values: Vec<_> =
            sources.iter().map(|&from| lookup(&self.at_end[from], place)).collect::<Option<_>>()?;
        if values.iter().all(|&value| self.function.is_same_value(value, values[0])) {
            return Some(values[0]);
        }
        let Place::Element(array, _) = place else { return None };
        let ty = self.function.ty(array).element().filter(|ty| may_merge && ty.copies_fast())?;
        let param = self.function.new_value(ty.clone());
        self.function.blocks[block].params.push(param);
        for (&from, value) in sources.iter().zip(values) {
            self.function.push_argument(from, block, value);
        }
        Some(param)
    }

    /// Tells whether the instruction stays.
    fn step(&mut self, inst: &mut Inst, known: &mut Known) -> bool {
        inst.args.iter_mut().for_each(|arg| *arg = self.replaced.resolve(*arg));
        if let Some((base, offset)) = inst.as_sum()
            && let Some(offset) = self.function.integer(offset)
        {
            self.offsets.insert(inst.results[0], (base, offset));
        }
        let Some(place) = Place::of(inst) else {
            if self.module.effects(self.function, inst).reach >= Reach::Writes {
                self.forget(known, [&*inst]);
            }
            return true;
        };
        let value =
            *inst.results.first().or(inst.args.last()).expect("a read or a write has a value");
        let is_read = !inst.results.is_empty();
        match lookup(known, place) {
            Some(old) if is_read => return self.reuse(inst, old),
            Some(old) if self.function.is_same_value(old, value) => return false,
            _ if is_read => {}
            _ => known.retain(|&(other, _)| !self.may_overlap(place, other)),
        }
        if known.len() == MAX_KNOWN {
            known.remove(0);
        }
        if !self.function.is_undefined(value) {
            known.push((place, value));
        }
        true
    }

    /// What goes into an `object[]` keeps its own type until it is read back.
    fn reuse(&mut self, read: &mut Inst, value: ValueId) -> bool {
        self.changed = true;
        let is_boxed = self.function.ty(value) != self.function.ty(read.results[0]);
        if is_boxed {
            (read.op, read.args) = (Op::Retype, smallvec![value]);
        } else {
            self.replaced.insert(read.results[0], value);
        }
        is_boxed
    }

    fn forget<'i>(&self, known: &mut Known, insts: impl IntoIterator<Item = &'i Inst>) {
        let mut clobbers = Clobbers::default();
        insts.into_iter().for_each(|inst| self.aliases.add(&mut clobbers, self.function, inst));
        known.retain(|&(place, _)| !self.aliases.is_clobbered(self.function, place, &clobbers));
    }

    fn may_overlap(&self, a: Place, b: Place) -> bool {
        let (Place::Element(a, i), Place::Element(b, j)) = (a, b) else { return a == b };
        let split = |index| match (self.function.integer(index), self.offsets.get(index)) {
            (Some(number), _) => (None, number),
            (_, Some(&(base, offset))) => (Some(base), offset),
            _ => (Some(index), 0),
        };
        let ((base, offset), (other_base, other_offset)) = (split(i), split(j));
        let are_apart = base == other_base && offset != other_offset;
        !are_apart && self.aliases.may_be_same(self.function, a, b)
    }
}

fn lookup(known: &Known, place: Place) -> Option<ValueId> {
    known.iter().find(|(other, _)| *other == place).map(|&(_, value)| value)
}
