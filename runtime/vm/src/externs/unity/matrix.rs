//! `Matrix4x4`. Unity computes much of it in native code, so the last bits may differ.

use std::array::from_fn;

use udonc_program::Type;

use super::vector::Vector4;
use super::{Quaternion, Vector, Vector3, common, fields, indexer, mutator_of_copy, set};
use crate::Externs;
use crate::binding::record::record;
use crate::binding::{Class, Role, Shape, Typed};
use crate::externs::checked_index;
use crate::externs::mathf::DEG_TO_RAD;
use crate::fault::Result;

/// A `Matrix4x4`, by columns.
#[derive(Clone, Copy, Debug)]
pub struct Matrix([Vector4; 4]);

record! {
    Matrix = "UnityEngineMatrix4x4" as [f32; 16];
    read: cells => Matrix::from_cells(|row, column| cells[column * 4 + row]);
    write: it => from_fn(|at| it.cell(at));
}

const ONE: Vector3 = Vector([1.0; 3]);

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Matrix::ty());
    common(class);
    cells(class);
    constructors(class);
    class.function("op_Multiply", Matrix::apply);
    class.function("op_Multiply", |a: Matrix, b: Matrix| Matrix(b.0.map(|column| a.apply(column))));
    class.function("op_Equality", Matrix::is_near);
    class.function("op_Inequality", |a: Matrix, b: Matrix| !a.is_near(b));
    class.function("Transpose", Matrix::transpose);
    class.method("get_transpose", Matrix::transpose);
    class.function("Inverse", Matrix::inverse);
    class.method("get_inverse", Matrix::inverse);
    class.function("Determinant", |it: Matrix| it.determinant() as f32);
    class.method("get_determinant", |it: Matrix| it.determinant() as f32);
    class.method("get_isIdentity", |it: Matrix| it.is_near(Matrix(from_fn(Vector::axis))));
    class.method("GetPosition", |it: Matrix| it.axis(3));
    class.method("get_rotation", |it: Matrix| Quaternion::look_rotation(it.axis(2), it.axis(1)));
    class.method("get_lossyScale", |it: Matrix| {
        let mirror = if it.determinant() < 0.0 { -1.0 } else { 1.0 };
        Vector([0, 1, 2].map(|axis| it.axis(axis).magnitude())).scale(Vector([mirror, 1.0, 1.0]))
    });
    class.method("MultiplyVector", |it: Matrix, vector: Vector3| {
        it.apply(vector.resized()).resized::<3>()
    });
    class.method("MultiplyPoint3x4", |it: Matrix, at: Vector3| it.apply(point(at)).resized::<3>());
    class.method("MultiplyPoint", |it: Matrix, at: Vector3| {
        let moved = it.apply(point(at));
        moved.resized::<3>() * moved.0[3].recip()
    });
}

fn cells(class: &mut Class<'_>) {
    fields(class, (0..16).map(|at| format!("m{}{}", at % 4, at / 4)), &Type::Single);
    indexer(class, 16, &Type::Single);
    let cell = |row: i32, column: i32| checked_index(row.wrapping_add(column.wrapping_mul(4)), 16);
    class.method("get_Item", move |it: Matrix, row: i32, column: i32| -> Result<f32> {
        cell(row, column).map(|at| it.cell(at))
    });
    let shape = Shape::new(&[Matrix::ty(), Type::Int32, Type::Int32, Type::Single], None);
    class.raw("set_Item", Role::Setter, shape, move |frame| {
        set(frame, cell(frame.read(1)?, frame.read(2)?)?, 3)
    });
    class.method("GetColumn", |it: Matrix, index: i32| checked_index(index, 4).map(|at| it.0[at]));
    class.method("GetRow", |it: Matrix, index: i32| {
        checked_index(index, 4).map(|at| it.transpose().0[at])
    });
    mutator_of_copy(class, "SetColumn", &[Type::Int32, Type::Vector4]);
    mutator_of_copy(class, "SetRow", &[Type::Int32, Type::Vector4]);
    mutator_of_copy(class, "SetTRS", &[Type::Vector3, Type::Quaternion, Type::Vector3]);
}

fn constructors(class: &mut Class<'_>) {
    class.constant("identity", Matrix(from_fn(Vector::axis)));
    class.constant("zero", Matrix([Vector::ZERO; 4]));
    class.function("ctor", |a: Vector4, b: Vector4, c: Vector4, d: Vector4| Matrix([a, b, c, d]));
    class.function("TRS", Matrix::trs);
    class.function("Translate", |by: Vector3| Matrix::trs(by, Quaternion::IDENTITY, ONE));
    class.function("Rotate", |by: Quaternion| Matrix::trs(Vector::ZERO, by, ONE));
    class.function("Scale", |by: Vector3| Matrix::trs(Vector::ZERO, Quaternion::IDENTITY, by));
    class.function("LookAt", |from: Vector3, to: Vector3, up: Vector3| {
        Matrix::trs(from, Quaternion::look_rotation(to - from, up), ONE)
    });
    class.function("Ortho", |left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32| {
        let (low, high) = (Vector([left, bottom, near]), Vector([right, top, far]));
        let scale = Vector([2.0, 2.0, -2.0]).zip(high - low, |a, b| a / b);
        Matrix::trs((high + low).zip(high - low, |a, b| -a / b), Quaternion::IDENTITY, scale)
    });
    class.function("Frustum", Matrix::frustum);
    class.function("Perspective", |degrees: f32, aspect: f32, near: f32, far: f32| {
        let top = near * f64::from(degrees * DEG_TO_RAD / 2.0).tan() as f32;
        Matrix::frustum(-top * aspect, top * aspect, -top, top, near, far)
    });
}

fn point(Vector([x, y, z]): Vector3) -> Vector4 {
    Vector([x, y, z, 1.0])
}

impl Matrix {
    /// The matrix that takes the three axes to these vectors, and the origin to this point.
    pub fn affine(axes: [Vector3; 3], origin: Vector3) -> Matrix {
        let [x, y, z] = axes.map(Vector::resized);
        Matrix([x, y, z, point(origin)])
    }

    fn trs(position: Vector3, rotation: Quaternion, scale: Vector3) -> Matrix {
        Matrix::affine(
            from_fn(|axis| rotation.rotate(Vector::axis(axis)) * scale.0[axis]),
            position,
        )
    }

    fn frustum(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> Matrix {
        let (width, height, depth) = (right - left, top - bottom, far - near);
        let rows = [
            [2.0 * near / width, 0.0, (right + left) / width, 0.0],
            [0.0, 2.0 * near / height, (top + bottom) / height, 0.0],
            [0.0, 0.0, -(far + near) / depth, -2.0 * far * near / depth],
            [0.0, 0.0, -1.0, 0.0],
        ];
        Matrix(rows.map(Vector)).transpose()
    }

    fn from_cells(cell: impl Fn(usize, usize) -> f32) -> Matrix {
        Matrix(from_fn(|column| Vector(from_fn(|row| cell(row, column)))))
    }

    /// The cells are numbered down each column in turn.
    fn cell(self, at: usize) -> f32 {
        self.0[at / 4].0[at % 4]
    }

    fn axis(self, column: usize) -> Vector3 {
        self.0[column].resized()
    }

    fn transpose(self) -> Matrix {
        Matrix::from_cells(|row, column| self.0[row].0[column])
    }

    fn apply(self, vector: Vector4) -> Vector4 {
        Vector(self.transpose().0.map(|row| row.dot(vector)))
    }

    fn is_near(self, other: Matrix) -> bool {
        (0..4).all(|column| self.0[column].is_near(other.0[column]))
    }

    fn cofactor(self, row: usize, column: usize) -> f64 {
        let skipping = |index: usize, skipped| index + usize::from(index >= skipped);
        let at =
            |r: usize, c: usize| f64::from(self.0[skipping(c % 3, column)].0[skipping(r, row)]);
        let term = |c| at(0, c) * (at(1, c + 1) * at(2, c + 2) - at(1, c + 2) * at(2, c + 1));
        let minor: f64 = (0..3).map(term).sum();
        if (row + column).is_multiple_of(2) { minor } else { -minor }
    }

    fn determinant(self) -> f64 {
        (0..4).map(|row| f64::from(self.0[0].0[row]) * self.cofactor(row, 0)).sum()
    }

    /// All zeros if there is none.
    fn inverse(self) -> Matrix {
        match self.determinant() {
            0.0 => Matrix([Vector::ZERO; 4]),
            scale => Matrix::from_cells(|row, column| (self.cofactor(column, row) / scale) as f32),
        }
    }
}
