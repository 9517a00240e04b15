//! What a symbol is, where it is declared, and what its comments say.

use udonc_syntax::Span;
use udonc_syntax::ast::{self, Attrs, ItemKind, Meta};

use super::{Analysis, Referent, Signature, Symbol};
use crate::db::{Decl, Handle, Origin, Owner, Res, item_name};
use crate::items::{FnId, HostKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    Module,
    Struct,
    Enum,
    Variant,
    Trait,
    /// A host's class, or a behaviour.
    Class,
    /// An alias, an associated type or a built-in type.
    Type,
    TypeParameter,
    Function,
    Method,
    Event,
    Constant,
    /// Of a struct, or of a behaviour.
    Field,
    /// Of a host's type.
    Property,
    Local,
}

/// What knows a symbol's name, apart from the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    None,
    /// Scenes store a value under it.
    Inspector,
    /// UI events and other programs call it by name.
    Entry,
    /// It is the name of a file.
    File,
    /// VRChat, or another compiler's program, has chosen it.
    Foreign,
}

pub struct Description {
    /// The type, trait or module that it is in.
    pub container: Option<String>,
    pub signature: Signature,
    /// Markdown.
    pub docs: String,
    /// What Unity's or VRChat's manual calls it.
    pub unity_name: Option<String>,
}

impl Analysis {
    pub fn kind(&self, symbol: Symbol) -> SymbolKind {
        let db = self.db();
        match symbol.0 {
            Referent::Local(_) | Referent::This(_) => SymbolKind::Local,
            Referent::TypeParam(_) => SymbolKind::TypeParameter,
            Referent::Member(..) | Referent::Item(Res::Field(_)) => SymbolKind::Field,
            Referent::AssocType(_)
            | Referent::Item(Res::Alias(_) | Res::Primitive(_) | Res::Error) => SymbolKind::Type,
            Referent::Item(Res::Module(_)) => SymbolKind::Module,
            Referent::Item(Res::Trait(_)) => SymbolKind::Trait,
            Referent::Item(Res::Adt(id)) if db[id].is_enum => SymbolKind::Enum,
            Referent::Item(Res::Variant(id, _)) if db[id].is_enum => SymbolKind::Variant,
            Referent::Item(Res::Adt(_) | Res::Variant(..)) => SymbolKind::Struct,
            Referent::Item(Res::HostValue(..)) => SymbolKind::Variant,
            Referent::Item(Res::Host(id)) => match db[id].kind {
                HostKind::Class => SymbolKind::Class,
                HostKind::Struct => SymbolKind::Struct,
                HostKind::Enum => SymbolKind::Enum,
            },
            Referent::Item(Res::Fn(id)) => match &db.item(&db[id].decl) {
                item if item.attrs.has("event") => SymbolKind::Event,
                item => match &item.kind {
                    ItemKind::Handler(_) => SymbolKind::Event,
                    ItemKind::Const(_) => SymbolKind::Constant,
                    ItemKind::Field(_) => SymbolKind::Property,
                    ItemKind::Function(it) if it.self_param.is_some() => SymbolKind::Method,
                    _ => SymbolKind::Function,
                },
            },
        }
    }

    /// Whether it is a field of a struct or a variant.
    pub fn is_member(&self, symbol: Symbol) -> bool {
        matches!(symbol.0, Referent::Member(..))
    }

    /// The name in the symbol's declaration, or the start of the file that it stands for.
    pub fn declaration(&self, symbol: Symbol) -> Option<Span> {
        let db = self.db();
        Some(match symbol.0 {
            Referent::Local(span) | Referent::TypeParam(span) => span,
            Referent::Member(id, variant, index) => {
                db.members(id, variant)[index as usize].name.span
            }
            Referent::Item(Res::Variant(id, index)) => db[id].variants[index as usize].name.span,
            Referent::Item(Res::HostValue(id, index)) => {
                db.host_values(id)[index as usize].name.span
            }
            Referent::Item(Res::Module(id)) if db[id].parent.is_none() && db.in_library(id) => {
                return None;
            }
            Referent::Item(Res::Module(id)) => {
                db.inline_module_name(id).unwrap_or(Span::new(db.ast(id).file, 0, 0))
            }
            _ => self.decl(symbol)?.span,
        })
    }

    /// The trait's item that an impl's is written for, or the event that a handler is.
    pub fn implemented(&self, symbol: Symbol) -> Option<Symbol> {
        let db = self.db();
        let name = &self.decl(symbol)?.name;
        let of_trait = |owner| match db.parent(owner)? {
            Owner::Impl(within) => Some(db.trait_members(db.impl_trait(within)?)),
            _ => None,
        };
        Some(Symbol(match symbol.0 {
            Referent::Item(Res::Alias(id)) => {
                Referent::AssocType(*of_trait(Owner::Alias(id))?.types.get(name)?)
            }
            Referent::Item(Res::Fn(id)) => match db.item(&db[id].decl).kind {
                ItemKind::Handler(_) => Res::Fn(db.event(name)?).into(),
                _ => Res::Fn(of_trait(Owner::Fn(id))?.function(name)?).into(),
            },
            _ => return None,
        }))
    }

    pub fn exposure(&self, symbol: Symbol) -> Exposure {
        let db = self.db();
        let Referent::Item(res) = symbol.0 else { return Exposure::None };
        let is_renamed =
            |decl| ["export_name", "name"].iter().any(|it| db.item(decl).attrs.has(it));
        match res {
            Res::Module(id) if db.inline_module_name(id).is_none() => Exposure::File,
            Res::Host(id) => match db[id].handle {
                Some(Handle::File(_)) => Exposure::File,
                Some(Handle::Foreign) if !is_renamed(&db[id].decl) => Exposure::Foreign,
                _ => Exposure::None,
            },
            Res::Field(id) if is_renamed(&db[id].decl) => Exposure::None,
            Res::Field(id) if !db.is_of_behaviour(&db[id].decl) => Exposure::Foreign,
            Res::Field(id) if db.field(id).is_public && !db.field(id).is_hidden => {
                Exposure::Inspector
            }
            Res::Fn(_) if self.kind(symbol) == SymbolKind::Event => Exposure::Foreign,
            Res::Fn(id) if is_renamed(&db[id].decl) => Exposure::None,
            Res::Fn(id) => match db[id].origin {
                Origin::Remote(target) => self.exposure(Symbol(Res::Fn(target).into())),
                Origin::Host | Origin::Getter | Origin::Foreign => Exposure::Foreign,
                _ if db.is_entry(id) => Exposure::Entry,
                _ => Exposure::None,
            },
            _ => Exposure::None,
        }
    }

    pub fn describe(&self, symbol: Symbol) -> Description {
        let inherited = self.implemented(symbol);
        let docs = [Some(symbol), inherited].into_iter().flatten().map(|it| self.docs(it));
        let docs: Vec<_> = docs.filter(|docs| !docs.is_empty()).collect();
        let unity_name = match inherited.unwrap_or(symbol).0 {
            Referent::Item(Res::Fn(id)) => self.db().unity_name(id),
            Referent::Item(Res::Host(id)) if self.db()[id].handle.is_none() => {
                let host = self.attrs(symbol).and_then(|it| it.get("host")).and_then(Meta::string);
                host.and_then(|name| name.split(',').next()).map(|name| name.replace('+', "."))
            }
            _ => None,
        };
        Description {
            container: self.container(symbol),
            signature: self.signature(symbol),
            docs: docs.join("\n\n"),
            unity_name,
        }
    }

    pub(super) fn decl(&self, symbol: Symbol) -> Option<&Decl> {
        let db = self.db();
        Some(match symbol.0 {
            Referent::AssocType(id) => &db[id].decl,
            Referent::This(id) | Referent::Item(Res::Host(id)) => &db[id].decl,
            Referent::Item(Res::Adt(id)) => &db[id].decl,
            Referent::Item(Res::Trait(id)) => &db[id].decl,
            Referent::Item(Res::Alias(id)) => &db[id].decl,
            Referent::Item(Res::Fn(id)) => &db[id].decl,
            Referent::Item(Res::Field(id)) => &db[id].decl,
            _ => return None,
        })
    }

    fn attrs(&self, symbol: Symbol) -> Option<&Attrs> {
        let db = self.db();
        Some(match symbol.0 {
            Referent::Member(id, variant, index) => &db.members(id, variant)[index as usize].attrs,
            Referent::Item(Res::Variant(id, index)) => {
                let variant = db.written_variants(&db[id].decl).get(index as usize);
                variant.map_or(&db.item(&db[id].decl).attrs, |variant| &variant.attrs)
            }
            Referent::Item(Res::HostValue(id, index)) => &db.host_values(id)[index as usize].attrs,
            Referent::Item(Res::Module(id)) => match db.inline_module_name(id) {
                Some(span) => {
                    let items = db[db[id].parent?].items.borrow();
                    let is_it =
                        |item: &&ast::Item| item_name(item).is_some_and(|it| it.span == span);
                    &items.iter().map(|&item| &db.ast(id)[item]).find(is_it)?.attrs
                }
                None => self.declaration(symbol).map(|_| &db.ast(id).attrs)?,
            },
            Referent::This(id) | Referent::Item(Res::Host(id))
                if let Some(Handle::File(module)) = db[id].handle =>
            {
                &db.ast(module).attrs
            }
            _ => &db.item(self.decl(symbol)?).attrs,
        })
    }

    fn docs(&self, symbol: Symbol) -> String {
        let own = self.attrs(symbol).map(|attrs| attrs.docs.join("\n")).unwrap_or_default();
        match symbol.0 {
            Referent::Item(Res::Fn(id)) if own.is_empty() => self.overload_docs(id),
            _ => own,
        }
    }

    /// The host's overloads share the comment of the first.
    fn overload_docs(&self, id: FnId) -> String {
        let db = self.db();
        let (Origin::Host, Some(Owner::Impl(within))) = (db[id].origin, db[id].parent) else {
            return String::new();
        };
        let first = db.impl_members(within).function(&db[id].decl.name).unwrap_or(id);
        db.item(&db[first].decl).attrs.docs.join("\n")
    }

    fn container(&self, symbol: Symbol) -> Option<String> {
        let db = self.db();
        let owner = match symbol.0 {
            Referent::Member(id, ..) => Owner::Adt(id),
            Referent::Item(Res::Variant(id, _)) if db[id].is_enum => Owner::Adt(id),
            Referent::Item(Res::HostValue(id, _)) => return Some(db[id].decl.name.to_string()),
            Referent::AssocType(id) => Owner::Trait(db[id].of_trait),
            Referent::Item(Res::Fn(id)) => db[id].parent?,
            _ => return None,
        };
        match owner {
            Owner::Adt(id) => Some(db.printer(owner).ty(&db.adt_type(id))),
            Owner::Impl(id) => Some(db.printer(owner).ty(&db.impl_self_type(id))),
            Owner::Trait(id) => Some(db[id].decl.name.to_string()),
            Owner::Alias(_) | Owner::Fn(_) => None,
        }
    }
}
