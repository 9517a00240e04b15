//! The checker's entry point, and the questions that later stages may ask.

use std::rc::Rc;

use smol_str::SmolStr;
use udonc_syntax::{Diagnostic, FileId, SourceMap, Span};

use crate::items::*;
use crate::ty::{Generics, Ty};
use crate::typed::Body;

/// Where the files that `use` and `mod` name come from.
pub trait Files {
    /// The text at `path`, which is a known file's folder followed by names, `/` and `.ud`.
    fn read(&mut self, path: &str) -> Option<String>;

    /// The folder that `crate::` names, if it is not the root file's own.
    fn project_root(&self) -> Option<String> {
        None
    }
}

/// Parses and checks `root` and the files that it uses. There is a result unless there is an error.
pub fn check(
    _root: FileId,
    _sources: &mut SourceMap,
    _files: &mut dyn Files,
) -> (Option<Checked>, Vec<Diagnostic>) {
    (None, Vec::new())
}

/// One of the user's items, for the lints.
#[derive(Clone, Debug)]
pub(crate) struct UserItem {
    pub(crate) id: UserItemId,
    pub(crate) name: SmolStr,
    /// Of the name.
    pub(crate) span: Span,
    pub(crate) is_public: bool,
    /// Whether it belongs to a trait or to an impl of one.
    pub(crate) is_trait_item: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UserItemId {
    /// Also a constant, a handler or a field's initialiser.
    Function(FnId),
    Adt(AdtId),
    Field(FieldId),
}

/// A checked program.
pub struct Checked {}

impl Checked {
    pub fn behaviour(&self) -> &Behaviour {
        unimplemented!()
    }
    pub fn field(&self, _: FieldId) -> Rc<Field> {
        unimplemented!()
    }
    pub fn function(&self, _: FnId) -> Rc<Function> {
        unimplemented!()
    }
    pub fn adt(&self, _: AdtId) -> Rc<Adt> {
        unimplemented!()
    }
    pub fn host_type(&self, _: HostTypeId) -> Rc<HostType> {
        unimplemented!()
    }
    /// The body of a `Defined` or `Constant` function.
    pub fn body(&self, _: FnId) -> Result<Rc<Body>, Vec<Diagnostic>> {
        unimplemented!()
    }
    /// Substitutes `generics` for the parameters, and replaces projections and opaque types.
    pub fn instantiate(&self, _: &Ty, _generics: &[Ty]) -> Ty {
        unimplemented!()
    }
    /// The function that a call with concrete arguments runs.
    pub fn resolve(&self, _: FnId, _: &Generics) -> Option<(FnId, Generics)> {
        unimplemented!()
    }
    pub fn lang_fn(&self, _name: &str) -> FnId {
        unimplemented!()
    }
    pub fn lang_method(&self, _trait_name: &str, _method: &str) -> FnId {
        unimplemented!()
    }
    pub fn lang_adt(&self, _name: &str) -> AdtId {
        unimplemented!()
    }
    /// Whether the user wrote the type's `Clone` by hand.
    pub fn has_written_clone(&self, _: AdtId) -> bool {
        unimplemented!()
    }
    /// The user's constants and statics that are not generic.
    pub fn constants(&self) -> &[FnId] {
        unimplemented!()
    }
    pub fn display(&self, _: &Ty) -> String {
        unimplemented!()
    }
    /// Checks every item and body of the library.
    pub fn check_library(&self) -> Vec<Diagnostic> {
        unimplemented!()
    }
    /// Every host function, getter and setter that is declared.
    pub fn host_functions(&self) -> Vec<FnId> {
        unimplemented!()
    }
    /// In source order.
    pub(crate) fn user_items(&self) -> &[UserItem] {
        unimplemented!()
    }
    /// Each lint that an `#[allow]` names, with the span of the file, item or statement that has it.
    pub(crate) fn allowed_lints(&self) -> &[(SmolStr, Span)] {
        unimplemented!()
    }
}
