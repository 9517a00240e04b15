//! Reads what the printer writes, with any names for values and blocks. A type may be left out if
//! it is `Int32`, or `Boolean` for a comparison. The function `main` is the entry.

use rustc_hash::FxHashMap;
use udonc_program::{Array, Effects, Failure, Reach, Type, Value};
use udonc_syntax::Span;

use crate::BinaryOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
use crate::Comparison::{Eq, Ge, Gt, Le, Lt, Ne};
use crate::{
    Block, BlockId, Bounds, Entry, Extern, FuncId, Function, Global, GlobalId, HaltReason, Inline,
    Inst, Location, Module, Op, ParamMode, Target, Terminator, ValueId, Visibility,
};

pub(super) fn module(text: &str) -> Module {
    let lines = || text.split(['\n', ';']).map(tokens).filter(|line| !line.is_empty());
    let mut module = Module::default();
    for line in lines() {
        match line[0] {
            "fn" => _ = module.functions.alloc(header(&line)),
            "private" | "shared" => _ = module.globals.alloc(global(&line)),
            _ => {}
        }
    }
    let mut reader = None;
    for line in lines() {
        match (line[0], &mut reader) {
            ("fn", _) => reader = Some(Reader::new(function_named(&module, line[1]))),
            (_, Some(reader)) => {
                module.edit(reader.id, |function, module| reader.line(function, module, &line))
            }
            _ => {}
        }
    }
    export(&mut module);
    module
}

fn export(module: &mut Module) {
    let function = function_named(module, "main");
    let main = module.functions[function].clone();
    let mut mailbox = |ty: &Type| {
        let name = format!("mailbox{}", module.globals.len()).into();
        module.globals.alloc(Global {
            name,
            ty: ty.clone(),
            initial: Value::default_of(ty),
            visibility: Visibility::Shared,
        })
    };
    let params = main.params().iter().map(|&param| mailbox(main.ty(param))).collect();
    let results = main.results.iter().map(mailbox).collect();
    module.entries.push(Entry { export: main.name, function, params, results });
}

fn tokens(line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for word in line.split([' ', ',']) {
        for piece in word.split_inclusive(['(', ')', ':']) {
            let (name, mark) = piece.split_at(piece.trim_end_matches(['(', ')', ':']).len());
            tokens.extend([name, mark].into_iter().filter(|token| !token.is_empty()));
        }
    }
    tokens
}

/// `fn name -> (types) [never]`
fn header(line: &[&str]) -> Function {
    let results =
        line.iter().skip(4).take_while(|&&token| token != ")").map(|name| ty(name)).collect();
    let inline = match line[line.len() - 1] {
        "never" => Inline::Never,
        "always" => Inline::Always,
        _ => Inline::Auto,
    };
    Function { results, inline, ..Function::new(line[1].into()) }
}

/// `private @name = value`, or several values for an array.
fn global(line: &[&str]) -> Global {
    let values: Vec<_> = line[3..].iter().filter_map(|token| constant(token)).collect();
    let initial = match values.as_slice() {
        [value] => value.clone(),
        _ => Value::Array(Array::from_values(&values[0].ty(), values)),
    };
    let visibility = if line[0] == "private" { Visibility::Private } else { Visibility::Shared };
    Global { name: line[1][1..].into(), ty: initial.ty(), initial, visibility }
}

fn ty(name: &str) -> Type {
    Type::from_odin_name(&format!("System.{name}, mscorlib")).expect("a type")
}

fn constant(token: &str) -> Option<Value> {
    if let Some(text) = token.strip_prefix('"') {
        return Some(Value::string(text.trim_end_matches('"')));
    }
    match token.split_once('_').unwrap_or((token, "Int32")) {
        (truth @ ("true" | "false"), _) => Some(Value::Boolean(truth == "true")),
        (number, "Single") => number.parse().ok().map(Value::Single),
        (number, name) => {
            number.parse::<i64>().ok().and_then(|number| Value::from_bits(&ty(name), number as u64))
        }
    }
}

fn function_named(module: &Module, name: &str) -> FuncId {
    module.functions.iter().find(|(_, function)| function.name == name).expect("a function").0
}

fn global_named(module: &Module, name: &str) -> GlobalId {
    module.globals.iter().find(|(_, global)| global.name == name[1..]).expect("a global").0
}

struct Reader<'a> {
    id: FuncId,
    current: Option<BlockId>,
    blocks: FxHashMap<&'a str, BlockId>,
    values: FxHashMap<&'a str, ValueId>,
}

impl<'a> Reader<'a> {
    fn new(id: FuncId) -> Reader<'a> {
        Reader { id, current: None, blocks: FxHashMap::default(), values: FxHashMap::default() }
    }

    fn line(&mut self, function: &mut Function, module: &mut Module, line: &[&'a str]) {
        if let [name, "(", params @ .., ")", ":"] = line {
            let block = self.block(function, name);
            function.blocks[block].params = self.define(function, params, &Type::Int32);
            self.current = Some(block);
            return;
        }
        let location =
            Location { span: Span::default(), function: function.name.clone(), inlined_at: None };
        let location = module.intern_location(location);
        let block = self.current.expect("a block");
        function.blocks[block].terminator = match line {
            ["jump", target @ ..] => Terminator::Jump(self.targets(function, target).remove(0).1),
            ["branch", condition, targets @ ..] => {
                let mut targets = self.targets(function, targets);
                let (then, otherwise) = (targets.remove(0).1, targets.remove(0).1);
                Terminator::Branch { condition: self.value(function, condition), then, otherwise }
            }
            ["switch", value, targets @ ..] => {
                let mut cases = self.targets(function, targets);
                let default = cases.remove(0).1;
                Terminator::Switch { value: self.value(function, value), cases, default }
            }
            ["return", values @ ..] => {
                Terminator::Return(values.iter().map(|name| self.value(function, name)).collect())
            }
            ["halt"] => Terminator::Halt { reason: HaltReason::IndexOutOfBounds, location },
            ["unreachable"] => Terminator::Unreachable,
            _ => {
                let equals = line.iter().position(|&token| token == "=");
                let (op, args) = op(module, &line[equals.map_or(0, |at| at + 1)..]);
                let args = args.iter().map(|name| self.value(function, name)).collect();
                let usual = if matches!(op, Op::Compare(_) | Op::Not) {
                    Type::Boolean
                } else {
                    Type::Int32
                };
                let results = self.define(function, &line[..equals.unwrap_or(0)], &usual).into();
                return function.blocks[block].insts.push(Inst { op, args, results, location });
            }
        };
    }

    fn block(&mut self, function: &mut Function, name: &'a str) -> BlockId {
        let is_first = self.blocks.is_empty();
        let new =
            || if is_first { function.entry } else { function.blocks.alloc(Block::default()) };
        *self.blocks.entry(name).or_insert_with(new)
    }

    fn define(
        &mut self,
        function: &mut Function,
        mut tokens: &[&'a str],
        usual: &Type,
    ) -> Vec<ValueId> {
        let mut values = Vec::new();
        while let [name, rest @ ..] = tokens {
            let value = self.value(function, name);
            (function.values[value].ty, tokens) = match rest {
                [":", name, rest @ ..] => (ty(name), rest),
                _ => (usual.clone(), rest),
            };
            values.push(value);
        }
        values
    }

    fn value(&mut self, function: &mut Function, token: &'a str) -> ValueId {
        match (constant(token), token.strip_prefix("undefined_")) {
            (Some(value), _) => function.new_constant(value.ty(), value),
            (_, Some(name)) => function.new_undefined(ty(name)),
            _ => *self.values.entry(token).or_insert_with(|| function.new_value(Type::Int32)),
        }
    }

    fn targets(&mut self, function: &mut Function, tokens: &[&'a str]) -> Vec<(i32, Target)> {
        let mut target = |tokens: &[&'a str]| {
            let (case, tokens) = match tokens {
                [case, ":", rest @ ..] => (case.parse().expect("a case"), rest),
                _ => (0, tokens),
            };
            let args =
                tokens[2..tokens.len() - 1].iter().map(|name| self.value(function, name)).collect();
            (case, Target { block: self.block(function, tokens[0]), args })
        };
        tokens.split_inclusive(|&token| token == ")").map(&mut target).collect()
    }
}

/// The operation that starts `tokens`, and its operands. An `extern` is pure, and a `reenter` is
/// not.
fn op<'t, 'a>(module: &mut Module, tokens: &'t [&'a str]) -> (Op, &'t [&'a str]) {
    let named = |name: String| name.to_lowercase() == tokens[0];
    let binary = [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr]
        .into_iter()
        .find(|op| named(format!("{op:?}")));
    let comparison = [Eq, Ne, Lt, Le, Gt, Ge].into_iter().find(|test| named(format!("{test:?}")));
    let plain = [Op::Neg, Op::Not, Op::Convert, Op::Concat, Op::Retype, Op::Opaque]
        .into_iter()
        .find(|op| named(format!("{op:?}")));
    let op = match tokens[0] {
        "load" => return (Op::Load(global_named(module, tokens[1])), &tokens[2..]),
        "store" => return (Op::Store(global_named(module, tokens[1])), &tokens[2..]),
        "call" => return (Op::Call(function_named(module, tokens[1])), &tokens[2..]),
        kind @ ("extern" | "reenter") => {
            let reach = if kind == "extern" { Reach::Pure } else { Reach::Reenters };
            let (params, effects) =
                (vec![ParamMode::In; tokens.len() - 2], Effects { reach, failure: Failure::Never });
            let id = module.intern_extern(Extern { signature: tokens[1].into(), params, effects });
            return (Op::Extern(id), &tokens[2..]);
        }
        "new" => Op::ArrayNew,
        "length" => Op::ArrayLength,
        "clone" => Op::ArrayClone,
        "get" => Op::ArrayGet(Bounds::Checked),
        "set" => Op::ArraySet(Bounds::Checked),
        name => (binary.map(Op::Binary).or(comparison.map(Op::Compare)).or(plain))
            .unwrap_or_else(|| panic!("no `{name}`")),
    };
    (op, &tokens[1..])
}
