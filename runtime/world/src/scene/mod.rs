//! GameObjects, their hierarchy and their components.
//!
//! The hierarchy has no cycle, and may be deep: nothing here recurses over it.

mod lifetime;
mod pose;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use udonc_program::{Str, Type, Value};
use udonc_vm::binding::Typed;
use udonc_vm::{Fault, FaultKind};

pub(crate) use self::pose::Pose;
use crate::handle::{Handle, Name, Ref, class};
use crate::{Entity, World};

/// A GameObject of a [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub(crate) usize);

/// An asset, or a component that is neither a Transform nor a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ComponentId(pub(crate) usize);

#[derive(Default)]
pub(crate) struct Scene {
    objects: Vec<GameObject>,
    /// Indexed by [`ComponentId`].
    pub components: Vec<Ref<class::Object>>,
    roots: Vec<ObjectId>,
    /// What `Destroy` was called on, by the frame at whose end it goes.
    to_destroy: BTreeMap<u64, Vec<Ref<class::Object>>>,
}

pub(crate) struct GameObject {
    pub handle: Ref<class::GameObject>,
    pub transform: Ref<class::Transform>,
    /// The transform first.
    pub components: Vec<Ref<class::Component>>,
    pub parent: Option<ObjectId>,
    pub children: Vec<ObjectId>,
    pub is_active: bool,
    pub is_active_in_hierarchy: bool,
    /// Relative to the parent.
    pub local: Pose,
}

impl Index<ObjectId> for Scene {
    type Output = GameObject;

    fn index(&self, id: ObjectId) -> &GameObject {
        &self.objects[id.0]
    }
}

impl IndexMut<ObjectId> for Scene {
    fn index_mut(&mut self, id: ObjectId) -> &mut GameObject {
        &mut self.objects[id.0]
    }
}

impl Scene {
    /// How many objects have ever been made.
    pub(crate) fn len(&self) -> usize {
        self.objects.len()
    }

    /// The object itself, then its parent, up to the root.
    pub(crate) fn ancestors(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
            .inspect(|_| udonc_vm::spend_instructions(1))
    }

    /// The object itself, then all below it, depth first.
    pub(crate) fn subtree(&self, id: ObjectId) -> Vec<ObjectId> {
        let (mut pending, mut found) = (vec![id], Vec::new());
        while let Some(id) = pending.pop() {
            found.push(id);
            pending.extend(self[id].children.iter().rev());
        }
        udonc_vm::spend_instructions(found.len() as u64);
        found
    }

    /// The list that holds the object.
    pub(crate) fn siblings(&mut self, id: ObjectId) -> &mut Vec<ObjectId> {
        let siblings = match self[id].parent {
            Some(parent) => &mut self.objects[parent.0].children,
            None => &mut self.roots,
        };
        udonc_vm::spend_elements(siblings.len());
        siblings
    }

    /// Follows a path such as `Arm/Hand` down from an object.
    pub(crate) fn descend(&self, from: ObjectId, path: &str) -> Option<ObjectId> {
        path.split('/').filter(|name| !name.is_empty()).try_fold(from, |at, name| match name {
            ".." => self[at].parent,
            _ => self[at].children.iter().copied().find(|&child| self.is_named(child, name)),
        })
    }

    fn is_named(&self, id: ObjectId, name: &str) -> bool {
        udonc_vm::spend_instructions(1);
        self[id].name().borrow().iter().copied().eq(name.encode_utf16())
    }
}

impl GameObject {
    pub(crate) fn name(&self) -> &Name {
        self.handle.name.as_ref().expect("a GameObject has a name")
    }
}

impl World {
    /// Adds an active GameObject at the root of the scene.
    pub fn add_object(&mut self, name: &str) -> ObjectId {
        let id = ObjectId(self.scene.objects.len());
        let name = Name::new(Str::from(name).into());
        let handle = self.attached_handle(&class::GameObject::ty(), id.into(), id, &name);
        let transform: Ref<class::Transform> =
            self.attached_handle(&class::Transform::ty(), Entity::Transform(id), id, &name);
        self.scene.objects.push(GameObject {
            handle,
            components: vec![transform.cast()],
            transform,
            parent: None,
            children: Vec::new(),
            is_active: true,
            is_active_in_hierarchy: true,
            local: Pose::IDENTITY,
        });
        self.scene.roots.push(id);
        id
    }

    /// Adds a component of any type but `UdonBehaviour`. A kind of Transform, such as
    /// `RectTransform`, takes the place of the object's own, so add it before referring to that.
    pub fn add_component(&mut self, to: ObjectId, ty: &Type) -> Result<Entity, Fault> {
        let lineage = self.fallback.lineage(ty);
        if !lineage.contains(&class::Component::ty())
            || lineage.contains(&class::EventReceiver::ty())
        {
            let message = format!("`{ty}` cannot be added as a component");
            return Err(FaultKind::Argument.because(message));
        }
        if lineage.contains(&class::Transform::ty()) {
            if self.scene[to].transform.lineage[0] != *ty {
                let transform = self.component_handle(ty, Entity::Transform(to), to);
                self.scene[to].components[0] = transform.cast();
                self.scene[to].transform = transform;
            }
            return Ok(Entity::Transform(to));
        }
        let entity = ComponentId(self.scene.components.len()).into();
        let handle = self.component_handle(ty, entity, to);
        self.scene[to].components.push(handle.cast());
        self.scene.components.push(handle);
        Ok(entity)
    }

    /// Adds an object that is not in the hierarchy, such as a `Material` or a `Collision`.
    pub fn add_asset(&mut self, ty: &Type, name: &str) -> Result<Entity, Fault> {
        let entity = ComponentId(self.scene.components.len()).into();
        let handle = self.detached_handle(ty, Some(entity), name)?;
        self.scene.components.push(handle);
        Ok(entity)
    }

    /// The GameObject that the entity is, or is a component of.
    pub fn object_of(&self, entity: impl Into<Entity>) -> Option<ObjectId> {
        self.value(entity).as_host::<Handle>()?.object
    }

    /// The transform, the behaviours and the other components, in the order of their adding.
    pub fn components(&self, of: ObjectId) -> impl Iterator<Item = Entity> {
        self.scene[of].components.iter().filter_map(|component| component.entity)
    }

    pub fn name(&self, of: ObjectId) -> Str {
        self.scene[of].name().borrow().clone()
    }

    pub fn parent(&self, of: ObjectId) -> Option<ObjectId> {
        self.scene[of].parent
    }

    pub fn children(&self, of: ObjectId) -> &[ObjectId] {
        &self.scene[of].children
    }

    /// `GameObject.Find`: an active object by its name or path, from the root if that starts with `/`.
    pub fn find(&self, path: &str) -> Option<ObjectId> {
        let scene = &self.scene;
        let (path, starts) = match path.strip_prefix('/') {
            Some(path) => (path, scene.roots.clone()),
            None => (path, scene.roots.iter().flat_map(|&root| scene.subtree(root)).collect()),
        };
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let starts = starts.into_iter().filter(|&start| scene.is_named(start, first));
        starts.filter_map(|start| scene.descend(start, rest)).find(|&found| self.is_active(found))
    }

    /// Makes `child` the last child of `parent`, keeping its local position, rotation and scale.
    /// As in Unity, nothing happens if that would make a cycle.
    pub fn set_parent(&mut self, child: ObjectId, parent: Option<ObjectId>) {
        let local = self.scene[child].local;
        self.reparent(child, parent, local);
    }

    pub(crate) fn reparent(&mut self, child: ObjectId, parent: Option<ObjectId>, local: Pose) {
        let is_cycle =
            parent.is_some_and(|it| self.scene.ancestors(it).any(|above| above == child));
        if is_cycle || self.scene[child].parent == parent {
            return;
        }
        self.scene.siblings(child).retain(|&sibling| sibling != child);
        self.scene[child].parent = parent;
        self.scene[child].local = local;
        self.scene.siblings(child).push(child);
        self.propagate_active(child);
    }

    /// `activeInHierarchy`.
    pub fn is_active(&self, id: ObjectId) -> bool {
        self.scene[id].is_active_in_hierarchy
    }

    /// `SetActive`. The behaviours that it enables or disables are told at once.
    pub fn set_active(&mut self, id: ObjectId, is_active: bool) {
        self.scene[id].is_active = is_active;
        self.propagate_active(id);
    }

    /// Brings the whole subtree up to date before any behaviour in it is told.
    fn propagate_active(&mut self, from: ObjectId) {
        let should_be_active = |scene: &Scene, id: ObjectId| {
            let object = &scene[id];
            object.is_active && object.parent.is_none_or(|it| scene[it].is_active_in_hierarchy)
        };
        if should_be_active(&self.scene, from) == self.is_active(from) {
            return;
        }
        let mut behaviours = Vec::new();
        for id in self.scene.subtree(from) {
            self.scene[id].is_active_in_hierarchy = should_be_active(&self.scene, id);
            behaviours.extend(self.behaviours_on(id));
        }
        behaviours.into_iter().for_each(|id| self.refresh(id));
    }

    pub(crate) fn component_handle<K>(
        &mut self,
        ty: &Type,
        entity: Entity,
        on: ObjectId,
    ) -> Ref<K> {
        let name = self.scene[on].name().clone();
        self.attached_handle(ty, entity, on, &name)
    }

    /// The components of an object that are of a type.
    pub(crate) fn components_of_type<'a>(
        &'a self,
        of: ObjectId,
        ty: &'a Type,
    ) -> impl Iterator<Item = Value> {
        let components = self.scene[of].components.iter();
        components.filter(|component| component.lineage.contains(ty)).map(Ref::value)
    }
}
