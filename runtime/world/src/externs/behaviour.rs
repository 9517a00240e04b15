//! `IUdonEventReceiver`: what one behaviour can do to another, or to itself.

use udonc_program::{Str, Value};
use udonc_vm::Externs;
use udonc_vm::binding::Typed;

use crate::handle::{Ref, class};
use crate::{BehaviourId, World};

type Receiver = Ref<class::EventReceiver>;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Receiver::ty());
    class.method("SendCustomEvent", |world: &mut World, to: Receiver, event: Str| {
        world.send(id(&to), &event.to_string());
    });
    class.method(
        "SetProgramVariable",
        |world: &mut World, of: Receiver, name: Str, value: Value| {
            world.set_variable(id(&of), &name.to_string(), value);
        },
    );
    class.method("GetProgramVariable", |world: &mut World, of: Receiver, name: Str| {
        world.variable(id(&of), &name.to_string()).map(|slot| slot.value.clone())
    });
    class.method("GetProgramVariableType", |world: &mut World, of: Receiver, name: Str| {
        world.variable(id(&of), &name.to_string()).map(|slot| slot.ty.clone())
    });
    class.method("get_enabled", |world: &mut World, of: Receiver| {
        world.behaviours[of.index()].is_enabled
    });
    class.method("set_enabled", |world: &mut World, of: Receiver, enabled: bool| {
        world.toggle(|world| world.behaviours[of.index()].is_enabled = enabled);
    });
}

fn id(receiver: &Receiver) -> BehaviourId {
    BehaviourId(receiver.index())
}
