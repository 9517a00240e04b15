//! What the interpreter needs to know of an extern, however that is implemented.

use smallvec::SmallVec;
use udonc_program::{Type, Value};

use crate::fault::{FaultKind, Result};
use crate::heap::{Heap, read_as};

const EXTERN_COST: u64 = 12;
/// What the security filter adds for each value that is declared `object`.
const OBJECT_COST: u64 = 5;

/// An extern's name, and what it takes from the stack.
#[derive(Clone, Debug)]
pub struct Prototype {
    name: String,
    types: Vec<Type>,
    /// The entries that a call reads, and those that it writes, in order.
    reads: Vec<usize>,
    writes: Vec<usize>,
    cost: u64,
}

impl Prototype {
    /// `reads` and `writes` index `types`.
    pub fn new(name: String, types: &[Type], reads: Vec<usize>, writes: Vec<usize>) -> Prototype {
        let objects = types.iter().filter(|&ty| *ty == Type::Object).count() as u64;
        let cost = EXTERN_COST + OBJECT_COST * objects;
        Prototype { name, types: types.to_vec(), reads, writes, cost }
    }

    /// The same entries under another name, as a class inherits them. VRChat still reads the
    /// instance as the base: UdonSharp has called `SphereCollider.GetComponent` on a Transform.
    pub fn inherited(&self, name: &str) -> Prototype {
        Prototype { name: name.to_owned(), ..self.clone() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The declared type of each stack entry: instance, parameters, result.
    pub fn types(&self) -> &[Type] {
        &self.types
    }

    /// The number of stack entries.
    #[inline]
    pub fn arity(&self) -> usize {
        self.types.len()
    }

    /// How many of the entries are read.
    pub fn input_count(&self) -> usize {
        self.reads.len()
    }

    /// The cost of a call, without its PUSHes.
    #[inline]
    pub(crate) fn cost(&self) -> u64 {
        self.cost
    }

    /// The types of the entries that are read.
    pub fn input_types(&self) -> impl Iterator<Item = &Type> {
        self.reads.iter().map(|&index| &self.types[index])
    }

    /// The inputs as the extern would read them from a heap.
    pub fn accept(&self, inputs: &[Value]) -> Result<Vec<Value>> {
        self.check_count(inputs)?;
        self.input_types().zip(inputs).map(|(ty, value)| read_as(value, ty)).collect()
    }

    pub(super) fn writes(&self) -> &[usize] {
        &self.writes
    }

    pub(super) fn check_count(&self, inputs: &[Value]) -> Result<()> {
        let (name, needed, given) = (&self.name, self.reads.len(), inputs.len());
        if needed != given {
            let message = format!("`{name}` takes {needed} values, not {given}");
            return Err(FaultKind::Argument.because(message));
        }
        Ok(())
    }

    pub(crate) fn read_inputs(
        &self,
        heap: &Heap,
        addresses: &[u32],
    ) -> Result<SmallVec<[Value; 4]>> {
        let mut inputs = SmallVec::new();
        for &index in &self.reads {
            inputs.push(heap.read(addresses[index], &self.types[index])?);
        }
        Ok(inputs)
    }

    pub(crate) fn write_outputs(
        &self,
        heap: &mut Heap,
        addresses: &[u32],
        outputs: Vec<Value>,
    ) -> Result<()> {
        let mut outputs = self.writes.iter().zip(outputs);
        outputs
            .try_for_each(|(&index, value)| heap.write(addresses[index], &self.types[index], value))
    }
}
