//! Declarations without their bodies. Types are shown as they are written, since the checker's own
//! have lost their `&`.

use std::ops::Range;

use udonc_syntax::Span;
use udonc_syntax::ast::{self, Ast, ItemKind, Shape};

use super::{Analysis, Referent, Symbol};
use crate::db::{Handle, ImplKind, Owner, Res};
use crate::items::{AdtId, FieldId, FnId, HostTypeId};

/// How many members of a struct or an enum are shown.
const MAX_MEMBERS: usize = 12;
/// How long a constant's value may be, and still be shown.
const MAX_VALUE_LENGTH: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub text: String,
    /// Where in `text` each parameter is, if it can be called.
    pub params: Option<Vec<Range<usize>>>,
}

impl Signature {
    fn plain(text: String) -> Signature {
        Signature { text, params: None }
    }

    fn callable(start: String, params: Vec<String>, end: &str) -> Signature {
        let (mut text, mut ranges) = (start + "(", Vec::new());
        for param in params {
            text += if ranges.is_empty() { "" } else { ", " };
            ranges.push(text.len()..text.len() + param.len());
            text += &param;
        }
        Signature { text: format!("{text}){end}"), params: Some(ranges) }
    }
}

impl Analysis {
    pub fn signature(&self, symbol: Symbol) -> Signature {
        let db = self.db();
        Signature::plain(match symbol.0 {
            Referent::Item(Res::Fn(id)) => return self.function(id),
            Referent::Item(Res::Variant(id, index)) => return self.variant(id, index),
            Referent::Item(Res::Adt(id))
                if !db[id].is_enum && db[id].variants[0].shape != Shape::Named =>
            {
                return self.variant(id, 0);
            }
            Referent::Item(Res::Adt(id)) => self.adt(id),
            Referent::Item(Res::Host(id)) => self.host_type(id),
            Referent::Item(Res::Field(id)) => self.field(id),
            Referent::Item(Res::HostValue(id, index)) => {
                let name = &db.host_values(id)[index as usize].name;
                format!("{name} = {}", db.host_value(id, index))
            }
            Referent::Item(Res::Primitive(head)) => self.checked.display(&head.primitive()),
            Referent::Item(Res::Module(id)) => match db.inline_module_name(id) {
                Some(name) => format!("mod {}", self.written(name)),
                None if self.declaration(symbol).is_none() => "mod".to_owned(),
                None => {
                    let path = self.sources[db.ast(id).file].path.trim_end_matches(".ud");
                    format!(
                        "mod {}",
                        path.trim_end_matches("/mod").rsplit('/').next().unwrap_or(path)
                    )
                }
            },
            Referent::Item(Res::Trait(_) | Res::Alias(_) | Res::Error) | Referent::AssocType(_) => {
                let Some(decl) = self.decl(symbol) else { return Signature::default() };
                let item = db.item(decl);
                let ends: &[char] = if let ItemKind::Trait(_) = item.kind { &['{'] } else { &[] };
                let text = self.written(item.span);
                let header = text.split(ends).next().unwrap_or_default();
                header.trim_start_matches("pub ").trim_end_matches([' ', ';']).to_owned()
            }
            Referent::Member(id, variant, index) => {
                self.member(db.ast(db[id].decl.module), &db.members(id, variant)[index as usize])
            }
            Referent::TypeParam(span) => self.written(span),
            Referent::This(id) => format!("this: {}", db[id].decl.name),
            Referent::Local(span) => match self.notes().locals.borrow().get(&span) {
                Some(local) => {
                    let ty = db.printer(Owner::Fn(local.function)).ty(&local.ty);
                    let keyword = if local.name == "self" { "" } else { "let " };
                    let mutable = if local.is_mutable { "mut " } else { "" };
                    format!("{keyword}{mutable}{}: {ty}", local.name)
                }
                None => self.written(span),
            },
        })
    }

    /// The text at `span`, on one line.
    fn written(&self, span: Span) -> String {
        self.sources.snippet(span).lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    fn function(&self, id: FnId) -> Signature {
        let db = self.db();
        let (decl, ast) = (&db[id].decl, db.ast(db[id].decl.module));
        let (item, name, fixed) = (db.item(decl), &decl.name, self.fixed_param(id));
        let ty = |ty: ast::TypeId| match (self.written(ast[ty].span), &fixed) {
            (text, Some((param, ty))) => replace_word(&text, param, ty),
            (text, None) => text,
        };
        let param = |pat: ast::PatId, of: Option<ast::TypeId>| {
            let pat = self.written(ast[pat].span);
            let annotation = of.map(|it| format!(": {}", ty(it))).unwrap_or_default();
            format!("{}{annotation}", pat.trim_start_matches("mut "))
        };
        let arrow = |it: Option<_>| it.map(|it| format!(" -> {}", ty(it))).unwrap_or_default();
        match &item.kind {
            ItemKind::Function(it) => {
                let keyword = match it.is_async {
                    _ if item.attrs.has("event") => "on",
                    true => "async fn",
                    false => "fn",
                };
                let own = it.self_param.map(|own| self.written(own.span));
                let params = it.params.iter().map(|it| param(it.pat, Some(it.ty)));
                let start = format!("{keyword} {name}{}", self.generics(&it.generics));
                let end = arrow(it.result) + &self.where_clause(ast, &it.generics);
                let all = own.into_iter().chain(params).collect();
                Signature::callable(start, all, &end)
            }
            ItemKind::Handler(it) => {
                let params = it.params.iter().map(|it| param(it.pat, it.ty)).collect();
                Signature::callable(format!("on {name}"), params, &arrow(it.result))
            }
            ItemKind::Field(it) => {
                let (mutable, ty) = (if it.mutable { "mut " } else { "" }, it.ty.map(ty));
                Signature::plain(format!("let {mutable}{name}: {}", ty.unwrap_or_default()))
            }
            ItemKind::Const(it) => {
                let keyword = if it.is_static { "static" } else { "const" };
                let value = it.value.map(|value| format!(" = {}", self.written(ast[value].span)));
                let value = value.filter(|it| it.len() <= MAX_VALUE_LENGTH).unwrap_or_default();
                Signature::plain(format!("{keyword} {name}: {}{value}", ty(it.ty)))
            }
            _ => Signature::plain(format!("fn {name}")),
        }
    }

    /// The parameter that an `#[each]` around the function fixes, and the type that it stands for.
    fn fixed_param(&self, id: FnId) -> Option<(&str, String)> {
        let db = self.db();
        let Some(Owner::Impl(within)) = db[id].parent else { return None };
        let ty = match &db[within].kind {
            ImplKind::Each(path) => self.written(path.span),
            ImplKind::EachHost(host) => db[*host].decl.name.to_string(),
            _ => return None,
        };
        Some((db.fixed_param(within)?, ty))
    }

    fn generics(&self, generics: &ast::Generics) -> String {
        let param = |it: &ast::GenericParam| {
            self.written(it.bounds.last().map_or(it.name.span, |last| it.name.span.to(last.span)))
        };
        let params: Vec<_> = generics.params.iter().map(param).collect();
        if params.is_empty() { String::new() } else { format!("<{}>", params.join(", ")) }
    }

    fn where_clause(&self, ast: &Ast, generics: &ast::Generics) -> String {
        let predicate = |it: &ast::WherePredicate| {
            Some(self.written(ast[it.ty].span.to(it.bounds.last()?.span)))
        };
        let all: Vec<_> = generics.predicates.iter().filter_map(predicate).collect();
        if all.is_empty() { String::new() } else { format!(" where {}", all.join(", ")) }
    }

    fn member(&self, ast: &Ast, member: &ast::FieldDef) -> String {
        format!("{}: {}", member.name, self.written(ast[member.ty].span))
    }

    fn variant(&self, id: AdtId, index: u32) -> Signature {
        let db = self.db();
        let (ast, variant) = (db.ast(db[id].decl.module), &db[id].variants[index as usize]);
        let name = if db[id].is_enum { variant.name.to_string() } else { self.adt_header(id) };
        let members = db.members(id, index).iter();
        match variant.shape {
            Shape::Unit => Signature::plain(name),
            Shape::Tuple => {
                let types = members.map(|member| self.written(ast[member.ty].span));
                Signature::callable(name, types.collect(), "")
            }
            Shape::Named => {
                let members: Vec<_> = members.map(|member| self.member(ast, member)).collect();
                Signature::plain(format!("{name} {{ {} }}", members.join(", ")))
            }
        }
    }

    fn adt_header(&self, id: AdtId) -> String {
        let db = self.db();
        let keyword = if db[id].is_enum { "enum" } else { "struct" };
        format!("{keyword} {}", db.printer(Owner::Adt(id)).ty(&db.adt_type(id)))
    }

    fn adt(&self, id: AdtId) -> String {
        let (db, module) = (self.db(), self.db()[id].decl.module);
        let mut lines: Vec<_> = if db[id].is_enum {
            (0..db[id].variants.len() as u32).map(|index| self.variant(id, index).text).collect()
        } else {
            let is_shown = |it: &_| !db.in_library(module) || db.can_see_member(db.root(), id, it);
            let members = db.members(id, 0).iter().filter(|it| is_shown(it));
            members.map(|member| self.member(db.ast(module), member)).collect()
        };
        if lines.is_empty() {
            return self.adt_header(id);
        } else if lines.len() > MAX_MEMBERS {
            lines.splice(MAX_MEMBERS.., ["…".to_owned()]);
        }
        format!("{} {{\n    {},\n}}", self.adt_header(id), lines.join(",\n    "))
    }

    fn host_type(&self, id: HostTypeId) -> String {
        let (db, decl) = (self.db(), &self.db()[id].decl);
        let (keyword, bases) = match (db[id].handle, &db.item(decl).kind) {
            (Some(Handle::File(_)), _) => ("behaviour", &[][..]),
            (_, ItemKind::Extern(written)) => match written.kind {
                ast::ExternKind::Struct => ("extern struct", &written.bases[..]),
                ast::ExternKind::Class => ("extern class", &written.bases[..]),
                ast::ExternKind::Behaviour => ("extern behaviour", &written.bases[..]),
            },
            _ => ("extern enum", &[][..]),
        };
        let bases: Vec<_> = bases.iter().map(|base| self.written(base.span)).collect();
        let colon = if bases.is_empty() { "" } else { ": " };
        format!("{keyword} {}{colon}{}", decl.name, bases.join(", "))
    }

    fn field(&self, id: FieldId) -> String {
        let (db, field) = (self.db(), self.db().field(id));
        let words = [
            ("#[sync] ", field.sync.is_some()),
            ("pub ", field.is_public),
            ("let ", true),
            ("mut ", field.is_mutable),
        ];
        let start: String = words.iter().filter(|it| it.1).map(|it| it.0).collect();
        format!("{start}{}: {}", db[id].decl.name, self.checked.display(&field.ty))
    }
}

fn replace_word(text: &str, word: &str, replacement: &str) -> String {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let parts = text.split_inclusive(is_gap).map(|part| match part.trim_end_matches(is_gap) {
        found if found == word => part.replacen(word, replacement, 1),
        _ => part.to_owned(),
    });
    parts.collect()
}
