//! The SSA form of udonc, with its analyses and passes.
