//! Closures, which take their parameters' types from the bounds that are expected of them.

use udonc_syntax::{Span, ast};

use super::{Expect, Infer};
use crate::ty::{Ty, TyKind};
use crate::typed::*;

impl Infer<'_> {
    pub(super) fn closure(
        &mut self,
        is_move: bool,
        params: &[ast::ShortParam],
        result: Option<ast::TypeId>,
        body: ast::ExprId,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let (expected_params, expected_result) = self.expected_signature(expect);
        let types = self.closure_params(params, expected_params);
        let result = result
            .map(|ty| self.written_type(ty))
            .or(expected_result)
            .unwrap_or_else(|| self.fresh());

        // The closure's type names its expression, which is filled in below.
        let id = self.tree.expr(ExprKind::Error, Ty::unit(), span);
        self.solver.closures.insert(id, (Ty::tuple(types.iter().cloned()), result.clone()));
        let outer = (
            std::mem::take(&mut self.targets),
            std::mem::replace(&mut self.result, result.clone()),
            std::mem::replace(&mut self.may_wait, false),
        );
        let pats: Vec<_> = params.iter().map(|param| param.pat).collect();
        let (params, body) =
            self.scoped(|infer| (infer.patterns(&pats, &types), infer.check(body, &result)));
        (self.targets, self.result, self.may_wait) = outer;
        self.diverges = false;

        let ty = Ty::new(TyKind::Closure(self.id, id, self.db.identity(self.scope.owner)));
        self.tree.exprs[id] =
            Expr { kind: ExprKind::Closure(Closure { is_move, params, result, body }), ty, span };
        id
    }

    /// The type of each parameter: the one that is written, or else the one that is expected.
    fn closure_params(&mut self, params: &[ast::ShortParam], expected: Option<Vec<Ty>>) -> Vec<Ty> {
        let mut expected =
            expected.filter(|types| types.len() == params.len()).into_iter().flatten();
        let param_type = |param: &ast::ShortParam| {
            let (written, expected) = (param.ty.map(|ty| self.written_type(ty)), expected.next());
            if let (Some(written), Some(expected)) = (&written, &expected) {
                self.unify(written, expected);
            }
            written.or(expected).unwrap_or_else(|| self.fresh())
        };
        params.iter().map(param_type).collect()
    }

    /// The parameters and the result that the bounds on the expected type ask for.
    fn expected_signature(&mut self, expect: &Expect) -> (Option<Vec<Ty>>, Option<Ty>) {
        let Some(expected) = self.expected(expect) else { return (None, None) };
        if expected.is_error() {
            self.deferred.has_met_error = true;
        }
        let (mut params, mut result) = (None, None);
        for bound in self.db.elaborate(self.solver.required_of(&expected)) {
            if self.db.library_trait_name(bound.trait_ref.id) == "Fn" {
                if let TyKind::Tuple(items) = self.known(&bound.trait_ref.args[1]).kind() {
                    params = Some(items.to_vec());
                }
                result = result.or(bound.binding.map(|(_, ty)| ty));
            }
        }
        (params, result)
    }
}
