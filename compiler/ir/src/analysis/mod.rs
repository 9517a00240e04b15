//! Facts about a function or a module. Each describes the IR as it was when it was computed.

mod call_graph;
mod cfg;
mod loops;

pub use call_graph::CallGraph;
pub use cfg::Cfg;
pub use loops::{Loop, LoopId, Loops};
