//! Calls to the host, which holds every value in one slot, and the way of values there and back.

use udonc_ir::{Extern, Op, ParamMode, ValueId, Values};
use udonc_program::{Effects, Reach, Type, Value};
use udonc_sema::typed::{ExprId, ExprKind};
use udonc_sema::{FnId, FnKind, Function, HostFunction, HostKind, Ty, TyKind};

use super::Lowerer;
use super::value::{Part, Parts, Place, fixed, single};
use crate::builder::Flow;
use crate::layout::Leaf;
use crate::rep::Rep;

/// A `&mut` argument, with the slot's value that stands for it during the call.
struct Borrowed {
    place: Place,
    ty: Ty,
    mode: ParamMode,
    value: ValueId,
}

impl Lowerer<'_, '_> {
    /// An argument with its own type, so that the host is handed an array itself and not a copy.
    /// It may keep an `Any`, or the rows of an array, and so gets those as its own.
    pub(super) fn host_argument(&mut self, mut arg: ExprId) -> Flow<(Parts, Ty)> {
        let may_be_kept = self.layout(&self.ty(arg))?.leaves == [Leaf::Slot(Rep::ANY)];
        while let ExprKind::Upcast(inner) = self.frame().body.exprs[arg].kind {
            arg = inner;
        }
        let mut ty = self.ty(arg);
        if let ExprKind::Borrow(place) = self.frame().body.exprs[arg].kind
            && let ExprKind::Upcast(array) = self.frame().body.exprs[place].kind
        {
            ty = Ty::new(TyKind::Mut(self.ty(array)));
        }
        if let ExprKind::Borrow(place) = self.frame().body.exprs[arg].kind
            && let ExprKind::AsSlice(array) = self.frame().body.exprs[place].kind
            && let TyKind::Array(..) = self.ty(array).kind()
        {
            let reference = Part::reference(self.borrow(array)?);
            return Ok((vec![reference], Ty::new(TyKind::Mut(self.ty(array)))));
        }
        let mut value = self.expr(arg)?;
        let is_nested = |it: &Ty| matches!(it.kind(), TyKind::Array(..));
        if matches!(ty.kind(), TyKind::Array(element, _) if may_be_kept || is_nested(element)) {
            value = value.iter().map(|part| Part::Value(self.sent(part.value()))).collect();
        }
        Ok((value, ty))
    }

    pub(super) fn call_host(
        &mut self,
        function: &Function,
        generics: &[Ty],
        args: Vec<(Parts, Ty)>,
    ) -> Flow<Parts> {
        let host = host_of(function);
        let (mut passed, mut borrowed) = (Vec::new(), Vec::new());
        for (arg, ty) in args {
            if let TyKind::Mut(pointee) = ty.kind() {
                let lent = self.lend_to_host(&arg, pointee)?;
                passed.push((lent.mode, lent.value));
                borrowed.push(lent);
            } else {
                let is_restored = host.writes_instance && passed.is_empty();
                let mode = if is_restored { ParamMode::Restored } else { ParamMode::In };
                passed.push((mode, self.give_to_host(arg, &ty)?));
            }
        }
        if host.takes_type {
            let ty = generics.last().expect("the function is generic");
            passed.push((ParamMode::In, self.system_type(ty)?));
        }
        let result = self.program.checked.instantiate(&function.result, generics);
        let rep = self.host_rep(&result)?;
        // `Player::get_players` gives back the very array that it has filled.
        let is_filling = passed.iter().any(|(mode, _)| *mode == ParamMode::Filled);
        let shared = rep.clone().filter(|rep| is_filling && rep.is_managed());
        let rep = shared.as_ref().map(|rep| Rep::plain(rep.ty())).or(rep);
        let mut results =
            self.call_extern(&host.signature, &passed, host.effects, rep.as_ref()).into_iter();
        for mut lent in borrowed {
            if lent.mode == ParamMode::InOut {
                lent.value = results.next().expect("each `InOut` has a result");
            }
            self.write_back(lent)?;
        }
        let Some(mut value) = results.next() else { return Ok(Vec::new()) };
        if let Some(rep) = shared {
            let foreign = self.ir.retype(value, &rep);
            value = self.ir.own(foreign);
        }
        self.take_from_host(value, &result)
    }

    fn lend_to_host(&mut self, reference: &[Part], ty: &Ty) -> Flow<Borrowed> {
        let place = self.deref(reference)?;
        let (value, mode) = match ty.kind() {
            TyKind::Slice(_) => (self.read(&place)?, ParamMode::Filled),
            TyKind::Array(..) => (self.take(&place)?, ParamMode::Filled),
            _ => (self.take(&place)?, ParamMode::InOut),
        };
        let value = self.give_to_host(value, ty)?;
        let value = self.ir.own(value);
        if mode == ParamMode::Filled {
            self.program.note_changed(&self.ir.rep(value));
        }
        Ok(Borrowed { place, ty: ty.clone(), mode, value })
    }

    fn write_back(&mut self, Borrowed { place, ty, value, .. }: Borrowed) -> Flow {
        let value = self.take_from_host(value, &ty)?;
        let TyKind::Slice(element) = ty.kind() else { return self.write(&place, value) };
        // The host has filled a copy, as it takes whole arrays alone.
        let args = [value, vec![Part::reference(place)], single(self.ir.literal(0))];
        self.slice_intrinsic("copy", element, &args).map(drop)
    }

    /// The `System.Type` that the host holds a `ty` as.
    pub(super) fn system_type(&mut self, ty: &Ty) -> Flow<ValueId> {
        let ty = self.host_rep(ty)?.map_or(Type::Object, |rep| rep.ty());
        Ok(self.ir.literal(Value::Type(ty)))
    }

    pub(super) fn get_property(&mut self, getter: FnId, instance: ValueId) -> Flow<ValueId> {
        let function = self.program.checked.function(getter);
        let host = host_of(&function);
        let rep = self.host_rep(&function.result)?.expect("a property has a value");
        let mode = if host.writes_instance { ParamMode::Restored } else { ParamMode::In };
        let mut get = |rep: &Rep| {
            self.call_extern(&host.signature, &[(mode, instance)], host.effects, Some(rep))[0]
        };
        if !(rep.is_managed() && shares_arrays(host)) {
            return Ok(get(&rep));
        }
        // An array that gets its type from a `Retype` is taken to be someone else's.
        let array = get(&Rep::plain(rep.ty()));
        Ok(self.ir.retype(array, &rep))
    }

    /// Gives the changed instance, if it is a struct.
    pub(super) fn set_property(
        &mut self,
        setter: FnId,
        instance: ValueId,
        value: ValueId,
    ) -> Flow<Option<ValueId>> {
        let function = self.program.checked.function(setter);
        let is_struct = matches!(function.params[0].ty.kind(), TyKind::Mut(_))
            || self.program.host_kind(&function.params[0].ty) == Some(HostKind::Struct);
        let host = host_of(&function);
        let value = if shares_arrays(host) { self.ir.own(value) } else { value };
        let args = [
            (if is_struct { ParamMode::InOut } else { ParamMode::In }, instance),
            (ParamMode::In, value),
        ];
        Ok(self.call_extern(&host.signature, &args, host.effects, None).first().copied())
    }

    pub(super) fn call_extern(
        &mut self,
        signature: &str,
        args: &[(ParamMode, ValueId)],
        effects: Effects,
        result: Option<&Rep>,
    ) -> Values {
        let (params, values): (Vec<_>, Vec<_>) = args.iter().copied().unzip();
        let declaration = Extern { signature: signature.into(), params, effects };
        let id = self.program.module.intern_extern(declaration);
        self.reenters |= effects.reach == Reach::Reenters;
        let replaced = args.iter().filter(|(mode, _)| *mode == ParamMode::InOut);
        let reps: Vec<_> =
            replaced.map(|&(_, value)| self.ir.rep(value)).chain(result.cloned()).collect();
        self.ir.inst(Op::Extern(id), &values, &reps)
    }

    pub(super) fn pure_extern(
        &mut self,
        signature: &str,
        args: &[ValueId],
        result: &Rep,
    ) -> ValueId {
        let args: Vec<_> = args.iter().map(|&value| (ParamMode::In, value)).collect();
        self.call_extern(signature, &args, Effects::PURE, Some(result))[0]
    }

    /// The slot in which the host holds this type, unless it is `()`.
    pub(super) fn host_rep(&mut self, ty: &Ty) -> Flow<Option<Rep>> {
        Ok(self.reps(ty)?.into_iter().nth(usize::from(self.has_tag(ty))))
    }

    /// Whether its first leaf tells of null: it is an `Option`, or a sequence of them.
    pub(super) fn has_tag(&self, ty: &Ty) -> bool {
        let item =
            if let TyKind::Array(item, _) | TyKind::Slice(item) = ty.kind() { item } else { ty };
        self.program.is_lang(item, "Option")
    }

    pub(super) fn give_to_host(&mut self, value: Parts, ty: &Ty) -> Flow<ValueId> {
        if self.program.is_lang(ty, "Option") {
            return self.nullable(value[0].value(), value[1].value());
        }
        let value = match ty.kind() {
            TyKind::Slice(element)
                if !self.whole_lengths.contains(&value[value.len() - 1].value()) =>
            {
                self.call_lang("slice_to_array", std::slice::from_ref(element), vec![value])?
            }
            _ => value,
        };
        Ok(match self.has_tag(ty) {
            true => self.nullables(value[0].value(), value[1].value()),
            false => value[0].value(),
        })
    }

    pub(super) fn take_from_host(&mut self, value: ValueId, ty: &Ty) -> Flow<Parts> {
        if self.program.is_lang(ty, "Option") {
            return self.option_of(value);
        }
        let parts = if self.has_tag(ty) { self.options_of(value)? } else { single(value) };
        match ty.kind() {
            TyKind::Slice(_) => self.whole(fixed(parts)).and_then(|slice| self.read(&slice)),
            _ => Ok(parts),
        }
    }
}

fn host_of(function: &Function) -> &HostFunction {
    match &function.kind {
        FnKind::Host(host) => host,
        _ => unreachable!("the function is the host's"),
    }
}

/// Unity's properties copy an array on its way in or out. VRChat's are mostly plain fields.
fn shares_arrays(accessor: &HostFunction) -> bool {
    accessor.signature.starts_with("VRC")
}
