//! Random modules must do on the VM what they do in the IR's interpreter.
//!
//! They have any control flow, recursion and re-entry. A global of fuel makes them end.

use udonc_ir::{Bounds, Interpreter};
use udonc_program::Array;

use super::*;

const MODULES: u64 = 150;
const FUEL: i32 = 150;

#[test]
fn random_modules_agree_with_the_interpreter() {
    let count = std::env::var("UDONC_EMIT_MODULES").map_or(MODULES, |it| it.parse().unwrap());
    for seed in 0..count {
        let module = generate(seed);
        let expected = interpret(&module);
        for options in every_configuration() {
            let mut machine = Machine::of(&module, options);
            let mut seen = Vec::new();
            for entry in 0..module.entries.len() {
                machine.set("fuel", FUEL.into());
                seen.push(machine.call(entry, entry as i32 + 3).unwrap().into());
                seen.extend(observed(&module).map(|id| machine.get(&module.globals[id].name)));
            }
            assert_eq!(seen, expected, "seed {seed}, {options:?}");
        }
    }
}

fn observed(module: &Module) -> impl Iterator<Item = GlobalId> {
    let is_observed =
        |it: &Global| it.visibility == Visibility::Exported && it.ty.element().is_none();
    module.globals.iter().filter(move |(_, it)| is_observed(it)).map(|(id, _)| id)
}

/// To the interpreter, a nested event is a call.
fn interpret(module: &Module) -> Vec<Value> {
    let mut plain = module.clone();
    for (id, function) in module.functions.iter() {
        for inst in plain.functions[id].blocks.values_mut().flat_map(|block| &mut block.insts) {
            if matches!(inst.op, Op::Extern(it) if module[it].signature == NEST)
                && let Some(&Value::Int32(entry)) = function.constant(inst.args.remove(0))
            {
                inst.op = Op::Call(module.entries[entry as usize].function);
            }
        }
    }
    let mut interpreter = Interpreter::new(&plain);
    module.globals.iter().for_each(|(id, it)| interpreter.set_global(id, it.initial.clone()));
    let (fuel, _) = module.globals.iter().next().unwrap();
    let mut seen = Vec::new();
    for (index, entry) in (0..).zip(&module.entries) {
        interpreter.set_global(fuel, FUEL.into());
        seen.extend(interpreter.call(entry.function, vec![Value::Int32(index + 3)]).unwrap());
        seen.extend(observed(module).map(|id| interpreter.global(id).unwrap().clone()));
    }
    seen
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn ty(&mut self) -> Type {
        self.pick(&[
            Type::Int32,
            Type::Int32,
            Type::Int32,
            Type::String,
            Type::Vector3,
            Type::Int32.array_of(),
        ])
    }

    fn types(&mut self, limit: usize) -> Vec<Type> {
        (0..self.below(limit)).map(|_| self.ty()).collect()
    }

    fn value(&mut self, ty: &Type) -> Value {
        let number = self.below(20) as i32;
        match ty {
            Type::Int32 => number.into(),
            Type::String => Value::string(self.pick(&["", "a", "\"b\\n\"", "日本語 🎉\r\n"])),
            Type::Vector3 => Value::Vector3([number as f32, 1.0, -2.5]),
            _ => Value::Array(Array::from_values(&Type::Int32, [number.into()])),
        }
    }
}

fn generate(seed: u64) -> Module {
    let (mut module, mut dice) = (Module::default(), Dice(seed));
    let fuel = global(&mut module, "fuel", FUEL.into(), Visibility::Exported);
    let trace = global(&mut module, "trace", 0.into(), Visibility::Exported);
    let globals: Vec<_> = (dice.types(5).iter().chain([&Type::Int32]).enumerate())
        .map(|(index, ty)| {
            let visibility = dice.pick(&[Visibility::Private, Visibility::Exported]);
            // The text target leaves an exported struct to the inspector.
            let initial = if *ty == Type::Vector3 { Value::default_of(ty) } else { dice.value(ty) };
            global(&mut module, &format!("g{index}"), initial, visibility)
        })
        .collect();
    let entries: Vec<_> =
        (0..=dice.below(2)).map(|_| declare(&mut module, &[Type::Int32], &[Type::Int32])).collect();
    entries.iter().for_each(|&id| export(&mut module, id));
    if dice.below(8) == 0 {
        export(&mut module, entries[0]);
    }
    for _ in 0..dice.below(4) {
        declare(&mut module, &dice.types(5), &dice.types(3));
    }
    let (recurses, reenters) = (dice.below(3) != 0, dice.below(2) == 0);
    let ids: Vec<_> = module.functions.iter().map(|(id, _)| id).collect();
    for (index, &id) in ids.iter().enumerate() {
        let callees = match dice.below(3) {
            0 if recurses => &ids[..],
            1 if recurses => &ids[index..],
            _ => &ids[index + 1..],
        };
        let reenters = reenters && dice.below(2) == 0;
        let (pen, dice, globals) = (Pen::new(&mut module, id), &mut dice, &globals[..]);
        Generator { pen, dice, fuel, trace, globals, callees, reenters, values: Vec::new() }
            .function();
    }
    module
}

struct Generator<'a> {
    pen: Pen<'a>,
    dice: &'a mut Dice,
    fuel: GlobalId,
    trace: GlobalId,
    globals: &'a [GlobalId],
    callees: &'a [FuncId],
    reenters: bool,
    /// Those that may be used here.
    values: Vec<ValueId>,
}

impl Generator<'_> {
    fn function(&mut self) {
        self.values = self.pen.function().params().to_vec();
        self.burn();
        self.insts();
        let everywhere = self.values.clone();
        let blocks: Vec<_> =
            (0..=self.dice.below(5)).map(|_| self.pen.new_block(&self.dice.types(6))).collect();
        let first = self.target(&blocks[..1]);
        self.pen.end(Terminator::Jump(first));
        for (index, &block) in blocks.iter().enumerate() {
            self.pen.block = block;
            self.values = [&everywhere[..], &self.pen.function().blocks[block].params].concat();
            let may_loop = self.dice.below(3) == 0;
            if may_loop {
                self.burn();
            }
            self.insts();
            let terminator = self.terminator(if may_loop { &blocks } else { &blocks[index + 1..] });
            self.pen.end(terminator);
        }
    }

    fn burn(&mut self) {
        let fuel = self.pen.value(Op::Load(self.fuel), &[], Type::Int32);
        let empty = self.ret();
        self.pen.end_if_below(fuel, 1, empty);
        let fuel = self.pen.arithmetic(BinaryOp::Sub, fuel, 1);
        self.pen.inst(Op::Store(self.fuel), &[fuel], &[]);
    }

    fn terminator(&mut self, blocks: &[BlockId]) -> Terminator {
        match self.dice.below(8) {
            _ if blocks.is_empty() => self.ret(),
            0 => self.ret(),
            1 | 2 => Terminator::Jump(self.target(blocks)),
            3 => {
                let (number, first) = (self.any(&Type::Int32), self.dice.pick(&[-9, 0, 1]));
                let value = self.pen.arithmetic(BinaryOp::Rem, number, 12);
                let (count, stride) = (self.dice.below(9) as i32, self.dice.pick(&[1, 2, 300]));
                let cases =
                    (0..count).map(|it| (first + it * stride, self.target(blocks))).collect();
                Terminator::Switch { value, cases, default: self.target(blocks) }
            }
            _ => {
                use Comparison::*;
                let (op, args) = (
                    self.dice.pick(&[Eq, Ne, Lt, Le, Gt, Ge]),
                    self.all(&[Type::Int32, Type::Int32]),
                );
                let condition = self.pen.value(Op::Compare(op), &args, Type::Boolean);
                Terminator::Branch {
                    condition,
                    then: self.target(blocks),
                    otherwise: self.target(blocks),
                }
            }
        }
    }

    fn ret(&mut self) -> Terminator {
        let types = self.pen.function().results.clone();
        Terminator::Return(self.all(&types).into())
    }

    fn target(&mut self, blocks: &[BlockId]) -> Target {
        let (block, function) = (self.dice.pick(blocks), self.pen.function());
        let types: Vec<_> =
            function.blocks[block].params.iter().map(|&it| function.ty(it).clone()).collect();
        Target { block, args: self.all(&types) }
    }

    fn all(&mut self, types: &[Type]) -> Vec<ValueId> {
        types.iter().map(|ty| self.any(ty)).collect()
    }

    fn any(&mut self, ty: &Type) -> ValueId {
        let function = self.pen.function();
        let fitting: Vec<_> =
            self.values.iter().copied().filter(|&it| function.ty(it) == ty).collect();
        if fitting.is_empty() || self.dice.below(10) == 0 {
            return self.pen.constant(self.dice.value(ty));
        }
        self.dice.pick(&fitting)
    }

    fn insts(&mut self) {
        for _ in 0..self.dice.below(9) {
            let made = self.inst();
            self.values.extend(made);
        }
    }

    fn inst(&mut self) -> Values {
        let (global, ty) = (self.dice.pick(self.globals), self.dice.ty());
        let stored = self.pen.module.globals[global].ty.clone();
        let value = match self.dice.below(12) {
            0 | 1 => self.pen.value(Op::Load(global), &[], stored),
            2 | 3 => {
                let value =
                    if self.dice.below(2) == 0 { self.any(&stored) } else { self.compute(stored) };
                self.pen.inst(Op::Store(global), &[value], &[]);
                value
            }
            4 | 5 if !self.callees.is_empty() => return self.call(),
            6 if self.reenters => {
                let (entry, arg) =
                    (self.dice.below(self.pen.module.entries.len()), self.any(&Type::Int32));
                self.pen.nest(entry, arg)
            }
            7 => self.through_a_box(ty),
            8 | 9 => self.record(&ty),
            _ => self.compute(ty),
        };
        Values::from_slice(&[value])
    }

    fn call(&mut self) -> Values {
        let id = self.dice.pick(self.callees);
        let callee = &self.pen.module.functions[id];
        let params: Vec<_> = callee.params().iter().map(|&it| callee.ty(it).clone()).collect();
        let (results, mut args) = (callee.results.clone(), self.all(&params));
        if id == self.pen.id && !args.is_empty() {
            args[0] = self.pen.param(0);
        }
        self.pen.inst(Op::Call(id), &args, &results)
    }

    fn through_a_box(&mut self, ty: Type) -> ValueId {
        let (value, zero, one) = (self.any(&ty), self.pen.constant(0), self.pen.constant(1));
        let cell = self.pen.value(Op::ArrayNew, &[one], Type::Object.array_of());
        self.pen.inst(Op::ArraySet(Bounds::Known), &[cell, zero, value], &[]);
        let boxed = self.pen.value(Op::ArrayGet(Bounds::Checked), &[cell, zero], Type::Object);
        self.pen.value(Op::Retype, &[boxed], ty)
    }

    fn compute(&mut self, ty: Type) -> ValueId {
        let (old, number) = (self.any(&ty), self.any(&Type::Int32));
        match ty {
            Type::Int32 => {
                let op =
                    self.dice.pick(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::Xor]);
                self.pen.value(Op::Binary(op), &[old, number], ty)
            }
            Type::String => {
                let to_text = self.pen.host(
                    "SystemInt32.__ToString__SystemString",
                    &[ParamMode::In],
                    Effects::PURE,
                );
                let text = self.pen.value(to_text, &[number], Type::String);
                let parts = [text, self.pen.constant(Value::string("-"))];
                let parts: Vec<_> =
                    (0..self.dice.below(9)).map(|_| self.dice.pick(&parts)).collect();
                self.pen.value(Op::Concat, &parts, ty)
            }
            Type::Vector3 => {
                let small = self.pen.arithmetic(BinaryOp::And, number, 1023);
                let x = self.pen.value(Op::Convert, &[small], Type::Single);
                let passes = [ParamMode::InOut, ParamMode::In];
                let set = self.pen.host(
                    "UnityEngineVector3.__set_x__SystemSingle",
                    &passes,
                    Effects::PURE,
                );
                self.pen.value(set, &[old, x], ty)
            }
            _ => {
                let (copy, zero) =
                    (self.pen.value(Op::ArrayClone, &[old], ty), self.pen.constant(0));
                self.pen.inst(Op::ArraySet(Bounds::Checked), &[copy, zero, number], &[]);
                copy
            }
        }
    }

    /// Mixes some value of the type into the trace.
    fn record(&mut self, ty: &Type) -> ValueId {
        let value = self.any(ty);
        let number = match ty {
            Type::Int32 => value,
            Type::String => {
                let length = self.pen.host(
                    "SystemString.__get_Length__SystemInt32",
                    &[ParamMode::In],
                    Effects::PURE,
                );
                self.pen.value(length, &[value], Type::Int32)
            }
            Type::Vector3 => {
                let get = self.pen.host(
                    "UnityEngineVector3.__get_x__SystemSingle",
                    &[ParamMode::Restored],
                    Effects::PURE,
                );
                let x = self.pen.value(get, &[value], Type::Single);
                self.pen.value(Op::Convert, &[x], Type::Int32)
            }
            _ => {
                let zero = self.pen.constant(0);
                self.pen.value(Op::ArrayGet(Bounds::Checked), &[value, zero], Type::Int32)
            }
        };
        let trace = self.pen.value(Op::Load(self.trace), &[], Type::Int32);
        let trace = self.pen.arithmetic(BinaryOp::Mul, trace, 31);
        let trace = self.pen.value(Op::Binary(BinaryOp::Add), &[trace, number], Type::Int32);
        self.pen.inst(Op::Store(self.trace), &[trace], &[]);
        trace
    }
}
