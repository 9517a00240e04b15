//! The externs of `std::test` that act on one world: `Udonc.TestScene` builds its scene,
//! `Udonc.TestClient` stands in for the engine, and `Udonc.TestHost` does what fits at any time.

use std::sync::LazyLock;

use udonc_program::{Array, Str, Type, Value};
use udonc_vm::binding::{ArrayOf, Class};
use udonc_vm::{Externs, Fault};
use udonc_world::{BehaviourId, DownloadId, Entity, ObjectId, SyncMode, World};

use super::programs::Placed;
use super::protocol::{Request, refusal};

/// Writes a variable as the inspector does.
pub(super) const STORE: &str =
    "UdoncTestHost.__Store__SystemObject_SystemString_SystemObject__SystemVoid";

/// Calls one of these externs, or one of the world's own.
pub(super) fn invoke(world: &mut World, name: &str, inputs: &[Value]) -> Result<Vec<Value>, Fault> {
    if let (Some(Request::Call), [receiver, Value::String(event)]) =
        (Request::of(name, inputs), inputs)
    {
        note(world, "calls", behaviour(receiver)?, &event.to_string());
    }
    match externs().get(name) {
        Some(callee) => callee.call_in(world, &callee.prototype().accept(inputs)?),
        None => world.invoke(name, inputs),
    }
}

pub(super) fn builds_scene(name: &str) -> bool {
    name.starts_with("UdoncTestScene.")
}

pub(super) fn needs_start(name: &str) -> bool {
    name.starts_with("UdoncTestClient.")
}

pub(super) fn externs() -> &'static Externs<World> {
    static EXTERNS: LazyLock<Externs<World>> = LazyLock::new(|| {
        let mut externs = Externs::default();
        scene(&mut externs.class(Type::named("Udonc.TestScene", "udonc")));
        client(&mut externs.class(Type::named("Udonc.TestClient", "udonc")));
        host(&mut externs.class(Type::named("Udonc.TestHost", "udonc")));
        externs
    });
    &EXTERNS
}

fn scene(class: &mut Class<'_, World>) {
    class.function("AddObject", |world: &mut World, name: Str| {
        let object = world.add_object(&name.to_string());
        world.value(object)
    });
    class.function("AddComponent", |world: &mut World, to: Value, ty: Type| {
        world.add_component(object(&to)?, &ty).map(|component| world.value(component))
    });
    class.function("AddAsset", |world: &mut World, name: Str, ty: Type| {
        world.add_asset(&ty, &name.to_string()).map(|asset| world.value(asset))
    });
    class.function("AddBehaviour", |world: &mut World, to: Value, program: Value| {
        let placed =
            program.as_host::<Placed>().expect("the library passes what the runner gave it");
        let refused =
            |fault| refusal(format!("VRChat would not load `{}`: {fault}", placed.loaded.name));
        world
            .add_behaviour(object(&to)?, &placed.program)
            .map(|id| world.value(id))
            .map_err(refused)
    });
    class.function("MakePlayerObject", |world: &mut World, of: Value| {
        object(&of).map(|it| world.make_player_object(it))
    });
    class.function("EnablePersistence", |world: &mut World, of: Value| {
        object(&of).map(|it| world.enable_persistence(it))
    });
    class.function("SetSyncMode", |world: &mut World, of: Value, mode: i32| {
        let mode = [SyncMode::None, SyncMode::Manual, SyncMode::Continuous][mode as usize];
        behaviour(&of).map(|id| world.set_sync_mode(id, mode))
    });
}

fn client(class: &mut Class<'_, World>) {
    class.function("Raise", raise);
    class.function("TakeLog", |world: &mut World| {
        ArrayOf::from_iter(world.take_log().into_iter().map(|it| it.text))
    });
    class.function("ExternsRun", |world: &mut World| world.stats().externs);
    class.function("Calls", |world: &mut World, on: Value, member: Str| {
        let (on, member) = (Some(&on).filter(|it| !it.is_null()), member.to_string());
        let calls = world.calls().iter().filter(|call| call.is(on, &member));
        ArrayOf::from_iter(
            calls.map(|call| {
                Value::Array(Array::from_values(&Type::Object, call.arguments.clone()))
            }),
        )
    });
    class.function("Downloads", |world: &mut World| {
        ArrayOf::from_iter(world.downloads().map(|it| it.url.clone()))
    });
    class.function("AnswerString", |world: &mut World, url: Str, body: Str| {
        world.answer_string(download(world, &url)?, body.to_string().as_bytes())
    });
    class.function("AnswerImage", |world: &mut World, url: Str, width: i32, height: i32| {
        world.answer_image(download(world, &url)?, width, height)
    });
    class.function("FailDownload", |world: &mut World, url: Str, status: i32, message: Str| {
        world.fail_download(download(world, &url)?, status, &message.to_string())
    });
}

fn host(class: &mut Class<'_, World>) {
    class.function("Store", |world: &mut World, of: Value, name: Str, value: Value| {
        let (id, name) = (behaviour(&of)?, name.to_string());
        if world.program(id).symbols.is_exported(&name) {
            return world.set_public(id, &name, value);
        }
        world.store(id, &name, value);
        Ok(())
    });
    class.function("Set", |world: &mut World, of: Value, name: Str, value: Value| {
        world.set_property(&of, &name.to_string(), value)
    });
    class.function("Get", |world: &mut World, of: Value, name: Str| {
        world.property(&of, &name.to_string())
    });
    class.function("With", with);
    class.function("Checked", |value: Value, ty: Type| match udonc_vm::is_instance(&value, &ty) {
        true => Ok(value),
        false if value.is_null() => {
            Err(refusal(format!("a `{ty}` was asked for, but the value is null")))
        }
        false => {
            Err(refusal(format!("a `{ty}` was asked for, but the value is a `{}`", value.ty())))
        }
    });
    class.function(
        "Supply",
        |world: &mut World, on: Value, member: Str, result: Value, outs: ArrayOf<Value>| {
            world.supply(
                Some(&on).filter(|it| !it.is_null()),
                &member.to_string(),
                result,
                outs.to_vec(),
            );
        },
    );
}

/// The engine passes over a behaviour that is inactive or has not started, and nobody can interact
/// with one that has turned that off.
fn raise(world: &mut World, on: Value, event: Str) -> Result<(), Fault> {
    let (id, event) = (behaviour(&on)?, event.to_string());
    let is_refused =
        event == "_interact" && world.property(&on, "DisableInteractive") == Ok(true.into());
    let is_heard = world.is_listening(id) && !is_refused;
    note(world, if is_heard { "raises" } else { "raises, in vain," }, id, &event);
    if is_heard {
        world.send(id, &event);
    }
    Ok(())
}

fn note(world: &mut World, verb: &str, id: BehaviourId, event: &str) {
    let object = world.object_of(id).map(|it| world.name(it)).unwrap_or_default();
    world.note(format!("(the test) {verb} `{object}.{event}`"));
}

/// A copy of a struct, with one more property.
fn with(of: Value, name: Str, value: Value) -> Result<Value, Fault> {
    let Value::Opaque(node) = &of else {
        return Err(refusal(format!("`test::with` cannot set `{name}` on a `{}`", of.ty())));
    };
    Ok(udonc_world::with_property(node, &name.to_string(), value))
}

/// The oldest that is waiting for `url`.
fn download(world: &World, url: &Str) -> Result<DownloadId, Fault> {
    let found = world.downloads().find(|download| download.url == *url);
    found
        .map(|download| download.id)
        .ok_or_else(|| refusal(format!("no download of {url:?} is waiting")))
}

fn object(value: &Value) -> Result<ObjectId, Fault> {
    let Some(Entity::Object(id)) = Entity::of(value) else {
        return Err(refusal("the object is missing or destroyed"));
    };
    Ok(id)
}

fn behaviour(value: &Value) -> Result<BehaviourId, Fault> {
    let Some(Entity::Behaviour(id)) = Entity::of(value) else {
        return Err(refusal("the behaviour is missing or destroyed"));
    };
    Ok(id)
}
