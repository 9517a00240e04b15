//! Binds Rust functions to extern names.
//!
//! An extern's name and stack layout are derived from the types of its function, so the two cannot
//! disagree. A call reads all its inputs, then writes its `out` parameters, then its result.

mod class;
mod frame;
mod function;
mod marshal;
mod prototype;
pub(crate) mod record;
mod shape;

use std::fmt;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use udonc_program::{Type, Value};

pub use self::class::Class;
pub(crate) use self::frame::Frame;
pub use self::function::{Function, Out, Outputs};
pub(crate) use self::marshal::variant;
pub use self::marshal::{Any, ArrayOf, Char, EnumOf, Input, Output, Typed, known_type};
pub use self::prototype::Prototype;
pub use self::shape::Passing;
pub(crate) use self::shape::{Role, Shape};
use crate::fault::Result;
use crate::heap::Heap;

type Body<C> = Box<dyn Fn(&mut C, &mut Frame<'_>) -> Result<()> + Send + Sync>;

/// A set of externs that work in a context `C`.
pub struct Externs<C = ()> {
    by_name: FxHashMap<String, Extern<C>>,
}

impl<C> Default for Externs<C> {
    fn default() -> Externs<C> {
        Externs { by_name: FxHashMap::default() }
    }
}

impl<C> Externs<C> {
    /// The extern with this mangled name.
    pub fn get(&self, name: &str) -> Option<&Extern<C>> {
        self.by_name.get(name)
    }

    /// Every extern, in the order of their names.
    pub fn prototypes(&self) -> Vec<&Prototype> {
        let mut prototypes: Vec<_> = self.by_name.values().map(Extern::prototype).collect();
        prototypes.sort_by_key(|prototype| prototype.name());
        prototypes
    }

    /// Starts adding the members of a type.
    pub fn class(&mut self, owner: Type) -> Class<'_, C> {
        Class { externs: self, owner }
    }
}

/// A function that programs can call.
pub struct Extern<C = ()> {
    prototype: Prototype,
    shape: Shape,
    body: Body<C>,
}

impl Extern {
    /// Calls the extern without a program.
    ///
    /// `inputs` are the instance and the parameters, without those that are `out`. The values that
    /// come back are the struct that a setter changed, the `out` parameters, and the result, as far
    /// as the extern has them.
    pub fn call(&self, inputs: &[Value]) -> Result<Vec<Value>> {
        self.call_in(&mut (), inputs)
    }
}

impl<C> Extern<C> {
    pub fn prototype(&self) -> &Prototype {
        &self.prototype
    }

    /// [`Extern::call`], in a context.
    pub fn call_in(&self, context: &mut C, inputs: &[Value]) -> Result<Vec<Value>> {
        let writes = self.prototype.writes();
        self.prototype.check_count(inputs)?;
        let addresses: SmallVec<[u32; 8]> = (0..self.prototype.arity() as u32).collect();
        let mut heap = Heap::of_objects(inputs, addresses.len());
        self.invoke(context, &mut heap, &addresses)?;
        let mut outputs = Vec::with_capacity(writes.len());
        for &index in writes {
            outputs.push(heap.slot(addresses[index])?.value.clone());
        }
        Ok(outputs)
    }

    #[inline]
    pub(crate) fn invoke(&self, context: &mut C, heap: &mut Heap, addresses: &[u32]) -> Result<()> {
        (self.body)(context, &mut Frame { heap, addresses, shape: &self.shape })
    }
}

impl<C> fmt::Debug for Extern<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.prototype.name())
    }
}
