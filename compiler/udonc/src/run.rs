//! Runs one behaviour in the simulator.

use clap::Parser;
use udonc_program::{Program, Symbol, Type, Value};
use udonc_vm::Stats;
use udonc_world::{LogEntry, World};

use crate::error::{Error, Result};
use crate::load::Loaded;
use crate::{halt, literal};

/// What happens to the behaviour, besides starting and meeting one player.
#[derive(Parser, Clone, Debug, Default)]
#[command(no_binary_name = true, about = None, long_about = None)]
pub struct Scenario {
    /// Raise an event or call a `pub fn`, as in `interact` or `add(2, "red")`
    #[arg(long = "event", value_name = "EVENT")]
    events: Vec<String>,
    /// Set a public field before anything runs
    #[arg(long = "set", value_name = "NAME=VALUE")]
    fields: Vec<String>,
    /// Run this many frames of 1/60 s at the end
    #[arg(long, value_name = "N", default_value_t = 0)]
    frames: u32,
}

pub struct Outcome {
    /// Why the behaviour halted, and where.
    pub halt: Option<String>,
    pub stats: Stats,
}

struct Call<'p> {
    export: &'p str,
    arguments: Vec<(&'p str, Value)>,
}

impl Scenario {
    /// The scenario on a source's `// args:` line, if it has one.
    pub fn of_source(source: &str) -> Result<Scenario> {
        let Some(line) = source.lines().find_map(|line| line.strip_prefix("// args:")) else {
            return Ok(Scenario::default());
        };
        let words = shlex::split(line)
            .ok_or_else(|| Error::new("the `// args:` line has an unclosed quote"))?;
        Scenario::try_parse_from(words).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().next().unwrap_or_default().trim_start_matches("error: ");
            Error::new(format!("in the `// args:` line: {cause}"))
        })
    }
}

/// Nothing runs unless the whole scenario fits the program.
pub fn run(loaded: &Loaded, scenario: &Scenario, log: impl FnMut(LogEntry)) -> Result<Outcome> {
    run_in(world_for(loaded), loaded, scenario, log)
}

/// An empty world that knows the API of the program's project.
pub(crate) fn world_for(loaded: &Loaded) -> World {
    let api = std::rc::Rc::new(crate::DeclaredApi::around(&loaded.path));
    World::with_config(udonc_world::Config { api, ..Default::default() })
}

pub(crate) fn run_in(
    mut world: World,
    loaded: &Loaded,
    scenario: &Scenario,
    mut log: impl FnMut(LogEntry),
) -> Result<Outcome> {
    let program = &loaded.program;
    let refused = |fault| Error::new(format!("VRChat would not load `{}`: {fault}", loaded.name));
    let behaviour = world.add(&loaded.name, program).map_err(refused)?;
    for assignment in &scenario.fields {
        let (name, value) = field(program, assignment)?;
        world.set_public(behaviour, name, value).map_err(refused)?;
    }
    let calls: Vec<_> =
        scenario.events.iter().map(|it| call(program, it, &world)).collect::<Result<_>>()?;

    let mut step = |world: &mut World, action: &dyn Fn(&mut World)| {
        action(world);
        world.take_log().into_iter().for_each(&mut log);
        world.halt(behaviour).is_none()
    };
    let _ = step(&mut world, &World::start)
        && calls
            .iter()
            .all(|call| step(&mut world, &|it| it.call(behaviour, call.export, &call.arguments)))
        && (0..scenario.frames).all(|_| step(&mut world, &World::step));
    let halt = world.halt(behaviour).map(|it| halt::describe(it, world.stack(behaviour), loaded));
    Ok(Outcome { halt, stats: world.stats() })
}

fn field<'a>(program: &Program, assignment: &'a str) -> Result<(&'a str, Value)> {
    let (name, text) = assignment.split_once('=').ok_or_else(|| {
        Error::usage(format!("`--set {assignment}` has no value")).with_hint("write `NAME=VALUE`")
    })?;
    let symbol =
        program.symbols.get(name).filter(|_| program.symbols.is_exported(name)).ok_or_else(
            || {
                Error::usage(format!("there is no public field `{name}`"))
                    .suggesting(name, &program.symbols.exports)
            },
        )?;
    // A shell takes the quotes off a string.
    let bare = (symbol.ty == Some(Type::String)).then(|| Value::string(text));
    Ok((name, value(text, symbol, name).or_else(|error| bare.ok_or(error))?))
}

fn call<'p>(program: &'p Program, text: &str, world: &World) -> Result<Call<'p>> {
    let (name, arguments) = match text.split_once('(') {
        None => (text.trim(), Vec::new()),
        Some((name, rest)) => {
            let unclosed = || Error::usage(format!("`--event {text}` lacks its closing `)`"));
            (name.trim(), literal::list(rest.trim_end().strip_suffix(')').ok_or_else(unclosed)?))
        }
    };
    let exports = &program.entry_points.exports;
    let export = [name.to_owned(), format!("_{name}")]
        .iter()
        .find_map(|wanted| exports.iter().find(|it| *it == wanted))
        .or_else(|| exports.iter().find(|it| event_name(it) == name))
        .ok_or_else(|| {
            let names: Vec<_> = exports.iter().map(|it| event_name(it)).collect();
            let error = Error::usage(format!("there is no event or `pub fn` called `{name}`"));
            error
                .with_hint(format!("the program has: {}", names.join(", ")))
                .suggesting(name, &names)
        })?;

    // There is just one player, so it goes without saying.
    let player = world.local_player();
    let (players, parameters): (Vec<_>, Vec<_>) =
        parameters(program, export).into_iter().partition(|symbol| symbol.ty == Some(player.ty()));
    if parameters.len() != arguments.len() {
        let types: Vec<_> =
            parameters.iter().flat_map(|it| &it.ty).map(literal::type_name).collect();
        let message =
            format!("`{name}` takes {} arguments, not {}", parameters.len(), arguments.len());
        return Err(
            Error::usage(message).with_hint(format!("it is `{name}({})`", types.join(", ")))
        );
    }
    let given = parameters
        .iter()
        .zip(arguments)
        .map(|(it, text)| Ok((it.name.as_str(), value(text, it, name)?)));
    let implied = players.iter().map(|symbol| Ok((symbol.name.as_str(), player.clone())));
    Ok(Call { export, arguments: given.chain(implied).collect::<Result<_>>()? })
}

/// How a `.ud` program spells an export: `_onPlayerJoined` is `player_joined`.
pub(crate) fn event_name(export: &str) -> String {
    let name = export.trim_start_matches('_');
    let name =
        name.strip_prefix("on").filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name);
    let mut snake = String::new();
    for (previous, character) in ['_'].into_iter().chain(name.chars()).zip(name.chars()) {
        if character.is_uppercase() && previous.is_lowercase() {
            snake.push('_');
        }
        snake.extend(character.to_lowercase());
    }
    snake
}

/// The symbols that hold an entry's parameters, in order.
fn parameters<'p>(program: &'p Program, export: &str) -> Vec<&'p Symbol> {
    if let Some(event) = program.network_events.iter().find(|event| event.name == export) {
        return event.parameters.iter().filter_map(|it| program.symbols.get(&it.name)).collect();
    }
    let name = export.strip_prefix('_').unwrap_or(export);
    let position = |symbol: &Symbol| -> Option<u32> {
        match symbol.name.strip_prefix(&format!("__{name}__")) {
            Some(numbered) => numbered.split_once('_')?.0.parse().ok(),
            None => {
                let is_built_in = symbol.name.strip_prefix(name)?.starts_with(char::is_uppercase);
                (is_built_in && !program.symbols.is_exported(&symbol.name))
                    .then_some(symbol.address)
            }
        }
    };
    let mut symbols: Vec<_> =
        program.symbols.symbols.iter().filter(|it| position(it).is_some()).collect();
    symbols.sort_by_key(|symbol| position(symbol));
    symbols
}

fn value(text: &str, symbol: &Symbol, receiver: &str) -> Result<Value> {
    let ty = symbol.ty.as_ref().unwrap_or(&Type::Object);
    literal::parse(text, ty).ok_or_else(|| {
        Error::usage(format!(
            "`{receiver}` needs a value of type `{}`, not `{}`",
            literal::type_name(ty),
            text.trim()
        ))
    })
}
