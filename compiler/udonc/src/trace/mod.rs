//! The way back from a halt in the real game to its source.
//!
//! No map is kept from the build. The source is compiled again, and believed only if it gives the
//! program whose [`Stamp`] is in the log.

mod log;

use std::path::Path;

use rustc_hash::FxHashMap;
use udonc_codegen::{Emitted, Target};
use udonc_program::{Instruction, Opcode};
use udonc_syntax::SourceMap;

use self::log::LoggedHalt;
pub(crate) use self::log::halts;
use crate::compile::{Options, compile};
use crate::error::{Error, Result};
use crate::files::{self, Input, display_path};
use crate::halt;
use crate::stamp::Stamp;

/// How many instructions are followed from a jump, to find one that has a place.
const LOOKAHEAD: usize = 200;

pub(crate) struct Tracer {
    inputs: Vec<Input>,
    builds: FxHashMap<Stamp, Result<Build>>,
}

struct Build {
    emitted: Emitted,
    sources: SourceMap,
}

impl Tracer {
    pub(crate) fn new(inputs: Vec<Input>) -> Tracer {
        Tracer { inputs, builds: FxHashMap::default() }
    }

    /// The cause, and a line for each call that led to it.
    pub(crate) fn trace(&mut self, halt: &LoggedHalt) -> Result<String> {
        let (Some(pc), Some(stamp)) = (halt.pc, halt.stamp()) else {
            return Err(untraceable(halt));
        };
        let build =
            self.builds.entry(stamp.clone()).or_insert_with(|| rebuild(&stamp, &self.inputs));
        let Build { emitted, sources } = build.as_ref().map_err(Error::clone)?;

        let cause = match emitted.debug.reason(pc) {
            Some(udonc_ir::HaltReason::Panic) if let Some(words) = &halt.last_words => {
                words.clone()
            }
            Some(reason) => halt::explain(reason).to_owned(),
            None => exception(halt),
        };
        let calls_at = |pc, stack: &[u32]| halt::calls(pc, stack, &emitted.debug, sources);
        let calls = if has_place(emitted, pc) {
            calls_at(pc, &halt.stack)
        } else if let Some((near, pushed)) = nearest_place(emitted, pc) {
            calls_at(near, &[&halt.stack[..], &pushed].concat()).replacen("  at ", "  near ", 1)
        } else {
            format!("  at address {pc}, which has no line\n{}", calls_at(pc, &halt.stack))
        };
        Ok(format!("`{}` halted: {cause}\n{calls}", stamp.behaviour))
    }
}

fn exception(halt: &LoggedHalt) -> String {
    let message = halt.message.trim_end_matches('.');
    match &halt.failed_extern {
        Some(name) => format!("{message}, in `{name}`"),
        None if message.is_empty() => "the VM stopped".to_owned(),
        None => message.to_owned(),
    }
}

fn untraceable(halt: &LoggedHalt) -> Error {
    let (problem, hint) = match (halt.pc, &halt.first_slot) {
        (None, _) => (
            "the log does not say where",
            "start VRChat with `--enable-udon-debug-logging`, and make it halt again",
        ),
        (_, None) => (
            "the log is cut off before it names the build",
            "give the whole of the log, with its `Heap Dump`",
        ),
        _ => ("udonc did not build it", "it may be an UdonSharp or a graph program"),
    };
    let cause = match &halt.last_words {
        Some(words) if halt.pc.is_none() => format!("{}; before that: {words}", exception(halt)),
        _ => exception(halt),
    };
    Error::new(format!("a behaviour halted ({cause}), but {problem}")).with_hint(hint)
}

fn rebuild(stamp: &Stamp, inputs: &[Input]) -> Result<Build> {
    let name = &stamp.behaviour;
    let paths = inputs.iter().map(|input| input.path.as_path());
    let candidates: Vec<_> =
        paths.filter(|path| udonc_sema::type_name(&display_path(path)) == *name).collect();
    if candidates.is_empty() {
        return Err(Error::new(format!(
            "`{name}` halted, but none of these sources has that name"
        ))
        .with_hint("give its file, or a folder above that, after the log"));
    }
    if let Some(build) = candidates.iter().find_map(|path| matching_build(stamp, path)) {
        return Ok(build);
    }
    let files: Vec<_> = candidates.iter().map(|path| format!("`{}`", path.display())).collect();
    let message = format!("`{name}` halted, but its build differs from {}", files.join(" and "));
    Err(Error::new(message).with_hint(match stamp.version.as_str() {
        env!("CARGO_PKG_VERSION") => {
            "go back to the sources that the world was built from".to_owned()
        }
        version => {
            format!("udonc {version} built it: trace with that, and the sources of the time")
        }
    }))
}

/// Tries each way that `udonc build` can compile a file. One that no longer compiles has changed.
fn matching_build(stamp: &Stamp, path: &Path) -> Option<Build> {
    let text = files::read_text(path).ok()?;
    let ways = [Target::Binary, Target::Text].map(|it| [(it, true), (it, false)]).concat();
    ways.into_iter().find_map(|(target, optimise)| {
        let compilation = compile(path, &text, Options { optimise, target, verify: false }).ok()?;
        let emitted = compilation.built?.emitted;
        let build = Build { emitted, sources: compilation.report.sources };
        Stamp::of(&build.emitted.program)?.is_same_build(stamp).then_some(build)
    })
}

fn has_place(emitted: &Emitted, pc: u32) -> bool {
    emitted.debug.frames(pc, &[]).next().is_some()
}

/// Only externs have a place, but the time limit also strikes at a jump. This finds the extern that
/// gave a branch its condition, or else the next one to run, with what is pushed on the way there.
fn nearest_place(emitted: &Emitted, mut pc: u32) -> Option<(u32, Vec<u32>)> {
    let (code, mut pushed) = (&emitted.program.code, Vec::new());
    let condition = pc.wrapping_sub(Opcode::Extern.size() + Opcode::Push.size());
    if Instruction::at(code, pc).ok()?.opcode == Opcode::JumpIfFalse
        && has_place(emitted, condition)
    {
        return Some((condition, pushed));
    }
    for _ in 0..LOOKAHEAD {
        let Instruction { opcode, operand } = Instruction::at(code, pc).ok()?;
        match opcode {
            _ if has_place(emitted, pc) => return Some((pc, pushed)),
            Opcode::JumpIndirect => return None,
            Opcode::Push => pushed.push(operand),
            _ => {}
        }
        pc = if opcode == Opcode::Jump { operand } else { pc + opcode.size() };
    }
    None
}
