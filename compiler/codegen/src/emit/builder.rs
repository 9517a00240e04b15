//! The assembly while it is being made: its slots, labels and code.
//!
//! Globals take the first slots. Constants are pooled and never written. A scratch slot holds a
//! value only within the code of one step.

use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};
use udonc_asm::{Assembly, Init, Item, LabelId, Name, Operand, SlotId};
use udonc_ir::{BinaryOp, CallGraph, GlobalId, HaltReason, LocationId, Module, Op, Visibility};
use udonc_program::{HALT_ADDRESS, Opcode, Type, Value};

use super::debug::{Notes, Origin};
use super::externs::int_binary;
use super::kinds::{Kind, Kinds};
use super::{EmitError, Target};

#[derive(Default)]
pub(super) struct Builder {
    /// Without its code, which is in `lines`.
    pub(super) assembly: Assembly,
    pub(super) lines: Vec<Line>,
    pub(super) notes: Notes,
    kinds: Vec<Kind>,
    globals: ArenaMap<GlobalId, SlotId>,
    shared: FxHashSet<SlotId>,
    /// Other behaviours write these with `SetProgramVariable`, which makes them `object` slots.
    pub(super) assignable: FxHashSet<SlotId>,
    pub(super) results: FxHashSet<SlotId>,
    constants: FxHashMap<(Type, Value), SlotId>,
    addresses: FxHashMap<LabelId, SlotId>,
    scratch: FxHashMap<Kind, SlotId>,
    singletons: FxHashMap<&'static str, SlotId>,
}

pub(super) struct Line {
    pub(super) item: Item,

    origin: Option<Origin>,
}

impl Builder {
    pub(super) fn new(module: &Module, calls: &CallGraph, kinds: &Kinds) -> Builder {
        let mut builder = Builder::default();
        builder.assembly.update_order = module.update_order;
        builder.assembly.sync = module.sync.clone();
        builder.assembly.network_events = module.network_events.clone();
        let insts = calls.bottom_up().flat_map(|id| module.functions[id].insts());
        let used: FxHashSet<_> = insts
            .filter_map(|inst| match inst.op {
                Op::Load(global) | Op::Store(global) => Some(global),
                _ => None,
            })
            .collect();
        for (id, global) in module.globals.iter() {
            if global.visibility == Visibility::Private && !used.contains(&id) {
                continue;
            }
            let (name, init) = (Name::Symbol(global.name.to_string()), global.initial.clone());
            let slot = builder.declare(name, kinds.of_global(id), Init::Value(init));
            builder.globals.insert(id, slot);
            builder.shared.extend((global.visibility != Visibility::Private).then_some(slot));
            if global.visibility == Visibility::Exported {
                builder.assembly.exported_variables.push(slot);
            }
        }
        let slot = |&global: &GlobalId| builder.globals.get(global).copied();
        builder.assignable = module.assignable.iter().filter_map(slot).collect();
        builder.results =
            module.entries.iter().flat_map(|it| &it.results).filter_map(slot).collect();
        builder
    }

    /// Drops jumps to the next instruction, and labels that nothing uses.
    pub(super) fn finish(mut self, target: Target) -> Result<(Assembly, Notes), EmitError> {
        let mut kept: Vec<Line> = Vec::with_capacity(self.lines.len());
        for line in self.lines {
            if let Item::Label(label) = line.item
                && let Some(last) = kept.iter().rposition(|it| !matches!(it.item, Item::Label(_)))
                && kept[last].item == Item::jump(label)
            {
                kept.remove(last);
            }
            kept.push(line);
        }
        let used = used_labels(&kept, &self.assembly);
        kept.retain(|line| !matches!(line.item, Item::Label(label) if !used.contains(&label)));
        for Line { item, origin } in kept {
            self.notes.externs.extend(origin.map(|origin| (self.assembly.code.len(), origin)));
            self.assembly.code.push(item);
        }
        let externs: FxHashSet<_> = (self.assembly.code.iter())
            .filter_map(|item| match item {
                Item::Instruction(_, Some(Operand::String(name))) => Some(name),
                _ => None,
            })
            .collect();
        let needed = self.assembly.variables.len() + externs.len();
        if needed > target.heap_limit() {
            return Err(EmitError::TooManySlots { needed, target });
        }
        Ok((self.assembly, self.notes))
    }

    pub(super) fn global(&self, global: GlobalId) -> SlotId {
        self.globals[global]
    }

    pub(super) fn kind(&self, slot: SlotId) -> &Kind {
        &self.kinds[slot.index()]
    }

    /// Whether the host knows the slot by name.
    pub(super) fn is_shared(&self, slot: SlotId) -> bool {
        self.shared.contains(&slot)
    }

    pub(super) fn share(&mut self, slot: SlotId) {
        self.shared.insert(slot);
    }

    pub(super) fn declare(&mut self, name: Name, kind: Kind, init: Init) -> SlotId {
        let slot = self.assembly.add_variable(name, kind.ty.clone(), init);
        self.kinds.push(kind);
        slot
    }

    /// A new slot that starts as zero or null.
    pub(super) fn variable(&mut self, role: &str, kind: Kind) -> SlotId {
        self.declare(Name::Local(role.to_owned()), kind, Init::Value(Value::Null))
    }

    pub(super) fn initialised(&mut self, role: &str, ty: Type, value: Value) -> SlotId {
        self.declare(Name::Local(role.to_owned()), ty.into(), Init::Value(value))
    }

    /// The program's one slot for a role, made on first use.
    pub(super) fn once(
        &mut self,
        role: &'static str,
        make: impl FnOnce(&mut Builder) -> SlotId,
    ) -> SlotId {
        let slot = self.singletons.get(role).copied().unwrap_or_else(|| make(self));
        self.singletons.insert(role, slot);
        slot
    }

    pub(super) fn scratch(&mut self, kind: Kind) -> SlotId {
        let known = self.scratch.get(&kind).copied();
        let slot = known.unwrap_or_else(|| self.variable("scratch", kind.clone()));
        self.scratch.insert(kind, slot);
        slot
    }

    /// `ty` is the slot's type. Null stands for the default value of any.
    pub(super) fn constant(&mut self, ty: Type, value: Value) -> SlotId {
        let key = match value {
            Value::Null => (ty.clone(), Value::default_of(&ty)),
            Value::This(ref resolved) => (resolved.clone(), value),
            _ => (ty, value),
        };
        if let Some(&slot) = self.constants.get(&key) {
            return slot;
        }
        let name = match &key.1 {
            // VRChat resolves `this` only in a slot that has a symbol.
            Value::This(ty) => Name::Symbol(format!("__this_{}", ty.mangled())),
            _ => Name::Local("const".to_owned()),
        };
        let slot = self.declare(name, key.0.clone().into(), Init::Value(key.1.clone()));
        self.constants.insert(key, slot);
        slot
    }

    pub(super) fn int(&mut self, value: i32) -> SlotId {
        self.constant(Type::Int32, Value::Int32(value))
    }

    /// A constant that holds a label's address.
    pub(super) fn address(&mut self, label: LabelId) -> SlotId {
        let slot = self.addresses.get(&label).copied().unwrap_or_else(|| {
            let name = Name::Local("address".to_owned());
            self.declare(name, Type::UInt32.into(), Init::Address(label))
        });
        self.addresses.insert(label, slot);
        slot
    }

    pub(super) fn label(&mut self, hint: &str) -> LabelId {
        self.assembly.add_label(Name::Local(hint.to_owned()))
    }

    pub(super) fn place(&mut self, label: LabelId) {
        self.extend([Item::Label(label)]);
    }

    pub(super) fn extend(&mut self, items: impl IntoIterator<Item = Item>) {
        self.lines.extend(items.into_iter().map(|item| Line { item, origin: None }));
    }

    pub(super) fn push_address(&mut self, label: LabelId) -> SlotId {
        let slot = self.address(label);
        self.extend([Item::push(slot)]);
        slot
    }

    pub(super) fn copy(&mut self, from: SlotId, to: SlotId) {
        self.extend([Item::push(from), Item::push(to), Item::COPY]);
    }

    pub(super) fn call_extern(&mut self, signature: impl Into<String>, operands: &[SlotId]) {
        self.extend(operands.iter().copied().map(Item::push).chain([Item::call_extern(signature)]));
    }

    /// Notes where the last extern came from.
    pub(super) fn attribute(&mut self, location: LocationId, reason: Option<HaltReason>) {
        self.lines.last_mut().expect("an extern has been written").origin =
            Some(Origin { location, reason });
    }

    /// `counter = counter op amount`.
    pub(super) fn update(&mut self, op: BinaryOp, counter: SlotId, amount: i32) {
        let amount = self.int(amount);
        self.call_extern(int_binary(op), &[counter, amount, counter]);
    }

    /// The slot that `JUMP_INDIRECT` reads.
    pub(super) fn jump_slot(&mut self) -> SlotId {
        self.once("return", |builder| builder.variable("return", Type::UInt32.into()))
    }

    /// Starts a public entry, which returns to the address that ends the event.
    pub(super) fn begin_event(&mut self, export: &str) {
        let label = self.assembly.add_label(Name::Symbol(export.to_owned()));
        self.assembly.exported_labels.push(label);
        let halt = self.once("halt", |it| it.initialised("halt", Type::UInt32, u32::MAX.into()));
        self.notes.event = Some(halt);
        self.extend([Item::Label(label), Item::push(halt)]);
    }

    /// Goes to the address in the slot that is on top of the stack.
    pub(super) fn ret(&mut self) {
        let slot = self.jump_slot();
        self.extend([Item::push(slot), Item::COPY, Item::jump_indirect(slot)]);
    }

    /// Ends the event, whatever is on the stack.
    pub(super) fn stop(&mut self) {
        self.extend([Item::Instruction(Opcode::Jump, Some(Operand::Number(HALT_ADDRESS)))]);
    }
}

/// The labels that are exported or that something refers to.
fn used_labels(lines: &[Line], assembly: &Assembly) -> FxHashSet<LabelId> {
    let targets = lines.iter().filter_map(|line| match &line.item {
        Item::Instruction(_, Some(Operand::Label(label))) => Some(label),
        _ => None,
    });
    let stored = assembly.variables.iter().flat_map(|variable| variable.init.labels());
    targets.chain(stored).chain(&assembly.exported_labels).copied().collect()
}
