//! A number as decimal digits, which is what every format but `X` works on.
//!
//! Mono first rounds a float to a fixed number of digits, and then rounds those digits again, half
//! away from zero. So `2.675.ToString("F2")` is `2.68`, though the double is below 2.675.

/// What finding a float's digits counts against an event's time.
const INSTRUCTIONS_PER_FLOAT: u64 = 64;

/// The number `0.d₁d₂… × 10^scale`.
#[derive(Clone)]
pub(super) struct Digits {
    /// In ASCII, with no zero at either end. Empty for zero.
    digits: Vec<u8>,
    pub scale: i32,
    pub is_negative: bool,
}

impl Digits {
    pub(super) fn of_integer(number: i128) -> Digits {
        let digits = number.unsigned_abs().to_string().into_bytes();
        Digits { scale: digits.len() as i32, digits, is_negative: number < 0 }.trimmed()
    }

    /// The first `precision` digits of a finite number.
    pub(super) fn of_float(number: f64, precision: i32) -> Digits {
        crate::limits::spend_instructions(INSTRUCTIONS_PER_FLOAT);
        // Rust rounds ties to even and Mono away from zero, so take more digits than can tie.
        let text = format!("{:.40e}", number.abs());
        let (mantissa, exponent) = text.split_once('e').expect("`e` format has an exponent");
        let scale = exponent.parse::<i32>().expect("an exponent is a number") + 1;
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        Digits { digits, scale, is_negative: number < 0.0 }.rounded(precision)
    }

    pub(super) fn len(&self) -> i32 {
        self.digits.len() as i32
    }

    pub(super) fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The digit at a position counted from the first, with zeros on both sides.
    pub(super) fn at(&self, position: i32) -> char {
        let digit = usize::try_from(position).ok().and_then(|position| self.digits.get(position));
        digit.map_or('0', |&digit| digit.into())
    }

    pub(super) fn times_ten_to(self, power: i32) -> Digits {
        Digits { scale: self.scale.saturating_add(power), ..self }.trimmed()
    }

    /// Keeps `count` digits.
    pub(super) fn rounded(mut self, count: i32) -> Digits {
        let rounds_up = self.at(count) >= '5';
        self.digits.truncate(count.max(0) as usize);
        if rounds_up {
            while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(digit) => *digit += 1,
                None => (self.digits, self.scale) = (vec![b'1'], self.scale + 1),
            }
        }
        self.trimmed()
    }

    /// Zero has no sign.
    fn trimmed(mut self) -> Digits {
        while self.digits.pop_if(|digit| *digit == b'0').is_some() {}
        if self.is_zero() { Digits { scale: 0, is_negative: false, ..self } } else { self }
    }
}
