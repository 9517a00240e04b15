//! What a compiled program says of the parameters and results of its entries.
//!
//! Udon has neither: they are variables. Only a network event lists its own, so the rest are known
//! by their names.

use udonc_program::{Program, Symbol};

/// The parameters of a network event, or of a `pub fn` that udonc compiled, in order.
pub(crate) fn stated_parameters<'p>(program: &'p Program, export: &str) -> Option<Vec<&'p Symbol>> {
    let symbols = &program.symbols;
    if let Some(event) = program.network_events.iter().find(|event| event.name == export) {
        return Some(event.parameters.iter().filter_map(|it| symbols.get(&it.name)).collect());
    }
    let position = |symbol: &Symbol| Some(own_parameter(export, &symbol.name)?.0);
    let mut own: Vec<_> = symbols.symbols.iter().filter(|it| position(it).is_some()).collect();
    own.sort_by_key(|symbol| position(symbol));
    (!own.is_empty()).then_some(own)
}

/// The parameters of one of VRChat's events, such as `onPlayerJoinedPlayer`, in order.
pub(crate) fn event_parameters<'p>(program: &'p Program, export: &str) -> Vec<&'p Symbol> {
    let symbols = &program.symbols;
    let is_parameter = |symbol: &&Symbol| {
        let rest = symbol.name.strip_prefix(stem(export));
        rest.is_some_and(|it| it.starts_with(char::is_uppercase))
            && !symbols.is_exported(&symbol.name)
    };
    let mut parameters: Vec<_> = symbols.symbols.iter().filter(is_parameter).collect();
    parameters.sort_by_key(|symbol| symbol.address);
    parameters
}

/// The position and the name in `__ring__0_times`, which is udonc's symbol for a parameter.
pub(crate) fn own_parameter<'s>(export: &str, symbol: &'s str) -> Option<(u32, &'s str)> {
    let numbered = symbol.strip_prefix("__")?.strip_prefix(stem(export))?.strip_prefix("__")?;
    let (position, name) = numbered.split_once('_')?;
    Some((position.parse().ok()?, name))
}

pub(crate) fn own_result<'p>(program: &'p Program, export: &str) -> Option<&'p Symbol> {
    program.symbols.get(&format!("__{}__result", stem(export)))
}

fn stem(export: &str) -> &str {
    export.strip_prefix('_').unwrap_or(export)
}
