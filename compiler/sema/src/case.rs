//! Converts names between Rust's and C#'s conventions.

pub(crate) fn pascal_case(name: &str) -> String {
    let mut result = String::new();
    for word in name.split(|c: char| !c.is_alphanumeric()) {
        let mut chars = word.chars();
        result.extend(chars.next().into_iter().flat_map(char::to_uppercase).chain(chars));
    }
    result
}

pub(crate) fn camel_case(name: &str) -> String {
    let (first, rest) = name.split_once('_').unwrap_or((name, ""));
    format!("{first}{}", pascal_case(rest))
}

pub(crate) fn snake_case(name: &str) -> String {
    name.chars().fold(String::new(), |mut result, c| {
        if c.is_uppercase() {
            result.push('_');
        }
        result.extend(c.to_lowercase());
        result
    })
}
