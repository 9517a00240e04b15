//! The framing of an Odin stream: tags, names, strings and node headers.
//!
//! Every count is checked against the bytes that remain, and whatever takes more memory than its
//! bytes is charged to one budget.

use std::collections::HashMap;

use udonc_program::{Str, Type, Value};

use crate::error::{Error, Location, Result};
use crate::tag;

/// How many values a stream may hold.
const MAX_VALUES: usize = 1 << 22;
const MAX_TYPE_NAME: usize = 4096;

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    /// Where the latest entry began, which is the place that an error names.
    entry_offset: usize,
    /// How many more values may be read.
    budget: usize,
    types: HashMap<i32, Type>,
    pub(super) references: HashMap<i32, Value>,
    pub(super) depth: usize,
}

/// The start of an entry.
#[derive(Clone, Copy)]
pub(super) struct Header<'a> {
    /// In its unnamed form.
    pub(super) tag: u8,
    pub(super) name: Option<RawString<'a>>,
}

/// A string as it lies in the stream.
#[derive(Clone, Copy)]
pub(super) struct RawString<'a> {
    unit_size: usize,
    bytes: &'a [u8],
}

impl RawString<'_> {
    fn units(self) -> impl Iterator<Item = u16> {
        let unit = |bytes: &[u8]| u16::from_le_bytes([bytes[0], *bytes.get(1).unwrap_or(&0)]);
        self.bytes.chunks_exact(self.unit_size).map(unit)
    }

    pub(super) fn to_str(self) -> Str {
        self.units().collect()
    }

    /// A lone surrogate becomes U+FFFD.
    pub(super) fn chars(self) -> impl Iterator<Item = char> {
        char::decode_utf16(self.units()).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

impl Header<'_> {
    pub(super) fn is_named(&self, ascii: &str) -> bool {
        self.name.is_some_and(|name| name.units().eq(ascii.bytes().map(u16::from)))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Reader<'a> {
        Reader {
            bytes,
            offset: 0,
            entry_offset: 0,
            budget: MAX_VALUES,
            types: HashMap::new(),
            references: HashMap::new(),
            depth: 0,
        }
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        Error::at(Location::Odin(self.entry_offset), message)
    }

    pub(super) fn spend(&mut self, values: usize) -> Result<()> {
        let left = self.budget.checked_sub(values);
        self.budget =
            left.ok_or_else(|| self.error(format!("there are more than {MAX_VALUES} values")))?;
        Ok(())
    }

    pub(super) fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let bytes = self.bytes[self.offset..].get(..length);
        let cut_short = || Error::at(Location::Odin(self.bytes.len()), "the program is cut short");
        let bytes = bytes.ok_or_else(cut_short)?;
        self.offset += length;
        Ok(bytes)
    }

    pub(super) fn fixed<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("as many bytes were taken"))
    }

    pub(super) fn i32(&mut self) -> Result<i32> {
        self.fixed().map(i32::from_le_bytes)
    }

    /// Checks that `count` items of at least `size` bytes can follow.
    fn fitting(&self, count: i64, size: usize) -> Result<usize> {
        let left = self.bytes.len() - self.offset;
        let fits = usize::try_from(count).ok().filter(|count| count.saturating_mul(size) <= left);
        fits.ok_or_else(|| {
            self.error(format!(
                "the program is cut short or damaged: a count of {count}, with {left} bytes left"
            ))
        })
    }

    pub(super) fn header(&mut self) -> Result<Header<'a>> {
        self.entry_offset = self.offset;
        let [byte] = self.fixed()?;
        if tag::is_named(byte) {
            return Ok(Header { tag: byte + 1, name: Some(self.string()?) });
        }
        Ok(Header { tag: byte, name: None })
    }

    /// The next entry's header, or `None` after the tag `end`.
    pub(super) fn header_before(&mut self, end: u8) -> Result<Option<Header<'a>>> {
        self.header().map(|header| (header.tag != end).then_some(header))
    }

    pub(super) fn expect(&self, header: Header<'_>, tag: u8, what: &str) -> Result<()> {
        if header.tag == tag { Ok(()) } else { Err(self.unexpected(header, what)) }
    }

    pub(super) fn unexpected(&self, header: Header<'_>, what: &str) -> Error {
        self.error(match header.tag {
            tag::END_OF_STREAM => format!("expected {what}, found the end of the stream"),
            _ => format!("expected {what}, found the tag {:#04X}", self.bytes[self.entry_offset]),
        })
    }

    pub(super) fn string(&mut self) -> Result<RawString<'a>> {
        let unit_size = match self.fixed()? {
            [flag @ (0 | 1)] => usize::from(flag) + 1,
            [flag] => return Err(self.error(format!("a string has the unknown encoding {flag}"))),
        };
        let count = self.i32()?;
        let length = self.fitting(count.into(), unit_size)? * unit_size;
        Ok(RawString { unit_size, bytes: self.take(length)? })
    }

    /// The count that follows the tag of an array.
    pub(super) fn array_count(&mut self) -> Result<usize> {
        let count = i64::from_le_bytes(self.fixed()?);
        self.fitting(count, 1)
    }

    /// The element size and the bytes that follow the tag of a primitive array.
    pub(super) fn primitive_array(&mut self) -> Result<(usize, &'a [u8])> {
        let (count, size) = (self.i32()?, self.i32()?);
        let size = usize::try_from(size).ok().filter(|size| (1..=16).contains(size));
        let size = size.ok_or_else(|| self.error("an array has an impossible element size"))?;
        let count = self.fitting(count.into(), size)?;
        Ok((size, self.take(count * size)?))
    }

    /// The type that follows the tag of a node.
    pub(super) fn node_type(&mut self) -> Result<Option<Type>> {
        match self.fixed()? {
            [tag::NULL] => Ok(None),
            [tag::TYPE_NAME] => {
                let (id, name) = (self.i32()?, self.string()?.to_str());
                let ty = self.parse_type(&name)?;
                self.types.insert(id, ty.clone());
                Ok(Some(ty))
            }
            [tag::TYPE_ID] => {
                let id = self.i32()?;
                let ty = self.types.get(&id).cloned();
                ty.map(Some).ok_or_else(|| self.error(format!("type {id} has not been named")))
            }
            [byte] => Err(self.error(format!("expected a node's type, found the tag {byte:#04X}"))),
        }
    }

    pub(super) fn parse_type(&mut self, name: &Str) -> Result<Type> {
        self.spend(name.len())?;
        let ty = (name.len() <= MAX_TYPE_NAME).then(|| Type::from_odin_name(&name.to_string()));
        ty.flatten().ok_or_else(|| {
            self.error(format!("{:?} is not the name of a type", format!("{name:.100}")))
        })
    }
}
