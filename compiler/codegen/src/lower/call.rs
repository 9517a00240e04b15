//! The caller's side of a call: finding the callee, and choosing between a call and inlining.
//!
//! Where copying a `&mut` in and out ([`super::arguments`]) would not do, the callee is inlined,
//! and works on the place itself.

use udonc_ir::{Op, Terminator, ValueId};
use udonc_program::Value;
use udonc_sema::typed::{ExprId, ExprKind};
use udonc_sema::{FnId, FnKind, Generics, Ty, TyKind};

use super::Lowerer;
use super::notice::withhold_notices;
use super::signature::{Callable, Signature};
use super::value::{Cell, Part, Parts, Place, single};
use crate::builder::Flow;
use crate::errors::Problem;
use crate::limits;

impl Lowerer<'_, '_> {
    pub(super) fn call_expr(
        &mut self,
        callee: FnId,
        generics: Generics,
        args: &[ExprId],
    ) -> Flow<Parts> {
        let function = self.program.checked.function(callee);
        if let FnKind::Host(_) = function.kind {
            let args = args.iter().map(|&arg| self.host_argument(arg)).collect::<Flow<_>>()?;
            return self.call_host(&function, &generics, args);
        }
        let args = self.exprs(args)?;
        self.call(callee, generics, args)
    }

    pub(super) fn call_lang(
        &mut self,
        name: &str,
        generics: &[Ty],
        args: Vec<Parts>,
    ) -> Flow<Parts> {
        self.call(self.program.checked.lang_fn(name), generics.into(), args)
    }

    pub(super) fn call(
        &mut self,
        callee: FnId,
        generics: Generics,
        mut args: Vec<Parts>,
    ) -> Flow<Parts> {
        let checked = self.program.checked;
        if self.is_plain_clone(callee, &generics) {
            return Ok(args.remove(0));
        }
        let Some((callee, generics)) = checked.resolve(callee, &generics) else {
            let function = checked.function(callee).name.clone();
            return Err(self.fail(Problem::NoImpl { function, ty: checked.display(&generics[0]) }));
        };
        let function = checked.function(callee);
        match &function.kind {
            FnKind::Intrinsic(name) => self.intrinsic(name, &generics, args),
            FnKind::Host(_) => {
                let types = function.params.iter().map(|it| checked.instantiate(&it.ty, &generics));
                self.call_host(&function, &generics, args.into_iter().zip(types).collect())
            }
            FnKind::Constant => {
                self.constant(Callable { function: callee, closure: None, generics })
            }
            FnKind::Defined => {
                self.call_body(Callable { function: callee, closure: None, generics }, args)
            }
            FnKind::Remote(remote) => self.call_remote(&function, remote, args),
            FnKind::Send(remote) => self.send_network_event(&function, remote, args),
            FnKind::TraitItem => unreachable!("the item has been resolved"),
        }
    }

    pub(super) fn call_body(&mut self, callable: Callable, args: Vec<Parts>) -> Flow<Parts> {
        let signature = self.program.signature(&callable)?;
        if self.has_loose_reference(&signature)? {
            return self.inline(&callable, &signature, args);
        }
        let (arguments, extents) = self.arguments(&signature, &args)?;
        // Parameters that only seem to overlap, such as two elements, can be copied into a recursion.
        if arguments.overlap() && (arguments.may_share || !self.inlined().contains(&callable)) {
            return self.inline(&callable, &signature, args);
        }
        let instance = self.program.instance((callable.clone(), extents), &signature)?;
        // A nested event must see the field as the callee has left it so far.
        let reenters = instance.facts.as_ref().is_some_and(|facts| facts.reenters);
        let is_seen_again = reenters && arguments.globals().next().is_some();
        // So must whatever reaches another behaviour's field, or the host's, through its owner.
        let is_shared =
            (reenters || !signature.in_library) && arguments.borrowed.iter().any(Cell::is_outside);
        if (is_seen_again || is_shared) && !self.program.stack.contains(&callable) {
            return self.inline(&callable, &signature, args);
        }
        self.reenters |= reenters;
        let value = self.call_instance(&instance, &signature, arguments)?;
        if *signature.result.kind() == TyKind::Never {
            return Err(self.ir.terminate(Terminator::Unreachable));
        }
        Ok(value)
    }

    /// `file:line:column` of the user's code that is running.
    pub(super) fn caller_location(&mut self) -> ValueId {
        let in_library = self.frames.iter().all(|frame| frame.in_library);
        match self.caller {
            Some(caller) if in_library => {
                self.uses_caller = true;
                caller
            }
            _ => self.ir.literal(Value::string(self.program.sources.location(self.program.blame))),
        }
    }

    fn constant(&mut self, callable: Callable) -> Flow<Parts> {
        let signature = self.program.signature(&callable)?;
        let body = self.program.checked.body(callable.function).expect("it has a signature");
        if let ExprKind::Literal(literal) = &body.exprs[body.value].kind {
            return Ok(single(self.literal(literal, &signature.result)));
        }
        let function = self.program.constant(callable, &signature)?;
        let reps = self.reps(&signature.result)?;
        Ok(self.ir.inst(Op::Call(function), &[], &reps).into_iter().map(Part::Value).collect())
    }

    /// Whether the function takes or gives a `&mut` that cannot be copied in and out.
    fn has_loose_reference(&mut self, signature: &Signature) -> Flow<bool> {
        let mut is_loose = self.layout(&signature.result)?.has_reference();
        for param in &signature.params {
            self.layout(&param.ty)?;
            is_loose |= self.program.layouts.is_loose_argument(&param.ty).unwrap_or(true);
        }
        Ok(is_loose)
    }

    /// The bodies that are being inlined into this function, which are the last on the stack.
    fn inlined(&self) -> &[Callable] {
        let stack = &self.program.stack;
        &stack[stack.len() - self.frames.len().saturating_sub(1)..]
    }

    fn inline(
        &mut self,
        callable: &Callable,
        signature: &Signature,
        mut args: Vec<Parts>,
    ) -> Flow<Parts> {
        let inlined = self.inlined();
        if inlined.contains(callable) {
            return Err(self.fail(Problem::RecursiveReference(signature.name.clone())));
        }
        let depth = inlined.iter().filter(|it| it.function == callable.function).count();
        if depth > limits::GENERIC_DEPTH {
            return Err(self.fail(Problem::GenericDepth(signature.name.clone())));
        }
        // A `&mut` that is handed back must go on giving notice itself.
        let lent = match self.layout(&signature.result)?.has_reference() {
            true => Place::new(),
            false => withhold_notices(&mut args),
        };
        self.program.stack.push(callable.clone());
        let value = self.body(callable, signature, args);
        self.program.stack.pop();
        let value = value?;
        self.give_notice(&lent)?;
        Ok(value)
    }
}
