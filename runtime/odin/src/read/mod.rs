//! Reads a program from an Odin stream.
//!
//! It tolerates what VRChat's reader does. Where that would log an error and lose a part of the
//! program, this one fails.

mod stream;
mod value;

use std::collections::{BTreeMap, HashSet};

use udonc_program::{
    Elements, Heap, Interpolation, Program, Scalar, Slot, Symbol, SymbolTable, SyncMetadata,
    SyncProperty, Type, Value,
};

use self::stream::{Header, RawString, Reader};
use crate::error::Result;
use crate::{names, tag};

/// Reads an uncompressed stream, and ignores any bytes after the program.
pub fn read_odin(bytes: &[u8]) -> Result<Program> {
    Reader::new(bytes).program()
}

impl<'a> Reader<'a> {
    /// The fields are told apart by position, as their names have changed over the years.
    fn program(&mut self) -> Result<Program> {
        let ty = self.next(|reader, header| reader.open(header, "a program"))?;
        if let Some(ty) = ty.filter(|ty| ty.odin_name() != names::PROGRAM) {
            return Err(self.error(format!("the stream holds a `{ty}`, not an Udon program")));
        }
        let mut program = Program {
            instruction_set: self.next(Self::text)?,
            instruction_set_version: self.next(Self::scalar)?,
            code: self.next(Self::code)?,
            heap: self.next(Self::heap)?,
            entry_points: self.next(Self::symbol_table)?,
            symbols: self.next(Self::symbol_table)?,
            sync: self.next(Self::sync_table)?,
            ..Program::default()
        };
        if let Some(header) = self.header_before(tag::END_OF_NODE)? {
            program.update_order = self.scalar(header)?;
            self.close()?;
        }
        Ok(program)
    }

    fn code(&mut self, header: Header<'a>) -> Result<Vec<u8>> {
        let ty = Type::Byte.array_of();
        if let Value::Array(array) = self.value(header, &ty)?
            && *array.ty() == ty
            && let Elements::Packed(bytes) = &*array.elements()
        {
            return Ok(bytes.to_vec());
        }
        Err(self.error("expected the bytecode"))
    }

    fn heap(&mut self, header: Header<'a>) -> Result<Heap> {
        let (mut capacity, mut slots) = (None, Vec::new());
        self.record(header, "the heap", |reader, name, member| {
            match name {
                "HeapCapacity" => capacity = Some(reader.scalar::<u32>(member)?),
                "HeapDump" => slots = reader.list(member, Self::slot)?,
                _ => reader.skip(member)?,
            }
            Ok(())
        })?;
        let capacity = capacity.ok_or_else(|| self.error("the heap has no capacity"))?;
        let (slots, limit) = (BTreeMap::from_iter(slots), capacity.min(Heap::MAX_CAPACITY));
        if let Some((address, _)) = slots.range(limit..).next() {
            return Err(self.error(format!("slot {address} is outside the heap of {limit} slots")));
        }
        Ok(Heap { capacity, slots })
    }

    /// The box gives the slot's type. VRChat writes it again as a third item, and never reads that.
    fn slot(&mut self, header: Header<'a>) -> Result<(u32, Slot)> {
        self.expect(header, tag::STRUCT_NODE, "a heap slot")?;
        self.node_type()?;
        let address = self.next(Self::scalar)?;
        let ty = match self.next(|reader, header| reader.open(header, "a slot's box"))? {
            Some(Type::Named(strong_box)) if strong_box.arguments.len() == 1 => {
                strong_box.arguments[0].clone()
            }
            _ => return Err(self.error(format!("slot {address} has no type"))),
        };
        let mut value = None;
        while let Some(field) = self.header_before(tag::END_OF_NODE)? {
            if field.is_named("Value") {
                value = Some(self.value(field, &ty)?);
            } else {
                self.skip(field)?;
            }
        }
        self.close()?;
        Ok((address, Slot { value: value.unwrap_or_else(|| Value::default_of(&ty)), ty }))
    }

    fn symbol_table(&mut self, header: Header<'a>) -> Result<SymbolTable> {
        let mut table = SymbolTable::default();
        self.record(header, "a symbol table", |reader, name, member| {
            match name {
                "Symbols" => table.symbols = reader.list(member, Self::symbol)?,
                "ExportedSymbols" => table.exports = reader.list(member, Self::text)?,
                _ => reader.skip(member)?,
            }
            Ok(())
        })?;
        table_fault(&table).map_or(Ok(table), |fault| Err(self.error(fault)))
    }

    fn symbol(&mut self, header: Header<'a>) -> Result<Symbol> {
        let (mut name, mut ty, mut address) = (None, None, None);
        self.record(header, "a symbol", |reader, member_name, member| {
            match member_name {
                "Name" => name = Some(reader.text(member)?),
                "Address" => address = Some(reader.scalar(member)?),
                "Type" => ty = reader.symbol_type(member)?,
                _ => reader.skip(member)?,
            }
            Ok(())
        })?;
        let symbol = name.zip(address).map(|(name, address)| Symbol { name, ty, address });
        symbol.ok_or_else(|| self.error("a symbol lacks its name or its address"))
    }

    fn symbol_type(&mut self, header: Header<'a>) -> Result<Option<Type>> {
        match self.value(header, &Type::SystemType)? {
            Value::Type(ty) => Ok(Some(ty)),
            Value::Null => Ok(None),
            _ => Err(self.error("expected the type of a symbol")),
        }
    }

    fn sync_table(&mut self, header: Header<'a>) -> Result<Vec<SyncMetadata>> {
        let mut table = Vec::new();
        self.record(header, "the sync table", |reader, name, member| {
            match name {
                "SyncMetadata" => table = reader.list(member, Self::sync)?,
                _ => reader.skip(member)?,
            }
            Ok(())
        })?;
        Ok(table)
    }

    fn sync(&mut self, header: Header<'a>) -> Result<SyncMetadata> {
        let (mut name, mut properties) = (None, Vec::new());
        self.record(header, "a synced variable", |reader, member_name, member| {
            match member_name {
                "Name" => name = Some(reader.text(member)?),
                "Properties" => properties = reader.list(member, Self::sync_property)?,
                _ => reader.skip(member)?,
            }
            Ok(())
        })?;
        let name = name.ok_or_else(|| self.error("a synced variable has no name"))?;
        Ok(SyncMetadata { name, properties })
    }

    fn sync_property(&mut self, header: Header<'a>) -> Result<SyncProperty> {
        let (mut name, mut interpolation) = (None, Interpolation::None);
        self.record(header, "a sync property", |reader, member_name, member| {
            match member_name {
                "Name" => name = Some(reader.text(member)?),
                "InterpolationAlgorithm" => interpolation = reader.interpolation(member)?,
                _ => reader.skip(member)?,
            }
            Ok(())
        })?;
        let name = name.ok_or_else(|| self.error("a sync property has no name"))?;
        Ok(SyncProperty { name, interpolation })
    }

    fn interpolation(&mut self, header: Header<'a>) -> Result<Interpolation> {
        match self.scalar::<u64>(header)? {
            0 => Ok(Interpolation::None),
            1 => Ok(Interpolation::Linear),
            2 => Ok(Interpolation::Smooth),
            other => Err(self.error(format!("unknown interpolation {other}"))),
        }
    }

    /// Reads an `ISerializable` object, whose members each follow the name of their type.
    /// `read_member` gets a member's name and its header.
    fn record(
        &mut self,
        header: Header<'a>,
        what: &str,
        mut read_member: impl FnMut(&mut Self, &str, Header<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut name = String::new();
        self.sequence(header, what, |reader, entry| {
            if entry.tag == tag::STRING && entry.is_named("type") {
                return reader.string().map(drop);
            }
            name.clear();
            name.extend(entry.name.into_iter().flat_map(RawString::chars));
            read_member(reader, &name, entry)
        })
    }

    fn list<T>(
        &mut self,
        header: Header<'a>,
        read: fn(&mut Self, Header<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.sequence(header, "a list", |reader, item| {
            reader.spend(1)?;
            items.push(read(reader, item)?);
            Ok(())
        })?;
        Ok(items)
    }

    /// Reads a reference node around one array. Null counts as empty.
    fn sequence(
        &mut self,
        header: Header<'a>,
        what: &str,
        mut read_entry: impl FnMut(&mut Self, Header<'a>) -> Result<()>,
    ) -> Result<()> {
        if header.tag == tag::NULL {
            return Ok(());
        }
        self.open(header, what)?;
        self.next(|reader, header| reader.expect(header, tag::ARRAY, what))?;
        self.array_count()?;
        while let Some(entry) = self.header_before(tag::END_OF_ARRAY)? {
            read_entry(self, entry)?;
        }
        self.close()
    }

    /// Begins a reference node, and gives its type.
    fn open(&mut self, header: Header<'a>, what: &str) -> Result<Option<Type>> {
        self.expect(header, tag::REFERENCE_NODE, what)?;
        let (ty, _id) = (self.node_type()?, self.i32()?);
        Ok(ty)
    }

    /// Passes an entry. It is read all the same, as a later one may refer to its values.
    fn skip(&mut self, header: Header<'a>) -> Result<()> {
        self.payload(header).map(drop)
    }

    /// Passes the rest of a node.
    fn close(&mut self) -> Result<()> {
        while let Some(header) = self.header_before(tag::END_OF_NODE)? {
            self.skip(header)?;
        }
        Ok(())
    }

    fn next<T>(&mut self, read: impl FnOnce(&mut Self, Header<'a>) -> Result<T>) -> Result<T> {
        let header = self.header()?;
        read(self, header)
    }

    fn scalar<T: Scalar>(&mut self, header: Header<'a>) -> Result<T> {
        Ok(T::of(&self.value(header, &T::TYPE)?).expect("a value has its exact declared type"))
    }

    fn text(&mut self, header: Header<'a>) -> Result<String> {
        self.expect(header, tag::STRING, "a string")?;
        Ok(self.string()?.chars().collect())
    }
}

/// Why VRChat would lose the whole table.
fn table_fault(table: &SymbolTable) -> Option<String> {
    let (mut names, mut addresses) = (HashSet::new(), HashSet::new());
    for Symbol { name, address, .. } in &table.symbols {
        if !names.insert(name) {
            return Some(format!("two symbols are named {name:?}"));
        }
        if !addresses.insert(address) {
            return Some(format!("symbol {name:?} has the address of another"));
        }
    }
    let missing = table.exports.iter().find(|name| !names.contains(name))?;
    Some(format!("{missing:?} is exported, but there is no such symbol"))
}
