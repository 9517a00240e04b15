//! What a run does, as it is written, and as it applies to a program.

use clap::Parser;
use udonc_program::{Program, Symbol, Type, Value};

use super::literal;
use crate::error::{Error, Result};
use crate::exports;
use crate::spelling::{event_name, type_name};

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
    pub(super) frames: u32,
}

pub(super) struct Call<'p> {
    pub(super) export: &'p str,
    /// Each value, with the symbol that gets it.
    pub(super) arguments: Vec<(&'p str, Value)>,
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

    /// The public fields to set, with their values.
    pub(super) fn assignments(&self, program: &Program) -> Result<Vec<(&str, Value)>> {
        self.fields.iter().map(|text| assignment(program, text)).collect()
    }

    /// There is just one player, so a parameter that takes one is not written.
    pub(super) fn calls<'p>(&self, program: &'p Program, player: &Value) -> Result<Vec<Call<'p>>> {
        self.events.iter().map(|text| call(program, text, player)).collect()
    }
}

fn assignment<'a>(program: &Program, text: &'a str) -> Result<(&'a str, Value)> {
    let Some((name, text)) = text.split_once('=') else {
        let error = Error::usage(format!("`--set {text}` has no value"));
        return Err(error.with_hint("write `NAME=VALUE`"));
    };
    let symbols = &program.symbols;
    let Some(symbol) = symbols.get(name).filter(|_| symbols.is_exported(name)) else {
        let error = Error::usage(format!("there is no public field `{name}`"));
        return Err(error.suggesting(name, &symbols.exports));
    };
    // A shell takes the quotes off a string.
    let bare = (symbol.ty == Some(Type::String)).then(|| Value::string(text));
    Ok((name, value(text, symbol, name).or_else(|error| bare.ok_or(error))?))
}

fn call<'p>(program: &'p Program, text: &str, player: &Value) -> Result<Call<'p>> {
    let (name, arguments) = split_call(text)?;
    let export = export_called(program, name)?;
    let (implied, written): (Vec<_>, Vec<_>) = exports::stated_parameters(program, export)
        .unwrap_or_else(|| exports::event_parameters(program, export))
        .into_iter()
        .partition(|symbol| symbol.ty == Some(player.ty()));
    if written.len() != arguments.len() {
        let types: Vec<_> = written.iter().flat_map(|it| &it.ty).map(type_name).collect();
        let (wanted, given) = (written.len(), arguments.len());
        let plural = if wanted == 1 { "" } else { "s" };
        let error = Error::usage(format!("`{name}` takes {wanted} argument{plural}, not {given}"));
        return Err(error.with_hint(format!("it is `{name}({})`", types.join(", "))));
    }
    let written = (written.iter().zip(arguments))
        .map(|(symbol, text)| Ok((symbol.name.as_str(), value(text, symbol, name)?)));
    let implied = implied.iter().map(|symbol| Ok((symbol.name.as_str(), player.clone())));
    Ok(Call { export, arguments: written.chain(implied).collect::<Result<_>>()? })
}

/// The name and the arguments in `add(2, "red")`.
fn split_call(text: &str) -> Result<(&str, Vec<&str>)> {
    let Some((name, rest)) = text.split_once('(') else { return Ok((text.trim(), Vec::new())) };
    match rest.trim_end().strip_suffix(')') {
        Some(arguments) => Ok((name.trim(), literal::list(arguments))),
        None => Err(Error::usage(format!("`--event {text}` lacks its closing `)`"))),
    }
}

/// `name` is an export, a `pub fn` or a handler.
fn export_called<'p>(program: &'p Program, name: &str) -> Result<&'p str> {
    let exports = || program.entry_points.exports.iter().map(String::as_str);
    let found = (exports().find(|&it| it == name))
        .or_else(|| exports().find(|it| it.strip_prefix('_') == Some(name)))
        .or_else(|| exports().find(|it| event_name(it) == name));
    found.ok_or_else(|| {
        let names: Vec<_> = exports().map(event_name).collect();
        Error::usage(format!("there is no event or `pub fn` called `{name}`"))
            .with_hint(format!("the program has: {}", names.join(", ")))
            .suggesting(name, &names)
    })
}

fn value(text: &str, symbol: &Symbol, receiver: &str) -> Result<Value> {
    let ty = symbol.ty.as_ref().unwrap_or(&Type::Object);
    literal::parse(text, ty).ok_or_else(|| {
        if literal::parse("None", ty).is_some() {
            return Error::usage(format!("`{receiver}` can be given nothing but `None` here"))
                .with_hint("a `#[test]` can make an object for it, with `test::add`");
        }
        let (ty, text) = (type_name(ty), text.trim());
        Error::usage(format!("`{receiver}` needs a value of type `{ty}`, not `{text}`"))
    })
}
