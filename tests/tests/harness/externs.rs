//! The VM's externs give the answers in `externs/`. Those in `mono.jsonl` are Mono 6.8's.
//!
//! Each line there is JSON: the extern's name, its inputs, and then either the name of an exception,
//! or the outputs followed by those inputs that are arrays or builders, as the call left them.
//! A value is null, `"Type:text"`, or an array that starts with its element type.

use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde_json::Value as Json;
use udonc_program::{Array, Type, Value};
use udonc_tests::{files, stem};
use udonc_vm::{pure_externs, to_text};

use crate::support::none_of;

const BUILDER: &str = "Text.StringBuilder";

pub(crate) fn trials() -> Vec<Trial> {
    let files = files("externs", "jsonl").into_iter();
    files
        .map(|file| Trial::test(format!("externs::{}", stem(&file)), move || check(&file)))
        .collect()
}

fn check(file: &Path) -> Result<(), Failed> {
    let mut wrong = Vec::new();
    for line in fs::read_to_string(file)?.lines() {
        let (name, inputs, expected): (String, Vec<Json>, Json) = serde_json::from_str(line)?;
        let inputs: Vec<_> = inputs.iter().map(value).collect();
        let expected = match &expected {
            Json::Array(values) => Ok(values.iter().map(|json| show(&value(json))).collect()),
            kind => Err(kind.as_str().ok_or("an exception is a string")?.to_owned()),
        };
        let callee = pure_externs().get(&name).ok_or_else(|| format!("{name} is not served"))?;
        let found: Result<Vec<_>, _> =
            callee.call(&inputs).map_err(|fault| fault.kind().to_string()).map(|outputs| {
                let mutable = inputs.iter().filter(|input| input.identity().is_some());
                outputs.iter().chain(mutable).map(show).collect()
            });
        if found != expected {
            wrong.push(format!("{line} gave {found:?}"));
        }
    }
    none_of(wrong)
}

/// Tells values apart by content. All NaNs look alike.
fn show(value: &Value) -> String {
    match value {
        Value::Array(array) => {
            format!("{array:?}{:?}", Vec::from_iter(array.iter().map(|item| show(&item))))
        }
        Value::Host(_) => format!("{}({:?})", value.ty(), to_text(value)),
        _ => format!("{value:?}"),
    }
}

fn value(json: &Json) -> Value {
    match json {
        Json::Array(items) => {
            let element = system(items[0].as_str().expect("an element type"));
            Value::Array(Array::from_values(&element, items[1..].iter().map(value)))
        }
        Json::String(text) => {
            let (ty, text) = text.split_once(':').expect("a type and a text");
            scalar(ty, text).unwrap_or_else(|| panic!("{json} is not a value"))
        }
        _ => Value::Null,
    }
}

fn scalar(ty: &str, text: &str) -> Option<Value> {
    let floats = || text.split(' ').map(|part| part.parse().ok()).collect::<Option<Vec<f32>>>();
    Some(match ty {
        "String" => Value::string(text),
        "Single" => Value::Single(text.parse().ok()?),
        "Double" => Value::Double(text.parse().ok()?),
        "Type" => Value::Type(system(text)),
        "Vector2" => Value::Vector2(floats()?.try_into().ok()?),
        "Vector3" => Value::Vector3(floats()?.try_into().ok()?),
        "Quaternion" => Value::Quaternion(floats()?.try_into().ok()?),
        "Color" => Value::Color(floats()?.try_into().ok()?),
        BUILDER => {
            let new = "SystemTextStringBuilder.__ctor__SystemString__SystemTextStringBuilder";
            pure_externs().get(new)?.call(&[Value::string(text)]).ok()?.pop()?
        }
        _ => {
            let bits = text.parse::<i128>().ok()? as u64;
            Value::from_bits(&system(ty), bits)
                .unwrap_or_else(|| Value::enumeration(system(ty), bits))
        }
    })
}

fn system(name: &str) -> Type {
    Type::from_odin_name(&format!("System.{name}, mscorlib")).expect("a type's name")
}
