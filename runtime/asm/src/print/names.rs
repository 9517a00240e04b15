//! How variables, labels and types are spelled in text.

use std::collections::HashSet;

use udonc_program::Type;

use crate::literal::{self, continues_word, is_identifier};
use crate::{Name, Syntax};

/// A distinct spelling for each of `names`. VRChat has no local names, so there they become symbols.
pub(super) fn spellings<'a>(
    names: impl Iterator<Item = &'a Name> + Clone,
    syntax: Syntax,
) -> Vec<String> {
    let mut taken: HashSet<_> = names.clone().filter_map(Name::symbol).map(str::to_owned).collect();
    let prefix = if syntax == Syntax::Strict { "__" } else { "@" };
    let spell = |(index, name): (usize, &Name)| match name {
        Name::Symbol(text) => symbol(text),
        Name::Local(hint) => {
            let stem = hint.trim_start_matches('@').replace(|char| !continues_word(char), "_");
            let mut spelling = format!("{prefix}{stem}");
            while spelling == prefix || !taken.insert(spelling.clone()) {
                spelling = format!("{spelling}_{index}");
            }
            spelling
        }
    };
    names.enumerate().map(spell).collect()
}

pub(super) fn symbol(text: &str) -> String {
    if is_identifier(text) { text.to_owned() } else { literal::escape(&literal::utf16(text), '`') }
}

/// Mangled if it is known, otherwise in full.
pub(super) fn ty(ty: &Type) -> String {
    let mangled = ty.mangled();
    if Type::from_mangled(&mangled).as_ref() == Some(ty) {
        return format!("%{mangled}");
    }
    format!("%{}", literal::string(&literal::utf16(&ty.odin_name())))
}
