//! One run of a test under one seed.
//!
//! Until `test::start`, the test acts on a blueprint world, and what it does is recorded. Every
//! client's scene is built by doing all that again. From then on it acts on the current client.

use std::rc::Rc;

use udonc_program::Value;
use udonc_vm::{Externs, Fault, FaultKind, Halt, Host, LateExtern, Vm};
use udonc_world::{Config, Instance, Level, LogEntry, PlayerId, World};

use super::handles::{Copies, Handles};
use super::loans::Loans;
use super::programs::Programs;
use super::protocol::{Request, is_refusal, refusal};
use super::{client, control};
use crate::halt;
use crate::load::Loaded;

const MOST_SCENE_STEPS: usize = 1_000_000;

/// For one seed: the test's own instructions, and those of every client.
const BUDGET: u64 = 1_000_000_000;
/// What it counts against that to reach a client, or to move one on by a frame.
pub(super) const CLIENT_TIME: u64 = 200;

pub(super) struct Run {
    pub(super) seed: u64,
    /// Ready to print.
    pub(super) failure: Option<String>,
    /// Whether the failure is that a program could not be loaded.
    pub(super) is_broken: bool,
    pub(super) timeline: String,
    pub(super) players: usize,
}

pub(super) struct Runner {
    vm: Vm,
    pub(super) programs: Programs,
    pub(super) instance: Instance,
    /// It never starts. Its handles are those that the test holds.
    blueprint: World,
    scene: Vec<(Rc<str>, Vec<Value>)>,
    handles: Handles,
    loans: Loans,
    /// How many players have joined so far.
    pub(super) arrivals: usize,
    /// Whom the test acts as. If they have left, it is the oldest player.
    pub(super) actor: PlayerId,
    /// What the test itself has logged, but for what has gone to the timeline.
    printed: Vec<LogEntry>,
    /// Why a behaviour halted, or a program could not be loaded.
    failure: Option<String>,
    is_broken: bool,
    /// When the budget runs out, by [`udonc_vm::spent`].
    deadline: u64,
}

impl Runner {
    pub(super) fn run(test: &Loaded, programs: &Programs, seed: u64) -> Run {
        let instance = Instance::new(seed);
        let mut runner = Runner {
            vm: Vm::load(&test.program).expect("the compiler's programs load"),
            programs: programs.clone(),
            blueprint: new_world(&instance, programs),
            instance,
            scene: Vec::new(),
            handles: Handles::default(),
            loans: Loans::default(),
            arrivals: 0,
            actor: PlayerId(1),
            printed: Vec::new(),
            failure: None,
            is_broken: false,
            deadline: udonc_vm::spent() + BUDGET,
        };
        runner.vm.set_budget(BUDGET);
        let start = test.program.entry_points.get("_start").expect("a test is its program's start");
        let failure =
            udonc_vm::run(&mut runner, start.address).err().map(|halt| runner.explain(&halt, test));
        let timeline =
            if failure.is_some() { runner.instance.timeline().to_string() } else { String::new() };
        Run { seed, failure, is_broken: runner.is_broken, timeline, players: runner.arrivals }
    }

    fn explain(&mut self, halt: &Halt, test: &Loaded) -> String {
        let cause = match self.failure.take() {
            Some(failure) => failure + "note: the test had got this far:\n",
            None if is_refusal(&halt.fault) => {
                format!("error: {}\n", halt.fault.message())
            }
            None if halt.fault.kind() == FaultKind::TimeLimit => format!(
                "error: the test and its behaviours ran for more than {BUDGET} instructions\n"
            ),
            None => format!("error: the test failed: {}\n", halt::cause(halt, test)),
        };
        let printed = self.printed.iter().map(|entry| format!("{}\n", entry.text));
        printed.chain([cause, halt::trace(halt, self.vm.stack(), test)]).collect()
    }

    pub(super) fn give_up(&mut self, report: String) -> Fault {
        (self.failure, self.is_broken) = (Some(report), true);
        refusal("a program could not be loaded")
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        udonc_vm::spent() > self.deadline
    }

    pub(super) fn has_started(&self) -> bool {
        self.arrivals > 0
    }

    /// The player whose client is current.
    pub(super) fn current(&self) -> Result<PlayerId, Fault> {
        let present = self.instance.client(self.actor).map(|_| self.actor);
        let oldest = || self.instance.clients().next().map(|(player, _)| player);
        match present.or_else(oldest) {
            Some(player) => Ok(player),
            None if self.has_started() => Err(refusal("every player has left")),
            None => Err(refusal("call `test::start()` first")),
        }
    }

    /// Gives the newcomer, as the test knows them.
    pub(super) fn admit(&mut self, name: &str) -> Result<Value, Fault> {
        let mut world = new_world(&self.instance, &self.programs);
        for (callee, inputs) in &self.scene {
            let inputs = inputs.iter().map(|it| self.handles.for_client(it, &world));
            let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
            client::invoke(&mut world, callee, &inputs)?;
        }
        world.take_calls();
        self.arrivals += 1;
        let player = self.instance.join(name, world);
        self.blueprint.add_player(player);
        Ok(self.player(player))
    }

    pub(super) fn player(&self, player: PlayerId) -> Value {
        self.blueprint.value(player)
    }

    /// Does what the test asks for, and fails it if a behaviour halts.
    fn serve(&mut self, callee: &Rc<str>, inputs: &[Value]) -> Result<Vec<Value>, Fault> {
        udonc_vm::spend_instructions(CLIENT_TIME);
        let request = Request::of(callee, inputs);
        let is_access = matches!(request, Some(Request::Get | Request::Set));
        for changed in self.loans.collect(is_access.then_some(inputs)) {
            self.store(&changed)?;
        }
        let outputs = match (request, control::externs().get(callee)) {
            (_, Some(control)) => control.call_in(self, inputs),
            (Some(Request::Get), _) => self.lend(callee, inputs),
            (Some(Request::Set), _) if !self.has_started() => self.store(inputs),
            (Some(Request::NoticeWrite), _) if !self.has_started() => Ok(Vec::new()),
            _ => self.act(callee, inputs, &mut Copies::default()),
        };
        self.check_clients()?;
        outputs
    }

    /// `inputs` are the behaviour, the variable's name and its value.
    fn store(&mut self, inputs: &[Value]) -> Result<Vec<Value>, Fault> {
        self.act(&client::STORE.into(), inputs, &mut Copies::default())
    }

    fn lend(&mut self, callee: &Rc<str>, inputs: &[Value]) -> Result<Vec<Value>, Fault> {
        let mut copies = Copies::default();
        let outputs = self.act(callee, inputs, &mut copies)?;
        if let [value @ Value::Array(_)] = &outputs[..] {
            self.loans.lend(inputs, value, copies);
        }
        Ok(outputs)
    }

    /// Calls an extern on the blueprint or on the current client. `copies` gets the arrays that it gives.
    fn act(
        &mut self,
        callee: &Rc<str>,
        inputs: &[Value],
        copies: &mut Copies,
    ) -> Result<Vec<Value>, Fault> {
        if !self.has_started() {
            return self.act_on_blueprint(callee, inputs, copies);
        }
        if client::builds_scene(callee) {
            return Err(refusal("the scene must be built before `test::start()`"));
        }
        let player = self.current()?;
        let world = self.instance.client_mut(player).expect("the current player is present");
        let given = inputs
            .iter()
            .map(|it| self.handles.for_client(it, world))
            .collect::<Result<Vec<_>, _>>()?;
        let outputs = client::invoke(world, callee, &given)?;
        let may_fill_arrays = Request::of(callee, inputs).is_none();
        for (input, given) in inputs.iter().zip(&given).filter(|_| may_fill_arrays) {
            if let Value::Array(input) = input
                && let Value::Array(filled) =
                    self.handles.for_test(given, world, &self.blueprint, &mut Copies::default())
            {
                *input.elements_mut() = filled.elements().clone();
            }
        }
        Ok(outputs
            .iter()
            .map(|it| self.handles.for_test(it, world, &self.blueprint, copies))
            .collect())
    }

    fn act_on_blueprint(
        &mut self,
        callee: &Rc<str>,
        inputs: &[Value],
        copies: &mut Copies,
    ) -> Result<Vec<Value>, Fault> {
        if client::needs_start(callee) {
            self.current()?;
        }
        if self.scene.len() == MOST_SCENE_STEPS {
            return Err(refusal(format!(
                "building the scene takes more than {MOST_SCENE_STEPS} steps"
            )));
        }
        let copy = |copies: &mut Copies, values: &[Value]| -> Result<Vec<_>, _> {
            values.iter().map(|it| copies.of(it, |handle, _| Ok(handle.clone()))).collect()
        };
        self.scene.push((callee.clone(), copy(&mut Copies::default(), inputs)?));
        copy(copies, &client::invoke(&mut self.blueprint, callee, inputs)?)
    }

    /// What the test logs is no client's.
    fn print(&mut self, callee: &str, inputs: &[Value]) -> Result<Vec<Value>, Fault> {
        let outputs = self.blueprint.invoke(callee, inputs)?;
        for entry in self.blueprint.take_log() {
            match self.current() {
                Ok(player) if entry.level != Level::Error => {
                    self.instance.note(player, format!("(the test) {}", entry.text));
                }
                _ => self.printed.push(entry),
            }
        }
        Ok(outputs)
    }

    fn check_clients(&mut self) -> Result<(), Fault> {
        let mut failure = describe_halt(&mut self.blueprint, &self.programs, None);
        let halted = self
            .instance
            .halted()
            .and_then(|(player, _)| Some((player, self.instance.name(player)?.to_string())));
        if let Some((player, name)) = halted {
            let world = self.instance.client_mut(player).expect("it has a name");
            failure = describe_halt(world, &self.programs, Some(&name));
        }
        self.fail_with(failure)
    }

    /// The same for the client of a player who has just left.
    pub(super) fn check_leaver(&mut self, mut world: World, name: &str) -> Result<(), Fault> {
        let failure = describe_halt(&mut world, &self.programs, Some(name));
        self.fail_with(failure)
    }

    fn fail_with(&mut self, failure: Option<String>) -> Result<(), Fault> {
        let Some(failure) = failure else { return Ok(()) };
        self.failure = Some(failure);
        Err(refusal("a behaviour halted"))
    }
}

impl Host for Runner {
    /// None are listed, so that every call passes through [`Runner::serve`].
    fn externs() -> &'static Externs<Runner> {
        static NONE: std::sync::LazyLock<Externs<Runner>> =
            std::sync::LazyLock::new(Externs::default);
        &NONE
    }

    fn late_extern(&mut self, name: &str) -> Option<Rc<LateExtern<Runner>>> {
        let listed = control::externs().get(name).map(|it| it.prototype());
        let listed = listed.or_else(|| {
            client::externs().get(name).or(World::externs().get(name)).map(|it| it.prototype())
        });
        let prototype = listed
            .cloned()
            .or_else(|| Some(self.blueprint.late_extern(name)?.prototype.clone()))?;
        let name: Rc<str> = name.into();
        let body = move |runner: &mut Runner, inputs: &[Value]| match name.split('.').next() {
            Some("UnityEngineDebug") => runner.print(&name, inputs),
            Some(owner) if owner.ends_with("Array") => runner.blueprint.invoke(&name, inputs),
            _ => runner.serve(&name, inputs),
        };
        Some(Rc::new(LateExtern { prototype, body: Box::new(body) }))
    }

    fn vm(&mut self) -> &mut Vm {
        &mut self.vm
    }
}

fn new_world(instance: &Instance, programs: &Programs) -> World {
    World::with_config(Config { api: programs.api.clone(), ..instance.next_config() })
}

/// With the error that the behaviour logged as it halted, such as a panic's message.
fn describe_halt(world: &mut World, programs: &Programs, player: Option<&str>) -> Option<String> {
    let id = world.first_halted()?;
    let logged = world.take_log().into_iter().filter(|entry| entry.level == Level::Error);
    let mut text: String = logged.map(|entry| format!("{}\n", entry.text)).collect();
    let (halt, loaded) = (world.halt(id)?, &programs.origin_of(world.program(id)).loaded);
    let object = world.name(world.object_of(id)?);
    let whose = player.map_or_else(String::new, |name| format!(" for {name}"));
    text += &format!("error: `{object}` halted{whose}: {}\n", halt::cause(halt, loaded));
    Some(text + &halt::trace(halt, world.stack(id), loaded))
}
