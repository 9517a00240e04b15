//! The code that builds a value which has no literal, from those that have.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use udonc_asm::{Init, Item, LabelId, Name, SlotId};
use udonc_ir::{BinaryOp, Op};
use udonc_program::{Array, Elements, EnumValue, Heap, Interpolation, Str, Type, TypeKind, Value};

use super::Built;
use super::literals::{characters, is_literal};
use crate::emit::builder::Builder;
use crate::emit::externs::{array_new, array_set, signature};
use crate::emit::{EmitError, Target};
use crate::host_names::{EQUALS, synced};

/// A synced number that is zero until this client, or the one that sent its values, has its defaults.
const HAS_DEFAULTS: &str = "__udonc_has_defaults";

const REPLACE: &str = "SystemString.__Replace__SystemChar_SystemChar__SystemString";
const FIND_TYPE: &str = "SystemType.__GetType__SystemString__SystemType";
const TYPE_OF: &str = "SystemObject.__GetType__SystemType";
const CREATE_ARRAY: &str = "SystemArray.__CreateInstance__SystemType_SystemInt32__SystemArray";
const SET_VALUE: &str = "SystemArray.__SetValue__SystemObject_SystemInt32__SystemVoid";
const GET_VALUE: &str = "SystemArray.__GetValue__SystemInt32__SystemObject";
const SINGLE_OF_BITS: &str = "SystemBitConverter.__Int32BitsToSingle__SystemInt32__SystemSingle";
const DOUBLE_OF_BITS: &str = "SystemBitConverter.__Int64BitsToDouble__SystemInt64__SystemDouble";
const DECODE: &str = "SystemConvert.__FromBase64String__SystemString__SystemByteArray";
const BLOCK_COPY: &str = "SystemBuffer.__BlockCopy__SystemArray_SystemInt32_SystemArray_\
    SystemInt32_SystemInt32__SystemVoid";

pub(super) struct Setup<'a> {
    builder: &'a mut Builder,
    /// Slots that held a part of a value, and are free again.
    spare: Vec<SlotId>,
    depth: usize,
}

impl<'a> Setup<'a> {
    pub(super) fn new(builder: &'a mut Builder) -> Setup<'a> {
        Setup { builder, spare: Vec::new(), depth: 0 }
    }

    pub(super) fn initialise_unless_received(&mut self, slots: &[SlotId]) -> Built {
        let name = Name::Symbol(HAS_DEFAULTS.to_owned());
        let mark = self.builder.declare(name, Type::Int32.into(), Init::Value(Value::Int32(0)));
        self.builder.share(mark);
        self.builder.assembly.sync.push(synced(HAS_DEFAULTS, Interpolation::None));
        self.if_blank(mark, Value::Int32(0), |setup| {
            slots.iter().try_for_each(|&slot| setup.initialise(slot))?;
            setup.build(&Value::Int32(1), mark)
        })
    }

    pub(super) fn initialise(&mut self, slot: SlotId) -> Built {
        let variable = &mut self.builder.assembly.variables[slot.index()];
        let ty = variable.ty.clone();
        let init = std::mem::replace(&mut variable.init, Init::Value(Value::Null));
        let value = match init {
            Init::Addresses(labels) => return self.jump_table(&labels, slot),
            Init::Value(value) => value,
            _ => unreachable!("the back end makes no other slot that cannot be spelt"),
        };
        if !self.builder.is_shared(slot) {
            return self.build(&value, slot);
        }
        // Nothing tells a zero that the inspector has set from one that it has not.
        if self.builder.assembly.exported_variables.contains(&slot)
            && ty.kind() != TypeKind::Reference
        {
            return Ok(());
        }
        self.if_blank(slot, Value::Null, |setup| setup.build(&value, slot))
    }

    /// Adds code that runs only if the slot holds `blank`.
    fn if_blank(
        &mut self,
        slot: SlotId,
        blank: Value,
        write: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let ty = self.builder.assembly.variables[slot.index()].ty.clone();
        let blank = self.builder.constant(ty, blank);
        let is_blank = self.builder.scratch(Type::Boolean.into());
        let done = self.builder.label("is_set");
        self.builder.call_extern(EQUALS, &[slot, blank, is_blank]);
        self.builder.extend([Item::push(is_blank), Item::jump_if_false(done)]);
        write(self)?;
        self.builder.place(done);
        Ok(())
    }

    pub(super) fn build(&mut self, value: &Value, to: SlotId) -> Built {
        let (value, ty) = (value.unboxed(), value.ty());
        match *value {
            _ if is_literal(value) => {
                let constant = self.builder.constant(ty, value.clone());
                self.builder.copy(constant, to);
                Ok(())
            }
            Value::Single(it) => {
                self.call(SINGLE_OF_BITS, &[it.to_bits().cast_signed().into()], to)
            }
            Value::Double(it) => {
                self.call(DOUBLE_OF_BITS, &[it.to_bits().cast_signed().into()], to)
            }
            Value::String(ref text) => self.string(text, to),
            Value::Array(ref array) => self.array(array, to),
            Value::Type(ref ty) => self.call(FIND_TYPE, &[Value::string(ty.odin_name())], to),
            Value::Enum(ref member) => self.member(member, to),
            Value::Color32(bytes) => self.construct(&ty, &bytes.map(Value::Byte), to),
            _ => match (value.bits(), value.components()) {
                (Some(bits), _) => self.integer(value, bits, to),
                (_, Some(parts)) => {
                    self.construct(&ty, &Vec::from_iter(parts.iter().map(|&it| it.into())), to)
                }
                _ => Err(EmitError::NoTextForm(ty)),
            },
        }
    }

    /// From an `Int32` if it fits one, and else from hexadecimal, which no culture reads otherwise.
    fn integer(&mut self, value: &Value, bits: u64, to: SlotId) -> Built {
        let number = match *value {
            Value::SByte(it) => Ok(it.into()),
            Value::Int16(it) => Ok(it.into()),
            Value::Int64(it) => i32::try_from(it),
            _ => i32::try_from(bits),
        };
        let inputs = match number {
            Ok(number) => vec![Value::Int32(number)],
            Err(_) => vec![Value::string(format!("{bits:x}")), Value::Int32(16)],
        };
        let types: Vec<_> = inputs.iter().map(Value::ty).collect();
        self.call(&signature(Op::Convert, &Vec::from_iter(&types), Some(&value.ty())), &inputs, to)
    }

    /// Udon has no `Enum.ToObject`, but Mono widens a number that is stored in an array of enums.
    fn member(&mut self, member: &EnumValue, to: SlotId) -> Built {
        let number = match (u8::try_from(member.bits), u32::try_from(member.bits)) {
            (Ok(byte), _) => Value::Byte(byte),
            (_, Ok(word)) => Value::Int32(word.cast_signed()),
            _ => return Err(EmitError::NoTextForm(member.ty.clone())),
        };
        let [zero, one] = [0, 1].map(|it| self.builder.int(it));
        self.with_parts(&[Value::default_of(&member.ty), number], |builder, parts| {
            builder.call_extern(TYPE_OF, &[parts[0], to]);
            builder.call_extern(CREATE_ARRAY, &[to, one, to]);
            builder.call_extern(SET_VALUE, &[to, parts[1], zero]);
            builder.call_extern(GET_VALUE, &[to, zero, to]);
        })
    }

    /// Spells the text with stand-ins that it does not contain, then replaces them.
    fn string(&mut self, text: &Str, to: SlotId) -> Built {
        let mut stand_ins = indexmap::IndexMap::new();
        let mut unused =
            ('#'..='[').chain('\u{A1}'..='\u{FFFD}').filter(|&it| !text.contains(&(it as u16)));
        let spelt = characters(text).map(|character| match character {
            Ok(it) => Some(it),
            Err(unit) => *stand_ins.entry(unit).or_insert_with(|| unused.next()),
        });
        let spelt: String =
            spelt.collect::<Option<_>>().ok_or(EmitError::NoTextForm(Type::String))?;
        self.build(&Value::string(spelt), to)?;
        for (unit, stand_in) in stand_ins.into_iter().filter_map(|(unit, it)| Some((unit, it?))) {
            self.with_parts(
                &[Value::Char(stand_in as u16), Value::Char(unit)],
                |builder, parts| {
                    builder.call_extern(REPLACE, &[to, parts[0], parts[1], to]);
                },
            )?;
        }
        Ok(())
    }

    fn array(&mut self, array: &Array, to: SlotId) -> Built {
        let ty = array.ty();
        let create = array_new(ty);
        self.call(&create, &[Value::Int32(array.len() as i32)], to)?;
        let blank = Value::default_of(array.element_type());
        if array.iter().all(|element| element == blank) {
            return Ok(());
        }
        if let Elements::Packed(bytes) = &*array.elements() {
            // One string takes one slot, however many numbers are in it.
            let decoded = self.builder.scratch(Type::Byte.array_of().into());
            self.call(DECODE, &[Value::string(STANDARD.encode(bytes))], decoded)?;
            let (zero, length) = (self.builder.int(0), self.builder.int(bytes.len() as i32));
            self.builder.call_extern(BLOCK_COPY, &[decoded, zero, to, zero, length]);
            return Ok(());
        }
        let index = self.counter();
        for element in array.iter() {
            self.with_parts(&[element], |builder, parts| append(builder, ty, to, index, parts[0]))?;
        }
        self.spare.push(index);
        Ok(())
    }

    fn jump_table(&mut self, labels: &[LabelId], to: SlotId) -> Built {
        let table = Array::new(&Type::UInt32, labels.len());
        self.array(&table, to)?;
        let index = self.counter();
        for &label in labels {
            let address = self.builder.address(label);
            append(self.builder, table.ty(), to, index, address);
        }
        self.spare.push(index);
        Ok(())
    }

    fn construct(&mut self, ty: &Type, parts: &[Value], to: SlotId) -> Built {
        let types: Vec<_> = parts.iter().map(Value::ty).collect();
        let constructor =
            udonc_program::Signature::method(ty.clone(), "ctor", &types, Some(ty.clone()));
        self.call(&constructor.mangled(), parts, to)
    }

    fn call(&mut self, name: &str, inputs: &[Value], to: SlotId) -> Built {
        self.with_parts(inputs, |builder, parts| {
            builder.call_extern(name, &[parts, &[to]].concat())
        })
    }

    /// Puts each value in a slot, for the code that `write` adds.
    fn with_parts(
        &mut self,
        values: &[Value],
        write: impl FnOnce(&mut Builder, &[SlotId]),
    ) -> Built {
        // Each level of nesting holds a slot, which bounds this recursion.
        self.depth += 1;
        if self.depth > Heap::DEFAULT_CAPACITY as usize {
            let needed = self.builder.assembly.variables.len();
            return Err(EmitError::TooManySlots { needed, target: Target::Text });
        }
        let (mut parts, mut borrowed) = (Vec::new(), Vec::new());
        for value in values {
            if is_literal(value) {
                parts.push(self.builder.constant(value.ty(), value.clone()));
            } else {
                let slot = self.borrow();
                self.build(value, slot)?;
                parts.push(slot);
                borrowed.push(slot);
            }
        }
        write(self.builder, &parts);
        self.spare.extend(borrowed);
        self.depth -= 1;
        Ok(())
    }

    fn borrow(&mut self) -> SlotId {
        self.spare.pop().unwrap_or_else(|| self.builder.variable("part", Type::Object.into()))
    }

    fn counter(&mut self) -> SlotId {
        let (zero, slot) = (self.builder.int(0), self.borrow());
        self.builder.copy(zero, slot);
        slot
    }
}

/// Counts the index up, since a constant for each would take a slot.
fn append(builder: &mut Builder, ty: &Type, array: SlotId, index: SlotId, element: SlotId) {
    builder.call_extern(array_set(ty), &[array, index, element]);
    builder.update(BinaryOp::Add, index, 1);
}
