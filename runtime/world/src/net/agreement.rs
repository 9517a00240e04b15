//! Whether the clients of an instance agree on synced variables and owners.

use indexmap::IndexMap;
use udonc_program::Value;

use super::{Instance, wire};
use crate::World;

/// What each client makes of one thing: its views, each with those who hold it.
type Views = Vec<(Value, Vec<String>)>;

impl Instance {
    /// One line for each thing on which they differ. An inactive object has no say.
    pub fn disagreements(&self) -> Vec<String> {
        let mut things = IndexMap::new();
        for (_, world) in self.clients() {
            for id in world.behaviours().filter(|&id| world.is_active(world.host_of(id))) {
                let Some(address) = world.address(id) else { continue };
                let mut record = |variable: Option<&str>, value: &Value| {
                    let key =
                        (address.object, variable.map(|name| (address.index, name.to_owned())));
                    let (_, views) =
                        things.entry(key).or_insert_with(|| (world.label(id), Views::new()));
                    add_view(views, world, value);
                };
                record(None, &Value::String(world.player_name(world.owner(world.host_of(id)))));
                if world.endpoint(id).has_variables() {
                    world
                        .synced_variables(id)
                        .for_each(|(name, _, value)| record(Some(name), value));
                }
            }
        }
        things.retain(|_, (_, views)| views.len() > 1);
        let lines = things.into_iter().map(|((_, variable), (object, views))| {
            let views = views
                .iter()
                .map(|(it, holders)| format!("{} for {}", wire::Shown(it), holders.join(", ")));
            let views = views.collect::<Vec<_>>().join("; ");
            match variable {
                Some((_, name)) => format!("`{object}.{name}` is {views}"),
                None => format!("the owner of `{object}` is {views}"),
            }
        });
        lines.collect()
    }
}

fn add_view(views: &mut Views, world: &World, value: &Value) {
    let holder = world.player_name(world.local_player_id()).to_string();
    match views.iter_mut().find(|(other, _)| wire::same(other, value)) {
        Some((_, holders)) if holders.last() == Some(&holder) => {}
        Some((_, holders)) => holders.push(holder),
        None => views.push((value.clone(), vec![holder])),
    }
}
