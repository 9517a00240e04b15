//! What a call to an extern may do besides giving its result.

/// What an optimiser may assume about a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effects {
    pub reach: Reach,
    pub failure: Failure,
}

/// What state a call touches. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reach {
    /// The result depends on the arguments alone.
    Pure,
    Reads,
    Writes,
    /// It may run the calling behaviour's code again, or read and set its variables.
    Reenters,
}

/// Whether a call can halt the behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Failure {
    Never,
    /// Only on arguments that the code before the call rules out. The call may be dropped if its
    /// result is unused, but not moved above a branch.
    Guarded,
    Possible,
}

impl Effects {
    pub const PURE: Effects = Effects { reach: Reach::Pure, failure: Failure::Never };
    pub const UNKNOWN: Effects = Effects { reach: Reach::Reenters, failure: Failure::Possible };
}
