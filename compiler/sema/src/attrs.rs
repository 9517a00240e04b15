//! Reads attributes and their arguments.

use smol_str::SmolStr;
use udonc_syntax::ast::{Attrs, Literal, Meta, MetaArg, MetaKind, MetaValue, Name};

/// Every attribute called `name`.
pub(crate) fn named<'a>(attrs: &'a Attrs, name: &'a str) -> impl Iterator<Item = &'a Meta> {
    attrs.list.iter().filter(move |meta| meta.name.text == name)
}

/// The symbol that `#[export_name]` gives, or else `name`.
pub(crate) fn export_name(attrs: &Attrs, name: &str) -> SmolStr {
    attrs.get("export_name").and_then(Meta::string).unwrap_or(name).into()
}

/// The plain names among an attribute's arguments, as in `derive(Clone, Copy)`.
pub(crate) fn argument_names(meta: &Meta) -> impl Iterator<Item = &Name> {
    meta.args().iter().filter_map(|arg| match arg {
        MetaArg::Meta(meta) => Some(&meta.name),
        MetaArg::Value(_) => None,
    })
}

/// The attribute's only argument, if that is called `name`.
pub(crate) fn argument<'m>(meta: &'m Meta, name: &str) -> Option<&'m Meta> {
    match meta.args() {
        [MetaArg::Meta(argument)] if argument.name.text == name => Some(argument),
        _ => None,
    }
}

/// The integer in `attribute(name = 10)`.
pub(crate) fn integer_argument<T: TryFrom<i128>>(meta: &Meta, name: &str) -> Option<T> {
    let MetaKind::Value(value) = &argument(meta, name)?.kind else { return None };
    integer(value)
}

pub(crate) fn integer<T: TryFrom<i128>>(written: &MetaValue) -> Option<T> {
    let Literal::Int { value, .. } = written.literal else { return None };
    let size = i128::try_from(value).ok()?;
    T::try_from(if written.negative { -size } else { size }).ok()
}
