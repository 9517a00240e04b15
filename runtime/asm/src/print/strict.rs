//! What VRChat's grammar can say.

use udonc_program::{Heap, Program, SyncMetadata, Type, Value};

use crate::assemble::Layout;
use crate::literal::{self, WHOLE_VARIABLE, is_identifier};
use crate::{AssemblyError, Init, Item, LabelId, Name, Operand, Place, SlotId, Variable};

/// How VRChat's grammar spells `value` in a variable of type `ty`, if it can.
pub fn strict_literal(ty: &Type, value: &Value) -> Option<String> {
    match value {
        Value::This(target) if target == ty => Some("this".to_owned()),
        Value::Int32(i32::MIN) if *ty == Type::Int32 => Some("0x80000000".to_owned()),
        Value::Int32(number) if *ty == Type::Int32 => Some(number.to_string()),
        Value::UInt32(number) if *ty == Type::UInt32 => Some(format!("{number:#010X}")),
        _ if value.is_null() || *value == Value::default_of(ty) => Some("null".to_owned()),
        _ if value.ty() != *ty => None,
        Value::String(text) => literal::plain_string(text),
        &Value::Single(number) => float(number),
        &Value::Double(number) if f64::from(number as f32) == number => float(number as f32),
        &Value::Double(number) if f64::from(number as i32) == number => Some(number.to_string()),
        _ => None,
    }
}

/// The shortest digits, unless VRChat's rounding twice would change them.
fn float(number: f32) -> Option<String> {
    let with_dot = |text: String| if text.contains('.') { text } else { text + ".0" };
    let mut spellings =
        [number.to_string(), f64::from(number).to_string()].into_iter().map(with_dot);
    spellings.find(|text| number.is_finite() && literal::plain_float(text) == Some(number))
}

pub(super) fn init(layout: &Layout<'_>, variable: &Variable) -> Option<String> {
    match &variable.init {
        Init::Value(value) => strict_literal(&variable.ty, value),
        Init::Address(label) => strict_literal(&variable.ty, &layout.address(*label).into()),
        _ => None,
    }
}

/// Finds the first thing that VRChat's grammar cannot say.
pub(super) fn check(layout: &Layout<'_>) -> Result<(), AssemblyError> {
    let refuse = |place, fault: Option<String>| match fault {
        Some(what) => Err(AssemblyError {
            place,
            message: format!("VRChat's assembly cannot express {what}"),
        }),
        None => Ok(()),
    };
    let assembly = layout.assembly;
    refuse(Place::Program, program_fault(layout))?;
    let event = assembly.network_events.first();
    refuse(
        Place::NetworkEvent(0),
        event.map(|it| format!("the network metadata of `{}`", it.name)),
    )?;
    for (slot, variable) in (0..).map(SlotId).zip(&assembly.variables) {
        refuse(Place::Variable(slot), variable_fault(layout, variable))?;
    }
    for (label, name) in (0..).map(LabelId).zip(&assembly.labels) {
        refuse(Place::Label(label), name_fault(name))?;
    }
    for (index, item) in assembly.code.iter().enumerate() {
        refuse(Place::Code(index), item_fault(item))?;
    }
    for (index, sync) in assembly.sync.iter().enumerate() {
        refuse(Place::Sync(index), sync_fault(sync))?;
    }
    Ok(())
}

fn program_fault(layout: &Layout<'_>) -> Option<String> {
    let (assembly, slots, limit) = (layout.assembly, layout.slot_count(), Heap::DEFAULT_CAPACITY);
    if slots > limit {
        Some(format!("a heap of {slots} slots: its limit is {limit}"))
    } else if assembly.instruction_set != Program::INSTRUCTION_SET
        || assembly.instruction_set_version != Program::INSTRUCTION_SET_VERSION
    {
        Some("another instruction set".to_owned())
    } else {
        (!assembly.unity_objects.is_empty()).then(|| "references to Unity objects".to_owned())
    }
}

fn variable_fault(layout: &Layout<'_>, variable: &Variable) -> Option<String> {
    let (name, ty) = (variable.name.text(), &variable.ty);
    if ty.element().is_some_and(|it| it.element().is_some()) || !is_identifier(&ty.mangled()) {
        Some(format!("the type `{ty}` of `{name}`"))
    } else if init(layout, variable).is_none() {
        Some(format!("the initial value of `{name}`, a `{ty}`"))
    } else {
        name_fault(&variable.name)
    }
}

fn name_fault(name: &Name) -> Option<String> {
    name.symbol().filter(|text| !is_identifier(text)).map(|text| format!("the name `{text}`"))
}

fn sync_fault(SyncMetadata { name, properties }: &SyncMetadata) -> Option<String> {
    let is_plain = match &properties[..] {
        [only] => is_identifier(name) && (only.name == WHOLE_VARIABLE || is_identifier(&only.name)),
        _ => false,
    };
    (!is_plain).then(|| format!("the sync metadata of `{name}`"))
}

fn item_fault(item: &Item) -> Option<String> {
    match item {
        Item::Bytes(_) => Some("code that is no instruction".to_owned()),
        Item::Instruction(opcode, Some(operand)) => match operand {
            Operand::Label(_) => None,
            Operand::Number(target) if target.is_multiple_of(4) => None,
            _ if opcode.is_direct_jump() => {
                Some("a jump to no label or aligned address".to_owned())
            }
            Operand::String(text) if literal::plain_string(&literal::utf16(text)).is_none() => {
                Some(format!("the string {text:?}"))
            }
            _ => None,
        },
        _ => None,
    }
}
