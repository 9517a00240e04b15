//! `--watch`. Each step waits for the line that ends a run, so nothing depends on speed.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, io, thread};

use crate::folder::{Folder, folder_trials};
use crate::support::udonc_command;

/// Only keeps a broken watch from hanging the suite.
const TIMEOUT: Duration = Duration::from_secs(120);

folder_trials![
    "watch",
    a_build_follows_the_modules_that_it_uses,
    tests_follow_the_folder_and_their_expectations,
    a_mistyped_path_is_not_waited_for,
];

struct Watcher {
    process: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(folder: &Folder, args: &[&str]) -> Watcher {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = udonc_command();
        command.current_dir(folder.path()).args(args).arg("--watch");
        let process = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        let mut output = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        Watcher { process, lines }
    }

    /// Waits for the next run, whose output must have `parts`.
    #[track_caller]
    fn says(&self, parts: &[&str]) {
        let mut output = String::new();
        while !output.contains("Watching for changes") {
            output += &self.lines.recv_timeout(TIMEOUT).expect(&output);
            output.push('\n');
        }
        assert!(parts.iter().all(|part| output.contains(part)), "expected {parts:?} in:\n{output}");
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Saves as many editors do.
fn save(folder: &Folder, name: &str, text: &str) {
    folder.write(".saving", text);
    fs::rename(folder.path().join(".saving"), folder.path().join(name)).unwrap();
}

fn a_build_follows_the_modules_that_it_uses(folder: &Folder) {
    folder.write("door.ud", "use words::HELLO;\non start() { println!(\"{HELLO}\"); }");
    let watcher = Watcher::start(folder, &["build", "door.ud", "-o", "."]);
    watcher.says(&["`words.ud`", "Failed"]);

    for (word, outcome) in [("\"one\"", "Done"), ("", "words.ud:1:"), ("\"three\"", "Done")] {
        save(folder, "words.ud", &format!("pub const HELLO: &str = {word};"));
        watcher.says(&[outcome]);
    }
    assert_eq!(folder.udonc(0, &["run", "door.asset"]).out, "three\n");

    fs::remove_file(folder.path().join("door.ud")).unwrap();
    watcher.says(&["no such file", "Failed"]);
    save(folder, "door.ud", "on start() { println!(\"back\"); }");
    watcher.says(&["Done"]);
    assert_eq!(folder.udonc(0, &["run", "door.asset"]).out, "back\n");
}

fn tests_follow_the_folder_and_their_expectations(folder: &Folder) {
    let watcher = Watcher::start(folder, &["test"]);
    watcher.says(&["running 0 tests"]);
    save(folder, "a.ud", "on start() { println!(\"a\"); }");
    watcher.says(&["running 0 tests"]);
    save(folder, "a.out", "other\n");
    watcher.says(&["a.ud ... FAILED", "Failed"]);
    save(folder, "a.out", "a\n");
    watcher.says(&["a.ud ... ok", "Done"]);
}

fn a_mistyped_path_is_not_waited_for(folder: &Folder) {
    folder.write("door.ud", "");
    folder.udonc(1, &["check", "--watch", "dor.ud"]).says(&["did you mean `door.ud`"]);
    folder.udonc(2, &["test", "--watch", "--bless"]).says(&["--bless"]);
}
