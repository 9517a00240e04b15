//! Variables, including those that hold a `&mut`, and the points where control flow joins.
//!
//! A `&mut` has no run-time address. A variable that holds one remembers each kind of place that it
//! has been given, with SSA variables for that place's indexes and for which one it names now.

use la_arena::RawIdx;
use udonc_ir::{BlockId, Comparison, ValueId};

use super::Lowerer;
use super::value::{Cell, Part, Parts, Place, map_values, single, split_choice};
use crate::builder::{Diverged, Flow, Variable};
use crate::layout::Leaf;
use crate::rep::Rep;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Local {
    Value(Variable),
    Reference(usize),
}

/// A point in the code that has been lowered so far.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    block: BlockId,
    /// How many loops had been started.
    loops: u32,
}

pub(super) struct ReferenceVariable {
    birth: Moment,
    /// How many loops had been started when it was last read.
    last_read: Option<u32>,
    choice: Variable,
    alternatives: Vec<Alternative>,
}

#[derive(Clone)]
struct Alternative {
    shape: Shape,
    /// One for each blank.
    values: Vec<Variable>,
}

/// A kind of place: one with its run-time values blanked.
#[derive(Clone, PartialEq)]
struct Shape {
    place: Place,
    blanks: Vec<Rep>,
}

/// A loop that is being lowered.
pub(super) struct OpenLoop {
    /// How many loops had been started, this one included.
    number: u32,
    /// Whether its body read a `&mut` that it later gave a new kind of place.
    pub(super) is_stale: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Join(usize);

pub(super) struct JoinData {
    block: BlockId,
    birth: Moment,
    /// Made by the first arrival.
    locals: Option<Vec<Local>>,
}

impl Lowerer<'_, '_> {
    /// Variables with no value yet.
    pub(super) fn declare(&mut self, leaves: &[Leaf]) -> Place {
        let birth = self.now();
        let local = |leaf: &Leaf| match leaf {
            Leaf::Slot(rep) => Local::Value(self.ir.variable(rep.clone(), birth.block)),
            Leaf::Reference(_) => self.reference_variable(birth),
        };
        leaves.iter().map(local).map(Cell::Local).collect()
    }

    pub(super) fn temporary(&mut self, parts: Parts) -> Place {
        let locals = self.locals_for(&parts, self.now());
        locals.iter().zip(parts).for_each(|(&local, part)| self.write_local(local, part));
        locals.into_iter().map(Cell::Local).collect()
    }

    pub(super) fn placeholder(&mut self, leaves: &[Leaf]) -> Parts {
        let part = |leaf: &Leaf| match leaf {
            Leaf::Slot(rep) => Part::Value(self.ir.placeholder(rep)),
            Leaf::Reference(_) => Part::Reference(None),
        };
        leaves.iter().map(part).collect()
    }

    pub(super) fn read_local(&mut self, local: Local) -> Part {
        match local {
            Local::Value(variable) => Part::Value(self.ir.read(variable)),
            Local::Reference(id) => Part::Reference(self.read_reference(id).map(Into::into)),
        }
    }

    pub(super) fn write_local(&mut self, local: Local, part: Part) {
        match (local, part) {
            (Local::Value(variable), part) => self.ir.write(variable, part.value()),
            (Local::Reference(id), Part::Reference(Some(place))) => {
                self.write_reference(id, &place)
            }
            (Local::Reference(_), _) => {}
        }
    }

    pub(super) fn join(&mut self) -> Join {
        let data = JoinData { block: self.ir.block(), birth: self.now(), locals: None };
        self.joins.push(data);
        Join(self.joins.len() - 1)
    }

    /// Takes a value to `join`, if control has come this far.
    pub(super) fn arrive(&mut self, join: Join, value: Flow<Parts>) -> Diverged {
        let Ok(parts) = value else { return Diverged };
        let locals = match self.joins[join.0].locals.take() {
            Some(locals) => locals,
            None => self.locals_for(&parts, self.joins[join.0].birth),
        };
        debug_assert_eq!(locals.len(), parts.len(), "every arrival has the same layout");
        locals.iter().zip(parts).for_each(|(&local, part)| self.write_local(local, part));
        self.joins[join.0].locals = Some(locals);
        self.ir.jump(self.joins[join.0].block)
    }

    /// Goes on after `join`, with the value that came.
    pub(super) fn resume(&mut self, join: Join) -> Flow<Parts> {
        self.ir.enter(self.joins[join.0].block)?;
        let locals = self.joins[join.0].locals.take().expect("control has arrived");
        Ok(locals.into_iter().map(|local| self.read_local(local)).collect())
    }

    /// Builds `if condition { branch(true) } else { branch(false) }`.
    pub(super) fn either(
        &mut self,
        condition: ValueId,
        mut branch: impl FnMut(&mut Self, bool) -> Flow<Parts>,
    ) -> Flow<Parts> {
        let (join, then, otherwise) = (self.join(), self.ir.block(), self.ir.block());
        self.ir.branch(condition, then, otherwise);
        for (block, holds) in [(then, true), (otherwise, false)] {
            let value = self.ir.enter(block).and_then(|()| branch(self, holds));
            self.arrive(join, value);
        }
        self.resume(join)
    }

    /// Builds `if condition { body }`.
    pub(super) fn only_if(
        &mut self,
        condition: ValueId,
        body: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let end = self.ir.block();
        if self.ir.go_on_if(condition, true, end).and_then(|()| body(self)).is_ok() {
            self.ir.jump(end);
        }
        self.ir.enter(end)
    }

    pub(super) fn either_value(
        &mut self,
        condition: ValueId,
        mut branch: impl FnMut(&mut Self, bool) -> Flow<ValueId>,
    ) -> Flow<ValueId> {
        Ok(self.either(condition, |this, holds| branch(this, holds).map(single))?[0].value())
    }

    pub(super) fn start_loop(&mut self) {
        self.loops_started += 1;
        self.open_loops.push(OpenLoop { number: self.loops_started, is_stale: false });
    }

    fn now(&self) -> Moment {
        Moment { block: self.ir.current(), loops: self.loops_started }
    }

    fn locals_for(&mut self, parts: &[Part], birth: Moment) -> Vec<Local> {
        let local = |part: &Part| match *part {
            Part::Value(value) => Local::Value(self.ir.variable(self.ir.rep(value), birth.block)),
            Part::Reference(_) => self.reference_variable(birth),
        };
        parts.iter().map(local).collect()
    }

    fn reference_variable(&mut self, birth: Moment) -> Local {
        let choice = self.ir.variable(Rep::INT, birth.block);
        let variable =
            ReferenceVariable { birth, last_read: None, choice, alternatives: Vec::new() };
        self.references.push(variable);
        Local::Reference(self.references.len() - 1)
    }

    fn read_reference(&mut self, id: usize) -> Option<Place> {
        self.references[id].last_read = Some(self.loops_started);
        let mut named: Option<Place> = None;
        for (number, alternative) in self.references[id].alternatives.clone().iter().enumerate() {
            let mut values = alternative.values.iter();
            let place = map_values(&alternative.shape.place, &mut |_| {
                self.ir.read(*values.next().expect("each blank has a variable"))
            });
            named = Some(match named {
                None => place,
                Some(others) => {
                    let choice = self.ir.read(self.references[id].choice);
                    let number = self.ir.literal(number as i32);
                    let condition = self.ir.compare(Comparison::Eq, choice, number);
                    let choose = |(then, otherwise): (Cell, Cell)| Cell::Choice {
                        condition,
                        then: then.into(),
                        otherwise: otherwise.into(),
                    };
                    place.into_iter().zip(others).map(choose).collect()
                }
            });
        }
        named
    }

    fn write_reference(&mut self, id: usize, place: &[Cell]) {
        // References that take turns in a loop would otherwise be choices among ever more choices.
        if let Some((condition, [then, otherwise])) =
            split_choice(place).filter(|_| !self.open_loops.is_empty())
        {
            _ = self.either(condition, |this, holds| {
                this.write_reference(id, if holds { &then } else { &otherwise });
                Ok(Vec::new())
            });
            return;
        }
        let mut values = Vec::new();
        let blanked = map_values(place, &mut |value| {
            values.push(value);
            ValueId::from_raw(RawIdx::from_u32(0))
        });
        let blanks = values.iter().map(|&value| self.ir.rep(value)).collect();
        let shape = Shape { place: blanked, blanks };
        let known = self.references[id].alternatives.iter().position(|it| it.shape == shape);
        let number = known.unwrap_or_else(|| self.add_alternative(id, shape));
        for (&variable, value) in self.references[id].alternatives[number].values.iter().zip(values)
        {
            self.ir.write(variable, value);
        }
        let number = self.ir.literal(number as i32);
        self.ir.write(self.references[id].choice, number);
    }

    fn add_alternative(&mut self, id: usize, shape: Shape) -> usize {
        let ReferenceVariable { birth, last_read, .. } = self.references[id];
        let outlived = self.open_loops.iter_mut().find(|open| open.number > birth.loops);
        if let Some(open) = outlived.filter(|open| last_read >= Some(open.number)) {
            open.is_stale = true;
        }
        let values =
            shape.blanks.iter().map(|rep| self.ir.variable(rep.clone(), birth.block)).collect();
        let alternatives = &mut self.references[id].alternatives;
        alternatives.push(Alternative { shape, values });
        alternatives.len() - 1
    }
}
