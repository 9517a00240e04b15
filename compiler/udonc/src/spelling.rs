//! How `.ud` spells .NET's names.

use udonc_program::Type;

/// Words that .NET writes with a capital in the middle.
const COMPOUNDS: [(&str, &str); 8] = [
    ("sRGB", "Srgb"),
    ("SByte", "Sbyte"),
    ("UShort", "Ushort"),
    ("UInt", "Uint"),
    ("ULong", "Ulong"),
    ("UVs", "Uvs"),
    ("2Rad", "2rad"),
    ("2Deg", "2deg"),
];

/// `IsUserInVR` is `is_user_in_vr`, and `anchoredPosition3D` is `anchored_position_3d`.
pub(crate) fn snake_case(name: &str) -> String {
    // Unity starts its serialized fields so.
    let name = name.strip_prefix("m_").unwrap_or(name);
    let name = COMPOUNDS.iter().fold(name.to_owned(), |name, (from, to)| name.replace(from, to));
    let chars: Vec<_> = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    let at = |index: usize| chars.get(index).copied().unwrap_or('_');
    let is_dimension =
        |index| at(index).is_ascii_digit() && at(index + 1) == 'D' && !at(index + 2).is_lowercase();
    let mut spaced = String::new();
    for (index, &c) in chars.iter().enumerate() {
        let before = index.wrapping_sub(1);
        let follows_word = !at(before).is_uppercase() || at(index + 1).is_lowercase();
        if is_dimension(index) || c.is_uppercase() && follows_word && !is_dimension(before) {
            spaced.push('_');
        }
        spaced.extend(c.to_lowercase());
    }
    let words: Vec<_> = spaced.split('_').filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if is_identifier(&name) { name } else { format!("_{name}") }
}

/// The name of the handler for an export: `_onPlayerJoined` is `player_joined`.
pub(crate) fn event_name(export: &str) -> String {
    let name = export.trim_start_matches('_');
    let after_on = name.strip_prefix("on").filter(|rest| rest.starts_with(char::is_uppercase));
    snake_case(after_on.unwrap_or(name))
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The language's own name for a .NET type.
pub(crate) fn primitive(ty: &Type) -> Option<&'static str> {
    Some(match ty {
        Type::Boolean => "bool",
        Type::Char => "char",
        Type::SByte => "i8",
        Type::Byte => "u8",
        Type::Int16 => "i16",
        Type::UInt16 => "u16",
        Type::Int32 => "i32",
        Type::UInt32 => "u32",
        Type::Int64 => "i64",
        Type::UInt64 => "u64",
        Type::Single => "f32",
        Type::Double => "f64",
        Type::String => "String",
        _ => return None,
    })
}

/// The type as a `.ud` program spells it.
pub(crate) fn type_name(ty: &Type) -> String {
    match (primitive(ty), ty.element()) {
        (Some(name), _) => name.to_owned(),
        (_, Some(element)) => format!("[{}]", type_name(element)),
        _ => ty.full_name().rsplit(['.', '+']).next().unwrap_or_default().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::snake_case;

    #[test]
    fn words_are_found_in_any_case() {
        for (theirs, ours) in [
            ("IsUserInVR", "is_user_in_vr"),
            ("HSVToRGB", "hsv_to_rgb"),
            ("anchoredPosition3D", "anchored_position_3d"),
            ("GetPixels32", "get_pixels32"),
            ("ToUInt16", "to_uint16"),
            ("m_Speed", "speed"),
            ("__0_3", "_0_3"),
        ] {
            assert_eq!(snake_case(theirs), ours);
        }
    }
}
