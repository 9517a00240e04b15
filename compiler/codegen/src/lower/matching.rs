//! `match`: which arms are tried, and in what order.
//!
//! Arms are tried in turn. Where the first arms each ask for certain *keys* (integers, characters
//! or variants), one switch first picks out those that can match.

use indexmap::IndexMap;
use udonc_ir::{BlockId, Target, Terminator, ValueId};
use udonc_program::{Type, Value};
use udonc_sema::typed::{Arm, Body, ExprId, ExprKind, Literal, PatId, PatKind};
use udonc_sema::{Ty, TyKind};

use super::Lowerer;
use super::pattern::Test;
use super::value::{Cell, Parts};
use crate::builder::Flow;
use crate::errors::Problem;

const FEWEST_SWITCH_KEYS: usize = 3;

/// Ways through the or-patterns of one guarded arm.
const MOST_GUARD_ALTERNATIVES: usize = 1024;

struct Candidate<'m> {
    arm: &'m Arm,
    body: BlockId,
    /// Each way through its or-patterns, where a guard must be asked about each.
    choices: Vec<Vec<(PatId, PatId)>>,
    is_declared: bool,
}

impl Lowerer<'_, '_> {
    pub(super) fn match_arms(&mut self, subject: ExprId, arms: &[Arm]) -> Flow<Parts> {
        let (place, ty) = (self.subject(subject, arms.iter().map(|it| it.pat))?, self.ty(subject));
        let join = self.join();
        let mut keys: Vec<Vec<i32>> = arms.iter().map_while(|arm| self.keys(arm.pat)).collect();
        if keys.iter().flatten().count() < FEWEST_SWITCH_KEYS {
            keys.clear();
        }
        let mut candidates = Vec::new();
        for (index, arm) in arms.iter().enumerate() {
            candidates.push(self.candidate(arm, keys.get(index).map_or(1, Vec::len))?);
        }
        let (keyed, others) = candidates.split_at(keys.len());
        if keyed.is_empty() || self.switch(&place, &ty, keyed, &keys, !others.is_empty()).is_ok() {
            self.try_each(others.iter(), &place, Test::default());
        }
        for candidate in &candidates {
            let value = self.ir.enter(candidate.body).and_then(|()| self.expr(candidate.arm.body));
            self.arrive(join, value);
        }
        self.resume(join)
    }

    fn candidate<'m>(&mut self, arm: &'m Arm, keys: usize) -> Flow<Candidate<'m>> {
        let choices = match arm.guard {
            None => vec![Vec::new()],
            Some(_) => choices(&self.frame().body, arm.pat)
                .ok_or_else(|| self.fail(Problem::TooManyAlternatives))?,
        };
        let is_declared = keys * choices.len() > 1;
        if is_declared {
            self.declare_bindings(arm.pat)?;
            // A guard that is lowered more than once cannot hand its own bindings to the arm.
            if arm.guard.is_some_and(|guard| has_bindings(&self.frame().body, guard)) {
                return Err(self.fail(Problem::LetGuardWithAlternatives));
            }
        }
        Ok(Candidate { arm, body: self.ir.block(), choices, is_declared })
    }

    /// Goes on where none of the keyed arms matched.
    fn switch(
        &mut self,
        place: &[Cell],
        ty: &Ty,
        keyed: &[Candidate],
        keys: &[Vec<i32>],
        has_others: bool,
    ) -> Flow {
        let mut groups: IndexMap<i32, (BlockId, Vec<&Candidate>)> = IndexMap::new();
        for (candidate, keys) in keyed.iter().zip(keys) {
            for &key in keys {
                let (_, group) = groups.entry(key).or_insert_with(|| (self.ir.block(), Vec::new()));
                group.push(candidate);
            }
        }
        let (value, rest) = (self.key_of(place, ty)?, self.ir.block());
        let cases = groups.iter().map(|(&key, &(block, _))| (key, Target::to(block))).collect();
        self.ir.terminate(Terminator::Switch { value, cases, default: Target::to(rest) });
        for (key, (block, group)) in groups {
            self.ir.enter(block)?;
            let test =
                Test { key: Some(key), failed: has_others.then_some(rest), ..Test::default() };
            self.try_each(group.into_iter(), place, test);
        }
        self.ir.enter(rest)
    }

    /// Jumps to the body of the first arm that matches, or else to `test.failed`.
    fn try_each<'c, 'm: 'c>(
        &mut self,
        candidates: impl Iterator<Item = &'c Candidate<'m>>,
        place: &[Cell],
        test: Test,
    ) {
        let mut tries =
            candidates.flat_map(|it| it.choices.iter().map(move |c| (it, c))).peekable();
        while let Some((candidate, chosen)) = tries.next() {
            let next = self.ir.block();
            // The match is exhaustive, so the last arm has nothing to test.
            let is_certain = tries.peek().is_none() && test.failed.is_none();
            let failed = (!is_certain).then_some(next);
            let test = Test { failed, chosen, is_declared: candidate.is_declared, ..test };
            let matched = self.test(candidate.arm.pat, place, test).and_then(|()| {
                candidate.arm.guard.map_or(Ok(()), |guard| self.assume(guard, true, next))
            });
            if matched.is_ok() {
                self.ir.jump(candidate.body);
            }
            if self.ir.enter(next).is_err() {
                return;
            }
        }
        match test.failed {
            Some(failed) => self.ir.jump(failed),
            None => self.ir.terminate(Terminator::Unreachable),
        };
    }

    /// The distinct keys that a pattern can match, unless it may match any.
    fn keys(&mut self, id: PatId) -> Option<Vec<i32>> {
        let body = self.frame().body.clone();
        let pat = &body.pats[id];
        match &pat.kind {
            PatKind::Literal(literal) => {
                let ty = self.instantiate(&pat.ty).scalar_type()?;
                let is_small = ty == Type::Int32 || ty.primitive_size()? < 4;
                Some(vec![literal_key(literal).filter(|_| is_small)?])
            }
            PatKind::Members { variant, .. } => {
                let layout = self.program.layouts.contents(&self.instantiate(&pat.ty)).ok()?;
                let Value::Int32(tag) = layout.tags.get(*variant as usize)? else { return None };
                Some(vec![*tag])
            }
            PatKind::Bind { sub: Some(inner), .. } | PatKind::Deref(inner) => self.keys(*inner),
            PatKind::Or(alternatives) => {
                let keys: Option<Vec<_>> = alternatives.iter().map(|&it| self.keys(it)).collect();
                let mut keys = keys?.concat();
                keys.sort_unstable();
                keys.dedup();
                Some(keys)
            }
            _ => None,
        }
    }

    fn key_of(&mut self, place: &[Cell], ty: &Ty) -> Flow<ValueId> {
        match ty.kind() {
            TyKind::Mut(pointee) => {
                let place = self.follow(place)?;
                self.key_of(&place, pointee)
            }
            _ => {
                let (contents, _) = self.open(place, ty)?;
                let key = self.read_value(&contents[0])?;
                Ok(self.convert(key, &Type::Int32))
            }
        }
    }
}

pub(super) fn literal_key(literal: &Literal) -> Option<i32> {
    match *literal {
        Literal::Int(value) => value.try_into().ok(),
        Literal::Char(unit) => Some(unit.into()),
        _ => None,
    }
}

fn has_bindings(body: &Body, guard: ExprId) -> bool {
    match body.exprs[guard].kind {
        ExprKind::Let { .. } => true,
        ExprKind::And(left, right) => has_bindings(body, left) || has_bindings(body, right),
        _ => false,
    }
}

/// Every way to pick one alternative from each or-pattern, in the order that Rust tries them.
fn choices(body: &Body, id: PatId) -> Option<Vec<Vec<(PatId, PatId)>>> {
    let pat = &body.pats[id];
    let is_or = matches!(pat.kind, PatKind::Or(_));
    let mut children = Vec::new();
    pat.for_each_child(|child| children.push(child));
    let mut all = if is_or { Vec::new() } else { vec![Vec::new()] };
    for child in children {
        let inner = choices(body, child)?;
        if is_or {
            all.extend(inner.iter().map(|rest| [&[(id, child)], &rest[..]].concat()));
        } else {
            let extend = |first: &Vec<_>| -> Vec<_> {
                inner.iter().map(|rest| [&first[..], &rest[..]].concat()).collect()
            };
            all = all.iter().flat_map(extend).collect();
        }
        if all.len() > MOST_GUARD_ALTERNATIVES {
            return None;
        }
    }
    Some(all)
}
