//! Finds what would keep an assembly from becoming a program that VRChat loads intact.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::Hash;

use udonc_program::{Heap, Slot, Type, Value};

use crate::assemble::Layout;
use crate::{Assembly, Init, Item, LabelId, Name, Operand, SlotId, Variable};

/// A fault in an [`Assembly`], and the part that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssemblyError {
    pub place: Place,
    pub message: String,
}

/// A part of an [`Assembly`]. A plain number is an index into the list of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Variable(SlotId),
    Label(LabelId),
    Code(usize),
    ExportedVariable(usize),
    ExportedLabel(usize),
    Sync(usize),
    NetworkEvent(usize),
    /// The heap capacity, or the program as a whole.
    Program,
}

impl fmt::Display for AssemblyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for AssemblyError {}

pub(crate) fn check(layout: &Layout<'_>) -> Vec<AssemblyError> {
    let mut checker = Checker { layout, assembly: layout.assembly, errors: Vec::new() };
    checker.variables();
    checker.labels();
    checker.code();
    checker.metadata();
    checker.capacity();
    checker.errors
}

struct Checker<'a> {
    layout: &'a Layout<'a>,
    assembly: &'a Assembly,
    errors: Vec<AssemblyError>,
}

impl Checker<'_> {
    fn error(&mut self, place: Place, message: String) {
        self.errors.push(AssemblyError { place, message });
    }

    fn variables(&mut self) {
        let mut symbols = HashSet::new();
        for (address, variable) in (0..).zip(&self.assembly.variables) {
            let place = Place::Variable(SlotId(address));
            if let Some(name) = variable.name.symbol().filter(|&name| !symbols.insert(name)) {
                self.error(place, format!("variable `{name}` is declared twice"));
            }
            variable.init.labels().iter().for_each(|&label| self.use_label(place, label));
            if let Some(fault) = initial_value_fault(variable) {
                self.error(place, format!("variable `{}` {fault}", variable.name.text()));
            }
        }
    }

    fn labels(&mut self) {
        let (mut symbols, mut addresses) = (HashSet::new(), HashMap::new());
        for (label, name) in (0..).map(LabelId).zip(&self.assembly.labels) {
            let (Some(name), place) = (name.symbol(), Place::Label(label)) else { continue };
            let address = self.layout.labels[label.index()];
            if !symbols.insert(name) {
                self.error(place, format!("label `{name}` is defined twice"));
            } else if let Some(other) = address.and_then(|at| addresses.insert(at, name)) {
                self.error(place, format!("labels `{other}` and `{name}` share an address"));
            }
        }
    }

    fn use_label(&mut self, place: Place, label: LabelId) {
        if self.layout.labels[label.index()].is_none() {
            let name = self.assembly.labels[label.index()].text();
            self.error(place, format!("label `{name}` is not defined"));
        }
    }

    fn code(&mut self) {
        let mut placed = HashSet::new();
        for (index, item) in self.assembly.code.iter().enumerate() {
            let place = Place::Code(index);
            match item {
                Item::Label(label) if !placed.insert(label) => {
                    let name = self.assembly.labels[label.index()].text();
                    self.error(place, format!("label `{name}` is defined twice"));
                }
                Item::Instruction(opcode, operand) if opcode.has_operand() != operand.is_some() => {
                    let count = if opcode.has_operand() { "one" } else { "no" };
                    self.error(place, format!("`{}` takes {count} operand", opcode.mnemonic()));
                }
                Item::Instruction(_, Some(Operand::Label(label))) => self.use_label(place, *label),
                Item::Instruction(_, Some(Operand::Slot(slot)))
                    if slot.index() >= self.assembly.variables.len() =>
                {
                    self.error(place, format!("slot {} is not declared", slot.0));
                }
                _ => {}
            }
        }
    }

    fn metadata(&mut self) {
        let assembly = self.assembly;
        let variables = assembly.exported_variables.iter();
        let variables = variables.map(|slot| &assembly.variables[slot.index()].name);
        self.exports(Place::ExportedVariable, variables);
        let labels = assembly.exported_labels.iter().map(|label| &assembly.labels[label.index()]);
        self.exports(Place::ExportedLabel, labels);
        for (index, &label) in assembly.exported_labels.iter().enumerate() {
            self.use_label(Place::ExportedLabel(index), label);
        }
        for (index, name) in repeats(assembly.sync.iter().map(|sync| &sync.name)) {
            self.error(Place::Sync(index), format!("`{name}` is synced twice"));
        }
        for (index, name) in repeats(assembly.network_events.iter().map(|event| &event.name)) {
            self.error(Place::NetworkEvent(index), format!("`{name}` has network metadata twice"));
        }
        for (index, event) in assembly.network_events.iter().enumerate() {
            for parameter in event.parameters.iter().filter(|it| it.ty.network_code().is_none()) {
                let message = format!("a `{}` cannot be sent over the network", parameter.ty);
                self.error(Place::NetworkEvent(index), message);
            }
        }
    }

    fn exports<'n>(&mut self, place: fn(usize) -> Place, names: impl Iterator<Item = &'n Name>) {
        let mut seen = HashSet::new();
        for (index, name) in names.enumerate() {
            let fault = match name {
                Name::Local(_) => "is local, so it cannot be exported",
                Name::Symbol(_) if !seen.insert(name) => "is exported twice",
                Name::Symbol(_) => continue,
            };
            self.error(place(index), format!("`{}` {fault}", name.text()));
        }
    }

    fn capacity(&mut self) {
        let needed = self.layout.slot_count();
        let capacity = self.layout.heap_capacity().min(Heap::MAX_CAPACITY);
        if needed > capacity {
            let message = format!("the program needs {needed} slots but its heap holds {capacity}");
            self.error(Place::Program, message);
        }
    }
}

fn initial_value_fault(variable: &Variable) -> Option<String> {
    let (ty, held) = match &variable.init {
        Init::Value(Value::This(_)) if variable.name.symbol().is_none() => {
            return Some("is local, and VRChat resolves `this` only for a symbol".to_owned());
        }
        Init::Value(Value::Null | Value::This(_)) | Init::Unset => return None,
        Init::Retyped(Slot { value: Value::Null, .. }) => return None,
        Init::Value(value) => (&variable.ty, value.ty()),
        Init::Retyped(slot) => (&slot.ty, slot.value.ty()),
        Init::Address(_) => (&variable.ty, Type::UInt32),
        Init::Addresses(_) => (&variable.ty, Type::UInt32.array_of()),
    };
    // What derives from a class is not known in general, so only exact types are compared.
    (ty.is_exact() && held != *ty).then(|| format!("is a `{ty}` and cannot hold a `{held}`"))
}

/// The items that equal an earlier one, with their positions.
fn repeats<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<(usize, T)> {
    let mut seen = HashSet::new();
    items.enumerate().filter(|&(_, item)| !seen.insert(item)).collect()
}
