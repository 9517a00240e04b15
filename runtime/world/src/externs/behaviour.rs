//! `IUdonEventReceiver`: what one behaviour can do to another, or to itself.

use udonc_program::{Str, Type, Value};
use udonc_vm::Externs;
use udonc_vm::binding::{EnumOf, Typed};

use super::stored;
use crate::World;
use crate::frames::{Delay, Phase};
use crate::handle::{Ref, class};

type Receiver = Ref<class::EventReceiver>;

udonc_vm::markers! {
    EventTiming = "VRCUdonCommonEnumsEventTiming";
}

type Timing = EnumOf<EventTiming>;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Receiver::ty());
    class.method("SendCustomEvent", |world: &mut World, to: Receiver, event: Str| {
        world.send(to.behaviour(), &event.to_string());
    });
    class.method(
        "SetProgramVariable",
        |world: &mut World, of: Receiver, name: Str, value: Value| {
            world.set_variable(of.behaviour(), &name.to_string(), value);
        },
    );
    class.method("GetProgramVariable", |world: &mut World, of: Receiver, name: Str| {
        world.variable(of.behaviour(), &name.to_string()).map(|slot| slot.value.clone())
    });
    class.method("GetProgramVariableType", |world: &mut World, of: Receiver, name: Str| {
        world.variable(of.behaviour(), &name.to_string()).map(|slot| slot.ty.clone())
    });
    class.method(
        "SendCustomEventDelayedFrames",
        |world: &mut World, to: Receiver, event: Str, frames: i32, timing: Timing| {
            world.send_delayed(to.behaviour(), event, Delay::Frames(frames), phase(timing));
        },
    );
    class.method(
        "SendCustomEventDelayedSeconds",
        |world: &mut World, to: Receiver, event: Str, seconds: f32, timing: Timing| {
            world.send_delayed(to.behaviour(), event, Delay::Seconds(seconds), phase(timing));
        },
    );
    super::component::enabled::<class::EventReceiver>(class);
    stored::property(class, "DisableInteractive", Type::Boolean, || false.into());
    stored::property(class, "InteractionText", Type::String, || Value::string("Use"));
}

fn phase(timing: Timing) -> Phase {
    match timing.0 {
        1 => Phase::LateUpdate,
        2 => Phase::PostLateUpdate,
        3 => Phase::FixedUpdate,
        _ => Phase::Update,
    }
}
