//! Writes the modules behind Rust's older spelling of a type's limits, such as `std::i32::MAX`.

const INTEGERS: [&str; 10] =
    ["i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// Each module's name and source.
pub(crate) fn sources() -> impl Iterator<Item = (&'static str, String)> {
    INTEGERS.into_iter().map(|ty| {
        let limit = |name| format!("#[doc(hidden)]\npub const {name}: {ty} = {ty}::{name};\n");
        (ty, limit("MIN") + &limit("MAX"))
    })
}
