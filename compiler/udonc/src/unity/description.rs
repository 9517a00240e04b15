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
use crate::compile::{self, Built, Compilation, Options};
use crate::error::{Error, Result};
use crate::files::{self, MANIFEST, Modules, display_path};

/// Raised when the package of an earlier udonc would misread a description.
const VERSION: u32 = 1;

pub(crate) struct Description {
    pub(crate) json: Value,
    pub(crate) has_errors: bool,
}

/// What is known of a source so far.
#[derive(Default)]
struct Findings {
    is_library: bool,
    diagnostics: Vec<Value>,
    behaviour: Option<Value>,
}

/// A failure is described too, since the package must know which files could mend it.
pub(crate) fn describe(path: &Path, options: Options) -> Description {
    let (mut findings, mut modules) = (Findings::default(), Modules::around(path));
    if let Err(error) = findings.compile(path, &mut modules, options) {
        findings.diagnostics.push(error.to_json());
    }
    let has_errors = findings.diagnostics.iter().any(|it| it["severity"] == "error");
    let json = json!({
        "version": VERSION,
        "compiler": env!("CARGO_PKG_VERSION"),
        "isLibrary": findings.is_library,
        "diagnostics": findings.diagnostics,
        "behaviour": findings.behaviour,
        "files": files_that_matter(path, modules).into_iter().collect::<Value>(),
    });
    Description { json, has_errors }
}

impl Findings {
    fn compile(&mut self, path: &Path, modules: &mut Modules, options: Options) -> Result<()> {
        let text = files::read_text(path)?;
        self.is_library = !looks_like_behaviour(&text);
        let (mut report, checked) = compile::analyse_among(path, &text, modules)?;
        let lowered = checked.as_ref().and_then(|checked| compile::lower(checked, &mut report));
        let Compilation { report, built } = compile::finish(path, report, lowered, options)?;
        self.diagnostics.extend(report.diagnostics.iter().map(|it| report.json(it)));

        if let Some((checked, built)) = checked.zip(built.filter(Built::is_behaviour)) {
            self.is_library = false;
            let described = behaviour(&checked, &report.sources, &built.emitted.program);
            self.behaviour = Some(described.map_err(|error| Error::in_file(path, error))?);
        }
        Ok(())
    }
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
        manifests.push(display_path(&folder.join(MANIFEST)));
        if folder.join(MANIFEST).is_file() {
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
