//! Reading, writing and moving out of places.
//!
//! No copy is made here. An array is *owned* before it is changed or stored, and
//! [`crate::ownership`] later decides which of those need one. Whatever is stored in an array or a
//! global is stored nowhere else, so owning an array owns everything inside it.

use udonc_ir::{Bounds, GlobalId, Op, Ownership, ValueId};

use super::Lowerer;
use super::value::{Cell, Part, Parts, Place};
use crate::builder::Flow;
use crate::rep::Rep;

/// What to do with an array that may be changed in place.
type Change<'c, L> = &'c mut dyn FnMut(&mut L, ValueId) -> Flow<Parts>;

/// One of the two ways to get at a cell: reading it, and moving out of it.
type Read<L> = fn(&mut L, &Cell) -> Flow<Part>;

impl Lowerer<'_, '_> {
    pub(super) fn read(&mut self, place: &[Cell]) -> Flow<Parts> {
        self.read_with(place, Self::read_cell)
    }

    /// Reads a value that the caller will change and put back, so that it needs no copy.
    pub(super) fn take(&mut self, place: &[Cell]) -> Flow<Parts> {
        self.read_with(place, Self::take_cell)
    }

    pub(super) fn write(&mut self, place: &[Cell], parts: Parts) -> Flow {
        self.write_without_notice(place, parts)?;
        self.give_notice(place)
    }

    pub(super) fn write_without_notice(&mut self, place: &[Cell], parts: Parts) -> Flow {
        debug_assert_eq!(place.len(), parts.len(), "the value has the place's layout");
        let parts = self.as_held_in(place, parts)?;
        checking_once(place).zip(parts).try_for_each(|(cell, part)| self.write_cell(&cell, part))
    }

    /// Checks the place's indexes now rather than when it is used.
    pub(super) fn check_indexes(&mut self, place: Place) -> Flow<Place> {
        let Some(cell) = place.iter().find(|cell| cell.is_unchecked()) else { return Ok(place) };
        self.read_cell(cell)?;
        Ok(place.iter().map(Cell::checked).collect())
    }

    pub(super) fn read_value(&mut self, cell: &Cell) -> Flow<ValueId> {
        Ok(self.read_cell(cell)?.value())
    }

    /// Gives `change` the array in `cell`, which nothing else can then see.
    pub(super) fn change(&mut self, cell: &Cell, change: Change<Self>) -> Flow<Parts> {
        let array = match cell {
            Cell::Local(local) => {
                let shared = self.read_local(*local).value();
                let array = self.ir.own(shared);
                self.write_local(*local, Part::Value(array));
                array
            }
            Cell::Fixed(part) => self.ir.own(part.value()),
            Cell::Validities => return Ok(Vec::new()),
            Cell::Property { .. } | Cell::Remote { .. } => {
                let array = self.read_value(cell)?;
                let array = self.ir.own(array);
                let result = change(self, array)?;
                self.write_cell(cell, Part::Value(array))?;
                return Ok(result);
            }
            Cell::Choice { condition, then, otherwise } => {
                return self.either(*condition, |this, holds| {
                    this.change(if holds { then } else { otherwise }, change)
                });
            }
            _ => self.claim(cell)?.value(),
        };
        self.program.changed.insert(self.ir.rep(array));
        change(self, array)
    }

    fn read_with(&mut self, place: &[Cell], read: Read<Self>) -> Flow<Parts> {
        let mut parts = Vec::with_capacity(place.len());
        let mut cells = checking_once(place);
        while let Some(cell) = cells.next() {
            if !cell.is_derived() {
                parts.push(read(self, &cell)?);
                continue;
            }
            let payload = cells.next().expect("a tag has its payload");
            parts.extend(match &cell {
                Cell::Choice { condition, then, otherwise } => {
                    self.either(*condition, |this, holds| {
                        let tag = Cell::clone(if holds { then } else { otherwise });
                        this.read_with(&[tag, payload.clone()], read)
                    })?
                }
                Cell::Validity => read(self, &payload).and_then(|it| self.option_of(it.value()))?,
                _ => read(self, &payload).and_then(|it| self.options_of(it.value()))?,
            });
        }
        Ok(parts)
    }

    fn read_cell(&mut self, cell: &Cell) -> Flow<Part> {
        Ok(match cell {
            Cell::Local(local) => self.read_local(*local),
            Cell::Fixed(part) => part.clone(),
            Cell::Global(global) => Part::Value(self.load(*global)),
            Cell::Remote { behaviour, cell } => Part::Value(self.read_remote(*behaviour, cell)),
            Cell::Element { array: parent, .. } | Cell::Boxed { record: parent, .. } => {
                let parent = self.read_value(parent)?;
                Part::Value(self.get_from(parent, cell))
            }
            Cell::Property { base, getter, .. } => {
                let base = self.read_value(base)?;
                Part::Value(self.get_property(*getter, base)?)
            }
            Cell::Choice { condition, then, otherwise } => {
                self.read_chosen(*condition, [then, otherwise], Self::read_cell)?
            }
            Cell::Validity | Cell::Validities => unreachable!("a tag is read with its payload"),
        })
    }

    fn take_cell(&mut self, cell: &Cell) -> Flow<Part> {
        if let Cell::Choice { condition, then, otherwise } = cell {
            return self.read_chosen(*condition, [then, otherwise], Self::take_cell);
        }
        let part = self.read_cell(cell)?;
        let is_stored = matches!(cell, Cell::Global(_) | Cell::Element { .. } | Cell::Boxed { .. });
        if is_stored && self.ir.is_managed(part.value()) { self.claim(cell) } else { Ok(part) }
    }

    /// The array stored in a global, an array or a record, once nothing else can see it.
    fn claim(&mut self, cell: &Cell) -> Flow<Part> {
        let claim = |this: &mut Self, array| {
            Part::Value(this.ir.unary(Op::Ownership(Ownership::Claim), array))
        };
        match cell {
            Cell::Global(global) => {
                self.note_write(*global);
                self.ir.effect(Op::Ownership(Ownership::Touch(*global)), &[]);
                let array = self.read_value(cell)?;
                Ok(claim(self, array))
            }
            Cell::Element { array: parent, .. } | Cell::Boxed { record: parent, .. } => {
                let mut claimed = self.change(parent, &mut |this, parent| {
                    let array = this.get_from(parent, cell);
                    Ok(vec![claim(this, array)])
                })?;
                Ok(claimed.remove(0))
            }
            _ => unreachable!("other cells do not store arrays"),
        }
    }

    fn write_cell(&mut self, cell: &Cell, part: Part) -> Flow {
        match cell {
            Cell::Local(local) => self.write_local(*local, part),
            Cell::Fixed(_) | Cell::Validity | Cell::Validities => {}
            Cell::Choice { condition, then, otherwise } => {
                self.either(*condition, |this, holds| {
                    this.write_cell(if holds { then } else { otherwise }, part.clone())?;
                    Ok(Vec::new())
                })?;
            }
            _ if self.ir.is_undefined(part.value()) && !cell.is_unchecked() => {}
            Cell::Global(global) => self.store(*global, part.value()),
            Cell::Remote { behaviour, cell } => {
                self.set_variable(*behaviour, &cell.symbol, part.value())
            }
            Cell::Element { array: parent, .. } | Cell::Boxed { record: parent, .. } => {
                let value = self.ir.own(part.value());
                self.change(parent, &mut |this, parent| {
                    let (index, bounds, _) = this.position_in(parent, cell);
                    this.ir.set(parent, index, value, bounds);
                    Ok(Vec::new())
                })?;
            }
            Cell::Property { base, setter, .. } => {
                let setter = setter.expect("the checker refuses a write with no setter");
                let instance = self.read_value(base)?;
                if let Some(changed) = self.set_property(setter, instance, part.value())? {
                    self.write_cell(&base.checked(), Part::Value(changed))?;
                }
            }
        }
        Ok(())
    }

    /// A global may be declared as a base of the type that it holds.
    fn load(&mut self, global: GlobalId) -> ValueId {
        let rep = &self.program.global_reps[global];
        let declared = &self.program.module.globals[global].ty;
        if *declared == rep.ty() {
            return self.ir.value(Op::Load(global), &[], rep);
        }
        let value = self.ir.value(Op::Load(global), &[], &Rep::plain(declared.clone()));
        self.ir.retype(value, rep)
    }

    fn store(&mut self, global: GlobalId, value: ValueId) {
        self.note_write(global);
        let value = self.ir.own(value);
        let declared = Rep::plain(self.program.module.globals[global].ty.clone());
        let value = self.ir.with_type_of(value, &declared);
        self.ir.effect(Op::Store(global), &[value]);
    }

    /// What `read` gives for whichever side of a [`Cell::Choice`] is meant.
    fn read_chosen(
        &mut self,
        condition: ValueId,
        [then, otherwise]: [&Cell; 2],
        read: Read<Self>,
    ) -> Flow<Part> {
        let side =
            |this: &mut Self, holds| Ok(vec![read(this, if holds { then } else { otherwise })?]);
        Ok(self.either(condition, side)?.remove(0))
    }

    fn get_from(&mut self, parent: ValueId, cell: &Cell) -> ValueId {
        let (index, bounds, rep) = self.position_in(parent, cell);
        self.ir.get(parent, index, bounds, &rep)
    }

    fn position_in(&mut self, parent: ValueId, cell: &Cell) -> (ValueId, Bounds, Rep) {
        match cell {
            Cell::Element { index, bounds, .. } => {
                (*index, *bounds, self.ir.rep(parent).element().clone())
            }
            Cell::Boxed { position, rep, .. } => {
                (self.ir.literal(*position as i32), Bounds::Known, rep.clone())
            }
            _ => unreachable!("other cells are not inside an array"),
        }
    }
}

/// The cells of a place share their indexes, so only the first access has to check them.
fn checking_once(place: &[Cell]) -> impl Iterator<Item = Cell> {
    let mut is_checked = false;
    place.iter().map(move |cell| {
        let is_repeated = cell.is_unchecked() && std::mem::replace(&mut is_checked, true);
        if is_repeated { cell.checked() } else { cell.clone() }
    })
}
