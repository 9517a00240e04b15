//! The text of the structs that are held as Odin nodes.

use udonc_program::{Node, Str, Type, Value};

use super::{formatted, time, tuple};
use crate::binding::Input;
use crate::fault::Result;
use crate::time::{DateTime, TimeSpan};

pub(super) fn format(value: &Value, node: &Node, format: &[u16]) -> Result<Str> {
    let (ty, fields) = (value.ty(), node.values());
    let show = |field: &Value, default: &str| match format {
        [] => formatted(field, &Str::from(default)),
        _ => formatted(field, format),
    };

    let are = |ty: Type| fields.iter().all(|field| field.ty() == ty);
    let name = ty.full_name();
    Ok(match (name.as_str(), &fields[..]) {
        ("System.DateTime", _) if let Some(it) = DateTime::from_value(value, &ty) => {
            time::date(it, format)?
        }
        ("System.TimeSpan", _) if let Some(it) = TimeSpan::from_value(value, &ty) => {
            time::span(it, format)?
        }
        ("UnityEngine.Vector2Int" | "UnityEngine.Vector3Int", _) if are(Type::Int32) => {
            tuple("", &fields, format, "")?
        }
        ("UnityEngine.Bounds", [center @ Value::Vector3(_), Value::Vector3(size)]) => {
            let extents = Value::Vector3(size.map(|part| part * 0.5));
            format!("Center: {}, Extents: {}", show(center, "")?, show(&extents, "")?).into()
        }
        ("UnityEngine.Rect", [x, y, width, height]) if are(Type::Single) => {
            let [x, y, width, height] = [x, y, width, height].map(|part| show(part, "F2"));
            format!("(x:{}, y:{}, width:{}, height:{})", x?, y?, width?, height?).into()
        }
        ("UnityEngine.Matrix4x4", _) if fields.len() == 16 && are(Type::Single) => {
            let cells = fields.iter().map(|it| show(it, "F5")).collect::<Result<Vec<_>>>()?;
            let cell = |at: usize| {
                format!("{}{}", cells[at % 4 * 4 + at / 4], if at % 4 == 3 { '\n' } else { '\t' })
            };
            String::from_iter((0..16).map(cell)).into()
        }
        _ => name.into(),
    })
}
