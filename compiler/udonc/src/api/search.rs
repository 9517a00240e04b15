//! Finds declarations by our name for them or by .NET's.

use std::collections::BTreeSet;

use udonc_sema::{DeclaredEvent, DeclaredMember, DeclaredType, HostApi};

use super::show;
use crate::error::{Error, Result};

/// How many names that only contain the query are listed.
const MOST_PARTIAL: usize = 40;

/// The signature of every extern that is declared, in order.
pub(crate) fn externs(api: &HostApi) -> BTreeSet<String> {
    api.all_members().into_iter().filter_map(|member| Some(member.host?.signature)).collect()
}

struct Entry {
    ty: DeclaredType,
    members: Vec<DeclaredMember>,
}

struct Index<'a> {
    api: &'a HostApi,
    entries: Vec<Entry>,
    events: Vec<DeclaredEvent>,
}

/// All that is called `query`, or else the names that contain it.
pub(crate) fn search(api: &HostApi, query: &str) -> Result<String> {
    let entry = |ty: DeclaredType| {
        let members = api.members(ty.id).into_iter().filter(|member| member.is_public);
        Entry { members: members.collect(), ty }
    };
    let entries = api.all_types().into_iter().filter(|ty| ty.is_public).map(entry).collect();
    let index = Index { api, entries, events: api.events() };
    let found = index.exact(query);
    if !found.is_empty() {
        return Ok(found.join("\n"));
    }
    let (names, wanted) = (index.names(), fold(query));
    let partial: Vec<_> = names.iter().filter(|name| fold(name).contains(&wanted)).collect();
    if partial.is_empty() || wanted.is_empty() {
        let error = Error::new(format!("nothing in the host's API is called `{query}`"));
        let error = error.with_hint("`udonc api import` adds what is not built in");
        let words =
            names.iter().flat_map(|name| [name, name.rsplit([':', ' ']).next().unwrap_or(name)]);
        return Err(error.suggesting(query, &words.collect::<Vec<_>>()));
    }
    let mut text: String =
        partial.iter().take(MOST_PARTIAL).map(|name| format!("{name}\n")).collect();
    if partial.len() > MOST_PARTIAL {
        text += &format!("and {} more\n", partial.len() - MOST_PARTIAL);
    }
    Ok(text)
}

/// What is left of a name without its case and punctuation.
fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Index<'_> {
    fn exact(&self, query: &str) -> Vec<String> {
        let wanted = fold(query);
        let types = self.entries.iter().filter(|entry| entry.is_called(&wanted));
        let mut found: Vec<_> =
            types.map(|it| show::whole_type(self.api, &it.ty, &it.members)).collect();
        let events = self.events.iter().filter(|event| event_is_called(event, &wanted));
        found.extend(events.map(show::event));
        // `Transform` means the type, not everything that has a `transform`.
        if found.is_empty() || !query.starts_with(char::is_uppercase) {
            found.extend(self.members(query));
        }
        found
    }

    /// The members that `set_active`, `GameObject.SetActive` or an extern's signature names.
    fn members(&self, query: &str) -> Vec<String> {
        let (owner, name) = match query.rsplit_once(['.', ':']) {
            Some((owner, name)) => (Some(fold(owner)), name),
            None => (None, query),
        };
        let owners = self
            .entries
            .iter()
            .filter(|it| owner.as_ref().is_some_and(|owner| it.is_called(owner)));
        let lineage: Vec<_> = owners.flat_map(|it| it.ty.bases.iter().chain([&it.ty.id])).collect();
        let wanted = fold(name);
        let matches_in = |entry: &Entry| {
            let is_in_reach = owner.is_none() || lineage.contains(&&entry.ty.id);
            let is_wanted = |member: &DeclaredMember| {
                let signature = member.host.as_ref().map(|host| host.signature.as_str());
                signature == Some(query) || is_in_reach && member_is_called(member, &wanted)
            };
            let body = show::values(&entry.ty, |name| is_in_reach && fold(name) == wanted)
                + &show::members(&entry.members, is_wanted);
            (!body.is_empty()).then(|| show::block(self.api, &entry.ty, &body))
        };
        self.entries.iter().filter_map(matches_in).collect()
    }

    fn names(&self) -> BTreeSet<String> {
        let mut names: BTreeSet<_> =
            self.events.iter().map(|it| format!("on {}", it.handler.name)).collect();
        for Entry { ty, members } in &self.entries {
            names.insert(ty.summary.name.to_string());
            names.extend(
                members.iter().map(|member| format!("{}::{}", ty.summary.name, member.name)),
            );
        }
        names
    }
}

impl Entry {
    fn is_called(&self, wanted: &str) -> bool {
        let full_name = self.ty.summary.udon.full_name();
        let tails = full_name.match_indices(['.', '+']).map(|(at, _)| &full_name[at..]);
        tails.chain([full_name.as_str(), &self.ty.summary.name]).any(|name| fold(name) == wanted)
    }
}

fn member_is_called(member: &DeclaredMember, wanted: &str) -> bool {
    let theirs = member.host.as_ref().and_then(|host| host.signature.split("__").nth(1));
    let property = theirs.and_then(|name| name.strip_prefix("get_").or(name.strip_prefix("set_")));
    [Some(member.name.as_str()), theirs, property]
        .into_iter()
        .flatten()
        .any(|name| fold(name) == wanted)
}

fn event_is_called(event: &DeclaredEvent, wanted: &str) -> bool {
    let name = fold(&event.handler.name);
    name == wanted || wanted.strip_prefix("on") == Some(&name)
}
