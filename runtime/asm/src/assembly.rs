//! Symbolic assembly: a program whose code has no addresses yet.
//!
//! Variables take heap addresses in order, from 0. After them comes one nameless slot for each
//! distinct [`Operand::String`], in order of first use, as in VRChat's assembler.

use udonc_program::{NetworkEvent, Opcode, Program, Slot, SyncMetadata, Type, UnityObject, Value};

/// Every id in it must come from its own `add_variable` or `add_label`.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// Indexed by [`SlotId`].
    pub variables: Vec<Variable>,
    /// Indexed by [`LabelId`]. An [`Item::Label`] places one; an unused one needs no place.
    pub labels: Vec<Name>,
    pub code: Vec<Item>,
    /// The public variables.
    pub exported_variables: Vec<SlotId>,
    /// The events.
    pub exported_labels: Vec<LabelId>,
    pub sync: Vec<SyncMetadata>,
    pub update_order: i32,
    /// `None` for exactly as many slots as the program has.
    pub heap_capacity: Option<u32>,
    pub network_events: Vec<NetworkEvent>,
    pub unity_objects: Vec<UnityObject>,
    pub instruction_set: String,
    pub instruction_set_version: i32,
}

/// A variable's index, which is also its heap address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SlotId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LabelId(pub u32);

/// The name of a variable or a label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// Stored in the program. No two of a kind may share a name or an address.
    Symbol(String),
    /// Only a hint for the printer, so it may be anything and need not be unique.
    Local(String),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    pub init: Init,
}

/// What a variable holds when the program loads.
#[derive(Clone, Debug, PartialEq)]
pub enum Init {
    /// Null stands for the default value of any type. [`Value::This`] needs a symbol.
    Value(Value),
    /// A label's address, as a `uint`.
    Address(LabelId),
    /// The addresses of labels, as a `uint[]`.
    Addresses(Vec<LabelId>),
    /// A slot whose type is not that of its symbol.
    Retyped(Slot),
    /// Nothing: reading the slot before a write is an error.
    Unset,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    Label(LabelId),
    /// An opcode with its operand, if it takes one.
    Instruction(Opcode, Option<Operand>),
    /// Code that is no instruction.
    Bytes(Vec<u8>),
    /// A line of comment in the text.
    Comment(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Slot(SlotId),
    Label(LabelId),
    Number(u32),
    /// A nameless slot that holds this string. `EXTERN` overwrites it, so a string that the
    /// program reads belongs in a variable.
    String(String),
}

impl Default for Assembly {
    fn default() -> Assembly {
        Assembly {
            variables: Vec::new(),
            labels: Vec::new(),
            code: Vec::new(),
            exported_variables: Vec::new(),
            exported_labels: Vec::new(),
            sync: Vec::new(),
            update_order: 0,
            heap_capacity: None,
            network_events: Vec::new(),
            unity_objects: Vec::new(),
            instruction_set: Program::INSTRUCTION_SET.to_owned(),
            instruction_set_version: Program::INSTRUCTION_SET_VERSION,
        }
    }
}

impl Assembly {
    pub fn add_variable(&mut self, name: Name, ty: Type, init: Init) -> SlotId {
        self.variables.push(Variable { name, ty, init });
        SlotId(self.variables.len() as u32 - 1)
    }

    /// Makes a label, which an [`Item::Label`] then places.
    pub fn add_label(&mut self, name: Name) -> LabelId {
        self.labels.push(name);
        LabelId(self.labels.len() as u32 - 1)
    }
}

impl SlotId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl LabelId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Name {
    pub fn text(&self) -> &str {
        let (Name::Symbol(text) | Name::Local(text)) = self;
        text
    }

    pub fn symbol(&self) -> Option<&str> {
        match self {
            Name::Symbol(text) => Some(text),
            Name::Local(_) => None,
        }
    }
}

impl Init {
    /// The labels whose addresses it holds.
    pub fn labels(&self) -> &[LabelId] {
        match self {
            Init::Address(label) => std::slice::from_ref(label),
            Init::Addresses(labels) => labels,
            _ => &[],
        }
    }
}

impl Item {
    pub const POP: Item = Item::Instruction(Opcode::Pop, None);
    pub const COPY: Item = Item::Instruction(Opcode::Copy, None);

    pub fn push(slot: SlotId) -> Item {
        Item::Instruction(Opcode::Push, Some(Operand::Slot(slot)))
    }

    pub fn jump(target: LabelId) -> Item {
        Item::Instruction(Opcode::Jump, Some(Operand::Label(target)))
    }

    pub fn jump_if_false(target: LabelId) -> Item {
        Item::Instruction(Opcode::JumpIfFalse, Some(Operand::Label(target)))
    }

    pub fn jump_indirect(slot: SlotId) -> Item {
        Item::Instruction(Opcode::JumpIndirect, Some(Operand::Slot(slot)))
    }

    pub fn call_extern(signature: impl Into<String>) -> Item {
        Item::Instruction(Opcode::Extern, Some(Operand::String(signature.into())))
    }

    /// The bytes of code that it takes.
    pub fn size(&self) -> u32 {
        match self {
            Item::Instruction(opcode, _) => opcode.size(),
            Item::Bytes(bytes) => bytes.len() as u32,
            Item::Label(_) | Item::Comment(_) => 0,
        }
    }

    pub(crate) fn operand(&self) -> Option<&Operand> {
        match self {
            Item::Instruction(_, operand) => operand.as_ref(),
            _ => None,
        }
    }
}
