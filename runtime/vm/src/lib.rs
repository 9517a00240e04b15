//! The reference Udon interpreter and its externs.
//!
//! It is as strict as VRChat's VM, because a lenient one would pass the bugs that it is there to
//! find. [`run`] executes a [`Vm`] inside a [`Host`], which serves the externs that need a world.
//! [`pure_externs`] are the rest, and can be called without a program:
//!
//! ```
//! use udonc_program::Value;
//!
//! let name = "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32";
//! let add = udonc_vm::pure_externs().get(name).unwrap();
//! assert_eq!(add.call(&[Value::Int32(2), Value::Int32(3)]), Ok(vec![Value::Int32(5)]));
//! ```

mod ancestry;
pub mod binding;
mod decode;
mod externs;
mod fault;
mod heap;
mod interpreter;
mod limits;
mod text;
mod time;

pub use ancestry::is_instance;
pub use binding::{Extern, Externs};
pub use decode::Code;
pub use externs::{
    Bounds, Matrix, Quaternion, Vector, Vector3, array_externs, compare, delta_angle, equals,
    pure_externs, scanned_range,
};
pub use fault::{Fault, FaultKind, Halt};
pub use heap::Heap;
pub use interpreter::{Host, LateExtern, Stats, Vm, run, run_traced};
pub use limits::{DEFAULT_BUDGET, check_memory, spend_elements, spend_instructions, spent};
pub use text::composite::format_composite;
pub use text::to_text;
pub use time::{DateTime, DateTimeKind, TimeSpan};
