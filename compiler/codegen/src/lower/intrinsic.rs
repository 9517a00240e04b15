//! The functions of `std::intrinsics`, which says what each promises.

use udonc_ir::{HaltReason, Op, ParamMode, Terminator, ValueId};
use udonc_program::{Effects, Type, Value};
use udonc_sema::{BehaviourKind, Entry, Ty, TyKind};
use udonc_syntax::SmolStr;

use super::Lowerer;

use super::value::{Part, Parts, fixed, single};
use crate::builder::Flow;
use crate::coroutine;
use crate::errors::Problem;
use crate::layout::Leaf;
use crate::rep::Rep;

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
            "is_integral" => {
                let kind = generics[0].kind();
                flag(self, matches!(kind, TyKind::Int(_) | TyKind::Char | TyKind::Bool))
            }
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
                let frame = [(ParamMode::In, args[0][0].value())];
                let waiting =
                    self.call_extern(coroutine::RESUME, &frame, Effects::UNKNOWN, Some(&Rep::ANY));
                single(waiting[0])
            }
            "export" => {
                let TyKind::Fn(function, _) = *generics[0].kind() else {
                    unreachable!("it takes a function")
                };
                let [export, param] = [1, 2].map(|index| self.known_text(args[index][0].value()));
                let mut entry = Entry::plain(export, function);
                if !param.is_empty() {
                    entry.param_symbols.push(param);
                }
                self.program.library_entries.insert(function, entry);
                Vec::new()
            }
            "type_of" => single(self.system_type(&generics[0])?),
            "is_behaviour" | "is_foreign_behaviour" | "behaviour_name" | "behaviour_path" => {
                single(self.ask_of_behaviour(name, &generics[0]))
            }
            "enum_from_number" => self.host_enum_from(args[0][0].value(), &generics[0])?,
            _ => unreachable!("the library declares no intrinsic `{name}`"),
        })
    }

    fn ask_of_behaviour(&mut self, question: &str, ty: &Ty) -> ValueId {
        use BehaviourKind::{File, Foreign, Trait};
        let host = match ty.kind() {
            TyKind::Host(id) => Some(self.program.checked.host_type(*id)),
            _ => None,
        };
        let behaviour = host.as_ref().and_then(|host| Some((&host.name, host.behaviour.as_ref()?)));
        self.ir.literal(match (question, behaviour) {
            ("is_behaviour", _) => behaviour.is_some().into(),
            ("is_foreign_behaviour", _) => matches!(behaviour, Some((_, Foreign(_)))).into(),
            ("behaviour_path", Some((_, File { path }))) => Value::string(path.as_str()),
            ("behaviour_name", Some((_, Trait(name) | Foreign(name)) | (name, _))) => {
                Value::string(name.as_str())
            }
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
            ([Part::Value(value)], [Leaf::Slot(rep)]) => single(self.ir.with_type_of(*value, rep)),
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
}

fn array_of(element: &Ty) -> Ty {
    Ty::new(TyKind::Array(element.clone(), Ty::new(TyKind::Length(None))))
}
