//! The traits that can be derived.

use udonc_syntax::Diagnostic;
use udonc_syntax::ast::Name;

use crate::db::{Db, Owner, TraitRef};
use crate::hints;
use crate::items::AdtId;
use crate::ty::Ty;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Derive {
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Debug,
    Default,
    /// Cannot be asked for: an enum without payloads has it anyway.
    Display,
}

/// Each derive with its trait and its function, in the order of the enum.
const DERIVES: [(Derive, &str, Option<&str>); 10] = [
    (Derive::Clone, "Clone", Some("clone")),
    (Derive::Copy, "Copy", None),
    (Derive::PartialEq, "PartialEq", Some("eq")),
    (Derive::Eq, "Eq", None),
    (Derive::PartialOrd, "PartialOrd", Some("partial_cmp")),
    (Derive::Ord, "Ord", Some("cmp")),
    (Derive::Hash, "Hash", Some("hash")),
    (Derive::Debug, "Debug", Some("fmt")),
    (Derive::Default, "Default", Some("default")),
    (Derive::Display, "Display", Some("fmt")),
];

impl Derive {
    pub(crate) fn of_trait(name: &str) -> Option<Derive> {
        DERIVES.iter().find(|row| row.1 == name && row.0 != Derive::Display).map(|row| row.0)
    }

    pub(crate) fn named(name: &Name) -> Result<Derive, Box<Diagnostic>> {
        let last = name.as_str().rsplit("::").next().unwrap_or_default();
        Derive::of_trait(last).ok_or_else(|| {
            let error =
                Diagnostic::error("E0307", name.span, format!("`{name}` cannot be derived"))
                    .with_hint(format!("write `impl {name} for …` by hand"));
            Box::new(hints::suggest(error, name, DERIVES.map(|row| row.1.into())))
        })
    }

    pub(crate) fn name(self) -> &'static str {
        DERIVES[self as usize].1
    }

    pub(crate) fn function(self) -> Option<&'static str> {
        DERIVES[self as usize].2
    }

    pub(crate) fn trait_ref(self, db: &Db, ty: &Ty) -> TraitRef {
        let id = db.lang_trait(self.name());
        TraitRef {
            id,
            args: db.generics(Owner::Trait(id)).names.iter().map(|_| ty.clone()).collect(),
        }
    }
}

/// The variant that a derived `Default` gives, if just one is marked.
pub(crate) fn default_variant(db: &Db, id: AdtId) -> Option<u32> {
    if !db[id].is_enum {
        return Some(0);
    }
    let variants = (0..).zip(db.written_variants(&db[id].decl));
    let mut marked = variants.filter(|(_, variant)| variant.attrs.has("default"));
    let (index, _) = marked.next()?;
    marked.next().is_none().then_some(index)
}
