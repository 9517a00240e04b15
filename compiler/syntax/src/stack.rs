//! Room for deep recursion, on whatever thread the caller has.

/// More than the frames between two calls of [`with_room`] take.
const RED_ZONE: usize = 128 << 10;
const SEGMENT: usize = 2 << 20;

pub(crate) fn with_room<T>(recurse: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, recurse)
}
