//! The host's API: searching it, adding to it, and telling the simulator of it.

mod behaviour;
mod catalog;
mod import;
mod members;
mod names;
mod routines;
mod search;
mod show;
mod simulated;

use std::path::Path;

use udonc_sema::HostApi;
use udonc_syntax::SourceMap;

pub(crate) use self::behaviour::{BEHAVIOUR_HEADER, declare_behaviour};
pub(crate) use self::catalog::Catalog;
pub(crate) use self::import::import;
pub(crate) use self::search::{externs, search};
pub use self::simulated::DeclaredApi;
use crate::error::{Error, Result};
use crate::files::Modules;

/// The declarations that some source would see, with the files that they are in.
pub(crate) struct Declarations {
    pub(crate) api: HostApi,
    sources: SourceMap,
    /// An imported file that is there but cannot be read.
    unreadable: Option<Error>,
}

impl Declarations {
    pub(crate) fn built_in() -> Declarations {
        Declarations::load(Modules::default())
    }

    /// With what the project around `file` has imported.
    pub(crate) fn around(file: &Path) -> Declarations {
        Declarations::load(Modules::around(file))
    }

    fn load(mut modules: Modules) -> Declarations {
        let mut sources = SourceMap::new();
        let api = HostApi::load(&mut sources, &mut modules);
        Declarations { api, sources, unreadable: modules.error }
    }

    /// Fails if anything that has been read so far is damaged, as only an imported file can be.
    pub(crate) fn check(self) -> Result<()> {
        let damage = self.api.take_errors().into_iter().next().map(|first| {
            Error::new(format!("{}: {}", self.sources.location(first.primary.span), first.message))
        });
        let error = self.unreadable.or(damage);
        error.map_or(Ok(()), |error| Err(error.with_hint("run `udonc api import` again")))
    }
}
