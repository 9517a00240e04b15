//! Bounds on what a program may ask of the code generator. Each is far above real use.

/// Constructors in one type, written out in full.
pub(crate) const TYPE_SIZE: u32 = 100_000;

/// Heap slots that one value takes.
pub(crate) const TYPE_SLOTS: usize = 10_000;

/// Instances of one generic function that are waiting on each other.
pub(crate) const GENERIC_DEPTH: usize = 64;

/// Expressions and IR values in the whole program, before it is optimised.
pub(crate) const PROGRAM_SIZE: usize = 2_000_000;

/// What a function adds to that besides its body, in proportion to the memory that it takes.
pub(crate) const FUNCTION_SIZE: usize = 30;

/// Values that are kept across waits, each counted once for every wait that it outlasts.
pub(crate) const HELD_VALUES: usize = 100_000;

/// Instructions run for all constants together, and again for all field initialisers.
pub(crate) const EVALUATION_STEPS: u64 = 25_000_000;

/// Bytes that all constants together may hold, and again all fields.
pub(crate) const EVALUATED_BYTES: usize = 256 << 20;

/// Arrays inside each other in a field's first value. A deeper one is built at run time.
pub(crate) const STORED_DEPTH: usize = 32;

/// The same in a constant, which cannot wait for run time. This is what the serializer takes.
pub(crate) const CONSTANT_DEPTH: usize = udonc_program::Node::MAX_DEPTH;
