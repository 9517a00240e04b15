//! Reads values. A node is read as entries, then recognised if its type has a model.

use std::rc::Rc;
use std::sync::LazyLock;

use udonc_program::{Array, Entry, Node, Payload, Type, TypeKind, Value};

use super::stream::{Header, RawString, Reader};
use crate::error::Result;
use crate::{names, tag};

static RUNTIME_TYPE: LazyLock<Option<Type>> =
    LazyLock::new(|| Type::from_odin_name(names::RUNTIME_TYPE));
static THIS_REFERENCE: LazyLock<Type> = LazyLock::new(Type::this_reference);
static URL: LazyLock<Type> = LazyLock::new(Type::vrc_url);

impl<'a> Reader<'a> {
    /// Reads a value in a position of type `declared`, converting it as VRChat's reader does.
    pub(super) fn value(&mut self, header: Header<'a>, declared: &Type) -> Result<Value> {
        let value = self.stored_value(header, Some(declared))?;
        let value = match (value.as_integer(), declared) {
            _ if value.is_null() => return Ok(Value::default_of(declared)),
            (Some(number), Type::Object) => Value::Int64(number as i64),
            (Some(number), _) if declared.may_be_enum() => {
                Value::enumeration(declared.clone(), number as u64)
            }
            (Some(number), _) => Value::from_bits(declared, number as u64)
                .filter(|converted| converted.as_integer() == Some(number))
                .unwrap_or(value),
            (None, _) if declared.is_exact() => value.unboxed().clone(),
            (None, _) => value,
        };
        if declared.is_exact() && value.ty() != *declared {
            return Err(self.error(format!("expected a `{declared}`, found a `{}`", value.ty())));
        }
        Ok(value)
    }

    /// Reads any one entry.
    pub(super) fn payload(&mut self, header: Header<'a>) -> Result<Payload> {
        self.spend(1)?;
        Ok(match header.tag {
            tag::ARRAY => {
                let count = self.array_count()? as i64;
                Payload::Array { count, entries: self.entries(tag::END_OF_ARRAY)? }
            }
            tag::PRIMITIVE_ARRAY => {
                let (size, bytes) = self.primitive_array()?;
                Payload::PrimitiveArray { element_size: size as u32, bytes: bytes.to_vec() }
            }
            tag::EXTERNAL_GUID => Payload::ExternalGuid(self.fixed()?),
            tag::EXTERNAL_STRING => Payload::ExternalString(self.string()?.to_str()),
            _ => Payload::Value(self.stored_value(header, None)?),
        })
    }

    /// Reads a value as it is stored. A node without a type is of the `declared` one.
    fn stored_value(&mut self, header: Header<'a>, declared: Option<&Type>) -> Result<Value> {
        Ok(match header.tag {
            tag::NULL => Value::Null,
            tag::STRING => Value::String(self.string()?.to_str()),
            tag::UNITY_OBJECT => Value::UnityObject(self.i32()?),
            tag::GUID => Value::Guid(self.fixed()?),
            tag::DECIMAL => {
                let bits = u128::from_le_bytes(self.fixed()?);
                Value::Decimal([0, 32, 64, 96].map(|shift| (bits >> shift) as u32))
            }
            tag::BACK_REFERENCE => {
                let id = self.i32()?;
                let value = self.references.get(&id).cloned();
                value.ok_or_else(|| self.error(format!("reference {id} is to no earlier value")))?
            }
            tag::STRUCT_NODE => {
                let ty = self.node_type()?.or_else(|| declared.cloned());
                let entries = self.entries(tag::END_OF_NODE)?;
                self.structure(ty, entries)?
            }
            tag::REFERENCE_NODE => match (self.node_type()?.or(declared.cloned()), self.i32()?) {
                (Some(Type::Array(element)), id) => Value::Array(self.array(&element, id)?),
                (ty, id) => self.object(ty, id)?,
            },
            _ => self.primitive(header)?,
        })
    }

    fn structure(&self, ty: Option<Type>, entries: Vec<Entry>) -> Result<Value> {
        match ty.as_ref().and_then(|ty| modelled_struct(ty, &entries)) {
            Some(value) => Ok(value),
            None => self.opaque(Rc::new(Node::new(ty, false, entries))),
        }
    }

    /// Keeps a node as a tree, unless its type has a known form, which it then lacks.
    fn opaque(&self, node: Rc<Node>) -> Result<Value> {
        match &node.ty {
            Some(ty) if has_known_form(ty) => {
                Err(self.error(format!("this does not have the members of a `{ty}`")))
            }
            _ => Ok(Value::Opaque(node)),
        }
    }

    fn primitive(&mut self, header: Header<'a>) -> Result<Value> {
        let sized = tag::primitive_type(header.tag).and_then(|ty| Some((ty, ty.primitive_size()?)));
        let (ty, size) = sized.ok_or_else(|| self.unexpected(header, "a value"))?;
        let mut bits = [0; 8];
        bits[..size].copy_from_slice(self.take(size)?);
        Ok(Value::from_bits(ty, u64::from_le_bytes(bits)).expect("the type is a primitive"))
    }

    fn array(&mut self, element: &Type, id: i32) -> Result<Array> {
        let header = self.header()?;
        let array = if header.tag == tag::PRIMITIVE_ARRAY {
            let (size, bytes) = self.primitive_array()?;
            let fits = element.primitive_size() == Some(size);
            let array = fits.then(|| Array::from_bytes(element, bytes)).flatten();
            array.ok_or_else(|| self.error(format!("a `{element}` is not {size} plain bytes")))?
        } else {
            self.expect(header, tag::ARRAY, "the elements of an array")?;
            let count = self.array_count()?;
            self.spend(count)?;
            Array::new(element, count)
        };
        self.references.insert(id, Value::Array(array.clone()));
        if header.tag == tag::ARRAY {
            self.nested(|reader| reader.fill(&array))?;
        }
        let end = self.header()?;
        self.expect(end, tag::END_OF_NODE, "the end of the array's node")?;
        Ok(array)
    }

    fn fill(&mut self, array: &Array) -> Result<()> {
        for index in 0..array.len() {
            let header = self.header()?;
            let stored = array.set(index, self.value(header, array.element_type())?);
            assert!(stored, "a value was read as the array's element type");
        }
        let end = self.header()?;
        self.expect(end, tag::END_OF_ARRAY, "the end of the array")
    }

    fn object(&mut self, ty: Option<Type>, id: i32) -> Result<Value> {
        // The node exists before its entries, which may refer back to it.
        let node = Rc::new(Node::new(ty, true, Vec::new()));
        if !node.ty.as_ref().is_some_and(has_known_form) {
            self.references.insert(id, Value::Opaque(node.clone()));
        }
        let entries = self.entries(tag::END_OF_NODE)?;
        let is_cyclic = Rc::strong_count(&node) > 2;
        let modelled = match &node.ty {
            Some(ty) if !is_cyclic => self.modelled_object(ty, &entries)?,
            _ => None,
        };
        let value = match modelled {
            Some(value) => value,
            None => {
                node.entries.replace(entries);
                self.opaque(node)?
            }
        };
        self.references.insert(id, value.clone());
        Ok(value)
    }

    fn modelled_object(&mut self, ty: &Type, entries: &[Entry]) -> Result<Option<Value>> {
        let boxed = |content| Value::Boxed(Rc::new(content));
        let sole = match entries {
            [Entry { name, payload: Payload::Value(value) }] => Some((name.as_ref(), value)),
            _ => None,
        };
        Ok(Some(match sole {
            Some((None, Value::String(name))) if Some(ty) == RUNTIME_TYPE.as_ref() => {
                Value::Type(self.parse_type(name)?)
            }
            Some((None, Value::Type(target))) if *ty == *THIS_REFERENCE => {
                Value::This(target.clone())
            }
            Some((Some(name), Value::String(url))) if *ty == *URL && *name == "url".into() => {
                Value::Url(url.clone())
            }
            Some((None, value)) if is_bare(value) && value.ty() == *ty => boxed(value.clone()),
            _ if ty.kind() == TypeKind::Struct => {
                boxed(self.structure(Some(ty.clone()), entries.to_vec())?)
            }
            Some((None, &Value::UInt64(bits))) if ty.may_be_enum() => {
                boxed(Value::enumeration(ty.clone(), bits))
            }
            _ => return Ok(None),
        }))
    }

    fn entries(&mut self, end: u8) -> Result<Vec<Entry>> {
        self.nested(|reader| {
            let mut entries = Vec::new();
            while let Some(header) = reader.header_before(end)? {
                let name = header.name.map(RawString::to_str);
                entries.push(Entry { name, payload: reader.payload(header)? });
            }
            Ok(entries)
        })
    }

    fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == Node::MAX_DEPTH {
            return Err(self.error(format!("values nest more than {} deep", Node::MAX_DEPTH)));
        }
        self.depth += 1;
        let result = body(self);
        self.depth -= 1;
        result
    }
}

/// No [`Value::Opaque`] may claim such a type, even while it is being read.
fn has_known_form(ty: &Type) -> bool {
    !matches!(ty, Type::Named(_) | Type::Object)
}

fn is_bare(value: &Value) -> bool {
    value.bits().is_some() || matches!(value, Value::String(_) | Value::Decimal(_) | Value::Guid(_))
}

fn modelled_struct(ty: &Type, entries: &[Entry]) -> Option<Value> {
    let parts = entries.iter().map(|entry| match entry {
        Entry { name: None, payload: Payload::Value(value) } => Some(value.clone()),
        _ => None,
    });
    Value::from_components(ty, &parts.collect::<Option<Vec<_>>>()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The start of a reference node, whose type has the same id.
    fn node(id: u8, ty: &str) -> Vec<u8> {
        let header = [tag::REFERENCE_NODE, tag::TYPE_NAME, id, 0, 0, 0];
        let encoding_and_length = [0, ty.len() as u8, 0, 0, 0];
        [&header[..], &encoding_and_length, ty.as_bytes(), &[id, 0, 0, 0]].concat()
    }

    #[test]
    fn a_boxed_number_cannot_contain_itself() {
        let bytes = [
            node(1, "System.Int32, mscorlib"),
            node(2, "System.Int32[], mscorlib"),
            vec![tag::ARRAY, 1, 0, 0, 0, 0, 0, 0, 0],
            vec![tag::BACK_REFERENCE, 1, 0, 0, 0],
        ]
        .concat();
        let mut reader = Reader::new(&bytes);
        let header = reader.header().unwrap();
        let error = reader.payload(header).unwrap_err();
        assert_eq!(error.message, "reference 1 is to no earlier value");
    }
}
