//! Ways to drive a world.

use std::rc::Rc;

use udonc_asm::Syntax;
use udonc_program::{Program, Signature, Type, TypeKind, Value};
use udonc_vm::{Fault, Host, pure_externs};
use udonc_world::{Api, BehaviourId, Config, Declaration, ObjectId, TypeFacts, World, frames_in};

/// Declares every extern of the known types but `Missing`. Those of a few classes are static.
struct Generous;

impl Api for Generous {
    fn declaration(&self, name: &str) -> Option<Declaration> {
        let signature = Signature::parse(name, Type::from_mangled)?;
        let is_instance = signature.name != "ctor" && !name.starts_with("UnityEnginePhysics");
        (signature.name != "Missing").then_some(Declaration { signature, is_instance })
    }

    fn type_facts(&self, of: &Type) -> Option<TypeFacts> {
        let bases =
            ["UnityEngineCollider", "UnityEngineComponent", "UnityEngineObject"].map(ty).into();
        (*of == wheel()).then_some(TypeFacts { kind: TypeKind::Reference, bases })
    }
}

/// A class that only the embedder knows.
pub(crate) fn wheel() -> Type {
    Type::named("UnityEngine.WheelCollider", "UnityEngine.VehiclesModule")
}

pub(crate) fn world() -> World {
    World::with_config(Config { api: Rc::new(Generous), ..Config::default() })
}

pub(crate) fn ty(mangled: &str) -> Type {
    Type::from_mangled(mangled).unwrap()
}

pub(crate) fn program(text: &str) -> Rc<Program> {
    Rc::new(udonc_asm::assemble_text(text, Syntax::Dialect).unwrap())
}

/// Adds a behaviour that logs its tag and the name of each of these events.
pub(crate) fn reporter(
    world: &mut World,
    on: ObjectId,
    tag: &str,
    order: i32,
    events: &[&str],
) -> BehaviourId {
    let handlers = events.iter().map(|event| {
        format!(
            ".export {event} {event}: PUSH, \"{tag}{event}\"
            EXTERN, \"UnityEngineDebug.__Log__SystemObject__SystemVoid\" JUMP, 0xFFFFFFFC\n"
        )
    });
    let text = format!(
        ".data_start .export target target: %UnityEngineGameObject, null .data_end
        .code_start .update_order {order} {} .code_end",
        String::from_iter(handlers)
    );
    world.add_behaviour(on, &program(&text)).unwrap()
}

pub(crate) fn advance(world: &mut World, seconds: f32) {
    (0..frames_in(seconds)).for_each(|_| world.step());
}

pub(crate) fn log(world: &mut World) -> String {
    Vec::from_iter(world.take_log().iter().map(|entry| entry.text.to_string())).join(" ")
}

/// Calls the first simulated overload of `Owner.member` that takes these inputs.
pub(crate) fn try_call(
    world: &mut World,
    member: &str,
    inputs: &[Value],
) -> Result<Vec<Value>, Fault> {
    let part = member.replace('.', ".__") + "__";
    let prototypes = [pure_externs().prototypes(), World::externs().prototypes()].concat();
    let found = prototypes.iter().find(|it| it.name().contains(&part) && it.accept(inputs).is_ok());
    world.invoke(found.unwrap_or_else(|| panic!("no {member} takes {inputs:?}")).name(), inputs)
}

/// The last output of the call, or null.
pub(crate) fn call(world: &mut World, member: &str, inputs: &[Value]) -> Value {
    try_call(world, member, inputs).unwrap().pop().unwrap_or_default()
}

pub(crate) fn text(value: &Value) -> String {
    udonc_vm::to_text(value).to_string()
}

#[track_caller]
pub(crate) fn assert_near(found: &Value, expected: [f32; 3]) {
    let parts = found.components().unwrap();
    assert!(
        parts.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4),
        "{parts:?} is not {expected:?}"
    );
}
