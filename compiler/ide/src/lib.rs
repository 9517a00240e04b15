//! What an editor asks about `.ud` programs.
//!
//! This crate knows no protocol and touches no file: text comes from a [`Workspace`]. Nothing is
//! incremental. A [`Snapshot`] checks a file afresh, and serves until something that it read changes.

mod completion;
mod formatting;
mod hover;
mod navigation;
mod outline;
mod position;
mod problems;
mod rename;
mod signature_help;
mod snapshot;
mod words;
mod workspace;

pub use completion::{Completion, CompletionKind, Completions, Trigger, completions};
pub use formatting::format;
pub use hover::Hover;
pub use navigation::Reference;
pub use outline::{OutlineItem, outline};
pub use position::{Edit, File, Lines, Location, Position, Range};
pub use problems::{Note, Problem, QuickFix};
pub use rename::{FileEdits, Refusal, Renaming};
pub use signature_help::{Overload, SignatureHelp};
pub use snapshot::Snapshot;
pub use udonc_sema::editor::SymbolKind;
pub use words::resembles;
pub use workspace::{Contents, Workspace, folder_of};
