//! Tells the simulator of the externs and types that it does not implement itself.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use udonc_program::{Signature, Type, TypeKind};
use udonc_sema::{DeclaredType, HostApi, HostKind};
use udonc_vm::array_externs;
use udonc_world::{Api, Declaration, TypeFacts};

use super::Declarations;
use super::members::member_key;

/// What the library and a project's import declare. Nothing is read until it is asked for.
pub struct DeclaredApi {
    file: PathBuf,
    declarations: OnceCell<Declarations>,
}

impl DeclaredApi {
    /// For a program at this path, which need not be in a project.
    pub fn around(file: &Path) -> DeclaredApi {
        DeclaredApi { file: file.to_owned(), declarations: OnceCell::new() }
    }

    fn api(&self) -> &HostApi {
        &self.declarations.get_or_init(|| Declarations::around(&self.file)).api
    }

    fn resolve(&self, mangled: &str) -> Option<Type> {
        let declared = || Some(self.api().types_for(mangled).pop()?.summary.udon);
        let array = || Some(self.resolve(mangled.strip_suffix("Array")?)?.array_of());
        Type::from_mangled(mangled).or_else(declared).or_else(array)
    }

    fn has_array(&self, element: &Type) -> bool {
        self.api().types_for(&element.mangled()).iter().any(|it| it.summary.has_array)
    }

    fn bases(&self, ty: &Type) -> Vec<Type> {
        self.type_facts(ty).map_or_else(|| ty.bases(), |facts| facts.bases)
    }
}

impl Api for DeclaredApi {
    /// Udon repeats a member under each class that inherits it, where we declare it once.
    fn declaration(&self, name: &str) -> Option<Declaration> {
        let signature = Signature::parse(name, |name| self.resolve(name))?;
        if let Some(element) = signature.owner.element() {
            let is_declared = self.has_array(element) && array_externs(element).get(name).is_some();
            let is_instance = !name.contains(".__ctor__");
            return is_declared.then_some(Declaration { signature, is_instance });
        }
        let (api, key) = (self.api(), member_key(name));
        let lineage = std::iter::once(signature.owner.clone()).chain(self.bases(&signature.owner));
        let mut members =
            lineage.flat_map(|ty| api.types_for(&ty.mangled())).flat_map(|ty| api.members(ty.id));
        let found = members
            .find(|it| it.host.as_ref().is_some_and(|it| member_key(&it.signature) == key))?;
        Some(Declaration { signature, is_instance: found.takes_self() })
    }

    fn type_facts(&self, ty: &Type) -> Option<TypeFacts> {
        if ty.element().is_some() || Type::from_mangled(&ty.mangled()).is_some() {
            return None;
        }
        let DeclaredType { summary, bases, .. } = self.api().types_for(&ty.mangled()).pop()?;
        let kind = match summary.kind {
            HostKind::Class => TypeKind::Reference,
            HostKind::Struct => TypeKind::Struct,
            HostKind::Enum => TypeKind::Enum,
        };
        let bases = bases.into_iter().map(|id| self.api().declared_type(id).summary.udon);
        Some(TypeFacts { kind, bases: bases.chain([Type::Object]).collect() })
    }
}
