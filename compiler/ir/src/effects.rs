//! What an instruction may do besides giving its results.

use udonc_program::{Effects, Failure, Reach, Type, TypeKind};

use crate::integer::Range;
use crate::{
    BinaryOp, Bounds, Extern, Function, Inst, Module, Op, Ownership, ParamMode, ValueId, Visibility,
};

impl Module {
    /// Globals and array elements count as the world, and making an array counts as reading it,
    /// because no two are the same. A call may do anything.
    pub fn effects(&self, function: &Function, inst: &Inst) -> Effects {
        let (reach, failure) = match inst.op {
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) => (Reach::Pure, division(function, inst)),
            Op::Neg | Op::Not | Op::Binary(_) | Op::Compare(_) | Op::Concat => {
                (Reach::Pure, Failure::Never)
            }
            Op::Convert => (Reach::Pure, conversion(function, inst)),
            Op::ArrayLength | Op::Retype => (Reach::Pure, Failure::Guarded),
            Op::ArrayNew => match function.integer(inst.args[0]) {
                Some(0..) => (Reach::Reads, Failure::Never),
                _ => (Reach::Reads, Failure::Possible),
            },
            Op::ArrayGet(bounds) => (Reach::Reads, access(bounds)),
            Op::ArraySet(bounds) => (Reach::Writes, access(bounds)),
            Op::ArrayCopy => (Reach::Writes, Failure::Guarded),
            Op::ArrayClone | Op::Ownership(Ownership::Own | Ownership::Claim) => {
                (Reach::Reads, Failure::Guarded)
            }
            Op::Load(_) => (Reach::Reads, Failure::Never),
            Op::Store(_) | Op::Opaque | Op::Ownership(Ownership::Touch(_)) => {
                (Reach::Writes, Failure::Never)
            }
            Op::Call(_) => return Effects::UNKNOWN,
            Op::Extern(id) => return extern_effects(function, inst, &self[id]),
        };
        Effects { reach, failure }
    }

    /// Whether its results depend on its operands alone. It may still fail.
    pub(crate) fn is_pure(&self, function: &Function, inst: &Inst) -> bool {
        self.effects(function, inst).reach == Reach::Pure
    }

    /// Whether the instruction may be dropped when its results are unused.
    pub(crate) fn is_removable(&self, function: &Function, inst: &Inst) -> bool {
        let effects = self.effects(function, inst);
        effects.reach <= Reach::Reads && effects.failure != Failure::Possible
    }

    /// Whether anyone could tell, after a halt, that the instruction had run.
    pub(crate) fn is_observable(&self, function: &Function, inst: &Inst) -> bool {
        match inst.op {
            Op::Store(global) => self.globals[global].visibility != Visibility::Private,
            _ => self.effects(function, inst).reach >= Reach::Writes,
        }
    }
}

/// What is declared, and what follows from the operands.
fn extern_effects(function: &Function, inst: &Inst, declared: &Extern) -> Effects {
    let mut values = inst.args.iter().chain(&inst.results);
    let reach = if declared.params.contains(&ParamMode::Filled) {
        Reach::Writes
    } else if values.any(|&value| function.ty(value).element().is_some()) {
        Reach::Reads
    } else {
        Reach::Pure
    };
    // A reference may be undefined, and so null, on a path that does not get here.
    let may_be_null = |&arg: &ValueId| function.ty(arg).kind() == TypeKind::Reference;
    let failure = if inst.args.iter().any(may_be_null) { Failure::Guarded } else { Failure::Never };
    Effects {
        reach: declared.effects.reach.max(reach),
        failure: declared.effects.failure.max(failure),
    }
}

fn access(bounds: Bounds) -> Failure {
    match bounds {
        Bounds::Checked => Failure::Possible,
        Bounds::Known => Failure::Guarded,
    }
}

fn division(function: &Function, inst: &Inst) -> Failure {
    let divisor = inst.args[1];
    let is_safe = matches!(function.ty(divisor), Type::Single | Type::Double)
        || function.integer(divisor).is_some_and(|n| n != 0 && n != -1);
    if is_safe { Failure::Never } else { Failure::Possible }
}

fn conversion(function: &Function, inst: &Inst) -> Failure {
    let from = Range::of_type(function.ty(inst.args[0]));
    match Range::of_type(function.ty(inst.results[0])) {
        Some(to) if !from.is_some_and(|from| to.includes(from)) => Failure::Guarded,
        _ => Failure::Never,
    }
}
