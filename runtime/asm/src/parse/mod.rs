//! Reads assembly text.
//!
//! After an error the parser resumes at the next statement, so one run reports several.

mod cursor;
mod lexer;
mod number;
mod statement;
mod value;

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use udonc_program::{Heap, Program, Str, Value};

use self::lexer::Token;
use crate::assemble::Layout;
use crate::check::check;
use crate::{Assembly, Item, LabelId, Name, Operand, Place, SlotId, Syntax, assemble};

type Span = Range<usize>;
type Result<T> = std::result::Result<T, TextError>;

const MAX_ERRORS: usize = 20;

/// A mistake in assembly text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextError {
    /// In bytes, on character boundaries.
    pub span: Range<usize>,
    pub message: String,
    pub hint: Option<String>,
}

impl TextError {
    fn new(span: Span, message: impl Into<String>) -> TextError {
        TextError { span, message: message.into(), hint: None }
    }

    fn with_hint(self, hint: impl Into<String>) -> TextError {
        TextError { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for TextError {}

/// Parses and assembles `source`.
pub fn assemble_text(source: &str, syntax: Syntax) -> std::result::Result<Program, Vec<TextError>> {
    Ok(assemble(&parse(source, syntax)?).expect("the parser has run the checks").program)
}

/// Gives an assembly that [`assemble()`] accepts, or the errors in order of position.
pub fn parse(source: &str, syntax: Syntax) -> std::result::Result<Assembly, Vec<TextError>> {
    let tokens = lexer::tokens(source);
    let mut parser = Parser { tokens, is_strict: syntax == Syntax::Strict, ..Parser::default() };
    parser.file();
    parser.resolve_variables();
    parser.check();
    parser.errors.sort_by_key(|error| error.span.start);
    parser.errors.dedup_by_key(|error| error.span.start);
    parser.errors.truncate(MAX_ERRORS);
    if parser.errors.is_empty() { Ok(parser.assembly) } else { Err(parser.errors) }
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    is_strict: bool,
    errors: Vec<TextError>,
    /// Whether a syntax error made the parser skip text, which may have defined names.
    has_skipped: bool,
    assembly: Assembly,
    spans: HashMap<Place, Span>,
    variables: HashMap<Name, SlotId>,
    labels: HashMap<Name, LabelId>,
    /// The nameless slots of string operands.
    strings: HashMap<Str, SlotId>,
    uses: Vec<VariableUse>,
    has_update_order: bool,
    /// The values that are marked `&N`.
    anchors: HashMap<u32, Value>,
    /// How many braces enclose the value that is being read.
    depth: usize,
    /// The bytes taken by arrays that were given only a length.
    reserved_bytes: usize,
}

/// A mention of a variable that may be declared later.
struct VariableUse {
    name: Name,
    span: Span,
    /// The instruction whose operand it is; `None` for an export.
    item: Option<usize>,
}

impl Parser<'_> {
    fn resolve_variables(&mut self) {
        for VariableUse { name, span, item } in std::mem::take(&mut self.uses) {
            match (self.variables.get(&name), item) {
                (Some(&slot), Some(item)) => {
                    if let Item::Instruction(_, operand) = &mut self.assembly.code[item] {
                        *operand = Some(Operand::Slot(slot));
                    }
                }
                (Some(&slot), None) => {
                    let exports = &mut self.assembly.exported_variables;
                    self.spans.insert(Place::ExportedVariable(exports.len()), span);
                    exports.push(slot);
                }
                (None, _) if self.has_skipped => {}
                (None, _) => self.errors.push(self.undeclared(&name, span)),
            }
        }
    }

    fn undeclared(&self, name: &Name, span: Span) -> TextError {
        let error = TextError::new(span, format!("variable `{}` is not declared", name.text()));
        if self.labels.contains_key(name) && !self.is_strict {
            let label = name.text();
            return error
                .with_hint(format!("a `%SystemUInt32` variable can hold `address({label})`"));
        }
        error
    }

    fn check(&mut self) {
        let needed = if self.is_strict { 0 } else { self.assembly.variables.len() as u32 };
        let capacity =
            *self.assembly.heap_capacity.get_or_insert(needed.max(Heap::DEFAULT_CAPACITY));
        if self.has_skipped {
            return;
        }
        let first_beyond = Place::Variable(SlotId(capacity.min(Heap::MAX_CAPACITY)));
        for error in check(&Layout::new(&self.assembly)) {
            let span = self.spans.get(&error.place).or(self.spans.get(&first_beyond));
            self.errors.push(TextError::new(span.cloned().unwrap_or_default(), error.message));
        }
    }
}
