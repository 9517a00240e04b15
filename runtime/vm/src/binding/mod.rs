//! Binds Rust functions to extern names.
//!
//! An extern's name and stack layout are derived from the types of its function, so the two cannot
//! disagree. A call reads all its inputs, then writes its `out` parameters, then its result.

mod class;
mod function;
mod marshal;

use std::fmt;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use udonc_program::{Parameter, Returns, Signature, SignatureType, Type, Value};

use crate::fault::{FaultKind, Result};
use crate::heap::{Heap, mismatch, read_as};
pub use class::Class;
pub use function::{Function, Out, Outputs};
pub(crate) use marshal::variant;
pub use marshal::{Any, ArrayOf, Char, EnumOf, Input, Output, Typed};

const EXTERN_COST: u64 = 12;
/// What the security filter adds for each value that is declared `object`.
const OBJECT_COST: u64 = 5;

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

pub struct Extern<C = ()> {
    prototype: Prototype,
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
        let Prototype { shape, writes, .. } = &self.prototype;
        self.prototype.check_count(inputs)?;
        let addresses: SmallVec<[u32; 8]> = (0..shape.types.len() as u32).collect();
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
        (self.body)(context, &mut Frame { heap, addresses, shape: &self.prototype.shape })
    }
}

impl<C> fmt::Debug for Extern<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.prototype.name)
    }
}

/// An extern's name, and what it takes from the stack.
#[derive(Clone, Debug)]
pub struct Prototype {
    name: String,
    shape: Shape,
    /// The entries that a call reads, and those that it writes, in order.
    reads: Vec<usize>,
    writes: Vec<usize>,
    cost: u64,
}

impl Prototype {
    /// `reads` and `writes` index `types`.
    pub fn new(name: String, types: &[Type], reads: Vec<usize>, writes: Vec<usize>) -> Prototype {
        let objects = types.iter().filter(|&ty| *ty == Type::Object).count() as u64;
        let shape = Shape { types: types.to_vec(), inputs: reads.len(), ..Shape::default() };
        Prototype { name, shape, reads, writes, cost: EXTERN_COST + OBJECT_COST * objects }
    }

    /// The same entries under another name, as a class inherits them. VRChat still reads the
    /// instance as the base: UdonSharp has called `SphereCollider.GetComponent` on a Transform.
    pub fn inherited(&self, name: &str) -> Prototype {
        Prototype::new(name.to_owned(), self.types(), self.reads.clone(), self.writes.clone())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The declared type of each stack entry: instance, parameters, result.
    pub fn types(&self) -> &[Type] {
        &self.shape.types
    }

    /// The number of stack entries.
    #[inline]
    pub fn arity(&self) -> usize {
        self.shape.types.len()
    }

    /// How many of the entries are read.
    pub fn input_count(&self) -> usize {
        self.shape.inputs
    }

    /// The cost of a call, without its PUSHes.
    #[inline]
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The types of the entries that are read.
    pub fn input_types(&self) -> impl Iterator<Item = &Type> {
        self.reads.iter().map(|&index| &self.types()[index])
    }

    /// The inputs as the extern would read them from a heap.
    pub fn accept(&self, inputs: &[Value]) -> Result<Vec<Value>> {
        self.check_count(inputs)?;
        self.input_types().zip(inputs).map(|(ty, value)| read_as(value, ty)).collect()
    }

    fn check_count(&self, inputs: &[Value]) -> Result<()> {
        let (name, needed, given) = (&self.name, self.reads.len(), inputs.len());
        if needed != given {
            return Err(
                FaultKind::Argument.because(format!("`{name}` takes {needed} values, not {given}"))
            );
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
            inputs.push(heap.read(addresses[index], &self.types()[index])?);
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
        outputs.try_for_each(|(&index, value)| {
            heap.write(addresses[index], &self.types()[index], value)
        })
    }
}

/// The stack entries of an extern: inputs, then `out` parameters, then the result.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    types: Vec<Type>,
    inputs: usize,
    has_result: bool,
    /// The last input is the `System.Type` that the result's `T` stands for.
    is_generic: bool,
    /// For each input, unless all go by value.
    passing: Vec<Passing>,
    role: Role,
}

/// How an input is passed, in C#'s words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    In,
    Ref,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Static,
    Method,
    /// A method that writes its struct instance back.
    Setter,
    /// The same for a field, whose extern has no result type in its name.
    FieldSetter,
}

impl Shape {
    pub(crate) fn new(inputs: &[Type], result: Option<Type>) -> Shape {
        Shape {
            inputs: inputs.len(),
            has_result: result.is_some(),
            types: inputs.iter().cloned().chain(result).collect(),
            ..Shape::default()
        }
    }

    /// Adds an `out` parameter, before any others.
    pub(crate) fn with_out(mut self, ty: Type) -> Shape {
        self.types.insert(self.inputs, ty);
        self
    }

    fn outputs(&self) -> impl Iterator<Item = usize> {
        let instance = matches!(self.role, Role::Setter | Role::FieldSetter).then_some(0);
        let references = (0..self.passing.len()).filter(|&at| self.passing[at] == Passing::Ref);
        instance.into_iter().chain(references).chain(self.inputs..self.types.len())
    }

    fn signature(&self, owner: &Type, name: &str) -> Signature {
        let declared = self.types.len() - usize::from(self.has_result);
        let named = declared - usize::from(self.is_generic);
        let parameters = (usize::from(self.role != Role::Static)..named).map(|index| {
            let is_reference = self.passing.get(index).is_some_and(|&it| it != Passing::Value);
            Parameter {
                ty: self.types[index].clone().into(),
                by_ref: is_reference || index >= self.inputs,
            }
        });
        let returns = match self.types.get(declared) {
            Some(Type::Array(_)) if self.is_generic => Returns::Value(SignatureType::TArray),
            Some(_) if self.is_generic => Returns::Value(SignatureType::T),
            Some(result) => Returns::Value(result.clone().into()),
            None if self.role == Role::FieldSetter => Returns::Omitted,
            None => Returns::Void,
        };
        Signature {
            owner: owner.clone(),
            name: name.into(),
            parameters: parameters.collect(),
            returns,
        }
    }
}

/// The heap slots of one call.
pub struct Frame<'a> {
    heap: &'a mut Heap,
    addresses: &'a [u32],
    shape: &'a Shape,
}

impl Frame<'_> {
    /// The value of an entry, unchecked, and the type that it is declared with.
    #[inline]
    pub(crate) fn entry(&self, index: usize) -> Result<(&Value, &Type)> {
        Ok((&self.heap.slot(self.addresses[index])?.value, &self.shape.types[index]))
    }

    #[inline]
    pub(crate) fn read<T: Input>(&self, index: usize) -> Result<T> {
        let (value, ty) = self.entry(index)?;
        let read = T::from_value(value, ty)
            .or_else(|| if value.is_null() { T::from_null() } else { None });
        read.ok_or_else(|| self.refusal(index, value))
    }

    /// Reads an entry as its declared type.
    #[inline]
    pub(crate) fn read_value(&self, index: usize) -> Result<Value> {
        self.heap.read(self.addresses[index], &self.shape.types[index])
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, index: usize, value: Value) -> Result<()> {
        self.heap.write(self.addresses[index], &self.shape.types[index], value)
    }

    /// Why `value` will not do for an entry.
    #[cold]
    pub(crate) fn refusal(&self, index: usize, value: &Value) -> crate::Fault {
        let ty = &self.shape.types[index];
        if !value.is_null() {
            mismatch(value, ty)
        } else if index == 0 && self.shape.role != Role::Static {
            FaultKind::NullReference.because(format!("a member of `{ty}` was used on null"))
        } else {
            FaultKind::ArgumentNull.because(format!("an argument of type `{ty}` is null"))
        }
    }
}
