//! Names, types, traits, patterns and lints of .ud.
