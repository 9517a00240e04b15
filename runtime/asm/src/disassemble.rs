//! Recovers an [`Assembly`] that assembles to the same program.
//!
//! Labels, calls and returns are inferred, but only ever stand for the numbers that were there.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexSet;
use udonc_program::{Heap, Instruction, Opcode, Program, Slot, Symbol, SymbolTable, Type, Value};

use crate::{Assembly, AssemblyError, Init, Item, LabelId, Name, Operand, Place, SlotId, Variable};

/// Fails for a symbol that points outside the heap or the code, or that lacks its type.
pub fn disassemble(program: &Program) -> Result<Assembly, AssemblyError> {
    let fail = |message| AssemblyError { place: Place::Program, message };
    let mut disassembler = Disassembler {
        assembly: Assembly {
            variables: variables(program).map_err(fail)?,
            exported_variables: exports(&program.symbols).map(SlotId).collect(),
            sync: program.sync.clone(),
            update_order: program.update_order,
            heap_capacity: Some(program.heap.capacity),
            network_events: program.network_events.clone(),
            unity_objects: program.unity_objects.clone(),
            instruction_set: program.instruction_set.clone(),
            instruction_set_version: program.instruction_set_version,
            ..Assembly::default()
        },
        pieces: pieces(program),
        end: program.code.len() as u32,
        labels: BTreeMap::new(),
        comments: HashMap::new(),
    };
    disassembler.entry_points(&program.entry_points).map_err(fail)?;
    disassembler.find_calls();
    disassembler.find_returns();
    let mut assembly = disassembler.finish();
    inline_strings(&mut assembly);
    Ok(assembly)
}

#[derive(Clone, Copy)]
enum Piece<'a> {
    Instruction(Instruction),
    /// A word, or the start of one, that is no instruction.
    Bytes(&'a [u8]),
}

impl Piece<'_> {
    fn instruction(self) -> Option<Instruction> {
        if let Piece::Instruction(instruction) = self { Some(instruction) } else { None }
    }

    fn size(self) -> u32 {
        match self {
            Piece::Instruction(instruction) => instruction.opcode.size(),
            Piece::Bytes(bytes) => bytes.len() as u32,
        }
    }
}

struct Disassembler<'a> {
    assembly: Assembly,
    pieces: BTreeMap<u32, Piece<'a>>,
    end: u32,
    labels: BTreeMap<u32, LabelId>,
    comments: HashMap<u32, String>,
}

impl Disassembler<'_> {
    fn entry_points(&mut self, table: &SymbolTable) -> Result<(), String> {
        for Symbol { name, address, .. } in &table.symbols {
            if *address > self.end {
                return Err(format!("entry point `{name}` lies outside the code"));
            }
            self.labels.insert(*address, self.assembly.add_label(Name::Symbol(name.clone())));
        }
        self.assembly.exported_labels = exports(table).map(|at| self.labels[&at]).collect();
        Ok(())
    }

    /// The label at `address`, if a piece of code begins or ends there.
    fn label(&mut self, address: u32, stem: &str) -> Option<LabelId> {
        (address == self.end || self.pieces.contains_key(&address)).then(|| {
            let add = || self.assembly.add_label(Name::Local(format!("{stem}_{address:04X}")));
            *self.labels.entry(address).or_insert_with(add)
        })
    }

    fn instructions(&self) -> Vec<(u32, Instruction)> {
        self.pieces
            .iter()
            .filter_map(|(&address, piece)| Some((address, piece.instruction()?)))
            .collect()
    }

    /// The operand at `address`, if the instruction there has this opcode.
    fn operand_at(&self, address: u32, opcode: Opcode) -> Option<u32> {
        let instruction = self.pieces.get(&address)?.instruction()?;
        (instruction.opcode == opcode).then_some(instruction.operand)
    }

    /// A call pushes a `uint` that holds the address after a later jump in the same event.
    fn find_calls(&mut self) {
        let entries: BTreeSet<u32> = self.labels.keys().copied().collect();
        for (address, Instruction { opcode, operand }) in self.instructions() {
            if opcode == Opcode::Push
                && let Some(variable) = self.assembly.variables.get(operand as usize)
                && let Init::Value(Value::UInt32(back)) = variable.init
                && let Some(jump) = back.checked_sub(Opcode::Jump.size()).filter(|&at| at > address)
                && let Some(target) = self.operand_at(jump, Opcode::Jump)
                && entries.range(address + 1..=jump).next().is_none()
                && let Some(callee) = self.callee(target)
                && let Some(label) = self.label(back, "return")
            {
                self.assembly.variables[operand as usize].init = Init::Address(label);
                self.comments.insert(jump, format!("call {callee}"));
            }
        }
    }

    /// A call to an event enters it after the push of the address that halts.
    fn callee(&mut self, target: u32) -> Option<String> {
        let label = self.label(target, "function")?;
        let name = |label: &LabelId| &self.assembly.labels[label.index()];
        let event = target
            .checked_sub(Opcode::Push.size())
            .filter(|&before| self.operand_at(before, Opcode::Push).is_some())
            .and_then(|before| name(self.labels.get(&before)?).symbol());
        Some(event.unwrap_or(name(&label).text()).to_owned())
    }

    /// A return is `PUSH, slot`, `COPY`, `JUMP_INDIRECT, slot`.
    fn find_returns(&mut self) {
        for window in self.instructions().windows(3) {
            if let [(address, push), (_, copy), (_, jump)] = *window
                && [push.opcode, copy.opcode] == [Opcode::Push, Opcode::Copy]
                && jump == (Instruction { opcode: Opcode::JumpIndirect, ..push })
            {
                self.comments.insert(address, "return".to_owned());
            }
        }
    }

    fn finish(mut self) -> Assembly {
        // Making an item may add a label, so all are made before any label is placed.
        let items: Vec<_> =
            self.pieces.clone().into_iter().map(|(at, it)| (at, self.item(it))).collect();
        for (address, item) in items {
            self.assembly.code.extend(self.labels.get(&address).copied().map(Item::Label));
            self.assembly.code.extend(self.comments.remove(&address).map(Item::Comment));
            self.assembly.code.push(item);
        }
        self.assembly.code.extend(self.labels.get(&self.end).copied().map(Item::Label));
        self.assembly
    }

    fn item(&mut self, piece: Piece<'_>) -> Item {
        let Instruction { opcode, operand: number } = match piece {
            Piece::Instruction(instruction) => instruction,
            Piece::Bytes(bytes) => return Item::Bytes(bytes.to_vec()),
        };
        let symbolic = if opcode.is_direct_jump() {
            self.label(number, "L").map(Operand::Label)
        } else {
            self.assembly.variables.get(number as usize).map(|_| Operand::Slot(SlotId(number)))
        };
        let operand = symbolic.unwrap_or(Operand::Number(number));
        Item::Instruction(opcode, opcode.has_operand().then_some(operand))
    }
}

fn exports(table: &SymbolTable) -> impl Iterator<Item = u32> {
    let addresses: HashMap<_, _> = table.symbols.iter().map(|it| (&it.name, it.address)).collect();
    table.exports.iter().filter_map(move |name| addresses.get(name).copied())
}

fn variables(program: &Program) -> Result<Vec<Variable>, String> {
    let (slots, symbols) = (&program.heap.slots, &program.symbols.symbols);
    let limit = program.heap.capacity.min(Heap::MAX_CAPACITY);
    if let Some(symbol) = symbols.iter().find(|it| it.address >= limit || it.ty.is_none()) {
        return Err(format!("symbol `{}` has no type, or lies outside the heap", symbol.name));
    }
    let symbols: BTreeMap<_, _> = symbols.iter().map(|symbol| (symbol.address, symbol)).collect();
    let count = slots.keys().chain(symbols.keys()).max().map_or(0, |last| last + 1);
    Ok((0..count).map(|at| variable(at, symbols.get(&at).copied(), slots.get(&at))).collect())
}

fn variable(address: u32, symbol: Option<&Symbol>, slot: Option<&Slot>) -> Variable {
    let ty = symbol.and_then(|symbol| symbol.ty.as_ref()).or(slot.map(|slot| &slot.ty));
    let ty = ty.cloned().unwrap_or(Type::Object);
    let init = match slot {
        None => Init::Unset,
        Some(Slot { value: this @ Value::This(_), ty }) if symbol.is_some() && *ty == this.ty() => {
            Init::Value(this.clone())
        }
        Some(slot) if slot.ty != ty || matches!(slot.value, Value::This(_)) => {
            Init::Retyped(slot.clone())
        }
        Some(slot) => Init::Value(slot.value.clone()),
    };
    let local = || Name::Local(format!("slot_{address}"));
    Variable { name: symbol.map_or_else(local, |it| Name::Symbol(it.name.clone())), ty, init }
}

/// Splits the code so that a piece begins at every entry point.
fn pieces(program: &Program) -> BTreeMap<u32, Piece<'_>> {
    let end = program.code.len() as u32;
    let entries = program.entry_points.symbols.iter().map(|symbol| symbol.address);
    let (mut pieces, mut address) = (BTreeMap::new(), 0);
    for limit in BTreeSet::from_iter(entries.filter(|&address| address < end).chain([end])) {
        while address < limit {
            let code = &program.code[..limit as usize];
            let word = &code[address as usize..limit.min(address + 4) as usize];
            let piece =
                Instruction::at(code, address).map_or(Piece::Bytes(word), Piece::Instruction);
            pieces.insert(address, piece);
            address += piece.size();
        }
    }
    pieces
}

/// Turns the nameless strings at the end of the heap back into operands, if assembling those
/// would give each the address that it has.
fn inline_strings(assembly: &mut Assembly) {
    let nameless_string = |variable: &Variable| match variable {
        Variable {
            name: Name::Local(_),
            ty: Type::String,
            init: Init::Value(Value::String(it)),
        } => String::from_utf16(it).ok(),
        _ => None,
    };
    let mut strings: Vec<_> = assembly.variables.iter().rev().map_while(nameless_string).collect();
    strings.reverse();
    let first = assembly.variables.len() - strings.len();
    let string_of = |operand: &Operand| match operand {
        Operand::Slot(slot) => strings.get(slot.index().checked_sub(first)?),
        _ => None,
    };
    let used: IndexSet<_> =
        assembly.code.iter().filter_map(|it| string_of(it.operand()?)).collect();
    if !used.into_iter().eq(&strings) {
        return;
    }
    for item in &mut assembly.code {
        if let Item::Instruction(_, Some(operand)) = item
            && let Some(text) = string_of(operand)
        {
            *operand = Operand::String(text.clone());
        }
    }
    assembly.variables.truncate(first);
}
