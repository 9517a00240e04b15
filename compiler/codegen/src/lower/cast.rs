//! `as`. Udon's only cast is `Convert`, which rounds, and throws when the value does not fit, so a
//! value is brought into range first.

use udonc_ir::{BinaryOp, Bounds, Comparison, Op, ValueId};
use udonc_program::{Type, Value};
use udonc_sema::{AdtId, IntTy, Ty, TyKind};

use super::Lowerer;
use super::value::Parts;
use crate::builder::Flow;
use crate::rep::Rep;

#[derive(Clone, Copy)]
pub(super) struct Integer {
    pub(super) bits: u32,
    pub(super) is_signed: bool,
}

impl Integer {
    pub(super) fn of(ty: &Type) -> Option<Integer> {
        let is_signed = match ty {
            Type::SByte | Type::Int16 | Type::Int32 | Type::Int64 => true,
            Type::Byte | Type::UInt16 | Type::Char | Type::UInt32 | Type::UInt64 => false,
            _ => return None,
        };
        Some(Integer { bits: ty.primitive_size()? as u32 * 8, is_signed })
    }

    pub(super) fn min(self) -> i128 {
        if self.is_signed { -self.max() - 1 } else { 0 }
    }

    pub(super) fn max(self) -> i128 {
        (1 << (self.bits - u32::from(self.is_signed))) - 1
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn cast(&mut self, value: Parts, from: &Ty, to: &Ty) -> Flow<ValueId> {
        let target = to.scalar_type().expect("a cast gives a scalar");
        let value = match from.kind() {
            TyKind::Adt(id, _) => self.discriminant_value(value[0].value(), *id, from)?,
            TyKind::Host(_) => self.host_enum_number(value[0].value()),
            _ => value[0].value(),
        };
        let source = self.ir.ty(value);
        match (Integer::of(&source), Integer::of(&target)) {
            (Some(from), Some(to)) => self.integer_cast(value, from, to, &target),
            (None, Some(integer)) if source != Type::Boolean => {
                let is_usize = *to.kind() == TyKind::Int(IntTy::Usize);
                let min = if is_usize { 0 } else { integer.min() };
                self.saturate(value, min, integer.max(), &target)
            }
            _ if (&source, &target) == (&Type::UInt64, &Type::Single) => self.u64_to_f32(value),
            _ => Ok(self.convert(value, &target)),
        }
    }

    /// Converts a value that fits.
    pub(super) fn convert(&mut self, value: ValueId, to: &Type) -> ValueId {
        if self.ir.ty(value) == *to {
            return value;
        }
        self.ir.value(Op::Convert, &[value], &Rep::plain(to.clone()))
    }

    /// An integer in a type that Udon computes on.
    pub(super) fn widen(&mut self, value: ValueId) -> ValueId {
        match self.ir.ty(value).primitive_size() {
            Some(..4) => self.convert(value, &Type::Int32),
            _ => value,
        }
    }

    /// Keeps as many of a widened integer's low bits as `to` has.
    pub(super) fn narrow(&mut self, mut value: ValueId, to: &Type) -> ValueId {
        let integer = |ty: &Type| Integer::of(ty).expect("both types are integers");
        let (source, target) = (integer(&self.ir.ty(value)), integer(to));
        if source.bits == target.bits {
            return value;
        }
        if !(source.is_signed && target.is_signed) {
            value = self.with_constant(BinaryOp::And, value, (1 << target.bits) - 1);
        }
        if target.is_signed {
            value = self.convert(value, &if source.bits == 32 { Type::Int32 } else { Type::Int64 });
            let spare = i128::from(source.bits - target.bits);
            value = self.with_constant(BinaryOp::Shl, value, spare);
            value = self.with_constant(BinaryOp::Shr, value, spare);
        }
        self.convert(value, to)
    }

    fn integer_cast(
        &mut self,
        value: ValueId,
        from: Integer,
        to: Integer,
        ty: &Type,
    ) -> Flow<ValueId> {
        if to.min() <= from.min() && from.max() <= to.max() {
            return Ok(self.convert(value, ty));
        }
        let value = self.widen(value);
        if to.bits < from.bits.max(32) {
            return Ok(self.narrow(value, ty));
        }
        // Only the sign differs. A value that does not fit has a complement that does.
        let (comparison, edge) =
            if from.is_signed { (Comparison::Ge, 0) } else { (Comparison::Le, to.max()) };
        let edge = self.int(edge, &self.ir.ty(value));
        let fits = self.ir.compare(comparison, value, edge);
        self.either_value(fits, |this, fits| {
            if fits {
                return Ok(this.convert(value, ty));
            }
            let complement = this.with_constant(BinaryOp::Xor, value, -1);
            let complement = this.convert(complement, ty);
            Ok(this.with_constant(BinaryOp::Xor, complement, -1))
        })
    }

    /// A float as an integer: rounded towards zero, held between `min` and `max`, and 0 for NaN.
    fn saturate(&mut self, value: ValueId, min: i128, max: i128, to: &Type) -> Flow<ValueId> {
        let is_not_negative = self.compare_float(Comparison::Ge, value, 0);
        self.either_value(is_not_negative, |this, is_not_negative| {
            if !is_not_negative && min == 0 {
                return Ok(this.int(0, to));
            }
            let fits = match is_not_negative {
                true => this.compare_float(Comparison::Lt, value, max + 1),
                false => this.compare_float(Comparison::Gt, value, min),
            };
            this.either_value(fits, |this, fits| match (fits, is_not_negative) {
                (true, _) => Ok(this.truncate(value, is_not_negative, max, to)),
                (false, true) => Ok(this.int(max, to)),
                (false, false) => {
                    let is_number = this.compare_float(Comparison::Lt, value, 0);
                    this.either_value(is_number, |this, it| {
                        Ok(this.int(if it { min } else { 0 }, to))
                    })
                }
            })
        })
    }

    /// `bound` is zero or a power of two, so every float type holds it exactly.
    fn compare_float(&mut self, comparison: Comparison, value: ValueId, bound: i128) -> ValueId {
        let bound = self.float(bound as f64, &self.ir.ty(value));
        self.ir.compare(comparison, value, bound)
    }

    fn truncate(&mut self, value: ValueId, is_not_negative: bool, max: i128, to: &Type) -> ValueId {
        let whole = if self.ir.ty(value) == Type::Single && max <= i32::MAX.into() {
            let name = if is_not_negative { "FloorToInt" } else { "CeilToInt" };
            let signature = format!("UnityEngineMathf.__{name}__SystemSingle__SystemInt32");
            self.pure_extern(&signature, &[value], &Rep::INT)
        } else {
            let value = self.convert(value, &Type::Double);
            let signature = "SystemMath.__Truncate__SystemDouble__SystemDouble";
            self.pure_extern(signature, &[value], &Rep::plain(Type::Double))
        };
        self.convert(whole, to)
    }

    /// .NET goes through a `double`, which rounds twice. Halving, with the lost bit kept as a
    /// sticky one, lets the signed conversion round once.
    fn u64_to_f32(&mut self, value: ValueId) -> Flow<ValueId> {
        let edge = self.int(i64::MAX.into(), &Type::UInt64);
        let fits = self.ir.compare(Comparison::Le, value, edge);
        self.either_value(fits, |this, fits| {
            let mut value = value;
            if !fits {
                let half = this.with_constant(BinaryOp::Shr, value, 1);
                let sticky = this.with_constant(BinaryOp::And, value, 1);
                value = this.ir.binary(BinaryOp::Or, half, sticky);
            }
            let signed = this.convert(value, &Type::Int64);
            let float = this.convert(signed, &Type::Single);
            Ok(if fits { float } else { this.ir.binary(BinaryOp::Add, float, float) })
        })
    }

    /// The tag itself, unless the discriminants are too large to be tags.
    fn discriminant_value(&mut self, tag: ValueId, adt: AdtId, ty: &Ty) -> Flow<ValueId> {
        let (adt, layout) = (self.program.checked.adt(adt), self.layout(ty)?);
        if adt.variants.iter().all(|variant| i32::try_from(variant.discriminant).is_ok()) {
            return Ok(tag);
        }
        let mut table = vec![None; layout.tags.len()];
        for (variant, tag) in adt.variants.iter().zip(&layout.tags) {
            let Value::Int32(rank) = *tag else { unreachable!("there is no payload") };
            table[rank as usize] = Some(self.int(variant.discriminant, &Type::Int64));
        }
        let number = Rep::plain(Type::Int64);
        let table = self.new_array(&number.array_of(), &table);
        Ok(self.ir.get(table, tag, Bounds::Known, &number))
    }
}
