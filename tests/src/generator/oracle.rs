//! What programs print when `rustc` compiles them.

use std::fmt::Write;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::markup::{Language, render};
use super::{Outcome, Program};

const FINISHED: &str = "@finished\n";
const HALTED: &str = "@halted\n";
const FLAGS: &str = "--edition=2024 --cap-lints=allow -Coverflow-checks=off -Cdebug-assertions=off \
                     -Ccodegen-units=1 -Cstrip=debuginfo";

/// `rustc`, with a folder in which its answers are kept if there is one.
pub struct Oracle {
    pub cache: Option<PathBuf>,
}

impl Oracle {
    /// Runs the programs as the modules of one crate, and gives an outcome for each. The error is
    /// what `rustc` said.
    pub fn run(&self, programs: &[Program]) -> Result<Vec<Outcome>, String> {
        let outcomes = outcomes(&self.output_of(&batch(programs))?);
        if outcomes.len() != programs.len() {
            return Err(format!("only {} of {} programs ran", outcomes.len(), programs.len()));
        }
        Ok(outcomes)
    }

    fn output_of(&self, source: &str) -> Result<String, String> {
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        let kept =
            self.cache.as_ref().map(|folder| folder.join(format!("{:016x}", hasher.finish())));
        if let Some(output) = kept.as_ref().and_then(|path| fs::read_to_string(path).ok()) {
            return Ok(output);
        }
        let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
        let output = compile_and_run(source, folder.path())?;
        if let Some(path) = kept {
            // A rename leaves no half-written answer behind if the run is stopped.
            let draft = path.with_extension("part");
            fs::write(&draft, &output)
                .and_then(|()| fs::rename(&draft, &path))
                .map_err(|error| format!("{}: {error}", path.display()))?;
        }
        Ok(output)
    }
}

/// Programs of one family share a module of definitions.
fn batch(programs: &[Program]) -> String {
    let (mut modules, mut mains) = (String::new(), String::new());
    for (family, members) in programs.chunk_by(|a, b| a.definitions == b.definitions).enumerate() {
        let definitions = render(&members[0].definitions, Language::Rust);
        let _ = writeln!(modules, "mod family{family} {{\n{definitions}");
        for (number, program) in members.iter().enumerate() {
            let code = render(&program.code, Language::Rust).replace("fn main()", "pub fn main()");
            let _ = writeln!(modules, "pub mod program{number} {{\nuse super::*;\n{code}}}");
            let _ = write!(mains, "family{family}::program{number}::main as fn(), ");
        }
        modules += "}\n";
    }
    format!(
        "{modules}fn main() {{
            std::panic::set_hook(Box::new(|_| {{}}));
            for program in [{mains}] {{
                let finished = std::panic::catch_unwind(program).is_ok();
                print!(\"{{}}\", if finished {{ {FINISHED:?} }} else {{ {HALTED:?} }});
            }}
        }}"
    )
}

fn compile_and_run(source: &str, folder: &Path) -> Result<String, String> {
    let (input, program) = (folder.join("batch.rs"), folder.join("batch.exe"));
    fs::write(&input, source).map_err(|error| format!("{}: {error}", input.display()))?;
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    output(Command::new(rustc).args(FLAGS.split(' ')).arg(&input).arg("-o").arg(&program))?;
    output(&mut Command::new(program))
}

fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr))),
    }
}

fn outcomes(output: &str) -> Vec<Outcome> {
    let (mut all, mut log) = (Vec::new(), String::new());
    for line in output.split_inclusive('\n') {
        match line {
            FINISHED | HALTED => {
                all.push(Outcome { log: std::mem::take(&mut log), halted: line == HALTED });
            }
            _ => log += line,
        }
    }
    all
}
