//! The values through which programs refer to things in the world.
//!
//! Each thing has one handle, so that handles compare by identity as the real objects do.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

use udonc_program::{Charge, HostObject, Str, Type, Value};
use udonc_vm::binding::{Input, Output, Typed};
use udonc_vm::{Fault, FaultKind, is_instance};

use crate::properties::Properties;
use crate::scene::GameObject;
use crate::{BehaviourId, ComponentId, ObjectId, PlayerId, World};

/// Something in a world, named in a way that holds for every client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Object(ObjectId),
    Transform(ObjectId),
    /// Any other component, or an asset.
    Component(ComponentId),
    Behaviour(BehaviourId),
    Player(PlayerId),
}

impl Entity {
    /// What a value refers to, even if that is destroyed or has left.
    pub fn of(value: &Value) -> Option<Entity> {
        value.as_host::<Handle>()?.entity
    }
}

macro_rules! entities {
    ($($id:ty => $variant:ident),*) => {$(
        impl From<$id> for Entity {
            fn from(id: $id) -> Entity {
                Entity::$variant(id)
            }
        }
    )*};
}

entities!(ObjectId => Object, ComponentId => Component, BehaviourId => Behaviour, PlayerId => Player);

/// The name of a Unity object. Components share their GameObject's.
pub(crate) type Name = Rc<RefCell<Str>>;

/// The one value that stands for a thing in the world.
pub(crate) struct Handle {
    /// The type, then all its bases.
    pub lineage: Rc<[Type]>,
    /// `None` for what a program or a download makes outside the scene.
    pub entity: Option<Entity>,
    /// The GameObject that this is, or is a component of.
    pub object: Option<ObjectId>,
    /// Only a Unity object has one.
    pub name: Option<Name>,
    /// Counts the handles of a world from 1.
    pub serial: i32,
    pub is_destroyed: Cell<bool>,
    pub properties: Properties,
    _charge: Charge,
}

impl Handle {
    /// A property that has no keys.
    pub(crate) fn get(&self, name: &str) -> Option<Value> {
        self.properties.get(name, &[])
    }

    pub(crate) fn set(&self, name: &str, value: Value) {
        self.properties.set(name, &[], value);
    }
}

impl World {
    /// A handle that is on no GameObject and has no name.
    pub(crate) fn new_handle(&mut self, ty: &Type, entity: Option<Entity>) -> Handle {
        self.handle_count = self.handle_count.wrapping_add(1);
        Handle {
            lineage: self.fallback.lineage(ty),
            entity,
            object: None,
            name: None,
            serial: self.handle_count,
            is_destroyed: Cell::new(false),
            properties: Properties::default(),
            _charge: Charge::new(size_of::<(Handle, GameObject)>()),
        }
    }

    /// The handle of a GameObject, or of one of its components.
    pub(crate) fn attached_handle<K>(
        &mut self,
        ty: &Type,
        entity: Entity,
        to: ObjectId,
        name: &Name,
    ) -> Ref<K> {
        let unattached = self.new_handle(ty, Some(entity));
        Ref::new(Handle { object: Some(to), name: Some(name.clone()), ..unattached })
    }

    /// A handle outside the hierarchy. It cannot be of a class that needs more than properties.
    pub(crate) fn detached_handle<K>(
        &mut self,
        ty: &Type,
        entity: Option<Entity>,
        name: &str,
    ) -> Result<Ref<K>, Fault> {
        let lineage = self.fallback.lineage(ty);
        let reserved = [
            class::GameObject::ty,
            class::Component::ty,
            class::EventReceiver::ty,
            class::Player::ty,
        ];
        if !matches!(ty, Type::Named(_)) || reserved.iter().any(|ty| lineage.contains(&ty())) {
            return Err(FaultKind::Argument.because(format!("a `{ty}` cannot be made by itself")));
        }
        let name =
            lineage.contains(&class::Object::ty()).then(|| Name::new(Str::from(name).into()));
        Ok(Ref::new(Handle { name, ..self.new_handle(ty, entity) }))
    }
}

impl HostObject for Handle {
    fn ty(&self) -> Type {
        self.lineage[0].clone()
    }

    fn text(&self) -> Str {
        match &self.name {
            Some(name) => format!("{} ({})", name.borrow(), self.ty()).into(),
            None => self.ty().full_name().into(),
        }
    }

    fn lineage(&self) -> &[Type] {
        &self.lineage
    }

    fn is_destroyed(&self) -> bool {
        self.is_destroyed.get()
    }
}

/// Leaves out the properties, which may include the handle itself.
impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.text())
    }
}

/// A handle that is declared to be of the class `K`.
pub(crate) struct Ref<K>(Rc<Handle>, PhantomData<K>);

impl<K> Ref<K> {
    pub(crate) fn new(handle: Handle) -> Ref<K> {
        Ref(Rc::new(handle), PhantomData)
    }

    /// The handle in a value, of whatever class, unless it is destroyed.
    pub(crate) fn of(value: &Value) -> Option<Ref<K>> {
        let handle = value.to_host::<Handle>()?;
        (!handle.is_destroyed()).then_some(Ref(handle, PhantomData))
    }

    pub(crate) fn cast<L>(&self) -> Ref<L> {
        Ref(self.0.clone(), PhantomData)
    }

    pub(crate) fn value(&self) -> Value {
        Value::Host(self.0.clone())
    }

    /// The GameObject of a handle whose class is `GameObject`, or a component's.
    pub(crate) fn object(&self) -> ObjectId {
        self.0.object.expect("only the scene makes GameObjects and components")
    }
}

impl Ref<class::EventReceiver> {
    pub(crate) fn behaviour(&self) -> BehaviourId {
        let Some(Entity::Behaviour(id)) = self.entity else {
            unreachable!("only a behaviour receives events")
        };
        id
    }
}

impl Ref<class::Player> {
    pub(crate) fn player(&self) -> PlayerId {
        let Some(Entity::Player(id)) = self.entity else {
            unreachable!("only joining makes a player")
        };
        id
    }
}

impl<K> Deref for Ref<K> {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.0
    }
}

impl<K> Clone for Ref<K> {
    fn clone(&self) -> Ref<K> {
        self.cast()
    }
}

impl<K> PartialEq for Ref<K> {
    fn eq(&self, other: &Ref<K>) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<K: Typed> Typed for Ref<K> {
    fn ty() -> Type {
        K::ty()
    }
}

impl<K: Typed> Input for Ref<K> {
    fn from_value(value: &Value, declared: &Type) -> Option<Ref<K>> {
        Ref::of(value).filter(|_| is_instance(value, declared))
    }
}

impl<K: Typed> Output for Ref<K> {
    fn into_value(self) -> Value {
        self.value()
    }
}

/// Markers for the classes that the world has instances of.
pub(crate) mod class {
    udonc_vm::markers! {
        Object = "UnityEngineObject";
        GameObject = "UnityEngineGameObject";
        Component = "UnityEngineComponent";
        Behaviour = "UnityEngineBehaviour";
        Transform = "UnityEngineTransform";
        UdonBehaviour = "VRCUdonUdonBehaviour";
        EventReceiver = "VRCUdonCommonInterfacesIUdonEventReceiver";
        Player = "VRCSDKBaseVRCPlayerApi";
        Url = "VRCSDKBaseVRCUrl";
    }
}
