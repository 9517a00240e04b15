//! An instance whose scene is one object, with probes on it that log the events they get.

use std::rc::Rc;

use udonc_asm::Syntax;
use udonc_program::{Array, Program, Type, Value};
use udonc_world::{BehaviourId, Instance, ObjectId, PlayerId, World};

const SEEDS: u64 = 24;

pub(crate) const PLAYER: &str = "VRCSDKBaseVRCPlayerApi";

/// Events, each with the variable that the probe logs after its name.
const LOGGED: [(&str, &str); 16] = [
    ("_start", "nothing"),
    ("_onPlayerJoined", "onPlayerJoinedPlayer"),
    ("_onPlayerLeft", "onPlayerLeftPlayer"),
    ("_onPlayerRestored", "onPlayerRestoredPlayer"),
    ("_onPlayerDataUpdated", "onPlayerDataUpdatedPlayer"),
    ("_onPlayerDataStorageExceeded", "nothing"),
    ("_onMasterTransferred", "onMasterTransferredNewMaster"),
    ("_onOwnershipRequest", "onOwnershipRequestNewOwner"),
    ("_onOwnershipTransferred", "onOwnershipTransferredPlayer"),
    ("_onPreSerialization", "nothing"),
    ("_onPostSerialization", "nothing"),
    ("_onDeserialization", "number"),
    ("_onVarChange_number", "_old_number"),
    ("_onVarChange_list", "nothing"),
    ("Ping", "nothing"),
    ("_Private", "nothing"),
];

const DATA: &str = r#"
.network _Count(count: %SystemInt32), 100
.network Slow(count: %SystemInt32), 2
.network Bulk(bulk: %SystemInt32Array), 5
.data_start
    .sync number, none
    .sync text, none
    .sync list, none
    number: %SystemInt32, 0
    _old_number: %SystemInt32, 0
    text: %SystemString, ""
    list: %SystemInt32Array, {0, 0}
    count: %SystemInt32, 0
    bulk: %SystemInt32Array, null
    caller: %VRCSDKBaseVRCPlayerApi, null
    nothing: %SystemString, ""
    line: %SystemString, null
    __returnValue: %SystemObject, %SystemBoolean true
    onPostSerializationResult: %VRCUdonCommonSerializationResult, null
    onDeserializationResult: %VRCUdonCommonDeserializationResult, null
    onPlayerDataUpdatedInfos: %VRCSDK3PersistencePlayerDataInfoArray, null
.data_end
"#;

pub(crate) fn assemble(text: &str) -> Rc<Program> {
    Rc::new(
        udonc_asm::assemble_text(text, Syntax::Dialect)
            .unwrap_or_else(|errors| panic!("{errors:?}")),
    )
}

/// `_onPlayerJoined` logs `_onPlayerJoined Bob`, and `_Count(3)` logs `_Count 3`.
fn probe() -> Rc<Program> {
    let calls = [("_Count", "count"), ("Slow", "count"), ("Bulk", "nothing")];
    let handlers = LOGGED.iter().chain(&calls).map(|&(event, shown)| {
        let (data, read) = match shown.starts_with("on") {
            true => (
                format!("{shown}: %{PLAYER}, null"),
                format!(r#"EXTERN, "{PLAYER}.__get_displayName__SystemString""#),
            ),
            false => (String::new(), "COPY".to_owned()),
        };
        format!(
            r#".data_start {data} .data_end
            .code_start .export {event} {event}:
                PUSH, caller
                EXTERN, "VRCSDK3UdonNetworkCallingNetworkCalling.__get_CallingPlayer__{PLAYER}"
                PUSH, {shown} PUSH, line {read}
                PUSH, "{event} " PUSH, line PUSH, line
                EXTERN, "SystemString.__Concat__SystemObject_SystemObject__SystemString"
                PUSH, line EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"
                JUMP, 0xFFFFFFFC
            .code_end
            "#
        )
    });
    assemble(&(DATA.to_owned() + &handlers.collect::<String>()))
}

/// What a test adds to the scene.
pub(crate) type Extra = fn(&mut World, BehaviourId);

pub(crate) struct Room {
    pub instance: Instance,
    pub object: ObjectId,
    pub probe: BehaviourId,
    program: Rc<Program>,
    extra: Extra,
}

pub(crate) fn each_seed<T>(test: impl Fn(&mut Room) -> T) -> Vec<T> {
    each_seed_with(|_, _| {}, test)
}

pub(crate) fn each_seed_with<T>(extra: Extra, test: impl Fn(&mut Room) -> T) -> Vec<T> {
    each_seed_of(&probe(), extra, test)
}

pub(crate) fn each_seed_of<T>(
    program: &Rc<Program>,
    extra: Extra,
    test: impl Fn(&mut Room) -> T,
) -> Vec<T> {
    let (world, probe) = scene(World::new(), program);
    let object = world.object_of(probe).unwrap();
    let run = |seed| {
        let mut room =
            Room { instance: Instance::new(seed), object, probe, program: program.clone(), extra };
        let outcome = test(&mut room);
        for (_, world) in room.instance.clients() {
            assert_eq!(world.first_halted().and_then(|id| world.halt(id)), None);
        }
        outcome
    };
    (0..SEEDS).map(run).collect()
}

/// A probe in a world of its own.
pub(crate) fn alone() -> (World, BehaviourId) {
    scene(World::new(), &probe())
}

fn scene(mut world: World, program: &Rc<Program>) -> (World, BehaviourId) {
    let object = world.add_object("probe");
    let probe = world.add_behaviour(object, program).unwrap();
    (world, probe)
}

/// Adds a second probe beside the first.
pub(crate) fn add_twin(world: &mut World, probe: BehaviourId) -> BehaviourId {
    world.add_behaviour(world.object_of(probe).unwrap(), &world.program(probe).clone()).unwrap()
}

pub(crate) fn ints(values: impl IntoIterator<Item = i32>) -> Value {
    Value::Array(Array::from_values(&Type::Int32, values.into_iter().map(Value::from)))
}

pub(crate) fn lines(world: &mut World) -> Vec<String> {
    world.take_log().iter().map(|entry| entry.text.to_string().trim_end().to_owned()).collect()
}

/// Whether the seeds gave more than one outcome.
pub(crate) fn varies<T: PartialEq>(outcomes: &[T]) -> bool {
    outcomes.iter().any(|outcome| *outcome != outcomes[0])
}

impl Room {
    pub(crate) fn join(&mut self, name: &str) -> PlayerId {
        let (mut world, probe) =
            scene(World::with_config(self.instance.next_config()), &self.program);
        (self.extra)(&mut world, probe);
        self.instance.join(name, world)
    }

    /// Joins them all, lets the network settle and empties the logs.
    pub(crate) fn gather<const N: usize>(&mut self, names: [&str; N]) -> [PlayerId; N] {
        let players = names.map(|name| self.join(name));
        self.settle();
        players.iter().for_each(|&player| drop(self.log(player)));
        players
    }

    pub(crate) fn settle(&mut self) {
        self.instance.settle().unwrap();
    }

    pub(crate) fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.instance.step());
    }

    pub(crate) fn world(&mut self, player: PlayerId) -> &mut World {
        self.instance.client_mut(player).unwrap()
    }

    pub(crate) fn log(&mut self, player: PlayerId) -> Vec<String> {
        lines(self.world(player))
    }

    /// The lines of the log that begin with `prefix`. The others are dropped.
    pub(crate) fn logged(&mut self, player: PlayerId, prefix: &str) -> Vec<String> {
        self.log(player).into_iter().filter(|line| line.starts_with(prefix)).collect()
    }

    pub(crate) fn get(&mut self, player: PlayerId, variable: &str) -> Value {
        let probe = self.probe;
        self.world(player).variable(probe, variable).unwrap().value.clone()
    }

    /// A field of the struct in a variable.
    pub(crate) fn field(&mut self, player: PlayerId, variable: &str, field: &str) -> Value {
        let value = self.get(player, variable);
        self.world(player).property(&value, field).unwrap()
    }

    pub(crate) fn set(&mut self, player: PlayerId, variable: &str, value: Value) {
        let probe = self.probe;
        self.world(player).store(probe, variable, value);
    }

    /// Writes a variable and requests serialization.
    pub(crate) fn sync(&mut self, player: PlayerId, variable: &str, value: Value) {
        self.set(player, variable, value);
        let probe = self.probe;
        self.world(player).request_serialization(probe);
    }

    pub(crate) fn take(&mut self, player: PlayerId) {
        let object = self.object;
        self.world(player).set_owner(object, player);
    }

    pub(crate) fn owner_for(&mut self, player: PlayerId) -> PlayerId {
        let object = self.object;
        self.world(player).owner(object)
    }

    /// The last output of an extern.
    pub(crate) fn invoke(&mut self, player: PlayerId, name: &str, inputs: &[Value]) -> Value {
        self.world(player).invoke(name, inputs).unwrap().pop().unwrap_or_default()
    }

    pub(crate) fn is_clogged(&mut self, player: PlayerId) -> bool {
        self.invoke(player, "VRCSDKBaseNetworking.__get_IsClogged__SystemBoolean", &[])
            == true.into()
    }

    #[track_caller]
    pub(crate) fn assert_agreed(&mut self) {
        let disagreements = self.instance.disagreements();
        assert!(disagreements.is_empty(), "{disagreements:?}\n{}", self.instance.timeline());
    }
}
