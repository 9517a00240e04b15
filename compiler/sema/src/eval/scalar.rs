//! Operators and casts on constant scalars, with the results of Rust's release builds.

use super::{Outcome, Stop, Value, boolean, int};
use crate::db::Db;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};
use crate::typed::{BinaryOp, Literal};

/// `value` cut to the width of `ty`. A `usize` that does not fit has no meaning to agree with.
pub(super) fn wrap(value: i128, ty: &Ty) -> Outcome {
    let TyKind::Int(ty) = *ty.kind() else { return Ok(int(value)) };
    let (low, high) = ty.values().into_inner();
    match ty {
        IntTy::Usize if !(low..=high).contains(&value) => {
            Err(Stop::Failed("it does not fit a `usize`"))
        }
        _ => Ok(int(value.wrapping_sub(low).rem_euclid(high - low + 1) + low)),
    }
}

fn float(value: f64, ty: &Ty) -> Value {
    let is_single = *ty.kind() == TyKind::Float(FloatTy::F32);
    Value::Scalar(Literal::Float(if is_single { f64::from(value as f32) } else { value }))
}

pub(crate) fn order(a: &Literal, b: &Literal) -> Option<std::cmp::Ordering> {
    match (a, b) {
        (Literal::Int(a), Literal::Int(b)) => a.partial_cmp(b),
        (Literal::Float(a), Literal::Float(b)) => a.partial_cmp(b),
        (Literal::Char(a), Literal::Char(b)) => a.partial_cmp(b),
        (Literal::Bool(a), Literal::Bool(b)) => a.partial_cmp(b),
        _ => None,
    }
}

pub(super) fn binary(op: BinaryOp, left: &Value, right: &Value, ty: &Ty) -> Outcome {
    use std::cmp::Ordering::{Equal, Greater, Less};

    use BinaryOp::*;
    let (Value::Scalar(left), Value::Scalar(right)) = (left, right) else {
        return Err(Stop::Unknown);
    };
    let ordering = order(left, right);
    let width = if let TyKind::Int(int) = ty.kind() { int.width() } else { 32 };
    Ok(match (op, left, right) {
        (Eq, ..) => boolean(ordering == Some(Equal)),
        (Ne, ..) => boolean(ordering != Some(Equal)),
        (Lt, ..) => boolean(ordering == Some(Less)),
        (Gt, ..) => boolean(ordering == Some(Greater)),
        (Le, ..) => boolean(matches!(ordering, Some(Less | Equal))),
        (Ge, ..) => boolean(matches!(ordering, Some(Greater | Equal))),
        (Div | Rem, _, Literal::Int(0)) => return Err(Stop::Failed("it divides by zero")),
        (_, &Literal::Int(a), &Literal::Int(b)) => wrap(
            match op {
                Add => a + b,
                Sub => a - b,
                Mul => a.wrapping_mul(b),
                Div => a / b,
                Rem => a % b,
                BitAnd => a & b,
                BitOr => a | b,
                BitXor => a ^ b,
                Shl => a << (b as u32 % width),
                _ => a >> (b as u32 % width),
            },
            ty,
        )?,
        (BitAnd, Literal::Bool(a), Literal::Bool(b)) => boolean(a & b),
        (BitOr, Literal::Bool(a), Literal::Bool(b)) => boolean(a | b),
        (BitXor, Literal::Bool(a), Literal::Bool(b)) => boolean(a ^ b),
        (Add, Literal::Float(a), Literal::Float(b)) => float(a + b, ty),
        (Sub, Literal::Float(a), Literal::Float(b)) => float(a - b, ty),
        (Mul, Literal::Float(a), Literal::Float(b)) => float(a * b, ty),
        (Div, Literal::Float(a), Literal::Float(b)) => float(a / b, ty),
        _ => return Err(Stop::Unknown),
    })
}

pub(super) fn cast(db: &Db, value: &Value, from: &Ty, to: &Ty) -> Outcome {
    let whole = match (value, from.kind(), to.kind()) {
        (Value::Scalar(Literal::Float(value)), _, TyKind::Float(_)) => {
            return Ok(float(*value, to));
        }
        (Value::Scalar(Literal::Float(value)), _, TyKind::Int(int)) => {
            (*value as i128).clamp(*int.values().start(), *int.values().end())
        }
        (Value::Scalar(Literal::Int(value)), ..) => *value,
        (Value::Scalar(Literal::Char(unit)), ..) => i128::from(*unit),
        (Value::Scalar(Literal::Bool(value)), ..) => i128::from(*value),
        (Value::Parts(variant, _), TyKind::Adt(id, _), _) => {
            db.discriminants(*id)[*variant as usize]
        }
        _ => return Err(Stop::Unknown),
    };
    match to.kind() {
        TyKind::Int(_) => wrap(whole, to),
        TyKind::Char => Ok(Value::Scalar(Literal::Char(whole as u16))),
        TyKind::Float(FloatTy::F32) => Ok(float(f64::from(whole as f32), to)),
        TyKind::Float(FloatTy::F64) => Ok(float(whole as f64, to)),
        _ => Err(Stop::Unknown),
    }
}
