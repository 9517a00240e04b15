//! What VRChat sees of a file, from which everything else is reached.

use udonc_ir::{FuncId, Values};
use udonc_program::{NetworkEvent, NetworkParameter};
use udonc_sema::{Entry, FnId, SyncMode};
use udonc_syntax::SmolStr;

use super::globals::field_of_symbol;
use super::instance::Extent;
use super::signature::Callable;
use super::{Lowerer, Program};
use crate::builder::Flow;
use crate::evaluate::Initialiser;
use crate::exports::Handler;
use crate::host_names::START;
use crate::rep::Rep;

/// The names of the behaviour's type and traits, each between bars, for `get_component`.
const TYPES_SYMBOL: &str = "__udonc_types";

/// The sync mode is set on the component, so the program can only say which it needs.
const SYNC_MODE_SYMBOL: &str = "__udonc_sync_mode";

/// Holds the behaviour's name, to which the command adds what tells one build from another.
pub const BUILD_SYMBOL: &str = "__udonc_build";

/// What must happen before any entry runs.
#[derive(Default)]
pub(crate) struct Start {
    pub(crate) reference_check: Option<FuncId>,
    pub(crate) initialisers: Vec<Initialiser>,
}

impl Program<'_> {
    /// With `is_exposed`, a test can read the private fields.
    pub(super) fn behaviour(&mut self, is_exposed: bool) -> Flow<Start> {
        let checked = self.checked;
        let behaviour = checked.behaviour();
        self.module.update_order = behaviour.update_order;
        self.declare_fields(is_exposed)?;
        // The public fields have been declared first, but the network goes by the source's order.
        self.module.sync.sort_by_key(|synced| {
            let name = field_of_symbol(&synced.name);
            behaviour.fields.iter().position(|&id| checked.field(id).name == name)
        });
        self.describe_behaviour();

        let watches = self.declare_watches()?;
        for &constant in checked.constants() {
            let callable = Callable::plain(constant);
            let signature = self.signature(&callable)?;
            self.constant(callable, &signature)?;
        }
        behaviour.entries.iter().try_for_each(|entry| self.entry(entry))?;
        let initialisers =
            behaviour.fields.iter().filter_map(|&field| self.field_initialiser(field).transpose());
        let mut initialisers: Vec<_> = initialisers.collect::<Flow<_>>()?;
        initialisers.extend(self.react(&watches)?);
        let reference_check = self.reference_check()?;
        self.library_entries()?;
        Ok(Start { reference_check, initialisers })
    }

    /// A program that does nothing but run one test.
    pub(super) fn test(&mut self, function: FnId) -> Flow<Start> {
        self.is_test = true;
        self.module.keeps_callers = true;
        self.entry(&Entry::plain(START.into(), function))?;
        self.library_entries()?;
        Ok(Start::default())
    }

    /// What runs behind an exported name, in order.
    pub(super) fn handlers(&mut self, export: &str) -> &mut Vec<Handler> {
        self.exports.handlers.entry(export.into()).or_default()
    }

    /// The entry's function, behind one that converts its arguments and result if they need it.
    pub(super) fn handler(&mut self, entry: &Entry) -> Flow<Handler> {
        let callable = Callable::plain(entry.function);
        let signature = self.signature(&callable)?;
        if !signature.in_library {
            self.blame = self.checked.function(entry.function).span;
        }
        let adapter = self.reserve(&signature.name);
        let mut lowerer = Lowerer::new(self, signature.name.clone(), self.blame);
        let (mut params, mut args) = (Vec::new(), Vec::new());
        for (param, symbol) in signature.params.iter().zip(&entry.param_symbols) {
            let rep = lowerer.host_rep(&param.ty)?.expect("the host holds each parameter");
            params.push(lowerer.program.symbol(symbol, &rep));
            let value = lowerer.ir.param(&rep);
            args.push(lowerer.take_from_host(value, &param.ty)?);
        }
        let (mut results, mut reps) = (Vec::new(), Vec::new());
        if let Some((rep, symbol)) =
            lowerer.host_rep(&signature.result)?.zip(entry.result_symbol.as_ref())
        {
            results.push(lowerer.program.symbol(symbol, &rep));
            reps.push(rep);
        }
        let needs_no_adapter = !signature.in_library
            && args.iter().all(|arg| arg.len() == 1 && !lowerer.ir.is_managed(arg[0].value()))
            && !reps.iter().any(Rep::is_managed)
            && lowerer.layout(&signature.result)?.leaves.len() == reps.len();
        let value = lowerer.call_body(callable.clone(), args).and_then(|value| {
            if reps.is_empty() {
                return Ok(Values::new());
            }
            let value = lowerer.give_to_host(value, &signature.result)?;
            Ok(Values::from_slice(&[lowerer.sent(value)]))
        });
        lowerer.finish(adapter, value, &reps, vec![true; params.len()]);
        let function = match needs_no_adapter {
            true => self.instance((callable, vec![Extent::Unknown; params.len()]), &signature)?.id,
            false => adapter,
        };
        Ok(Handler { function, params, results })
    }

    fn entry(&mut self, entry: &Entry) -> Flow {
        let handler = self.handler(entry)?;
        if let Some(max_events_per_second) = entry.network_rate {
            let globals = handler.params.iter().map(|&param| &self.module.globals[param]);
            let parameters = globals
                .map(|it| NetworkParameter { name: it.name.to_string(), ty: it.ty.clone() })
                .collect();
            self.module.network_events.push(NetworkEvent {
                name: entry.export.to_string(),
                max_events_per_second,
                parameters,
            });
        }
        self.handlers(&entry.export).push(handler);
        Ok(())
    }

    /// The entries that the library has asked for, which may ask for more.
    fn library_entries(&mut self) -> Flow {
        let mut done = 0;
        while let Some((_, entry)) = self.library_entries.get_index(done) {
            self.entry(&entry.clone())?;
            done += 1;
        }
        Ok(())
    }

    fn describe_behaviour(&mut self) {
        let behaviour = self.checked.behaviour();
        if behaviour.is_behaviour {
            let names = std::iter::once(&behaviour.name).chain(&behaviour.traits);
            let names: Vec<&str> = names.map(SmolStr::as_str).collect();
            self.describe(TYPES_SYMBOL, &format!("|{}|", names.join("|")));
        }
        if !self.module.sync.is_empty() {
            let is_continuous = behaviour.sync_mode == SyncMode::Continuous;
            self.describe(SYNC_MODE_SYMBOL, if is_continuous { "continuous" } else { "manual" });
        }
    }
}
