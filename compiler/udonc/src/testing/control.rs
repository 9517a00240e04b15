//! `Udonc.Test`: the externs with which a test moves time and players.

use std::path::Path;
use std::sync::LazyLock;

use udonc_program::{Str, Type, Value};
use udonc_vm::binding::ArrayOf;
use udonc_vm::{Externs, Fault};
use udonc_world::{Entity, FRAMES_PER_SECOND, PlayerId};

use super::protocol::refusal;
use super::runner::{CLIENT_TIME, Runner};

/// An hour. It ends a test that waits for what never comes.
const MOST_FRAMES: u64 = 3600 * FRAMES_PER_SECOND as u64;

/// At one time. An instance of VRChat holds fewer.
const MOST_PLAYERS: usize = 100;

pub(super) fn externs() -> &'static Externs<Runner> {
    static EXTERNS: LazyLock<Externs<Runner>> = LazyLock::new(|| {
        let mut externs = Externs::default();
        let class = &mut externs.class(Type::named("Udonc.Test", "udonc"));
        class.function("Compile", |runner: &mut Runner, path: Str| {
            program(runner, Path::new(&path.to_string()))
        });
        class.function("Read", |runner: &mut Runner, path: Str| {
            program(runner, &runner.programs.folder.join(path.to_string()))
        });
        class.function("Start", start);
        class.function("Join", join);
        class.function("JoinLatecomer", |runner: &mut Runner| {
            join(runner, format!("Latecomer {}", runner.arrivals + 1).into())
        });
        class.function("Leave", leave);
        class.function("FinishArrivals", |runner: &mut Runner| runner.instance.finish_arrivals());
        class.function("Players", |runner: &mut Runner| {
            ArrayOf::from_iter(runner.instance.clients().map(|(player, _)| runner.player(player)))
        });
        class.function("ActAs", |runner: &mut Runner, player: Value| {
            let player = present(runner, &player)?;
            Ok(std::mem::replace(&mut runner.actor, player).0)
        });
        class.function("Resume", |runner: &mut Runner, actor: i32| runner.actor = PlayerId(actor));
        class.function("Step", |runner: &mut Runner, frames: i32| {
            step(runner, frames.max(0) as u64)
        });
        class.function("Wait", |runner: &mut Runner, seconds: f32| {
            step(runner, udonc_world::frames_in(seconds))
        });
        class.function("Settle", |runner: &mut Runner| {
            step(runner, 0)?;
            runner.instance.settle().map_err(refusal)
        });
        class.function("Disagreements", |runner: &mut Runner| {
            ArrayOf::from_iter(runner.instance.disagreements().into_iter().map(Str::from))
        });
        class.function("Fail", |message: Str| Err::<(), _>(refusal(message.to_string())));
        externs
    });
    &EXTERNS
}

fn program(runner: &mut Runner, path: &Path) -> Result<Value, Fault> {
    match runner.programs.get(path) {
        Ok(program) => Ok(Value::Host(program)),
        Err(report) => Err(runner.give_up(report)),
    }
}

fn start(runner: &mut Runner, name: Str) -> Result<Value, Fault> {
    if runner.has_started() {
        return Err(refusal("the world has already started"));
    }
    let player = runner.admit(&name.to_string())?;
    runner.instance.deliver_now(runner.current()?);
    Ok(player)
}

fn join(runner: &mut Runner, name: Str) -> Result<Value, Fault> {
    step(runner, 0)?;
    let instance = &runner.instance;
    if instance.clients().any(|(player, _)| instance.name(player) == Some(&name)) {
        return Err(refusal(format!("{name} is already in the instance")));
    }
    if instance.clients().count() == MOST_PLAYERS {
        return Err(refusal(format!("an instance holds no more than {MOST_PLAYERS} players")));
    }
    runner.admit(&name.to_string())
}

fn leave(runner: &mut Runner, player: Value) -> Result<(), Fault> {
    let player = present(runner, &player)?;
    let name = runner.instance.name(player).map(Str::to_string).unwrap_or_default();
    runner.instance.leave(player).map_or(Ok(()), |world| runner.check_leaver(world, &name))
}

fn present(runner: &Runner, player: &Value) -> Result<PlayerId, Fault> {
    runner.current()?;
    match Entity::of(player) {
        Some(Entity::Player(id)) if runner.instance.client(id).is_some() => Ok(id),
        _ => Err(refusal("that player is not in the instance")),
    }
}

/// Stops early if a behaviour halts, or the test has run for too long.
fn step(runner: &mut Runner, frames: u64) -> Result<(), Fault> {
    if !runner.has_started() {
        runner.current()?;
    }
    if runner.instance.frame().saturating_add(frames) > MOST_FRAMES {
        return Err(refusal("a test may simulate no more than an hour"));
    }
    for _ in 0..frames {
        if runner.instance.halted().is_some() || runner.is_out_of_time() {
            break;
        }
        runner.instance.step();
        udonc_vm::spend_instructions(CLIENT_TIME * runner.instance.clients().count() as u64);
    }
    Ok(())
}
