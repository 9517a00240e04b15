//! The stand-in for one member.
//!
//! `set_x(v)` and `SetX(keys, v)` store what `get_x()` and `GetX(keys)` give back.

use std::rc::Rc;

use udonc_program::{Parameter, Returns, Signature, SignatureType, Type, TypeKind, Value};
use udonc_vm::binding::Prototype;
use udonc_vm::{Fault, FaultKind, LateExtern};

use super::Fallback;
use crate::handle::{Handle, Ref, class};
use crate::properties::{snapshot, stored_property, structure, with_property};
use crate::{Declaration, World};

pub(super) struct Member {
    owner: Type,
    /// Such as `Animator.GetBool`, or `Text.text` for both accessors of a property.
    name: Rc<str>,
    /// The name under which it stores or finds a value.
    property: String,
    role: Role,
    is_instance: bool,
    /// Whether it writes its instance back, as a struct's setter does.
    changes_struct: bool,
    /// All but the result.
    entries: Vec<StackEntry>,
    result: Option<Type>,
}

struct StackEntry {
    ty: Type,
    is_out: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Constructor,
    Getter,
    Setter,
    /// A method that is recorded, and also stores its last argument.
    SetMethod,
    Method,
}

impl Member {
    pub(super) fn new(declaration: &Declaration, fallback: &Fallback) -> Member {
        let Declaration { signature, is_instance } = declaration;
        let (owner, name) = (&signature.owner, signature.name.as_str());
        let input = |ty| StackEntry { ty, is_out: false };
        let parameter = |it: &Parameter| StackEntry { ty: erased(&it.ty), is_out: it.by_ref };
        let mut entries = Vec::from_iter(is_instance.then(|| input(owner.clone())));
        entries.extend(signature.parameters.iter().map(parameter));
        entries.extend(takes_type(signature).then(|| input(Type::SystemType)));
        let result =
            if let Returns::Value(ty) = &signature.returns { Some(erased(ty)) } else { None };
        let (role, property) = role_and_property(signature);
        let shown = if matches!(role, Role::Getter | Role::Setter) { property } else { name };
        let class = short_name(owner);
        Member {
            owner: owner.clone(),
            name: format!("{class}.{shown}").into(),
            property: if *is_instance {
                property.to_owned()
            } else {
                format!("{class}.{property}")
            },
            role,
            is_instance: *is_instance,
            changes_struct: *is_instance
                && role == Role::Setter
                && fallback.kind(owner) == TypeKind::Struct,
            entries,
            result,
        }
    }

    pub(super) fn into_extern(self, name: &str) -> LateExtern<World> {
        let types: Vec<_> =
            self.entries.iter().map(|it| &it.ty).chain(&self.result).cloned().collect();
        let (outs, reads): (Vec<_>, _) =
            (0..self.entries.len()).partition(|&at| self.entries[at].is_out);
        let instance = self.changes_struct.then_some(0);
        let writes = instance.into_iter().chain(outs).chain(self.entries.len()..types.len());
        let prototype = Prototype::new(name.to_owned(), &types, reads, writes.collect());
        LateExtern { prototype, body: Box::new(move |world, inputs| self.call(world, inputs)) }
    }

    fn call(&self, world: &mut World, inputs: &[Value]) -> Result<Vec<Value>, Fault> {
        let (instance, arguments) = inputs.split_at(usize::from(self.is_instance));
        let instance = match instance.first() {
            Some(Value::Null) => Some(self.default_instance(world)?),
            instance => instance.cloned(),
        };
        let instance = instance.as_ref();
        if !matches!(self.role, Role::Getter | Role::Setter) {
            world.record(&self.name, instance, arguments);
        }
        if let (Role::Setter | Role::SetMethod, [keys @ .., value]) = (self.role, arguments) {
            let changed = self.store(world, instance, keys, snapshot(value));
            if self.changes_struct {
                return Ok(Vec::from_iter(changed.or_else(|| instance.cloned())));
            }
        }
        if self.result.is_none() && self.outs().next().is_none() {
            return Ok(Vec::new());
        }
        self.answer(world, instance, arguments)
    }

    /// Null reads as the default of a struct.
    fn default_instance(&self, world: &World) -> Result<Value, Fault> {
        let message = || format!("`{}` was used on null", self.name);
        Some(world.fallback.default_of(&self.owner))
            .filter(|default| !default.is_null())
            .ok_or_else(|| FaultKind::NullReference.because(message()))
    }

    fn outs(&self) -> impl Iterator<Item = &Type> {
        self.entries.iter().filter(|it| it.is_out).map(|it| &it.ty)
    }

    /// Gives the changed copy, if the instance is a struct.
    fn store(
        &self,
        world: &mut World,
        instance: Option<&Value>,
        keys: &[Value],
        value: Value,
    ) -> Option<Value> {
        match instance {
            None => world.fallback.statics.set(&self.property, keys, value),
            Some(Value::Opaque(node)) if keys.is_empty() && !node.is_reference => {
                return Some(with_property(node, &self.property, value));
            }
            Some(object) => object.as_host::<Handle>()?.properties.set(&self.property, keys, value),
        }
        None
    }

    /// The `out` parameters, then the result.
    fn answer(
        &self,
        world: &mut World,
        instance: Option<&Value>,
        arguments: &[Value],
    ) -> Result<Vec<Value>, Fault> {
        if let Some(supply) = world.fallback.supply_for(&self.name, instance) {
            let out = |(index, ty): (usize, &Type)| match supply.outs.get(index) {
                Some(value) => world.checked_result(&self.name, value, ty),
                None if supply.result == Value::Boolean(false) => Ok(world.fallback.default_of(ty)),
                None => Err(self.unknown(&format!("the `out {}` of", short_name(ty)))),
            };
            let result =
                self.result.iter().map(|ty| world.checked_result(&self.name, &supply.result, ty));
            return self.outs().enumerate().map(out).chain(result).collect();
        }
        let (Some(ty), None) = (&self.result, self.outs().next()) else {
            return Err(self.unknown("the result of"));
        };
        let found = match instance {
            Some(instance) => stored_property(instance, &self.property, arguments),
            None => world.fallback.statics.get(&self.property, arguments),
        };
        match found {
            Some(value) => Ok(vec![world.checked_result(&self.name, &value, ty)?]),
            None => Ok(vec![self.fresh(world, instance, ty)?]),
        }
    }

    /// An object of which nothing is known yet: a new one, or a particle system's module.
    fn fresh(
        &self,
        world: &mut World,
        instance: Option<&Value>,
        ty: &Type,
    ) -> Result<Value, Fault> {
        let owner = instance.and_then(Value::as_host::<Handle>);
        match (self.role, owner) {
            (Role::Constructor, _) if world.fallback.kind(ty) == TypeKind::Struct => {
                Ok(structure(ty, &[]))
            }
            (Role::Constructor, _) => {
                Ok(world.detached_handle::<class::Object>(ty, None, "")?.value())
            }
            // A module is a struct, but only a view of its system, so all its copies share a handle.
            (Role::Getter, Some(owner)) if is_particle_module(ty) => {
                let module: Ref<class::Object> = world.detached_handle(ty, None, "")?;
                owner.set(&self.property, module.value());
                Ok(module.value())
            }
            (Role::Getter, _) => Err(self.unknown("the value of")),
            _ => Err(self.unknown("the result of")),
        }
    }

    fn unknown(&self, what: &str) -> Fault {
        let message = format!("{what} `{}` is not simulated, and none was supplied", self.name);
        FaultKind::NotSupported.because(message)
    }
}

/// What a member does, going by its name, and the property that it stores or finds.
fn role_and_property(signature: &Signature) -> (Role, &str) {
    let name = signature.name.as_str();
    let has_arguments = signature.parameters.iter().any(|parameter| !parameter.by_ref);
    let has_result = matches!(signature.returns, Returns::Value(_));
    if name == "ctor" {
        (Role::Constructor, name)
    } else if let Some(property) = name.strip_prefix("get_") {
        (Role::Getter, property)
    } else if let Some(property) = name.strip_prefix("set_").filter(|_| has_arguments) {
        (Role::Setter, property)
    } else if let Some(property) = name.strip_prefix("Set").filter(|_| has_arguments && !has_result)
    {
        (Role::SetMethod, aliased(property, signature.parameters.len()))
    } else {
        (Role::Method, name.strip_prefix("Get").unwrap_or(name))
    }
}

/// The property that a method of the user interface sets, if it has another name than the method.
fn aliased(name: &str, parameters: usize) -> &str {
    match (name, parameters) {
        ("IsOnWithoutNotify", _) => "isOn",
        ("ValueWithoutNotify", _) => "value",
        ("TextWithoutNotify", _) | ("Text", 1) => "text",
        _ => name,
    }
}

fn is_particle_module(ty: &Type) -> bool {
    let name = ty.full_name();
    name.starts_with("UnityEngine.ParticleSystem+") && name.ends_with("Module")
}

/// The name without its namespace.
pub(crate) fn short_name(ty: &Type) -> String {
    ty.full_name().rsplit('.').next().unwrap_or_default().replace('+', ".")
}

/// Whether a call passes `typeof(T)`, which only some generic members have in VRChat.
fn takes_type(signature: &Signature) -> bool {
    matches!(signature.returns, Returns::Value(SignatureType::T | SignatureType::TArray))
        || matches!(&signature.parameters[..], [only] if only.ty == SignatureType::ListT)
}

/// The type as which an extern reads or writes a generic position.
fn erased(ty: &SignatureType) -> Type {
    match ty {
        SignatureType::Concrete(ty) => ty.clone(),
        _ => Type::Object,
    }
}
