//! Values as text, and text as values, in the invariant culture and with Mono's digits.

pub(crate) mod collation;
pub(crate) mod composite;
mod custom;
mod digits;
mod number;
pub(crate) mod parse;
mod structs;
mod time;

use udonc_program::{EnumValue, Str, Type, Value};

use crate::fault::Result;
use crate::limits;

/// The members of the enums that simulated externs take and give, in the order of their values.
#[rustfmt::skip]
const ENUM_MEMBERS: &[(&str, &[&str])] = &[
    ("System.DateTimeKind", &["Unspecified", "Utc", "Local"]),
    ("System.DayOfWeek", &time::WEEKDAYS),
    ("VRC.SDK3.Data.DataError", &[
        "None", "KeyDoesNotExist", "TypeMismatch", "TypeUnsupported", "ValueUnsupported",
        "UnableToParse", "IndexOutOfRange",
    ]),
    ("VRC.SDK3.Data.TokenType", &[
        "Null", "Boolean", "SByte", "Byte", "Short", "UShort", "Int", "UInt", "Long", "ULong",
        "Float", "Double", "String", "DataList", "DataDictionary", "Reference", "Error",
    ]),
    ("VRC.SDK3.Image.VRCImageDownloadError", &[
        "Unknown", "InvalidURL", "AccessDenied", "DownloadError", "InvalidImage", "TooManyRequests",
    ]),
    ("VRC.SDK3.Image.VRCImageDownloadState", &["Unknown", "Pending", "Error", "Complete", "Unloaded"]),
    ("System.MidpointRounding", &["ToEven", "AwayFromZero"]),
    ("System.StringSplitOptions", &["None", "RemoveEmptyEntries"]),
    ("System.StringComparison", &[
        "CurrentCulture", "CurrentCultureIgnoreCase", "InvariantCulture",
        "InvariantCultureIgnoreCase", "Ordinal", "OrdinalIgnoreCase",
    ]),
];

/// `value.ToString()`, and the empty string for null.
pub fn to_text(value: &Value) -> Str {
    formatted(value, &[]).expect("the empty format suits every value")
}

/// `value.ToString(format)`. A type that has no formats ignores it.
pub(crate) fn formatted(value: &Value, format: &[u16]) -> Result<Str> {
    Ok(match value {
        Value::Null => Str::default(),
        Value::Boolean(true) => "True".into(),
        Value::Boolean(false) => "False".into(),
        Value::Char(unit) => vec![*unit].into(),
        Value::String(text) | Value::Url(text) => text.clone(),
        Value::Type(ty) => ty.full_name().into(),
        Value::Enum(member) => enum_text(member, format)?,
        Value::Host(object) => object.text(),
        Value::Opaque(node) => structs::format(value, node, format)?,
        Value::Boxed(value) => formatted(value, format)?,
        Value::Color(parts) => tuple("RGBA", &parts.map(Value::Single), format, "F3")?,
        Value::Color32(parts) => tuple("RGBA", &parts.map(Value::Byte), format, "")?,
        Value::Quaternion(parts) => tuple("", &parts.map(Value::Single), format, "F5")?,
        _ if value.bits().is_some() => number::format(value, format)?,
        _ => match value.components() {
            Some(parts) => {
                tuple("", &Vec::from_iter(parts.iter().copied().map(Value::Single)), format, "F2")?
            }
            None => value.ty().full_name().into(),
        },
    })
}

/// The number that an integer, a `char` or an enum stands for.
#[inline]
pub(crate) fn integer_of(value: &Value) -> Option<i128> {
    match value {
        Value::Char(unit) => Some((*unit).into()),
        Value::Enum(member) => Some(enum_number(member).into()),
        _ => value.as_integer(),
    }
}

/// The value of an integer type or of `char` that stands for `number`, if it is in range.
#[inline]
pub(crate) fn integer_as(ty: &Type, number: i128) -> Option<Value> {
    Value::from_bits(ty, number as u64).filter(|value| integer_of(value) == Some(number))
}

/// Appends to a string that is being built, within the bounds on memory.
pub(crate) fn append(text: &mut Vec<u16>, units: &[u16]) -> Result<()> {
    limits::check_memory((text.len() + units.len()) * 4)?;
    text.extend_from_slice(units);
    Ok(())
}

/// Nearly every enum is an `int`.
fn enum_number(member: &EnumValue) -> i64 {
    u32::try_from(member.bits).map_or(member.bits.cast_signed(), |bits| bits.cast_signed().into())
}

fn enum_text(member: &EnumValue, format: &[u16]) -> Result<Str> {
    let path = member.ty.full_name();
    let members = ENUM_MEMBERS.iter().find(|&&(ty, _)| ty == path);
    let name = members.and_then(|(_, names)| names.get(member.bits as usize));
    match (name, String::from_utf16_lossy(format).to_ascii_uppercase().as_str()) {
        (_, "X") => Ok(format!("{:08X}", member.bits).into()),
        (Some(&name), "" | "G" | "F") => Ok(name.into()),
        (_, "" | "G" | "F" | "D") => Ok(enum_number(member).to_string().into()),
        _ => Err(number::bad_format(format)),
    }
}

fn tuple(prefix: &str, parts: &[Value], format: &[u16], default: &str) -> Result<Str> {
    let default = Str::from(default);
    let format = if format.is_empty() { &default } else { format };
    let parts = parts.iter().map(|part| Ok(number::format(part, format)?.to_string()));
    Ok(format!("{prefix}({})", parts.collect::<Result<Vec<_>>>()?.join(", ")).into())
}
