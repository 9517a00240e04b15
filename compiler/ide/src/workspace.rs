//! Where text comes from, and what can be told of files without checking them.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use udonc_sema::type_name;
use udonc_syntax::is_name;

/// A file's text, or why it cannot be read.
pub type Contents = Result<Arc<str>, String>;

/// The user's files, with what the editor has not saved. Paths are separated by `/`.
pub trait Workspace {
    /// `None` if there is no such file.
    fn read(&self, path: &str) -> Option<Contents>;

    /// The one path that stands for the file, where the system takes several spellings.
    fn spelling(&self, path: &str) -> String;

    /// The folder that `crate::` names in the file, if it is in a project.
    fn project_root(&self, path: &str) -> Option<String>;

    /// The `.ud` files directly in the folder.
    fn files_in(&self, folder: &str) -> Vec<String>;

    /// The folders directly in the folder.
    fn folders_in(&self, folder: &str) -> Vec<String>;

    /// The `.ud` files that may use the one at `path`.
    fn files_around(&self, path: &str) -> Vec<String>;
}

/// A workspace as it would be after some edits.
pub(crate) struct Edited<'w> {
    pub(crate) base: &'w dyn Workspace,
    pub(crate) texts: IndexMap<String, Arc<str>>,
}

impl Workspace for Edited<'_> {
    fn read(&self, path: &str) -> Option<Contents> {
        self.texts.get(&self.spelling(path)).cloned().map(Ok).or_else(|| self.base.read(path))
    }

    fn spelling(&self, path: &str) -> String {
        self.base.spelling(path)
    }

    fn project_root(&self, path: &str) -> Option<String> {
        self.base.project_root(path)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        self.base.files_in(folder)
    }

    fn folders_in(&self, folder: &str) -> Vec<String> {
        self.base.folders_in(folder)
    }

    fn files_around(&self, path: &str) -> Vec<String> {
        self.base.files_around(path)
    }
}

/// All that is before the last `/`.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').filter(|(_, it)| it.eq_ignore_ascii_case("ud")).map_or(name, |it| it.0)
}

/// The name by which `use` finds a file: `door_toggle` for `Door Toggle.ud`.
fn module_name(path: &str) -> Option<String> {
    let words = stem(path).split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    let in_snake_case = words.collect::<Vec<_>>().join("_").to_lowercase();
    [stem(path).to_owned(), in_snake_case].into_iter().find(|it| is_name(it))
}

/// The names of a folder's `.ud` files and folders.
pub(crate) fn names_in(workspace: &dyn Workspace, folder: &str) -> Vec<String> {
    let paths = [workspace.files_in(folder), workspace.folders_in(folder)].concat();
    paths.iter().filter_map(|path| path.rsplit('/').next()).map(str::to_owned).collect()
}

pub(crate) fn text_of(workspace: &dyn Workspace, path: &str) -> Option<Arc<str>> {
    workspace.read(path)?.ok()
}

/// The file to check this one from. One that reaches above itself needs the `mod` that declares it.
pub(crate) fn root_of(workspace: &dyn Workspace, path: &str) -> String {
    let reaches_up = contains(workspace, path, "super::") || contains(workspace, path, "crate::");
    let mut root = path.to_owned();
    let mut visited = IndexSet::from([root.clone()]);
    while reaches_up
        && let Some(parent) = declarers_of(workspace, &root).find(|it| !visited.contains(it))
    {
        visited.insert(parent.clone());
        root = parent;
    }
    root
}

/// The files in its folder, and then in the one above, that seem to have the `mod` of this one.
fn declarers_of<'w>(
    workspace: &'w dyn Workspace,
    path: &str,
) -> impl Iterator<Item = String> + use<'w> {
    let folder = folder_of(path);
    let declaration = format!("mod {};", stem(if stem(path) == "mod" { folder } else { path }));
    let folders = [folder, folder_of(folder)].map(str::to_owned);
    let near = folders.into_iter().flat_map(|folder| workspace.files_in(&folder));
    near.filter(move |other| contains(workspace, other, &declaration))
}

fn contains(workspace: &dyn Workspace, path: &str, phrase: &str) -> bool {
    text_of(workspace, path).is_some_and(|text| text.contains(phrase))
}

/// The names by which `use` finds the files in a folder, apart from `own`.
pub(crate) fn modules_in(workspace: &dyn Workspace, folder: &str, own: &str) -> Vec<String> {
    let others = workspace.files_in(folder).into_iter().filter(|it| it != own);
    others.filter_map(|it| module_name(&it)).collect()
}

/// A behaviour in the same folder as some file.
pub(crate) struct Neighbour {
    /// Of its type.
    pub(crate) name: String,
    /// The `use` that brings that into the file.
    pub(crate) import: String,
}

/// The behaviours beside the file at `path` whose types have names that are wanted.
pub(crate) fn behaviours_beside(
    workspace: &dyn Workspace,
    path: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Neighbour> {
    let mut found = Vec::new();
    for other in workspace.files_in(folder_of(path)).iter().filter(|other| *other != path) {
        let name = type_name(other);
        if is_wanted(&name)
            && let Some(module) = module_name(other)
            && text_of(workspace, other).is_some_and(|text| seems_a_behaviour(&text))
        {
            found.push(Neighbour { import: format!("use {module}::{name};"), name });
        }
    }
    found
}

/// Whether some line starts a handler or a field.
fn seems_a_behaviour(text: &str) -> bool {
    text.lines().any(|line| ["on ", "let ", "pub let "].iter().any(|it| line.starts_with(it)))
}
