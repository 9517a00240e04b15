//! The gzip layer of an asset.

use std::io::{Read, Write};

use flate2::bufread::GzDecoder;
use flate2::{Compression, GzBuilder};

use crate::error::{Error, Location, Result};

pub(crate) const MAGIC: [u8; 2] = [0x1F, 0x8B];

/// Far above any real program, whose streams are around 1 MB at most.
pub(crate) const MAX_INFLATED_MIB: u64 = 128;

/// Higher levels take three times as long, and a world's bundle is compressed again anyway.
const LEVEL: Compression = Compression::new(3);

/// Compresses with a header that tells nothing of the time or the machine.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzBuilder::new().write(Vec::new(), LEVEL);
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory succeeds")
}

pub(crate) fn gunzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let limit = MAX_INFLATED_MIB << 20;
    let mut decoder = GzDecoder::new(bytes);
    let mut inflated = Vec::new();
    let message = match decoder.by_ref().take(limit).read_to_end(&mut inflated) {
        Ok(length) if (length as u64) < limit => return Ok(inflated),
        Ok(_) => format!("the gzip data expands to {MAX_INFLATED_MIB} MiB or more"),
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            "the gzip data is cut short".to_owned()
        }
        Err(error) => format!("the gzip data is damaged: {error}"),
    };
    Err(Error::at(Location::Gzip(bytes.len() - decoder.get_ref().len()), message))
}
