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
        if !nests_within(&values, limits::CONSTANT_DEPTH) {
            return Err(Problem::NestedTooDeeply(function.name.clone()).at(constant.span).into());
        }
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
    let (known, deferred, budget) = (ArenaMap::new(), Vec::new(), Budget::new());
    let mut fields = Fields { module, usages, sources, known, deferred, budget };
    for initialiser in initialisers {
        match fields.compute(initialiser).map_err(|problem| problem.at(initialiser.span))? {
            Some(values) => fields.store(initialiser, values),
            None => fields.defer(initialiser)?,
        }
    }
    Ok(fields.deferred.iter().map(|initialiser| initialiser.store).collect())
}

/// Goes through the initialisers in source order.
struct Fields<'a> {
    module: &'a mut Module,
    usages: &'a Usages,
    sources: &'a SourceMap,
    /// What the next initialiser would be sure to find in each global, if it ran in the world.
    known: ArenaMap<GlobalId, Value>,
    deferred: Vec<&'a Initialiser>,
    budget: Budget,
}

impl<'a> Fields<'a> {
    /// The value of each global, unless that is left to run time.
    fn compute(&mut self, initialiser: &Initialiser) -> Result<Option<Vec<Value>>, Problem> {
        let &Initialiser { ref field, span, is_public, .. } = initialiser;
        if self.uses(initialiser, initialiser) {
            return Err(Problem::ConstantCycle(field.clone()));
        }
        if self.usages[initialiser.value].writes_any() {
            return match is_public {
                true => Err(Problem::NeedsWorld { name: field.clone(), at: span }),
                false => Ok(None),
            };
        }
        match self.run(initialiser) {
            Ok(values) => {
                Ok((is_public || nests_within(&values, limits::STORED_DEPTH)).then_some(values))
            }
            Err(Stop::NeedsWorld(_)) if !is_public => Ok(None),
            Err(stop) => Err(problem(stop, field, span, self.module, self.sources)),
        }
    }

    fn run(&mut self, initialiser: &Initialiser) -> Result<Vec<Value>, Stop> {
        let mut interpreter = self.budget.interpreter(self.module);
        let own = initialiser.globals.iter().map(|&it| (it, &self.module.globals[it].initial));
        for (global, value) in self.known.iter().chain(own) {
            interpreter.set_global(global, value.clone());
        }
        self.budget.call(&mut interpreter, initialiser.store)?;
        let stored = |&global| interpreter.global(global).expect("it was set above").clone();
        Ok(initialiser.globals.iter().map(stored).collect())
    }

    fn store(&mut self, initialiser: &Initialiser, values: Vec<Value>) {
        for (&global, value) in initialiser.globals.iter().zip(values) {
            self.module.globals[global].initial = value.clone();
            let may_change = initialiser.is_public
                || self.deferred.iter().any(|it| self.usages[it.value].writes(global));
            if !may_change {
                self.known.insert(global, value);
            }
        }
    }

    fn defer(&mut self, initialiser: &'a Initialiser) -> Result<(), Box<Diagnostic>> {
        if let Some(user) = self.deferred.iter().find(|user| self.uses(user, initialiser)) {
            let name = initialiser.field.clone();
            return Err(Problem::UsedTooEarly { name, at: initialiser.span }.at(user.span).into());
        }
        let usage = &self.usages[initialiser.value];
        let known = std::mem::take(&mut self.known).into_iter();
        self.known = known.filter(|(global, _)| !usage.writes(*global)).collect();
        self.deferred.push(initialiser);
        Ok(())
    }

    fn uses(&self, user: &Initialiser, used: &Initialiser) -> bool {
        used.globals.iter().any(|&global| self.usages[user.value].uses(global))
    }
}

/// Whether arrays of objects stand less than `depth` deep. A long linked list's do not.
fn nests_within(values: &[Value], depth: usize) -> bool {
    let mut level = values.to_vec();
    for _ in 0..depth {
        let mut seen = FxHashSet::default();
        let nested = level.iter().filter_map(|value| match value {
            Value::Array(array) if *array.element_type() == Type::Object => Some(array),
            _ => None,
        });
        level = nested.filter(|it| seen.insert(it.identity())).flat_map(Array::iter).collect();
    }
    level.is_empty()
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
