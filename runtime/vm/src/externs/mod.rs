//! The externs that need no world, one module to a family.

mod array;
mod bytes;
mod character;
mod convert;
mod culture;
mod math;
mod mathf;
mod object;
mod operators;
mod primitive;
mod sort;
mod string;
mod time;
mod typed_array;
mod unity;

use std::ops::Range;
use std::sync::LazyLock;

use crate::fault::{Fault, FaultKind, Result};
use crate::{Externs, limits};
pub use mathf::delta_angle;
pub use object::{compare, equals};
pub use typed_array::array_externs;
pub use unity::{Bounds, Matrix, Quaternion, Vector, Vector3};

/// The externs whose effects depend on their arguments alone.
pub fn pure_externs() -> &'static Externs {
    static EXTERNS: LazyLock<Externs> = LazyLock::new(|| {
        let mut externs = Externs::default();
        array::add(&mut externs);
        bytes::add(&mut externs);
        character::add(&mut externs);
        convert::add(&mut externs);
        culture::add(&mut externs);
        math::add(&mut externs);
        mathf::add(&mut externs);
        object::add(&mut externs);
        operators::add(&mut externs);
        primitive::add(&mut externs);
        string::add(&mut externs);
        time::add(&mut externs);
        typed_array::add(&mut externs);
        unity::add(&mut externs);
        externs
    });
    &EXTERNS
}

/// An argument that may not be negative.
fn non_negative(count: i32) -> Result<usize> {
    usize::try_from(count)
        .map_err(|_| FaultKind::ArgumentOutOfRange.because(format!("{count} is negative")))
}

/// An index into something of length `len`.
#[inline]
fn checked_index(index: i32, len: usize) -> Result<usize> {
    match usize::try_from(index) {
        Ok(position) if position < len => Ok(position),
        _ => Err(Fault::index(index, len)),
    }
}

/// The `count` positions from `start` in something of length `len`.
fn checked_range(start: i32, count: i32, len: usize) -> Result<Range<usize>> {
    match (usize::try_from(start), usize::try_from(count)) {
        (Ok(start), Ok(count)) if start + count <= len => Ok(start..start + count),
        _ => Err(FaultKind::ArgumentOutOfRange
            .because(format!("{count} items from index {start} do not fit in a length of {len}"))),
    }
}

/// The `count` positions from `start` in a length of `len`. Going through them counts against the
/// budget.
pub fn scanned_range(start: i32, count: i32, len: usize) -> Result<Range<usize>> {
    checked_range(start, count, len).inspect(|range| limits::spend_elements(range.len()))
}
