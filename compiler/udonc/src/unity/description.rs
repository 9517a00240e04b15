//! All that the Unity package knows of a source, as JSON. `docs/unity-package.md` has the format.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;
use serde_json::{Value, json};
use udonc_program::{NetworkEvent, Program};
use udonc_sema::{Checked, SyncMode};
use udonc_syntax::{Bodies, SourceMap};

use super::fields;
use crate::compile::{self, Options};
use crate::error::{Error, Result};
use crate::files::{self, Modules, display_path};

/// Raised when the package of an earlier udonc would misread a description.
const VERSION: u32 = 1;

pub(crate) struct Description {
    pub(crate) json: Value,
    pub(crate) has_errors: bool,
}

/// A failure is described too, since the package must know which files could mend it.
pub(crate) fn describe(path: &Path, options: Options) -> Description {
    let mut modules = Modules::around(path);
    let mut json = json!({
        "version": VERSION,
        "compiler": env!("CARGO_PKG_VERSION"),
        "isLibrary": false,
        "diagnostics": [],
        "behaviour": null,
    });
    let mut diagnostics = Vec::new();
    if let Err(Error { message, hint, .. }) =
        compile_into(&mut json, &mut diagnostics, path, &mut modules, options)
    {
        diagnostics.push(json!({ "severity": "error", "message": message, "hint": hint }));
    }
    let has_errors = diagnostics.iter().any(|it| it["severity"] == "error");
    json["diagnostics"] = diagnostics.into();
    json["files"] = files_that_matter(path, modules).into_iter().collect();
    Description { json, has_errors }
}

fn compile_into(
    json: &mut Value,
    diagnostics: &mut Vec<Value>,
    path: &Path,
    modules: &mut Modules,
    options: Options,
) -> Result<()> {
    let text = files::read_text(path)?;
    json["isLibrary"] = (!looks_like_behaviour(&text)).into();
    let (mut report, checked) = compile::analyse_among(path, &text, modules)?;
    let lowered = checked.as_ref().and_then(|checked| compile::lower(checked, &mut report));
    let compilation = compile::finish(path, report, lowered, options)?;
    let report = &compilation.report;
    diagnostics.extend(report.diagnostics.iter().map(|it| report.json(it)));

    let Some((checked, built)) = checked.zip(compilation.built) else { return Ok(()) };
    if checked.behaviour().is_behaviour || !checked.behaviour().entries.is_empty() {
        json["isLibrary"] = false.into();
        json["behaviour"] = behaviour(&checked, &report.sources, &built.emitted.program)
            .map_err(|error| Error::in_file(path, error))?;
    }
    Ok(())
}

/// Asks only the syntax, so that there is an answer for a source with mistakes.
fn looks_like_behaviour(text: &str) -> bool {
    let mut sources = SourceMap::new();
    let file = sources.add("", text);
    udonc_sema::is_behaviour(&udonc_syntax::parse(&sources, file, Bodies::Now).0)
}

/// Those that were read, and those that would have been if they were there.
fn files_that_matter(path: &Path, modules: Modules) -> IndexSet<String> {
    let mut manifests = Vec::new();
    for folder in path.ancestors().skip(1) {
        manifests.push(display_path(&folder.join("udonc.toml")));
        if folder.join("udonc.toml").is_file() {
            break;
        }
    }
    [display_path(path)].into_iter().chain(modules.sought).chain(manifests).collect()
}

fn behaviour(
    checked: &Checked,
    sources: &SourceMap,
    program: &Program,
) -> std::result::Result<Value, udonc_odin::Error> {
    let behaviour = checked.behaviour();
    let entries = behaviour.entries.iter().map(|entry| {
        json!({
            "name": entry.export.as_str(),
            "isEvent": entry.is_event,
            "parameters": entry.param_symbols.iter().map(|it| it.as_str()).collect::<Value>(),
        })
    });
    let sync = match behaviour.sync_mode {
        _ if program.sync.is_empty() && program.network_events.is_empty() => "any",
        _ if program.sync.is_empty() => "networked",
        SyncMode::Manual | SyncMode::Explicit => "manual",
        SyncMode::Continuous => "continuous",
    };
    Ok(json!({
        "name": behaviour.name.as_str(),
        "traits": behaviour.traits.iter().map(|it| it.as_str()).collect::<Value>(),
        "sync": sync,
        "fields": fields::describe(&udonc_codegen::inspector_fields(checked, sources), program),
        "entries": entries.collect::<Value>(),
        "networkEvents": program.network_events.iter().map(network_event).collect::<Value>(),
        "program": BASE64_STANDARD.encode(udonc_odin::write_odin(program)?),
    }))
}

fn network_event(event: &NetworkEvent) -> Value {
    let parameters =
        event.parameters.iter().map(|it| json!({ "symbol": it.name, "type": it.ty.odin_name() }));
    json!({
        "name": event.name,
        "perSecond": event.max_events_per_second,
        "parameters": parameters.collect::<Value>(),
    })
}
