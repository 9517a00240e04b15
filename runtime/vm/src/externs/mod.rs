//! The externs that need no world, one module to a family.

mod math;
mod mathf;
mod operators;

use std::sync::LazyLock;

use udonc_program::Type;

use crate::Externs;

/// The externs whose effects depend on their arguments alone.
pub fn pure_externs() -> &'static Externs {
    static EXTERNS: LazyLock<Externs> = LazyLock::new(|| {
        let mut externs = Externs::default();
        math::add(&mut externs);
        mathf::add(&mut externs);
        operators::add(&mut externs);
        externs
    });
    &EXTERNS
}

/// A type of the `System` namespace.
fn system(name: &str) -> Type {
    Type::named(&format!("System.{name}"), "mscorlib")
}
