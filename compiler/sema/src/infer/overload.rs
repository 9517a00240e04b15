//! The choice among the host's functions of one name: the one whose conversions cost least.

use udonc_syntax::{Diagnostic, ast};

use super::call::Arg;
use super::{Expect, Infer};
use crate::db::Owner;
use crate::hints;
use crate::items::FnId;
use crate::solve::VarKind;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};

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
            let own = usize::from(matches!(args.first(), Some(Arg::Receiver(_))));
            let message =
                format!("no `{name}` takes `({})`", self.solver.printer().list(&types[own..]));
            let form = |&id: &FnId| {
                let types: Vec<_> =
                    db.function(id).params[own..].iter().map(|param| param.ty.clone()).collect();
                format!("({})", db.printer(Owner::Fn(id)).list(&types))
            };
            let forms: Vec<_> = overloads.iter().map(form).collect();
            let hint = format!(
                "there are {}",
                hints::list(&forms.iter().map(String::as_str).collect::<Vec<_>>())
            );
            self.fail_unless_mistaken(
                &types.iter().collect::<Vec<_>>(),
                Diagnostic::error("E0216", name.span, message).with_hint(hint),
            );
        }
        chosen
    }

    /// How far an argument is from a host function's parameter, by any conversion.
    pub(super) fn argument_cost(&mut self, source: &Ty, target: &Ty) -> Option<usize> {
        const IMPLICIT: usize = 200;
        let source = self.known(source);
        let nullable = self.as_nullable(&source, target);
        let direct = self.conversion_cost(&source, nullable.as_ref().unwrap_or(target));
        direct.or_else(|| self.implicit_conversion(&source, target).map(|_| IMPLICIT))
    }

    /// How far an argument is from a host function's parameter, if it can be converted.
    pub(super) fn conversion_cost(&mut self, source: &Ty, target: &Ty) -> Option<usize> {
        const GENERIC: usize = 50;
        let source = self.known(source);
        let is_default =
            matches!(target.kind(), TyKind::Int(IntTy::I32) | TyKind::Float(FloatTy::F32));
        if self.solver.table.could_unify(&source, target) || *source.kind() == TyKind::Never {
            let is_open_number =
                matches!(self.solver.table.var_kind(&source), Some(VarKind::Int | VarKind::Float));
            return Some(usize::from(is_open_number && !is_default));
        }
        match (source.kind(), target.kind(), self.db.as_lang(target, "Option")) {
            (_, TyKind::Param(_), _) => Some(GENERIC),
            _ if super::host::is_host_int(&source, target) => Some(1),
            (TyKind::Mut(from), TyKind::Mut(to), _) => self
                .conversion_cost(from, to)
                .filter(|_| self.element_type(to).is_some() || self.db.is_any_array(to)),
            (TyKind::Mut(from), ..) => self.conversion_cost(from, target).map(|cost| cost + 1),
            (_, _, Some([to])) => {
                let from = self.db.as_lang(&source, "Option").map_or(&source, |args| &args[0]);
                self.conversion_cost(from, to).map(|cost| cost + 1)
            }
            (_, TyKind::Array(to, _) | TyKind::Slice(to), _) => {
                let from = self.element_type(&source)?;
                let cost = self.conversion_cost(&from, to)?;
                (self.solver.table.could_unify(&from, to) || !to.is_concrete()).then_some(cost + 1)
            }
            _ => self.upcast_distance(&source, target),
        }
    }
}
