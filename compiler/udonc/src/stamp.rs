//! The text in a program's first heap slot, by which a log of its halt names the build.

use std::fmt;

use udonc_asm::Init;
use udonc_codegen::{BUILD_SYMBOL, Emitted};
use udonc_program::{Array, Program, Type, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp {
    /// udonc's.
    pub(crate) version: String,
    pub(crate) behaviour: String,
    fingerprint: u64,
}

impl Stamp {
    pub(crate) fn parse(text: &str) -> Option<Stamp> {
        let (version, rest) = text.strip_prefix("udonc ")?.split_once(' ')?;
        let (behaviour, digits) = rest.rsplit_once(' ').filter(|(_, digits)| digits.len() == 16)?;
        let fingerprint = u64::from_str_radix(digits, 16).ok()?;
        Some(Stamp { version: version.to_owned(), behaviour: behaviour.to_owned(), fingerprint })
    }

    pub(crate) fn of(program: &Program) -> Option<Stamp> {
        Stamp::parse(&text_of(program)?.1)
    }

    /// Two versions of udonc that make the same program have made the same build.
    pub(crate) fn is_same_build(&self, other: &Stamp) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "udonc {} {} {:016x}", self.version, self.behaviour, self.fingerprint)
    }
}

/// Completes the slot, which so far holds the behaviour's name. A library has none.
pub(crate) fn apply(emitted: &mut Emitted) {
    let Some((address, behaviour)) = text_of(&emitted.program) else { return };
    let (version, fingerprint) = (env!("CARGO_PKG_VERSION").into(), fingerprint(&emitted.program));
    let text = Value::string(Stamp { version, behaviour, fingerprint }.to_string().as_str());
    emitted.assembly.variables[address as usize].init = Init::Value(text.clone());
    emitted.program.heap.slots.entry(address).and_modify(|slot| slot.value = text);
}

fn text_of(program: &Program) -> Option<(u32, String)> {
    let address = program.symbols.get(BUILD_SYMBOL)?.address;
    let Value::String(text) = &program.heap.slots.get(&address)?.value else { return None };
    Some((address, text.to_string()))
}

/// FNV-1a, which is the same on every machine.
fn fingerprint(program: &Program) -> u64 {
    let mut program = program.clone();
    program.heap.slots.values_mut().for_each(|slot| slot.value = without_places(&slot.value));
    // A program that cannot be serialized is refused before it can run.
    let bytes = udonc_odin::write_odin(&program).unwrap_or(program.code);
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// A panic's message has its place, which depends on the folder that udonc ran in.
fn without_places(value: &Value) -> Value {
    match value {
        Value::String(text) if text.to_string().to_lowercase().contains(".ud:") => Value::Null,
        Value::Array(array) if *array.element_type() == Type::String => Value::Array(
            Array::from_values(&Type::String, array.iter().map(|it| without_places(&it))),
        ),
        _ => value.clone(),
    }
}
