//! Whether the clients of an instance agree on synced variables and owners.

use std::rc::Rc;

use indexmap::IndexMap;
use udonc_program::{Str, Value};

use super::message::{Address, NetworkObject};
use super::{Instance, wire};
use crate::World;

/// What clients can disagree on.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Owner(NetworkObject),
    Variable(Address, Rc<str>),
}

/// What the clients make of one subject.
struct Views {
    object_name: Str,
    /// Each value, with the names of those who see it.
    values: Vec<(Value, Vec<String>)>,
}

impl Instance {
    /// One line for each thing on which they differ. An inactive object has no say.
    pub fn disagreements(&self) -> Vec<String> {
        let mut subjects = IndexMap::new();
        for (_, world) in self.clients() {
            add_views(world, &mut subjects);
        }
        let disputed = subjects.iter().filter(|(_, views)| views.values.len() > 1);
        disputed.map(|(subject, views)| views.describe(subject)).collect()
    }
}

fn add_views(world: &World, subjects: &mut IndexMap<Subject, Views>) {
    let viewer = world.player_name(world.local_player_id()).to_string();
    for id in world.behaviours().filter(|&id| world.is_active(world.game_object(id))) {
        let Some(address) = world.address(id) else { continue };
        let mut add = |subject, value: &Value| {
            let none_yet = || Views { object_name: world.object_name(id), values: Vec::new() };
            subjects.entry(subject).or_insert_with(none_yet).add(&viewer, value);
        };
        let owner = world.player_name(world.owner(world.game_object(id)));
        add(Subject::Owner(address.object), &Value::String(owner));
        if world.endpoint(id).has_variables() {
            for (name, _, value) in world.synced_variables(id) {
                add(Subject::Variable(address, name.clone()), value);
            }
        }
    }
}

impl Views {
    fn add(&mut self, viewer: &str, value: &Value) {
        match self.values.iter_mut().find(|(other, _)| wire::same(other, value)) {
            // Each behaviour on an object reports its owner.
            Some((_, viewers)) if viewers.last().is_some_and(|last| last == viewer) => {}
            Some((_, viewers)) => viewers.push(viewer.to_owned()),
            None => self.values.push((value.clone(), vec![viewer.to_owned()])),
        }
    }

    fn describe(&self, subject: &Subject) -> String {
        let view = |(value, viewers): &(Value, Vec<String>)| {
            format!("{} for {}", wire::Shown(value), viewers.join(", "))
        };
        let views = Vec::from_iter(self.values.iter().map(view)).join("; ");
        match subject {
            Subject::Owner(_) => format!("the owner of `{}` is {views}", self.object_name),
            Subject::Variable(_, name) => format!("`{}.{name}` is {views}", self.object_name),
        }
    }
}
