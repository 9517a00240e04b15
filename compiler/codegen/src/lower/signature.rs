//! What can be called, and what it takes and gives once its types are concrete.

use std::rc::Rc;

use udonc_ir::Inline;
use udonc_sema::typed::{Body, ExprId, ExprKind, PatId, PatKind};
use udonc_sema::{FnId, FnKind, Generics, Ty, TyKind};
use udonc_syntax::{SmolStr, Span};

use super::Program;
use crate::builder::{Diverged, Flow};

/// A function's body, or that of a closure in it, with concrete types.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Callable {
    pub(super) function: FnId,
    pub(super) closure: Option<ExprId>,
    pub(super) generics: Generics,
}

pub(super) struct Signature {
    pub(super) name: SmolStr,
    pub(super) span: Span,
    pub(super) body: Rc<Body>,
    pub(super) value: ExprId,
    /// A closure's first parameter, which has no pattern, is a `&mut` to itself.
    pub(super) params: Vec<Parameter>,
    pub(super) result: Ty,
    pub(super) in_library: bool,
    pub(super) inline: Inline,
    pub(super) is_constant: bool,
}

pub(super) struct Parameter {
    pub(super) pat: Option<PatId>,
    pub(super) ty: Ty,
    /// Whether callers are expected to go on using what they pass.
    pub(super) is_lent: bool,
}

impl Callable {
    /// A function that is not generic.
    pub(super) fn plain(function: FnId) -> Callable {
        Callable { function, closure: None, generics: [].into() }
    }
}

impl Program<'_> {
    pub(super) fn signature(&mut self, callable: &Callable) -> Flow<Signature> {
        let checked = self.checked;
        let function = checked.function(callable.function);
        let body = checked.body(callable.function).map_err(|errors| {
            self.errors.extend(errors);
            Diverged
        })?;
        let concrete = |ty: &Ty| checked.instantiate(ty, &callable.generics);
        let param = |(param, &pat): (&udonc_sema::Param, _)| Parameter {
            pat: Some(pat),
            ty: concrete(&param.ty),
            is_lent: param.is_lent,
        };
        let mut signature = Signature {
            name: function.name.clone(),
            span: function.span,
            value: body.value,
            params: function.params.iter().zip(&body.params).map(param).collect(),
            result: concrete(&function.result),
            in_library: function.in_library,
            inline: match function.inline {
                udonc_sema::Inline::Auto => Inline::Auto,
                udonc_sema::Inline::Always => Inline::Always,
                udonc_sema::Inline::Never => Inline::Never,
            },
            is_constant: matches!(function.kind, FnKind::Constant),
            body,
        };
        if let Some(closure) = callable.closure {
            signature.enter_closure(callable, closure, concrete);
        }
        Ok(signature)
    }
}

impl Signature {
    /// Whether it has the hidden last parameter that says where the user's call is.
    pub(super) fn takes_caller(&self) -> bool {
        self.in_library && !self.is_constant
    }

    fn enter_closure(&mut self, callable: &Callable, expr: ExprId, concrete: impl Fn(&Ty) -> Ty) {
        let body = self.body.clone();
        let ExprKind::Closure(closure) = &body.exprs[expr].kind else {
            unreachable!("a closure's type names a closure expression")
        };
        let own_ty = Ty::new(TyKind::Closure(callable.function, expr, callable.generics.clone()));
        let own = Parameter { pat: None, ty: Ty::new(TyKind::Mut(own_ty)), is_lent: true };
        // A closure is mostly handed what its caller keeps, and its type does not say otherwise.
        let param = |&pat: &PatId| Parameter {
            pat: Some(pat),
            ty: concrete(&body.pats[pat].ty),
            is_lent: !matches!(body.pats[pat].kind,
                PatKind::Bind { local, .. } if body.locals[local].is_mutable),
        };
        self.params = [own].into_iter().chain(closure.params.iter().map(param)).collect();
        self.name = format!("{}::{{closure}}", self.name).into();
        self.span = body.exprs[expr].span;
        self.value = closure.body;
        self.result = concrete(&closure.result);
        self.inline = Inline::Auto;
        self.is_constant = false;
    }
}
