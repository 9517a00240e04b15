//! The start of an event, which may be nested in another on the same heap and stack.
//!
//! An event that writes exposed slots sets a flag while it runs. If it finds the flag set, it saves
//! them all and restores them when it is done. So re-entry costs no extern unless it happens.
//!
//! An extern finds its result's address on the part of the stack that it popped, which a nested
//! event overwrites. So that event ends by pushing and popping the same addresses again.

use udonc_asm::{Init, Item, LabelId, SlotId};
use udonc_program::{Type, Value};

use super::builder::Builder;
use super::externs::{array_get, array_new, array_set};
use super::frames::{Footprint, Frames};

pub(super) struct Guard<'a> {
    frames: &'a Frames,
    is_busy: SlotId,
    /// Where the outermost event returns to.
    leave: LabelId,
    save: LabelId,
    /// Where a nested event returns to, if it saved and if it did not.
    restore: LabelId,
    resume: LabelId,
    /// The code that repairs the stack for an extern, and that extern's operands.
    repairs: Vec<(LabelId, Vec<SlotId>)>,
}

impl<'a> Guard<'a> {
    /// There is none if a nested event can disturb nothing.
    pub(super) fn new(frames: &'a Frames, builder: &mut Builder) -> Option<Guard<'a>> {
        (!frames.exposed.is_empty()).then(|| Guard {
            frames,
            is_busy: builder.variable("busy", Type::Boolean.into()),
            leave: builder.label("leave"),
            save: builder.label("save"),
            restore: builder.label("restore"),
            resume: builder.label("resume"),
            repairs: Vec::new(),
        })
    }

    /// The code between an event's first push and its function, which is at `start`.
    pub(super) fn enter(&self, footprint: &Footprint, start: LabelId, builder: &mut Builder) {
        if self.frames.exposed.iter().any(|slot| footprint.writes.contains(slot.index())) {
            let outermost = builder.label("outermost");
            builder.extend([Item::push(self.is_busy), Item::jump_if_false(outermost)]);
            builder.push_address(self.restore);
            builder.push_address(start);
            builder.extend([Item::jump(self.save), Item::Label(outermost)]);
            self.set_busy(true, builder);
            builder.push_address(self.leave);
        } else if self.frames.repair.is_some() {
            builder.extend([Item::push(self.is_busy), Item::jump_if_false(start)]);
            builder.push_address(self.resume);
        }
    }

    /// Goes before an extern that writes an operand after it may have run a nested event.
    pub(super) fn arm(&mut self, operands: &[SlotId], builder: &mut Builder) {
        let label = builder.label("repair");
        let address = builder.address(label);
        builder.copy(address, self.frames.repair.expect("the allocator saw this extern"));
        self.repairs.push((label, operands.to_vec()));
    }

    pub(super) fn write_routines(self, builder: &mut Builder) {
        builder.place(self.leave);
        self.set_busy(false, builder);
        builder.extend([Item::POP]);
        builder.stop();

        self.write_save_and_restore(builder);

        builder.extend([Item::Label(self.resume), Item::POP]);
        let Some(repair) = self.frames.repair else { return builder.stop() };
        builder.extend([Item::jump_indirect(repair)]);
        // A repair for an extern that is not the one waiting does no harm.
        for (label, operands) in self.repairs {
            builder.assembly.variables[repair.index()].init = Init::Address(label);
            builder.place(label);
            builder.extend(operands.iter().copied().map(Item::push));
            builder.extend(operands.iter().map(|_| Item::POP));
            builder.stop();
        }
    }

    /// The saved slots go in an `object[]`, whose last element is the one saved before it.
    fn write_save_and_restore(&self, builder: &mut Builder) {
        let ty = Type::Object.array_of();
        let latest = builder.variable("saved", Type::Object.into());
        let slots: Vec<_> = (self.frames.exposed.iter().chain([&latest]).zip(0..))
            .map(|(&slot, index)| (builder.int(index), slot))
            .collect();

        builder.place(self.save);
        let (length, new) = (builder.int(slots.len() as i32), builder.scratch(ty.clone().into()));
        builder.call_extern(array_new(&ty), &[length, new]);
        for &(index, slot) in &slots {
            builder.call_extern(array_set(&ty), &[new, index, slot]);
        }
        builder.transfer(new, latest);
        builder.ret();

        builder.place(self.restore);
        for &(index, slot) in &slots {
            builder.call_extern(array_get(&ty), &[latest, index, slot]);
            builder.unbox_into(slot, slot);
        }
    }

    fn set_busy(&self, is_busy: bool, builder: &mut Builder) {
        let value = builder.constant(Type::Boolean, Value::Boolean(is_busy));
        builder.copy(value, self.is_busy);
    }
}
