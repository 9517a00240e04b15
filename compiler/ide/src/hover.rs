//! What is shown for the name under the pointer.

use udonc_sema::editor::{Description, Symbol};

use crate::position::{Position, Range};
use crate::snapshot::Snapshot;

#[derive(Clone, Debug)]
pub struct Hover {
    pub range: Range,
    pub markdown: String,
}

impl Snapshot {
    pub fn hover(&self, position: Position) -> Option<Hover> {
        let occurrence = self.occurrence_at(position)?;
        let description = self.analysis.describe(occurrence.symbol);
        let container = description.container.as_ref().map(|name| format!("// in {name}\n"));
        let declaration = container.unwrap_or_default() + &description.signature.text;
        let markdown = format!("```ud\n{declaration}\n```\n\n{}", prose(&description));
        Some(Hover { range: self.range(occurrence.span), markdown: markdown.trim_end().to_owned() })
    }

    /// The Markdown that goes with a symbol's signature.
    pub(crate) fn docs(&self, symbol: Symbol) -> String {
        prose(&self.analysis.describe(symbol))
    }
}

fn prose(description: &Description) -> String {
    let name = description.unity_name.as_ref().map(|name| format!("\n\nIn C#: `{name}`"));
    format!("{}{}", description.docs, name.unwrap_or_default()).trim_start().to_owned()
}
