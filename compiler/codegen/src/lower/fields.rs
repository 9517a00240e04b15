//! A behaviour's fields as globals: their symbols, their first values, and the references among
//! them that must not be empty.

use udonc_ir::{FuncId, Op, Visibility};
use udonc_program::{Type, Value};
use udonc_sema::{FieldId, Ty, TyKind};

use super::behaviour::BUILD_SYMBOL;
use super::globals::SEPARATOR;
use super::sequence::element_ty;
use super::signature::Callable;
use super::storage::Stored;
use super::value::{Cell, Part, Parts, Place, single};
use super::{Lowerer, Program};
use crate::builder::Flow;
use crate::errors::Problem;
use crate::evaluate::Initialiser;
use crate::host_names::synced;
use crate::layout::member_types;
use crate::rep::{Rep, component};

impl Program<'_> {
    /// Public names are taken first, since others can give way. Before them all comes the build's
    /// symbol, so that it starts VRChat's dump of the heap, which a console may cut short.
    pub(super) fn declare_fields(&mut self, is_exposed: bool) -> Flow {
        let checked = self.checked;
        let behaviour = checked.behaviour();
        if behaviour.is_behaviour || !behaviour.entries.is_empty() {
            self.describe(BUILD_SYMBOL, &behaviour.name);
        }
        let (public, private): (Vec<FieldId>, _) =
            behaviour.fields.iter().partition(|&&id| checked.field(id).is_public);
        public.into_iter().chain(private).try_for_each(|id| self.declare_field(id, is_exposed))
    }

    fn declare_field(&mut self, id: FieldId, is_exposed: bool) -> Flow {
        let field = self.checked.field(id);
        self.blame = field.span;
        let visibility = match field.is_public {
            true if !field.is_hidden => Visibility::Exported,
            _ if field.is_public || field.sync.is_some() || is_exposed => Visibility::Shared,
            _ => Visibility::Private,
        };
        let mut place = Place::new();
        for (stored, rep) in self.storage(id)?.into_iter().zip(self.reps(&field.ty)?) {
            let name = match stored {
                Stored::Symbol { name, .. } => name,
                Stored::Tag(cell) => {
                    place.push(cell);
                    continue;
                }
            };
            // Others find it by this name alone.
            if field.is_public && self.globals.contains_key(name.as_str()) {
                return Err(self.fail(Problem::TakenSymbol(name.into())));
            }
            let global = self.global(&name, &rep, visibility);
            let declared = &mut self.module.globals[global];
            if place.last() == Some(&Cell::Validity) {
                declared.initial = Value::Null;
            }
            if visibility == Visibility::Exported {
                declared.ty = never_this(rep.ty());
            }
            if let Some(interpolation) = field.sync {
                self.module.sync.push(synced(&declared.name, interpolation));
            }
            self.module.assignable.extend((field.is_public && field.is_mutable).then_some(global));
            place.push(Cell::Global(global));
        }
        self.fields.insert(id, place);
        Ok(())
    }

    pub(super) fn field_initialiser(&mut self, id: FieldId) -> Flow<Option<Initialiser>> {
        let field = self.checked.field(id);
        self.blame = field.span;
        let value = match field.initialiser.map(Callable::plain) {
            Some(callable) => {
                let signature = self.signature(&callable)?;
                self.instance((callable, Vec::new()), &signature)?.id
            }
            None if self.starts_blank(&field.ty) => return Ok(None),
            None => self.field_value(id, |lowerer| lowerer.first_value(&field.ty))?,
        };
        let initialiser = self.initialiser(id, value, self.fields[&id].clone())?;
        Ok(Some(Initialiser { is_public: field.is_public, ..initialiser }))
    }

    /// Whether zeros and empty arrays make a value of the type.
    fn starts_blank(&self, ty: &Ty) -> bool {
        match ty.kind() {
            TyKind::Array(..) => fixed_length(ty).is_none(),
            _ if self.is_lang(ty, "Option") || self.layouts.is_record(ty) => true,
            TyKind::Adt(id, _) if self.checked.adt(*id).is_enum => false,
            _ => member_types(self.checked, ty)
                .iter()
                .flatten()
                .all(|member| self.starts_blank(member)),
        }
    }

    /// Stores what `value` gives in `place`, which holds a value of the field's type.
    pub(super) fn initialiser(
        &mut self,
        id: FieldId,
        value: FuncId,
        place: Place,
    ) -> Flow<Initialiser> {
        let field = self.checked.field(id);
        let reps = self.reps(&field.ty)?;
        let store = self.procedure(&field.name, |lowerer| {
            lowerer.is_watched = false;
            let results = lowerer.ir.inst(Op::Call(value), &[], &reps);
            lowerer.write(&place, results.into_iter().map(Part::Value).collect())
        });
        let globals = place.iter().filter_map(Cell::global).collect();
        Ok(Initialiser {
            field: field.name.clone(),
            span: field.span,
            is_public: false,
            globals,
            value,
            store,
        })
    }

    /// The function that halts if the inspector has left a required reference empty.
    pub(super) fn reference_check(&mut self) -> Flow<Option<FuncId>> {
        let mut required = Vec::new();
        for &id in &self.checked.behaviour().fields {
            let field = self.checked.field(id);
            if !field.is_public || field.is_hidden {
                continue;
            }
            for (stored, cell) in self.storage(id)?.into_iter().zip(&self.fields[&id]) {
                if let Stored::Symbol { name, is_required: true } = stored {
                    required.push((name.replace(SEPARATOR, "."), cell.clone(), field.span));
                }
            }
        }
        Ok((!required.is_empty()).then(|| {
            self.procedure("field initialisers", |lowerer| {
                required.iter().try_for_each(|(name, cell, span)| {
                    lowerer.attribute_to(*span);
                    lowerer.require_reference(name, cell)
                })
            })
        }))
    }
}

impl Lowerer<'_, '_> {
    /// What a field with no initialiser holds: an enum's first variant, and an array of its length.
    fn first_value(&mut self, ty: &Ty) -> Flow<Parts> {
        if self.program.starts_blank(ty) {
            let reps = self.reps(ty)?;
            let empty = |rep: &Rep| Part::Value(self.ir.constant(rep, rep.empty()));
            return Ok(reps.iter().map(empty).collect());
        }
        if let Some(length) = fixed_length(ty) {
            let (item, count) = (self.first_value(&element_ty(ty))?, self.ir.literal(length));
            return self.repeat(ty, &item, count);
        }
        let members = member_types(self.program.checked, ty).into_iter().next().unwrap_or_default();
        let members = members.iter().map(|member| self.first_value(member)).collect::<Flow<_>>()?;
        self.construct(ty, 0, members)
    }

    fn require_reference(&mut self, name: &str, cell: &Cell) -> Flow {
        let value = self.read_value(cell)?;
        let (function, rep) = match self.ir.is_managed(value) {
            true => ("require_references", Rep::ANY.array_of()),
            false => ("require_reference", Rep::ANY),
        };
        let args = [self.ir.retype(value, &rep), self.ir.literal(Value::string(name))];
        self.call_lang(function, &[], args.map(single).into()).map(drop)
    }
}

pub(super) fn fixed_length(ty: &Ty) -> Option<i32> {
    let TyKind::Array(_, length) = ty.kind() else { return None };
    let TyKind::Length(length) = length.kind() else { return None };
    length.map(|length| length as i32)
}

/// VRChat fills an empty public variable of three types with the behaviour's own object. One that is
/// declared as their base stays empty.
fn never_this(ty: Type) -> Type {
    match ty.full_name().as_str() {
        "UnityEngine.GameObject" => Type::unity_object(),
        "UnityEngine.Transform" | "VRC.Udon.UdonBehaviour" => component(),
        _ => ty,
    }
}
