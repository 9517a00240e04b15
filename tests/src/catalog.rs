//! VRChat's catalog of types, externs and events. It is not ours, so it is not in the repository.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};
use serde_json::Value;

const PATH: &str = "../../shared/data/api_c.json.xz";

pub struct Catalog {
    /// The whole file: `types` by mangled name, and `events` by entry point.
    pub json: Value,
    externs: BTreeMap<String, Vec<String>>,
}

impl Catalog {
    /// The mangled type of each stack entry of an extern: instance, parameters, result.
    pub fn extern_types(&self, name: &str) -> Option<&[String]> {
        self.externs.get(name).map(Vec::as_slice)
    }

    fn load() -> Result<Catalog, Box<dyn std::error::Error>> {
        let mut text = Vec::new();
        lzma_rs::xz_decompress(&mut &fs::read(crate::path(PATH))?[..], &mut text)?;
        let json: Value = serde_json::from_slice(&text)?;
        let types = json["types"].as_object().ok_or("it has no types")?.values();
        let externs = types.filter_map(|ty| ty["externs"].as_object()).flatten();
        let externs = externs.map(|(name, entry)| (name.clone(), entry_types(entry))).collect();
        Ok(Catalog { json, externs })
    }
}

fn entry_types(entry: &Value) -> Vec<String> {
    let parameters = entry["parameters"].as_array().into_iter().flatten();
    parameters.filter_map(|parameter| parameter[1].as_str()).map(str::to_owned).collect()
}

/// A trial that needs the catalog. Without one it is skipped, unless `CI` is `true`: then it fails.
pub fn trial(
    name: &str,
    check: impl FnOnce(&Catalog) -> Result<(), Failed> + Send + 'static,
) -> Trial {
    static CATALOG: LazyLock<Result<Catalog, String>> =
        LazyLock::new(|| Catalog::load().map_err(|error| format!("cannot read {PATH}: {error}")));
    let is_skipped = !crate::path(PATH).exists() && !env::var("CI").is_ok_and(|ci| ci == "true");
    let name = if is_skipped { format!("{name} (skipped: no catalog)") } else { name.to_owned() };
    Trial::test(name, move || check(CATALOG.as_ref()?)).with_ignored_flag(is_skipped)
}
