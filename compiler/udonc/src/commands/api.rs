//! `udonc api`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use udonc_sema::IMPORTED_API;

use super::{Verdict, console};
use crate::api::{self, BEHAVIOUR_HEADER, Catalog, Declarations};
use crate::error::{Error, Result};
use crate::files::{self, Modules, has_extension};
use crate::load::read_program;

/// Stands for any source in the current folder.
const HERE: &str = "here.ud";

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, arg_required_else_help = true)]
pub(super) struct Api {
    #[command(subcommand)]
    action: Option<Action>,
    /// A type, member or event, by our name or Unity's: `Transform`, `GameObject.SetActive`
    query: Option<String>,
    /// List the signature of every extern that is declared
    #[arg(long, conflicts_with = "query")]
    externs: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Declare all of a catalog in this project, or describe a compiled program
    Import {
        /// A catalog (`.json`, `.json.xz`) or a program (`.asset`, `.odin`)
        file: PathBuf,
        /// The file for a program's declaration [default: named after the program]
        #[arg(short, long = "output", value_name = "OUT")]
        out: Option<PathBuf>,
    },
}

impl Api {
    pub(super) fn execute(self) -> Result<Verdict> {
        match self.action {
            None => look_up(self.query.as_deref())?,
            Some(Action::Import { file, out }) if !is_catalog(&file) => import_program(&file, out)?,
            Some(Action::Import { file, out: None }) => import_catalog(&file)?,
            Some(Action::Import { .. }) => {
                return Err(Error::usage(format!("a catalog always goes to `{IMPORTED_API}`")));
            }
        }
        Ok(Verdict::Success)
    }
}

fn is_catalog(file: &Path) -> bool {
    has_extension(file, "json") || has_extension(file, "xz")
}

fn look_up(query: Option<&str>) -> Result<()> {
    let declarations = Declarations::around(Path::new(HERE));
    let text = match query {
        Some(query) => api::search(&declarations.api, query),
        None => Ok(api::externs(&declarations.api).into_iter().map(|name| name + "\n").collect()),
    };
    declarations.check()?;
    console::out(text?);
    Ok(())
}

fn import_catalog(file: &Path) -> Result<()> {
    let catalog = Catalog::read(file)?;
    let project = Modules::around(Path::new(HERE)).project_root.ok_or_else(|| {
        Error::new("a catalog is imported into a project, and this folder is not in one")
            .with_hint("put an empty `udonc.toml` in the project's top folder")
    })?;
    let imported = api::import(&catalog, &Declarations::built_in().api);
    let out = project.join(IMPORTED_API);
    files::write(&out, imported.source.as_bytes())?;
    for name in &catalog.unusable {
        console::err(format!(
            "warning: `{name}` is left out, as its parameters do not fit its name\n"
        ));
    }
    console::out(format!(
        "{}: {} more types and {} more externs\n",
        out.display(),
        imported.types,
        imported.externs
    ));
    Ok(())
}

fn import_program(file: &Path, out: Option<PathBuf>) -> Result<()> {
    let (program, declarations) = (read_program(file)?, Declarations::around(Path::new(HERE)));
    let declared = api::declare_behaviour(&program, &files::stem(file), &declarations.api);
    declarations.check()?;
    let out = out.unwrap_or_else(|| format!("{}.ud", declared.module).into());
    if out.is_file() && !files::read(&out)?.starts_with(BEHAVIOUR_HEADER.trim_end().as_bytes()) {
        let error = Error::in_file(&out, "this file is already there, and no import made it");
        return Err(error.with_hint("choose another with `-o`"));
    }
    files::write(&out, declared.source.as_bytes())?;
    console::out(format!("{}\n", out.display()));
    Ok(())
}
