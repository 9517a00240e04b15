//! Wording that many errors share: near misses, and what to write for a name from elsewhere.

use std::borrow::{Borrow, Cow};

use smol_str::SmolStr;
use udonc_syntax::ast::Name;
use udonc_syntax::{Diagnostic, Span};
use unicode_normalization::UnicodeNormalization;

use crate::case;

/// No near miss is sought for a longer name, since the distance takes quadratic time.
const MAX_LENGTH: usize = 100;

/// Rust that is left out, and what to write instead.
const LEFT_OUT: &[(&[&str], &str)] = &[
    (
        &["Rc", "Arc", "Weak", "rc"],
        "values are copied, not shared: keep them in a `Vec` and pass indexes",
    ),
    (
        &["RefCell", "Cell", "OnceCell", "cell"],
        "keep changing state in a field, or pass it as `&mut`",
    ),
    (
        &["Mutex", "RwLock", "thread", "mpsc", "atomic"],
        "Udon has one thread: keep shared state in a field",
    ),
    (&["BTreeMap"], "use a `HashMap`, and sort its keys where the order matters"),
    (&["BTreeSet"], "use a `HashSet`, or a sorted `Vec`"),
    (&["LinkedList"], "use a `VecDeque`"),
    (&["Cow"], "use `String` or `Vec`: a copy is made only where one is needed"),
    (&["i128", "u128"], "the widest integers are `i64` and `u64`"),
    (&["ptr"], "values have no address: compare indexes, or the values themselves"),
    (&["Drop"], "nothing runs when a value goes away: call a method of your own"),
    (&["Deref", "DerefMut"], "name the inner field, or write a method that gives it"),
];

/// C#'s names for types, with ours.
const CSHARP_TYPES: &[(&str, &str)] = &[
    ("int", "i32"),
    ("uint", "u32"),
    ("long", "i64"),
    ("ulong", "u64"),
    ("short", "i16"),
    ("ushort", "u16"),
    ("byte", "u8"),
    ("sbyte", "i8"),
    ("float", "f32"),
    ("double", "f64"),
    ("string", "String"),
    ("object", "Any"),
    ("void", "()"),
    ("List", "Vec"),
    ("Dictionary", "HashMap"),
    ("Queue", "VecDeque"),
    ("VRCPlayerApi", "Player"),
];

/// C#'s names for members, with ours.
const CSHARP_MEMBERS: &[(&str, &str)] = &[
    ("Length", "len"),
    ("length", "len"),
    ("Count", "len"),
    ("size", "len"),
    ("Add", "push"),
    ("add", "push"),
    ("RemoveAt", "remove"),
    ("ToLower", "to_lowercase"),
    ("ToUpper", "to_uppercase"),
];

/// What C# calls the types and members that are called `name` here.
pub(crate) fn csharp_names(name: &str) -> impl Iterator<Item = &'static str> {
    let pairs = CSHARP_TYPES.iter().chain(CSHARP_MEMBERS);
    pairs.filter(move |(_, ours)| *ours == name).map(|&(theirs, _)| theirs)
}

/// The error for an unknown name that means something in Rust or C#.
pub(crate) fn foreign_name(name: &Name) -> Option<Diagnostic> {
    if let Some((_, hint)) = LEFT_OUT.iter().find(|(names, _)| names.contains(&name.as_str())) {
        return Some(left_out(&format!("`{name}`"), name.span, hint));
    }
    let (error, ours) = match name.as_str() {
        "null" => {
            let error = Diagnostic::error("E0101", name.span, "there is no `null`");
            (error.with_hint("a value that may be missing is an `Option`: write `None`"), "None")
        }
        "gameObject" | "game_object" | "transform" => {
            let ours = format!("this.{}", case::snake_case(name.as_str()));
            let error =
                Diagnostic::error("E0101", name.span, format!("cannot find value `{name}`"));
            return Some(error.with_hint(format!("write `{ours}`")).with_fix(name.span, ours));
        }
        text => {
            let &(_, ours) = CSHARP_TYPES.iter().find(|(theirs, _)| *theirs == text)?;
            let error = Diagnostic::error("E0101", name.span, format!("cannot find `{name}`"));
            (error.with_hint(format!("C#'s `{name}` is `{ours}` here")), ours)
        }
    };
    Some(error.with_fix(name.span, ours))
}

pub(crate) fn left_out(what: &str, span: Span, instead: &str) -> Diagnostic {
    Diagnostic::error("E0106", span, format!("`.ud` has no {what}")).with_hint(instead)
}

pub(crate) fn not_yet(what: &str, span: Span) -> Diagnostic {
    Diagnostic::error("E0107", span, format!("{what} is not supported yet"))
}

/// `#[cfg(test)]` removes nothing: an item stays out of a build by not being used there.
pub(crate) fn cfg_in_a_build(span: Span) -> Diagnostic {
    Diagnostic::error("E0113", span, "`#[cfg(test)]` cannot keep this out of a build")
        .with_hint("it may mark a module, or an item that nothing but tests uses")
}

pub(crate) fn duplicate(name: &str, first: Span, second: Span) -> Diagnostic {
    Diagnostic::error("E0103", second, format!("`{name}` is defined more than once"))
        .with_secondary(first, "first defined here")
}

/// Adds the candidate that `name` was probably meant to be, if any is close.
pub(crate) fn suggest(
    error: Diagnostic,
    name: &Name,
    candidates: impl IntoIterator<Item = SmolStr>,
) -> Diagnostic {
    match nearest(name.as_str(), candidates) {
        Some(near)
            if near.is_ascii() && name.as_str().contains(|it| ('！'..='～').contains(&it)) =>
        {
            let hint = format!("this has full-width characters: did you mean `{near}`?");
            error.with_hint(hint).with_fix(name.span, near)
        }
        Some(near) => error.with_hint(format!("did you mean `{near}`?")).with_fix(name.span, near),
        None => error,
    }
}

pub(crate) fn nearest(
    name: &str,
    candidates: impl IntoIterator<Item = SmolStr>,
) -> Option<SmolStr> {
    // Ignoring case and underscores makes Unity's `SetActive` an exact match for `set_active`.
    let fold = |name: &str| {
        let name = if name.is_ascii() { name.into() } else { Cow::Owned(name.nfkc().collect()) };
        name.replace('_', "").to_lowercase()
    };
    let folded = fold(name);
    let limit = folded.chars().count() / 3;
    let distance = |candidate: &str| {
        if CSHARP_MEMBERS.contains(&(name, candidate)) {
            return Some(0);
        }
        let candidate = fold(candidate);
        let is_in_reach =
            candidate.len().abs_diff(folded.len()) <= limit && folded.len() < MAX_LENGTH;
        is_in_reach.then(|| strsim::osa_distance(&folded, &candidate)).filter(|&d| d <= limit)
    };
    let others = candidates.into_iter().filter(|candidate| candidate != name);
    let scored = others.filter_map(|candidate| Some((distance(&candidate)?, candidate)));
    scored.min().map(|(_, candidate)| candidate)
}

/// `1 argument`, `2 arguments`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `` `a`, `b` and `c` ``.
pub(crate) fn list(names: &[impl Borrow<str>]) -> String {
    match names {
        [] => String::new(),
        [only] => format!("`{}`", only.borrow()),
        [rest @ .., last] => format!("`{}` and `{}`", rest.join("`, `"), last.borrow()),
    }
}
