//! The symbols that hold a field, as both its own behaviour and others must work them out.

use udonc_program::Type;
use udonc_sema::{AdtId, FieldId, HostKind, Ty, TyKind};

use super::Program;
use super::globals::SEPARATOR;
use super::value::Cell;
use crate::builder::Flow;

/// How one leaf of a field is kept.
pub(super) enum Stored {
    Symbol {
        name: String,
        /// Whether it is a reference that the inspector may not leave empty.
        is_required: bool,
    },
    /// Not at all: it says whether the next leaf holds a valid reference.
    Tag(Cell),
}

struct Namer<'p, 'a> {
    program: &'p mut Program<'a>,
    /// Null may not reach other players as null, so a synced `Option` keeps its tag.
    is_synced: bool,
}

impl Program<'_> {
    /// One for each leaf of the field's type.
    pub(super) fn storage(&mut self, id: FieldId) -> Flow<Vec<Stored>> {
        let field = self.checked.field(id);
        // This refuses a type that is too large to walk.
        self.layout(&field.ty)?;
        Namer { program: self, is_synced: field.sync.is_some() }.value(&field.name, &field.ty)
    }
}

impl Namer<'_, '_> {
    fn value(&mut self, name: &str, ty: &Ty) -> Flow<Vec<Stored>> {
        let program = &mut *self.program;
        let symbol = |is_required| Stored::Symbol { name: name.to_owned(), is_required };
        let is_class = |ty: &Ty| program.host_kind(ty) == Some(HostKind::Class);
        match ty.kind() {
            TyKind::Host(id) if is_class(ty) => {
                Ok(vec![symbol(is_required(&program.checked.host_type(*id).udon))])
            }
            TyKind::Adt(_, payload)
                if program.is_lang(ty, "Option") && is_class(&payload[0]) && !self.is_synced =>
            {
                Ok(vec![Stored::Tag(Cell::Validity), symbol(false)])
            }
            TyKind::Adt(id, generics)
                if !program.checked.adt(*id).is_enum && !program.layouts.is_record(ty) =>
            {
                self.members(name, *id, generics)
            }
            TyKind::Array(element, _) => self.array(name, ty, element),
            _ => self.numbered(name, ty),
        }
    }

    /// A struct's leaves are named after its members, so that the inspector keeps their values when
    /// others are added.
    fn members(&mut self, name: &str, id: AdtId, generics: &[Ty]) -> Flow<Vec<Stored>> {
        let checked = self.program.checked;
        let is_vec = id == checked.lang_adt("Vec");
        let mut stored = Vec::new();
        for member in &checked.adt(id).variants[0].members {
            let ty = checked.instantiate(&member.ty, generics);
            let name = format!("{name}{SEPARATOR}{}", member.name);
            stored.extend(if is_vec { self.numbered(&name, &ty) } else { self.value(&name, &ty) }?);
        }
        Ok(stored)
    }

    /// Its arrays are named as one element's leaves would be, unless those are arrays too.
    fn array(&mut self, name: &str, ty: &Ty, element: &Ty) -> Flow<Vec<Stored>> {
        let mut stored = self.value(name, element)?;
        let is_nested = matches!(element.kind(), TyKind::Array(..))
            || stored.iter().any(|it| matches!(it, Stored::Tag(Cell::Validities)));
        if is_nested || stored.is_empty() {
            return self.numbered(name, ty);
        }
        for tag in stored.iter_mut().filter(|it| matches!(it, Stored::Tag(_))) {
            *tag = Stored::Tag(Cell::Validities);
        }
        Ok(stored)
    }

    fn numbered(&mut self, name: &str, ty: &Ty) -> Flow<Vec<Stored>> {
        let symbol = |name| Stored::Symbol { name, is_required: false };
        Ok(match self.program.layout(ty)?.leaves.len() {
            1 => vec![symbol(name.to_owned())],
            leaves => (0..leaves).map(|leaf| symbol(format!("{name}{SEPARATOR}{leaf}"))).collect(),
        })
    }
}

/// Whether a reference of this class must be filled in. A `Url` starts as an empty address.
pub(super) fn is_required(class: &Type) -> bool {
    *class != Type::vrc_url() && *class != Type::Object
}
