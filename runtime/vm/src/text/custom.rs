//! Custom numeric formats, such as `#,##0.00;(#,##0.00);zero`.

use std::iter::Peekable;
use std::str::Chars;

use udonc_program::Str;

use super::digits::Digits;

#[derive(PartialEq)]
enum Token {
    /// `0` if it always shows a digit, else `#`.
    Digit {
        is_required: bool,
    },
    Point,
    Comma,
    /// `%` or `‰`, and the power of ten that it multiplies by.
    Scale(char, i32),
    Exponent {
        letter: char,
        shows_plus: bool,
        width: usize,
    },
    Literal(String),
}

pub(super) fn format(digits: Digits, format: &[u16]) -> Str {
    let sections = sections(&String::from_utf16_lossy(format));
    let pick =
        |index: usize| if sections.get(index).is_some_and(|s| !s.is_empty()) { index } else { 0 };
    let mut index = pick(if digits.is_zero() { 2 } else { digits.is_negative.into() });
    let digits = Layout::of(&sections[index]).round(digits);
    if digits.is_zero() {
        index = pick(2);
    }
    let sign = if digits.is_negative && index == 0 { "-" } else { "" };
    format!("{sign}{}", Layout::of(&sections[index]).render(&sections[index], &digits)).into()
}

/// The sections for positive numbers, negative ones and zero.
fn sections(format: &str) -> Vec<Vec<Token>> {
    let mut sections = Vec::new();
    let mut section = Vec::new();
    let mut rest = format.chars().peekable();
    while let Some(next) = rest.next() {
        match next {
            ';' => sections.push(std::mem::take(&mut section)),
            _ => section.push(token(next, &mut rest)),
        }
    }
    sections.push(section);
    sections
}

fn token(first: char, rest: &mut Peekable<Chars<'_>>) -> Token {
    match first {
        '0' | '#' => Token::Digit { is_required: first == '0' },
        '.' => Token::Point,
        ',' => Token::Comma,
        '%' => Token::Scale(first, 2),
        '‰' => Token::Scale(first, 3),
        '\\' => Token::Literal(rest.next().into_iter().collect()),
        '\'' | '"' => Token::Literal(rest.take_while(|&next| next != first).collect()),
        'E' | 'e' => {
            let mut ahead = rest.clone();
            let sign = ahead.next_if(|next| matches!(next, '+' | '-'));
            let width = std::iter::from_fn(|| ahead.next_if_eq(&'0')).count();
            if width == 0 {
                return Token::Literal(first.into());
            }
            *rest = ahead;
            Token::Exponent { letter: first, shows_plus: sign == Some('+'), width: width.min(10) }
        }
        _ => Token::Literal(first.into()),
    }
}

/// What a section's placeholders ask for.
#[derive(Default)]
struct Layout {
    whole: i32,
    required_whole: i32,
    places: i32,
    required_places: i32,
    is_grouped: bool,
    is_scientific: bool,
    /// The power of ten that the number is multiplied by.
    power: i32,
}

impl Layout {
    fn of(section: &[Token]) -> Layout {
        let mut layout = Layout::default();
        let (mut after_point, mut trailing_commas) = (false, 0);
        for token in section {
            match *token {
                Token::Digit { is_required } if after_point => {
                    layout.places += 1;
                    if is_required {
                        layout.required_places = layout.places;
                    }
                }
                Token::Digit { is_required } => {
                    layout.whole += 1;
                    layout.required_whole += i32::from(is_required || layout.required_whole > 0);
                    layout.is_grouped |= std::mem::take(&mut trailing_commas) > 0;
                }
                Token::Point => after_point = true,
                Token::Comma if !after_point && layout.whole > 0 => trailing_commas += 1,
                Token::Scale(_, power) => layout.power += power,
                Token::Exponent { .. } => layout.is_scientific = true,
                Token::Comma | Token::Literal(_) => {}
            }
        }
        // Each comma just before the point divides by a thousand.
        Layout { power: layout.power - 3 * trailing_commas, ..layout }
    }

    fn round(&self, digits: Digits) -> Digits {
        let digits = digits.times_ten_to(self.power);
        let point = self.point(&digits);
        digits.rounded(point + self.places)
    }

    /// How many of the digits come before the point.
    fn point(&self, digits: &Digits) -> i32 {
        if self.is_scientific { self.whole } else { digits.scale }
    }

    fn render(&self, section: &[Token], digits: &Digits) -> String {
        let point = self.point(digits);
        let shown_whole = point.max(self.required_whole);
        let shown_places = (digits.len() - point).max(self.required_places);
        let mut text = String::new();
        // The next digit to show, by its distance to the left of the point.
        let mut place = shown_whole.max(self.whole);
        let mut placeholder = self.whole;
        let mut after_point = false;
        for token in section {
            let lowest = match token {
                Token::Digit { .. } => placeholder,
                Token::Point => placeholder + 1,
                _ => i32::MAX,
            };
            while place >= lowest {
                if (1 - shown_places..=shown_whole).contains(&place) {
                    text.push(digits.at(point - place));
                    text.extend((self.is_grouped && place > 1 && place % 3 == 1).then_some(','));
                }
                place -= 1;
            }
            match *token {
                Token::Digit { .. } => placeholder -= 1,
                Token::Point if !after_point => {
                    after_point = true;
                    text.extend((shown_places > 0).then_some('.'));
                }
                Token::Scale(symbol, _) => text.push(symbol),
                Token::Exponent { letter, shows_plus, width } => {
                    let exponent = if digits.is_zero() { 0 } else { digits.scale - point };
                    let plus = if shows_plus { "+" } else { "" };
                    let sign = if exponent < 0 { "-" } else { plus };
                    text += &format!("{letter}{sign}{:0width$}", exponent.abs());
                }
                Token::Literal(ref literal) => text += literal,
                Token::Point | Token::Comma => {}
            }
        }
        text
    }
}
