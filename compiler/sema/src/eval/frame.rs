//! Runs the expressions and patterns of one call.

use la_arena::Arena;
use rustc_hash::FxHashMap;

use super::scalar::{binary, cast, wrap};
use super::{MAX_STEPS, Outcome, Stop, UNIT, Value, boolean, call, order};
use crate::db::{Db, with_stack};
use crate::items::FnId;
use crate::ty::{Generics, Ty};
use crate::typed::*;

pub(super) struct Frame<'a> {
    pub(super) db: &'a Db,
    pub(super) exprs: &'a Arena<Expr>,
    pub(super) pats: &'a Arena<Pat>,
    pub(super) type_of: &'a dyn Fn(&Ty) -> Ty,
    pub(super) locals: FxHashMap<LocalId, Value>,
    pub(super) steps: &'a mut u32,
    pub(super) depth: u32,
}

impl Frame<'_> {
    fn spend(&mut self, steps: usize) -> Outcome<()> {
        *self.steps = self.steps.saturating_add(u32::try_from(steps).unwrap_or(u32::MAX));
        if *self.steps > MAX_STEPS {
            Err(Stop::Failed("it takes too long to work out"))
        } else {
            Ok(())
        }
    }

    fn ty(&self, id: ExprId) -> Ty {
        (self.type_of)(&self.exprs[id].ty)
    }

    pub(super) fn value(&mut self, id: ExprId) -> Outcome {
        self.spend(1)?;
        with_stack(|| self.compute(id))
    }

    fn values(&mut self, ids: &[ExprId]) -> Outcome<Vec<Value>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn holds(&mut self, id: ExprId) -> Outcome<bool> {
        Ok(self.value(id)? == boolean(true))
    }

    fn index(&mut self, id: ExprId) -> Outcome<usize> {
        match self.value(id)? {
            Value::Scalar(Literal::Int(index)) => {
                usize::try_from(index).map_err(|_| Stop::Failed("it would panic"))
            }
            _ => Err(Stop::Unknown),
        }
    }

    fn compute(&mut self, id: ExprId) -> Outcome {
        let exprs = self.exprs;
        Ok(match &exprs[id].kind {
            ExprKind::Literal(literal) => Value::Scalar(literal.clone()),
            ExprKind::Constant(callee, generics) => self.call(*callee, generics, &[])?,
            ExprKind::Call { callee, .. } if self.db.lang_fn("panic") == *callee => {
                return Err(Stop::Failed("it would panic"));
            }
            ExprKind::Call { callee, generics, args } => self.call(*callee, generics, args)?,
            ExprKind::Local(_) | ExprKind::Member { .. } | ExprKind::Element { .. } => {
                self.read(id)?
            }
            ExprKind::AsSlice(inner) | ExprKind::Upcast(inner) => self.value(*inner)?,
            ExprKind::Assign { place, value } => {
                let value = self.value(*value)?;
                self.write(*place, |_| Ok(value))?
            }
            ExprKind::Update { op, place, value } => {
                let (value, ty) = (self.value(*value)?, self.ty(*place));
                self.write(*place, |old| binary(*op, old, &value, &ty))?
            }
            ExprKind::Unary(op, operand) => match (op, self.value(*operand)?) {
                (UnaryOp::Not, Value::Scalar(Literal::Bool(value))) => boolean(!value),
                (UnaryOp::Not, Value::Scalar(Literal::Int(value))) => wrap(!value, &self.ty(id))?,
                (UnaryOp::Neg, Value::Scalar(Literal::Int(value))) => wrap(-value, &self.ty(id))?,
                (UnaryOp::Neg, Value::Scalar(Literal::Float(value))) => {
                    Value::Scalar(Literal::Float(-value))
                }
                _ => return Err(Stop::Unknown),
            },
            ExprKind::Binary(op, left, right) => {
                binary(*op, &self.value(*left)?, &self.value(*right)?, &self.ty(*left))?
            }
            ExprKind::And(left, right) => boolean(self.holds(*left)? && self.holds(*right)?),
            ExprKind::Or(left, right) => boolean(self.holds(*left)? || self.holds(*right)?),
            ExprKind::Cast(inner) => {
                cast(self.db, &self.value(*inner)?, &self.ty(*inner), &self.ty(id))?
            }
            ExprKind::Tuple(items) | ExprKind::Array(items) => Value::Parts(0, self.values(items)?),
            ExprKind::Repeat { value, count } => {
                let (value, count) = (self.value(*value)?, self.index(*count)?);
                self.spend(count.saturating_mul(size(&value)))?;
                Value::Parts(0, vec![value; count])
            }
            ExprKind::Construct { variant, members, base } => {
                self.construct(*variant, members, *base)?
            }
            ExprKind::Let { pat, value } => {
                let value = self.value(*value)?;
                boolean(self.matches(*pat, &value)?)
            }
            _ => self.control(id)?,
        })
    }

    fn control(&mut self, id: ExprId) -> Outcome {
        let exprs = self.exprs;
        match &exprs[id].kind {
            ExprKind::Block(block) => match self.block(block) {
                Err(Stop::Break(label, value)) if Some(label) == block.label => Ok(value),
                outcome => outcome,
            },
            ExprKind::If { condition, then, otherwise } => {
                let taken = if self.holds(*condition)? { Some(*then) } else { *otherwise };
                self.value_or_unit(taken)
            }
            ExprKind::Match { subject, arms, .. } => {
                let subject = self.value(*subject)?;
                for arm in arms {
                    if self.matches(arm.pat, &subject)? {
                        if arm.guard.map_or(Ok(true), |guard| self.holds(guard))? {
                            return self.value(arm.body);
                        } else if self.has_choice(arm.pat) {
                            // The guard would have to be tried with each alternative that matches.
                            break;
                        }
                    }
                }
                Err(Stop::Unknown)
            }
            ExprKind::Loop { label, body } => loop {
                match self.value(*body) {
                    Err(Stop::Break(target, value)) if target == *label => return Ok(value),
                    Err(Stop::Continue(target)) if target == *label => {}
                    outcome => _ = outcome?,
                }
            },
            ExprKind::Break { label, value } => {
                Err(Stop::Break(*label, self.value_or_unit(*value)?))
            }
            ExprKind::Continue { label } => Err(Stop::Continue(*label)),
            ExprKind::Return(value) => Err(Stop::Return(self.value_or_unit(*value)?)),
            _ => Err(Stop::Unknown),
        }
    }

    fn value_or_unit(&mut self, id: Option<ExprId>) -> Outcome {
        id.map_or(Ok(UNIT), |id| self.value(id))
    }

    /// Whether the pattern has alternatives that bind something.
    fn has_choice(&self, id: PatId) -> bool {
        let binds =
            |id| self.any_part(id, &|id| matches!(self.pats[id].kind, PatKind::Bind { .. }));
        self.any_part(id, &|id| matches!(self.pats[id].kind, PatKind::Or(_)) && binds(id))
    }

    fn any_part(&self, id: PatId, test: &dyn Fn(PatId) -> bool) -> bool {
        let mut is_found = test(id);
        self.pats[id].for_each_child(|child| is_found = is_found || self.any_part(child, test));
        is_found
    }

    fn call(&mut self, callee: FnId, generics: &Generics, args: &[ExprId]) -> Outcome {
        let (args, generics) = (self.values(args)?, generics.iter().map(self.type_of).collect());
        call(self.db, callee, &generics, args, self.steps, self.depth)
    }

    fn block(&mut self, block: &Block) -> Outcome {
        for stmt in &block.stmts {
            match *stmt {
                Stmt::Expr(expr) => _ = self.value(expr)?,
                Stmt::Let { pat, value, otherwise } => {
                    let value = self.value_or_unit(value)?;
                    if !self.matches(pat, &value)? {
                        self.value(otherwise.ok_or(Stop::Unknown)?)?;
                    }
                }
            }
        }
        self.value_or_unit(block.tail)
    }

    fn construct(
        &mut self,
        variant: u32,
        members: &[(u32, ExprId)],
        base: Option<ExprId>,
    ) -> Outcome {
        let given: Vec<_> =
            members.iter().map(|&(_, id)| self.value(id)).collect::<Outcome<_>>()?;
        let mut parts = match base.map(|base| self.value(base)).transpose()? {
            Some(Value::Parts(_, parts)) => parts,
            _ => vec![UNIT; members.len()],
        };
        for (&(index, _), value) in members.iter().zip(given) {
            *parts.get_mut(index as usize).ok_or(Stop::Unknown)? = value;
        }
        Ok(Value::Parts(variant, parts))
    }

    /// The expression that a place starts from, and the indexes that lead from it.
    fn path(&mut self, id: ExprId) -> Outcome<(ExprId, Vec<usize>)> {
        let (ExprKind::Member { base, .. } | ExprKind::Element { base, .. }) = self.exprs[id].kind
        else {
            return Ok((id, Vec::new()));
        };
        let (root, mut indexes) = self.path(base)?;
        indexes.push(match self.exprs[id].kind {
            ExprKind::Member { index, .. } => index as usize,
            ExprKind::Element { index, .. } => self.index(index)?,
            _ => unreachable!("matched above"),
        });
        Ok((root, indexes))
    }

    fn read(&mut self, id: ExprId) -> Outcome {
        let (root, indexes) = self.path(id)?;
        let value = match self.exprs[root].kind {
            ExprKind::Local(local) => {
                part(self.locals.get_mut(&local).ok_or(Stop::Unknown)?, &indexes)?.clone()
            }
            _ => part(&mut self.value(root)?, &indexes)?.clone(),
        };
        self.spend(size(&value))?;
        Ok(value)
    }

    fn write(&mut self, id: ExprId, change: impl FnOnce(&Value) -> Outcome) -> Outcome {
        let (root, indexes) = self.path(id)?;
        let ExprKind::Local(local) = self.exprs[root].kind else { return Err(Stop::Unknown) };
        let place = part(self.locals.get_mut(&local).ok_or(Stop::Unknown)?, &indexes)?;
        *place = change(place)?;
        Ok(UNIT)
    }

    pub(super) fn matches(&mut self, id: PatId, value: &Value) -> Outcome<bool> {
        let pats = self.pats;
        let mut all = |pairs: &mut dyn Iterator<Item = (PatId, &Value)>| {
            for (pat, value) in pairs {
                if !self.matches(pat, value)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        match (&pats[id].kind, value) {
            (PatKind::Wild, _) => Ok(true),
            (PatKind::Bind { local, mode: BindMode::Value, sub }, _) => {
                self.locals.insert(*local, value.clone());
                sub.map_or(Ok(true), |sub| self.matches(sub, value))
            }
            (PatKind::Literal(literal), Value::Scalar(value)) => Ok(literal == value),
            (PatKind::Range { low, high }, Value::Scalar(value)) => {
                let in_order = |a, b| order(a, b).is_some_and(std::cmp::Ordering::is_le);
                Ok(low.iter().all(|low| in_order(low, value))
                    && high.iter().all(|high| in_order(value, high)))
            }
            (PatKind::Members { variant, members }, Value::Parts(found, parts)) => {
                let mut pairs = members
                    .iter()
                    .filter_map(|&(index, pat)| Some((pat, parts.get(index as usize)?)));
                Ok(variant == found && all(&mut pairs)?)
            }
            (PatKind::Or(alternatives), _) => {
                for &alternative in alternatives {
                    if self.matches(alternative, value)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Err(Stop::Unknown),
        }
    }
}

fn size(value: &Value) -> usize {
    match value {
        Value::Scalar(_) => 1,
        Value::Parts(_, parts) => 1 + parts.iter().map(size).sum::<usize>(),
    }
}

fn part<'v>(value: &'v mut Value, indexes: &[usize]) -> Outcome<&'v mut Value> {
    indexes.iter().try_fold(value, |value, &index| match value {
        Value::Parts(_, parts) => parts.get_mut(index).ok_or(Stop::Failed("it would panic")),
        Value::Scalar(_) => Err(Stop::Unknown),
    })
}
