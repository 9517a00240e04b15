//! The shapes that particular passes look for, which random code would seldom take.
//!
//! Each is a paragraph of `shapes.txt`, whose holes make it a match for the pass, or a near miss.

use super::scope::Generator;
use super::types::{I32, Type};

const SHAPES: &str = include_str!("shapes.txt");

impl Generator {
    pub(super) fn shape(&mut self) -> Option<String> {
        let shapes: Vec<_> = SHAPES.split("\n\n").skip(1).collect();
        let shape = self.random.pick(&shapes);
        let (ty, length) = (self.integer_type(), self.random.pick(&[1, 3, 8, 17, 33]));
        let chosen = self.resolve_choices(shape);
        let mut pieces = chosen.split('$');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (hole, rest) = piece.split_at(1);
            text += &(self.fill(hole, &ty, length) + rest);
        }
        Some(format!("{{\n{text}\n}}"))
    }

    /// Keeps one side of each `‹a│b›`.
    fn resolve_choices(&mut self, shape: &str) -> String {
        let mut text = shape.to_owned();
        while let Some((before, rest)) = text.rsplit_once('‹')
            && let Some((sides, after)) = rest.split_once('›')
        {
            text = [before, self.random.pick(&Vec::from_iter(sides.split('│'))), after].concat();
        }
        text
    }

    fn fill(&mut self, hole: &str, ty: &Type, length: usize) -> String {
        match hole {
            "T" => ty.to_string(),
            "V" => self.input(ty),
            "I" => self.input(&I32),
            "F" => self.input(&Type::Float("f32")),
            "K" => self.random.between(1, 9).to_string(),
            "L" => length.to_string(),
            "N" => {
                let bound = self.random.below(length + 1) + usize::from(self.random.percent(4));
                self.random.pick(&[format!("{bound}usize"), format!("black_box({bound}usize)")])
            }
            "A" => format!("(0..{length}).map(|i| (i * 37 % 11) as {ty}).collect::<Vec<_>>()"),
            _ => unreachable!("`${hole}` is no hole"),
        }
    }
}
