//! Which files a command has read or looked for, on any thread, and how they were then.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// `None` for a file that is not there.
pub(crate) type Versions = BTreeMap<PathBuf, Option<Version>>;

/// `None` outside [`during`].
static CONSULTED: Mutex<Option<Versions>> = Mutex::new(None);

#[derive(PartialEq)]
pub(crate) struct Version {
    modified: Option<SystemTime>,
    length: u64,
}

impl Version {
    pub(crate) fn of(path: &Path) -> Option<Version> {
        let file = fs::metadata(path).ok()?;
        Some(Version { modified: file.modified().ok(), length: file.len() })
    }
}

pub(crate) fn during(command: impl FnOnce()) -> Versions {
    *consulted() = Some(Versions::new());
    command();
    consulted().take().unwrap_or_default()
}

/// Call this before reading, so that a change during the command is noticed after it.
pub(super) fn note(path: &Path) {
    if let Some(files) = consulted().as_mut() {
        files.entry(path.to_owned()).or_insert_with(|| Version::of(path));
    }
}

fn consulted() -> MutexGuard<'static, Option<Versions>> {
    CONSULTED.lock().unwrap_or_else(PoisonError::into_inner)
}
