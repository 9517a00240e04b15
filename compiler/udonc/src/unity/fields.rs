//! The inspector's fields in a description.

use serde_json::{Value as Json, json};
use udonc_codegen::{InspectorField, InspectorShape, InspectorValue, InspectorVariable};
use udonc_program::{Program, Type, Value};
use udonc_sema::BehaviourKind;

type Range = Option<(f64, f64)>;

pub(super) fn describe(fields: &[InspectorField], program: &Program) -> Json {
    let field = |field: &InspectorField| {
        let presentation = &field.presentation;
        json!({
            "name": field.name.as_str(),
            "label": label(&field.name),
            "tooltip": presentation.tooltip,
            "header": presentation.header.as_deref(),
            "shape": shape(&field.shape, presentation.range, program),
        })
    };
    fields.iter().map(field).collect()
}

fn shape(shown: &InspectorShape, range: Range, program: &Program) -> Json {
    match shown {
        InspectorShape::Value(leaf) => value(leaf, range, program),
        InspectorShape::Struct(members) => {
            json!({ "kind": "struct", "members": describe(members, program) })
        }
        InspectorShape::Array { element, length } => {
            json!({ "kind": "array", "element": shape(element, range, program), "length": length })
        }
    }
}

fn value(leaf: &InspectorValue, range: Range, program: &Program) -> Json {
    let variants = leaf
        .variants
        .iter()
        .map(|(name, number)| json!({ "name": name.as_str(), "value": number }));
    let behaviour = leaf.behaviour.as_ref().map(|(name, kind)| match kind {
        BehaviourKind::File { .. } => json!({ "kind": "file", "name": name.as_str() }),
        BehaviourKind::Trait(name) => json!({ "kind": "trait", "name": name.as_str() }),
        BehaviourKind::Foreign(name) => json!({ "kind": "extern", "name": name.as_str() }),
    });
    // A generic member's range may have met a type that is no number.
    let ty = &leaf.variable.value_ty;
    let is_number = ty.primitive_size().is_some()
        && !matches!(ty, Type::Boolean | Type::Char)
        && leaf.variants.is_empty();
    let range = range.filter(|_| is_number);
    json!({
        "kind": "value",
        "variable": variable(&leaf.variable, program),
        "presence": leaf.presence.as_ref().map(|it| variable(it, program)),
        "isRequired": leaf.is_required,
        "minimum": range.map(|it| it.0).or(leaf.is_size.then_some(0.0)),
        "maximum": range.map(|it| it.1),
        "variants": variants.collect::<Json>(),
        "behaviour": behaviour,
    })
}

fn variable(variable: &InspectorVariable, program: &Program) -> Json {
    let symbol = program.symbols.get(&variable.symbol).expect("a public field has its symbols");
    json!({
        "symbol": variable.symbol.as_str(),
        "formerSymbols": variable.former_symbols,
        "type": variable.ty.odin_name(),
        "arrays": variable.arrays.iter().map(Type::odin_name).collect::<Json>(),
        "valueType": variable.value_ty.odin_name(),
        "default": program.heap.slots.get(&symbol.address).map(|slot| default(&slot.value)),
    })
}

/// JSON's own form where it has one, and otherwise the text that .NET would give.
fn default(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Boolean(it) => json!(it),
        Value::SByte(it) => json!(it),
        Value::Byte(it) => json!(it),
        Value::Int16(it) => json!(it),
        Value::UInt16(it) => json!(it),
        Value::Int32(it) => json!(it),
        Value::UInt32(it) => json!(it),
        Value::Int64(it) => json!(it),
        Value::UInt64(it) => json!(it),
        // By way of its text, so that 0.1 does not become 0.10000000149011612.
        Value::Single(it) if it.is_finite() => json!(it.to_string().parse::<f64>().ok()),
        Value::Double(it) if it.is_finite() => json!(it),
        Value::Url(text) => json!(text.to_string()),
        Value::Array(array) => array.iter().map(|it| default(&it)).collect(),
        Value::Boxed(inner) => default(inner),
        _ => json!(udonc_vm::to_text(value).to_string()),
    }
}

/// `open_angle` is `Open Angle`, as Unity would show `openAngle`.
fn label(name: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        Some(letters.next()?.to_uppercase().chain(letters).collect::<String>())
    };
    name.split('_').filter_map(capitalised).collect::<Vec<_>>().join(" ")
}
