//! Writes `std::tuple`. The language has no macros, and each length needs its own impls.

const LONGEST: usize = 12;
const PARAMETERS: [&str; LONGEST] = ["A", "B", "C", "D", "E", "F", "G", "I", "J", "K", "L", "M"];

const HEADER: &str = "\
//! Tuples of up to twelve members are compared, hashed and printed member by member.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::hash::{Hash, Hasher};
";

pub(crate) fn source() -> String {
    (0..=LONGEST).map(impls).fold(HEADER.to_owned(), |text, more| text + &more)
}

fn impls(len: usize) -> String {
    // `template` once for each member, with `#` standing for its position.
    let each = |template: &str, len: usize| -> String {
        (0..len).map(|index| template.replace('#', &index.to_string())).collect()
    };
    // The last member's answer is the tuple's, which saves testing it.
    let chain = |step: &str, last: &str, empty: &str| match len.checked_sub(1) {
        Some(index) => each(step, index) + &last.replace('#', &index.to_string()),
        None => empty.to_owned(),
    };
    let clone = each("self.#.clone(), ", len);
    let default = each("Default::default(), ", len);
    let eq = chain("self.# == other.# && ", "self.# == other.#", "true");
    let partial_cmp = chain(
        "match self.#.partial_cmp(&other.#) { Some(Ordering::Equal) => {} order => return order } ",
        "self.#.partial_cmp(&other.#)",
        "Some(Ordering::Equal)",
    );
    let cmp = chain(
        "match self.#.cmp(&other.#) { Ordering::Equal => {} order => return order } ",
        "self.#.cmp(&other.#)",
        "Ordering::Equal",
    );
    let hash = each("self.#.hash(state); ", len);
    let members = chain("self.#.fmt(f)?; f.write_str(\", \")?; ", "self.#.fmt(f)?; ", "");
    let close = if len == 1 { ",)" } else { ")" };
    let debug = match len {
        0 => "f.pad(\"()\")".to_owned(),
        _ => format!("f.write_str(\"(\")?; {members}f.write_str(\"{close}\")"),
    };

    [
        ("Clone", format!("fn clone(&self) -> Self {{ ({clone}) }}")),
        ("Copy", String::new()),
        ("Default", format!("fn default() -> Self {{ ({default}) }}")),
        ("PartialEq", format!("fn eq(&self, other: &Self) -> bool {{ {eq} }}")),
        ("Eq", String::new()),
        (
            "PartialOrd",
            format!("fn partial_cmp(&self, other: &Self) -> Option<Ordering> {{ {partial_cmp} }}"),
        ),
        ("Ord", format!("fn cmp(&self, other: &Self) -> Ordering {{ {cmp} }}")),
        ("Hash", format!("fn hash<H: Hasher>(&self, state: &mut H) {{ {hash}}}")),
        ("Debug", format!("fn fmt(&self, f: &mut Formatter) -> fmt::Result {{ {debug} }}")),
    ]
    .iter()
    .map(|(name, items)| implement(name, &PARAMETERS[..len], items))
    .collect()
}

fn implement(name: &str, parameters: &[&str], items: &str) -> String {
    let bounds: String = parameters.iter().map(|member| format!("{member}: {name}, ")).collect();
    let members: String = parameters.iter().map(|member| format!("{member}, ")).collect();
    let generics = if parameters.is_empty() { String::new() } else { format!("<{bounds}>") };
    format!("\nimpl{generics} {name} for ({members}) {{ {items} }}\n")
}
