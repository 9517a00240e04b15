//! The world and the VM, as a small program sees them.

use udonc_program::{Instruction, Opcode, Program, Slot, Symbol, Type, Value};
use udonc_vm::{FaultKind, Stats};
use udonc_world::{BehaviourId, Level, World};

const LOG: &str = "UnityEngineDebug.__Log__SystemObject__SystemVoid";
const ADD: &str = "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32";
const CONCAT: &str = "SystemString.__Concat__SystemString_SystemString__SystemString";

/// Builds a program whose one event starts at address zero.
struct Builder(Program);

impl Builder {
    fn new(event: &str) -> Builder {
        let mut program = Program::default();
        program.entry_points.symbols.push(Symbol { name: event.into(), ty: None, address: 0 });
        program.entry_points.exports.push(event.into());
        Builder(program)
    }

    fn slot(&mut self, value: Value) -> u32 {
        let address = self.0.heap.slots.len() as u32;
        self.0.heap.slots.insert(address, Slot { ty: value.ty(), value });
        address
    }

    fn variable(&mut self, name: &str, value: Value) -> u32 {
        let (ty, address) = (Some(value.ty()), self.slot(value));
        self.0.symbols.symbols.push(Symbol { name: name.into(), ty, address });
        address
    }

    fn emit(&mut self, pushes: &[u32], opcode: Opcode, operand: u32) {
        for &operand in pushes {
            Instruction { opcode: Opcode::Push, operand }.encode(&mut self.0.code);
        }
        Instruction { opcode, operand }.encode(&mut self.0.code);
    }

    fn call(&mut self, name: &str, arguments: &[u32]) {
        let name = self.slot(Value::string(name));
        self.emit(arguments, Opcode::Extern, name);
    }

    fn log_result_of(&mut self, name: &str, arguments: &[u32]) {
        let result = self.slot(Value::Null);
        self.call(name, &[arguments, &[result]].concat());
        self.call(LOG, &[result]);
    }

    fn start(&self) -> (World, BehaviourId) {
        let mut world = World::with_budget(10_000_000);
        let id = world.add("Cube", &self.0).unwrap();
        world.start();
        (world, id)
    }
}

fn log(world: &mut World) -> Vec<String> {
    world.take_log().iter().map(|entry| entry.text.to_string()).collect()
}

#[test]
fn the_local_player_joins_after_start() {
    let mut code = Builder::new("_onPlayerJoined");
    let player = code.variable("onPlayerJoinedPlayer", Value::Null);
    for member in ["displayName__SystemString", "playerId__SystemInt32", "isMaster__SystemBoolean"]
    {
        code.log_result_of(&format!("VRCSDKBaseVRCPlayerApi.__get_{member}"), &[player]);
    }
    assert_eq!(log(&mut code.start().0), ["Player 1", "1", "True"]);
}

#[test]
fn frames_move_the_clock() {
    let mut code = Builder::new("_update");
    code.log_result_of("UnityEngineTime.__get_time__SystemSingle", &[]);
    let (mut world, _) = code.start();
    (0..30).for_each(|_| world.step());
    assert_eq!(log(&mut world)[29..], ["0.5"]);
}

#[test]
fn an_inactive_object_misses_built_in_events_but_not_custom_ones() {
    let mut code = Builder::new("_interact");
    let object = Value::This(Type::named("UnityEngine.GameObject", "UnityEngine.CoreModule"));
    let (object, off) = (code.variable("object", object), code.slot(false.into()));
    code.call("UnityEngineGameObject.__SetActive__SystemBoolean__SystemVoid", &[object, off]);
    code.call("UnityEngineDebug.__LogWarning__SystemObject__SystemVoid", &[object]);
    let (mut world, id) = code.start();
    world.raise(id, "_interact", &[]);
    world.raise(id, "_interact", &[]);
    assert_eq!(log(&mut world), ["Cube (UnityEngine.GameObject)"]);
    world.send(id, "_interact");
    assert_eq!(world.take_log()[0].level, Level::Warning);
}

#[test]
fn a_transform_keeps_its_position() {
    let mut code = Builder::new("_start");
    let this = Value::This(Type::named("UnityEngine.Transform", "UnityEngine.CoreModule"));
    let (this, to) = (code.variable("this", this), code.slot(Value::Vector3([1.0, 2.0, 3.0])));
    code.call("UnityEngineTransform.__set_position__UnityEngineVector3__SystemVoid", &[this, to]);
    code.log_result_of("UnityEngineTransform.__get_position__UnityEngineVector3", &[this]);
    assert_eq!(log(&mut code.start().0), ["(1.00, 2.00, 3.00)"]);
}

#[test]
fn costs_follow_the_model() {
    let (int, vector) = (Value::Int32(1), Value::Vector3([0.0; 3]));
    let cost = |callee: Option<&str>, values: &[&Value]| {
        let mut code = Builder::new("_start");
        let slots: Vec<_> = values.iter().map(|&value| code.slot(value.clone())).collect();
        match callee {
            Some(name) => code.call(name, &slots),
            None => code.emit(&slots, Opcode::Copy, 0),
        }
        code.start().0.stats()
    };
    assert_eq!(
        cost(Some(ADD), &[&int, &int, &int]),
        Stats { externs: 1, instructions: 4, cost: 15 }
    );
    assert_eq!(cost(Some(ADD), &[&int, &int, &vector]).cost, 17);
    assert_eq!(cost(Some(LOG), &[&int]).cost, 18);
    assert_eq!(cost(None, &[&int, &int]).cost, 7);
    assert_eq!(cost(None, &[&int, &vector]).cost, 9);
    assert_eq!(cost(None, &[&vector, &vector]).cost, 19);
    assert_eq!(cost(None, &[&vector, &int]).cost, 162);
}

#[test]
fn a_halt_names_the_instruction_that_failed() {
    let mut code = Builder::new("_start");
    let text = code.slot(Value::string("a"));
    code.call(ADD, &[text, text, text]);
    let (world, id) = code.start();
    let halt = world.halt(id).unwrap();
    assert_eq!((halt.fault.kind(), halt.pc), (FaultKind::HeapTypeMismatch, 24));
}

#[test]
fn an_endless_loop_of_growing_copies_runs_out_of_time() {
    let mut code = Builder::new("_start");
    let (text, more) = (code.slot(Value::string("")), code.slot(Value::string("x".repeat(100))));
    code.call(CONCAT, &[text, more, text]);
    code.emit(&[], Opcode::Jump, 0);
    let (world, id) = code.start();
    assert_eq!(world.halt(id).unwrap().fault.kind(), FaultKind::TimeLimit);
    assert!(world.stats().instructions < 100_000);
}

#[test]
fn delayed_events_that_multiply_run_out_of_time() {
    const DELAY: &str = "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEventDelayedFrames__\
        SystemString_SystemInt32_VRCUdonCommonEnumsEventTiming__SystemVoid";
    let mut code = Builder::new("_start");
    let this =
        code.variable("this", Value::This(Type::named("VRC.Udon.UdonBehaviour", "VRC.Udon")));
    let timing = Type::named("VRC.Udon.Common.Enums.EventTiming", "VRC.Udon.Common");
    let rest = [Value::string("_start"), Value::Int32(1), Value::enumeration(timing, 0)];
    let arguments = [&[this], &rest.map(|value| code.slot(value))[..]].concat();
    code.call(DELAY, &arguments);
    code.call(DELAY, &arguments);

    let mut world = World::with_budget(100_000);
    let id = world.add("Cube", &code.0).unwrap();
    world.start();
    (0..5).for_each(|_| world.step());
    assert!(world.halt(id).is_none());
    (0..15).for_each(|_| world.step());
    assert!(world.halt(id).unwrap().fault.message().contains("events of one frame"));
}
