//! Types as people write them.

use crate::db::{Db, Owner, TraitRef};
use crate::solve::{Table, VarKind};
use crate::ty::{Ty, TyKind};

/// How deep a message goes into a type.
const MAX_DEPTH: u32 = 5;

#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub(crate) db: &'a Db,
    /// Whose generic parameters the types mention.
    pub(crate) owner: Option<Owner>,
    pub(crate) table: Option<&'a Table>,
}

impl Db {
    pub(crate) fn printer(&self, owner: Owner) -> Printer<'_> {
        Printer { db: self, owner: Some(owner), table: None }
    }

    /// A type that mentions no generic parameter.
    pub(crate) fn display(&self, ty: &Ty) -> String {
        Printer { db: self, owner: None, table: None }.ty(ty)
    }
}

impl Printer<'_> {
    pub(crate) fn ty(&self, ty: &Ty) -> String {
        self.nested(ty, 0)
    }

    /// The trait with its arguments, less `Self`.
    pub(crate) fn bound(&self, bound: &TraitRef) -> String {
        let name = &self.db[bound.id].decl.name;
        match (self.db.library_trait_name(bound.id), &bound.args[..]) {
            ("Fn", [_, params]) => format!("Fn{}", self.params(params)),
            (library, [own, other]) if !library.is_empty() && self.ty(own) == self.ty(other) => {
                name.to_string()
            }
            (_, args) => self.applied(name, &args[1..], 0),
        }
    }

    /// A tuple of parameters, which needs no comma after a lone one.
    pub(crate) fn params(&self, tuple: &Ty) -> String {
        self.ty(tuple).replace(",)", ")")
    }

    pub(crate) fn list(&self, types: &[Ty]) -> String {
        self.joined(types, 0)
    }

    fn joined(&self, types: &[Ty], depth: u32) -> String {
        types.iter().map(|ty| self.nested(ty, depth)).collect::<Vec<_>>().join(", ")
    }

    fn applied(&self, name: &str, args: &[Ty], depth: u32) -> String {
        if args.is_empty() {
            name.to_owned()
        } else {
            format!("{name}<{}>", self.joined(args, depth))
        }
    }

    fn nested(&self, ty: &Ty, depth: u32) -> String {
        if depth > MAX_DEPTH {
            return "…".to_owned();
        }
        let (db, depth) = (self.db, depth + 1);
        let ty = self.table.map_or_else(|| ty.clone(), |table| table.shallow(ty));
        match ty.kind() {
            TyKind::Bool => "bool".to_owned(),
            TyKind::Char => "char".to_owned(),
            TyKind::Int(int) => int.keyword().to_owned(),
            TyKind::Float(float) => float.keyword().to_owned(),
            TyKind::String => "String".to_owned(),
            TyKind::Never => "!".to_owned(),
            TyKind::Tuple(items) if items.len() == 1 => format!("({},)", self.joined(items, depth)),
            TyKind::Tuple(items) => format!("({})", self.joined(items, depth)),
            TyKind::Adt(id, args) => self.applied(&db[*id].decl.name, args, depth),
            TyKind::Array(element, length) => match self.nested(length, 0).as_str() {
                "" => format!("[{}]", self.nested(element, depth)),
                length => format!("[{}; {length}]", self.nested(element, depth)),
            },
            TyKind::Length(length) => length.map(|length| length.to_string()).unwrap_or_default(),
            TyKind::Slice(element) => format!("&[{}]", self.nested(element, depth)),
            TyKind::Mut(target) => {
                let target = self.nested(target, depth);
                format!("&mut {}", if target.starts_with("&[") { &target[1..] } else { &target })
            }
            TyKind::Host(id) => db[*id].decl.name.to_string(),
            TyKind::Fn(id, _) => format!("fn {}", db[*id].decl.name),
            TyKind::Closure(..) => "{closure}".to_owned(),
            TyKind::Param(index) => {
                let name =
                    self.owner.and_then(|owner| db.generics(owner).names.get(*index as usize));
                name.map_or("_", |name| name.as_str()).to_owned()
            }
            TyKind::Projection(id, args) => {
                format!("{}::{}", self.nested(&args[0], depth), db[*id].decl.name)
            }
            TyKind::Opaque(id, _) => {
                let first = db.opaque_bounds(*id).first();
                format!("impl {}", first.map_or("Sized", |bound| &db[bound.trait_ref.id].decl.name))
            }
            TyKind::Infer(_) => match self.table.and_then(|table| table.var_kind(&ty)) {
                Some(VarKind::Int) => "{integer}".to_owned(),
                Some(VarKind::Float) => "{float}".to_owned(),
                _ => "_".to_owned(),
            },
            TyKind::Error => "_".to_owned(),
        }
    }
}
