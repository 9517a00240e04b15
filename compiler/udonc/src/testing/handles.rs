//! Makes a handle in a test mean the same thing on whichever client is current.
//!
//! Each client has handles of its own. The test holds one for each thing, so that `==` works, and
//! values are translated as they pass between the two. Arrays pass as copies.

use std::collections::HashMap;

use udonc_program::{Array, Elements, Value};
use udonc_vm::Fault;
use udonc_world::{Entity, PlayerId, World};

use super::protocol::refusal;

const UNHEARD_OF: &str =
    "this client has not heard of that player; `test::settle()` lets the news arrive";

/// What a handle refers to, if that is neither a player nor part of the scene.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    /// A player's copy of a part of a template.
    Copy(Entity, PlayerId),
    /// What one client instantiated.
    Private(Entity, PlayerId),
}

#[derive(Default)]
pub(super) struct Handles {
    /// The handles that are not the blueprint's, both ways round.
    by_thing: HashMap<Thing, Value>,
    by_identity: HashMap<Option<usize>, Thing>,
}

impl Handles {
    /// A value of the test's, as `client` has it.
    pub(super) fn for_client(&self, value: &Value, client: &World) -> Result<Value, Fault> {
        let translate = |value: &Value, entity| match self.by_identity.get(&value.identity()) {
            None => match client.value(entity) {
                Value::Null => Err(refusal(UNHEARD_OF)),
                known => Ok(known),
            },
            Some(&Thing::Copy(part, player)) => {
                let copy = client.in_player_objects(player, part);
                Ok(copy.map_or(Value::Null, |it| client.value(it)))
            }
            Some(&Thing::Private(_, maker)) if maker != client.local_player_id() => {
                let name = udonc_vm::to_text(value);
                Err(refusal(format!("another client instantiated {name}, so this one lacks it")))
            }
            Some(Thing::Private(..)) => Ok(value.clone()),
        };
        Copies::default().of(value, translate)
    }

    /// A value of `client`'s, as the test has it. `copies` gets the arrays in it.
    pub(super) fn for_test(
        &mut self,
        value: &Value,
        client: &World,
        blueprint: &World,
        copies: &mut Copies,
    ) -> Value {
        let translate = |value: &Value, entity| {
            let thing = match client.original(entity) {
                _ if !client.exists(entity) && !matches!(entity, Entity::Player(_)) => {
                    return Ok(Value::Null);
                }
                Some((entity, None)) => return Ok(blueprint.value(entity)),
                Some((part, Some(player))) => Thing::Copy(part, player),
                None => Thing::Private(entity, client.local_player_id()),
            };
            let held = self.by_thing.entry(thing).or_insert_with(|| value.clone());
            self.by_identity.insert(held.identity(), thing);
            Ok(held.clone())
        };
        copies.of(value, translate).expect("the translation never fails")
    }
}

/// Arrays that have been copied, by the identity of the original.
#[derive(Default)]
pub(super) struct Copies(HashMap<usize, Array>);

impl Copies {
    /// The value with each array in it copied, and each handle translated.
    pub(super) fn of(
        &mut self,
        value: &Value,
        mut translate: impl FnMut(&Value, Entity) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let mut pending = Vec::new();
        let mut copy = |value: &Value, pending: &mut Vec<Array>| match (value, Entity::of(value)) {
            (Value::Array(array), _) => {
                let copy = self
                    .0
                    .entry(array.identity())
                    .or_insert_with(|| pending.push_mut(array.shallow_copy()).clone());
                Ok(Value::Array(copy.clone()))
            }
            (_, Some(entity)) => translate(value, entity),
            (_, None) => Ok(value.clone()),
        };
        let root = copy(value, &mut pending)?;
        while let Some(array) = pending.pop() {
            if let Elements::Values(values) = &mut *array.elements_mut() {
                for value in values {
                    *value = copy(value, &mut pending)?;
                }
            }
        }
        Ok(root)
    }

    /// Each copy, with what it holds now.
    pub(super) fn snapshots(self) -> Vec<(Array, Array)> {
        self.0.into_values().map(|array| (array.shallow_copy(), array)).collect()
    }
}
