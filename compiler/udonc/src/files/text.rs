//! Text files as people save them.

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

/// Decodes UTF-8 or UTF-16, dropping a byte order mark and making every line end in `\n`.
/// An error gives the line and column, and the cause.
pub(super) fn decode(bytes: &[u8]) -> Result<String, String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((guess(bytes), 0));
    let bytes = &bytes[mark..];
    if let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        return Ok(text.replace(if text.contains('\n') { "\r\n" } else { "\r" }, "\n"));
    }
    let (lossy, _) = encoding.decode_without_bom_handling(bytes);
    let before = lossy.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    let line = before.split('\n').count();
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let is_shift_jis = encoding == UTF_8
        && SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes).is_some();
    let cause = match is_shift_jis {
        true => "the file is not UTF-8, and looks like Shift-JIS".to_owned(),
        false => format!("the file is not valid {}", encoding.name()),
    };
    Err(format!("{line}:{column}: {cause}"))
}

/// Encodes `text` as `original` is: in its encoding, with its mark, and with its first line's end.
pub(crate) fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((guess(original), 0));
    let (decoded, _) = encoding.decode_without_bom_handling(&original[mark..]);
    let is_crlf = decoded.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    let text = if is_crlf { &text.replace('\n', "\r\n") } else { text };
    let mut bytes = original[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.as_bytes());
    }
    bytes
}

/// Without a mark, UTF-16 shows by the zero byte of a line end, or of ASCII at the start.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let has = |unit| bytes.as_chunks().0.contains(unit);
    match bytes {
        _ if has(b"\n\0") => UTF_16LE,
        _ if has(b"\0\n") => UTF_16BE,
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_line_ends_and_utf16_leave_no_trace() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        for bytes in
            ["\u{feff}a\r\n扉".as_bytes().to_vec(), utf16("\u{feff}a\r\n扉"), utf16("a\n扉")]
        {
            assert_eq!(decode(&bytes).unwrap(), "a\n扉");
        }
    }

    #[test]
    fn utf16_without_a_mark_may_start_in_any_script() {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes = Vec::from_iter("一扉\n".encode_utf16().flat_map(unit));
            assert_eq!(decode(&bytes).unwrap(), "一扉\n");
        }
    }

    #[test]
    fn a_carriage_return_alone_ends_a_line_if_nothing_else_does() {
        assert_eq!(decode(b"// a\rb\r").unwrap(), "// a\nb\n");
        assert_eq!(decode(b"a\rb\n").unwrap(), "a\rb\n");
    }

    #[test]
    fn shift_jis_is_named_with_its_place() {
        let error = decode(&SHIFT_JIS.encode("a\n// 扉を開く").0).unwrap_err();
        assert!(error.starts_with("2:4: ") && error.contains("Shift-JIS"), "{error}");
    }
}
