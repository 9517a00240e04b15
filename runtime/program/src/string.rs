//! .NET strings: immutable UTF-16, in which a lone surrogate is as good as any other unit.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::Charge;

/// A shared string. It compares by content, and dereferences to its code units.
#[derive(Clone)]
pub struct Str(Rc<(Vec<u16>, Charge)>);

impl Str {
    /// The same for two handles exactly when they are one instance.
    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

/// Unity's `String.GetHashCode`, which reads no further than a NUL.
pub fn string_hash(units: impl Iterator<Item = u16>) -> i32 {
    let mut halves = [5381_i32; 2];
    for (position, unit) in units.take_while(|&unit| unit != 0).enumerate() {
        let half = &mut halves[position % 2];
        *half = half.wrapping_mul(33) ^ i32::from(unit);
    }
    halves[0].wrapping_add(halves[1].wrapping_mul(1_566_083_941))
}

impl Deref for Str {
    type Target = [u16];

    #[inline]
    fn deref(&self) -> &[u16] {
        &self.0.0
    }
}

impl From<Vec<u16>> for Str {
    fn from(units: Vec<u16>) -> Str {
        let charge = Charge::new(units.capacity() * 2);
        Str(Rc::new((units, charge)))
    }
}

impl From<&[u16]> for Str {
    fn from(units: &[u16]) -> Str {
        units.to_vec().into()
    }
}

impl From<&str> for Str {
    fn from(text: &str) -> Str {
        text.encode_utf16().collect()
    }
}

impl From<String> for Str {
    fn from(text: String) -> Str {
        text.as_str().into()
    }
}

impl FromIterator<u16> for Str {
    fn from_iter<I: IntoIterator<Item = u16>>(units: I) -> Str {
        Vec::from_iter(units).into()
    }
}

impl Default for Str {
    fn default() -> Str {
        Vec::new().into()
    }
}

impl PartialEq for Str {
    fn eq(&self, other: &Str) -> bool {
        **self == **other
    }
}

impl Eq for Str {}

impl Hash for Str {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

/// A lone surrogate shows as U+FFFD.
impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf16_lossy(self))
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.to_string())
    }
}
