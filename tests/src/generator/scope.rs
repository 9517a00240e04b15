//! The generator's state: the variables in scope, and what Rust's borrow checker allows of each.

use std::mem;

use super::functions::Function;
use super::markup::dual;
use super::types::Type;
use crate::random::Random;

/// What may be done with a variable for now.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Right {
    None,
    Read,
    Write,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    /// A local that the current function or closure may move out of.
    Owned,
    Captured,
    Reference,
    Field,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    /// For a reference, the type behind it.
    pub(super) ty: Type,
    pub(super) storage: Storage,
    pub(super) right: Right,
}

/// Where `break`, `continue` and `return` may go.
#[derive(Default)]
pub(super) struct Exits {
    pub(super) loops: Vec<String>,
    pub(super) result: Option<Type>,
}

pub(super) struct Generator {
    pub(super) random: Random,
    /// Whether the `.ud` text may use what Rust lacks.
    pub(super) is_extended: bool,
    /// The few types that this program's variables have, so that values often meet.
    pub(super) palette: Vec<Type>,
    /// The behaviour's fields come first.
    pub(super) variables: Vec<Variable>,
    pub(super) functions: Vec<Function>,
    pub(super) exits: Exits,
    /// About how often the code being written runs in one call of its function.
    pub(super) runs: usize,
    /// About how many statements one call of the current function has run so far.
    pub(super) cost: usize,
    /// How many more statements the current function may have.
    pub(super) room: usize,
    pub(super) is_main: bool,
    pub(super) names: usize,
}

impl Variable {
    /// The variable as the start of a path, where Rust looks through a reference by itself.
    pub(super) fn base(&self) -> String {
        match self.storage {
            Storage::Field => dual(&format!("(*{}())", self.name), &self.name),
            _ => self.name.clone(),
        }
    }

    pub(super) fn place(&self) -> String {
        match self.storage {
            Storage::Reference => format!("(*{})", self.name),
            _ => self.base(),
        }
    }
}

impl Generator {
    pub(super) fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub(super) fn declare(&mut self, ty: &Type, storage: Storage, right: Right) -> String {
        let name = self.name(match storage {
            Storage::Reference => "r",
            Storage::Field => "g",
            Storage::Owned | Storage::Captured => "v",
        });
        self.variables.push(Variable { name: name.clone(), ty: ty.clone(), storage, right });
        name
    }

    pub(super) fn any_type(&mut self) -> Type {
        self.random.pick(&self.palette)
    }

    /// Whether a value that grows here could grow without a bound.
    pub(super) fn may_repeat(&self) -> bool {
        self.runs > 1 || !self.is_main
    }

    /// Forgets afterwards the variables that `write` declares.
    pub(super) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.variables.len();
        let written = write(self);
        self.variables.truncate(count);
        written
    }

    /// A scope in which `write` may also lower the rights to variables, or change their storage.
    pub(super) fn borrowing<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.variables.clone();
        let written = write(self);
        self.variables = before;
        written
    }

    pub(super) fn limit(&mut self, variable: usize, right: Right) {
        let variable = &mut self.variables[variable];
        variable.right = variable.right.min(right);
    }

    pub(super) fn limit_all(&mut self, right: Right) {
        (0..self.variables.len()).for_each(|variable| self.limit(variable, right));
    }

    pub(super) fn without_exits<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let exits = mem::take(&mut self.exits);
        let written = write(self);
        self.exits = exits;
        written
    }

    pub(super) fn repeated<T>(&mut self, times: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        self.runs *= times;
        let written = self.borrowing(write);
        self.runs /= times;
        written
    }

    /// The scope of a closure that is called a few times.
    pub(super) fn in_closure<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.repeated(3, |this| {
            let owned = this.variables.iter_mut().filter(|it| it.storage == Storage::Owned);
            owned.for_each(|variable| variable.storage = Storage::Captured);
            this.without_exits(write)
        })
    }

    /// Tries weighted ways to write something, until one of them applies.
    pub(super) fn one_of<F: Copy>(
        &mut self,
        ways: &[(usize, F)],
        attempt: impl Fn(&mut Self, F) -> Option<String>,
    ) -> Option<String> {
        (0..8).find_map(|_| {
            let way = self.random.weighted(ways);
            attempt(self, way)
        })
    }
}
