//! The layout of a bound extern, from which its name follows.

use udonc_program::{Parameter, Returns, Signature, SignatureType, Type};

/// The stack entries of an extern: inputs, then `out` parameters, then the result.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub(super) types: Vec<Type>,
    /// How many of the entries are inputs.
    pub(super) inputs: usize,
    pub(super) has_result: bool,
    /// The last input is the `System.Type` that the result's `T` stands for.
    pub(super) is_generic: bool,
    /// For each input, unless all go by value.
    pub(super) passing: Vec<Passing>,
    pub(super) role: Role,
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

    /// The entries that a call writes, in order.
    pub(super) fn outputs(&self) -> impl Iterator<Item = usize> {
        let instance = matches!(self.role, Role::Setter | Role::FieldSetter).then_some(0);
        let references = (0..self.passing.len()).filter(|&at| self.passing[at] == Passing::Ref);
        instance.into_iter().chain(references).chain(self.inputs..self.types.len())
    }

    pub(super) fn signature(&self, owner: &Type, name: &str) -> Signature {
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
