//! `udonc unity`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{Optimisation, Verdict, console};
use crate::error::Result;
use crate::unity;

#[derive(Args)]
pub(super) struct Unity {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Put udonc's package into a Unity project, or bring it up to date
    Install {
        /// The folder that holds `Assets`
        project: PathBuf,
    },
    /// Compile a file, and print the JSON that the package stores for it
    Describe {
        /// A `.ud` file
        file: PathBuf,
        #[command(flatten)]
        optimisation: Optimisation,
    },
}

impl Unity {
    pub(super) fn execute(self) -> Result<Verdict> {
        match self.action {
            Action::Install { project } => {
                let installed = unity::install(&project)?;
                if !installed.has_sdk {
                    console::err(
                        "warning: the package needs VRChat's Worlds SDK, which this project lacks\n  \
                         help: add `VRChat SDK - Worlds` to it in the Creator Companion\n",
                    );
                }
                console::out(format!("{}\n", installed.folder.display()));
                Ok(Verdict::Success)
            }
            Action::Describe { file, optimisation } => {
                let description = unity::describe(&file, optimisation.options());
                console::out(format!("{:#}\n", description.json));
                Ok(Verdict::of(!description.has_errors))
            }
        }
    }
}
