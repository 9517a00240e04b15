//! The entries that VRChat's serializer writes for the default value of a struct.

use crate::{Entry, Type, Value};

/// Empty for a struct that stores no field, or whose layout is not known: Odin reads a missing
/// named field as zero.
pub(crate) fn default_entries(ty: &Type) -> Vec<Entry> {
    let unnamed = |value: Value, count| vec![Entry::unnamed(value); count];
    let named = |fields: &[(&str, Type)]| {
        fields.iter().map(|(name, ty)| Entry::named(name, Value::default_of(ty))).collect()
    };
    match ty.mangled().as_str() {
        "SystemDateTime" | "SystemTimeSpan" => unnamed(0_i64.into(), 1),
        "SystemDateTimeOffset" => unnamed(Value::string("0001-01-01T00:00:00.0000000+00:00"), 1),
        "UnityEngineBounds" => unnamed(Value::Vector3([0.0; 3]), 2),
        "UnityEngineLayerMask" => unnamed(0_i32.into(), 1),
        "UnityEngineRect" => unnamed(0_f32.into(), 4),
        "UnityEngineVector2Int" => unnamed(0_i32.into(), 2),
        "UnityEngineVector3Int" => unnamed(0_i32.into(), 3),
        "UnityEngineMatrix4x4" => (0..16)
            .map(|at| Entry::named(&format!("m{}{}", at % 4, at / 4), 0_f32.into()))
            .collect(),
        "VRCSDK3DataDataToken" => named(&[("_type", Type::Byte)]),
        "VRCSDKBaseVRCPlayerApiTrackingData" => {
            named(&[("position", Type::Vector3), ("rotation", Type::Quaternion)])
        }
        "VRCUdonCommonDeserializationResult" => named(&[
            ("sendTime", Type::Single),
            ("receiveTime", Type::Single),
            ("isFromStorage", Type::Boolean),
        ]),
        "VRCUdonCommonSerializationResult" => {
            named(&[("success", Type::Boolean), ("byteCount", Type::Int32)])
        }
        _ => Vec::new(),
    }
}
