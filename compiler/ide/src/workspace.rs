//! Where text comes from, and what can be told of files without checking them.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use udonc_sema::editor::behaviour_name;

use crate::words::is_name;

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
    path.rsplit('/').next().unwrap_or(path).trim_end_matches(".ud")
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
    let has =
        |path: &str, phrase: &str| text_of(workspace, path).is_some_and(|it| it.contains(phrase));
    let mut chain = IndexSet::from([path.to_owned()]);
    let reaches_up = has(path, "super::") || has(path, "crate::");
    loop {
        let child = &chain[chain.len() - 1].clone();
        let folder = folder_of(child);
        let declaration =
            format!("mod {};", stem(if stem(child) == "mod" { folder } else { child }));
        let folders = [folder, folder_of(folder)].into_iter().filter(|_| reaches_up);
        let mut near = folders.flat_map(|folder| workspace.files_in(folder));
        match near.find(|it| !chain.contains(it) && has(it, &declaration)) {
            Some(parent) => chain.insert(parent),
            None => return child.clone(),
        };
    }
}

/// The names by which `use` finds the files in a folder, apart from `own`.
pub(crate) fn modules_in(workspace: &dyn Workspace, folder: &str, own: &str) -> Vec<String> {
    let others = workspace.files_in(folder).into_iter().filter(|it| it != own);
    others.map(|it| stem(&it).to_owned()).filter(|it| is_name(it)).collect()
}

/// The behaviours beside the file at `path` whose types are wanted, each with its `use`.
pub(crate) fn behaviours_beside(
    workspace: &dyn Workspace,
    path: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(String, String)> {
    let is_behaviours =
        |line: &str| ["on ", "let ", "pub let "].iter().any(|it| line.starts_with(it));
    let import = |other: String| {
        let name = Some(behaviour_name(&other)).filter(|name| other != path && is_wanted(name))?;
        let import = format!("use {}::{name};", stem(&other));
        let is_behaviour = text_of(workspace, &other)?.lines().any(is_behaviours);
        (is_behaviour && is_name(stem(&other))).then_some((name, import))
    };
    workspace.files_in(folder_of(path)).into_iter().filter_map(import).collect()
}
