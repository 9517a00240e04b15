//! Writes a program as the Odin stream that VRChat's serializer would.

mod stream;
mod value;

use udonc_program::{
    Array, Heap, Program, Slot, Symbol, SymbolTable, SyncMetadata, SyncProperty, Type, Value,
};

use self::stream::{Name, Writer};
use crate::error::{Error, Result};
use crate::names;

/// Fails only for a value that exists only at run time, or for a program that nests too deep or is
/// too large to read back.
pub fn write_odin(program: &Program) -> Result<Vec<u8>> {
    let mut writer = Writer::default();
    writer.reference_node(Name::None, Some(names::PROGRAM), |writer| writer.program(program))?;
    Ok(writer.finish())
}

impl Writer {
    fn program(&mut self, program: &Program) -> Result<()> {
        self.text("InstructionSetIdentifier".into(), &program.instruction_set);
        self.bare("InstructionSetVersion".into(), &program.instruction_set_version.into());
        let code = Array::from_bytes(&Type::Byte, &program.code).expect("any bytes are `Byte`s");
        // The array must outlive the writing, or a later one could take over its identity.
        self.value("ByteCode".into(), &Value::Array(code.clone()), None)?;
        self.heap(&program.heap)?;
        self.symbol_table("EntryPoints", &program.entry_points)?;
        self.symbol_table("SymbolTable", &program.symbols)?;
        self.record("SyncMetadataTable".into(), names::SYNC_TABLE, 1, |writer| {
            writer.list_member("SyncMetadata", names::I_SYNC_METADATA, &program.sync, Self::sync)
        })?;
        self.bare("UpdateOrder".into(), &program.update_order.into());
        Ok(())
    }

    fn heap(&mut self, heap: &Heap) -> Result<()> {
        self.record("Heap".into(), names::HEAP, 2, |writer| {
            writer.member("HeapCapacity", &heap.capacity.into())?;
            writer.list_member("HeapDump", names::HEAP_ENTRY, &heap.slots, |writer, (&at, slot)| {
                let locate = |error: Error| Error::new(format!("slot {at}: {}", error.message));
                writer.slot(at, slot).map_err(locate)
            })
        })
    }

    fn slot(&mut self, address: u32, slot: &Slot) -> Result<()> {
        self.struct_node(Name::None, Some(names::HEAP_ENTRY), |writer| {
            writer.bare("Item1".into(), &address.into());
            let strong_box = names::strong_box(&slot.ty.odin_name());
            writer.reference_node("Item2".into(), Some(&strong_box), |writer| {
                writer.value("Value".into(), &slot.value, Some(&slot.ty))
            })?;
            writer.system_type("Item3".into(), &slot.ty)
        })
    }

    fn symbol_table(&mut self, name: &str, table: &SymbolTable) -> Result<()> {
        self.record(name.into(), names::SYMBOL_TABLE, 2, |writer| {
            writer.list_member("Symbols", names::I_SYMBOL, &table.symbols, Self::symbol)?;
            let string = Type::String.odin_name();
            writer.list_member("ExportedSymbols", &string, &table.exports, |writer, export| {
                writer.text(Name::None, export);
                Ok(())
            })
        })
    }

    fn symbol(&mut self, symbol: &Symbol) -> Result<()> {
        self.record(Name::None, names::SYMBOL, 3, |writer| {
            writer.member("Name", &Value::string(symbol.name.as_str()))?;
            writer.member("Type", &symbol.ty.clone().map_or(Value::Null, Value::Type))?;
            writer.member("Address", &symbol.address.into())
        })
    }

    fn sync(&mut self, sync: &SyncMetadata) -> Result<()> {
        self.record(Name::None, names::SYNC_METADATA, 2, |writer| {
            writer.member("Name", &Value::string(sync.name.as_str()))?;
            let properties = &sync.properties;
            writer.list_member(
                "Properties",
                names::I_SYNC_PROPERTY,
                properties,
                Self::sync_property,
            )
        })
    }

    fn sync_property(&mut self, property: &SyncProperty) -> Result<()> {
        self.record(Name::None, names::SYNC_PROPERTY, 2, |writer| {
            writer.member("Name", &Value::string(property.name.as_str()))?;
            writer.text("type".into(), names::INTERPOLATION);
            writer.bare("InterpolationAlgorithm".into(), &(property.interpolation as u64).into());
            Ok(())
        })
    }

    /// An `ISerializable` object: each member is its type's name, then its value.
    fn record(
        &mut self,
        name: Name<'_>,
        ty: &str,
        member_count: i64,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.reference_node(name, Some(ty), |writer| writer.array(member_count, body))
    }

    fn member(&mut self, name: &str, value: &Value) -> Result<()> {
        match value {
            Value::Type(_) => self.text("type".into(), names::RUNTIME_TYPE),
            _ => self.text("type".into(), &value.ty().odin_name()),
        }
        self.value(name.into(), value, None)
    }

    fn list_member<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        name: &str,
        element_type: &str,
        items: I,
        write: impl Fn(&mut Self, I::Item) -> Result<()>,
    ) -> Result<()> {
        let (ty, mut items) = (names::list(element_type), items.into_iter());
        self.text("type".into(), &ty);
        self.reference_node(name.into(), Some(&ty), |writer| {
            writer.array(items.len() as i64, |writer| items.try_for_each(|it| write(writer, it)))
        })
    }
}
