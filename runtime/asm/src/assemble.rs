//! Gives an [`Assembly`] its addresses, and builds the program that VRChat's assembler would.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use udonc_program::{
    Array, Heap, Instruction, Program, Slot, Symbol, SymbolTable, Type, Value, string_hash,
};

use crate::check::check;
use crate::{Assembly, AssemblyError, Init, Item, LabelId, Operand, Variable};

#[derive(Clone, Debug)]
pub struct Assembled {
    pub program: Program,
    /// The code address of each item of [`Assembly::code`].
    pub addresses: Vec<u32>,
}

/// Fails with the first fault that would keep VRChat from loading the program intact.
pub fn assemble(assembly: &Assembly) -> Result<Assembled, AssemblyError> {
    let layout = Layout::checked(assembly)?;
    let program = Program {
        instruction_set: assembly.instruction_set.clone(),
        instruction_set_version: assembly.instruction_set_version,
        code: layout.code(),
        heap: layout.heap(),
        entry_points: layout.entry_points(),
        symbols: layout.symbols(),
        sync: assembly.sync.clone(),
        update_order: assembly.update_order,
        network_events: assembly.network_events.clone(),
        unity_objects: assembly.unity_objects.clone(),
    };
    Ok(Assembled { program, addresses: layout.items })
}

/// Where everything in an assembly goes.
pub(crate) struct Layout<'a> {
    pub(crate) assembly: &'a Assembly,
    /// The address of each item of the code.
    pub(crate) items: Vec<u32>,
    /// The address of each label; `None` for one without a place.
    pub(crate) labels: Vec<Option<u32>>,
    strings: IndexSet<&'a str>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(assembly: &'a Assembly) -> Layout<'a> {
        let labels = vec![None; assembly.labels.len()];
        let mut layout = Layout { assembly, items: Vec::new(), labels, strings: IndexSet::new() };
        let mut address = 0;
        for item in &assembly.code {
            layout.items.push(address);
            address += item.size();
            if let Item::Label(label) = item {
                layout.labels[label.index()] = Some(address);
            } else if let Some(Operand::String(text)) = item.operand() {
                layout.strings.insert(text);
            }
        }
        layout
    }

    pub(crate) fn checked(assembly: &'a Assembly) -> Result<Layout<'a>, AssemblyError> {
        let layout = Layout::new(assembly);
        check(&layout).into_iter().next().map_or(Ok(layout), Err)
    }

    pub(crate) fn slot_count(&self) -> u32 {
        (self.assembly.variables.len() + self.strings.len()) as u32
    }

    pub(crate) fn heap_capacity(&self) -> u32 {
        self.assembly.heap_capacity.unwrap_or(self.slot_count())
    }

    pub(crate) fn address(&self, label: LabelId) -> u32 {
        self.labels[label.index()].expect("a label in use was checked to have a place")
    }

    pub(crate) fn operand(&self, operand: &Operand) -> u32 {
        match operand {
            Operand::Slot(slot) => slot.0,
            Operand::Label(label) => self.address(*label),
            Operand::Number(number) => *number,
            Operand::String(text) => {
                let index = self.strings.get_index_of(text.as_str());
                (self.assembly.variables.len() + index.expect("each string has a slot")) as u32
            }
        }
    }

    /// What the heap holds for a variable.
    pub(crate) fn slot(&self, variable: &Variable) -> Option<Slot> {
        let address = |&label: &LabelId| Value::UInt32(self.address(label));
        let (ty, value) = match &variable.init {
            Init::Value(this @ Value::This(_)) => (&this.ty(), this.clone()),
            Init::Value(value) => (&variable.ty, value.clone()),
            Init::Address(label) => (&variable.ty, address(label)),
            Init::Addresses(labels) => {
                let table = Array::from_values(&Type::UInt32, labels.iter().map(address));
                (&variable.ty, Value::Array(table))
            }
            Init::Retyped(slot) => (&slot.ty, slot.value.clone()),
            Init::Unset => return None,
        };
        let value = if value.is_null() { Value::default_of(ty) } else { value };
        Some(Slot { ty: ty.clone(), value })
    }

    fn code(&self) -> Vec<u8> {
        let mut code = Vec::new();
        for item in &self.assembly.code {
            match item {
                Item::Instruction(opcode, operand) => {
                    let operand = operand.as_ref().map_or(0, |operand| self.operand(operand));
                    Instruction { opcode: *opcode, operand }.encode(&mut code);
                }
                Item::Bytes(bytes) => code.extend(bytes),
                Item::Label(_) | Item::Comment(_) => {}
            }
        }
        code
    }

    fn heap(&self) -> Heap {
        let variables = self.assembly.variables.iter().map(|variable| self.slot(variable));
        let string = |&text: &&str| Some(Slot { ty: Type::String, value: Value::string(text) });
        let slots: BTreeMap<_, _> = (0..)
            .zip(variables.chain(self.strings.iter().map(string)))
            .filter_map(|(address, slot)| Some((address, slot?)))
            .collect();
        Heap { capacity: self.heap_capacity(), slots }
    }

    fn entry_points(&self) -> SymbolTable {
        let Assembly { labels, exported_labels, .. } = self.assembly;
        let symbols = labels.iter().zip(&self.labels).filter_map(|(name, &address)| {
            Some(Symbol { name: name.symbol()?.to_owned(), ty: None, address: address? })
        });
        table(symbols, exported_labels.iter().map(|label| labels[label.index()].text()))
    }

    fn symbols(&self) -> SymbolTable {
        let Assembly { variables, exported_variables, .. } = self.assembly;
        let symbols = (0..).zip(variables).filter_map(|(address, variable)| {
            let name = variable.name.symbol()?.to_owned();
            Some(Symbol { name, ty: Some(variable.ty.clone()), address })
        });
        table(symbols, exported_variables.iter().map(|slot| variables[slot.index()].name.text()))
    }
}

/// VRChat orders a table's symbols by the hashes of their names.
fn table<'a>(
    symbols: impl Iterator<Item = Symbol>,
    exports: impl Iterator<Item = &'a str>,
) -> SymbolTable {
    let mut symbols: Vec<_> = symbols.collect();
    symbols.sort_by_cached_key(|symbol| (string_hash(symbol.name.encode_utf16()), symbol.address));
    SymbolTable { symbols, exports: exports.map(str::to_owned).collect() }
}
