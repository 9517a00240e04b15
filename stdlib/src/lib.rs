//! The sources of the `.ud` standard library.

/// Each module's path, such as `std::option`, with its source, in order of path.
pub const MODULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// Whether programs may name the module. The rest only divide the library into files, and may change.
pub fn is_public(module: &str) -> bool {
    match module.split("::").collect::<Vec<_>>()[..] {
        ["std", "behaviour" | "console" | "dotnet" | "intrinsics" | "tuple"] => false,
        ["std", "collections", "keys"] => false,
        ["std", _] | ["std", "collections" | "f32" | "f64", _] => true,
        _ => false,
    }
}
