//! A scratch folder, and `udonc` run in it as a process of its own.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::udonc_command;

/// Defines `trials`, with one for each function. Each is given a new folder.
macro_rules! folder_trials {
    ($area:literal, $($test:ident),* $(,)?) => {
        pub(crate) fn trials() -> Vec<libtest_mimic::Trial> {
            vec![$($crate::support::asserting(concat!($area, "::", stringify!($test)), || {
                $test(&Folder::new())
            })),*]
        }
    };
}

pub(crate) use folder_trials;

pub(crate) struct Folder(TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Folder {
    pub(crate) fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }

    /// Runs `udonc`, which must end with `status` and without a panic or colour.
    #[track_caller]
    pub(crate) fn udonc(&self, status: i32, args: &[&str]) -> Ran {
        let output = udonc_command().current_dir(&self.0).args(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let ran = Ran {
            status: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        };
        assert_eq!(ran.status, Some(status), "{args:?}: {ran:#?}");
        assert!(!ran.err.contains("has a bug") && !ran.err.contains('\x1b'), "{}", ran.err);
        ran
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn says(&self, parts: &[&str]) {
        for part in parts {
            assert!(self.err.contains(part), "expected {part:?} in:\n{}", self.err);
        }
    }
}
