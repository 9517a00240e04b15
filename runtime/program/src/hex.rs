//! Bytes as hexadecimal text.

/// In lower case.
pub fn encode(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

/// Fails with the offset of the first character that is no digit, or of a missing last one.
pub fn decode(text: &str) -> Result<Vec<u8>, usize> {
    let digit = |offset: usize| {
        text.as_bytes().get(offset).and_then(|&byte| char::from(byte).to_digit(16)).ok_or(offset)
    };
    (0..text.len()).step_by(2).map(|at| Ok((digit(at)? << 4 | digit(at + 1)?) as u8)).collect()
}
