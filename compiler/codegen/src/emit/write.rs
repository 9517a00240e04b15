//! Writes bodies out as code.
//!
//! An event pushes the constant `0xFFFFFFFF`, and a caller the constant with its return address.
//! A function returns by copying that slot and jumping through it, so it either halts or goes back.

use la_arena::ArenaMap;
use udonc_asm::{Init, Item, LabelId, Name, SlotId};
use udonc_ir::{CallGraph, FuncId, HaltReason, LocationId, Module};
use udonc_program::{Type, Value};

use super::body::{BlockId, Call, Exit, ExternCall, Move, Operand, Step};
use super::builder::Builder;
use super::externs::array_get;
use super::frames::{Frame, Frames};
use super::layout::Layout;
use super::reentry::Guard;

/// Throws on any of the halt messages, which VRChat then shows in its dump of the heap.
const THROW: &str = "SystemInt32.__Parse__SystemString__SystemInt32";

struct Writer<'a> {
    calls: &'a CallGraph,
    frames: &'a Frames,
    builder: &'a mut Builder,
    guard: Option<Guard<'a>>,
    starts: ArenaMap<FuncId, LabelId>,
    written: ArenaMap<FuncId, ()>,
    /// The location of a wrapper's call, which is always a jump if it can be.
    nowhere: LocationId,
    has_tail_calls: bool,
}

/// The function being written.
struct Current<'a> {
    frame: &'a Frame,
    layout: Layout,
    labels: ArenaMap<BlockId, LabelId>,
}

pub(super) fn program(
    module: &Module,
    calls: &CallGraph,
    frames: &Frames,
    builder: &mut Builder,
    nowhere: LocationId,
    optimise: bool,
) {
    let starts =
        calls.bottom_up().map(|id| (id, builder.label(&module.functions[id].name))).collect();
    let guard = Guard::new(frames, builder);
    let written = ArenaMap::new();
    let has_tail_calls = optimise && !module.keeps_callers;
    let mut writer =
        Writer { calls, frames, builder, guard, starts, written, nowhere, has_tail_calls };
    for entry in &module.entries {
        writer.event(&entry.export, entry.function);
    }
    calls.bottom_up().rev().for_each(|id| writer.function(id));
    for stack in (0..calls.components().len()).filter_map(|it| frames.stacks.get(&it)) {
        stack.write_growth(writer.builder);
    }
    if let Some(guard) = writer.guard {
        guard.write_routines(writer.builder);
    }
}

impl Writer<'_> {
    fn event(&mut self, export: &str, id: FuncId) {
        self.builder.begin_event(export);
        if let Some(guard) = &self.guard {
            guard.enter(&self.frames.footprints[id], self.starts[id], self.builder);
        }
        self.function(id);
    }

    /// Writes a function, then those that it can fall into.
    fn function(&mut self, id: FuncId) {
        let mut next = Some(id);
        while let Some(id) = next.take().filter(|&id| self.written.insert(id, ()).is_none()) {
            let frame = &self.frames.functions[id];
            let layout = Layout::new(frame);
            let labels = layout.order.iter().map(|&it| (it, self.builder.label("block"))).collect();
            let current = Current { frame, layout, labels };
            self.builder.place(self.starts[id]);
            for &block in &current.layout.order {
                next = self.block(&current, block);
            }
        }
    }

    /// Gives the function that the block ends by jumping to, if any.
    fn block(&mut self, current: &Current<'_>, block: BlockId) -> Option<FuncId> {
        self.builder.place(current.labels[block]);
        let steps = &current.frame.body.blocks[block].steps;
        let returns = current.layout.returns(current.frame, block);
        for (index, step) in steps.iter().enumerate() {
            match step {
                Step::Enter(_) => {}
                Step::Moves(moves) => self.moves(current.frame, moves),
                Step::Extern(call) => self.call_extern(current, call),
                Step::Call(call) => {
                    let may_jump =
                        returns && (self.has_tail_calls || call.location == self.nowhere);
                    if may_jump && current.frame.is_silent(&steps[index + 1..]) {
                        self.builder.extend([Item::jump(self.starts[call.callee])]);
                        return Some(call.callee);
                    }
                    self.call(call);
                }
            }
        }
        if returns {
            self.builder.ret();
        } else {
            self.exit(current, &current.frame.body.blocks[block].exit);
        }
        None
    }

    fn moves(&mut self, frame: &Frame, moves: &[Move]) {
        let mut pairs = Vec::new();
        for Move { to, from } in moves.iter().filter(|it| frame.copies(it)) {
            let ty = &frame.body.vars[*to].kind.ty;
            let from = match from {
                // A constant can be kept in a slot of the target's type.
                Operand::Constant(_, value)
                    if value.is_null() || *ty == Type::Object || *ty == value.ty() =>
                {
                    self.builder.constant(ty.clone(), value.clone())
                }
                _ => self.slot(frame, from),
            };
            pairs.push((from, frame.slots[*to]));
        }
        self.builder.parallel_move(&pairs);
    }

    fn call_extern(&mut self, current: &Current<'_>, call: &ExternCall) {
        let slots: Vec<_> =
            call.operands.iter().map(|(it, _)| self.slot(current.frame, it)).collect();
        if call.needs_repair() {
            self.guard.as_mut().expect("the repair slot is exposed").arm(&slots, self.builder);
        }
        let is_inverted =
            call.operands.last().is_some_and(|(it, _)| current.layout.is_inverted(it));
        let inverse = call.inverse.as_ref().filter(|_| is_inverted);
        self.builder.call_extern(inverse.unwrap_or(&call.signature), &slots);
        if let Some(location) = call.location {
            self.builder.attribute(location, None);
        }
    }

    fn call(&mut self, call: &Call) {
        let (callee, back) = (self.starts[call.callee], self.builder.label("back"));
        let address = self.builder.push_address(back);
        if call.location != self.nowhere {
            self.builder.notes.calls.push((address, call.location));
        }
        if call.deepens {
            let stack = &self.frames.stacks[&self.calls.component_of(call.callee)];
            stack.descend(callee, self.builder);
            self.builder.place(back);
            stack.ascend(self.builder);
        } else {
            self.builder.extend([Item::jump(callee), Item::Label(back)]);
        }
    }

    fn exit(&mut self, current: &Current<'_>, exit: &Exit) {
        let label = |&block: &BlockId| current.labels[current.layout.destination(block)];
        match exit {
            Exit::Jump(target) => self.builder.extend([Item::jump(label(target))]),
            Exit::Branch { condition, then, otherwise, .. } => {
                let is_inverted = current.layout.is_inverted(condition);
                let (then, otherwise) =
                    if is_inverted { (otherwise, then) } else { (then, otherwise) };
                let condition = Item::push(self.slot(current.frame, condition));
                self.builder.extend([
                    condition,
                    Item::jump_if_false(label(otherwise)),
                    Item::jump(label(then)),
                ]);
            }
            Exit::Table { index, targets } => {
                let (ty, name) = (Type::UInt32.array_of(), Name::Local("table".to_owned()));
                let get = array_get(&ty);
                let addresses = Init::Addresses(targets.iter().map(label).collect());
                let table = self.builder.declare(name, ty.into(), addresses);
                let (index, address) = (self.slot(current.frame, index), self.builder.jump_slot());
                self.builder.call_extern(get, &[table, index, address]);
                self.builder.extend([Item::jump_indirect(address)]);
            }
            Exit::Return => self.builder.ret(),
            Exit::Halt(reason, location) => self.halt(*reason, *location),
            Exit::Unreachable => self.builder.stop(),
        }
    }

    fn halt(&mut self, reason: HaltReason, location: LocationId) {
        let message = match reason {
            HaltReason::Panic => "panic",
            HaltReason::IndexOutOfBounds => "index out of bounds",
            HaltReason::DivisionOverflow => "division overflow",
        };
        let message = self.builder.constant(Type::String, Value::string(message));
        let unused = self.builder.scratch(Type::Int32.into());
        self.builder.call_extern(THROW, &[message, unused]);
        self.builder.attribute(location, Some(reason));
    }

    fn slot(&mut self, frame: &Frame, operand: &Operand) -> SlotId {
        match operand {
            Operand::Var(var) => frame.slots[*var],
            Operand::Reserved(slot) => *slot,
            Operand::Constant(ty, value) => self.builder.constant(ty.clone(), value.clone()),
            Operand::Undefined => {
                unreachable!("only a move reads an undefined value, with no code")
            }
        }
    }
}
