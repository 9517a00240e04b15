//! Compares a program with the JSON that describes what VRChat's deserializer read.

use serde_json::{Value as Json, json};
use udonc_program::{Entry, Payload, Program, SymbolTable, Type, Value, hex};

pub(super) fn assert_describes(expected: &Json, program: &Program) {
    let sync = program.sync.iter().map(|sync| {
        let properties = sync.properties.iter();
        let properties =
            properties.map(|it| json!({"name": it.name, "interpolation": it.interpolation as u8}));
        json!({"name": sync.name, "properties": Json::from_iter(properties)})
    });
    let actual = json!({
        "instruction_set": program.instruction_set,
        "version": program.instruction_set_version,
        "bytecode": hex::encode(&program.code),
        "heap_capacity": program.heap.capacity,
        "heap": expected["heap"],
        "entry_points": table(&program.entry_points),
        "symbols": table(&program.symbols),
        "sync": Json::from_iter(sync),
        "update_order": program.update_order,
    });
    assert_eq!(actual, *expected);
    let heap = expected["heap"].as_array().unwrap();
    assert_eq!(heap.len(), program.heap.slots.len());
    for (expected, (&address, slot)) in heap.iter().zip(&program.heap.slots) {
        assert_eq!((&expected["address"], &expected["type"]), (&address.into(), &name(&slot.ty)));
        assert_value(&expected["value"], &slot.value, &slot.ty);
    }
}

fn name(ty: &Type) -> Json {
    ty.odin_name().into()
}

fn table(table: &SymbolTable) -> Json {
    Json::from_iter(table.symbols.iter().map(|symbol| {
        json!({
            "name": symbol.name,
            "address": symbol.address,
            "type": symbol.ty.as_ref().map(name),
            "exported": table.is_exported(&symbol.name),
        })
    }))
}

fn assert_value(expected: &Json, value: &Value, declared: &Type) {
    let actual = match value.unboxed() {
        Value::Null => Json::Null,
        Value::UnityObject(index) => json!({"external": index}),
        value if value.ty() != *declared => {
            assert_eq!(expected["type"], name(&value.ty()));
            return assert_value(&expected["value"], value, &value.ty());
        }
        Value::Array(array) => {
            assert_eq!(expected.as_array().unwrap().len(), array.len());
            let check = |(at, it)| assert_value(&expected[at], &it, array.element_type());
            return array.iter().enumerate().for_each(check);
        }
        &Value::Single(number) => {
            return assert_eq!(format!("{:?}", float(expected) as f32), format!("{number:?}"));
        }
        &Value::Double(number) => {
            return assert_eq!(format!("{:?}", float(expected)), format!("{number:?}"));
        }
        value if !parts(value).is_empty() => {
            let (fields, parts) = (field_names(declared), parts(value));
            assert_eq!(expected.as_object().unwrap().len(), parts.len());
            let check = |(field, it): (&str, Value)| assert_value(&expected[field], &it, &it.ty());
            return fields.split(' ').zip(parts).for_each(check);
        }
        value => leaf(value),
    };
    assert_eq!(actual, *expected);
}

fn float(json: &Json) -> f64 {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned).parse().unwrap()
}

fn parts(value: &Value) -> Vec<Value> {
    let part = |entry: &Entry| match &entry.payload {
        Payload::Value(value) => value.clone(),
        other => panic!("a struct holds {other:?}"),
    };
    match value {
        Value::Opaque(node) => node.entries.borrow().iter().map(part).collect(),
        Value::Color32(parts) => parts.map(Value::from).into(),
        _ => value.components().unwrap_or_default().iter().map(|&part| part.into()).collect(),
    }
}

fn field_names(ty: &Type) -> &'static str {
    match ty.mangled().as_str() {
        "UnityEngineColor" | "UnityEngineColor32" => "r g b a",
        "UnityEngineRect" => "x y width height",
        "UnityEngineBounds" => "center size",
        "UnityEngineLayerMask" => "value",
        "SystemTimeSpan" => "_ticks",
        "SystemDateTime" => "_dateData",
        _ => "x y z w",
    }
}

fn leaf(value: &Value) -> Json {
    match value {
        Value::Boolean(truth) => json!(truth),
        Value::SByte(number) => json!(number),
        Value::Int16(number) => json!(number),
        Value::Int32(number) => json!(number),
        Value::Int64(number) => json!(number),
        Value::Enum(value) => json!(value.bits as i32),
        Value::String(text) => json!(text.to_string()),
        Value::Url(url) => json!({"url": url.to_string()}),
        Value::Type(ty) => name(ty),
        Value::This(ty) => json!({"this": name(ty)}),
        &Value::Decimal([flags, high, low, middle]) => {
            let digits = [high, middle, low].iter().fold(0, |all, &it| all << 32 | u128::from(it));
            let mut text = digits.to_string();
            if let scale @ 1.. = usize::from(flags.to_le_bytes()[2]) {
                text.insert(text.len() - scale, '.');
            }
            json!(format!("{}{text}", if flags >> 31 == 1 { "-" } else { "" }))
        }
        Value::Guid(bytes) => {
            let fields = [&[3, 2, 1, 0][..], &[5, 4], &[7, 6], &[8, 9], &[10, 11, 12, 13, 14, 15]];
            let field = |at: &[usize]| hex::encode(&Vec::from_iter(at.iter().map(|&at| bytes[at])));
            json!(fields.map(field).join("-"))
        }
        _ => json!(value.bits().unwrap()),
    }
}
