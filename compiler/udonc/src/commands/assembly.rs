//! `udonc asm` and `udonc disasm`.

use std::path::PathBuf;

use clap::Args;
use udonc_asm::Syntax;

use super::output::{Destination, Format};
use super::{Verdict, console};
use crate::error::{Error, Result};
use crate::files;
use crate::load::{assemble, read_program};

#[derive(Args)]
pub(super) struct Asm {
    /// A `.uasm` file
    file: PathBuf,
    /// A folder, or a file that ends in `.asset` or `.odin` [default: build]
    #[arg(short, long = "output", value_name = "OUT")]
    out: Option<PathBuf>,
    /// Take only what VRChat's own assembler takes
    #[arg(long)]
    strict: bool,
}

#[derive(Args)]
pub(super) struct Disasm {
    /// An asset, or an Odin stream that may be gzipped
    file: PathBuf,
}

impl Asm {
    pub(super) fn execute(self) -> Result<Verdict> {
        let destination = Destination::new(self.out.as_deref(), None)?;
        if !matches!(destination.format, Format::Asset | Format::Odin) {
            return Err(Error::usage("`asm` writes only `.asset` and `.odin` files"));
        }
        let syntax = if self.strict { Syntax::Strict } else { Syntax::Dialect };
        let (mut report, program) = assemble(&self.file, syntax)?;
        if let Some(program) = &program {
            destination.warn_of_losses(&self.file, program, &mut report);
        }
        console::report(&report);
        let Some(program) = program else { return Ok(Verdict::Failure) };
        let bytes = destination.serialize(&self.file, &program)?;
        files::write(&destination.path_for(&self.file), &bytes)?;
        Ok(Verdict::Success)
    }
}

impl Disasm {
    pub(super) fn execute(self) -> Result<Verdict> {
        let text = udonc_asm::disassemble(&read_program(&self.file)?)
            .and_then(|assembly| udonc_asm::print(&assembly, Syntax::Dialect));
        console::out(text.map_err(|error| Error::in_file(&self.file, error))?);
        Ok(Verdict::Success)
    }
}
