//! The framing of an Odin stream: tags, names, strings, nodes and their ids.

use std::collections::HashMap;

use udonc_program::Type;

use crate::error::{Error, Result};
use crate::gzip::MAX_INFLATED_MIB;
use crate::tag;

#[derive(Default)]
pub(super) struct Writer {
    bytes: Vec<u8>,
    type_ids: HashMap<String, i32>,
    reference_ids: HashMap<Identity, i32>,
    next_reference_id: i32,
    pub(super) depth: usize,
}

/// What makes two mentions of an object the same node.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Address(usize),
    Type(Type),
}

#[derive(Clone, Copy)]
pub(super) enum Name<'a> {
    None,
    Text(&'a str),
    Units(&'a [u16]),
}

impl<'a> From<&'a str> for Name<'a> {
    fn from(text: &'a str) -> Name<'a> {
        Name::Text(text)
    }
}

impl Writer {
    pub(super) fn finish(self) -> Vec<u8> {
        self.bytes
    }

    pub(super) fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub(super) fn header(&mut self, name: Name<'_>, tag: u8) {
        self.bytes.push(if matches!(name, Name::None) { tag } else { tag::named(tag) });
        match name {
            Name::None => {}
            Name::Text(text) => self.string(text.encode_utf16()),
            Name::Units(units) => self.string(units.iter().copied()),
        }
    }

    pub(super) fn string(&mut self, units: impl Iterator<Item = u16> + Clone) {
        const UTF_16: u8 = 1;
        self.bytes.push(UTF_16);
        self.raw(&(units.clone().count() as i32).to_le_bytes());
        units.for_each(|unit| self.raw(&unit.to_le_bytes()));
    }

    pub(super) fn text(&mut self, name: Name<'_>, text: &str) {
        self.header(name, tag::STRING);
        self.string(text.encode_utf16());
    }

    pub(super) fn struct_node(
        &mut self,
        name: Name<'_>,
        ty: Option<&str>,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.header(name, tag::STRUCT_NODE);
        self.node_type(ty);
        self.enclosed(body, tag::END_OF_NODE)
    }

    pub(super) fn reference_node(
        &mut self,
        name: Name<'_>,
        ty: Option<&str>,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.header(name, tag::REFERENCE_NODE);
        self.node_type(ty);
        self.raw(&self.next_reference_id.to_le_bytes());
        self.next_reference_id += 1;
        self.enclosed(body, tag::END_OF_NODE)
    }

    /// Writes a back reference if the object has been met; if not, its node must come next.
    pub(super) fn refer_back(&mut self, name: Name<'_>, identity: Identity) -> bool {
        let id = *self.reference_ids.entry(identity).or_insert(self.next_reference_id);
        let is_known = id != self.next_reference_id;
        if is_known {
            self.header(name, tag::BACK_REFERENCE);
            self.raw(&id.to_le_bytes());
        }
        is_known
    }

    pub(super) fn array(
        &mut self,
        count: i64,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.bytes.push(tag::ARRAY);
        self.raw(&count.to_le_bytes());
        self.enclosed(body, tag::END_OF_ARRAY)
    }

    pub(super) fn primitive_array(&mut self, element_size: usize, bytes: &[u8]) {
        self.bytes.push(tag::PRIMITIVE_ARRAY);
        self.raw(&(bytes.len().checked_div(element_size).unwrap_or(0) as i32).to_le_bytes());
        self.raw(&(element_size as i32).to_le_bytes());
        self.raw(bytes);
    }

    fn enclosed(&mut self, body: impl FnOnce(&mut Self) -> Result<()>, end: u8) -> Result<()> {
        body(self)?;
        self.bytes.push(end);
        // A string is written again for each mention, so a small heap can make a vast stream.
        if self.bytes.len() as u64 >= MAX_INFLATED_MIB << 20 {
            return Err(Error::new(format!("the program takes {MAX_INFLATED_MIB} MiB or more")));
        }
        Ok(())
    }

    fn node_type(&mut self, ty: Option<&str>) {
        let Some(name) = ty else { return self.bytes.push(tag::NULL) };
        if let Some(&id) = self.type_ids.get(name) {
            self.bytes.push(tag::TYPE_ID);
            return self.raw(&id.to_le_bytes());
        }
        let id = self.type_ids.len() as i32;
        self.type_ids.insert(name.to_owned(), id);
        self.bytes.push(tag::TYPE_NAME);
        self.raw(&id.to_le_bytes());
        self.string(name.encode_utf16());
    }
}
