//! `x.floor() as i32` needs no `Floor`: the cast's tests and its `FloorToInt` can work on `x`.

use udonc_program::Value;

use super::Simplifier;
use crate::Comparison::{Ge, Lt};
use crate::{Inst, Op, ValueId};

const FLOOR: &str = "UnityEngineMathf.__Floor__SystemSingle__SystemSingle";
const FLOOR_TO_INT: &str = "UnityEngineMathf.__FloorToInt__SystemSingle__SystemInt32";

impl Simplifier<'_> {
    pub(super) fn skip_floor(&self, inst: &mut Inst) {
        let ignores_fraction = match (inst.op, inst.args.as_slice()) {
            (Op::Compare(Ge | Lt), &[_, bound]) => {
                self.function.constant(bound).is_some_and(is_whole)
            }
            (Op::Extern(id), [_]) => self.module[id].signature == FLOOR_TO_INT,
            _ => false,
        };
        if ignores_fraction && let Some(original) = self.before_floor(inst.args[0]) {
            inst.args[0] = original;
        }
    }

    fn before_floor(&self, value: ValueId) -> Option<ValueId> {
        let (Op::Extern(id), &[original]) = self.facts().definition(value)? else { return None };
        (self.module[id].signature == FLOOR).then_some(original)
    }
}

fn is_whole(value: &Value) -> bool {
    matches!(value, Value::Single(number) if number.fract() == 0.0)
}
