//! Between URIs and the compiler's paths. The rules are the same on every system.

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What is not a file, such as a buffer that has never been saved, gets a path without a folder.
pub(super) fn to_path(Uri(uri): &Uri) -> String {
    let Some((_, rest)) = uri.split_once(':').filter(|(it, _)| it.eq_ignore_ascii_case("file"))
    else {
        return uri.replace(['/', '\\'], "|");
    };
    let decoded = percent_decode_str(rest).decode_utf8_lossy().replace('\\', "/");
    let decoded =
        decoded.strip_prefix("//localhost/").map_or(decoded.clone(), |it| format!("/{it}"));
    let bare = decoded.trim_start_matches('/');
    match decoded.len() - bare.len() {
        _ if has_drive(bare) => bare.to_owned(),
        // `file://server/share`, or `file:////server/share`
        2 | 4.. => format!("//{bare}"),
        _ => format!("/{bare}"),
    }
}

pub(super) fn from_path(path: &str) -> Uri {
    let escaped = |text| utf8_percent_encode(text, ESCAPED);
    Uri(match path.strip_prefix("//") {
        Some(shared) => format!("file://{}", escaped(shared)),
        None if has_drive(path) => format!("file:///{}{}", &path[..2], escaped(&path[2..])),
        None => format!("file://{}", escaped(path)),
    })
}

pub(super) fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_editors_spelling_gives_the_path() {
        for (uri, path) in [
            ("file:///home/a%20b/%E6%89%89.ud", "/home/a b/扉.ud"),
            ("file:///home/a b/扉.ud", "/home/a b/扉.ud"),
            ("file:/home/100%25%23.ud", "/home/100%#.ud"),
            ("file://localhost/home/a.ud", "/home/a.ud"),
            ("file:///c%3A/World/a.ud", "c:/World/a.ud"),
            ("FILE:///C:/World/a.ud", "C:/World/a.ud"),
            ("file://C:%5CWorld%5Ca.ud", "C:/World/a.ud"),
            ("file://server/share/a.ud", "//server/share/a.ud"),
            ("file:////server/share/a.ud", "//server/share/a.ud"),
        ] {
            assert_eq!(to_path(&uri.into()), path);
            assert_eq!(to_path(&from_path(path)), path);
        }
        assert_eq!(from_path("C:/My World/扉.ud").0, "file:///C:/My%20World/%E6%89%89.ud");
    }
}
