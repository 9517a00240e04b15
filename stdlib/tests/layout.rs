//! `std` is laid out as `udonc fmt` leaves it. `host` is not, since it keeps a declaration and its
//! attributes on one line.

use std::fs;
use std::path::Path;

#[test]
fn std_is_formatted() {
    let mut checked = 0;
    for &(module, text) in udonc_stdlib::MODULES.iter().filter(|(it, _)| it.starts_with("std::")) {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(module.replace("::", "/") + ".ud");
        // The build script writes the rest.
        if fs::exists(&file).expect("the folder can be read") {
            let is_formatted = udonc_syntax::format(text).as_deref() == Some(text);
            assert!(is_formatted, "run `udonc fmt {}`", file.display());
            checked += 1;
        }
    }
    assert!(checked > 0, "no module was found beside the manifest");
}
