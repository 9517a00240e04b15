//! Telling another behaviour that one of its fields has been written.
//!
//! It is told once, when the field is whole again, since its `on change` runs there and then.

use udonc_ir::ValueId;
use udonc_syntax::SmolStr;

use super::Lowerer;
use super::value::{Cell, Part, Parts, Place, RemoteCell};
use crate::builder::Flow;

#[derive(PartialEq)]
struct Notice {
    /// What each of these must be for the write to have gone to this field.
    conditions: Vec<(ValueId, bool)>,
    behaviour: ValueId,
    export: SmolStr,
}

impl Lowerer<'_, '_> {
    pub(super) fn give_notice(&mut self, written: &[Cell]) -> Flow {
        let mut notices = Vec::new();
        written.iter().for_each(|cell| collect(cell, &[], &mut notices));
        notices.iter().try_for_each(|notice| self.send_notice(notice, &notice.conditions))
    }

    fn send_notice(&mut self, notice: &Notice, conditions: &[(ValueId, bool)]) -> Flow {
        let Some((&(condition, wanted), rest)) = conditions.split_first() else {
            self.send_event(notice.behaviour, &notice.export);
            return Ok(());
        };
        let send = |this: &mut Self, holds| {
            if holds == wanted {
                this.send_notice(notice, rest)?;
            }
            Ok(Parts::new())
        };
        self.either(condition, send).map(drop)
    }
}

/// Stops writes through these arguments from giving notice, and gives the cells that would have.
pub(super) fn withhold_notices(args: &mut [Parts]) -> Place {
    let mut lent = Place::new();
    for part in args.iter_mut().flatten() {
        let Part::Reference(Some(place)) = part else { continue };
        if place.iter().any(gives_notice) {
            lent.extend_from_slice(place);
            *part = Part::reference(place.iter().map(silenced).collect());
        }
    }
    lent
}

fn gives_notice(cell: &Cell) -> bool {
    let mut notices = Vec::new();
    collect(cell, &[], &mut notices);
    !notices.is_empty()
}

fn silenced(cell: &Cell) -> Cell {
    match cell {
        Cell::Remote { behaviour, cell } => Cell::Remote {
            behaviour: *behaviour,
            cell: RemoteCell { notice: None, ..RemoteCell::clone(cell) }.into(),
        },
        _ => cell.map_parents(&mut silenced),
    }
}

fn collect(cell: &Cell, conditions: &[(ValueId, bool)], notices: &mut Vec<Notice>) {
    match cell {
        Cell::Remote { behaviour, cell } => {
            let notice = cell.notice.clone().map(|export| Notice {
                conditions: conditions.to_vec(),
                behaviour: *behaviour,
                export,
            });
            notices.extend(notice.filter(|notice| !notices.contains(notice)));
        }
        Cell::Element { array: parent, .. }
        | Cell::Boxed { record: parent, .. }
        | Cell::Property { base: parent, .. } => collect(parent, conditions, notices),
        Cell::Choice { condition, then, otherwise } => {
            for (cell, holds) in [(then, true), (otherwise, false)] {
                collect(cell, &[conditions, &[(*condition, holds)]].concat(), notices);
            }
        }
        _ => {}
    }
}
