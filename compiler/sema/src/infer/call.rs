//! Calls of functions, constructors and closures.

use udonc_syntax::ast::{self, ExprKind as Written, Shape};
use udonc_syntax::{Diagnostic, Span};

use super::method::Found;
use super::path::{Named, last_segment};
use super::{Expect, Infer};
use crate::db::{Origin, Owner};
use crate::hints;
use crate::items::{FnId, FnKind, Param};
use crate::solve::{Cause, Reason};
use crate::ty::{Generics, Ty, TyKind};
use crate::typed::*;

#[derive(Clone, Copy)]
pub(super) enum Arg {
    Written(ast::ExprId),
    Checked(ExprId),
    /// What stood before the dot, borrowed if the method asks for that.
    Receiver(ExprId),
}

pub(super) fn written(args: &[ast::ExprId]) -> Vec<Arg> {
    args.iter().copied().map(Arg::Written).collect()
}

/// How many of the arguments stand before the dot: one or none.
pub(super) fn receivers(args: &[Arg]) -> usize {
    usize::from(matches!(args.first(), Some(Arg::Receiver(_))))
}

/// What arguments are checked against.
struct Signature {
    params: Vec<Param>,
    result: Ty,
    is_host: bool,
}

impl Infer<'_> {
    pub(super) fn call_expr(
        &mut self,
        callee: ast::ExprId,
        args: &[ast::ExprId],
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let (db, ast) = (self.db, self.ast);
        let callee = match &ast[callee].kind {
            Written::Path(path) => match (self.resolve_value(path), args) {
                (Named::Item(found), &[value]) if found.overloads == [db.lang_fn("same_value")] => {
                    let value = self.expr(value, expect);
                    let ty = self.storable_type(value);
                    return self.tree.value(value, ty);
                }
                (Named::Item(found), &[call]) if found.overloads == [db.lang_fn("spawn")] => {
                    return self.spawn_expr(call, span);
                }
                (Named::Item(found), _) if !db.is_constant(found.overloads[0]) => {
                    return self.call(found, last_segment(path), written(args), expect, span);
                }
                (Named::Variant(id, variant, generics), _)
                    if db[id].variants[variant as usize].shape == Shape::Tuple =>
                {
                    self.require_visible_constructor(id, variant, path.span);
                    self.solver.require_bounds(
                        Owner::Adt(id),
                        &generics,
                        &Cause::new(path.span, Reason::Other),
                    );
                    return self.call_with(
                        db.constructor(id, variant),
                        generics,
                        written(args),
                        expect,
                        span,
                    );
                }
                (named, _) => self.named_value(named, path),
            },
            _ => self.infer(callee),
        };
        self.call_value(callee, written(args), expect, span)
    }

    pub(super) fn call(
        &mut self,
        found: Found,
        segment: &ast::PathSegment,
        mut args: Vec<Arg>,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let callee = match found.overloads[..] {
            [only] => Some(only),
            _ => self.choose_overload(&found.overloads, &mut args, &segment.name),
        };
        self.note_function(&segment.name, &found, callee.unwrap_or(found.overloads[0]));
        let Some(callee) = callee else { return self.skip_call(args, span) };
        let generics = self.instantiate(callee, found.parent_args, segment, segment.name.span);
        self.call_with(callee, generics, args, expect, span)
    }

    fn call_with(
        &mut self,
        callee: FnId,
        generics: Generics,
        args: Vec<Arg>,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let function = self.db.function(callee);
        if function.params.len() != args.len() {
            let error = self.wrong_count_for(callee, &args, span);
            self.fail_unless_mistaken(&[&function.result], error);
            return self.skip_call(args, span);
        }
        let cause = Cause::new(span, Reason::Bound(callee));
        let mut instantiate = |ty: &Ty| self.solver.normalize(&ty.substitute(&generics), &cause);
        let signature = Signature {
            params: function
                .params
                .iter()
                .map(|param| Param { ty: instantiate(&param.ty), ..param.clone() })
                .collect(),
            result: instantiate(&function.result),
            is_host: matches!(function.kind, FnKind::Host(_)),
        };
        let args = self.arguments(&signature, args, expect);
        let kind = match self.db[callee].origin {
            Origin::Constructor(_, variant) => {
                ExprKind::Construct { variant, members: (0..).zip(args).collect(), base: None }
            }
            _ => ExprKind::Call { callee, generics, args },
        };
        let call = self.tree.expr(kind, signature.result, span);
        if self.db.waits(callee) {
            self.idle_calls.push(call);
        }
        call
    }

    fn wrong_count_for(&self, callee: FnId, args: &[Arg], span: Span) -> Diagnostic {
        let (function, printer) = (self.db.function(callee), self.db.printer(Owner::Fn(callee)));
        let (params, args) = (&function.params[receivers(args)..], &args[receivers(args)..]);
        let mut error =
            wrong_count(&format!("`{}`", function.name), params.len(), args.len(), span);
        if !function.in_library {
            error = error.with_secondary(function.span, "defined here");
        }
        let describe = |param: &Param| match param.name.as_str() {
            "" => printer.ty(&param.ty),
            name => format!("{name}: {}", printer.ty(&param.ty)),
        };
        if !params.is_empty() {
            let params: Vec<_> = params.iter().map(describe).collect();
            error = error.with_hint(format!("it takes `({})`", params.join(", ")));
        }
        error
    }

    /// Checks the arguments of a call that is already a mistake.
    pub(super) fn skip_call(&mut self, args: Vec<Arg>, span: Span) -> ExprId {
        let error = self.error_expr(span);
        for arg in args {
            if let Arg::Written(arg) = arg {
                self.check(arg, &Ty::error());
            }
        }
        error
    }

    /// Closures go last, so that the other arguments can tell the types of their parameters.
    fn arguments(&mut self, signature: &Signature, args: Vec<Arg>, expect: &Expect) -> Vec<ExprId> {
        let mut checked = vec![None; args.len()];
        if let Some(&Arg::Receiver(receiver)) = args.first() {
            checked[0] = Some(self.coerce(receiver, &signature.params[0].ty));
        }
        let hints = self.hints_from_result(signature, expect);
        for wants_closures in [false, true] {
            for (index, &arg) in args.iter().enumerate() {
                if checked[index].is_none() && (wants_closures || !self.is_closure(arg)) {
                    checked[index] = Some(self.argument(arg, signature, index, hints.get(index)));
                }
            }
        }
        checked.into_iter().flatten().collect()
    }

    fn is_closure(&self, arg: Arg) -> bool {
        match arg {
            Arg::Written(id) => match self.ast[id].kind {
                Written::Ref { operand: inner, .. } | Written::Paren(inner) => {
                    self.is_closure(Arg::Written(inner))
                }
                ref kind => matches!(kind, Written::Closure { .. }),
            },
            Arg::Checked(_) | Arg::Receiver(_) => false,
        }
    }

    /// What the parameters' types would be if the result had the expected one.
    fn hints_from_result(&mut self, signature: &Signature, expect: &Expect) -> Vec<Ty> {
        let Some(expected) = self.expected(expect).filter(|ty| !self.solver.table.is_unknown(ty))
        else {
            return Vec::new();
        };
        let table = &mut self.solver.table;
        let mark = table.mark();
        let fits = !signature.result.is_concrete() && table.unify(&signature.result, &expected);
        let hints = signature
            .params
            .iter()
            .filter(|_| fits)
            .map(|param| table.resolve(&param.ty))
            .collect();
        table.undo(mark);
        hints
    }

    fn argument(
        &mut self,
        arg: Arg,
        signature: &Signature,
        index: usize,
        hint: Option<&Ty>,
    ) -> ExprId {
        let (param, is_host) = (&signature.params[index], signature.is_host);
        let formal = self.known(&param.ty);
        let hint = hint.filter(|hint| **hint != self.solver.table.resolve(&formal));
        let reads = param.is_lent && !matches!(formal.kind(), TyKind::Mut(_));
        let mut value = match arg {
            Arg::Written(id) if hint.is_some() => self.hinted(id, hint),
            Arg::Written(id) if is_host || (reads && self.solver.table.is_unknown(&formal)) => {
                self.expr(id, &Expect::Hint(formal.clone()))
            }
            Arg::Written(id) => self.expr(id, &Expect::Type(formal.clone())),
            Arg::Checked(value) | Arg::Receiver(value) => value,
        };
        if reads && !matches!(self.known(&formal).kind(), TyKind::Mut(_)) {
            value = self.read(value);
        }
        if !is_host {
            return self.coerce_argument(value, &formal);
        }
        let source = self.type_of(value);
        let nullable = self.as_nullable(&source, &formal);
        self.coerce_for_host(value, &nullable.unwrap_or(formal))
    }

    fn call_value(
        &mut self,
        callee: ExprId,
        args: Vec<Arg>,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let (_, ty) = self.auto_deref(callee);
        let cause = Cause::new(span, Reason::Other);
        let (params, result) = match self.solver.signature(&ty) {
            Some((params, result)) if matches!(ty.kind(), TyKind::Fn(..)) => {
                (self.normalize(&params, span), self.normalize(&result, span))
            }
            Some(signature) => signature,
            None if !ty.is_error() && self.has_impl(self.db.lang_trait("Fn"), &ty) => {
                let types = [ty.clone(), self.fresh()];
                self.require("Fn", &types, &cause);
                let result = self.project("Fn", "Output", &types, &cause);
                (self.known(&types[1]), result)
            }
            None => {
                let error = Diagnostic::error(
                    "E0209",
                    self.tree.span(callee),
                    format!("`{}` is not a function, so it cannot be called", self.show(&ty)),
                );
                self.fail_unless_mistaken(&[&ty], error);
                return self.skip_call(args, span);
            }
        };
        let types: Vec<_> = params.kind().children().cloned().collect();
        if types.len() != args.len() {
            self.db.report(wrong_count("this function", types.len(), args.len(), span));
            return self.skip_call(args, span);
        }
        let params =
            types.into_iter().map(|ty| Param { name: "".into(), ty, is_lent: false }).collect();
        let signature = Signature { params, result, is_host: false };
        let args = self.arguments(&signature, args, expect);
        self.tree.expr(ExprKind::CallValue { callee, args }, signature.result, span)
    }
}

fn wrong_count(callee: &str, wanted: usize, given: usize, span: Span) -> Diagnostic {
    let message = format!("{callee} takes {}, not {given}", hints::count(wanted, "argument"));
    Diagnostic::error("E0203", span, message)
}
