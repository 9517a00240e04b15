//! The generator's state: the variables in scope, and what Rust's borrow checker allows of each.

use std::mem;

use super::functions::Function;
use super::markup::dual;
use super::types::Type;
use crate::random::Random;

/// What may be done with a variable for now.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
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
    pub(super) access: Access,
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
    palette: Vec<Type>,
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
    /// How many names have been made up.
    names: usize,
}

impl Access {
    /// What others may do with a variable while a closure that has this access to it lives.
    pub(super) fn left_to_others(self) -> Access {
        match self {
            Access::None => Access::Write,
            Access::Read => Access::Read,
            Access::Write => Access::None,
        }
    }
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
    pub(super) fn new(random: Random, is_extended: bool, palette: Vec<Type>) -> Generator {
        Generator {
            random,
            is_extended,
            palette,
            variables: Vec::new(),
            functions: Vec::new(),
            exits: Exits::default(),
            runs: 1,
            cost: 0,
            room: 0,
            is_main: false,
            names: 0,
        }
    }

    pub(super) fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub(super) fn declare(&mut self, ty: &Type, storage: Storage, access: Access) -> String {
        let name = self.name(match storage {
            Storage::Reference => "r",
            Storage::Field => "g",
            Storage::Owned | Storage::Captured => "v",
        });
        self.variables.push(Variable { name: name.clone(), ty: ty.clone(), storage, access });
        name
    }

    pub(super) fn any_type(&mut self) -> Type {
        self.random.pick(&self.palette)
    }

    /// Whether a value that grows here could grow without a bound.
    pub(super) fn may_repeat(&self) -> bool {
        self.runs > 1 || !self.is_main
    }

    /// Takes room for something that could otherwise nest without end.
    pub(super) fn spend_room(&mut self) -> bool {
        let has_room = self.room > 0;
        self.room -= usize::from(has_room);
        has_room
    }

    /// Forgets afterwards the variables that `write` declares.
    pub(super) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.variables.len();
        let written = write(self);
        self.variables.truncate(count);
        written
    }

    /// A scope in which `write` may also restrict variables, or change their storage.
    pub(super) fn borrowing<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.variables.clone();
        let written = write(self);
        self.variables = before;
        written
    }

    pub(super) fn restrict(&mut self, variable: usize, access: Access) {
        let variable = &mut self.variables[variable];
        variable.access = variable.access.min(access);
    }

    pub(super) fn restrict_all(&mut self, access: Access) {
        (0..self.variables.len()).for_each(|variable| self.restrict(variable, access));
    }

    pub(super) fn without_exits<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let exits = mem::take(&mut self.exits);
        let written = write(self);
        self.exits = exits;
        written
    }

    /// A `borrowing` scope whose code runs about so many times.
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

    /// Tries weighted productions until one of them applies.
    pub(super) fn one_of<F: Copy>(
        &mut self,
        productions: &[(usize, F)],
        attempt: impl Fn(&mut Self, F) -> Option<String>,
    ) -> Option<String> {
        (0..8).find_map(|_| {
            let production = self.random.weighted(productions);
            attempt(self, production)
        })
    }
}
