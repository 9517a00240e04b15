//! The IR as text, for `--emit ir` and for tests.

use std::fmt::{self, Display, Formatter};

use udonc_program::{Type, Value};

use crate::integer::integer;
use crate::{
    BlockId, Bounds, CallGraph, Cfg, Function, Inst, Module, Op, Ownership, Target, Terminator,
    ValueId, ValueKind,
};

/// Prints the globals, the entries, and the functions that the entries reach.
impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for global in self.globals.values() {
            let visibility = lower_case(global.visibility);
            let initial = constant(&global.ty, &global.initial);
            writeln!(f, "{visibility} @{}: {} = {initial}", global.name, type_name(&global.ty))?;
        }
        for entry in &self.entries {
            writeln!(f, "entry {} = {}", entry.export, self.functions[entry.function].name)?;
        }
        for id in CallGraph::new(self).bottom_up() {
            write!(f, "\n{}", self.display(&self.functions[id]))?;
        }
        Ok(())
    }
}

impl Module {
    pub fn display<'a>(&'a self, function: &'a Function) -> impl Display {
        Printer { module: self, function }
    }
}

pub(crate) struct Printer<'a> {
    pub(crate) module: &'a Module,
    pub(crate) function: &'a Function,
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        writeln!(f, "fn {} -> ({})", function.name, list(function.results.iter().map(type_name)))?;
        for &id in Cfg::new(function).reverse_postorder() {
            let block = &function.blocks[id];
            writeln!(f, "{}({}):", block_name(id), self.definitions(&block.params))?;
            for inst in &block.insts {
                writeln!(f, "    {}", self.inst(inst))?;
            }
            writeln!(f, "    {}", self.terminator(&block.terminator))?;
        }
        Ok(())
    }
}

impl Printer<'_> {
    pub(crate) fn inst(&self, inst: &Inst) -> String {
        let call = format!("{} {}", self.op(inst.op), self.values(&inst.args));
        match self.definitions(&inst.results).as_str() {
            "" => call.trim_end().to_owned(),
            results => format!("{results} = {}", call.trim_end()),
        }
    }

    fn op(&self, op: Op) -> String {
        let global = |id: crate::GlobalId| &self.module.globals[id].name;
        match op {
            Op::Binary(op) => lower_case(op),
            Op::Compare(comparison) => lower_case(comparison),
            Op::ArrayNew => "new".to_owned(),
            Op::ArrayLength => "length".to_owned(),
            Op::ArrayGet(Bounds::Checked) => "get".to_owned(),
            Op::ArrayGet(Bounds::Known) => "get.known".to_owned(),
            Op::ArraySet(Bounds::Checked) => "set".to_owned(),
            Op::ArraySet(Bounds::Known) => "set.known".to_owned(),
            Op::ArrayCopy => "copy".to_owned(),
            Op::ArrayClone => "clone".to_owned(),
            Op::Load(id) => format!("load @{}", global(id)),
            Op::Store(id) => format!("store @{}", global(id)),
            Op::Call(id) => format!("call {}", self.module.functions[id].name),
            Op::Extern(id) => format!("extern {}", self.module[id].signature),
            Op::Ownership(Ownership::Touch(id)) => format!("touch @{}", global(id)),
            Op::Ownership(note) => lower_case(note),
            Op::Neg | Op::Not | Op::Convert | Op::Concat | Op::Retype | Op::Opaque => {
                lower_case(op)
            }
        }
    }

    pub(crate) fn terminator(&self, terminator: &Terminator) -> String {
        match terminator {
            Terminator::Jump(target) => format!("jump {}", self.target(target)),
            Terminator::Branch { condition, then, otherwise } => {
                let (then, otherwise) = (self.target(then), self.target(otherwise));
                format!("branch {}, {then}, {otherwise}", self.value(*condition))
            }
            Terminator::Switch { value, cases, default } => {
                let cases = cases.iter().map(|(case, to)| format!("{case}: {}", self.target(to)));
                format!("switch {}, {}, {}", self.value(*value), self.target(default), list(cases))
            }
            Terminator::Return(values) => {
                format!("return {}", self.values(values)).trim_end().into()
            }
            Terminator::Halt { reason, .. } => format!("halt {reason:?}"),
            Terminator::Unreachable => "unreachable".to_owned(),
        }
    }

    fn target(&self, target: &Target) -> String {
        format!("{}({})", block_name(target.block), self.values(&target.args))
    }

    fn definitions(&self, values: &[ValueId]) -> String {
        let define =
            |&value| format!("{}: {}", self.value(value), type_name(self.function.ty(value)));
        list(values.iter().map(define))
    }

    fn values(&self, values: &[ValueId]) -> String {
        list(values.iter().map(|&value| self.value(value)))
    }

    fn value(&self, value: ValueId) -> String {
        let data = &self.function.values[value];
        match &data.kind {
            ValueKind::Computed => format!("v{}", value.into_raw()),
            ValueKind::Constant(value) => constant(&data.ty, value),
            ValueKind::Undefined => format!("undefined_{}", type_name(&data.ty)),
        }
    }
}

pub(crate) fn block_name(block: BlockId) -> String {
    format!("b{}", block.into_raw())
}

fn constant(ty: &Type, value: &Value) -> String {
    let name = type_name(ty);
    match value {
        Value::Boolean(value) => value.to_string(),
        Value::Int32(value) => value.to_string(),
        Value::Single(value) => format!("{value:?}_{name}"),
        Value::Double(value) => format!("{value:?}_{name}"),
        Value::String(text) => format!("{:?}", text.to_string()),
        Value::Null => format!("null_{name}"),
        Value::Array(array) => format!("[{}; {}]", type_name(array.element_type()), array.len()),
        Value::Enum(value) => format!("{}_{name}", value.bits),
        _ => integer(value).map_or_else(|| format!("{value:?}"), |n| format!("{n}_{name}")),
    }
}

fn type_name(ty: &Type) -> String {
    ty.full_name().rsplit('.').next().unwrap_or_default().to_owned()
}

fn lower_case(variant: impl fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
