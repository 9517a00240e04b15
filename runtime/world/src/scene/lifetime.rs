//! `Instantiate` and `Destroy`.

use indexmap::IndexMap;
use udonc_program::{Elements, Value};
use udonc_vm::Fault;

use crate::handle::{Ref, class};
use crate::{BehaviourId, Entity, ObjectId, World};

/// Each copied entity, and its copy.
type Copies = IndexMap<Entity, Entity>;

impl World {
    /// Copies an object and all below it to the root of the scene. References within the
    /// original become references within the copy. A behaviour's copy starts afresh, with the
    /// public variables and the sync mode that the inspector gave the original.
    pub fn instantiate(&mut self, original: ObjectId) -> Result<ObjectId, Fault> {
        let (mut objects, mut copies) = (IndexMap::new(), Copies::new());
        for source in self.scene.subtree(original) {
            udonc_vm::check_memory(0)?;
            let suffix = if source == original { "(Clone)" } else { "" };
            let copy = self.add_object(&format!("{}{suffix}", self.name(source)));
            self.scene[copy].local = self.scene[source].local;
            self.set_active(copy, self.scene[source].is_active);
            self.set_parent(copy, self.parent(source).and_then(|it| objects.get(&it).copied()));
            objects.insert(source, copy);
            copies.insert(source.into(), copy.into());
            self.copy_components(source, copy, &mut copies)?;
        }
        for (&source, &copy) in &copies {
            self.copy_state(source, copy, &copies)?;
        }
        Ok(objects[0])
    }

    fn copy_components(
        &mut self,
        from: ObjectId,
        to: ObjectId,
        copies: &mut Copies,
    ) -> Result<(), Fault> {
        for source in Vec::from_iter(self.components(from)) {
            let copy = match source {
                Entity::Behaviour(id) => {
                    let copy = self.add_behaviour(to, &self.program(id).clone())?;
                    self.set_enabled(copy, self.behaviours[id.0].is_enabled);
                    self.set_sync_mode(copy, self.behaviours[id.0].endpoint.mode);
                    copy.into()
                }
                _ => self.add_component(to, &self.value(source).ty())?,
            };
            copies.insert(source, copy);
        }
        Ok(())
    }

    fn copy_state(&mut self, source: Entity, copy: Entity, copies: &Copies) -> Result<(), Fault> {
        let handles = [source, copy].map(|entity| Ref::<class::Object>::of(&self.value(entity)));
        if let [Some(source), Some(copy)] = handles {
            copy.properties.copy_from(&source.properties, |value| self.redirected(value, copies));
        }
        if let (Entity::Behaviour(source), Entity::Behaviour(copy)) = (source, copy) {
            for (name, value) in self.behaviours[source.0].inspector.clone() {
                self.set_public(copy, &name, self.redirected(&value, copies))?;
            }
        }
        Ok(())
    }

    /// The value as a copy holds it. Only the outermost array is copied.
    fn redirected(&self, value: &Value, copies: &Copies) -> Value {
        let redirect = |value: &Value| match Entity::of(value).and_then(|it| copies.get(&it)) {
            Some(&copy) => self.value(copy),
            None => value.clone(),
        };
        let Value::Array(array) = value else { return redirect(value) };
        let copy = array.shallow_copy();
        if let Elements::Values(values) = &mut *copy.elements_mut() {
            values.iter_mut().for_each(|value| *value = redirect(value));
        }
        Value::Array(copy)
    }

    /// `DestroyImmediate`. As in Unity, a Transform cannot be destroyed by itself.
    pub(crate) fn destroy(&mut self, entity: impl Into<Entity>) {
        if let Some(handle) = Ref::of(&self.value(entity)) {
            self.destroy_handle(&handle);
        }
    }

    /// `Destroy`: the object goes at the end of the frame in which the delay runs out.
    pub(crate) fn destroy_later(&mut self, handle: Ref<class::Object>, seconds: f32) {
        let due = self.scene.to_destroy.entry(self.schedule.frame_after(seconds)).or_default();
        udonc_vm::spend_elements(due.len());
        if !due.contains(&handle) {
            due.push(handle);
        }
    }

    /// What `_onDestroy` destroys in turn waits for the next frame.
    pub(crate) fn destroy_due(&mut self) {
        let (frame, mut due) = (self.frame(), Vec::new());
        while let Some(first) = self.scene.to_destroy.first_entry().filter(|it| *it.key() <= frame)
        {
            due.append(&mut first.remove());
        }
        due.iter().for_each(|handle| self.destroy_handle(handle));
    }

    pub(crate) fn destroy_handle(&mut self, handle: &Ref<class::Object>) {
        match handle.entity {
            _ if handle.is_destroyed.get() => {}
            Some(Entity::Transform(_) | Entity::Player(_)) => {}
            Some(Entity::Object(id)) => self.destroy_object(id),
            _ => {
                if let Some(Entity::Behaviour(id)) = handle.entity {
                    self.shut_down(id);
                }
                handle.is_destroyed.set(true);
                if let Some(object) = handle.object {
                    self.scene[object].components.retain(|other| *other != handle.cast());
                }
            }
        }
    }

    /// The behaviours run their last events while everything still exists.
    fn destroy_object(&mut self, id: ObjectId) {
        self.set_active(id, false);
        for object in self.scene.subtree(id) {
            for behaviour in Vec::from_iter(self.behaviours_on(object)) {
                self.shut_down(behaviour);
            }
        }
        self.scene.siblings(id).retain(|&sibling| sibling != id);
        for id in self.scene.subtree(id) {
            let object = &mut self.scene[id];
            (object.is_active, object.is_active_in_hierarchy) = (false, false);
            object.handle.is_destroyed.set(true);
            object.components.drain(..).for_each(|component| component.is_destroyed.set(true));
        }
    }

    /// Runs the last events of a behaviour that is being destroyed.
    fn shut_down(&mut self, id: BehaviourId) {
        self.set_enabled(id, false);
        // Clearing the flag keeps a behaviour that destroys itself again from hearing of it twice.
        if std::mem::take(&mut self.behaviours[id.0].has_started) {
            self.send(id, "_onDestroy");
        }
    }
}
