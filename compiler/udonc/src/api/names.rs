//! The names that `.ud` gives to .NET's types and members.

use std::collections::{HashMap, HashSet};

use udonc_program::Type;
use udonc_sema::DeclaredType;

use crate::literal::primitive;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for if impl in let loop macro match mod move mut override priv pub \
    ref return self Self static struct super this trait true try type typeof unsafe unsized use \
    virtual where while yield _";

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// `IsUserInVR` is `is_user_in_vr`, and `anchoredPosition3D` is `anchored_position_3d`.
pub(super) fn snake_case(name: &str) -> String {
    let chars: Vec<_> = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    let at = |index: usize| chars.get(index).copied().unwrap_or('_');
    let is_dimension =
        |index| at(index).is_ascii_digit() && at(index + 1) == 'D' && !at(index + 2).is_lowercase();
    let mut spaced = String::new();
    for (index, &c) in chars.iter().enumerate() {
        let before = index.wrapping_sub(1);
        let follows_word = !at(before).is_uppercase() || at(index + 1).is_lowercase();
        if is_dimension(index) || c.is_uppercase() && follows_word && !is_dimension(before) {
            spaced.push('_');
        }
        spaced.extend(c.to_lowercase());
    }
    let words: Vec<_> = spaced.split('_').filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if is_identifier(&name) { name } else { format!("_{name}") }
}

/// The name, changed if it is a keyword.
pub(super) fn unreserved(name: String) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { name + "_" } else { name }
}

/// The name, numbered if it is taken. It is taken from now on.
pub(super) fn unique(name: String, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut candidates = std::iter::once(name.clone()).chain(numbered);
    candidates.find(|it| taken.insert(it.clone())).expect("the numbers do not end")
}

/// The names that a type might be given, the shortest first.
pub(super) fn candidates(ty: &Type) -> Vec<String> {
    let short = |ty: &Type| candidates(ty).swap_remove(0);
    let mut names = match ty {
        Type::Array(element) => vec![short(element) + "Array"],
        Type::Named(named) => {
            let plain = named.names.iter().filter_map(|name| name.split('`').next());
            let arguments: String = named.arguments.iter().map(short).collect();
            let names = [plain.clone().next_back().unwrap_or_default().to_owned(), plain.collect()];
            names.map(|name| name + &arguments).to_vec()
        }
        _ => Vec::from_iter(ty.full_name().rsplit('.').next().map(str::to_owned)),
    };
    names.retain(|name| is_identifier(name));
    names.push(ty.mangled());
    names
}

/// How the host's types are written.
#[derive(Default)]
pub(super) struct TypeNames(HashMap<Type, TypeName>);

pub(super) struct TypeName {
    pub(super) name: String,
    pub(super) is_class: bool,
    pub(super) has_array: bool,
}

impl TypeNames {
    pub(super) fn of(declared: &[DeclaredType]) -> TypeNames {
        let mut names = TypeNames::default();
        for DeclaredType { summary, .. } in declared.iter().filter(|ty| ty.is_public) {
            let is_class = summary.kind == udonc_sema::HostKind::Class;
            let (name, has_array) = (summary.name.to_string(), summary.has_array);
            names.insert(summary.udon.clone(), TypeName { name, is_class, has_array });
        }
        names
    }

    pub(super) fn insert(&mut self, ty: Type, name: TypeName) {
        self.0.entry(ty).or_insert(name);
    }

    /// The name of the type's declaration. That of a primitive only holds its members.
    pub(super) fn declared(&self, ty: &Type) -> Option<&str> {
        self.0.get(ty).map(|it| it.name.as_str())
    }

    pub(super) fn written(&self, ty: &Type) -> Option<String> {
        if let Some(name) = primitive(ty).or_else(|| self.declared(ty)) {
            return Some(name.to_owned());
        }
        let element = ty.element()?;
        let has_array = primitive(element).is_some() || self.0.get(element)?.has_array;
        has_array.then_some(format!("[{}]", self.written(element)?))
    }

    /// The same, as an `Option` if it is a handle.
    pub(super) fn nullable(&self, ty: &Type) -> Option<String> {
        let is_handle = primitive(ty).is_none() && self.0.get(ty).is_some_and(|it| it.is_class);
        self.written(ty).map(|name| if is_handle { format!("Option<{name}>") } else { name })
    }
}

#[cfg(test)]
mod tests {
    use super::snake_case;

    #[test]
    fn words_are_found_in_any_case() {
        for (theirs, ours) in [
            ("IsUserInVR", "is_user_in_vr"),
            ("HSVToRGB", "hsv_to_rgb"),
            ("anchoredPosition3D", "anchored_position_3d"),
            ("GetPixels32", "get_pixels32"),
            ("m_Speed", "m_speed"),
            ("__0_3", "_0_3"),
        ] {
            assert_eq!(snake_case(theirs), ours);
        }
    }
}
