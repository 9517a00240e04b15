//! The attributes that there are, and where each has an effect.

use super::sites::Site::{self, *};

pub(super) struct Placement {
    names: &'static [&'static str],
    pub sites: &'static [Site],
    /// Ends the sentence "`#[name]` goes …".
    pub goes: &'static str,
    pub code: &'static str,
}

/// Ours that may stand anywhere, then Rust's that change no result and are ignored.
const UNPLACED: &[&str] = &[
    "allow",
    "cfg",
    "expect",
    "cold",
    "deny",
    "deprecated",
    "doc",
    "forbid",
    "must_use",
    "non_exhaustive",
    "repr",
    "track_caller",
    "warn",
];

const PLACED: &[Placement] = &[
    Placement {
        names: &["sync"],
        sites: &[PublicField, PrivateField, File],
        goes: "on a behaviour's field",
        code: "E0320",
    },
    Placement {
        names: &["network"],
        // Whether a free function can be called from outside is judged with the behaviour.
        sites: &[PublicFunction, PrivateFunction, TraitFunction, Foreign],
        goes: "on a behaviour's `pub fn`, or on a function where its trait declares it",
        code: "E0324",
    },
    Placement { names: &["derive"], sites: &[Type], goes: "on a struct or an enum", code: "E0307" },
    Placement { names: &["default"], sites: &[Variant], goes: "on a variant", code: "E0113" },
    Placement {
        names: &["update_order"],
        sites: &[File],
        goes: "at the top of the file, as `#![update_order(-1)]`",
        code: "E0113",
    },
    Placement {
        names: &["export_name"],
        sites: &[PublicFunction, TraitFunction, ExportedValue, Foreign],
        goes: "on a `pub fn`, its parameters or its result, or in an `extern behaviour`",
        code: "E0113",
    },
    Placement { names: &["hide"], sites: &[PublicField], goes: "on a `pub let`", code: "E0113" },
    Placement {
        names: &["header", "range", "renamed_from"],
        sites: &[PublicField, Member],
        goes: "on what the inspector shows: a `pub let`, or a member of a struct",
        code: "E0113",
    },
    Placement {
        names: &["inline"],
        sites: &[PublicFunction, PrivateFunction, TraitFunction, Method, Handler],
        goes: "on a function",
        code: "E0113",
    },
    Placement {
        names: &["test", "should_panic"],
        sites: &[PublicFunction, PrivateFunction],
        goes: "on a function that is in no `impl` or trait",
        code: "E0113",
    },
    Placement {
        names: &[
            "array",
            "field",
            "guarded",
            "host",
            "may_fail",
            "name",
            "no_array",
            "owner",
            "property",
            "pure",
            "reading_writes",
            "reads",
            "reenters",
            "signature",
            "writes",
        ],
        sites: &[Host],
        goes: "on an `extern` declaration of the host's types or members",
        code: "E0113",
    },
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    PLACED.iter().flat_map(|placement| placement.names).chain(UNPLACED).copied()
}

pub(super) fn placement(name: &str) -> Option<&'static Placement> {
    PLACED.iter().find(|placement| placement.names.contains(&name))
}
