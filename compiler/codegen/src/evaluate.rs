//! Runs constants and field initialisers at compile time.

use la_arena::ArenaMap;
use rustc_hash::FxHashSet;
use udonc_ir::{FuncId, Function, GlobalId, Inline, Interpreter, Module, Stop, Terminator};
use udonc_program::{Array, Type, Value, live_bytes};
use udonc_syntax::{Diagnostic, SmolStr, SourceMap, Span};

use crate::errors::{Problem, users_span};
use crate::limits;
use crate::usage::Usages;

/// A function without parameters that computes a `const` or `static`.
pub(crate) struct Constant {
    pub(crate) function: FuncId,
    pub(crate) span: Span,
}

pub(crate) struct Initialiser {
    pub(crate) field: SmolStr,
    pub(crate) span: Span,
    /// Whether others may set the field before this behaviour runs, so that it must be in the heap.
    pub(crate) is_public: bool,
    pub(crate) globals: Vec<GlobalId>,
    /// The function that computes the value, and the one that stores it in the globals.
    pub(crate) value: FuncId,
    pub(crate) store: FuncId,
}

/// What is left for all constants together, or for all fields.
struct Budget {
    steps: u64,
    /// The most that [`live_bytes`] may come to.
    bytes: usize,
}

impl Budget {
    fn new() -> Budget {
        Budget { steps: limits::EVALUATION_STEPS, bytes: live_bytes() + limits::EVALUATED_BYTES }
    }

    fn interpreter<'m>(&self, module: &'m Module) -> Interpreter<'m> {
        Interpreter::new(module).with_steps(self.steps)
    }

    fn call(&mut self, interpreter: &mut Interpreter, id: FuncId) -> Result<Vec<Value>, Stop> {
        let outcome = interpreter.call(id, Vec::new());
        self.steps = interpreter.steps_left();
        if live_bytes() > self.bytes { Err(Stop::OutOfBudget) } else { outcome }
    }
}

/// Makes each constant's function return its value. Those that others use must come first.
pub(crate) fn constants(
    module: &mut Module,
    constants: &[Constant],
    sources: &SourceMap,
) -> Result<(), Box<Diagnostic>> {
    let mut budget = Budget::new();
    for constant in constants {
        let function = &module.functions[constant.function];
        let mut interpreter = budget.interpreter(module);
        let values = budget.call(&mut interpreter, constant.function).map_err(|stop| {
            problem(stop, &function.name, constant.span, module, sources).at(constant.span)
        })?;
        module.functions[constant.function] = returning(function, values);
    }
    Ok(())
}

/// Puts in the heap every field's value that can be known, and gives the functions that must store
/// the others at run time.
pub(crate) fn fields(
    module: &mut Module,
    initialisers: &[Initialiser],
    usages: &Usages,
    sources: &SourceMap,
) -> Result<Vec<FuncId>, Box<Diagnostic>> {
    let mut known: ArenaMap<GlobalId, Value> = ArenaMap::new();
    let mut deferred: Vec<&Initialiser> = Vec::new();
    let mut budget = Budget::new();
    for initialiser in initialisers {
        let Initialiser { field, span, is_public, globals, .. } = initialiser;
        let usage = &usages[initialiser.value];
        let is_user = |user: &&&Initialiser| globals.iter().any(|&it| usages[user.value].uses(it));
        let outcome = match [initialiser].iter().find(is_user) {
            Some(_) => return Err(Problem::ConstantCycle(field.clone()).at(*span).into()),
            None => (!usage.writes_any()).then(|| run(module, initialiser, &known, &mut budget)),
        };
        match outcome {
            Some(Ok(values)) if *is_public || is_storable(&values) => {
                for (&global, value) in globals.iter().zip(values) {
                    module.globals[global].initial = value.clone();
                    if !is_public && !deferred.iter().any(|it| usages[it.value].writes(global)) {
                        known.insert(global, value);
                    }
                }
            }
            None | Some(Ok(_) | Err(Stop::NeedsWorld(_))) if !is_public => {
                if let Some(user) = deferred.iter().find(is_user) {
                    return Err(Problem::UsedTooEarly { name: field.clone(), at: *span }
                        .at(user.span)
                        .into());
                }
                known = known.into_iter().filter(|(global, _)| !usage.writes(*global)).collect();
                deferred.push(initialiser);
            }
            Some(Err(stop)) => {
                return Err(problem(stop, field, *span, module, sources).at(*span).into());
            }
            _ => {
                return Err(Problem::NeedsWorld { name: field.clone(), at: *span }
                    .at(*span)
                    .into());
            }
        }
    }
    Ok(deferred.iter().map(|initialiser| initialiser.store).collect())
}

/// Whether the arrays nest shallowly enough for the serializer. A long linked list does not.
fn is_storable(values: &[Value]) -> bool {
    let mut level = values.to_vec();
    for _ in 0..limits::STORED_DEPTH {
        let mut seen = FxHashSet::default();
        let nested = level.iter().filter_map(|value| match value {
            Value::Array(array) if *array.element_type() == Type::Object => Some(array),
            _ => None,
        });
        level = nested.filter(|it| seen.insert(it.identity())).flat_map(Array::iter).collect();
    }
    level.is_empty()
}

fn run(
    module: &Module,
    initialiser: &Initialiser,
    known: &ArenaMap<GlobalId, Value>,
    budget: &mut Budget,
) -> Result<Vec<Value>, Stop> {
    let mut interpreter = budget.interpreter(module);
    let own = initialiser.globals.iter().map(|&global| (global, &module.globals[global].initial));
    known
        .iter()
        .chain(own)
        .for_each(|(global, value)| interpreter.set_global(global, value.clone()));
    budget.call(&mut interpreter, initialiser.store)?;
    let stored = |&global| interpreter.global(global).expect("it was set above").clone();
    Ok(initialiser.globals.iter().map(stored).collect())
}

fn returning(original: &Function, values: Vec<Value>) -> Function {
    let mut function = Function::new(original.name.clone());
    let typed = original.results.iter().zip(values);
    let values = typed.map(|(ty, value)| function.new_constant(ty.clone(), value)).collect();
    function.blocks[function.entry].terminator = Terminator::Return(values);
    Function { results: original.results.clone(), inline: Inline::Always, ..function }
}

fn problem(
    stop: Stop,
    name: &SmolStr,
    item: Span,
    module: &Module,
    sources: &SourceMap,
) -> Problem {
    let users_span = |location| users_span(module, sources, location).unwrap_or(item);
    let name = name.clone();
    match stop {
        Stop::NeedsWorld(location) => Problem::NeedsWorld { name, at: users_span(location) },
        Stop::Halted { location, logged, cause } => {
            let message = logged.unwrap_or(cause);
            Problem::EvaluationHalted { name, at: users_span(location), message }
        }
        Stop::OutOfBudget => Problem::EvaluationTooLong(name),
    }
}
