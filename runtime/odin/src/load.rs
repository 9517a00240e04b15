//! Tells the kinds of program file apart by content, and names the files mistaken for them.

use std::borrow::Cow;

use udonc_program::Program;

use crate::asset::asset_stream;
use crate::error::{Error, Result};
use crate::gzip::{self, gunzip};
use crate::{read_asset, read_odin, tag};

/// Reads a program from an asset, an Odin stream or a gzipped Odin stream.
pub fn load(bytes: &[u8]) -> Result<Program> {
    match sniff(bytes)? {
        File::Stream(stream) => read_odin(&stream),
        File::Asset(text) => read_asset(&text),
    }
}

/// The uncompressed Odin stream in any file that [`load`] reads.
pub fn unwrap_stream(bytes: &[u8]) -> Result<Vec<u8>> {
    match sniff(bytes)? {
        File::Stream(stream) => Ok(stream.into_owned()),
        File::Asset(text) => asset_stream(&text),
    }
}

enum File<'a> {
    Stream(Cow<'a, [u8]>),
    Asset(Cow<'a, str>),
}

fn sniff(bytes: &[u8]) -> Result<File<'_>> {
    let text = match bytes {
        _ if bytes.starts_with(&gzip::MAGIC) => return Ok(File::Stream(gunzip(bytes)?.into())),
        [tag::REFERENCE_NODE | tag::NAMED_REFERENCE_NODE, ..] => {
            return Ok(File::Stream(bytes.into()));
        }
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes).into(),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest),
    };
    let start = text.trim_start();
    if start.starts_with("%YAML") || start.starts_with("--- !u!") {
        return Ok(File::Asset(text));
    }
    Err(Error::new(describe_other(start)))
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

fn describe_other(text: &str) -> &'static str {
    if text.is_empty() {
        "the file is empty"
    } else if text.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not the file itself; `git lfs pull` fetches it"
    } else if text.starts_with("fileFormatVersion:") {
        "this is a Unity `.meta` file; the asset has the same name without `.meta`"
    } else if text.contains(".code_start") || text.contains(".data_start") {
        "this is assembly text, not a compiled program"
    } else {
        "this is not an Udon program: expected a Unity asset in text form, an Odin stream or gzip"
    }
}
