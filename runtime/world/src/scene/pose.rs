//! Positions, rotations and scales, and the change between local and world space.

use udonc_vm::{Quaternion, Vector, Vector3};

use super::{ObjectId, Scene};

#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub position: Vector3,
    pub rotation: Quaternion,
    pub scale: Vector3,
}

impl Pose {
    pub(crate) const IDENTITY: Pose =
        Pose { position: Vector::ZERO, rotation: Quaternion::IDENTITY, scale: Vector([1.0; 3]) };

    fn vector_out(self, vector: Vector3) -> Vector3 {
        self.rotation.rotate(vector.scale(self.scale))
    }

    fn vector_in(self, vector: Vector3) -> Vector3 {
        self.rotation.inverse().rotate(vector).scale(reciprocal(self.scale))
    }
}

/// Unity takes the reciprocal of a zero scale to be zero.
fn reciprocal(scale: Vector3) -> Vector3 {
    Vector(scale.0.map(|part| if part == 0.0 { 0.0 } else { part.recip() }))
}

/// A space is that of an object, or the world's if it is `None`.
impl Scene {
    /// From the space itself up to the root.
    fn poses(&self, space: Option<ObjectId>) -> impl Iterator<Item = Pose> {
        space.into_iter().flat_map(|id| self.ancestors(id)).map(|id| self[id].local)
    }

    pub(crate) fn point_to_world(&self, space: Option<ObjectId>, point: Vector3) -> Vector3 {
        self.poses(space).fold(point, |point, pose| pose.vector_out(point) + pose.position)
    }

    pub(crate) fn point_from_world(&self, space: Option<ObjectId>, point: Vector3) -> Vector3 {
        let poses = Vec::from_iter(self.poses(space));
        poses.into_iter().rfold(point, |point, pose| pose.vector_in(point - pose.position))
    }

    pub(crate) fn vector_to_world(&self, space: Option<ObjectId>, vector: Vector3) -> Vector3 {
        self.poses(space).fold(vector, |vector, pose| pose.vector_out(vector))
    }

    pub(crate) fn vector_from_world(&self, space: Option<ObjectId>, vector: Vector3) -> Vector3 {
        Vec::from_iter(self.poses(space)).into_iter().rfold(vector, |it, pose| pose.vector_in(it))
    }

    pub(crate) fn rotation(&self, space: Option<ObjectId>) -> Quaternion {
        let rotations = self.poses(space).map(|pose| pose.rotation);
        rotations.reduce(|below, above| above * below).unwrap_or(Quaternion::IDENTITY)
    }

    pub(crate) fn position(&self, id: ObjectId) -> Vector3 {
        self.point_to_world(self[id].parent, self[id].local.position)
    }

    pub(crate) fn lossy_scale(&self, id: ObjectId) -> Vector3 {
        self.stretch(self[id].parent, self[id].local.rotation).scale(self[id].local.scale)
    }

    pub(crate) fn set_position(&mut self, id: ObjectId, position: Vector3) {
        self[id].local.position = self.point_from_world(self[id].parent, position);
    }

    pub(crate) fn set_rotation(&mut self, id: ObjectId, rotation: Quaternion) {
        self[id].local.rotation = self.rotation_from_world(self[id].parent, rotation);
    }

    /// The pose in another space at which an object stays as it is in the world.
    pub(crate) fn pose_in(&self, space: Option<ObjectId>, id: ObjectId) -> Pose {
        let rotation = self.rotation_from_world(space, self.rotation(Some(id)));
        Pose {
            position: self.point_from_world(space, self.position(id)),
            rotation,
            scale: self.lossy_scale(id).scale(reciprocal(self.stretch(space, rotation))),
        }
    }

    fn rotation_from_world(&self, space: Option<ObjectId>, rotation: Quaternion) -> Quaternion {
        (self.rotation(space).inverse() * rotation).normalized()
    }

    /// How much a space scales each axis of a child that has this local rotation.
    fn stretch(&self, space: Option<ObjectId>, rotation: Quaternion) -> Vector3 {
        if self.poses(space).all(|pose| pose.scale == Pose::IDENTITY.scale) {
            return Pose::IDENTITY.scale;
        }
        let back = (self.rotation(space) * rotation).inverse();
        Vector([0, 1, 2].map(|axis| {
            back.rotate(self.vector_to_world(space, rotation.rotate(Vector::axis(axis)))).0[axis]
        }))
    }
}
