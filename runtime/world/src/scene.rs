//! The things in a world besides its behaviours. Every GameObject is at the root of the scene.

use udonc_program::Str;
use udonc_vm::{Quaternion, Vector, Vector3};

use crate::handle::{Name, Ref, class};

pub(crate) struct GameObject {
    pub handle: Ref<class::GameObject>,
    pub name: Name,
    pub is_active: bool,
    pub transform: Transform,
}

pub(crate) struct Transform {
    pub handle: Ref<class::Transform>,
    pub position: Vector3,
    pub rotation: Quaternion,
    pub scale: Vector3,
}

impl GameObject {
    pub(crate) fn new(index: usize, name: &str) -> GameObject {
        let name = Name::new(Str::from(name).into());
        let transform = Transform {
            handle: Ref::new(index, Some((index, name.clone()))),
            position: Vector([0.0; 3]),
            rotation: Quaternion::IDENTITY,
            scale: Vector([1.0; 3]),
        };
        let handle = Ref::new(index, Some((index, name.clone())));
        GameObject { handle, name, is_active: true, transform }
    }
}

pub(crate) struct Player {
    pub handle: Ref<class::Player>,
    /// Counts from 1.
    pub id: i32,
    pub name: Str,
}

impl Player {
    pub(crate) fn new(index: usize) -> Player {
        let id = index as i32 + 1;
        Player { handle: Ref::new(index, None), id, name: format!("Player {id}").into() }
    }
}
