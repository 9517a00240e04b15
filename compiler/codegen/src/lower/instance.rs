//! The callee's side of a call: one IR function per body, set of types and kind of slice.
//!
//! Its parameters are the leaves of the arguments, with what each `&mut` names in that one's stead.
//! Its results are the leaves of its value, then those behind a `&mut` that it may have changed.

use std::rc::Rc;

use udonc_ir::{FuncId, Terminator, Values, tidy};
use udonc_sema::TyKind;

use super::pattern::Test;
use super::sequence::Slice;
use super::signature::{Callable, Parameter, Signature};
use super::value::{Cell, Part, Parts, Place, fixed};
use super::variable::Local;
use super::{Frame, Lowerer, Program};
use crate::builder::{Flow, Variable};
use crate::captures::borrows_subject;
use crate::errors::Problem;
use crate::evaluate::Constant;
use crate::layout::Leaf;
use crate::limits;
use crate::ownership::Notes;
use crate::rep::Rep;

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

/// The IR parameters that have been made so far.
#[derive(Default)]
struct Inputs {
    is_lent: Vec<bool>,
    /// Each leaf behind a `&mut`, with the number of its parameter.
    borrowed: Vec<(Variable, usize)>,
}

#[derive(Clone, Copy)]
enum Passing {
    ByValue { is_lent: bool },
    Borrowed,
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
        let id = self.reserve(&signature.name);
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
        let value = self.bind_parameters(signature, args).and_then(|()| self.expr(signature.value));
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
        let notes = Notes { managed: self.ir.managed, is_lent, is_constant: false };
        self.program.notes.insert(id, notes);
    }

    fn bind_parameters(&mut self, signature: &Signature, args: Vec<Parts>) -> Flow {
        for (param, arg) in signature.params.iter().zip(args) {
            let Some(pat) = param.pat else {
                self.bind_captures(&arg, &param.ty)?;
                continue;
            };
            let is_borrowed = borrows_subject(&signature.body, pat);
            let place = if is_borrowed { self.temporary(arg) } else { fixed(arg) };
            self.test(pat, &place, Test::default())?;
        }
        Ok(())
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
                if let Ok(results) = &mut results {
                    results.push(self.ir.read(variable));
                }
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
        let passing = match is_borrowed {
            true => Passing::Borrowed,
            false => Passing::ByValue { is_lent: param.is_lent },
        };
        let mut place = self.receive(leaves, passing, inputs)?;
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

    fn receive(&mut self, leaves: &[Leaf], passing: Passing, inputs: &mut Inputs) -> Flow<Place> {
        let mut place = Vec::new();
        for leaf in leaves {
            place.push(match (leaf, passing) {
                (Leaf::Reference(pointee), _) => {
                    let layout = self.layout(pointee)?;
                    let named = self.receive(&layout.leaves, Passing::Borrowed, inputs)?;
                    Cell::Fixed(Part::reference(named))
                }
                (Leaf::Slot(rep), Passing::ByValue { is_lent }) => {
                    inputs.is_lent.push(is_lent);
                    Cell::of(self.ir.param(rep))
                }
                (Leaf::Slot(rep), Passing::Borrowed) => {
                    let param = self.ir.param(rep);
                    let variable = self.ir.variable_with(param);
                    inputs.borrowed.push((variable, inputs.is_lent.len()));
                    // Until the body turns out to change it.
                    inputs.is_lent.push(true);
                    Cell::Local(Local::Value(variable))
                }
            });
        }
        Ok(place)
    }
}
