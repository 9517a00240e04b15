//! Facts about a function or a module. Each describes the IR as it was when it was computed.

mod alias;
mod call_graph;
mod cfg;
mod facts;
mod heat;
mod loops;
mod summary;
mod uses;

pub(crate) use alias::{Aliases, Clobbers, Place};
pub use call_graph::CallGraph;
pub use cfg::Cfg;
pub(crate) use cfg::reverse_postorder;
pub(crate) use facts::{Condition, Facts, Order, Walk, edges};
pub(crate) use heat::{Heat, block_size, cold_blocks, function_size, limit_for};
pub use loops::{Loop, LoopId, Loops};
pub(crate) use summary::Summaries;
pub(crate) use uses::{Definitions, UseCounts};
