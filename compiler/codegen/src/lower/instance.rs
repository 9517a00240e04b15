//! The callee's side of a call: one IR function per body, set of types and kind of slice.
//!
//! Its parameters are the leaves of the arguments, with what each `&mut` names in that one's stead.
//! Its results are the leaves of its value, then those behind a `&mut` that it may have changed.

use std::rc::Rc;

use udonc_ir::{FuncId, Function, Inline, Terminator, Values, tidy};
use udonc_sema::typed::{Body, ExprId, ExprKind, PatId, PatKind};
use udonc_sema::{FnId, FnKind, Generics, Ty, TyKind};
use udonc_syntax::{SmolStr, Span};

use super::pattern::Test;
use super::sequence::Slice;
use super::value::{Cell, Part, Parts, Place, fixed};
use super::variable::Local;
use super::{Frame, Lowerer, Program};
use crate::builder::{Diverged, Flow, Variable};
use crate::errors::Problem;
use crate::evaluate::Constant;
use crate::layout::Leaf;
use crate::limits;
use crate::ownership::Notes;
use crate::rep::Rep;

/// A function's body, or that of a closure in it, with concrete types.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Callable {
    pub(super) function: FnId,
    pub(super) closure: Option<ExprId>,
    pub(super) generics: Generics,
}

/// What is known of an argument that is a slice, or a `&mut` to one. That part is not passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    Unknown,
    /// It is a part of its arrays, which the callee cannot move.
    Window,
    /// It starts where its arrays do.
    Prefix,
    /// It also ends where they do.
    Whole,
}

pub(super) type InstanceKey = (Callable, Vec<Extent>);

#[derive(Clone)]
pub(super) struct Instance {
    pub(super) id: FuncId,
    /// `None` while it is being lowered.
    pub(super) facts: Option<Rc<Facts>>,
    /// Whether it was called while being lowered, and so gives back everything behind a `&mut`.
    is_recursive: bool,
}

pub(super) struct Facts {
    /// For each leaf behind a `&mut`, whether it is among the results.
    pub(super) changes: Vec<bool>,
    pub(super) uses_caller: bool,
    pub(super) reenters: bool,
}

pub(super) struct Signature {
    pub(super) name: SmolStr,
    span: Span,
    body: Rc<Body>,
    value: ExprId,
    /// A closure's first parameter, which has no pattern, is a `&mut` to itself.
    pub(super) params: Vec<Parameter>,
    pub(super) result: Ty,
    pub(super) in_library: bool,
    inline: Inline,
    pub(super) is_constant: bool,
}

pub(super) struct Parameter {
    pat: Option<PatId>,
    pub(super) ty: Ty,
    is_lent: bool,
}

/// The IR parameters that have been made so far.
#[derive(Default)]
struct Inputs {
    is_lent: Vec<bool>,
    /// Each leaf behind a `&mut`, with the number of its parameter.
    borrowed: Vec<(Variable, usize)>,
}

impl Callable {
    /// A function that is not generic.
    pub(super) fn plain(function: FnId) -> Callable {
        Callable { function, closure: None, generics: [].into() }
    }
}

impl Extent {
    /// How many of the last leaves are not passed as leaves.
    pub(super) fn omitted(self) -> usize {
        if self == Extent::Unknown { 0 } else { 2 }
    }

    /// How many of the omitted start and length, from the last, are passed as plain numbers.
    pub(super) fn passed(self) -> usize {
        match self {
            Extent::Unknown | Extent::Whole => 0,
            Extent::Prefix => 1,
            Extent::Window => 2,
        }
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

    pub(super) fn instance(&mut self, key: InstanceKey, signature: &Signature) -> Flow<Instance> {
        if let Some(instance) = self.instances.get_mut(&key) {
            instance.is_recursive |= instance.facts.is_none();
            if instance.facts.is_none() && signature.is_constant {
                return Err(self.fail(Problem::ConstantCycle(signature.name.clone())));
            }
            return Ok(instance.clone());
        }
        let same_body =
            |other: &&Callable| (other.function, other.closure) == (key.0.function, key.0.closure);
        if !key.0.generics.is_empty()
            && self.stack.iter().filter(same_body).count() > limits::GENERIC_DEPTH
        {
            return Err(self.fail(Problem::GenericDepth(signature.name.clone())));
        }
        let id = self.module.functions.alloc(Function::new(signature.name.clone()));
        self.instances.insert(key.clone(), Instance { id, facts: None, is_recursive: false });
        if key.0.closure.is_none() && key.0.function == self.checked.lang_fn("until_first_wait") {
            self.tasks.push(id);
        }
        self.stack.push(key.0.clone());
        let facts =
            Lowerer::new(self, signature.name.clone(), signature.span).define(id, &key, signature);
        self.stack.pop();
        let instance = self.instances.get_mut(&key).expect("it was added above");
        instance.facts = Some(Rc::new(facts?));
        Ok(instance.clone())
    }

    /// The function that computes a constant, which is evaluated after those that it uses.
    pub(super) fn constant(&mut self, callable: Callable, signature: &Signature) -> Flow<FuncId> {
        let key = (callable, Vec::new());
        let is_new = !self.instances.contains_key(&key);
        let function = self.instance(key, signature)?.id;
        if is_new {
            self.notes[function].is_constant = true;
            let span = if signature.in_library { self.blame } else { signature.span };
            self.constants.push(Constant { function, span });
        }
        Ok(function)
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
        (self.span, self.value) = (body.exprs[expr].span, closure.body);
        (self.result, self.inline, self.is_constant) =
            (concrete(&closure.result), Inline::Auto, false);
    }
}

impl Lowerer<'_, '_> {
    /// Lowers a body in place, with its parameters bound to `args`.
    pub(super) fn body(
        &mut self,
        callable: &Callable,
        signature: &Signature,
        args: Vec<Parts>,
    ) -> Flow<Parts> {
        let exit = self.join();
        self.frames.push(Frame {
            body: signature.body.clone(),
            generics: callable.generics.clone(),
            name: signature.name.clone(),
            in_library: signature.in_library,
            inlined_at: (!self.frames.is_empty()).then_some(self.ir.location),
            locals: Default::default(),
            scopes: Vec::new(),
            exit,
        });
        let bound =
            signature.params.iter().zip(args).try_for_each(|(param, arg)| match param.pat {
                Some(pat) => {
                    let is_borrowed = crate::captures::borrows_subject(&signature.body, pat);
                    let place = if is_borrowed { self.temporary(arg) } else { fixed(arg) };
                    self.test(pat, &place, Test::default())
                }
                None => self.bind_captures(&arg, &param.ty),
            });
        let value = bound.and_then(|()| self.expr(signature.value));
        self.arrive(exit, value);
        self.frames.pop();
        self.resume(exit)
    }

    /// Stores the function that has been built under `id`.
    pub(super) fn finish(
        mut self,
        id: FuncId,
        results: Flow<Values>,
        reps: &[Rep],
        is_lent: Vec<bool>,
    ) {
        if let Ok(results) = results {
            self.ir.terminate(Terminator::Return(results));
        }
        let mut function = self.ir.function;
        function.results = reps.iter().map(Rep::ty).collect();
        self.program.size += function.values.len() + limits::FUNCTION_SIZE;
        if self.program.errors.is_empty() {
            tidy(&mut function, &self.program.module);
        }
        self.program.module.functions[id] = function;
        self.program
            .notes
            .insert(id, Notes { managed: self.ir.managed, is_lent, is_constant: false });
    }

    fn define(mut self, id: FuncId, key: &InstanceKey, signature: &Signature) -> Flow<Facts> {
        self.ir.function.inline = signature.inline;
        let mut inputs = Inputs::default();
        let mut args = Vec::new();
        for (param, &extent) in signature.params.iter().zip(&key.1) {
            args.push(self.receive_argument(param, extent, &mut inputs)?);
        }
        if signature.takes_caller() {
            self.caller = Some(self.ir.param(&Rep::STRING));
            inputs.is_lent.push(true);
        }
        let mut reps = self.reps(&signature.result)?;
        let value = self.body(&key.0, signature, args);

        let is_recursive = self.program.instances[key].is_recursive;
        let mut results = value.map(|parts| parts.iter().map(Part::value).collect::<Values>());
        let mut changes = Vec::new();
        for &(variable, param) in &inputs.borrowed {
            let is_changed = is_recursive || self.ir.is_reassigned(variable);
            changes.push(is_changed);
            inputs.is_lent[param] = !is_changed;
            if is_changed {
                reps.push(self.ir.rep(self.ir.function.params()[param]));
                results.iter_mut().for_each(|results| results.push(self.ir.read(variable)));
            }
        }
        let facts = Facts { changes, uses_caller: self.uses_caller, reenters: self.reenters };
        self.finish(id, results, &reps, inputs.is_lent);
        Ok(facts)
    }

    fn receive_argument(
        &mut self,
        param: &Parameter,
        extent: Extent,
        inputs: &mut Inputs,
    ) -> Flow<Parts> {
        let (ty, is_borrowed) = match param.ty.kind() {
            TyKind::Mut(pointee) => (pointee, true),
            _ => (&param.ty, false),
        };
        let layout = self.layout(ty)?;
        let leaves = &layout.leaves[..layout.leaves.len() - extent.omitted()];
        let mut place = self.receive(leaves, is_borrowed, param.is_lent, inputs)?;
        match extent {
            Extent::Unknown => {}
            Extent::Whole => place = self.whole(place)?,
            Extent::Prefix | Extent::Window => {
                inputs.is_lent.extend(vec![true; extent.passed()]);
                let start = match extent {
                    Extent::Window => self.ir.param(&Rep::INT),
                    _ => self.ir.literal(0),
                };
                let len = self.ir.param(&Rep::INT);
                place = Slice { arrays: place, start, len }.into_place();
            }
        }
        if is_borrowed { Ok(vec![Part::reference(place)]) } else { self.read(&place) }
    }

    fn receive(
        &mut self,
        leaves: &[Leaf],
        is_borrowed: bool,
        is_lent: bool,
        inputs: &mut Inputs,
    ) -> Flow<Place> {
        let mut place = Vec::new();
        for leaf in leaves {
            place.push(match leaf {
                Leaf::Reference(pointee) => {
                    let layout = self.layout(pointee)?;
                    Cell::Fixed(Part::reference(self.receive(
                        &layout.leaves,
                        true,
                        true,
                        inputs,
                    )?))
                }
                Leaf::Slot(rep) => {
                    let param = self.ir.param(rep);
                    inputs.is_lent.push(is_lent);
                    if is_borrowed {
                        let variable = self.ir.variable_with(param);
                        inputs.borrowed.push((variable, inputs.is_lent.len() - 1));
                        Cell::Local(Local::Value(variable))
                    } else {
                        Cell::of(param)
                    }
                }
            });
        }
        Ok(place)
    }
}
