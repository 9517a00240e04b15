//! Colour and shell completions. Every other test checks that a pipe gets no colour.

use std::env;
use std::process::{Command, Stdio};

use libtest_mimic::Trial;

use crate::folder::Folder;
use crate::support::{BE_UDONC, asserting};

pub(crate) fn trials() -> Vec<Trial> {
    let trial = |name: &str, test: fn(&Folder)| {
        asserting(format!("terminal::{name}"), move || test(&Folder::new()))
    };
    let lacks = |tool| {
        let version = || Command::new(tool).arg("--version").output();
        !cfg!(target_os = "linux") || !version().is_ok_and(|it| it.status.success())
    };
    vec![
        trial("every_shell_has_a_script", every_shell_has_a_script),
        trial("bash_completes_an_option", bash_completes_an_option)
            .with_ignored_flag(lacks("bash")),
        trial("a_terminal_gets_colour", a_terminal_gets_colour).with_ignored_flag(lacks("script")),
    ]
}

fn every_shell_has_a_script(folder: &Folder) {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let script = folder.udonc(0, &["completions", shell]).out;
        assert!(["udonc", "disasm", "watch"].iter().all(|word| script.contains(word)), "{shell}");
    }
    folder.udonc(2, &["completions", "cmd"]).says(&["powershell"]);
}

fn bash_completes_an_option(folder: &Folder) {
    let script = folder.udonc(0, &["completions", "bash"]).out;
    let ask = "COMP_WORDS=(udonc build --w); COMP_CWORD=2; _udonc udonc --w build; echo $COMPREPLY";
    folder.write("ask.sh", format!("{script}\n{ask}\n"));
    let answer = Command::new("bash").arg("ask.sh").current_dir(folder.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&answer.stdout), "--watch\n");
}

/// `script`, of util-linux, runs a command on a terminal of its own.
fn a_terminal_gets_colour(folder: &Folder) {
    folder.write("a.ud", "on start(){ b }");
    let has_colour = |args: &str, (variable, value): (&str, &str)| {
        let mut script = Command::new("script");
        script.args(["-qc", &format!("\"$UDONC\" {args}"), "/dev/null"]).stdin(Stdio::null());
        script.env("UDONC", env::current_exe().unwrap()).env(BE_UDONC, "1").env("SHELL", "/bin/sh");
        script.env("TERM", "xterm").env_remove("NO_COLOR").env(variable, value);
        let shown = script.current_dir(folder.path()).output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&shown).contains("a.ud"));
        shown.contains(&0x1b)
    };
    for args in ["check a.ud", "test a.ud", "fmt --check"] {
        assert!(has_colour(args, ("NO_COLOR", "")), "{args}");
        assert!(!has_colour(args, ("NO_COLOR", "1")), "{args}");
        assert!(!has_colour(args, ("TERM", "dumb")), "{args}");
    }
}
