//! Gives each item of a module an id and a name. Nothing is resolved here.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use udonc_syntax::Span;
use udonc_syntax::ast::{self, ExprKind, ItemKind, StmtKind, UseKind};

use super::names::{Entry, Target};
use super::{
    AdtDef, AliasDef, AliasId, Db, Decl, FieldDef, FnDef, GenericFacts, Handle, HostTypeDef,
    ImplDef, ImplId, ImplKind, ImplSite, ImportDef, Memo, ModuleDef, ModuleId, Namespace, Origin,
    Owner, Res, SourceId, TraitDef, VariantDef, Visibility, item_name, with_stack,
};
use crate::attrs::{argument_names, named};
use crate::derive::Derive;
use crate::items::{FieldId, FnId, HostKind};

/// The blocks of a file that have items and no module yet, by where they start.
type Blocks = BTreeMap<u32, ast::ExprId>;

impl Db {
    pub(super) fn add_module(&self, source: SourceId, parent: Option<ModuleId>) -> ModuleId {
        self.add(ModuleDef::new(source, parent))
    }

    pub(super) fn collect_file(&self, module: ModuleId) {
        let ast = self.ast(module);
        let mut blocks = Blocks::new();
        for (id, expr) in ast.exprs() {
            if block_items(expr).next().is_some() {
                blocks.insert(expr.span.start, id);
            }
        }
        let whole = Span::new(ast.file, 0, u32::MAX);
        self.collect(module, ast.items.iter().copied(), whole, &mut blocks);
    }

    /// The module of a block's items, or `parent` if it has none.
    pub(crate) fn block_module(&self, parent: ModuleId, block: ast::ExprId) -> ModuleId {
        if block_items(&self.ast(parent)[block]).next().is_none() {
            return parent;
        }
        let known = self.blocks.borrow().get(&(self[parent].source, block)).copied();
        known.unwrap_or_else(|| self.collect_block(parent, block, &mut Blocks::new()))
    }

    fn collect_block(&self, parent: ModuleId, id: ast::ExprId, blocks: &mut Blocks) -> ModuleId {
        let source = self[parent].source;
        let module = self.add(ModuleDef { is_block: true, ..ModuleDef::new(source, Some(parent)) });
        self.blocks.borrow_mut().insert((source, id), module);
        let block = &self.ast(parent)[id];
        self.collect(module, block_items(block), block.span, blocks);
        module
    }

    fn collect(
        &self,
        module: ModuleId,
        items: impl Iterator<Item = ast::ItemId>,
        span: Span,
        blocks: &mut Blocks,
    ) {
        for item in items {
            self[module].items.borrow_mut().push(item);
            with_stack(|| self.collect_item(module, item, blocks));
        }
        while let Some((&start, &block)) = blocks.range(span.start..span.end).next() {
            blocks.remove(&start);
            with_stack(|| self.collect_block(module, block, blocks));
        }
    }

    fn collect_item(&self, module: ModuleId, id: ast::ItemId, blocks: &mut Blocks) {
        let item = &self.ast(module)[id];
        let decl = || self.decl(module, id);
        let (namespace, res) = match &item.kind {
            ItemKind::Missing | ItemKind::Module(ast::Module { items: None, .. }) => return,
            ItemKind::Use(tree) => {
                let visibility = self.visibility(module, item.visibility);
                return self.collect_use(module, tree, Vec::new(), visibility);
            }
            ItemKind::Impl(_) => return self.collect_impl(module, id),
            ItemKind::Function(function) if self.in_library(module) && item.attrs.has("event") => {
                let event = self.add_fn(decl(), None, Origin::Written);
                self.events.borrow_mut().insert(function.name.text.clone(), event);
                return;
            }
            ItemKind::Handler(_) => {
                if self.may_be_behaviour(module, item) {
                    self.add_fn(decl(), None, Origin::Written);
                }
                return;
            }
            ItemKind::Field(_) if !self.may_be_behaviour(module, item) => {
                (Namespace::Value, Res::Error)
            }
            ItemKind::Field(_) => (Namespace::Value, Res::Field(self.add_field(decl()))),
            ItemKind::Function(_) | ItemKind::Const(_) => {
                (Namespace::Value, Res::Fn(self.add_fn(decl(), None, Origin::Written)))
            }
            ItemKind::Enum(definition) if definition.is_extern => {
                (Namespace::Type, self.collect_host_type(decl(), HostKind::Enum))
            }
            ItemKind::Struct(_) | ItemKind::Enum(_) => (Namespace::Type, self.collect_adt(decl())),
            ItemKind::TypeAlias(_) => (Namespace::Type, Res::Alias(self.add_alias(decl(), None))),
            ItemKind::Trait(_) => {
                let (generics, supertraits, members, handle) = Default::default();
                let id =
                    self.add(TraitDef { decl: decl(), generics, supertraits, members, handle });
                if !self.in_library(module) {
                    let decl =
                        Decl { name: format!("dyn {}", self[id].decl.name).into(), ..decl() };
                    self[id].handle.get_or_init(|| self.add_handle(decl, Handle::Trait(id)));
                }
                (Namespace::Type, Res::Trait(id))
            }
            ItemKind::Module(ast::Module { items: Some(items), .. }) => {
                let inner = self.add_module(self[module].source, Some(module));
                self.collect(inner, items.iter().copied(), item.span, blocks);
                (Namespace::Type, Res::Module(inner))
            }
            ItemKind::Extern(declaration) => {
                let res = match declaration.kind {
                    ast::ExternKind::Struct => self.collect_host_type(decl(), HostKind::Struct),
                    ast::ExternKind::Class => self.collect_host_type(decl(), HostKind::Class),
                    ast::ExternKind::Behaviour => {
                        Res::Host(self.add_handle(decl(), Handle::Foreign))
                    }
                };
                (Namespace::Type, res)
            }
        };
        let name = item_name(item).expect("the unnamed items are dealt with");
        self.define(module, name, namespace, res, self.visibility(module, item.visibility));
        if let Some(lang) = item.attrs.get("lang").and_then(ast::Meta::string)
            && self.in_library(module)
        {
            self.lang_items.borrow_mut().insert(lang.into(), res);
        }
    }

    /// Whether a field or a handler may stand in `module`. Reports it if not.
    fn may_be_behaviour(&self, module: ModuleId, item: &ast::Item) -> bool {
        let span = item_name(item).map_or(item.span, |name| name.span);
        let is_file = self.files.values().any(|&file| file == module);
        if !is_file {
            let message = "fields and handlers belong at the top level of a file";
            self.error("E0113", span, message);
        }
        is_file
    }

    pub(super) fn add_field(&self, decl: Decl) -> FieldId {
        let (initialiser, summary) = Default::default();
        self.add(FieldDef { decl, initialiser, summary })
    }

    pub(super) fn decl(&self, module: ModuleId, id: ast::ItemId) -> Decl {
        let item = &self.ast(module)[id];
        let name = item_name(item).expect("only named items are declared");
        let visibility = self.visibility(module, item.visibility);
        Decl { module, item: id, name: name.text.clone(), span: name.span, visibility }
    }

    pub(crate) fn add_fn(&self, decl: Decl, parent: Option<Owner>, origin: Origin) -> FnId {
        let (generics, signature, body) = Default::default();
        self.add(FnDef { decl, parent, origin, generics, signature, body })
    }

    pub(super) fn add_alias(&self, decl: Decl, parent: Option<Owner>) -> AliasId {
        self.add(AliasDef { decl, parent, generics: GenericFacts::default(), ty: Memo::default() })
    }

    pub(super) fn add_impl(&self, site: ImplSite, kind: ImplKind) -> ImplId {
        let ImplSite { module, item, span } = site;
        let (generics, of_trait, self_ty, trait_ref, members) = Default::default();
        self.add(ImplDef {
            module,
            item,
            span,
            kind,
            generics,
            of_trait,
            self_ty,
            trait_ref,
            members,
        })
    }

    fn collect_impl(&self, module: ModuleId, id: ast::ItemId) {
        let item = &self.ast(module)[id];
        let ItemKind::Impl(written) = &item.kind else { return };
        let span = item.span.before().to(self.ast(module)[written.self_ty].span);
        let site = ImplSite { module, item: id, span };
        if item.attrs.has("each_host") && self.in_library(module) {
            return self.host_templates.borrow_mut().push(site);
        }
        match item.attrs.get("each").filter(|_| self.in_library(module)) {
            None => _ = self.add_impl(site, ImplKind::Written),
            Some(each) => {
                for arg in each.args() {
                    let ast::MetaArg::Meta(ty) = arg else { continue };
                    let mut path = ast::Path::from(ty.name.clone());
                    path.segments[0].args.clone_from(&ty.generics);
                    self.add_impl(site, ImplKind::Each(path));
                }
            }
        }
    }

    fn collect_host_type(&self, decl: Decl, kind: HostKind) -> Res {
        let (bases, summary) = Default::default();
        let id = self.add(HostTypeDef { decl, kind, handle: None, bases, summary });
        if kind != HostKind::Enum {
            self.add_impl(self[id].decl.impl_site(), ImplKind::Host(id));
        }
        Res::Host(id)
    }

    fn collect_adt(&self, decl: Decl) -> Res {
        let item = self.item(&decl);
        let variant = |name: &ast::Name, fields: &ast::Fields| VariantDef {
            name: name.clone(),
            shape: fields.shape,
            constructor: OnceCell::new(),
        };
        let (is_enum, variants): (_, Vec<_>) = match &item.kind {
            ItemKind::Enum(written) => {
                (true, written.variants.iter().map(|v| variant(&v.name, &v.fields)).collect())
            }
            ItemKind::Struct(written) => (false, vec![variant(&written.name, &written.fields)]),
            _ => unreachable!("only structs and enums are collected here"),
        };
        let names = variants.iter().map(|variant| variant.name.text.clone());
        let variant_names = names.zip(0..).filter(|_| is_enum).collect();
        let (generics, member_types, discriminants, summary) = Default::default();
        let id = self.add(AdtDef {
            decl,
            is_enum,
            variants,
            variant_names,
            generics,
            member_types,
            discriminants,
            summary,
        });
        let AdtDef { decl, variants, .. } = &self[id];
        if !is_enum && variants[0].shape != ast::Shape::Named {
            let constructor = Res::Variant(id, 0);
            self.define(
                decl.module,
                &variants[0].name,
                Namespace::Value,
                constructor,
                decl.visibility,
            );
        }
        let derives = named(&item.attrs, "derive");
        for name in derives.flat_map(argument_names) {
            match Derive::named(name) {
                Ok(derive) => {
                    let site = ImplSite { span: name.span, ..decl.impl_site() };
                    self.add_impl(site, ImplKind::Derived(id, derive));
                }
                Err(error) => self.report(*error),
            }
        }
        Res::Adt(id)
    }

    fn collect_use(
        &self,
        module: ModuleId,
        tree: &ast::UseTree,
        mut path: Vec<ast::Name>,
        visibility: Visibility,
    ) {
        path.extend(tree.path.iter().cloned());
        if path.len() > 1 && path.last().is_some_and(|name| name.text == "self") {
            path.pop();
        }
        let name = match (&tree.kind, path.last()) {
            (UseKind::Group(trees), _) => {
                for tree in trees {
                    self.collect_use(module, tree, path.clone(), visibility);
                }
                return;
            }
            (_, None) => return,
            (UseKind::Single { rename }, Some(last)) => {
                Some(rename.as_ref().unwrap_or(last).clone())
            }
            (UseKind::Glob, _) => None,
        };
        let import = self.add(ImportDef {
            module,
            path,
            is_glob: name.is_none(),
            visibility,
            file: Cell::new(None),
            targets: Default::default(),
            is_busy: Cell::new(false),
            is_used: Cell::new(false),
        });
        match name {
            Some(name) => self.add_entry(module, &name, Target::Import(import), visibility),
            None => self[module].globs.borrow_mut().push(import),
        }
    }

    pub(super) fn define(
        &self,
        module: ModuleId,
        name: &ast::Name,
        namespace: Namespace,
        res: Res,
        visibility: Visibility,
    ) {
        self.add_entry(module, name, Target::Item(namespace, res), visibility);
    }

    fn add_entry(
        &self,
        module: ModuleId,
        name: &ast::Name,
        target: Target,
        visibility: Visibility,
    ) {
        if !name.is_missing() && name.text != "_" {
            let mut names = self[module].names.borrow_mut();
            let entry = Entry { target, visibility, span: name.span };
            names.entry(name.text.clone()).or_default().push(entry);
        }
    }
}

fn block_items(expr: &ast::Expr) -> impl Iterator<Item = ast::ItemId> {
    let stmts = if let ExprKind::Block(block) = &expr.kind { &block.stmts[..] } else { &[] };
    stmts.iter().filter_map(|stmt| match stmt.kind {
        StmtKind::Item(item) => Some(item),
        _ => None,
    })
}
