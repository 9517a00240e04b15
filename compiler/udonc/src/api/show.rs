//! Declarations as `udonc api` prints them.

use udonc_program::Reach;
use udonc_sema::{DeclaredEvent, DeclaredMember, DeclaredType, HostApi, HostKind, MemberRole};
use udonc_syntax::SmolStr;

const INDENT: &str = "    ";

pub(super) fn whole_type(api: &HostApi, ty: &DeclaredType, members: &[DeclaredMember]) -> String {
    let body = values(ty, |_| true) + &self::members(members, |_| true);
    let (theirs, traits) = (ty.summary.udon.full_name(), api.traits(ty.id).join(", "));
    let docs = docs(&ty.docs, "");
    format!("{docs}// {theirs}, which implements {traits}\n{}", block(api, ty, &body))
}

pub(super) fn block(api: &HostApi, ty: &DeclaredType, body: &str) -> String {
    let kind = match ty.summary.kind {
        HostKind::Class => "class",
        HostKind::Struct => "struct",
        HostKind::Enum => "enum",
    };
    let bases: Vec<_> = ty.bases.iter().map(|&id| api.declared_type(id).summary.name).collect();
    let colon = if bases.is_empty() { "" } else { ": " };
    format!("{kind} {}{colon}{} {{\n{body}}}\n", ty.summary.name, bases.join(", "))
}

pub(super) fn values(ty: &DeclaredType, is_wanted: impl Fn(&str) -> bool) -> String {
    let wanted = ty.values.iter().filter(|(name, _)| is_wanted(name));
    wanted.map(|(name, number)| format!("{INDENT}{name} = {number},\n")).collect()
}

/// A property is shown whole if either of its accessors is wanted.
pub(super) fn members(
    all: &[DeclaredMember],
    is_wanted: impl Fn(&DeclaredMember) -> bool,
) -> String {
    let line = |member: &DeclaredMember| match member.role {
        MemberRole::Function => is_wanted(member).then(|| function("fn", member, INDENT)),
        MemberRole::Getter => {
            let setter =
                all.iter().find(|it| it.role == MemberRole::Setter && it.name == member.name);
            (is_wanted(member) || setter.is_some_and(&is_wanted)).then(|| property(member, setter))
        }
        MemberRole::Setter => None,
    };
    all.iter().filter_map(line).collect()
}

pub(super) fn event(event: &DeclaredEvent) -> String {
    function("on", &event.handler, "")
}

fn property(getter: &DeclaredMember, setter: Option<&DeclaredMember>) -> String {
    let (docs, mutable) = (docs(&getter.docs, INDENT), if setter.is_some() { "mut " } else { "" });
    let ty = getter.result.as_deref().unwrap_or("()");
    format!("{docs}{INDENT}let {mutable}{}: {ty};{}\n", getter.name, setter.map_or("", reentry))
}

fn function(keyword: &str, member: &DeclaredMember, indent: &str) -> String {
    let param = |(name, ty): &(SmolStr, String)| match name.as_str() {
        "self" if ty.starts_with("&mut") => "&mut self".to_owned(),
        "self" => "self".to_owned(),
        _ => format!("{name}: {ty}"),
    };
    let params: Vec<_> = member.params.iter().map(param).collect();
    let generics = if member.generics.is_empty() {
        String::new()
    } else {
        format!("<{}>", member.generics.join(", "))
    };
    let result = member.result.as_ref().map_or(String::new(), |ty| format!(" -> {ty}"));
    format!(
        "{}{indent}{keyword} {}{generics}({}){result};{}\n",
        docs(&member.docs, indent),
        member.name,
        params.join(", "),
        reentry(member),
    )
}

fn docs(text: &str, indent: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{indent}/// {text}\n") }
}

fn reentry(member: &DeclaredMember) -> &'static str {
    let reach = member.host.as_ref().map(|host| host.effects.reach);
    if reach == Some(Reach::Reenters) { "  // may run events" } else { "" }
}
