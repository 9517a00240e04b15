//! Knowing when a command's result is out of date.
//!
//! Every file that a run reads, or looks for in vain, is noted, and those are then polled. Polling
//! paths needs no care for editors that save by renaming, and works on network and WSL drives,
//! which send no notifications.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use crate::files;
use crate::files::consulted::{self, Version, Versions};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// A large project is polled less often, so that polling takes one part in this many of the time.
const IDLE_RATIO: u32 = 20;

/// All that a run depended on, as it was then.
#[derive(PartialEq)]
pub(crate) struct Dependencies<'a> {
    roots: &'a [PathBuf],
    /// The sources that `roots` stood for.
    sources: Vec<PathBuf>,
    files: Versions,
}

impl<'a> Dependencies<'a> {
    /// Runs a command on the files and folders `roots`.
    pub(crate) fn of(roots: &'a [PathBuf], run: impl FnOnce()) -> Self {
        let sources = sources(roots);
        Dependencies { roots, sources, files: consulted::during(run) }
    }

    /// Returns when something has changed, and has then stopped changing: a save may take several
    /// steps, and may be one of many.
    pub(crate) fn wait_for_change(&self) {
        let mut interval = POLL_INTERVAL;
        let mut previous = None;
        loop {
            thread::sleep(interval);
            let start = Instant::now();
            let now = self.now();
            interval = POLL_INTERVAL.max(start.elapsed() * IDLE_RATIO);
            if now != *self && previous.as_ref() == Some(&now) {
                return;
            }
            previous = Some(now);
        }
    }

    fn now(&self) -> Self {
        let files = self.files.keys().map(|path| (path.clone(), Version::of(path))).collect();
        Dependencies { roots: self.roots, sources: sources(self.roots), files }
    }
}

fn sources(roots: &[PathBuf]) -> Vec<PathBuf> {
    files::inputs(roots).unwrap_or_default().into_iter().map(|input| input.path).collect()
}
