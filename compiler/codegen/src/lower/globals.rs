//! Names and first values for heap slots that outlive an event.

use udonc_ir::{Global, GlobalId, Visibility};
use udonc_program::Value;
use udonc_sema::Ty;
use udonc_syntax::SmolStr;

use super::value::{Cell, Place};
use super::{Lowerer, Program};
use crate::builder::{Diverged, Flow};
use crate::errors::Problem;
use crate::rep::{Rep, udon_behaviour};

/// Comes between a field's name and the path to one of its leaves, in that leaf's symbol.
pub(super) const SEPARATOR: &str = "__";

impl Program<'_> {
    /// A new global, named `name` or as near as is free.
    pub(super) fn global(&mut self, name: &str, rep: &Rep, visibility: Visibility) -> GlobalId {
        let name = self.unused_name(name);
        let global = Global { name: name.clone(), ty: rep.ty(), initial: rep.empty(), visibility };
        let global = self.module.globals.alloc(global);
        self.globals.insert(name, global);
        self.global_reps.insert(global, rep.clone());
        if visibility != Visibility::Private {
            // The network and other programs may do that.
            self.note_changed(rep);
        }
        global
    }

    /// The global that the host knows by this name. A private one gives the name up.
    pub(super) fn symbol(&mut self, name: &str, rep: &Rep) -> GlobalId {
        match self.globals.get(name).copied() {
            Some(global) if self.module.globals[global].visibility != Visibility::Private => {
                if self.fields.values().flatten().any(|cell| cell.global() == Some(global)) {
                    self.errors.push(Problem::TakenSymbol(name.into()).at(self.blame));
                }
                return global;
            }
            Some(private) => {
                let renamed = self.unused_name(name);
                self.module.globals[private].name = renamed.clone();
                self.globals.insert(renamed, private);
                self.globals.swap_remove(name);
            }
            None => {}
        }
        self.global(name, rep, Visibility::Shared)
    }

    /// A symbol that tells other programs and tools about this one.
    pub(super) fn describe(&mut self, name: &str, text: &str) {
        let global = self.symbol(name, &Rep::STRING);
        self.module.globals[global].initial = Value::string(text);
    }

    /// Private globals for a value of the type, which starts as zeros and empty arrays.
    pub(super) fn hidden(&mut self, name: &str, ty: &Ty) -> Flow<Place> {
        let reps = self.reps(ty)?;
        let cell = |rep| Cell::Global(self.global(name, rep, Visibility::Private));
        Ok(reps.iter().map(cell).collect())
    }

    /// A private `bool` that starts as false.
    pub(super) fn flag(&mut self, name: &str) -> GlobalId {
        self.global(name, &Rep::BOOL, Visibility::Private)
    }

    fn unused_name(&self, name: &str) -> SmolStr {
        let numbered =
            (self.globals.len()..).map(|number| format!("{name}{SEPARATOR}{number}").into());
        let mut names = [SmolStr::from(name)].into_iter().chain(numbered);
        names.find(|name| !self.globals.contains_key(name)).expect("there is no end to them")
    }
}

impl Lowerer<'_, '_> {
    /// The global that VRChat points at the running behaviour.
    pub(super) fn this(&mut self) -> Flow<Cell> {
        if self.program.is_test {
            return Err(self.outside_behaviour());
        }
        let behaviour = udon_behaviour();
        let global = self.program.symbol("__this", &Rep::plain(behaviour.clone()));
        self.program.module.globals[global].initial = Value::This(behaviour);
        Ok(Cell::Global(global))
    }

    /// Reports a use of a behaviour that is not the one being compiled.
    pub(super) fn outside_behaviour(&mut self) -> Diverged {
        let is_test = self.program.is_test;
        self.fail(if is_test { Problem::BehaviourInTest } else { Problem::OtherBehaviour })
    }

    /// The one value of this type that the library keeps for each behaviour.
    pub(super) fn state(&mut self, ty: &Ty) -> Flow<Place> {
        if !self.program.states.contains_key(ty) {
            let place = self.program.hidden("__state", ty)?;
            self.program.states.insert(ty.clone(), place);
        }
        Ok(self.program.states[ty].clone())
    }
}

/// The field that a global is a leaf of.
pub(super) fn field_of_symbol(symbol: &str) -> &str {
    symbol.split(SEPARATOR).find(|part| !part.is_empty()).unwrap_or(symbol)
}
