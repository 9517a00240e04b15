//! Decides where arrays are copied.
//!
//! The language's values are independent, but in the IR an array is shared by every value that
//! holds it. Lowering marks the points where that could show: [`Ownership::Own`] before an array is
//! changed or stored, and [`Ownership::Touch`] before one in a global is changed. At each, either
//! nothing that is still needed can see the array, or a copy is made.
//!
//! Two invariants make this enough. An array inside another, or in a global, is stored nowhere
//! else. And a callee changes a parameter only if its [`Summary`] makes every caller own it.

mod deep_copy;
mod edges;
mod origins;
mod resolve;
mod rewrite;

use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};
use udonc_ir::{CallGraph, FuncId, Module};

use self::deep_copy::Copier;
use self::origins::Summary;
use self::resolve::Resolver;
use crate::builder::ManagedValues;
use crate::layout::Layouts;
use crate::rep::Rep;
use crate::usage::{Usage, Usages};

/// What lowering knows about a function that its IR does not say.
pub(crate) struct Notes {
    pub(crate) managed: ManagedValues,
    /// For each parameter, whether callers are expected to go on using it.
    pub(crate) is_lent: Vec<bool>,
    /// Whether its results will be replaced by constants.
    pub(crate) is_constant: bool,
}

pub(crate) struct Context<'a> {
    pub(crate) calls: &'a CallGraph,
    pub(crate) usages: &'a Usages,
    pub(crate) layouts: &'a Layouts<'a>,
    /// Every kind of array or record that is changed in place somewhere.
    pub(crate) changed: FxHashSet<Rep>,
}

type Summaries = ArenaMap<FuncId, Summary>;

/// Replaces every [`udonc_ir::Ownership`] instruction by a copy or by nothing.
pub(crate) fn place_copies(
    module: &mut Module,
    mut notes: ArenaMap<FuncId, Notes>,
    context: Context,
) {
    let mut mutability = Mutability { context: &context, is_mutable: FxHashMap::default() };
    notes.values_mut().for_each(|notes| notes.managed.retain(|_, rep| mutability.is_mutable(rep)));
    let mut anywhere = Usage::default();
    context.usages.values().for_each(|usage| anywhere.add(usage));

    let mut copier = Copier::new(mutability);
    let mut summaries = Summaries::new();
    for component in context.calls.components() {
        for &id in component {
            summaries.insert(id, Summary::nothing(&module.functions[id]));
        }
        // Summaries only grow, so those of functions that call each other settle.
        let resolved = loop {
            let (mut resolved, mut is_settled) = (Vec::new(), true);
            for &id in component {
                let resolver = Resolver {
                    module,
                    summaries: &summaries,
                    usages: context.usages,
                    anywhere: &anywhere,
                };
                let (function, summary) = resolver.resolve(id, &notes[id], &summaries[id]);
                is_settled &= !summaries[id].absorb(summary) || !context.calls.is_recursive(id);
                resolved.push((id, function));
            }
            if is_settled {
                break resolved;
            }
        };
        for (id, resolved) in resolved {
            module.functions[id] = copier.apply(module, resolved);
        }
    }
}

/// Tells apart the arrays and records that can change. The others are shared freely.
struct Mutability<'a> {
    context: &'a Context<'a>,
    is_mutable: FxHashMap<Rep, bool>,
}

impl Mutability<'_> {
    fn is_mutable(&mut self, rep: &Rep) -> bool {
        if let Some(&is_mutable) = self.is_mutable.get(rep) {
            return is_mutable;
        }
        let (mut pending, mut seen) = (vec![rep.clone()], FxHashSet::default());
        while let Some(inner) = pending.pop() {
            if seen.insert(inner.clone()) {
                pending.extend(self.contents(&inner));
            }
        }
        let is_mutable = !seen.is_disjoint(&self.context.changed);
        self.is_mutable.insert(rep.clone(), is_mutable);
        is_mutable
    }

    /// An array's element, or a record's fields.
    fn contents(&self, rep: &Rep) -> Vec<Rep> {
        match rep {
            Rep::Plain { .. } => Vec::new(),
            Rep::Array(element) => vec![Rep::clone(element)],
            Rep::Record(ty) => self.context.layouts.record_fields(ty),
        }
    }
}
