//! How a file's name is written in a program: `Door Toggle.ud` is the module `door_toggle`, and its
//! behaviour is `DoorToggle`. The answers are the same whether or not the system minds case.

use unicode_normalization::UnicodeNormalization;

use crate::case;

pub(crate) const EXTENSION: &str = ".ud";

/// The name of a behaviour's type. It starts with `_` if it could not be written otherwise.
pub fn type_name(path: &str) -> String {
    // macOS stores `ド` as two characters, and an editor types it as one.
    let stem: String = without_extension(file_name(path)).nfc().collect();
    let is_shouted = !stem.chars().any(char::is_lowercase);
    let name = case::pascal_case(&if is_shouted { stem.to_lowercase() } else { stem });
    match name.as_str() {
        "" => "_Unnamed".to_owned(),
        _ if name == "Self" || !name.starts_with(char::is_alphabetic) => format!("_{name}"),
        _ => name,
    }
}

/// The entry of a folder that `name` stands for: a file if `extension` is one, and else a folder.
pub(crate) fn find(entries: &[String], name: &str, extension: &str) -> Option<String> {
    let plain = format!("{name}{extension}");
    if entries.contains(&plain) {
        return Some(plain);
    }
    let is_meant = |entry: &&String| {
        let stem = without_extension(entry);
        entry[stem.len()..].eq_ignore_ascii_case(extension) && stands_for(name, stem)
    };
    // The file may be one that is not saved yet. But in `use Shape::*`, Windows would find `shape.ud`.
    let is_mistaken = entries.iter().any(|entry| entry.to_lowercase() == plain.to_lowercase());
    entries.iter().filter(is_meant).min().cloned().or((!is_mistaken).then_some(plain))
}

/// A name in lower case stands for a stem with the same letters and digits.
pub(crate) fn stands_for(name: &str, stem: &str) -> bool {
    let letters = |text: &str| -> String {
        text.nfc().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    name == stem || (!name.contains(char::is_uppercase) && letters(name) == letters(stem))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn without_extension(path: &str) -> &str {
    match path.split_at_checked(path.len().saturating_sub(EXTENSION.len())) {
        Some((rest, extension)) if extension.eq_ignore_ascii_case(EXTENSION) => rest,
        _ => path,
    }
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |slash| &path[..slash.max(1)])
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    match folder {
        "" => name.to_owned(),
        _ => normalise(&format!("{}/{name}", folder.trim_end_matches('/'))),
    }
}

/// Gives one spelling to each file, so that none is loaded twice.
pub(crate) fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    // Two slashes start the name of a network share.
    let slashes = path.len() - path.trim_start_matches('/').len();
    "/".repeat(slashes.min(2)) + &parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_has_a_type_that_can_be_written() {
        for (path, name) in [
            ("a/Door Toggle.ud", "DoorToggle"),
            ("door-toggle.ud", "DoorToggle"),
            ("DOOR.UD", "Door"),
            ("UIPanel.ud", "UIPanel"),
            ("ト\u{3099}ア.ud", "ドア"),
            ("01_door.ud", "_01Door"),
            ("self.ud", "_Self"),
            ("---.ud", "_Unnamed"),
        ] {
            assert_eq!(type_name(path), name);
        }
    }

    #[test]
    fn case_matters_in_the_same_way_on_every_system() {
        let entries = ["DOOR.UD", "Shared Code", "shape.ud"].map(str::to_owned);
        assert_eq!(find(&entries, "door", EXTENSION).unwrap(), "DOOR.UD");
        assert_eq!(find(&entries, "shared_code", "").unwrap(), "Shared Code");
        assert_eq!(find(&entries, "Shape", EXTENSION), None);
    }

    #[test]
    fn windows_paths_keep_their_start() {
        assert_eq!(join("//server/share/a", "../b.ud"), "//server/share/b.ud");
        assert_eq!(normalise(r"C:\a\.\b.ud"), "C:/a/b.ud");
        assert_eq!(join("/", "b.ud"), "/b.ud");
    }
}
