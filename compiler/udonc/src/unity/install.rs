//! Puts the package into a Unity project.

use std::fs;
use std::path::{Component, Path, PathBuf};

use udonc_unity::{FILES, NAME};

use crate::error::{Error, Result};
use crate::files;

/// The files that the last install wrote, one a line. Unity ignores a name that starts with a dot.
const RECORD: &str = ".installed";

/// Where the package finds udonc, which is seldom on the path that Unity Hub gives the editor.
/// `UserSettings` is for one machine, and stays out of version control.
const COMPILER_PATH: &str = "UserSettings/udonc-path.txt";

pub(crate) struct Installed {
    pub(crate) folder: PathBuf,
    pub(crate) has_sdk: bool,
}

pub(crate) fn install(project: &Path) -> Result<Installed> {
    if !project.join("Assets").is_dir() {
        return Err(Error::in_file(
            project,
            "this is not a Unity project, as it has no `Assets` folder",
        )
        .with_hint("make a Worlds project in VRChat's Creator Companion, and name its folder"));
    }
    let compiler = std::env::current_exe()
        .map_err(|error| Error::new(format!("cannot tell where udonc is: {error}")))?;
    let folder = project.join("Packages").join(NAME);
    let earlier = fs::read_to_string(folder.join(RECORD)).unwrap_or_default();

    // A `.meta` goes before its file, or an open editor would make up a GUID for that.
    for (name, text) in FILES.iter().rev() {
        write_if_changed(&folder.join(name), text)?;
    }
    for name in earlier.lines().filter(|name| is_left_over(name)) {
        let path = folder.join(name);
        if path.is_file() {
            fs::remove_file(&path).map_err(|error| {
                Error::in_file(&path, format!("cannot remove the file: {error}"))
            })?;
        }
    }
    let record: String = FILES.iter().flat_map(|&(name, _)| [name, "\n"]).collect();
    write_if_changed(&folder.join(RECORD), &record)?;
    write_if_changed(&project.join(COMPILER_PATH), &format!("{}\n", compiler.display()))?;
    Ok(Installed { folder, has_sdk: project.join("Packages/com.vrchat.worlds").is_dir() })
}

/// A script of an earlier version might no longer compile.
fn is_left_over(name: &str) -> bool {
    let is_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
    is_inside && FILES.iter().all(|&(ours, _)| !ours.eq_ignore_ascii_case(name))
}

/// Unity recompiles a script that has been touched.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|found| found == text.as_bytes()) {
        return Ok(());
    }
    files::write(path, text.as_bytes())
}
