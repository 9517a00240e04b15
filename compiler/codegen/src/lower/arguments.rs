//! Passing arguments to a function that is not inlined.
//!
//! A `&mut` is passed by copying its place in, and copying out what the callee changes.

use udonc_ir::{GlobalId, Op, ValueId};
use udonc_sema::{Ty, TyKind};

use super::Lowerer;
use super::instance::{Extent, Instance};
use super::loan::Loan;
use super::sequence::is_view;
use super::signature::Signature;
use super::value::{Cell, Part, Parts, Path, Place, Root, fixed, scatter};
use crate::builder::Flow;
use crate::layout::Leaf;
use crate::rep::Rep;

/// A call's arguments, as the callee's parameters.
#[derive(Default)]
pub(super) struct Arguments {
    /// `None` stands for the next of `borrowed`.
    values: Vec<Option<ValueId>>,
    pub(super) borrowed: Place,
    /// For each `&mut`, the storage that it reaches.
    reached: Vec<Vec<Path>>,
    /// Whether one of them is a closure's, or a slice, which is copied with its whole array. The
    /// checker keeps any others apart.
    pub(super) may_share: bool,
}

impl Arguments {
    pub(super) fn globals(&self) -> impl Iterator<Item = GlobalId> {
        self.reached.iter().flatten().filter_map(|path| match path.root {
            Root::Global(global) => Some(global),
            Root::Local(_) => None,
        })
    }

    /// Whether two of the `&mut` may name the same storage, as a closure's captures can.
    pub(super) fn overlap(&self) -> bool {
        self.reached.iter().enumerate().any(|(index, first)| {
            let mut others = self.reached[..index].iter().flatten();
            others.any(|other| first.iter().any(|path| path.overlaps(other)))
        })
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn arguments(
        &mut self,
        signature: &Signature,
        args: &[Parts],
    ) -> Flow<(Arguments, Vec<Extent>)> {
        let (mut arguments, mut extents) = (Arguments::default(), Vec::new());
        for (param, arg) in signature.params.iter().zip(args) {
            let (ty, mut place, is_borrowed) = match param.ty.kind() {
                TyKind::Mut(pointee) => (pointee, self.deref(arg)?, true),
                _ => (&param.ty, fixed(arg.clone()), false),
            };
            arguments.may_share |= is_borrowed && matches!(ty.kind(), TyKind::Slice(_));
            let extent = self.extent(ty, &place, is_borrowed);
            let omitted = place.split_off(place.len() - extent.omitted());
            self.flatten(place, ty, is_borrowed, &mut arguments)?;
            for cell in &omitted[omitted.len() - extent.passed()..] {
                arguments.values.push(Some(self.read_value(cell)?));
            }
            extents.push(extent);
        }
        Ok((arguments, extents))
    }

    pub(super) fn call_instance(
        &mut self,
        instance: &Instance,
        signature: &Signature,
        arguments: Arguments,
    ) -> Flow<Parts> {
        let (callee, span) = (instance.id, self.program.blame);
        self.program.loans.extend(arguments.globals().map(|global| Loan { global, callee, span }));
        let facts = instance.facts.as_deref();
        let changes = |index: usize| facts.is_none_or(|facts| facts.changes[index]);
        let mut lent = self.copy_in(&arguments.borrowed, changes)?;
        let changed: Vec<_> = (0..lent.len()).filter(|&index| changes(index)).collect();

        let mut borrowed = lent.iter().map(Part::value);
        let mut values: Vec<_> =
            arguments.values.iter().filter_map(|it| it.or_else(|| borrowed.next())).collect();
        if signature.takes_caller() {
            values.push(match facts.is_none_or(|facts| facts.uses_caller) {
                true => self.caller_location(),
                false => self.ir.placeholder(&Rep::STRING),
            });
        }
        let mut reps = self.reps(&signature.result)?;
        reps.extend(changed.iter().map(|&index| self.ir.rep(lent[index].value())));
        let results = self.ir.inst(Op::Call(callee), &values, &reps);
        let mut value: Parts = results.into_iter().map(Part::Value).collect();
        scatter(&mut lent, &changed, value.split_off(reps.len() - changed.len()));
        self.copy_out(&arguments.borrowed, &lent, changes)?;
        Ok(value)
    }

    fn extent(&self, ty: &Ty, place: &[Cell], is_borrowed: bool) -> Extent {
        match (ty.kind(), place) {
            (TyKind::Slice(_), [.., Cell::Fixed(start), Cell::Fixed(len)])
                if self.ir.is_zero(start.value()) =>
            {
                if self.whole_lengths.contains(&len.value()) {
                    Extent::Whole
                } else {
                    Extent::Prefix
                }
            }
            _ if is_borrowed && is_view(ty, place) => Extent::Window,
            _ => Extent::Unknown,
        }
    }

    fn flatten(
        &mut self,
        place: Place,
        ty: &Ty,
        is_borrowed: bool,
        arguments: &mut Arguments,
    ) -> Flow {
        let mut reached = Vec::new();
        for (cell, leaf) in place.into_iter().zip(&self.layout(ty)?.leaves) {
            match leaf {
                Leaf::Reference(pointee) => {
                    arguments.may_share = true;
                    let place = self.follow(&[cell])?;
                    self.flatten(place, pointee, true, arguments)?;
                }
                Leaf::Slot(_) if is_borrowed => {
                    reached.extend(cell.paths());
                    arguments.values.push(None);
                    arguments.borrowed.push(cell);
                }
                Leaf::Slot(_) => arguments.values.push(Some(self.read_value(&cell)?)),
            }
        }
        arguments.reached.push(reached);
        Ok(())
    }

    /// Reads the cells, moving out of those that will be written back.
    fn copy_in(&mut self, cells: &[Cell], changes: impl Fn(usize) -> bool) -> Flow<Parts> {
        let mut parts = Vec::new();
        for group in groups(cells) {
            let is_changed = group.clone().any(&changes);
            let cells = &cells[group];
            parts.extend(if is_changed { self.take(cells)? } else { self.read(cells)? });
        }
        Ok(parts)
    }

    fn copy_out(
        &mut self,
        cells: &[Cell],
        parts: &[Part],
        changes: impl Fn(usize) -> bool,
    ) -> Flow {
        let mut written = Place::new();
        for group in groups(cells).filter(|group| group.clone().any(&changes)) {
            self.write_without_notice(&cells[group.clone()], parts[group.clone()].to_vec())?;
            written.extend_from_slice(&cells[group]);
        }
        self.give_notice(&written)
    }
}

/// The runs of cells that are accessed together: a nullable with its tag, and any other alone.
fn groups(cells: &[Cell]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut start = 0;
    cells.chunk_by(|first, _| first.is_derived()).map(move |group| {
        start += group.len();
        start - group.len()..start
    })
}
