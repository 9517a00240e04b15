//! Making and calling closures. A closure's value is what it captures.

use udonc_sema::{Ty, TyKind};

use super::Lowerer;
use super::signature::Callable;
use super::value::{Cell, Part, Parts, Place, fixed, scatter, select};
use crate::builder::Flow;
use crate::captures::Step;

impl Lowerer<'_, '_> {
    pub(super) fn closure(&mut self, ty: &Ty) -> Flow<Parts> {
        let mut parts = Vec::new();
        for capture in self.program.layouts.captures(ty).iter() {
            let mut place = self.frame().locals[&capture.local].clone();
            for (step, ty) in &capture.path {
                place = match step {
                    Step::Member(index) => self.member(&place, ty, *index)?,
                    Step::Deref => self.follow(&place)?,
                };
            }
            match capture.by_reference {
                true => parts.push(Part::reference(place)),
                false => parts.extend(self.read(&place)?),
            }
        }
        Ok(parts)
    }

    /// Calls the closure or function in `place`.
    pub(super) fn call_value(
        &mut self,
        place: Place,
        ty: &Ty,
        mut args: Vec<Parts>,
    ) -> Flow<Parts> {
        match ty.kind() {
            TyKind::Mut(pointee) => {
                let place = self.follow(&place)?;
                self.call_value(place, pointee, args)
            }
            TyKind::Fn(function, generics) => self.call(*function, generics.clone(), args),
            TyKind::Closure(function, expr, generics) => {
                // A closure that is called once changes itself even where it is not `mut`.
                let own = |cell| match cell {
                    Cell::Fixed(part) => self.temporary(vec![part]).remove(0),
                    cell => cell,
                };
                args.insert(0, vec![Part::reference(place.into_iter().map(own).collect())]);
                let callable = Callable {
                    function: *function,
                    closure: Some(*expr),
                    generics: generics.clone(),
                };
                self.call_body(callable, args)
            }
            _ => unreachable!("the checker allows no other callee"),
        }
    }

    /// In a closure's body, gives each captured local a place, of which only the captured parts
    /// are real. `own` is the `&mut` to the closure.
    pub(super) fn bind_captures(&mut self, own: &[Part], own_ty: &Ty) -> Flow {
        let TyKind::Mut(ty) = own_ty.kind() else {
            unreachable!("a closure takes itself by `&mut`")
        };
        let (closure, layout) = (self.deref(own)?, self.layout(ty)?);
        for (capture, leaves) in self.program.layouts.captures(ty).iter().zip(&layout.variants[0]) {
            let mut captured = select(&closure, leaves);
            if capture.by_reference {
                captured = self.follow(&captured)?;
            }
            let local = self.frame_mut().locals.remove(&capture.local);
            let local = self.graft(local, &capture.path, captured)?;
            self.frame_mut().locals.insert(capture.local, local);
        }
        Ok(())
    }

    /// `place` with `part` at the end of `path`.
    fn graft(&mut self, place: Option<Place>, path: &[(Step, Ty)], part: Place) -> Flow<Place> {
        let Some(((step, ty), rest)) = path.split_first() else { return Ok(part) };
        let layout = self.layout(ty)?;
        let mut place = place.unwrap_or_else(|| fixed(self.placeholder(&layout.leaves)));
        match step {
            Step::Member(index) => {
                let leaves = &layout.variants[0][*index as usize];
                let member = self.graft(Some(select(&place, leaves)), rest, part)?;
                scatter(&mut place, leaves, member);
            }
            Step::Deref => {
                let pointee = match &place[0] {
                    Cell::Fixed(Part::Reference(Some(pointee))) => Some(pointee.to_vec()),
                    _ => None,
                };
                place[0] = Cell::Fixed(Part::reference(self.graft(pointee, rest, part)?));
            }
        }
        Ok(place)
    }
}
