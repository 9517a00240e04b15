//! `Networking`, `NetworkCalling`, `PlayerData`, and the network's members of other classes.

use udonc_program::{Str, Type, Value};
use udonc_vm::binding::{Any, ArrayOf, Class, Input, Out, Output, Typed, known_type};
use udonc_vm::{Externs, Fault, FaultKind, Quaternion, Vector, Vector3};

use super::calls::Target;
use super::limits::STORAGE_SIZE;
use super::wire;
use crate::externs::stored;
use crate::handle::{Ref, class};
use crate::{Entity, PlayerId, World};

type Player = Ref<class::Player>;
type GameObject = Ref<class::GameObject>;
type Receiver = Ref<class::EventReceiver>;
type Component = Ref<class::Component>;

udonc_vm::markers! {
    Color = "UnityEngineColor";
    Color32 = "UnityEngineColor32";
}

const MAX_ARGUMENTS: usize = 8;
/// The first player made the instance, and so is its owner.
const CREATOR: PlayerId = PlayerId(1);

pub(crate) fn add(externs: &mut Externs<World>) {
    let networking = &mut externs.class(known_type("VRCSDKBaseNetworking"));
    ownership(networking);
    conditions(networking);
    storage(networking);
    networking.function("GetPlayerObjects", player_objects);
    networking.function("FindComponentInPlayerObjects", find_in_player_objects);

    let player = &mut externs.class(Player::ty());
    player.method("IsOwner", |world: &mut World, who: Player, of: Option<GameObject>| {
        is_owner(world, Some(who), of)
    });
    player.method("get_isInstanceOwner", |who: Player| who.player() == CREATOR);
    player.method("GetPlayerObjects", player_objects);
    player.method("FindComponentInPlayerObjects", find_in_player_objects);

    events(externs);
    results(externs);
    player_data(&mut externs.class(known_type("VRCSDK3PersistencePlayerData")));
}

fn ownership(class: &mut Class<'_, World>) {
    class.function("GetOwner", |world: &mut World, of: Option<GameObject>| {
        world.players.handle(world.owner(of?.object()))
    });
    class.function("IsOwner", is_owner);
    class.function("IsOwner", |world: &mut World, of: Option<GameObject>| {
        of.is_some_and(|of| world.owns(of.object()))
    });
    class.function("SetOwner", |world: &mut World, who: Option<Player>, of: Option<GameObject>| {
        if let (Some(who), Some(of)) = (who, of) {
            world.set_owner(of.object(), who.player());
        }
    });
}

fn is_owner(world: &mut World, who: Option<Player>, of: Option<GameObject>) -> bool {
    who.zip(of).is_some_and(|(who, of)| world.owner(of.object()) == who.player())
}

fn conditions(class: &mut Class<'_, World>) {
    class.function("get_IsClogged", |world: &mut World| world.link.bandwidth.is_clogged());
    class.function("get_IsNetworkSettled", |world: &mut World| world.link.store.is_restored);
    class.function("get_IsInstanceOwner", |world: &mut World| world.local_player_id() == CREATOR);
    class.function("get_InstanceOwner", |world: &mut World| {
        world.players.handle(CREATOR).filter(|_| world.exists(CREATOR))
    });
    class.function("IsObjectReady", |of: Option<GameObject>| of.is_some());
    class.function("GetServerTimeInSeconds", |world: &mut World| world.link.server_time());
    class.function("GetServerTimeInMilliseconds", |world: &mut World| {
        (world.link.server_time() * 1000.0) as i64 as i32
    });
    class.function("CalculateServerDeltaTime", |time: f64, previous: f64| time - previous);
}

fn storage(class: &mut Class<'_, World>) {
    for name in ["GetPlayerDataStorageLimit", "GetPlayerObjectStorageLimit"] {
        class.function(name, || STORAGE_SIZE as i32);
    }
    class.function("GetPlayerDataStorageUsage", |world: &mut World, of: Player| {
        world.link.store.usage(of.player()) as i32
    });
}

fn player_objects(world: &mut World, of: Player) -> ArrayOf<GameObject> {
    world.player_objects(of.player()).into_iter().map(|id| world.scene[id].handle.clone()).collect()
}

fn find_in_player_objects(
    world: &mut World,
    of: Player,
    part: Option<Component>,
) -> Option<Component> {
    let found: Entity = world.in_player_objects(of.player(), part?.entity?)?;
    Ref::of(&world.value(found))
}

fn events(externs: &mut Externs<World>) {
    let calling = known_type("VRCSDK3UdonNetworkCallingNetworkCalling");
    for count in 0..=MAX_ARGUMENTS {
        let mut types = vec![
            Receiver::ty(),
            known_type("VRCUdonCommonInterfacesNetworkEventTarget"),
            Type::String,
        ];
        types.resize(types.len() + count, Type::Object);
        let name = "SendCustomNetworkEvent";
        externs.class(calling.clone()).untyped_function(name, &types, None, send);
        externs.class(Receiver::ty()).untyped_method(name, &types[1..], None, send);
    }
    let class = &mut externs.class(Receiver::ty());
    class.method("RequestSerialization", |world: &mut World, of: Receiver| {
        world.request_serialization(of.behaviour());
    });
    let class = &mut externs.class(calling);
    class.function("get_CallingPlayer", |world: &mut World| {
        world.players.handle(world.link.calls.caller?)
    });
    class.function("get_InNetworkCall", |world: &mut World| world.link.calls.caller.is_some());
    class.function("GetAllQueuedEvents", |world: &mut World| world.link.calls.all_queued() as i32);
    class.function("GetQueuedEvents", |world: &mut World, of: Receiver, event: Str| {
        world.link.calls.queued(of.behaviour(), event.to_string()) as i32
    });
}

/// The fields of the structs that the network's events get.
fn results(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("VRCUdonCommonSerializationResult"));
    stored::field(class, "success", Type::Boolean);
    stored::field(class, "byteCount", Type::Int32);
    let class = &mut externs.class(known_type("VRCUdonCommonDeserializationResult"));
    stored::field(class, "sendTime", Type::Single);
    stored::field(class, "receiveTime", Type::Single);
    stored::field(class, "isFromStorage", Type::Boolean);
    let class = &mut externs.class(known_type("VRCSDK3PersistencePlayerDataInfo"));
    stored::field(class, "Key", Type::String);
    stored::field(class, "State", known_type("VRCSDK3PersistencePlayerDataState"));
}

fn send(world: &mut World, inputs: &[Value]) -> Result<Value, Fault> {
    let null = || FaultKind::ArgumentNull.because("a network event needs a behaviour and a name");
    let [receiver, Value::Enum(target), Value::String(event), arguments @ ..] = inputs else {
        return Err(null());
    };
    let targets = [Target::All, Target::Owner, Target::Others, Target::Sender];
    let target = targets.get(target.bits as usize).ok_or_else(|| {
        FaultKind::ArgumentOutOfRange
            .because(format!("{} is no target of a network event", target.bits))
    })?;
    let receiver = Receiver::of(receiver).ok_or_else(null)?.behaviour();
    world.send_network_event(receiver, *target, event.to_string(), arguments).map(|()| Value::Null)
}

fn player_data(class: &mut Class<'_, World>) {
    macro_rules! entries {
        ($($name:ident: $ty:ty),*) => {$(entry::<$ty>(class, stringify!($name));)*};
    }
    entries! {
        Bool: bool, SByte: i8, Byte: u8, Short: i16, UShort: u16, Int: i32, UInt: u32, Long: i64,
        ULong: u64, Float: f32, Double: f64, String: Option<Str>, Bytes: Option<ArrayOf<u8>>,
        Vector2: Vector<2>, Vector3: Vector3, Vector4: Vector<4>, Quaternion: Quaternion,
        Color: Any<Color>, Color32: Any<Color32>
    }
    let type_of = |world: &World, of: &Player, key: &Str| {
        world.link.store.get(of.player(), key).map(Value::ty)
    };
    class.function("HasKey", move |world: &mut World, of: Player, key: Str| {
        type_of(world, &of, &key).is_some()
    });
    class.function("GetType", move |world: &mut World, of: Player, key: Str| {
        type_of(world, &of, &key)
    });
    class.function("IsType", move |world: &mut World, of: Player, key: Str, ty: Type| {
        type_of(world, &of, &key) == Some(ty)
    });
    class.function("TryGetType", move |world: &mut World, of: Player, key: Str| {
        let ty = type_of(world, &of, &key);
        Out(ty.clone(), ty.is_some())
    });
}

/// `GetInt`, `TryGetInt` and `SetInt`, or those of another type.
fn entry<T: Input + Output>(class: &mut Class<'_, World>, name: &str) {
    class.function(&format!("Get{name}"), |world: &mut World, of: Player, key: Str| {
        read::<T>(world, of.player(), &key).0
    });
    class.function(&format!("TryGet{name}"), |world: &mut World, of: Player, key: Str| {
        read::<T>(world, of.player(), &key)
    });
    class.function(&format!("Set{name}"), |world: &mut World, key: Str, value: T| {
        let local = world.local_player_id();
        world.link.store.set(local, key, &value.into_value());
    });
}

/// A missing key, or one of another type, reads as the default.
fn read<T: Input>(world: &World, of: PlayerId, key: &Str) -> Out<T, bool> {
    let ty = T::ty();
    let found = world.link.store.get(of, key).filter(|value| value.ty() == ty).map(wire::copy);
    let is_found = found.is_some();
    let value =
        T::from_value(&found.unwrap_or_else(|| Value::default_of(&ty)), &ty).or_else(T::from_null);
    Out(value.expect("every type of player data has a default"), is_found)
}
