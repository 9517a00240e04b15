//! What is written, and where.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use udonc_program::Program;
use udonc_syntax::Diagnostic;

use crate::error::{Error, Result};
use crate::files::{has_extension, stem};
use crate::report::Report;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// The Unity asset that VRChat loads
    Asset,
    /// The serialized program alone
    Odin,
    /// Text for VRChat's own assembler
    Uasm,
    /// The compiler's intermediate form
    Ir,
}

pub(super) struct Destination {
    pub(super) format: Format,
    path: PathBuf,
    pub(super) is_file: bool,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Format::Asset => "asset",
            Format::Odin => "odin",
            Format::Uasm => "uasm",
            Format::Ir => "ir",
        }
    }
}

impl Destination {
    /// `out` is a file if its extension names a format, and a folder otherwise.
    pub(super) fn new(out: Option<&Path>, format: Option<Format>) -> Result<Destination> {
        let path = out.unwrap_or(Path::new("build")).to_owned();
        let implied =
            Format::value_variants().iter().find(|it| has_extension(&path, it.extension()));
        let implied = implied.copied().filter(|_| !path.is_dir());
        match (implied, format) {
            (Some(implied), Some(format)) if implied != format => Err(Error::usage(format!(
                "`--emit {}` does not go with the name `{}`",
                format.extension(),
                path.display()
            ))),
            (None, _) if path.is_file() || has_extension(&path, "ud") => {
                let message =
                    format!("`{}` is neither a folder nor named for a format", path.display());
                let hint = "end the name in `.asset`, `.odin`, `.uasm` or `.ir`";
                Err(Error::usage(message).with_hint(hint))
            }
            _ => {
                let format = implied.or(format).unwrap_or(Format::Asset);
                Ok(Destination { format, path, is_file: implied.is_some() })
            }
        }
    }

    pub(super) fn path_for(&self, input: &Path) -> PathBuf {
        match self.is_file {
            true => self.path.clone(),
            false => self.path.join(format!("{}.{}", stem(input), self.format.extension())),
        }
    }

    /// An asset has two lists beside its Odin stream.
    pub(super) fn warn_of_losses(&self, input: &Path, program: &Program, report: &mut Report) {
        let events: Vec<_> = program.network_events.iter().map(|it| it.name.as_str()).collect();
        let lost = match (&events[..], &program.unity_objects[..]) {
            _ if self.format != Format::Odin => return,
            ([], []) => return,
            ([], _) => "references to Unity objects".to_owned(),
            _ => format!("the network metadata of `{}`", events.join("`, `")),
        };
        let start = report.start_of(input);
        let message = format!("an `.odin` file cannot hold {lost}");
        let warning = Diagnostic::warning("W0601", start, message);
        report.diagnostics.push(warning.with_hint("write an `.asset`"));
    }

    /// The program as an Odin stream or as an asset. Unity wants an asset named as its file is.
    pub(super) fn serialize(&self, input: &Path, program: &Program) -> Result<Vec<u8>> {
        let bytes = match self.format {
            Format::Odin => udonc_odin::write_odin(program),
            _ => udonc_odin::write_asset(program, &stem(&self.path_for(input)))
                .map(String::into_bytes),
        };
        bytes.map_err(|error| Error::in_file(input, error))
    }
}
