//! The values through which programs refer to things in the world.
//!
//! Each thing has one handle, so that handles compare by identity as the real objects do.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use udonc_program::{HostObject, Str, Type, Value};
use udonc_vm::binding::{Input, Output, Typed};
use udonc_vm::is_instance;

/// The name of a GameObject, which its components share.
pub(crate) type Name = Rc<RefCell<Str>>;

#[derive(Debug)]
struct Handle {
    ty: Type,
    index: usize,
    /// The GameObject that this is, or is a component of.
    object: Option<(usize, Name)>,
}

impl HostObject for Handle {
    fn ty(&self) -> Type {
        self.ty.clone()
    }

    fn text(&self) -> Str {
        match &self.object {
            Some((_, name)) => format!("{} ({})", name.borrow(), self.ty).into(),
            None => self.ty.full_name().into(),
        }
    }
}

/// A handle that is declared to be of the class `K`.
pub(crate) struct Ref<K>(Rc<Handle>, PhantomData<K>);

impl<K: Typed> Ref<K> {
    pub(crate) fn new(index: usize, object: Option<(usize, Name)>) -> Ref<K> {
        Ref(Rc::new(Handle { ty: K::ty(), index, object }), PhantomData)
    }

    /// The position in the world's list of such things. A Transform has its GameObject's.
    pub(crate) fn index(&self) -> usize {
        self.0.index
    }

    /// The index of the GameObject.
    pub(crate) fn object(&self) -> usize {
        self.0.object.as_ref().expect("every Unity object belongs to a GameObject").0
    }

    pub(crate) fn value(&self) -> Value {
        Value::Host(self.0.clone())
    }
}

impl<K> Clone for Ref<K> {
    fn clone(&self) -> Ref<K> {
        Ref(self.0.clone(), PhantomData)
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
        let Value::Host(object) = value else { return None };
        let handle = (object.clone() as Rc<dyn Any>).downcast().ok()?;
        is_instance(value, declared).then_some(Ref(handle, PhantomData))
    }
}

impl<K: Typed> Output for Ref<K> {
    fn into_value(self) -> Value {
        self.value()
    }
}

/// Markers for the classes that the world has instances of.
pub(crate) mod class {
    use super::{Type, Typed};

    macro_rules! classes {
        ($($name:ident = $path:literal, $assembly:literal;)*) => {$(
            pub(crate) enum $name {}

            impl Typed for $name {
                fn ty() -> Type {
                    Type::named($path, $assembly)
                }
            }
        )*};
    }

    classes! {
        Object = "UnityEngine.Object", "UnityEngine.CoreModule";
        GameObject = "UnityEngine.GameObject", "UnityEngine.CoreModule";
        Component = "UnityEngine.Component", "UnityEngine.CoreModule";
        Transform = "UnityEngine.Transform", "UnityEngine.CoreModule";
        UdonBehaviour = "VRC.Udon.UdonBehaviour", "VRC.Udon";
        EventReceiver = "VRC.Udon.Common.Interfaces.IUdonEventReceiver", "VRC.Udon.Common";
        Player = "VRC.SDKBase.VRCPlayerApi", "VRCSDKBase";
    }
}
