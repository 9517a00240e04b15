//! Chooses names for what is imported, so that none is a keyword or is taken.

use std::collections::{HashMap, HashSet};

use udonc_program::Type;
use udonc_sema::DeclaredType;

use crate::spelling::{is_identifier, primitive, snake_case};

/// The name, changed if it is a keyword.
pub(super) fn unreserved(name: String) -> String {
    if udonc_syntax::is_name(&name) { name } else { name + "_" }
}

/// The name, numbered if it is taken. It is taken from now on.
pub(super) fn unique(name: String, taken: &mut HashSet<String>) -> String {
    first_claimed(&name, |candidate| taken.insert(candidate.to_owned()))
}

/// The name of a member or a parameter that .NET calls `theirs`. It is taken from now on.
pub(super) fn fresh(theirs: &str, taken: &mut HashSet<String>) -> String {
    unique(unreserved(snake_case(theirs)), taken)
}

/// The first of `name`, `name_2` and so on that `claim` accepts.
pub(super) fn first_claimed(name: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut candidates = std::iter::once(name.to_owned()).chain(numbered);
    candidates.find(|it| claim(it)).expect("the numbers do not end")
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

/// An import must choose the names that the library would, or building more in would break programs.
#[cfg(test)]
mod tests {
    use udonc_sema::DeclaredMember;

    use super::*;
    use crate::api::Declarations;
    use crate::spelling::event_name;

    #[test]
    fn built_in_types_have_the_names_that_an_import_would_try() {
        let types = Declarations::built_in().api.all_types();
        let public = types.iter().filter(|ty| ty.is_public).map(|ty| &ty.summary);
        let odd = public.filter(|ty| !candidates(&ty.udon).iter().any(|name| *name == ty.name));
        let names: Vec<_> = odd.map(|ty| ty.name.as_str()).collect();
        assert_eq!(names, ["Any", "Player", "Url"]);
    }

    #[test]
    fn built_in_members_are_dot_nets_in_snake_case() {
        let is_regular = |member: &DeclaredMember, signature: &str| {
            let theirs = signature.split("__").nth(1).expect("a signature names its member");
            let property = theirs.strip_prefix("get_").or(theirs.strip_prefix("set_"));
            match theirs {
                "ctor" => member.name == "new",
                "op_Implicit" => member.name == "implicit",
                _ => [theirs].into_iter().chain(property).any(|it| snake_case(it) == member.name),
            }
        };
        let api = Declarations::built_in().api;
        let public = api.all_types().into_iter().filter(|ty| ty.is_public);
        let members: Vec<_> = public.flat_map(|ty| api.members(ty.id)).collect();
        let odd = members.iter().filter(|member| member.is_public).filter_map(|member| {
            let signature = &member.host.as_ref()?.signature;
            (!is_regular(member, signature)).then_some(signature)
        });
        assert_eq!(odd.collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn built_in_events_are_named_after_their_exports() {
        for event in Declarations::built_in().api.events() {
            assert_eq!(event.handler.name, event_name(&event.export));
        }
    }
}
