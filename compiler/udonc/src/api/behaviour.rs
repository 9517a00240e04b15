//! Describes a compiled program as an `extern behaviour`.

use std::collections::HashSet;

use udonc_program::{Program, Symbol, Value};
use udonc_sema::HostApi;

use super::names::{self, TypeNames, unreserved};
use super::routines;
use crate::exports;
use crate::spelling::{is_identifier, snake_case};

pub(crate) const BEHAVIOUR_HEADER: &str =
    "// Made by `udonc api import`, which replaces it while this line is here.\n";

/// How the entries begin that a compiler adds, and that no other behaviour should call.
const GENERATED_ENTRIES: [&str; 2] = ["_onVarChange_", "_udonc_"];

pub(crate) struct Declared {
    /// The name of the file that it belongs in, without `.ud`.
    pub(crate) module: String,
    pub(crate) source: String,
}

struct Writer<'a> {
    program: &'a Program,
    types: TypeNames,
    /// The entry points and symbols that belong to VRChat's own events.
    of_events: HashSet<String>,
}

/// `stem` names a program that does not name itself.
pub(crate) fn declare_behaviour(program: &Program, stem: &str, api: &HostApi) -> Declared {
    let mut of_events = HashSet::new();
    for event in api.events() {
        of_events.insert(event.export.to_string());
        of_events.extend(event.symbols.iter().map(|(symbol, _)| symbol.to_string()));
    }
    let writer = Writer { program, types: TypeNames::of(&api.all_types()), of_events };
    let class = writer.class_name().filter(|name| is_identifier(name));
    let name = unreserved(class.unwrap_or_else(|| type_name(stem)));
    let members = [writer.fields(), writer.methods()].concat();
    let members: String = members.iter().map(|line| format!("    {line}\n")).collect();
    Declared {
        module: unreserved(snake_case(&name)),
        source: format!("{BEHAVIOUR_HEADER}\npub extern behaviour {name} {{\n{members}}}\n"),
    }
}

/// Unity names a graph's program by a number, which cannot start a type's name.
fn type_name(stem: &str) -> String {
    let name = udonc_sema::type_name(stem);
    name.strip_prefix('_').map_or(name.clone(), |rest| format!("Program{rest}"))
}

/// `__2_speed__param` is `speed__param`.
fn unnumbered(symbol: &str) -> Option<&str> {
    let (number, rest) = symbol.strip_prefix("__")?.split_once('_')?;
    number.parse::<u32>().ok().map(|_| rest)
}

/// The name in the source, if the symbol is a parameter of UdonSharp 1 or of UdonSharp 0.
fn parameter_name(symbol: &str) -> Option<&str> {
    let rest = unnumbered(symbol)?;
    rest.strip_suffix("__param").or_else(|| Some(rest.strip_prefix("mp_")?.rsplit_once('_')?.0))
}

fn export_name(symbol: &str, name: &str) -> String {
    if symbol == name { String::new() } else { format!("#[export_name = {symbol:?}] ") }
}

impl Writer<'_> {
    fn class_name(&self) -> Option<String> {
        let symbol = ["__refl_typename", "__refl_const_intnl_udonTypeName"]
            .iter()
            .find_map(|name| self.program.symbols.get(name))?;
        let Value::String(name) = &self.program.heap.slots.get(&symbol.address)?.value else {
            return None;
        };
        name.to_string().rsplit(['.', '+']).next().map(str::to_owned)
    }

    fn ty(&self, symbol: &Symbol) -> String {
        let known = symbol.ty.as_ref().and_then(|ty| self.types.nullable(ty));
        known.unwrap_or_else(|| "Option<Any>".to_owned())
    }

    /// UdonSharp also has public fields that the inspector does not show, so all of its are given.
    fn fields(&self) -> Vec<String> {
        let (symbols, has_hidden) = (&self.program.symbols, self.class_name().is_some());
        let is_field = |symbol: &&Symbol| {
            let is_own = !symbol.name.starts_with("__") && !symbol.name.starts_with("_old_");
            symbols.is_exported(&symbol.name)
                || has_hidden && is_own && !self.of_events.contains(&symbol.name)
        };
        let mut fields: Vec<_> = symbols.symbols.iter().filter(is_field).collect();
        fields.sort_by_key(|symbol| (!symbols.is_exported(&symbol.name), symbol.address));
        let mut taken = HashSet::new();
        let line = |symbol: &Symbol| {
            let name = names::fresh(&symbol.name, &mut taken);
            format!("{}let mut {name}: {};", export_name(&symbol.name, &name), self.ty(symbol))
        };
        fields.into_iter().map(line).collect()
    }

    fn methods(&self) -> Vec<String> {
        let entries = &self.program.entry_points;
        let is_generated = |name: &str| GENERATED_ENTRIES.iter().any(|it| name.starts_with(it));
        let is_method = |name: &&String| !self.of_events.contains(*name) && !is_generated(name);
        let methods = entries.exports.iter().filter(is_method).filter_map(|name| entries.get(name));
        let mut taken = HashSet::new();
        methods.map(|entry| self.method(entry, &mut taken)).collect()
    }

    fn method(&self, entry: &Symbol, taken: &mut HashSet<String>) -> String {
        let uses = routines::uses(self.program, entry.address);
        let name = names::fresh(unnumbered(&entry.name).unwrap_or(&entry.name), taken);
        let mut param_names = HashSet::new();
        let param = |symbol: &Symbol| {
            let own = exports::own_parameter(&entry.name, &symbol.name).map(|(_, name)| name);
            let theirs = own.or_else(|| parameter_name(&symbol.name)).unwrap_or(&symbol.name);
            let name = names::fresh(theirs, &mut param_names);
            format!("{}{name}: {}", export_name(&symbol.name, &name), self.ty(symbol))
        };
        let params: Vec<_> = self.parameters(entry, &uses).into_iter().map(param).collect();
        let result = self
            .result(entry, &uses)
            .map(|it| format!(" -> {}{}", export_name(&it.name, ""), self.ty(it)));
        format!(
            "{}fn {name}({}){};",
            export_name(&entry.name, &name),
            params.join(", "),
            result.unwrap_or_default()
        )
    }

    fn parameters(&self, entry: &Symbol, uses: &routines::Uses) -> Vec<&Symbol> {
        let symbols = &self.program.symbols;
        if let Some(stated) = exports::stated_parameters(self.program, &entry.name) {
            return stated;
        }
        let is_used =
            |it: &&Symbol| uses.inputs.contains(&it.address) && parameter_name(&it.name).is_some();
        let mut used: Vec<_> = symbols.symbols.iter().filter(is_used).collect();
        used.sort_by_key(|symbol| symbol.address);
        // UdonSharp 0 keeps no more of their order than this.
        if used.iter().any(|symbol| !symbol.name.ends_with("__param")) {
            used.reverse();
        }
        used
    }

    /// UdonSharp 1 names a result after its method. UdonSharp 0 only numbers them.
    fn result(&self, entry: &Symbol, uses: &routines::Uses) -> Option<&Symbol> {
        let is_result = |symbol: &&Symbol| {
            unnumbered(&symbol.name).is_some_and(|rest| {
                rest.strip_suffix("__ret") == Some(&entry.name)
                    || rest.starts_with("intnl_returnValSymbol_")
                        && uses.outputs.contains(&symbol.address)
            })
        };
        exports::own_result(self.program, &entry.name)
            .or_else(|| self.program.symbols.symbols.iter().find(is_result))
    }
}
