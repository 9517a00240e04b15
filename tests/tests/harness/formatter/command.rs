//! `udonc fmt`.

use std::fs;

use crate::folder::{Folder, folder_trials};

const MESSY: &str = "// 扉\non start(){open( )}";
const TIDY: &str = "// 扉\non start() {\n    open()\n}\n";

folder_trials![
    "formatter",
    check_shows_what_would_change,
    a_broken_file_is_left_and_the_rest_are_formatted,
    the_encoding_stays,
    a_read_only_file_is_left,
    a_link_stays_a_link,
];

fn check_shows_what_would_change(folder: &Folder) {
    folder.write("world/door.ud", MESSY);
    let diff = folder.udonc(1, &["fmt", "--check", "world"]).out;
    assert!(diff.contains("--- world/door.ud") && diff.contains("\n+    open()\n"), "{diff}");
    assert_eq!(folder.read("world/door.ud").unwrap(), MESSY.as_bytes());

    folder.udonc(0, &["fmt"]);
    assert_eq!(folder.read("world/door.ud").unwrap(), TIDY.as_bytes());
    assert_eq!(folder.udonc(0, &["fmt", "--check"]).out, "");
}

fn a_broken_file_is_left_and_the_rest_are_formatted(folder: &Folder) {
    let broken = "on start(){ let a = ; }";
    folder.write("a.ud", broken);
    folder.write("b.ud", MESSY);
    folder.udonc(1, &["fmt", "a.ud", "b.ud"]).says(&["a.ud:1:21", "expected an expression"]);
    assert_eq!(folder.read("a.ud").unwrap(), broken.as_bytes());
    assert_eq!(folder.read("b.ud").unwrap(), TIDY.as_bytes());
}

fn the_encoding_stays(folder: &Folder) {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        folder.write("door.ud", encode(MESSY));
        folder.udonc(0, &["fmt", "door.ud"]);
        assert_eq!(folder.read("door.ud").unwrap(), encode(TIDY));
    }
}

fn a_read_only_file_is_left(folder: &Folder) {
    folder.write("door.ud", MESSY);
    let path = folder.path().join("door.ud");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    folder.udonc(1, &["fmt", "door.ud"]).says(&["door.ud", "read-only"]);
    assert_eq!(folder.read("door.ud").unwrap(), MESSY.as_bytes());
}

/// Windows lets only administrators make links.
fn a_link_stays_a_link(_folder: &Folder) {
    #[cfg(unix)]
    {
        _folder.write("shared/door.ud", MESSY);
        let link = _folder.path().join("door.ud");
        std::os::unix::fs::symlink("shared/door.ud", &link).unwrap();
        _folder.udonc(0, &["fmt", "door.ud"]);
        assert!(link.is_symlink());
        assert_eq!(_folder.read("shared/door.ud").unwrap(), TIDY.as_bytes());
    }
}
