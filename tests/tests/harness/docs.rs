//! The manual's `.ud` code compiles, its tests pass, and it logs what the manual says.
//!
//! A `rust` block is a whole file, named by a first line such as `// door.ud`, which other blocks on
//! its page can use. A `rust,error` block must be refused. A `log` block is what the one before prints.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};
use udonc_tests::{files, path, stem};

use crate::folder::Folder;

pub(crate) fn trials() -> Vec<Trial> {
    let pages = files("../docs", "md").into_iter().chain([path("../README.md")]);
    let has_code = |page: &PathBuf| fs::read_to_string(page).is_ok_and(|it| it.contains("```rust"));
    let trial = |page: PathBuf| Trial::test(format!("docs::{}", stem(&page)), move || check(&page));
    pages.filter(has_code).map(trial).collect()
}

fn check(page: &Path) -> Result<(), Failed> {
    let (text, folder) = (fs::read_to_string(page)?, Folder::new());
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let mut last = String::new();
    for (number, (kind, code)) in fenced.enumerate() {
        match kind {
            "rust" => {
                last = file_name(code).unwrap_or(format!("block_{number}.ud"));
                folder.write(&last, code);
            }
            "log" => folder.write(&last.replace(".ud", ".out"), code),
            // A hidden file is left out when the folder is checked.
            "rust,error" => {
                folder.write(".refused.ud", code);
                assert!(folder.udonc(1, &["check", ".refused.ud"]).err.contains("error["));
            }
            _ => {}
        }
    }
    assert_eq!(folder.udonc(0, &["check", "."]).err, "", "an example has a warning");
    folder.udonc(0, &["test", "."]);
    Ok(())
}

fn file_name(text: &str) -> Option<String> {
    let name = text.strip_prefix("// ")?.split(['\n', ':', ' ']).next()?;
    name.ends_with(".ud").then(|| name.to_owned())
}
