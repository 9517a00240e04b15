//! Runs one instruction on known values. Arithmetic goes through the VM's own externs, so it means
//! at compile time what it means at run time.

use rustc_hash::FxHashMap;
use udonc_program::{Array, Type, Value};
use udonc_vm::pure_externs;

use crate::{Function, Inst, Module, Op};

/// A longer string is cheaper to build than to ship.
pub(crate) const MAX_FOLDED_TEXT: usize = 4096;
pub(crate) const OUT_OF_BOUNDS: &str = "an index is out of bounds";

/// Why an instruction gave no results.
pub(crate) enum Refusal {
    /// It needs more than its operands.
    Unknown,
    Fails(String),
}

/// An operation, and the types of its first operand and its first result.
type Overload = (Op, Option<Type>, Option<Type>);

/// Remembers the extern of each operation.
#[derive(Default)]
pub(crate) struct Evaluator {
    externs: FxHashMap<Overload, Option<&'static udonc_vm::Extern>>,
}

impl Evaluator {
    pub(crate) fn evaluate(
        &mut self,
        module: &Module,
        function: &Function,
        inst: &Inst,
        args: &[Value],
    ) -> Result<Vec<Value>, Refusal> {
        let result_type = || function.ty(inst.results[0]);
        let result = match (inst.op, args) {
            (Op::Retype, [Value::Null]) => Value::default_of(result_type()),
            (Op::Retype | Op::Opaque, [value]) => value.clone(),
            (Op::Concat, _) => concat(args),
            (Op::ArrayNew, &[Value::Int32(length)]) => {
                let length = usize::try_from(length).map_err(|_| fails("a negative length"))?;
                Value::Array(Array::new(result_type().element().unwrap_or(&Type::Object), length))
            }
            (Op::ArrayLength, [Value::Array(array)]) => Value::Int32(array.len() as i32),
            (Op::ArrayClone, [Value::Array(array)]) => Value::Array(array.shallow_copy()),
            (Op::ArrayGet(_), [Value::Array(array), Value::Int32(index)]) => {
                array.get(*index as usize).ok_or_else(|| fails(OUT_OF_BOUNDS))?
            }
            (Op::ArraySet(_), [Value::Array(array), Value::Int32(index), value]) => {
                let is_stored = array.set(*index as usize, value.clone());
                return if is_stored { Ok(Vec::new()) } else { Err(fails(OUT_OF_BOUNDS)) };
            }
            _ => return self.call_extern(module, function, inst, args),
        };
        Ok(vec![result])
    }

    fn call_extern(
        &mut self,
        module: &Module,
        function: &Function,
        inst: &Inst,
        args: &[Value],
    ) -> Result<Vec<Value>, Refusal> {
        let first_type = |values: &[_]| values.first().map(|&value| function.ty(value).clone());
        let key = (inst.op, first_type(&inst.args), first_type(&inst.results));
        let find = || pure_externs().get(&module.signature(function, inst)?);
        let callee = self.externs.entry(key).or_insert_with(find).ok_or(Refusal::Unknown)?;
        let inputs = args.get(..callee.prototype().input_count()).ok_or(Refusal::Unknown)?;
        if inputs.iter().any(is_of_the_world) {
            return Err(Refusal::Unknown);
        }
        let results = callee.call(inputs).map_err(|fault| Refusal::Fails(fault.to_string()))?;
        if results.len() == inst.results.len() { Ok(results) } else { Err(Refusal::Unknown) }
    }
}

/// Whether the value can be a constant of the program, shared by all its uses.
pub(crate) fn is_storable(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() <= MAX_FOLDED_TEXT,
        Value::Null | Value::Enum(_) | Value::Color32(_) => true,
        _ => value.bits().is_some() || value.components().is_some(),
    }
}

fn fails(why: &str) -> Refusal {
    Refusal::Fails(why.to_owned())
}

fn concat(parts: &[Value]) -> Value {
    let units = parts.iter().flat_map(|part| match part {
        Value::String(text) => &**text,
        _ => &[],
    });
    Value::String(units.copied().collect())
}

/// Whether the value only stands for one that exists at run time.
fn is_of_the_world(value: &Value) -> bool {
    matches!(value, Value::This(_) | Value::UnityObject(_))
}
