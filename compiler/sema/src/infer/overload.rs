//! The choice among the host's functions of one name: the one whose conversions cost least.

use udonc_syntax::{Diagnostic, ast};

use super::call::{Arg, receivers};
use super::host::is_host_int;
use super::{Expect, Infer};
use crate::db::Owner;
use crate::hints;
use crate::items::FnId;
use crate::solve::VarKind;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};

// A plain conversion, or a step up to a base class, costs 1. These are the last resorts.
const GENERIC: usize = 50;
const TO_ARRAY: usize = 100;
const TO_ANY: usize = 101;
const IMPLICIT: usize = 200;

impl Infer<'_> {
    /// Picks by the number of arguments, then by their types, for which it checks them.
    pub(super) fn choose_overload(
        &mut self,
        overloads: &[FnId],
        args: &mut [Arg],
        name: &ast::Name,
    ) -> Option<FnId> {
        let db = self.db;
        let mut candidates: Vec<_> = overloads
            .iter()
            .copied()
            .filter(|&id| db.function(id).params.len() == args.len())
            .collect();
        if let [only] = candidates[..] {
            return Some(only);
        }
        let mut types = Vec::new();
        for (index, arg) in args.iter_mut().enumerate() {
            if let Arg::Written(id) = *arg {
                let mut formals = candidates.iter().map(|&id| &db.function(id).params[index].ty);
                let shared = formals
                    .next()
                    .filter(|first| first.is_concrete() && formals.all(|other| other == *first));
                *arg = Arg::Checked(self.expr(id, &Expect::hint(shared)));
            }
            if let Arg::Checked(value) | Arg::Receiver(value) = *arg {
                types.push(self.type_of(value));
            }
        }
        let mut cost = |&id: &FnId| -> Option<usize> {
            db.function(id)
                .params
                .iter()
                .zip(&types)
                .map(|(param, ty)| self.argument_cost(ty, &param.ty))
                .sum()
        };
        candidates.retain(|id| cost(id).is_some());
        let chosen = candidates.into_iter().min_by_key(cost);
        if chosen.is_none() {
            self.report_no_overload(overloads, &types, receivers(args), name);
        }
        chosen
    }

    /// The first `skipped` of `types` are not shown.
    fn report_no_overload(
        &mut self,
        overloads: &[FnId],
        types: &[Ty],
        skipped: usize,
        name: &ast::Name,
    ) {
        let form = |&id: &FnId| {
            let params = self.db.function(id).params[skipped..].iter();
            let types: Vec<_> = params.map(|param| param.ty.clone()).collect();
            format!("({})", self.db.printer(Owner::Fn(id)).list(&types))
        };
        let forms: Vec<_> = overloads.iter().map(form).collect();
        let message =
            format!("no `{name}` takes `({})`", self.solver.printer().list(&types[skipped..]));
        let error = Diagnostic::error("E0216", name.span, message)
            .with_hint(format!("there are {}", hints::list(&forms)));
        self.fail_unless_mistaken(&types.iter().collect::<Vec<_>>(), error);
    }

    /// How far an argument is from a host function's parameter, by any conversion.
    fn argument_cost(&mut self, source: &Ty, target: &Ty) -> Option<usize> {
        let source = self.known(source);
        let nullable = self.as_nullable(&source, target);
        let direct = self.conversion_cost(&source, nullable.as_ref().unwrap_or(target));
        direct.or_else(|| self.implicit_conversion(&source, target).map(|_| IMPLICIT))
    }

    /// How far an argument is from a host function's parameter, if it can be converted.
    pub(super) fn conversion_cost(&mut self, source: &Ty, target: &Ty) -> Option<usize> {
        let source = self.known(source);
        let is_default =
            matches!(target.kind(), TyKind::Int(IntTy::I32) | TyKind::Float(FloatTy::F32));
        if self.solver.table.could_unify(&source, target) || source.is_never() {
            let is_open_number =
                matches!(self.solver.table.var_kind(&source), Some(VarKind::Int | VarKind::Float));
            return Some(usize::from(is_open_number && !is_default));
        }
        match (source.kind(), target.kind(), self.db.as_lang(target, "Option")) {
            (_, TyKind::Param(_), _) => Some(GENERIC),
            _ if is_host_int(&source, target) => Some(1),
            (TyKind::Mut(from), TyKind::Mut(to), _) => self
                .conversion_cost(from, to)
                .filter(|_| self.db.element_type(to).is_some() || self.db.is_any_array(to)),
            (TyKind::Mut(from), ..) => self.conversion_cost(from, target).map(|cost| cost + 1),
            (_, _, Some([to])) => {
                let from = self.db.as_lang(&source, "Option").map_or(&source, |args| &args[0]);
                self.conversion_cost(from, to).map(|cost| cost + 1)
            }
            (_, TyKind::Array(to, _) | TyKind::Slice(to), _) => {
                let from = self.db.element_type(&source)?;
                let cost = self.conversion_cost(&from, to)?;
                (self.solver.table.could_unify(&from, to) || !to.is_concrete()).then_some(cost + 1)
            }
            _ => self.upcast_distance(&source, target),
        }
    }

    /// How far above `source` the host type `target` is, if it is.
    pub(super) fn upcast_distance(&mut self, source: &Ty, target: &Ty) -> Option<usize> {
        let TyKind::Host(to) = *target.kind() else { return None };
        if let TyKind::Host(from) = *source.kind()
            && let Some(distance) = self.db.host_bases(from).iter().position(|&base| base == to)
        {
            return Some(distance + 1);
        }
        if self.db.is_any_array(target) {
            return self.is_host_array(source).then_some(TO_ARRAY);
        }
        let is_any = self.db.host_type(to).udon == udonc_program::Type::Object;
        (is_any && self.host_can_hold(source)).then_some(TO_ANY)
    }
}
