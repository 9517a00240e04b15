//! The files of udonc's package for the Unity editor.

/// The package's name, which is also its folder's in a project's `Packages`.
pub const NAME: &str = "com.udonc.unity";

/// Each file's path within the package, with its text, in order of path.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Unity makes up a GUID for whatever has none, and scenes would then differ between machines.
    #[test]
    fn every_file_and_folder_has_a_guid_of_its_own() {
        let (metas, files): (Vec<_>, Vec<_>) = FILES.iter().partition(|it| it.0.ends_with(".meta"));
        let with_folders = |&(path, _): &(&'static str, &str)| {
            path.match_indices('/').map(move |(at, _)| &path[..at]).chain([path])
        };
        let assets: BTreeSet<_> = files.iter().flat_map(with_folders).collect();
        let path = |&(path, _): &(&'static str, &str)| path.trim_end_matches(".meta");
        assert_eq!(metas.iter().map(path).collect::<BTreeSet<_>>(), assets);

        let guids =
            metas.iter().filter_map(|it| it.1.lines().find_map(|it| it.strip_prefix("guid: ")));
        let guids: BTreeSet<_> = guids.filter(|it| it.len() == 32).collect();
        assert_eq!(guids.len(), metas.len());
    }

    #[test]
    fn the_manifest_has_our_name_and_version() {
        let (_, manifest) = FILES.iter().find(|it| it.0 == "package.json").unwrap();
        assert!(manifest.contains(&format!("\"name\": \"{NAME}\"")));
        assert!(manifest.contains(concat!("\"version\": \"", env!("CARGO_PKG_VERSION"), "\"")));
    }
}
