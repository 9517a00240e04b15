//! Writes an assembly as text, which parses back to the same code and heap.

mod names;
mod strict;
mod value;

use std::collections::HashMap;

use udonc_program::{
    Heap, NetworkEvent, NetworkParameter, Opcode, Program, SyncMetadata, SyncProperty, UnityObject,
    Value, hex,
};

pub use self::strict::strict_literal;
use self::value::ValuePrinter;
use crate::assemble::Layout;
use crate::literal::{self, INTERPOLATIONS, WHOLE_VARIABLE};
use crate::{
    Assembly, AssemblyError, Init, Item, LabelId, Operand, Place, SlotId, Syntax, Variable,
};

const COMMENT_COLUMN: usize = 56;
const MAX_STRING_IN_COMMENT: usize = 200;

/// Fails if the assembly is faulty, or has something that `syntax` cannot say.
pub fn print(assembly: &Assembly, syntax: Syntax) -> Result<String, AssemblyError> {
    let layout = Layout::checked(assembly)?;
    let mut printer = Printer {
        assembly,
        is_strict: syntax == Syntax::Strict,
        variables: names::spellings(assembly.variables.iter().map(|it| &it.name), syntax),
        labels: names::spellings(assembly.labels.iter(), syntax),
        stand_ins: HashMap::new(),
        layout: &layout,
        text: String::new(),
    };
    if printer.is_strict {
        strict::check(&layout)?;
        printer.choose_stand_ins();
    } else {
        printer.header();
    }
    printer.data()?;
    printer.code();
    Ok(printer.text)
}

struct Printer<'a> {
    assembly: &'a Assembly,
    layout: &'a Layout<'a>,
    is_strict: bool,
    /// How each variable and each label is spelled.
    variables: Vec<String>,
    labels: Vec<String>,
    /// By address, the one label written there, as VRChat allows no more.
    stand_ins: HashMap<u32, LabelId>,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        for line in text.split('\n') {
            let indent = "    ".repeat(if line.is_empty() { 0 } else { depth });
            self.text.extend([&indent, line, "\n"]);
        }
    }

    fn choose_stand_ins(&mut self) {
        for (label, address) in (0..).map(LabelId).zip(&self.layout.labels) {
            let Some(address) = *address else { continue };
            let stand_in = self.stand_ins.entry(address).or_insert(label);
            if self.assembly.labels[label.index()].symbol().is_some() {
                *stand_in = label;
            }
        }
    }

    fn stand_in(&self, label: LabelId) -> LabelId {
        self.stand_ins.get(&self.layout.address(label)).copied().unwrap_or(label)
    }

    fn label(&self, label: LabelId) -> &str {
        &self.labels[self.stand_in(label).index()]
    }

    fn header(&mut self) {
        let assembly = self.assembly;
        let (set, version) = (&assembly.instruction_set, assembly.instruction_set_version);
        if set != Program::INSTRUCTION_SET || version != Program::INSTRUCTION_SET_VERSION {
            self.line(0, &format!(".instruction_set {}, {version}", quoted(set)));
        }
        if self.layout.heap_capacity() != self.layout.slot_count().max(Heap::DEFAULT_CAPACITY) {
            self.line(0, &format!(".heap_capacity {}", self.layout.heap_capacity()));
        }
        assembly.unity_objects.iter().for_each(|object| self.line(0, &unity_object(object)));
        assembly.network_events.iter().for_each(|event| self.line(0, &network_event(event)));
        if !self.text.is_empty() {
            self.line(0, "");
        }
    }

    fn data(&mut self) -> Result<(), AssemblyError> {
        let assembly = self.assembly;
        self.line(0, ".data_start");
        for slot in &assembly.exported_variables {
            self.line(1, &format!(".export {}", self.variables[slot.index()]));
        }
        assembly.sync.iter().for_each(|metadata| self.line(1, &sync(metadata)));
        let slots = assembly.variables.iter().filter_map(|variable| self.layout.slot(variable));
        let mut values = ValuePrinter::new(slots.map(|slot| slot.value).collect());
        for (slot, variable) in (0..).map(SlotId).zip(&assembly.variables) {
            let name = &self.variables[slot.index()];
            let declaration =
                self.declaration(variable, &mut values).map_err(|fault| AssemblyError {
                    place: Place::Variable(slot),
                    message: format!("`{name}`: {fault}"),
                })?;
            self.line(1, &format!("{name}: {declaration}"));
        }
        self.line(0, ".data_end\n");
        Ok(())
    }

    fn declaration(
        &self,
        variable: &Variable,
        values: &mut ValuePrinter,
    ) -> Result<String, String> {
        let ty = &variable.ty;
        if self.is_strict {
            let init = strict::init(self.layout, variable).expect("the values were checked");
            return Ok(format!("%{}, {init}", ty.mangled()));
        }
        let init = match &variable.init {
            Init::Value(Value::This(target)) if target == ty => "this".to_owned(),
            Init::Value(value @ Value::Opaque(_)) if *value == Value::default_of(ty) => {
                "null".to_owned()
            }
            Init::Value(value) => values.value(value, Some(ty))?,
            Init::Address(label) => format!("address({})", self.label(*label)),
            Init::Addresses(labels) => {
                format!("addresses({})", joined(labels.iter().map(|&it| self.label(it).to_owned())))
            }
            Init::Retyped(slot) => {
                format!("as {} {}", names::ty(&slot.ty), values.value(&slot.value, Some(&slot.ty))?)
            }
            Init::Unset => "unset".to_owned(),
        };
        Ok(format!("{}, {init}", names::ty(ty)))
    }

    fn code(&mut self) {
        let assembly = self.assembly;
        self.line(0, ".code_start");
        if assembly.update_order != 0 {
            self.line(1, &format!(".update_order {}", assembly.update_order));
        }
        for &label in &assembly.exported_labels {
            self.line(1, &format!(".export {}", self.label(label)));
        }
        for (item, &address) in assembly.code.iter().zip(&self.layout.items) {
            match item {
                Item::Label(label) if self.stand_in(*label) != *label => {}
                Item::Label(label) => {
                    let gap =
                        if assembly.labels[label.index()].symbol().is_some() { "\n" } else { "" };
                    self.line(1, &format!("{gap}{}:", self.label(*label)));
                }
                Item::Instruction(opcode, operand) => {
                    self.line(2, &self.instruction(address, *opcode, operand.as_ref()));
                }
                Item::Bytes(bytes) => self.line(2, &format!(".bytes \"{}\"", hex::encode(bytes))),
                Item::Comment(text) => {
                    self.line(2, &format!("# {}", text.replace(['\n', '\r'], " ")))
                }
            }
        }
        self.line(0, ".code_end");
    }

    /// Its comment has the address, which VRChat's error reports give, and any initial value.
    fn instruction(&self, address: u32, opcode: Opcode, operand: Option<&Operand>) -> String {
        let mut text = opcode.mnemonic().to_owned();
        if let Some(operand) = operand {
            text.extend([", ", &self.operand(opcode, operand)]);
        }
        let mut line = format!("{text:COMMENT_COLUMN$} # {address:#06X}");
        if let Some(value) = operand.and_then(|operand| self.initial_value(operand)) {
            line.extend(["  ", &value]);
        }
        line
    }

    fn operand(&self, opcode: Opcode, operand: &Operand) -> String {
        match (operand, opcode.is_direct_jump()) {
            (Operand::Label(label), true) => self.label(*label).to_owned(),
            (Operand::Slot(slot), false) => self.variables[slot.index()].clone(),
            (Operand::String(text), false) => quoted(text),
            _ => format!("{:#010X}", self.layout.operand(operand)),
        }
    }

    /// Left out if it is the default, long, or made of other values.
    fn initial_value(&self, operand: &Operand) -> Option<String> {
        let Operand::Slot(slot) = operand else { return None };
        let Variable { init, ty, .. } = &self.assembly.variables[slot.index()];
        match init {
            Init::Address(label) => Some(self.label(*label).to_owned()),
            Init::Value(Value::String(text)) if text.len() > MAX_STRING_IN_COMMENT => None,
            Init::Value(value) if !value.is_null() && *value != Value::default_of(ty) => {
                value::simple(value)
            }
            _ => None,
        }
    }
}

fn unity_object(UnityObject { file_id, guid, kind }: &UnityObject) -> String {
    match (guid.as_deref().map(quoted), kind) {
        (None, None) => format!(".unity_object {file_id}"),
        (None, Some(kind)) => format!(".unity_object {file_id}, null, {kind}"),
        (Some(guid), None) => format!(".unity_object {file_id}, {guid}"),
        (Some(guid), Some(kind)) => format!(".unity_object {file_id}, {guid}, {kind}"),
    }
}

fn network_event(event: &NetworkEvent) -> String {
    let parameter =
        |it: &NetworkParameter| format!("{}: {}", names::symbol(&it.name), names::ty(&it.ty));
    let parameters = joined(event.parameters.iter().map(parameter));
    format!(
        ".network {}({parameters}), {}",
        names::symbol(&event.name),
        event.max_events_per_second
    )
}

fn sync(metadata: &SyncMetadata) -> String {
    let name = names::symbol(&metadata.name);
    let mode = |property: &SyncProperty| INTERPOLATIONS[property.interpolation as usize].1;
    match &metadata.properties[..] {
        [it] if it.name == WHOLE_VARIABLE => format!(".sync {name}, {}", mode(it)),
        [it] => format!(".sync {name}->{}, {}", names::symbol(&it.name), mode(it)),
        all => {
            let properties =
                all.iter().map(|it| format!("{}: {}", names::symbol(&it.name), mode(it)));
            format!(".sync {name}({})", joined(properties))
        }
    }
}

fn quoted(text: &str) -> String {
    literal::string(&literal::utf16(text))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
