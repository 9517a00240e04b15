//! `udonc lsp`.

use clap::Args;

use super::Verdict;
use crate::error::Result;

#[derive(Args)]
pub(super) struct Lsp {
    /// Changes nothing; some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub(super) fn execute(self) -> Result<Verdict> {
        Ok(Verdict::of(crate::lsp::serve() == crate::lsp::Ending::Orderly))
    }
}
