//! The functions of `std::intrinsics`, which says what each promises.

use udonc_ir::{BinaryOp, Bounds, HaltReason, Op, Pass, Terminator, ValueId};
use udonc_program::{Effects, Failure, Reach, Type, Value};
use udonc_sema::{BehaviourKind, Entry, Ty, TyKind};
use udonc_syntax::SmolStr;

use super::Lowerer;
use super::sequence::Slice;
use super::value::{Cell, Part, Parts, fixed, single};
use crate::builder::Flow;
use crate::coroutine;
use crate::errors::Problem;
use crate::layout::Leaf;
use crate::rep::Rep;

/// An array method that is given indexes in range.
const IN_RANGE: Effects = Effects { reach: Reach::Pure, failure: Failure::Guarded };

impl Lowerer<'_, '_> {
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        generics: &[Ty],
        mut args: Vec<Parts>,
    ) -> Flow<Parts> {
        if let Some(name) = name.strip_prefix("slice_") {
            return self.slice_intrinsic(name, &generics[0], &args);
        }
        let flag = |this: &mut Self, holds: bool| single(this.ir.literal(holds));
        Ok(match name {
            "array_new" => self.repeat(&array_of(&generics[0]), &[], args[0][0].value())?,
            "array_empty" => self.placeholder_of(&array_of(&generics[0]))?,
            "placeholder" => self.placeholder_of(&generics[0])?,
            "host_default" => {
                let rep = self.reps(&generics[0])?.remove(0);
                single(self.ir.literal(Value::default_of(&rep.ty())))
            }
            "url" => match self.ir.known(args[0][0].value()).cloned() {
                Some(Value::String(text)) => single(self.ir.literal(Value::Url(text))),
                _ => return Err(self.fail(Problem::VariableUrl)),
            },
            "array_retype" => args.remove(0),
            "transmute" => self.transmute(args.remove(0), &generics[1])?,
            "length_of" => {
                let TyKind::Length(length) = generics[0].kind() else {
                    unreachable!("it takes a length")
                };
                single(self.ir.literal(length.unwrap_or(0) as i32))
            }
            "is_flat" => {
                let is_managed = |leaf: &Leaf| matches!(leaf, Leaf::Slot(rep) if rep.is_managed());
                let is_flat = !self.layout(&generics[0])?.leaves.iter().any(is_managed);
                flag(self, is_flat)
            }
            "is_integral" => flag(
                self,
                matches!(generics[0].kind(), TyKind::Int(_) | TyKind::Char | TyKind::Bool),
            ),
            "has_written_clone" => flag(self, self.written_clone(&generics[0]).is_some()),
            "clone_of" => match self.written_clone(&generics[0]) {
                Some(clone) => self.call(clone, generics.into(), args)?,
                None => args.remove(0),
            },
            "is_same" => flag(self, generics[0] == generics[1]),
            "cast" => single(self.cast(args.remove(0), &generics[0], &generics[1])?),
            "convert" => {
                let to = generics[1].scalar_type().expect("it converts scalars");
                single(self.convert(args[0][0].value(), &to))
            }
            "discriminant" => single(self.discriminant(args.remove(0), &generics[0])?),
            "replace" => {
                let place = self.deref(&args[0])?;
                self.require_replaceable(&generics[0], &place)?;
                let old = self.take(&place)?;
                self.write(&place, args.remove(1))?;
                old
            }
            "swap" => {
                let (a, b) = (self.deref(&args[0])?, self.deref(&args[1])?);
                self.require_replaceable(&generics[0], &a)?;
                self.require_replaceable(&generics[0], &b)?;
                let (old_a, old_b) = (self.take(&a)?, self.take(&b)?);
                self.write(&a, old_b)?;
                self.write(&b, old_a)?;
                Vec::new()
            }
            "black_box" => args.remove(0).into_iter().map(|part| self.opaque(part)).collect(),
            "caller_location" => single(self.caller_location()),
            "halt" => return Err(self.halt(HaltReason::Panic)),
            "unreachable" => return Err(self.ir.terminate(Terminator::Unreachable)),
            _ => self.behaviour_intrinsic(name, generics, args)?,
        })
    }

    fn behaviour_intrinsic(
        &mut self,
        name: &str,
        generics: &[Ty],
        mut args: Vec<Parts>,
    ) -> Flow<Parts> {
        Ok(match name {
            "state" => vec![Part::reference(self.state(&generics[0])?)],
            "this_behaviour" => self.this().and_then(|this| self.read(&[this]))?,
            "is_same_value" => self.is_same(args.remove(0), args.remove(0), &generics[0])?,
            "own" => args.remove(0).into_iter().map(|it| self.owned(it)).collect::<Flow<_>>()?,
            "suspend" => {
                self.call_extern(coroutine::SUSPEND, &[], Effects::UNKNOWN, None);
                Vec::new()
            }
            "resume" => {
                let frame = [(Pass::In, args[0][0].value())];
                single(
                    self.call_extern(coroutine::RESUME, &frame, Effects::UNKNOWN, Some(&Rep::ANY))
                        [0],
                )
            }
            "export" => {
                let TyKind::Fn(function, _) = *generics[0].kind() else {
                    unreachable!("it takes a function")
                };
                let [export, param] = [1, 2].map(|index| self.known_text(args[index][0].value()));
                let param_symbols = Vec::from_iter(Some(param).filter(|param| !param.is_empty()));
                self.program
                    .library_entries
                    .insert(function, Entry { param_symbols, ..Entry::plain(export, function) });
                Vec::new()
            }
            "type_of" => {
                let rep = self.host_rep(&generics[0])?;
                single(self.ir.literal(Value::Type(rep.map_or(Type::Object, |rep| rep.ty()))))
            }
            "is_behaviour" | "is_foreign_behaviour" | "behaviour_name" | "behaviour_path" => {
                single(self.ask_of_behaviour(name, &generics[0]))
            }
            "enum_from_number" => self.host_enum_from(args[0][0].value(), &generics[0])?,
            _ => unreachable!("the library declares no intrinsic `{name}`"),
        })
    }

    fn ask_of_behaviour(&mut self, question: &str, ty: &Ty) -> ValueId {
        let host = if let TyKind::Host(id) = ty.kind() {
            Some(self.program.checked.host_type(*id))
        } else {
            None
        };
        let kind = host.as_ref().and_then(|host| Some((&host.name, host.behaviour.as_ref()?)));
        self.ir.literal(match (question, kind) {
            ("is_behaviour", _) => kind.is_some().into(),
            ("is_foreign_behaviour", _) => {
                matches!(kind, Some((_, BehaviourKind::Foreign(_)))).into()
            }
            ("behaviour_path", Some((_, BehaviourKind::File { path }))) => {
                Value::string(path.as_str())
            }
            (
                "behaviour_name",
                Some((_, BehaviourKind::Trait(name) | BehaviourKind::Foreign(name)) | (name, _)),
            ) => Value::string(name.as_str()),
            _ => Value::string(""),
        })
    }

    fn known_text(&self, value: ValueId) -> SmolStr {
        let Some(Value::String(text)) = self.ir.known(value) else {
            unreachable!("it is a literal")
        };
        text.to_string().into()
    }

    fn owned(&mut self, part: Part) -> Flow<Part> {
        match part {
            Part::Value(value) => Ok(Part::Value(self.ir.own(value))),
            Part::Reference(_) => Err(self.fail(Problem::TaskReference)),
        }
    }

    /// Between host types, and out of `Any`, the slot's static type changes.
    fn transmute(&mut self, value: Parts, to: &Ty) -> Flow<Parts> {
        Ok(match (&value[..], &self.layout(to)?.leaves[..]) {
            ([Part::Value(value)], [Leaf::Slot(rep)]) if self.ir.ty(*value) != rep.ty() => {
                single(self.ir.retype(*value, rep))
            }
            _ => value,
        })
    }

    fn placeholder_of(&mut self, ty: &Ty) -> Flow<Parts> {
        let layout = self.layout(ty)?;
        Ok(self.placeholder(&layout.leaves))
    }

    fn opaque(&mut self, part: Part) -> Part {
        match part {
            Part::Value(value) if !self.ir.is_undefined(value) => {
                Part::Value(self.ir.unary(Op::Opaque, value))
            }
            _ => part,
        }
    }

    fn discriminant(&mut self, value: Parts, ty: &Ty) -> Flow<ValueId> {
        let (contents, layout) = self.open(&fixed(value), ty)?;
        if layout.tags.is_empty() {
            return Ok(self.ir.literal(0));
        }
        let tag = self.tag(&contents)?;
        Ok(self.convert(tag, &Type::Int32))
    }

    /// An argument that is a slice, or a `&mut` to one.
    fn slice_argument(&mut self, arg: &[Part]) -> Flow<Slice> {
        let place =
            if let [Part::Reference(_)] = arg { self.deref(arg)? } else { fixed(arg.to_vec()) };
        self.slice(&place)
    }

    fn slice_intrinsic(&mut self, name: &str, element: &Ty, args: &[Parts]) -> Flow<Parts> {
        let slice = self.slice_argument(&args[0])?;
        let number = |index: usize| args[index][0].value();
        match name {
            "len" => return Ok(single(self.len_of(&slice))),
            "get" => {
                return self
                    .known_element(&slice, element, number(1))
                    .and_then(|it| self.read(&it));
            }
            "get_mut" => {
                return Ok(vec![Part::reference(self.known_element(
                    &slice,
                    element,
                    number(1),
                )?)]);
            }
            "window" => {
                let window = self.window(slice, number(1), number(2));
                return self.read(&window);
            }
            "window_mut" => {
                return Ok(vec![Part::reference(self.window(slice, number(1), number(2)))]);
            }
            "take" => return self.take_element(&slice, element, number(1)),
            "index_of" => return self.index_of(&slice, number(1)).map(single),
            "swap" => self.swap_elements(&slice, [number(1), number(2)])?,
            "copy" => {
                let to = self.slice_argument(&args[1])?;
                self.copy_elements(&slice, &to, number(2))?;
            }
            "shift" => {
                let [from, to] =
                    [1, 2].map(|index| self.ir.binary(BinaryOp::Add, slice.start, number(index)));
                self.change_each(&slice.arrays, |this, array| {
                    this.ir.effect(Op::ArrayCopy, &[array, from, array, to, number(3)]);
                })?;
            }
            "forget" => {
                let start = self.ir.binary(BinaryOp::Add, slice.start, number(1));
                let nested = self.nested_arrays(&slice, element)?;
                self.array_method("Clear", &nested, start, number(2))?;
            }
            "reverse" => self.array_method("Reverse", &slice.arrays, slice.start, slice.len)?,
            "sort" => self.array_method("Sort", &slice.arrays, slice.start, slice.len)?,
            _ => unreachable!("the library declares no intrinsic `slice_{name}`"),
        }
        Ok(Vec::new())
    }

    fn change_each(&mut self, arrays: &[Cell], mut change: impl FnMut(&mut Self, ValueId)) -> Flow {
        for array in arrays {
            self.change(array, &mut |this, array| {
                change(this, array);
                Ok(Vec::new())
            })?;
        }
        self.give_notice(arrays)
    }

    fn array_method(
        &mut self,
        name: &str,
        arrays: &[Cell],
        start: ValueId,
        count: ValueId,
    ) -> Flow {
        let signature =
            format!("SystemArray.__{name}__SystemArray_SystemInt32_SystemInt32__SystemVoid");
        self.change_each(arrays, |this, array| {
            let args = [(Pass::Filled, array), (Pass::In, start), (Pass::In, count)];
            this.call_extern(&signature, &args, IN_RANGE, None);
        })
    }

    /// The slice's arrays that hold arrays or records.
    fn nested_arrays(&mut self, slice: &Slice, element: &Ty) -> Flow<Vec<Cell>> {
        let arrays = slice.arrays.iter().zip(self.reps(element)?);
        Ok(arrays.filter(|(_, rep)| rep.is_managed()).map(|(array, _)| array.clone()).collect())
    }

    fn take_element(&mut self, slice: &Slice, element: &Ty, index: ValueId) -> Flow<Parts> {
        let place = self.known_element(slice, element, index)?;
        let value = self.take(&place)?;
        let index = self.ir.binary(BinaryOp::Add, slice.start, index);
        let null = self.ir.constant(&Rep::plain(Type::Object), Value::Null);
        let nested = self.nested_arrays(slice, element)?;
        self.change_each(&nested, |this, array| this.ir.set(array, index, null, Bounds::Known))?;
        Ok(value)
    }

    fn swap_elements(&mut self, slice: &Slice, indexes: [ValueId; 2]) -> Flow {
        let [a, b] = indexes.map(|index| self.ir.binary(BinaryOp::Add, slice.start, index));
        self.change_each(&slice.arrays, |this, array| {
            let [at_a, at_b] = [a, b].map(|index| this.ir.get_raw(array, index, Bounds::Checked));
            this.ir.set(array, a, at_b, Bounds::Known);
            this.ir.set(array, b, at_a, Bounds::Known);
        })
    }

    fn copy_elements(&mut self, from: &Slice, to: &Slice, at: ValueId) -> Flow {
        let at = self.ir.binary(BinaryOp::Add, to.start, at);
        let sources = self.read(&from.arrays)?;
        for (source, target) in self.as_held_in(&to.arrays, sources)?.iter().zip(&to.arrays) {
            let mut source = source.value();
            if self.ir.rep(source).element().is_managed() {
                source = self.ir.own(source);
            }
            self.change_each(std::slice::from_ref(target), |this, target| {
                this.ir.effect(Op::ArrayCopy, &[source, from.start, target, at, from.len]);
            })?;
        }
        Ok(())
    }

    fn index_of(&mut self, slice: &Slice, item: ValueId) -> Flow<ValueId> {
        let signature =
            "SystemArray.__IndexOf__SystemArray_SystemObject_SystemInt32_SystemInt32__SystemInt32";
        let array = self.read_value(&slice.arrays[0])?;
        let args = [array, item, slice.start, slice.len].map(|value| (Pass::In, value));
        let found = self.call_extern(signature, &args, IN_RANGE, Some(&Rep::INT))[0];
        let is_offset = !self.ir.is_zero(slice.start);
        Ok(if is_offset { self.ir.binary(BinaryOp::Sub, found, slice.start) } else { found })
    }
}

fn array_of(element: &Ty) -> Ty {
    Ty::new(TyKind::Array(element.clone(), Ty::new(TyKind::Length(None))))
}
