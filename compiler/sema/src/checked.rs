//! The checker's entry point, and the questions that later stages may ask.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use udonc_syntax::{Diagnostic, FileId, SourceMap, Span};

use crate::db::{Db, Head, ImplKind, Origin, Owner, with_stack};
use crate::items::*;
use crate::ty::{Generics, Ty, TyKind};
use crate::typed::Body;
use crate::{behaviour, checks, solve, validate};

/// Where in a project `udonc api import` puts the host's further declarations.
pub const IMPORTED_API: &str = ".udonc/api.ud";

/// Where the files that `use` and `mod` name come from.
pub trait Files {
    /// The text at `path`, which is a known file's folder followed by names, `/` and `.ud`.
    fn read(&mut self, path: &str) -> Option<String>;

    /// Hears that a `mod` item has made the file at `path` a part of another.
    fn note_submodule(&mut self, _path: &str) {}

    /// The names of the files and folders in `folder`, where the empty one is the current folder.
    /// With them `use door_toggle` also finds `Door Toggle.ud`.
    fn list(&mut self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// The folder that `crate::` names, if it is not the root file's own.
    fn project_root(&self) -> Option<String> {
        None
    }
}

/// Parses and checks `root` and the files that it uses. There is a result unless there is an error.
///
/// The diagnostics are in source order.
pub fn check(
    root: FileId,
    sources: &mut SourceMap,
    files: &mut dyn Files,
) -> (Option<Checked>, Vec<Diagnostic>) {
    let (db, syntax_errors) = Db::load(root, sources, files);
    let (checked, diagnostics) = check_loaded(db, syntax_errors);
    ((!diagnostics.iter().any(Diagnostic::is_error)).then_some(checked), diagnostics)
}

pub(crate) fn check_loaded(db: Db, syntax_errors: Vec<Diagnostic>) -> (Checked, Vec<Diagnostic>) {
    with_stack(|| {
        validate::user_code(&db);
        let checked = Checked::new(db);
        let mut diagnostics = checked.db.diagnostics.take();
        let is_typed = !diagnostics.iter().chain(&syntax_errors).any(Diagnostic::is_error);
        for (id, body) in checked.user_bodies() {
            checks::check_body(&checked, id, body, &mut diagnostics);
        }
        if is_typed {
            checks::check_program(&checked, &mut diagnostics);
        }
        diagnostics.extend(checked.db.diagnostics.take());
        checked.drop_consequences(&mut diagnostics, &syntax_errors);
        diagnostics.extend(syntax_errors);
        (checked, in_order(diagnostics))
    })
}

/// Sorted, and with one of those that say the same of one place.
fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| {
        seen.insert((diagnostic.primary.span, diagnostic.code, diagnostic.message.clone()))
    });
    diagnostics
        .sort_by_key(|diagnostic| (diagnostic.primary.span.file, diagnostic.primary.span.start));
    diagnostics
}

/// A checked program.
pub struct Checked {
    pub(crate) db: Db,
    behaviour: Behaviour,
    constants: Vec<FnId>,
    allowed_lints: Vec<(SmolStr, Span)>,
    revealed: RefCell<FxHashMap<Ty, Ty>>,
    resolved: RefCell<FxHashMap<Instance, Option<Instance>>>,
}

type Instance = (FnId, Generics);

impl Checked {
    pub(crate) fn new(db: Db) -> Checked {
        let is_plain_constant = |&id: &FnId| {
            db.is_constant(id)
                && db[id].origin == Origin::Written
                && db.generics(Owner::Fn(id)).names.is_empty()
        };
        let functions = db.user_functions();
        Checked {
            constants: functions.filter(is_plain_constant).collect(),
            behaviour: behaviour::collect(&db),
            allowed_lints: validate::allowed_lints(&db),
            revealed: RefCell::default(),
            resolved: RefCell::default(),
            db,
        }
    }

    /// After a syntax error, what the parser skipped may have declared any name, and the function
    /// around it may mean anything.
    fn drop_consequences(&self, diagnostics: &mut Vec<Diagnostic>, syntax_errors: &[Diagnostic]) {
        let broken: Vec<_> = syntax_errors
            .iter()
            .filter(|error| error.is_error())
            .map(|error| error.primary.span)
            .collect();
        if broken.is_empty() {
            return;
        }
        let db = &self.db;
        let contains = |outer: Span, inner: &Span| {
            outer.file == inner.file && (outer.start..=outer.end).contains(&inner.start)
        };
        let functions = db.user_functions();
        let mut damaged: Vec<_> = functions.map(|id| db.item(&db[id].decl).span).collect();
        damaged.retain(|&function| broken.iter().any(|error| contains(function, error)));
        let is_in_function = |span: &Span| damaged.iter().any(|&function| contains(function, span));
        let are_items_whole = broken.iter().all(is_in_function);
        diagnostics.retain(|diagnostic| {
            diagnostic.is_error() && are_items_whole && !is_in_function(&diagnostic.primary.span)
        });
    }

    pub fn behaviour(&self) -> &Behaviour {
        &self.behaviour
    }

    pub fn field(&self, id: FieldId) -> Rc<Field> {
        self.db.field(id).clone()
    }

    pub fn field_presentation(&self, id: FieldId) -> Presentation {
        behaviour::inspector::presentation(&self.db.item(&self.db[id].decl).attrs)
    }

    pub fn member_presentation(&self, of_struct: AdtId, member: usize) -> Presentation {
        behaviour::inspector::presentation(&self.db.members(of_struct, 0)[member].attrs)
    }

    pub fn function(&self, id: FnId) -> Rc<Function> {
        self.db.function(id).clone()
    }

    pub fn adt(&self, id: AdtId) -> Rc<Adt> {
        self.db.adt(id).clone()
    }

    pub fn host_type(&self, id: HostTypeId) -> Rc<HostType> {
        self.db.host_type(id).clone()
    }

    /// The body of a `Defined` or `Constant` function. Only one of the library's can fail.
    pub fn body(&self, id: FnId) -> Result<Rc<Body>, Vec<Diagnostic>> {
        match self.db.body(id) {
            Some(checked) if checked.is_sound => Ok(checked.body.clone()),
            Some(checked) if !checked.diagnostics.is_empty() => Err(checked.diagnostics.clone()),
            _ => {
                let message = format!(
                    "`{}` depends on something that has an error",
                    self.db.function(id).name
                );
                let mut diagnostics = self.db.diagnostics.borrow().clone();
                diagnostics.push(Diagnostic::error("E0306", self.db[id].decl.span, message));
                Err(diagnostics)
            }
        }
    }

    /// Substitutes `generics` for the parameters, and replaces projections and opaque types.
    ///
    /// A type that grows past the checker's limit on size comes back with an error type in it.
    pub fn instantiate(&self, ty: &Ty, generics: &[Ty]) -> Ty {
        let ty = ty.substitute(generics);
        if ty.is_concrete() {
            return ty;
        }
        let known = self.revealed.borrow().get(&ty).cloned();
        known.unwrap_or_else(|| {
            let revealed = with_stack(|| solve::reveal(&self.db, &ty));
            self.revealed.borrow_mut().insert(ty, revealed.clone());
            revealed
        })
    }

    /// The function that a call with concrete arguments runs.
    pub fn resolve(&self, id: FnId, generics: &Generics) -> Option<(FnId, Generics)> {
        let mut resolved = self.resolved.borrow_mut();
        let entry = resolved.entry((id, generics.clone()));
        entry.or_insert_with(|| with_stack(|| solve::resolve(&self.db, id, generics))).clone()
    }

    /// The library's function with `#[lang = name]`. Like the next two, it panics if there is none.
    pub fn lang_fn(&self, name: &str) -> FnId {
        self.db.lang_fn(name)
    }

    pub fn lang_method(&self, trait_name: &str, method: &str) -> FnId {
        self.db.lang_method(trait_name, method)
    }

    pub fn lang_adt(&self, name: &str) -> AdtId {
        self.db.lang_adt(name)
    }

    /// Whether the user wrote the type's `Clone`, and did not derive it.
    pub fn has_written_clone(&self, id: AdtId) -> bool {
        let db = &self.db;
        let impls = db.impl_index().get(Some(db.lang_trait("Clone")), Some(Head::Adt(id)));
        impls
            .iter()
            .any(|&id| matches!(db[id].kind, ImplKind::Written) && !db.in_library(db[id].module))
    }

    /// The user's constants and statics that are not generic.
    pub fn constants(&self) -> &[FnId] {
        &self.constants
    }

    pub fn display(&self, ty: &Ty) -> String {
        self.db.display(ty)
    }

    /// Checks every item and body of the library.
    pub fn check_library(&self) -> Vec<Diagnostic> {
        self.db.load_all_host_parts();
        self.db.impl_index();
        with_stack(|| validate::library(&self.db));
        in_order(self.db.diagnostics.take())
    }

    /// Every host function, getter and setter that is declared.
    pub fn host_functions(&self) -> Vec<FnId> {
        let db = &self.db;
        db.load_all_host_parts();
        db.impls().for_each(|id| _ = db.impl_members(id));
        db.functions()
            .filter(|&id| matches!(db[id].origin, Origin::Host | Origin::Getter | Origin::Setter))
            .collect()
    }

    /// Whether a call to the function may wait.
    pub(crate) fn waits(&self, id: FnId) -> bool {
        self.db.waits(id)
    }

    /// The name of a member of a struct, a variant or a tuple.
    pub(crate) fn member_name(&self, ty: &Ty, variant: u32, index: u32) -> SmolStr {
        let TyKind::Adt(id, _) = *ty.kind() else { return index.to_string().into() };
        self.db.members(id, variant)[index as usize].name.text.clone()
    }

    /// The body of one of the user's functions, if it has one without mistakes.
    pub(crate) fn user_body(&self, id: FnId) -> Option<Rc<Body>> {
        let function = self.db.function(id);
        if function.in_library || !matches!(function.kind, FnKind::Defined) {
            return None;
        }
        let body = self.db.body(id)?;
        body.is_sound.then(|| body.body.clone())
    }

    /// The bodies that the user wrote, less those with a type error.
    pub(crate) fn user_bodies(&self) -> impl Iterator<Item = (FnId, &Body)> {
        let db = &self.db;
        let written = db
            .user_functions()
            .filter(|&id| matches!(db[id].origin, Origin::Written | Origin::Initialiser(_)));
        written.filter_map(|id| Some((id, &*db.known_body(id).filter(|it| it.is_sound)?.body)))
    }

    /// Each lint that an `#[allow]` names, with the span of the file, item or statement that has it.
    pub(crate) fn allowed_lints(&self) -> &[(SmolStr, Span)] {
        &self.allowed_lints
    }
}
