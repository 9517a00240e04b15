//! The standard and custom formats of `DateTime` and `TimeSpan`.

use udonc_program::Str;

use super::number::bad_format;
use crate::fault::Result;
use crate::time::{DAY, Date, DateTime, HOUR, MINUTE, SECOND, TimeSpan};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(super) const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

pub(super) fn date(time: DateTime, format: &[u16]) -> Result<Str> {
    let written = String::from_utf16_lossy(format);
    let pattern = match written.as_str() {
        "" | "G" => "MM/dd/yyyy HH:mm:ss",
        "g" => "MM/dd/yyyy HH:mm",
        "d" => "MM/dd/yyyy",
        "D" => "dddd, dd MMMM yyyy",
        "f" => "dddd, dd MMMM yyyy HH:mm",
        "F" | "U" => "dddd, dd MMMM yyyy HH:mm:ss",
        "m" | "M" => "MMMM dd",
        "o" | "O" => "yyyy-MM-ddTHH:mm:ss.fffffffK",
        "r" | "R" => "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
        "s" => "yyyy-MM-ddTHH:mm:ss",
        "t" => "HH:mm",
        "T" => "HH:mm:ss",
        "u" => "yyyy-MM-dd HH:mm:ssZ",
        "y" | "Y" => "yyyy MMMM",
        _ if format.len() == 1 => return Err(bad_format(format)),
        custom => custom,
    };
    expand(pattern, BarePoint::Dropped, |letter, count| date_field(time, letter, count))
        .ok_or_else(|| bad_format(format))
}

fn date_field(time: DateTime, letter: char, count: usize) -> Option<String> {
    let (Date { year, month, day }, ticks) = (time.date(), time.ticks());
    let (hour, width) = (ticks / HOUR % 24, count.min(2));
    let name = |name: &str| name[..if count == 3 { 3 } else { name.len() }].to_owned();
    Some(match (letter, count) {
        ('y', 1 | 2) => padded(year % 100, count),
        ('y', _) => padded(year, count),
        ('M', 1 | 2) => padded(month, count),
        ('M', _) => name(MONTHS[month as usize - 1]),
        ('d', 1 | 2) => padded(day, count),
        ('d', _) => name(WEEKDAYS[time.weekday()]),
        ('H', _) => padded(hour, width),
        ('h', _) => padded((hour + 11) % 12 + 1, width),
        ('m', _) => padded(ticks / MINUTE % 60, width),
        ('s', _) => padded(ticks / SECOND % 60, width),
        ('f' | 'F', _) => fraction(ticks % SECOND, letter, count)?,
        ('t', _) => (if hour < 12 { "AM" } else { "PM" })[..width].to_owned(),
        ('g', _) => "A.D.".to_owned(),
        ('z', _) => ["+0", "+00", "+00:00"][count.min(3) - 1].to_owned(),
        ('K', _) => ["", "Z", "+00:00"][time.kind() as usize].repeat(count),
        _ => letter.to_string().repeat(count),
    })
}

pub(super) fn span(TimeSpan(ticks): TimeSpan, format: &[u16]) -> Result<Str> {
    let written = String::from_utf16_lossy(format);
    let when = |unit: i64, part| if ticks / unit == 0 { "" } else { part };
    let if_fraction = |part| if ticks % SECOND == 0 { "" } else { part };
    let sign = if ticks < 0 { r"\-" } else { "" };
    let pattern = match written.as_str() {
        "" | "c" | "t" | "T" => {
            [sign, when(DAY, r"d\."), r"hh\:mm\:ss", if_fraction(r"\.fffffff")].concat()
        }
        "g" => [sign, when(DAY, r"d\:"), r"h\:mm\:ss", if_fraction(r"\.FFFFFFF")].concat(),
        "G" => [sign, r"d\:hh\:mm\:ss\.fffffff"].concat(),
        _ if format.len() == 1 => return Err(bad_format(format)),
        _ => written,
    };
    let field = |letter, count| match (letter, count) {
        ('d', ..=8) => Some(padded((ticks / DAY).abs(), count)),
        ('h', ..=2) => Some(padded((ticks / HOUR % 24).abs(), count)),
        ('m', ..=2) => Some(padded((ticks / MINUTE % 60).abs(), count)),
        ('s', ..=2) => Some(padded((ticks / SECOND % 60).abs(), count)),
        ('f' | 'F', _) => fraction((ticks % SECOND).abs(), letter, count),
        _ => None,
    };
    expand(&pattern, BarePoint::Kept, field).ok_or_else(|| bad_format(format))
}

/// What becomes of the point before an `F` field that shows no digits.
#[derive(PartialEq)]
enum BarePoint {
    Kept,
    Dropped,
}

/// Replaces each run of one letter by its field. Quoted and escaped text stays as it is.
fn expand(
    pattern: &str,
    bare_point: BarePoint,
    field: impl Fn(char, usize) -> Option<String>,
) -> Option<Str> {
    let (mut letters, mut text) = (pattern.chars().peekable(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => text.push(letters.next()?),
            '%' => text += &field(letters.next()?, 1)?,
            '\'' | '"' => loop {
                match letters.next()? {
                    '\\' => text.push(letters.next()?),
                    quoted if quoted == letter => break,
                    quoted => text.push(quoted),
                }
            },
            _ => {
                let count = 1 + std::iter::from_fn(|| letters.next_if_eq(&letter)).count();
                let shown = field(letter, count)?;
                if bare_point == BarePoint::Dropped && letter == 'F' && shown.is_empty() {
                    text.truncate(text.strip_suffix('.').unwrap_or(&text).len());
                }
                text += &shown;
            }
        }
    }
    Some(text.into())
}

fn padded(number: i64, width: usize) -> String {
    let digits = number.to_string();
    "0".repeat(width.saturating_sub(digits.len())) + &digits
}

/// The first digits of a fraction of a second. `F` leaves out the zeros at the end.
fn fraction(ticks: i64, letter: char, count: usize) -> Option<String> {
    let digits = padded(ticks, 7);
    let digits = digits.get(..count)?;
    Some(if letter == 'F' { digits.trim_end_matches('0') } else { digits }.to_owned())
}
