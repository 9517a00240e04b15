//! The built-in library as files in the user's cache, since an editor can only open files.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use rustc_hash::FxBuildHasher;

use super::transport::log;
use crate::files::{self, display_path};

/// Named after its contents, so that two versions of udonc can be in use at once.
pub(super) static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" };
    let chosen = env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
    let cache =
        chosen.or_else(|| Some(env::home_dir()?.join(".cache"))).unwrap_or_else(env::temp_dir);
    let name = format!("library-{:016x}", FxBuildHasher.hash_one(udonc_stdlib::MODULES));
    display_path(&cache.join("udonc").join(name))
});

/// The path of the file that the compiler calls `name`, which is written if need be.
pub(super) fn unpack(name: &str) -> Option<String> {
    let module = name.trim_end_matches(".ud").replace('/', "::");
    let &(_, text) = udonc_stdlib::MODULES.iter().find(|(it, _)| *it == module)?;
    let path = format!("{}/{name}", *FOLDER);
    if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
        files::write(Path::new(&path), text.as_bytes())
            .inspect_err(|it| log(&it.to_string()))
            .ok()?;
    }
    Some(path)
}
