//! Testing a place against one pattern, and binding its locals.

use udonc_ir::{BinaryOp, BlockId, Comparison, ValueId};
use udonc_program::Value;
use udonc_sema::typed::{self, BindMode, Body, ExprId, Literal, LocalId, PatId, PatKind};
use udonc_sema::{Ty, TyKind};

use super::Lowerer;
use super::matching::literal_key;
use super::sequence::element_ty;
use super::value::{Cell, Part, Parts, Place, fixed, select};
use crate::builder::Flow;
use crate::captures::borrows_subject;

/// Passing over this many alternatives adds one to the program's size, which bounds that work too.
const SKIPS_PER_OPERATION: usize = 64;

/// How a pattern is to be tested.
#[derive(Clone, Copy, Default)]
pub(super) struct Test<'t> {
    /// Where to go if it does not match. `None` promises that it does.
    pub(super) failed: Option<BlockId>,
    /// The subject's [`super::matching`] key, where a switch has found it.
    pub(super) key: Option<i32>,
    /// Or-patterns, each with the only alternative to try.
    pub(super) chosen: &'t [(PatId, PatId)],
    /// Whether its locals are variables already, because it is tested in several places.
    pub(super) is_declared: bool,
}

impl Lowerer<'_, '_> {
    pub(super) fn match_one(&mut self, pat: PatId, value: ExprId, failed: Option<BlockId>) -> Flow {
        let subject = self.subject(value, [pat])?;
        self.test(pat, &subject, Test { failed, ..Test::default() })
    }

    /// The place to match. It is read just once, unless a pattern borrows from it.
    pub(super) fn subject(
        &mut self,
        value: ExprId,
        pats: impl IntoIterator<Item = PatId>,
    ) -> Flow<Place> {
        if pats.into_iter().any(|pat| borrows_subject(&self.frame().body, pat)) {
            self.borrow(value)
        } else {
            self.expr(value).map(fixed)
        }
    }

    /// Makes a variable, with no value yet, for each local of the pattern.
    pub(super) fn declare_bindings(&mut self, pat: PatId) -> Flow {
        let body = self.frame().body.clone();
        for local in bindings(&body, pat) {
            let layout = self.layout(&self.instantiate(&body.locals[local].ty))?;
            let place = self.declare(&layout.leaves);
            self.frame_mut().locals.insert(local, place);
        }
        Ok(())
    }

    /// Goes on where the pattern matches.
    pub(super) fn test(&mut self, id: PatId, place: &[Cell], test: Test) -> Flow {
        let body = self.frame().body.clone();
        let pat = &body.pats[id];
        let inner = Test { key: None, ..test };
        crate::with_stack(|| match &pat.kind {
            PatKind::Wild => Ok(()),
            PatKind::Bind { local, mode, sub } => {
                sub.map_or(Ok(()), |sub| self.test(sub, place, test))?;
                let value = match mode {
                    BindMode::Value => self.read(place)?,
                    BindMode::Place => vec![Part::reference(place.to_vec())],
                };
                self.bind(*local, value, test.is_declared)
            }
            PatKind::Literal(literal) => self.test_literal(literal, place, &pat.ty, test),
            PatKind::Range { low, high } => {
                for (bound, op) in [(low, typed::BinaryOp::Ge), (high, typed::BinaryOp::Le)] {
                    let Some(bound) = bound else { continue };
                    self.test_against(op, bound, place, &pat.ty, test)?;
                }
                Ok(())
            }
            PatKind::Members { variant, members } => {
                let (contents, layout) = self.open(place, &self.instantiate(&pat.ty))?;
                if let Some(tag) = layout.tags.get(*variant as usize) {
                    self.test_tag(&contents, tag, test)?;
                }
                members.iter().try_for_each(|&(index, member)| {
                    let leaves = &layout.variants[*variant as usize][index as usize];
                    self.test(member, &select(&contents, leaves), inner)
                })
            }
            PatKind::Sequence { prefix, rest, suffix } => {
                let ty = self.instantiate(&pat.ty);
                self.test_sequence(place, &ty, [prefix, suffix], *rest, inner)
            }
            PatKind::Deref(pointee) => {
                let place = self.follow(place)?;
                self.test(*pointee, &place, test)
            }
            PatKind::Or(alternatives) => match test.chosen.iter().find(|(or, _)| *or == id) {
                Some(&(_, chosen)) => self.test(chosen, place, test),
                None => self.test_any(id, alternatives, place, test),
            },
        })
    }

    /// An immutable local is its value, so what is known of that stays known inside loops.
    fn bind(&mut self, local: LocalId, value: Parts, is_declared: bool) -> Flow {
        if is_declared {
            let place = self.frame().locals[&local].clone();
            return self.write(&place, value);
        }
        let data = &self.frame().body.locals[local];
        let is_closure = || matches!(self.instantiate(&data.ty).kind(), TyKind::Closure(..));
        let place =
            if data.is_mutable || is_closure() { self.temporary(value) } else { fixed(value) };
        self.frame_mut().locals.insert(local, place);
        Ok(())
    }

    fn test_any(&mut self, id: PatId, alternatives: &[PatId], place: &[Cell], test: Test) -> Flow {
        if !test.is_declared {
            self.declare_bindings(id)?;
        }
        self.grow(alternatives.len() / SKIPS_PER_OPERATION)?;
        // A switch comes here once for each of its keys, so the other keys get no block.
        let body = self.frame().body.clone();
        let is_other_key = |&it: &PatId| match (&body.pats[it].kind, test.key) {
            (PatKind::Literal(literal), Some(key)) => {
                literal_key(literal).is_some_and(|own| own != key)
            }
            _ => false,
        };
        let (last, rest) = alternatives.split_last().expect("an or-pattern has alternatives");
        let tried: Vec<_> = rest.iter().filter(|it| !is_other_key(it)).chain([last]).collect();
        self.grow(tried.len())?;
        let matched = self.ir.block();
        for (index, &&alternative) in tried.iter().enumerate() {
            let next = (index + 1 < tried.len()).then(|| self.ir.block());
            let test = Test { failed: next.or(test.failed), is_declared: true, ..test };
            if self.test(alternative, place, test).is_ok() {
                self.ir.jump(matched);
            }
            if next.is_none_or(|next| self.ir.enter(next).is_err()) {
                break;
            }
        }
        self.ir.enter(matched)
    }

    fn test_literal(&mut self, literal: &Literal, place: &[Cell], ty: &Ty, test: Test) -> Flow {
        match (literal, test.key) {
            (Literal::Bool(value), _) => self.test_tag(place, &Value::Boolean(*value), test),
            (_, Some(key)) => self.decided(literal_key(literal) == Some(key), test),
            _ => self.test_against(typed::BinaryOp::Eq, literal, place, ty, test),
        }
    }

    fn test_against(
        &mut self,
        op: typed::BinaryOp,
        literal: &Literal,
        place: &[Cell],
        ty: &Ty,
        test: Test,
    ) -> Flow {
        let Some(failed) = test.failed else { return Ok(()) };
        let value = self.read_value(&place[0])?;
        let ty = self.instantiate(ty);
        let literal = self.literal(literal, &ty);
        let holds = self.binary(op, value, literal, &ty)?;
        self.ir.go_on_if(holds, true, failed)
    }

    fn test_tag(&mut self, contents: &[Cell], tag: &Value, test: Test) -> Flow {
        let Some(failed) = test.failed else { return Ok(()) };
        if let Some(key) = test.key {
            return self.decided(*tag == Value::Int32(key), test);
        }
        let found = self.tag(contents)?;
        if let Value::Boolean(expected) = *tag {
            return self.ir.go_on_if(found, expected, failed);
        }
        let tag = self.ir.literal(tag.clone());
        let holds = self.ir.compare(Comparison::Eq, found, tag);
        self.ir.go_on_if(holds, true, failed)
    }

    pub(super) fn tag(&mut self, contents: &[Cell]) -> Flow<ValueId> {
        let cells = if contents[0].is_derived() { 2 } else { 1 };
        Ok(self.read(&contents[..cells])?[0].value())
    }

    fn decided(&mut self, is_match: bool, test: Test) -> Flow {
        match test.failed {
            Some(failed) if !is_match => Err(self.ir.jump(failed)),
            _ => Ok(()),
        }
    }

    fn test_sequence(
        &mut self,
        place: &[Cell],
        ty: &Ty,
        [prefix, suffix]: [&[PatId]; 2],
        rest: Option<PatId>,
        test: Test,
    ) -> Flow {
        let place = self.as_slice(place, ty)?;
        let slice = self.slice(&place)?;
        let (len, element) = (self.len_of(&slice), element_ty(ty));
        let needed = self.ir.literal((prefix.len() + suffix.len()) as i32);
        if let Some(failed) = test.failed {
            let comparison = if rest.is_some() { Comparison::Ge } else { Comparison::Eq };
            let fits = self.ir.compare(comparison, len, needed);
            self.ir.go_on_if(fits, true, failed)?;
        }
        let front = prefix.iter().zip(0..);
        let back = suffix.iter().zip(-(suffix.len() as i32)..);
        for (&pat, offset) in front.chain(back) {
            let mut index = self.ir.literal(offset);
            if offset < 0 {
                index = self.ir.binary(BinaryOp::Add, len, index);
            }
            let place = self.known_element(&slice, &element, index)?;
            self.test(pat, &place, test)?;
        }
        let Some(rest) = rest else { return Ok(()) };
        let start = self.ir.literal(prefix.len() as i32);
        let len = self.ir.binary(BinaryOp::Sub, len, needed);
        let middle = self.window(slice, start, len);
        self.test(rest, &middle, test)
    }
}

fn bindings(body: &Body, pat: PatId) -> Vec<LocalId> {
    let mut locals = Vec::new();
    let mut pending = vec![pat];
    while let Some(pat) = pending.pop() {
        if let PatKind::Bind { local, .. } = body.pats[pat].kind {
            locals.push(local);
        }
        body.pats[pat].for_each_child(|child| pending.push(child));
    }
    locals
}
