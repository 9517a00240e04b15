//! Literals, and the operations that give numbers, booleans, characters and text.

use super::places::Indices;
use super::scope::{Access, Generator};
use super::types::{I32, INTEGERS, Type};

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// The bits of an integer type, and its least and greatest values.
pub(super) fn limits(name: &str) -> (u32, i128, i128) {
    let bits: u32 = name[1..].parse().expect("an integer type is named for its width");
    let min = if name.starts_with('i') { -(1 << (bits - 1)) } else { 0 };
    (bits, min, min + (1 << bits) - 1)
}

fn suffixed(number: impl ToString, name: &str) -> String {
    let number = number.to_string();
    if number.starts_with('-') { format!("({number}{name})") } else { format!("{number}{name}") }
}

impl Generator {
    pub(super) fn integer_type(&mut self) -> Type {
        match self.any_type() {
            ty @ Type::Int(_) => ty,
            _ if self.random.percent(50) => I32,
            _ => Type::Int(self.random.pick(&INTEGERS)),
        }
    }

    fn number_type(&mut self) -> Type {
        match self.random.percent(20) {
            true => Type::Float(self.random.pick(&["f32", "f64"])),
            false => self.integer_type(),
        }
    }

    pub(super) fn literal(&mut self, ty: &Type) -> String {
        match ty {
            Type::Int(name) => suffixed(self.integer(name), name),
            Type::Float(name) => self.float(name),
            Type::Bool => self.random.percent(50).to_string(),
            Type::Char => format!("{:?}", self.random.pick(&['a', 'z', 'A', '0', ' '])),
            Type::Text => format!("String::from({:?})", self.random.pick(&["", "a", "ab", "Zed"])),
            _ => self.construct(ty, Self::literal),
        }
    }

    fn integer(&mut self, name: &str) -> i128 {
        let (bits, min, max) = limits(name);
        let power = 1i128 << self.random.below(bits as usize);
        let value = match self.random.below(10) {
            0..5 => self.random.below(12) as i128 - 2,
            5 => self.random.pick(&[min, min + 1, max - 1, max]),
            6 => power,
            7 => power - 1,
            _ => self.random.bits().into(),
        };
        (value - min).rem_euclid(1 << bits) + min
    }

    fn float(&mut self, name: &str) -> String {
        let edges = [
            "0.0",
            "-0.0",
            "0.1",
            "255.5",
            "-129.5",
            "2147483648.0",
            "4294967296.0",
            "1e19",
            "-1e30",
        ];
        match self.random.below(12) {
            0 => {
                format!("{name}::{}", self.random.pick(&["NAN", "INFINITY", "NEG_INFINITY", "MAX"]))
            }
            1..4 => suffixed(self.random.pick(&edges), name),
            _ => suffixed(format!("{:?}", (self.random.below(200) as f64 - 60.0) / 8.0), name),
        }
    }

    /// A binary operator of an integer type, with a right operand for it.
    pub(super) fn integer_operation(
        &mut self,
        name: &'static str,
        depth: usize,
    ) -> (&'static str, String) {
        let (ty, (bits, ..)) = (Type::Int(name), limits(name));
        let operator = self.random.pick(&["+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]);
        let is_constant = self.random.percent(50);
        let operand = match operator {
            "/" | "%" if is_constant => {
                suffixed(self.random.pick(&[1, 2, 3, 4, 7, 8, 10, 64]), name)
            }
            "/" | "%" if self.random.percent(97) => format!("({} | 1)", self.value(&ty, depth)),
            "<<" | ">>" if is_constant => self.random.below(bits as usize).to_string(),
            "<<" | ">>" => {
                let count = self.integer_type();
                self.value(&count, depth)
            }
            "&" if is_constant => {
                suffixed((1i128 << self.random.between(1, bits as usize - 1)) - 1, name)
            }
            _ => self.value(&ty, depth),
        };
        (operator, operand)
    }

    pub(super) fn operation(&mut self, ty: &Type, depth: usize) -> Option<String> {
        match ty {
            Type::Int(name) => self.integer_expression(name, depth),
            Type::Float(_) => Some(self.float_expression(ty, depth)),
            Type::Bool => self.condition(depth),
            Type::Char => {
                Some(format!("((97 + {} % 26) as char)", self.value(&Type::Int("u8"), depth)))
            }
            Type::Text => Some(self.text_expression(depth)),
            _ => None,
        }
    }

    fn integer_expression(&mut self, name: &'static str, depth: usize) -> Option<String> {
        let ty = Type::Int(name);
        Some(match self.random.below(20) {
            0..9 => {
                let left = self.value(&ty, depth);
                let (operator, right) = self.integer_operation(name, depth);
                format!("({left} {operator} {right})")
            }
            9..13 => {
                let number = self.number_type();
                let from = self.random.weighted(&[(8, number), (1, Type::Bool), (1, Type::Char)]);
                format!("({} as {name})", self.value(&from, depth))
            }
            13 => {
                let is_negated = name.starts_with('i') && self.random.percent(50);
                format!("({}{})", if is_negated { "-" } else { "!" }, self.value(&ty, depth))
            }
            14 | 15 => self.integer_method(&ty, depth),
            16 | 17 => {
                let counter =
                    self.place(Access::Read, Indices::Pure, |it| matches!(it, Type::Index(_)))?;
                format!("({} as {name})", counter.text)
            }
            _ => {
                let has_length = |ty: &Type| ty.element().is_some() || *ty == Type::Text;
                format!(
                    "({}.len() as {name})",
                    self.place(Access::Read, Indices::Any, has_length)?.text
                )
            }
        })
    }

    fn integer_method(&mut self, ty: &Type, depth: usize) -> String {
        let receiver = self.value(ty, depth);
        let (family, verb) = (self.random.below(6), self.random.pick(&["add", "sub", "mul"]));
        let method = match family {
            0 => format!("wrapping_{verb}"),
            1 => format!("saturating_{verb}"),
            2 => format!("checked_{verb}"),
            3 => self.random.pick(&["min", "max"]).into(),
            4 => return format!("{receiver}.rotate_left({})", self.random.below(70)),
            _ => return format!("{receiver}.rem_euclid({})", self.random.between(1, 9)),
        };
        let fallback = if family == 2 { ".unwrap_or(7)" } else { "" };
        format!("{receiver}.{method}({}){fallback}", self.value(ty, depth))
    }

    fn float_expression(&mut self, ty: &Type, depth: usize) -> String {
        match self.random.below(10) {
            0..5 => {
                let operator = self.random.pick(&["+", "-", "*", "/"]);
                format!("({} {operator} {})", self.value(ty, depth), self.value(ty, depth))
            }
            5 => format!("(-{})", self.value(ty, depth)),
            6 => format!(
                "{}.{}()",
                self.value(ty, depth),
                self.random.pick(&["abs", "floor", "sqrt"])
            ),
            _ => {
                let from = self.number_type();
                format!("({} as {ty})", self.value(&from, depth))
            }
        }
    }

    fn condition(&mut self, depth: usize) -> Option<String> {
        let (ty, operator) = match self.random.below(12) {
            0..6 => (self.number_type(), self.random.pick(&COMPARISONS)),
            6..9 => (Type::Bool, self.random.pick(&["&&", "||", "&&", "||", "&", "|", "^", "=="])),
            9 => return Some(format!("(!{})", self.value(&Type::Bool, depth))),
            _ => (self.any_type(), self.random.pick(&["==", "!="])),
        };
        let (left, right) = (self.value(&ty, depth), self.value(&ty, depth));
        // Rust compares other types by reference; a block makes the left one a value first.
        Some(match ty.is_scalar() {
            true => format!("({left} {operator} {right})"),
            false => format!("(({{ {left} }}) {operator} {right})"),
        })
    }

    /// Only one operand is text, so that no loop doubles a string.
    fn text_expression(&mut self, depth: usize) -> String {
        let ty = self.integer_type();
        match self.random.below(3) {
            0 => format!("{}.to_string()", self.value(&ty, depth)),
            1 => format!("({} + \"x\")", self.value(&Type::Text, depth)),
            _ => {
                let (number, text) = (self.value(&ty, depth), self.value(&Type::Text, depth));
                format!("format!(\"{{}}{{}}\", {{ {number} }}, {{ {text} }})")
            }
        }
    }
}
