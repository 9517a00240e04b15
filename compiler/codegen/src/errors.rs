//! Mistakes that show only once generic code has its types.

use udonc_ir::{LocationId, Module};
use udonc_syntax::{Diagnostic, SmolStr, SourceMap, Span};

use crate::layout::LayoutError;
use crate::limits;

pub(crate) enum Problem {
    Layout(LayoutError),
    WanderingReference,
    ReplacedSlice,
    TaskReference,
    TakenSymbol(SmolStr),
    /// A recursive function would have to be inlined.
    RecursiveReference(SmolStr),
    FieldInUse {
        field: SmolStr,
        callee: SmolStr,
    },
    FieldAcrossReentry {
        field: SmolStr,
        callee: SmolStr,
    },
    GenericDepth(SmolStr),
    VariableUrl,
    ProgramTooLarge,
    TooManyHeld,
    TooManyAlternatives,
    LetGuardWithAlternatives,
    NoImpl {
        function: SmolStr,
        ty: String,
    },
    ConstantCycle(SmolStr),
    NeedsWorld {
        name: SmolStr,
        at: Span,
    },
    EvaluationHalted {
        name: SmolStr,
        at: Span,
        message: String,
    },
    EvaluationTooLong(SmolStr),
    NestedTooDeeply(SmolStr),
    UsedTooEarly {
        name: SmolStr,
        at: Span,
    },
    VariableHostEnum,
    BehaviourInTest,
    OtherBehaviour,
    RemoteField {
        name: SmolStr,
        is_public: bool,
    },
    EventOutsideTest(SmolStr),
}

impl Problem {
    pub(crate) fn at(self, span: Span) -> Diagnostic {
        let error = |code, message: &str| Diagnostic::error(code, span, message);
        match self {
            Problem::Layout(LayoutError::TooLarge) => error("E0501", "this type is too large")
                .with_hint(format!(
                    "a value may take {} heap slots; keep the bulk of it in an array or a `Vec`",
                    limits::TYPE_SLOTS
                )),
            Problem::Layout(LayoutError::StoredReference) => {
                error("E0502", "a `&mut` cannot be stored")
                    .with_label("this keeps one in an array, a collection or a field")
                    .with_hint("store an index instead; a closure that changes a variable holds a `&mut` too")
            }
            Problem::TaskReference => error("E0214", "a task cannot hold a `&mut`")
                .with_hint("a closure that changes a local holds one: change a field instead, or write `move`"),
            Problem::TakenSymbol(name) => error("E0520", &format!("the symbol `{name}` is needed for something else here"))
                .with_hint("rename the public or synced field that has it"),
            Problem::WanderingReference => {
                error("E0503", "a `&mut` cannot be moved to ever new places in a loop")
                    .with_hint("walk the structure with a recursive function, or keep an index")
            }
            Problem::ReplacedSlice => error("E0521", "a `&mut [T]` cannot be replaced as a whole")
                .with_hint("use `copy_from_slice`, `swap_with_slice` or `fill`; to change the length, take a `&mut Vec<T>`"),
            Problem::RecursiveReference(name) => error(
                "E0504",
                &format!("`{name}` is recursive, so it can take a `&mut` only as a parameter of its own"),
            )
            .with_hint("pass each `&mut` by itself: not in an `Option`, a tuple or an iterator, nor beside a slice of its array"),
            Problem::FieldInUse { field, callee } => error(
                "E0505",
                &format!("`{field}` is passed as `&mut` to `{callee}`, which also uses it by name"),
            )
            .with_hint("use the parameter there, or pass a copy and assign it back"),
            Problem::FieldAcrossReentry { field, callee } => error(
                "E0506",
                &format!("`{field}` is passed as `&mut` to `{callee}`, which is recursive and may run this behaviour again"),
            )
            .with_hint("use the field by name there, or pass a copy and assign it back"),
            Problem::GenericDepth(name) => {
                error("E0507", &format!("`{name}` calls itself with ever larger types"))
                    .with_hint("each set of types is compiled separately; pass a closure on as `f`, not wrapped in a new one")
            }
            Problem::VariableUrl => error("E0519", "a `Url` must be known at compile time")
                .with_hint("VRChat lets no program make one: take it from the inspector, or from a `VRCUrlInputField`"),
            Problem::ProgramTooLarge => error("E0508", "the program is too large")
                .with_label(format!("it passed {} operations here", limits::PROGRAM_SIZE)),
            Problem::TooManyHeld => error("E0508", "the program holds too many values across its waits")
                .with_label(format!("they pass {} in this function, counting each once for every wait", limits::HELD_VALUES))
                .with_hint("keep them in fields or in an array, or wait in a loop"),
            Problem::TooManyAlternatives => {
                error("E0509", "an arm with a guard has too many combinations of `|`")
                    .with_hint("move some of the tests into the guard")
            }
            Problem::LetGuardWithAlternatives => {
                error("E0509", "an arm with `|` cannot have a `let` in its guard")
                    .with_hint("write one arm for each alternative")
            }
            Problem::NoImpl { function, ty } => {
                error("E0510", &format!("`{ty}` does not have `{function}`, which this needs"))
            }
            Problem::ConstantCycle(name) => {
                error("E0511", &format!("the value of `{name}` depends on itself"))
            }
            Problem::UsedTooEarly { name, at } => error("E0511", &format!("this uses `{name}` before that has its value"))
                .with_secondary(at, "this is computed at run time, in source order")
                .with_hint("declare the two the other way round"),
            Problem::NeedsWorld { name, at } => {
                error("E0512", &format!("the value of `{name}` must be known at compile time"))
                    .with_secondary(at, "this needs the running world")
                    .with_hint("a private field may be computed when the behaviour starts")
            }
            Problem::EvaluationHalted { name, at, message } => {
                error("E0513", &format!("computing `{name}` fails")).with_secondary(at, message)
            }
            Problem::EvaluationTooLong(name) => {
                error("E0514", &format!("computing `{name}` takes too much time or memory"))
                    .with_hint(format!(
                        "compile-time code has {} steps and 64 MiB; look for an endless loop, or fill it in `on start`",
                        limits::EVALUATION_STEPS
                    ))
            }
            Problem::NestedTooDeeply(name) => {
                error("E0514", &format!("the value of `{name}` is nested too deeply to be stored"))
                    .with_hint("make it a private field, which is built when the behaviour starts")
            }
            Problem::BehaviourInTest => error("E0516", "a test runs outside any behaviour")
                .with_label("this uses a field, `this` or a wait")
                .with_hint("add the behaviour to the scene with `test::add`, and go through the handle that it gives"),
            Problem::OtherBehaviour => error("E0517", "this is the code of one behaviour, run by another")
                .with_label("it uses a field or `this`")
                .with_hint("make it a `pub fn` of its behaviour, and call that through a handle"),
            Problem::RemoteField { name, is_public: true } => error("E0518", &format!("`{name}` cannot be assigned"))
                .with_hint("declare it `pub let mut`"),
            Problem::RemoteField { name, .. } => error("E0518", &format!("the field `{name}` is private"))
                .with_hint("declare it `pub let`, with `#[hide]` to keep it out of the inspector"),
            Problem::EventOutsideTest(name) => error("E0518", &format!("`{name}` is an event, which only VRChat or a test can raise"))
                .with_hint("move its body to a `pub fn`, and call that"),
            Problem::VariableHostEnum => {
                error("E0515", "this host enum has too many flags to be combined at run time")
                    .with_hint("combine constants, and choose among the results with `if` or `match`")
            }
        }
    }
}

/// The innermost of the user's code that `location` is in.
pub(crate) fn users_span(
    module: &Module,
    sources: &SourceMap,
    location: LocationId,
) -> Option<Span> {
    let chain = std::iter::successors(Some(location), |&it| module[it].inlined_at);
    chain.map(|it| module[it].span).find(|span| !sources[span.file].is_library)
}
