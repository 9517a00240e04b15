//! The host's enums. Udon has no operators on them, and no way to make one from a number, so that
//! takes a table.

use udonc_ir::{self as ir, Bounds, Comparison, ValueId};
use udonc_program::{Type, Value};
use udonc_sema::typed::BinaryOp;
use udonc_sema::{HostType, Ty, TyKind};

use super::Lowerer;
use super::arithmetic::{Operation, operation};
use super::value::{Part, Parts};
use crate::builder::Flow;
use crate::errors::Problem;
use crate::rep::{Rep, Storage};

const TO_NUMBER: &str = "SystemConvert.__ToInt32__SystemObject__SystemInt32";
const INDEX_OF: &str = "SystemArray.__IndexOf__SystemArray_SystemObject__SystemInt32";

const LARGEST_TABLE: i32 = 4096;

impl Lowerer<'_, '_> {
    pub(super) fn host_enum(&mut self, number: i128, ty: &Ty) -> ValueId {
        self.ir.literal(enumeration(&self.host_type(ty).udon, number as i32))
    }

    pub(super) fn host_enum_number(&mut self, value: ValueId) -> ValueId {
        match self.ir.known(value) {
            Some(Value::Enum(known)) => self.ir.literal(known.bits as i32),
            _ => self.pure_extern(TO_NUMBER, &[value], &Rep::INT),
        }
    }

    /// The `Option` of the declared value that has this number.
    pub(super) fn host_enum_from(&mut self, number: ValueId, ty: &Ty) -> Flow<Parts> {
        let host = self.host_type(ty);
        let numbers: Vec<_> =
            host.values.iter().map(|&number| Some(self.ir.literal(number))).collect();
        let numbers = self.new_array(&Rep::INT.array_of(), &numbers);
        let index = self.pure_extern(INDEX_OF, &[numbers, number], &Rep::INT);
        let zero = self.ir.literal(0);
        let is_some = self.ir.compare(Comparison::Ge, index, zero);
        let value = self.either_value(is_some, |this, is_some| {
            Ok(match is_some {
                true => this.look_up(&host.udon, host.values.iter().copied(), index),
                false => this.ir.placeholder(&Rep::plain(host.udon.clone())),
            })
        })?;
        Ok(vec![Part::Value(is_some), Part::Value(value)])
    }

    pub(super) fn host_enum_binary(
        &mut self,
        op: BinaryOp,
        left: ValueId,
        right: ValueId,
        ty: &Ty,
    ) -> Flow<ValueId> {
        let host = self.host_type(ty);
        let (left, right) = (self.host_enum_number(left), self.host_enum_number(right));
        let op = match operation(op) {
            Operation::Binary(op) => op,
            Operation::Compare(comparison) => return Ok(self.ir.compare(comparison, left, right)),
        };
        if let (Some(&Value::Int32(left)), Some(&Value::Int32(right))) =
            (self.ir.known(left), self.ir.known(right))
        {
            let number = match op {
                ir::BinaryOp::And => left & right,
                ir::BinaryOp::Or => left | right,
                _ => left ^ right,
            };
            return Ok(self.ir.literal(enumeration(&host.udon, number)));
        }
        let all = host.values.iter().fold(0, |all, number| all | number);
        if !(0..LARGEST_TABLE).contains(&all) {
            return Err(self.fail(Problem::VariableHostEnum));
        }
        let number = self.ir.binary(op, left, right);
        let number = self.with_constant(ir::BinaryOp::And, number, all.into());
        Ok(self.look_up(&host.udon, 0..=all, number))
    }

    fn look_up(
        &mut self,
        ty: &Type,
        numbers: impl Iterator<Item = i32>,
        index: ValueId,
    ) -> ValueId {
        let rep = Rep::Plain { ty: ty.clone(), storage: Storage::Object };
        let values: Vec<_> =
            numbers.map(|number| Some(self.ir.literal(enumeration(ty, number)))).collect();
        let table = self.new_array(&rep.array_of(), &values);
        self.ir.get(table, index, Bounds::Known, &rep)
    }

    fn host_type(&self, ty: &Ty) -> std::rc::Rc<HostType> {
        let TyKind::Host(id) = ty.kind() else { unreachable!("the type is a host enum") };
        self.program.checked.host_type(*id)
    }
}

fn enumeration(ty: &Type, number: i32) -> Value {
    Value::enumeration(ty.clone(), number.cast_unsigned().into())
}
