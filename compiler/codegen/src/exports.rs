//! Puts together what runs behind each exported name.
//!
//! Around the user's handler come the field initialisers that had to wait for the world, handlers
//! that the library adds, and, when the outermost event ends, the reaction to changed fields.

use indexmap::{IndexMap, IndexSet};
use udonc_ir::{
    Entry, FuncId, Global, GlobalId, Inline, LocationId, Module, Op, ValueId, Visibility,
};
use udonc_program::Value;
use udonc_syntax::SmolStr;

use crate::builder::Builder;
use crate::host_names::START;
use crate::rep::Rep;
use crate::usage::{Usage, Usages, is_synced};

/// A function that takes and gives host values, with the symbols that the host uses for them.
pub(crate) struct Handler {
    pub(crate) function: FuncId,
    pub(crate) params: Vec<GlobalId>,
    pub(crate) results: Vec<GlobalId>,
}

#[derive(Default)]
pub(crate) struct Exports {
    /// In the order that they run.
    pub(crate) handlers: IndexMap<SmolStr, Vec<Handler>>,
    pub(crate) epilogue: Option<Epilogue>,
}

/// The function that reacts to changed fields, and the flags that give it something to do.
pub(crate) struct Epilogue {
    pub(crate) function: FuncId,
    pub(crate) flags: Vec<GlobalId>,
    /// The one that has the synced fields sent, changed or not.
    pub(crate) is_unsent: Option<GlobalId>,
}

/// The function that runs the deferred initialisers, and the flag that is set until it has.
#[derive(Clone, Copy)]
struct Prologue {
    function: FuncId,
    is_pending: GlobalId,
}

struct Composer<'a> {
    module: &'a mut Module,
    location: LocationId,
    prologue: Option<Prologue>,
    /// Set while an event is running. It is needed only if events can nest.
    in_event: Option<GlobalId>,
}

impl Handler {
    pub(crate) fn plain(function: FuncId) -> Handler {
        Handler { function, params: Vec::new(), results: Vec::new() }
    }
}

/// `first` are the functions to run once, before whichever entry comes first.
pub(crate) fn add_entries(
    module: &mut Module,
    mut exports: Exports,
    first: &[FuncId],
    usages: &Usages,
    location: LocationId,
) {
    // Each client computes its own first values, so the owner's must be sent.
    let starts_unsent = first.iter().any(|&function| writes_synced(module, &usages[function]));
    let is_unsent = exports.epilogue.as_ref().and_then(|it| it.is_unsent).filter(|_| starts_unsent);
    let mut composer = Composer { module, location, prologue: None, in_event: None };
    if !first.is_empty() {
        composer.prologue = Some(composer.prologue(first, is_unsent));
        // Left for a later event, they would undo what the network had sent meanwhile.
        exports.handlers.entry(START.into()).or_default();
    }
    let reenters = usages.values().any(|usage| usage.reenters);
    if exports.epilogue.is_some() && reenters {
        composer.in_event = Some(composer.flag("__in_event", false));
    }
    for (export, handlers) in exports.handlers {
        let usages = || {
            handlers.iter().map(|it| &it.function).chain(first).map(|&function| &usages[function])
        };
        let is_needed = |epilogue: &&Epilogue| {
            let raises_flag = |usage: &Usage| epilogue.flags.iter().any(|&flag| usage.writes(flag));
            (export == START && is_unsent.is_some())
                || usages().any(|usage| usage.reenters || raises_flag(usage))
        };
        let epilogue =
            exports.epilogue.as_ref().filter(is_needed).map(|epilogue| epilogue.function);
        let entry = composer.entry(export, &handlers, epilogue);
        composer.module.entries.push(entry);
    }
}

fn writes_synced(module: &Module, usage: &Usage) -> bool {
    module.globals.iter().any(|(global, _)| usage.writes(global) && is_synced(module, global))
}

impl Composer<'_> {
    fn flag(&mut self, name: &str, initial: bool) -> GlobalId {
        let (ty, initial) = (Rep::BOOL.ty(), Value::Boolean(initial));
        let mut name = name.to_owned();
        while self.module.globals.values().any(|global| global.name == name) {
            name.push('_');
        }
        let global = Global { name: name.into(), ty, initial, visibility: Visibility::Private };
        self.module.globals.alloc(global)
    }

    fn prologue(&mut self, first: &[FuncId], raised: Option<GlobalId>) -> Prologue {
        let is_pending = self.flag("__uninitialised", true);
        let mut ir = Builder::new("field initialisers".into(), self.location);
        ir.function.inline = Inline::Never;
        ir.set_flag(is_pending, false);
        first.iter().for_each(|&function| ir.effect(Op::Call(function), &[]));
        if let Some(flag) = raised {
            ir.set_flag(flag, true);
        }
        Prologue { function: self.module.functions.alloc(ir.finish(&[])), is_pending }
    }

    fn entry(&mut self, export: SmolStr, handlers: &[Handler], epilogue: Option<FuncId>) -> Entry {
        let params: IndexSet<_> =
            handlers.iter().flat_map(|it| it.params.iter().copied()).collect();
        let results = handlers.iter().flat_map(|it| it.results.iter().copied()).collect();
        let function = match handlers {
            [only] if epilogue.is_none() && self.prologue.is_none() => only.function,
            _ => self.wrapper(&export, handlers, &params, epilogue),
        };
        Entry { export, function, params: params.into_iter().collect(), results }
    }

    fn wrapper(
        &mut self,
        name: &SmolStr,
        handlers: &[Handler],
        params: &IndexSet<GlobalId>,
        epilogue: Option<FuncId>,
    ) -> FuncId {
        let mut ir = Builder::new(name.clone(), self.location);
        let rep = |&global: &GlobalId| Rep::plain(self.module.globals[global].ty.clone());
        let values: Vec<ValueId> = params.iter().map(|param| ir.param(&rep(param))).collect();
        let in_event = self.in_event.filter(|_| epilogue.is_some());
        let is_nested = match in_event {
            Some(flag) => {
                let was_set = ir.load_flag(flag);
                ir.set_flag(flag, true);
                was_set
            }
            None => ir.literal(false),
        };
        if let Some(Prologue { function, is_pending }) = self.prologue {
            let is_pending = ir.load_flag(is_pending);
            ir.when(is_pending, |ir| ir.effect(Op::Call(function), &[]));
        }
        let mut results = Vec::new();
        for handler in handlers {
            let value = |param| values[params.get_index_of(param).expect("it is one of them")];
            let args: Vec<_> = handler.params.iter().map(value).collect();
            let reps: Vec<_> = handler.results.iter().map(rep).collect();
            results.extend(ir.inst(Op::Call(handler.function), &args, &reps));
        }
        if let Some(epilogue) = epilogue {
            let is_outermost = ir.unary(Op::Not, is_nested);
            ir.when(is_outermost, |ir| {
                ir.effect(Op::Call(epilogue), &[]);
                if let Some(flag) = in_event {
                    ir.set_flag(flag, false);
                }
            });
        }
        self.module.functions.alloc(ir.finish(&results))
    }
}
