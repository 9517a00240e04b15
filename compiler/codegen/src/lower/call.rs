//! The caller's side of a call.
//!
//! A `&mut` is passed by copying its place in, and copying out what the callee changes. Where that
//! would not do, the callee is inlined instead, and works on the place itself.

use udonc_ir::{FuncId, GlobalId, Module, Op, Terminator, ValueId};
use udonc_program::Value;
use udonc_sema::typed::{ExprId, ExprKind};
use udonc_sema::{AdtId, FnId, FnKind, Generics, Ty, TyKind};
use udonc_syntax::{Diagnostic, Span};

use super::Lowerer;
use super::instance::{Callable, Extent, Instance, Signature};
use super::notice::withhold_notices;
use super::sequence::is_view;
use super::value::{Cell, Part, Parts, Path, Place, Root, overlap, single};
use crate::builder::Flow;
use crate::errors::Problem;
use crate::layout::Leaf;
use crate::rep::Rep;
use crate::usage::Usages;

/// A field that has been copied into a call, and so must not be reached another way during it.
pub(super) struct Loan {
    global: GlobalId,
    callee: FuncId,
    span: Span,
}

/// A call's arguments, as the callee's parameters.
#[derive(Default)]
struct Arguments {
    /// `None` stands for the next of `borrowed`.
    values: Vec<Option<ValueId>>,
    borrowed: Place,
    /// For each `&mut`, the storage that it reaches.
    reached: Vec<Vec<Path>>,
    /// Whether one of them is a closure's, or a slice, which is copied with its whole array. The
    /// checker keeps any others apart.
    may_share: bool,
}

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
        let result = self.layout(&signature.result)?;
        let mut is_loose = result.has_reference();
        for param in &signature.params {
            self.layout(&param.ty)?;
            is_loose |= self.program.layouts.is_loose_argument(&param.ty).unwrap_or(true);
        }
        if is_loose {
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
        let value = self.call_instance(&instance, &signature, arguments, &result.leaves)?;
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
        let (function, reps) =
            (self.program.constant(callable, &signature)?, self.reps(&signature.result)?);
        Ok(self.ir.inst(Op::Call(function), &[], &reps).into_iter().map(Part::Value).collect())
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
        if inlined.iter().filter(|it| it.function == callable.function).count()
            > crate::limits::GENERIC_DEPTH
        {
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

    fn arguments(
        &mut self,
        signature: &Signature,
        args: &[Parts],
    ) -> Flow<(Arguments, Vec<Extent>)> {
        let (mut arguments, mut extents) = (Arguments::default(), Vec::new());
        for (param, arg) in signature.params.iter().zip(args) {
            let (ty, mut place, is_borrowed) = match param.ty.kind() {
                TyKind::Mut(pointee) => (pointee, self.deref(arg)?, true),
                _ => (&param.ty, super::value::fixed(arg.clone()), false),
            };
            arguments.may_share |= is_borrowed && matches!(ty.kind(), TyKind::Slice(_));
            let extent = self.extent(ty, &place, is_borrowed);
            let omitted = place.split_off(place.len() - extent.omitted());
            self.flatten(place, ty, is_borrowed, &mut arguments)?;
            for cell in &omitted[omitted.len() - extent.passed()..] {
                arguments.values.push(Some(self.read_value(cell)?));
            }
            extents.push(extent);
        }
        Ok((arguments, extents))
    }

    fn extent(&self, ty: &Ty, place: &[Cell], is_borrowed: bool) -> Extent {
        match (ty.kind(), place) {
            (TyKind::Slice(_), [.., Cell::Fixed(start), Cell::Fixed(len)])
                if self.ir.is_zero(start.value()) =>
            {
                if self.whole_lengths.contains(&len.value()) {
                    Extent::Whole
                } else {
                    Extent::Prefix
                }
            }
            _ if is_borrowed && is_view(ty, place) => Extent::Window,
            _ => Extent::Unknown,
        }
    }

    fn flatten(
        &mut self,
        place: Place,
        ty: &Ty,
        is_borrowed: bool,
        arguments: &mut Arguments,
    ) -> Flow {
        let mut reached = Vec::new();
        for (cell, leaf) in place.into_iter().zip(&self.layout(ty)?.leaves) {
            match leaf {
                Leaf::Reference(pointee) => {
                    arguments.may_share = true;
                    let place = self.follow(&[cell])?;
                    self.flatten(place, pointee, true, arguments)?;
                }
                Leaf::Slot(_) if is_borrowed => {
                    reached.extend(cell.paths());
                    arguments.values.push(None);
                    arguments.borrowed.push(cell);
                }
                Leaf::Slot(_) => arguments.values.push(Some(self.read_value(&cell)?)),
            }
        }
        arguments.reached.push(reached);
        Ok(())
    }

    fn call_instance(
        &mut self,
        instance: &Instance,
        signature: &Signature,
        arguments: Arguments,
        result: &[Leaf],
    ) -> Flow<Parts> {
        let (callee, span) = (instance.id, self.program.blame);
        self.program.loans.extend(arguments.globals().map(|global| Loan { global, callee, span }));
        let facts = instance.facts.as_deref();
        let changes = |index: usize| facts.is_none_or(|facts| facts.changes[index]);
        let (borrowed, changed) = self.copy_in(&arguments.borrowed, changes)?;

        let mut reps = self.reps(&signature.result)?;
        reps.extend(
            (0..borrowed.len()).filter(|&it| changes(it)).map(|it| self.ir.rep(borrowed[it])),
        );
        let mut borrowed = borrowed.into_iter();
        let mut values: Vec<_> =
            arguments.values.iter().filter_map(|it| it.or_else(|| borrowed.next())).collect();
        if signature.takes_caller() {
            values.push(match facts.is_none_or(|facts| facts.uses_caller) {
                true => self.caller_location(),
                false => self.ir.placeholder(&Rep::STRING),
            });
        }
        let results = self.ir.inst(Op::Call(callee), &values, &reps);
        let mut value: Parts = results.into_iter().map(Part::Value).collect();
        let outputs = value.split_off(result.len());
        self.copy_out(&arguments.borrowed, changed, outputs, changes)?;
        Ok(value)
    }

    /// Reads the cells, moving out of those that will be written back.
    fn copy_in(
        &mut self,
        cells: &[Cell],
        changes: impl Fn(usize) -> bool,
    ) -> Flow<(Vec<ValueId>, Parts)> {
        let mut parts = Vec::new();
        for group in groups(cells) {
            let is_changed = group.clone().any(&changes);
            let cells = &cells[group];
            parts.extend(if is_changed { self.take(cells)? } else { self.read(cells)? });
        }
        Ok((parts.iter().map(Part::value).collect(), parts))
    }

    fn copy_out(
        &mut self,
        cells: &[Cell],
        mut parts: Parts,
        outputs: Parts,
        changes: impl Fn(usize) -> bool,
    ) -> Flow {
        let changed = (0..cells.len()).filter(|&index| changes(index));
        changed.zip(outputs).for_each(|(index, output)| parts[index] = output);
        let mut written = Place::new();
        for group in groups(cells).filter(|group| group.clone().any(&changes)) {
            self.write_without_notice(&cells[group.clone()], parts[group.clone()].to_vec())?;
            written.extend_from_slice(&cells[group]);
        }
        self.give_notice(&written)
    }

    /// Whether this is `Clone::clone` of a type with no hand-written `Clone` in it. Being a value,
    /// that is its own clone.
    fn is_plain_clone(&self, callee: FnId, generics: &[Ty]) -> bool {
        let function = self.program.checked.function(callee);
        matches!(function.kind, FnKind::TraitItem)
            && function.name.ends_with("clone")
            && callee == self.program.checked.lang_method("Clone", "clone")
            && !self.has_written_clone(&generics[0], &mut Vec::new())
    }

    /// `Clone::clone`, if a `ty` has it and it does more than copy.
    pub(super) fn written_clone(&self, ty: &Ty) -> Option<FnId> {
        let checked = self.program.checked;
        (self.has_written_clone(ty, &mut Vec::new()))
            .then(|| checked.lang_method("Clone", "clone"))
            .filter(|&clone| checked.resolve(clone, &[ty.clone()].into()).is_some())
    }

    fn has_written_clone(&self, ty: &Ty, seen: &mut Vec<AdtId>) -> bool {
        if let TyKind::Adt(id, _) = *ty.kind()
            && !seen.contains(&id)
        {
            seen.push(id);
            let adt = self.program.checked.adt(id);
            let mut members = adt.variants.iter().flat_map(|variant| &variant.members);
            if self.program.checked.has_written_clone(id)
                || members.any(|it| self.has_written_clone(&it.ty, seen))
            {
                return true;
            }
        }
        ty.kind().children().any(|child| self.has_written_clone(child, seen))
    }
}

/// The runs of cells that are accessed together: a nullable with its tag, and any other alone.
fn groups(cells: &[Cell]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut start = 0;
    cells.chunk_by(|first, _| first.is_derived()).map(move |group| {
        start += group.len();
        start - group.len()..start
    })
}

impl Arguments {
    fn globals(&self) -> impl Iterator<Item = GlobalId> {
        self.reached.iter().flatten().filter_map(|(root, _)| match root {
            Root::Global(global) => Some(*global),
            Root::Local(_) => None,
        })
    }

    /// Whether two of the `&mut` may name the same storage, as a closure's captures can.
    fn overlap(&self) -> bool {
        self.reached.iter().enumerate().any(|(index, first)| {
            let mut others = self.reached[..index].iter().flatten();
            others.any(|other| first.iter().any(|path| overlap(path, other)))
        })
    }
}

impl Loan {
    pub(super) fn conflict(&self, module: &Module, usages: &Usages) -> Option<Diagnostic> {
        let usage = &usages[self.callee];
        let field = super::globals::field_of_symbol(&module.globals[self.global].name).into();
        let callee = module.functions[self.callee].name.clone();
        match (usage.uses(self.global), usage.reenters) {
            (true, _) => Some(Problem::FieldInUse { field, callee }.at(self.span)),
            (_, true) => Some(Problem::FieldAcrossReentry { field, callee }.at(self.span)),
            _ => None,
        }
    }
}
