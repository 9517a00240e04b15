//! Writes values. One whose type is not that of its position goes in a reference node: a box.

use udonc_program::{Elements, Entry, Node, Payload, Type, Value};

use super::stream::{Identity, Name, Writer};
use crate::error::{Error, Result};
use crate::{names, tag};

impl Writer {
    /// `declared` is the type of the position; inside an opaque node there is none.
    pub(super) fn value(
        &mut self,
        name: Name<'_>,
        value: &Value,
        declared: Option<&Type>,
    ) -> Result<()> {
        match value {
            Value::Null | Value::UnityObject(_) => self.bare(name, value),
            Value::Type(ty) => self.system_type(name, ty)?,
            Value::Host(object) => {
                return Err(Error::new(format!("a `{}` exists only at run time", object.ty())));
            }
            Value::Boxed(content) if content.is_object() => self.value(name, content, declared)?,
            _ if value.is_object() || declared.is_some_and(|ty| *ty != value.ty()) => {
                let identity = value.stored_identity().map(Identity::Address);
                if !identity.is_some_and(|identity| self.refer_back(name, identity)) {
                    self.reference_node(name, type_name(value).as_deref(), |it| it.content(value))?;
                }
            }
            Value::Opaque(_) | Value::Color32(_) => self.struct_value(name, value)?,
            _ if value.components().is_some() => self.struct_value(name, value)?,
            _ => self.bare(name, value),
        }
        Ok(())
    }

    pub(super) fn system_type(&mut self, name: Name<'_>, ty: &Type) -> Result<()> {
        if self.refer_back(name, Identity::Type(ty.clone())) {
            return Ok(());
        }
        self.reference_node(name, Some(names::RUNTIME_TYPE), |writer| {
            writer.text(Name::None, &ty.odin_name());
            Ok(())
        })
    }

    /// Writes a value that is one entry and no node.
    pub(super) fn bare(&mut self, name: Name<'_>, value: &Value) {
        let mut entry = |tag, payload: &[u8]| {
            self.header(name, tag);
            self.raw(payload);
        };
        match value {
            Value::Null => entry(tag::NULL, &[]),
            Value::UnityObject(index) => entry(tag::UNITY_OBJECT, &index.to_le_bytes()),
            Value::Decimal(words) => {
                entry(tag::DECIMAL, words.map(u32::to_le_bytes).as_flattened())
            }
            Value::Guid(bytes) => entry(tag::GUID, bytes),
            Value::Enum(value) => self.bare(name, &value.bits.into()),
            Value::String(text) => {
                self.header(name, tag::STRING);
                self.string(text.iter().copied());
            }
            _ => {
                let ty = value.ty();
                let parts = tag::of_primitive(&ty).zip(ty.primitive_size()).zip(value.bits());
                let ((tag, size), bits) = parts.expect("any other bare value is a primitive");
                entry(tag, &bits.to_le_bytes()[..size]);
            }
        }
    }

    fn struct_value(&mut self, name: Name<'_>, value: &Value) -> Result<()> {
        self.struct_node(name, type_name(value).as_deref(), |writer| writer.content(value))
    }

    /// Writes the children of a value's node.
    fn content(&mut self, value: &Value) -> Result<()> {
        match value.unboxed() {
            Value::Array(array) => match &*array.elements() {
                Elements::Packed(bytes) => {
                    let size = array.element_type().primitive_size();
                    self.primitive_array(size.expect("only primitives are packed"), bytes);
                }
                Elements::Values(values) => self.nested(|writer| {
                    writer.array(values.len() as i64, |writer| {
                        let element = Some(array.element_type());
                        values.iter().try_for_each(|it| writer.value(Name::None, it, element))
                    })
                })?,
            },
            Value::Opaque(node) => self.entries(&node.entries.borrow())?,
            Value::This(ty) => self.system_type(Name::None, ty)?,
            Value::Url(url) => self.bare("url".into(), &Value::String(url.clone())),
            Value::Color32(parts) => parts.iter().for_each(|&it| self.bare(Name::None, &it.into())),
            value => match value.components() {
                Some(parts) => parts.iter().for_each(|&it| self.bare(Name::None, &it.into())),
                None => self.bare(Name::None, value),
            },
        }
        Ok(())
    }

    fn entries(&mut self, entries: &[Entry]) -> Result<()> {
        self.nested(|writer| entries.iter().try_for_each(|entry| writer.entry(entry)))
    }

    fn entry(&mut self, entry: &Entry) -> Result<()> {
        let name = entry.name.as_deref().map_or(Name::None, Name::Units);
        match &entry.payload {
            Payload::Value(value) => self.value(name, value, None)?,
            Payload::Array { count, entries } => self.array(*count, |it| it.entries(entries))?,
            Payload::PrimitiveArray { element_size, bytes } => {
                self.primitive_array(*element_size as usize, bytes);
            }
            Payload::ExternalGuid(guid) => {
                self.header(name, tag::EXTERNAL_GUID);
                self.raw(guid);
            }
            Payload::ExternalString(id) => {
                self.header(name, tag::EXTERNAL_STRING);
                self.string(id.iter().copied());
            }
        }
        Ok(())
    }

    fn nested(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.depth == Node::MAX_DEPTH {
            return Err(Error::new(format!("values nest more than {} deep", Node::MAX_DEPTH)));
        }
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        Ok(())
    }
}

fn type_name(value: &Value) -> Option<String> {
    match value.unboxed() {
        Value::Opaque(node) => node.ty.as_ref().map(Type::odin_name),
        value => Some(value.ty().odin_name()),
    }
}
