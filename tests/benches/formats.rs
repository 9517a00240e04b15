//! Times each layer of a program whose Odin stream takes 3 MB.

use std::hint::black_box;
use std::time::Instant;

use udonc_asm::{Assembly, Init, Item, Name, Syntax, assemble, assemble_text, disassemble, print};
use udonc_odin::{load, write_asset, write_odin};
use udonc_program::{Program, Value};

const VARIABLES: i32 = 6500;
const RUNS: usize = 10;

fn main() {
    let program = large_program();
    let (stream, asset) = (write_odin(&program).unwrap(), write_asset(&program, "Large").unwrap());
    let disasm = || print(&disassemble(&program).unwrap(), Syntax::Dialect).unwrap();
    let text = disasm();
    println!("an Odin stream of {:.2} MB, best of {RUNS} runs", stream.len() as f64 / 1e6);
    time("load the stream", || load(&stream).unwrap());
    time("load the asset", || load(asset.as_bytes()).unwrap());
    time("write the asset", || write_asset(&program, "Large").unwrap());
    time("disassemble", disasm);
    time("assemble the text", || assemble_text(&text, Syntax::Dialect).unwrap());
}

/// Like UdonSharp's output, it is mostly named slots.
fn large_program() -> Program {
    let mut assembly = Assembly::default();
    for index in 0..VARIABLES {
        let values = [index.into(), Value::string(index.to_string()), Value::Vector3([1.0; 3])];
        let value = values[index as usize % values.len()].clone();
        let name = Name::Symbol(format!("__intnl_{}_{index}", value.ty().mangled()));
        let slot = assembly.add_variable(name, value.ty(), Init::Value(value));
        assembly.code.extend([Item::push(slot), Item::push(slot), Item::COPY]);
    }
    assemble(&assembly).unwrap().program
}

fn time<T>(task: &str, run: impl Fn() -> T) {
    let once = |_| {
        let start = Instant::now();
        black_box(run());
        start.elapsed()
    };
    println!("{task:20}{:8.1?}", (0..RUNS).map(once).min().unwrap());
}
