//! Items: Rust's, a behaviour's fields and handlers, and the host's declarations.

use super::{Attrs, Body, ExprId, Generics, ItemId, Name, PatId, Path, ShortParam, TypeId};
use crate::Span;

/// The parser takes any item anywhere (in a file, a module, a block, an `impl`, a trait or an
/// `extern` declaration), and the checker judges whether it belongs there.
#[derive(Clone, Debug)]
pub struct Item {
    /// A module's inner attributes are here too.
    pub attrs: Attrs,
    pub visibility: Visibility,
    pub kind: ItemKind,
    /// From the visibility, or the keyword, to the end.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// Also `pub(self)`.
    Private,
    /// `pub(crate)`, `pub(super)`, `pub(in path)`
    Restricted,
    Public,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Missing,
    Function(Function),
    Const(Const),
    Struct(Struct),
    Enum(Enum),
    TypeAlias(TypeAlias),
    Trait(Trait),
    Impl(Impl),
    Module(Module),
    Use(UseTree),
    /// `let`: a behaviour's field, or a property in an `extern` declaration.
    Field(Field),
    Handler(Handler),
    Extern(Extern),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub is_const: bool,
    pub is_async: bool,
    pub name: Name,
    pub generics: Generics,
    pub self_param: Option<SelfParam>,
    pub params: Vec<Param>,
    pub result: Option<TypeId>,
    /// `-> #[export_name = "…"] bool`
    pub result_attrs: Attrs,
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug)]
pub struct SelfParam {
    /// `&self` or `&mut self`
    pub by_ref: bool,
    /// `mut self` or `&mut self`
    pub mutable: bool,
    /// `self: Box<Self>`
    pub ty: Option<TypeId>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub attrs: Attrs,
    pub pat: PatId,
    pub ty: TypeId,
}

/// `const` or `static`; in a trait it may have no value. The name may be `_`.
#[derive(Clone, Debug)]
pub struct Const {
    pub is_static: bool,
    pub name: Name,
    pub ty: TypeId,
    pub value: Option<ExprId>,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Name,
    pub generics: Generics,
    pub fields: Fields,
}

#[derive(Clone, Debug)]
pub struct Fields {
    pub shape: Shape,
    pub list: Vec<FieldDef>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Unit,
    Tuple,
    Named,
}

#[derive(Clone, Debug)]
pub struct FieldDef {
    pub attrs: Attrs,
    pub visibility: Visibility,
    /// A tuple's fields are named `0`, `1`…, with the span of their type.
    pub name: Name,
    pub ty: TypeId,
}

#[derive(Clone, Debug)]
pub struct Enum {
    /// `extern enum`: one of the host's.
    pub is_extern: bool,
    pub name: Name,
    pub generics: Generics,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub attrs: Attrs,
    pub name: Name,
    pub fields: Fields,
    pub discriminant: Option<ExprId>,
}

/// An alias or an associated type: `type Name<T>: Bounds = Type;`
#[derive(Clone, Debug)]
pub struct TypeAlias {
    pub name: Name,
    pub generics: Generics,
    pub bounds: Vec<Path>,
    pub ty: Option<TypeId>,
}

#[derive(Clone, Debug)]
pub struct Trait {
    pub name: Name,
    pub generics: Generics,
    pub supertraits: Vec<Path>,
    pub items: Vec<ItemId>,
}

#[derive(Clone, Debug)]
pub struct Impl {
    /// `extern impl`: the host's members of an existing type.
    pub is_extern: bool,
    pub generics: Generics,
    pub of_trait: Option<Path>,
    pub self_ty: TypeId,
    pub items: Vec<ItemId>,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub name: Name,
    /// `None` for `mod name;`.
    pub items: Option<Vec<ItemId>>,
}

/// `a::b`, `a::b as c`, `a::*`, `a::{…}`. `self`, `super` and `crate` are ordinary names.
#[derive(Clone, Debug)]
pub struct UseTree {
    pub path: Vec<Name>,
    pub kind: UseKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum UseKind {
    /// The path is not empty. The new name may be `_`.
    Single {
        rename: Option<Name>,
    },
    Glob,
    Group(Vec<UseTree>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub mutable: bool,
    pub name: Name,
    pub ty: Option<TypeId>,
    pub value: Option<ExprId>,
}

/// `on name(params) -> result { }`, which includes `on change(field, old) { }`.
#[derive(Clone, Debug)]
pub struct Handler {
    pub name: Name,
    /// Those of `on change` have no type; the checker asks for the others'.
    pub params: Vec<ShortParam>,
    pub result: Option<TypeId>,
    pub body: Body,
}

/// `extern struct Vector3 { }`, `extern class Transform: Component { }`, `extern behaviour B { }`
#[derive(Clone, Debug)]
pub struct Extern {
    pub kind: ExternKind,
    pub name: Name,
    pub generics: Generics,
    /// Separated by `,` or `+`.
    pub bases: Vec<Path>,
    /// Fields, functions and constants.
    pub items: Vec<ItemId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExternKind {
    /// A value type of the host.
    Struct,
    /// A handle.
    Class,
    /// A program made by another compiler.
    Behaviour,
}
