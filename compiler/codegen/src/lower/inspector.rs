//! The public fields as the inspector shows them: trees, whose leaves are heap symbols.
//!
//! A field's type is walked beside its cells, which are in the order of its layout's leaves.

use std::collections::VecDeque;

use udonc_program::{Type, Value};
use udonc_sema::{BehaviourKind, Checked, HostKind, IntTy, Presentation, Ty, TyKind};
use udonc_syntax::{SmolStr, SourceMap};

use super::Program;
use super::fields::fixed_length;
use super::globals::SEPARATOR;
use super::storage::is_required;
use super::value::Cell;
use crate::builder::Flow;
use crate::rep::Rep;

/// Each renaming of a field or of a member around a symbol multiplies its former names.
const MOST_FORMER_NAMES: usize = 64;

/// A field, or a member of a struct in one.
#[derive(Clone, Debug)]
pub struct InspectorField {
    pub name: SmolStr,
    pub presentation: Presentation,
    pub shape: InspectorShape,
}

#[derive(Clone, Debug)]
pub enum InspectorShape {
    Value(Box<InspectorValue>),
    Struct(Vec<InspectorField>),
    /// Each symbol inside has one more level of arrays, all of one length.
    Array {
        element: Box<InspectorShape>,
        length: Option<i32>,
    },
}

#[derive(Clone, Debug)]
pub struct InspectorValue {
    pub variable: InspectorVariable,
    /// Whether it is a reference that may not be empty.
    pub is_required: bool,
    /// Whether it is a `usize`, whose .NET type would also take a negative number.
    pub is_size: bool,
    /// The names and numbers of one of the user's enums.
    pub variants: Vec<(SmolStr, i32)>,
    /// The name of the handle's type, and which behaviours it takes.
    pub behaviour: Option<(SmolStr, BehaviourKind)>,
    /// The tag of an `Option`, where the program does not work it out from the reference.
    pub presence: Option<InspectorVariable>,
}

#[derive(Clone, Debug)]
pub struct InspectorVariable {
    pub symbol: SmolStr,
    /// What `#[renamed_from]` says that it was called.
    pub former_symbols: Vec<String>,
    /// The symbol's own, which for some references is a base of `value_ty`.
    pub ty: Type,
    /// The arrays that the values are in, outermost first.
    pub arrays: Vec<Type>,
    pub value_ty: Type,
}

/// The fields that the inspector shows, of a program that has been lowered without an error.
pub fn inspector_fields(checked: &Checked, sources: &SourceMap) -> Vec<InspectorField> {
    let mut program = Program::new(checked, sources);
    program.declare_fields(false).expect("they have been declared before");
    let shown = checked.behaviour().fields.iter().filter(|&&id| {
        let field = checked.field(id);
        field.is_public && !field.is_hidden
    });
    let describe = |&id| {
        let (field, cells) = (checked.field(id), program.fields[&id].clone().into_iter().collect());
        let mut walk = Walk { program: &mut program, cells, path: Vec::new() };
        walk.field(field.name.clone(), checked.field_presentation(id), &field.ty)
    };
    shown.map(describe).collect::<Flow<_>>().expect("their types have been laid out before")
}

struct Walk<'p, 'a> {
    program: &'p mut Program<'a>,
    cells: VecDeque<Cell>,
    /// The names of the field and of the members that led here, each with the present one first.
    path: Vec<Vec<SmolStr>>,
}

impl Walk<'_, '_> {
    fn field(
        &mut self,
        name: SmolStr,
        presentation: Presentation,
        ty: &Ty,
    ) -> Flow<InspectorField> {
        self.path.push([&name].into_iter().chain(&presentation.former_names).cloned().collect());
        let shape = self.shape(ty)?;
        self.path.pop();
        Ok(InspectorField { name, presentation, shape })
    }

    fn shape(&mut self, ty: &Ty) -> Flow<InspectorShape> {
        let checked = self.program.checked;
        Ok(match ty.kind() {
            _ if self.program.layout(ty)?.leaves.is_empty() => InspectorShape::Struct(Vec::new()),
            TyKind::Array(element, _) => self.array(element, fixed_length(ty))?,
            TyKind::Slice(element) => {
                let size = Ty::new(TyKind::Int(IntTy::Usize));
                let items = self.array(element, None)?;
                let parts = [
                    ("items", items),
                    ("start", self.shape(&size)?),
                    ("length", self.shape(&size)?),
                ];
                InspectorShape::Struct(Vec::from(parts.map(|(name, shape)| InspectorField {
                    name: name.into(),
                    presentation: Presentation::default(),
                    shape,
                })))
            }
            TyKind::Adt(_, generics) if self.program.is_lang(ty, "Option") => {
                let presence = self.next();
                let value =
                    InspectorValue { presence, is_required: false, ..self.value(&generics[0])? };
                InspectorShape::Value(Box::new(value))
            }
            TyKind::Adt(id, generics) if !checked.adt(*id).is_enum => {
                let adt = checked.adt(*id);
                let members = adt.variants[0].members.iter().enumerate().map(|(index, member)| {
                    let ty = checked.instantiate(&member.ty, generics);
                    self.field(member.name.clone(), checked.member_presentation(*id, index), &ty)
                });
                InspectorShape::Struct(members.collect::<Flow<_>>()?)
            }
            _ => InspectorShape::Value(Box::new(self.value(ty)?)),
        })
    }

    /// An element with no leaves has an array of `bool` that gives the length.
    fn array(&mut self, element: &Ty, length: Option<i32>) -> Flow<InspectorShape> {
        let element = match self.program.layout(element)?.leaves.is_empty() {
            true => self.shape(&Ty::new(TyKind::Bool))?,
            false => self.shape(element)?,
        };
        Ok(InspectorShape::Array { element: Box::new(element), length })
    }

    fn value(&mut self, ty: &Ty) -> Flow<InspectorValue> {
        let checked = self.program.checked;
        let variable = self.next().expect("a value has a symbol");
        let mut value = InspectorValue {
            variable,
            is_required: false,
            is_size: *ty.kind() == TyKind::Int(IntTy::Usize),
            variants: Vec::new(),
            behaviour: None,
            presence: None,
        };
        match ty.kind() {
            TyKind::Host(id) => {
                let host = checked.host_type(*id);
                value.is_required = host.kind == HostKind::Class && is_required(&host.udon);
                value.behaviour = host.behaviour.clone().map(|kind| (host.name.clone(), kind));
            }
            TyKind::Adt(id, _) => {
                let (adt, layout) = (checked.adt(*id), self.program.layout(ty)?);
                let variants = adt.variants.iter().zip(&layout.tags);
                value.variants = variants
                    .filter_map(|(variant, tag)| match tag {
                        Value::Int32(tag) => Some((variant.name.clone(), *tag)),
                        _ => None,
                    })
                    .collect();
            }
            _ => {}
        }
        Ok(value)
    }

    /// The next cell, unless it is a tag that is not kept.
    fn next(&mut self) -> Option<InspectorVariable> {
        let global = self.cells.pop_front().expect("each leaf has a cell").global()?;
        let declared = &self.program.module.globals[global];
        let (mut rep, mut arrays) = (&self.program.global_reps[global], Vec::new());
        while let Rep::Array(element) = rep {
            arrays.push(rep.ty());
            rep = element;
        }
        Some(InspectorVariable {
            symbol: declared.name.clone(),
            former_symbols: self.former_symbols(&declared.name),
            ty: declared.ty.clone(),
            arrays,
            value_ty: rep.ty(),
        })
    }

    /// A symbol is named after the start of its path, and numbered from where that stops.
    fn former_symbols(&self, symbol: &str) -> Vec<String> {
        let (mut rest, mut names) = (symbol, vec![String::new()]);
        for (depth, spellings) in self.path.iter().enumerate() {
            let separator = if depth == 0 { "" } else { SEPARATOR };
            let after =
                rest.strip_prefix(separator).and_then(|it| it.strip_prefix(spellings[0].as_str()));
            let Some(after) = after else { break };
            let longer = names.iter().flat_map(|start| {
                spellings.iter().map(move |spelling| format!("{start}{separator}{spelling}"))
            });
            (rest, names) = (after, longer.take(MOST_FORMER_NAMES).collect());
        }
        names.into_iter().skip(1).map(|start| start + rest).collect()
    }
}
