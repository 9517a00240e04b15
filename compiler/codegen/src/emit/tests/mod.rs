//! Tests on IR that is built by hand or at random, so they need no front end.

mod random;
mod shapes;

use std::sync::LazyLock;

use udonc_asm::Syntax;
use udonc_ir::{
    BinaryOp, BlockId, Comparison, Entry, Extern, FuncId, Function, Global, GlobalId, Inst,
    Location, LocationId, Module, Op, ParamMode, Target, Terminator, ValueId, Values, Visibility,
};
use udonc_program::{Effects, Program, Slot, Type, Value};
use udonc_syntax::Span;
use udonc_vm::{Externs, Halt, Host, Vm};

use super::{Emitted, Options, emit};

/// `(entry, argument)`: runs an entry of the same program, and gives its result.
const NEST: &str = "SystemInt32.__Nest__SystemInt32_SystemInt32__SystemInt32";

const OPTIMISED: Options = Options { optimise: true, verify: true, target: super::Target::Binary };

fn every_configuration() -> impl Iterator<Item = Options> {
    let targets = [super::Target::Binary, super::Target::Text].into_iter();
    targets
        .flat_map(|target| [true, false].map(|optimise| Options { optimise, target, ..OPTIMISED }))
}

/// A program whose entry `eN` takes an `Int32` in `pN` and gives one in `rN`.
struct Machine {
    vm: Vm,
    program: Program,
}

impl Host for Machine {
    fn externs() -> &'static Externs<Machine> {
        static EXTERNS: LazyLock<Externs<Machine>> = LazyLock::new(|| {
            let mut externs = Externs::default();
            externs.class(Type::Int32).function(
                "Nest",
                |host: &mut Machine, entry: i32, arg: i32| {
                    host.call(entry as usize, arg).expect("a nested event does not halt")
                },
            );
            externs
        });
        &EXTERNS
    }

    fn vm(&mut self) -> &mut Vm {
        &mut self.vm
    }
}

impl Machine {
    fn new(Emitted { program, .. }: Emitted) -> Machine {
        Machine { vm: Vm::load(&program).unwrap(), program }
    }

    fn of(module: &Module, options: Options) -> Machine {
        udonc_ir::verify(module).unwrap();
        let mut emitted = emit(module, options).unwrap();
        if options.target == super::Target::Text {
            let text = udonc_asm::print(&emitted.assembly, Syntax::Strict).unwrap();
            emitted.program = udonc_asm::assemble_text(&text, Syntax::Strict).unwrap();
        }
        Machine::new(emitted)
    }

    fn address(&self, name: &str) -> u32 {
        self.program.symbols.get(name).unwrap().address
    }

    fn get(&self, name: &str) -> Value {
        self.vm.heap().slot(self.address(name)).unwrap().value.clone()
    }

    /// Retypes the slot, as `SetProgramVariable` does.
    fn set(&mut self, name: &str, value: Value) {
        let address = self.address(name);
        self.vm.heap_mut().set(address, Slot { ty: Type::Object, value }).unwrap();
    }

    fn call(&mut self, entry: usize, arg: i32) -> Result<i32, Halt> {
        self.set(&format!("p{entry}"), arg.into());
        let address = self.program.entry_points.get(&format!("e{entry}")).unwrap().address;
        udonc_vm::run(self, address)?;
        match self.get(&format!("r{entry}")) {
            Value::Int32(result) => Ok(result),
            other => panic!("the result is {other:?}"),
        }
    }
}

fn global(module: &mut Module, name: &str, initial: Value, visibility: Visibility) -> GlobalId {
    module.globals.alloc(Global { name: name.into(), ty: initial.ty(), initial, visibility })
}

fn export(module: &mut Module, function: FuncId) {
    let index = module.entries.len();
    let [params, results] = ["p", "r"]
        .map(|it| vec![global(module, &format!("{it}{index}"), 0.into(), Visibility::Shared)]);
    module.entries.push(Entry { export: format!("e{index}").into(), function, params, results });
}

fn declare(module: &mut Module, params: &[Type], results: &[Type]) -> FuncId {
    let mut function = Function::new(format!("f{}", module.functions.len()).into());
    function.blocks[function.entry].params =
        params.iter().map(|it| function.new_value(it.clone())).collect();
    function.results = results.to_vec();
    module.functions.alloc(function)
}

/// Writes the body of a declared function.
struct Pen<'a> {
    module: &'a mut Module,
    id: FuncId,
    block: BlockId,
    location: LocationId,
}

impl<'a> Pen<'a> {
    fn new(module: &'a mut Module, id: FuncId) -> Pen<'a> {
        let Function { name, entry: block, .. } = module.functions[id].clone();
        let location = module.intern_location(Location {
            span: Span::default(),
            function: name,
            inlined_at: None,
        });
        Pen { module, id, block, location }
    }

    fn function(&mut self) -> &mut Function {
        &mut self.module.functions[self.id]
    }

    fn param(&mut self, index: usize) -> ValueId {
        self.function().params()[index]
    }

    fn constant(&mut self, value: impl Into<Value>) -> ValueId {
        let value = value.into();
        self.function().new_constant(value.ty(), value)
    }

    fn new_block(&mut self, types: &[Type]) -> BlockId {
        let params = types.iter().map(|it| self.function().new_value(it.clone())).collect();
        self.function().blocks.alloc(udonc_ir::Block { params, ..Default::default() })
    }

    fn inst(&mut self, op: Op, args: &[ValueId], types: &[Type]) -> Values {
        let results: Values =
            types.iter().map(|it| self.function().new_value(it.clone())).collect();
        let (block, location) = (self.block, self.location);
        let inst = Inst { op, args: args.into(), results: results.clone(), location };
        self.function().blocks[block].insts.push(inst);
        results
    }

    fn value(&mut self, op: Op, args: &[ValueId], ty: Type) -> ValueId {
        self.inst(op, args, &[ty])[0]
    }

    fn arithmetic(&mut self, op: BinaryOp, left: ValueId, right: i32) -> ValueId {
        let right = self.constant(right);
        self.value(Op::Binary(op), &[left, right], Type::Int32)
    }

    fn host(&mut self, signature: &str, params: &[ParamMode], effects: Effects) -> Op {
        let declared = Extern { signature: signature.into(), params: params.to_vec(), effects };
        Op::Extern(self.module.intern_extern(declared))
    }

    fn nest(&mut self, entry: usize, arg: ValueId) -> ValueId {
        let (op, entry) =
            (self.host(NEST, &[ParamMode::In; 2], Effects::UNKNOWN), self.constant(entry as i32));
        self.value(op, &[entry, arg], Type::Int32)
    }

    fn end(&mut self, terminator: Terminator) {
        let block = self.block;
        self.function().blocks[block].terminator = terminator;
    }

    /// Ends with `terminator` if `value < limit`, and otherwise goes on.
    fn end_if_below(&mut self, value: ValueId, limit: i32, terminator: Terminator) {
        let limit = self.constant(limit);
        let condition = self.value(Op::Compare(Comparison::Lt), &[value, limit], Type::Boolean);
        let [then, otherwise] = [(); 2].map(|()| self.new_block(&[]));
        self.end(Terminator::Branch {
            condition,
            then: Target::to(then),
            otherwise: Target::to(otherwise),
        });
        self.block = then;
        self.end(terminator);
        self.block = otherwise;
    }
}

fn returning(value: ValueId) -> Terminator {
    Terminator::Return(Values::from_slice(&[value]))
}
