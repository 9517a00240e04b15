//! Adds externs to a set, one type at a time.

use smallvec::SmallVec;
use udonc_program::{Type, Value};

use super::{
    Body, Extern, Externs, Frame, Function, Input, Output, Passing, Prototype, Role, Shape,
};
use crate::fault::Result;

/// Adds the members of one type.
pub struct Class<'a, C = ()> {
    pub(super) externs: &'a mut Externs<C>,
    pub(super) owner: Type,
}

impl<C: 'static> Class<'_, C> {
    pub fn owner(&self) -> Type {
        self.owner.clone()
    }

    /// A static method, an operator or a constructor.
    pub fn function<M>(&mut self, name: &str, function: impl Function<C, M>) {
        let (shape, body) = function.bind();
        self.insert(name, Role::Static, shape, body);
    }

    /// A member whose first input is its instance.
    pub fn method<M>(&mut self, name: &str, function: impl Function<C, M>) {
        let (shape, body) = function.bind();
        self.insert(name, Role::Method, shape, body);
    }

    /// A method that gives a `T` or a `T[]`, and takes `typeof(T)` last.
    pub fn generic_method<M>(&mut self, name: &str, function: impl Function<C, M>) {
        let (shape, body) = function.bind();
        self.insert(name, Role::Method, Shape { is_generic: true, ..shape }, body);
    }

    /// A method whose types are known only as data. `body` gets the instance, which is not null,
    /// and the arguments. Without a `result`, what it gives is dropped.
    pub fn untyped_method(
        &mut self,
        name: &str,
        parameters: &[Type],
        result: Option<Type>,
        body: impl Fn(&mut C, &[Value]) -> Result<Value> + Send + Sync + 'static,
    ) {
        let shape = Shape::new(&[&[self.owner()], parameters].concat(), result);
        self.insert(name, Role::Method, shape, untyped_body(Box::new(body)));
    }

    /// The same for a static method.
    pub fn untyped_function(
        &mut self,
        name: &str,
        parameters: &[Type],
        result: Option<Type>,
        body: impl Fn(&mut C, &[Value]) -> Result<Value> + Send + Sync + 'static,
    ) {
        let shape = Shape::new(parameters, result);
        self.insert(name, Role::Static, shape, untyped_body(Box::new(body)));
    }

    /// A static method with parameters that are passed by reference and are also read. `body` gives
    /// the new values of those that are [`Passing::Ref`], then the result.
    pub fn function_with_references(
        &mut self,
        name: &str,
        parameters: &[(Type, Passing)],
        result: Option<Type>,
        body: impl Fn(&mut C, &[Value]) -> Vec<Value> + Send + Sync + 'static,
    ) {
        let (types, passing): (Vec<_>, _) = parameters.iter().cloned().unzip();
        let shape = Shape { passing, ..Shape::new(&types, result) };
        let body: Body<C> = Box::new(move |context, frame| {
            let inputs = (0..frame.shape.inputs).map(|index| frame.read_value(index));
            let outputs = body(context, &inputs.collect::<Result<Vec<_>>>()?);
            let shape = frame.shape;
            shape.outputs().zip(outputs).try_for_each(|(index, value)| frame.write(index, value))
        });
        self.insert(name, Role::Static, shape, body);
    }

    /// Both accessors of a struct's property. The setter writes the struct back.
    pub fn struct_property<T: Input + Output, V: Input + Output>(
        &mut self,
        name: &str,
        get: impl Fn(T) -> V + Send + Sync + 'static,
        set: impl Fn(T, V) -> T + Send + Sync + 'static,
    ) {
        self.method(&format!("get_{name}"), get);
        let shape = Shape::new(&[T::ty(), V::ty()], None);
        self.raw(&format!("set_{name}"), Role::Setter, shape, move |frame| {
            frame.write(0, set(frame.read(0)?, frame.read(1)?).into_value())
        });
    }

    /// A static property that never changes.
    pub fn constant<T: Output + Copy + Send + Sync>(&mut self, name: &str, value: T) {
        self.function(&format!("get_{name}"), move || value);
    }

    /// A member that reads and writes its slots by itself.
    pub(crate) fn raw(
        &mut self,
        name: &str,
        role: Role,
        shape: Shape,
        body: impl Fn(&mut Frame<'_>) -> Result<()> + Send + Sync + 'static,
    ) {
        self.insert(name, role, shape, Box::new(move |_, frame| body(frame)));
    }

    fn insert(&mut self, name: &str, role: Role, shape: Shape, body: Body<C>) {
        let shape = Shape { role, ..shape };
        let name = shape.signature(&self.owner, name).mangled();
        let (reads, writes) = ((0..shape.inputs).collect(), shape.outputs().collect());
        let prototype = Prototype::new(name.clone(), &shape.types, reads, writes);
        let earlier = self.externs.by_name.insert(name, Extern { prototype, shape, body });
        assert!(earlier.is_none(), "{earlier:?} is defined twice");
    }
}

type UntypedBody<C> = Box<dyn Fn(&mut C, &[Value]) -> Result<Value> + Send + Sync>;

/// Takes a box, so that it is compiled once and not for each extern.
fn untyped_body<C: 'static>(body: UntypedBody<C>) -> Body<C> {
    Box::new(move |context, frame| {
        let mut inputs = SmallVec::<[Value; 4]>::new();
        for index in 0..frame.shape.inputs {
            inputs.push(frame.read_value(index)?);
        }
        if frame.shape.role != Role::Static && inputs[0].is_null() {
            return Err(frame.refusal(0, &inputs[0]));
        }
        let result = body(context, &inputs)?;
        if frame.shape.has_result { frame.write(inputs.len(), result) } else { Ok(()) }
    })
}
