//! `Color` and `Color32`.

use udonc_program::{Type, Value};

use super::vector::{Vector, Vector4};
use super::{common, components};
use crate::Externs;
use crate::binding::{Out, variant};
use crate::externs::mathf::{clamp01, gamma_to_linear, linear_to_gamma, max, min};
use crate::externs::{object, primitive};

#[derive(Clone, Copy)]
struct Color(Vector4);

#[derive(Clone, Copy)]
struct Color32([u8; 4]);

variant! {
    Color = Type::Color;
    null: Some(Color(Vector::ZERO));
    read: Value::Color(parts) => Color(Vector(*parts));
    write: Color(Vector(parts)) => Value::Color(parts);
}

variant! {
    Color32 = Type::Color32;
    null: Some(Color32([0; 4]));
    read: Value::Color32(parts) => Color32(*parts);
    write: Color32(parts) => Value::Color32(parts);
}

const NAMED: [(&str, [f32; 3]); 10] = [
    ("black", [0.0; 3]),
    ("blue", [0.0, 0.0, 1.0]),
    ("cyan", [0.0, 1.0, 1.0]),
    ("gray", [0.5; 3]),
    ("green", [0.0, 1.0, 0.0]),
    ("grey", [0.5; 3]),
    ("magenta", [1.0, 0.0, 1.0]),
    ("red", [1.0, 0.0, 0.0]),
    ("white", [1.0; 3]),
    ("yellow", [1.0, 235.0 / 255.0, 4.0 / 255.0]),
];

pub(super) fn add(externs: &mut Externs) {
    let class = &mut externs.class(Type::Color);
    common(class);
    components(class, "rgba", &Type::Single);
    for (name, rgb) in NAMED {
        class.constant(name, Color::opaque(rgb));
    }
    class.constant("clear", Color(Vector::ZERO));
    class.function("ctor", |r: f32, g: f32, b: f32| Color::opaque([r, g, b]));
    class.method("get_grayscale", |c: Color| Vector([0.299, 0.587, 0.114]).dot(c.0.resized()));
    class.method("get_maxColorComponent", Color::brightest);
    class.method("get_linear", |c: Color| c.map_rgb(gamma_to_linear));
    class.method("get_gamma", |c: Color| c.map_rgb(linear_to_gamma));
    class.function("op_Addition", |a: Color, b: Color| Color(a.0 + b.0));
    class.function("op_Subtraction", |a: Color, b: Color| Color(a.0 - b.0));
    class.function("op_Multiply", |a: Color, b: Color| Color(a.0.scale(b.0)));
    class.function("op_Multiply", |c: Color, factor: f32| Color(c.0 * factor));
    class.function("op_Multiply", |factor: f32, c: Color| Color(c.0 * factor));
    class.function("op_Division", |c: Color, divisor: f32| Color(c.0 / divisor));
    class.function("op_Equality", |a: Color, b: Color| a.0.is_near(b.0));
    class.function("op_Inequality", |a: Color, b: Color| !a.0.is_near(b.0));
    class.function("op_Implicit", |c: Color| c.0);
    class.function("op_Implicit", Color);
    class.function("Lerp", |a: Color, b: Color, t: f32| Color(a.0.lerp(b.0, clamp01(t))));
    class.function("LerpUnclamped", |a: Color, b: Color, t: f32| Color(a.0.lerp(b.0, t)));
    class.function("HSVToRGB", |h: f32, s: f32, v: f32| Color::from_hsv(h, s, v, true));
    class.function("HSVToRGB", Color::from_hsv);
    class.function("RGBToHSV", |c: Color| {
        let [h, s, v] = c.hsv();
        Out(h, Out(s, Out(v, ())))
    });

    let class = &mut externs.class(Type::Color32);
    object::inherited(class);
    primitive::formats(class);
    components(class, "rgba", &Type::Byte);
    let floats = |c: Color32| Vector(c.0.map(f32::from));
    class.function("op_Implicit", move |c: Color32| Color(floats(c) / 255.0));
    class.function("op_Implicit", |c: Color| {
        Color32(c.0.0.map(|part| (clamp01(part) * 255.0).round_ties_even() as u8))
    });
    class.function("Lerp", move |a: Color32, b: Color32, t: f32| {
        Color32(floats(a).lerp(floats(b), clamp01(t)).0.map(|part| part as u8))
    });
}

impl Color {
    fn opaque([r, g, b]: [f32; 3]) -> Color {
        Color(Vector([r, g, b, 1.0]))
    }

    fn map_rgb(self, map: fn(f32) -> f32) -> Color {
        let [r, g, b, a] = self.0.0;
        Color(Vector([map(r), map(g), map(b), a]))
    }

    fn brightest(self) -> f32 {
        let [r, g, b, _] = self.0.0;
        max(max(r, g), b)
    }

    fn from_hsv(hue: f32, saturation: f32, value: f32, is_hdr: bool) -> Color {
        if saturation == 0.0 {
            return Color::opaque([value; 3]);
        }
        let sector = (hue * 6.0).floor();
        let fraction = hue * 6.0 - sector;
        let [low, falling, rising] =
            [1.0, fraction, 1.0 - fraction].map(|share| value * (1.0 - saturation * share));
        let color = Color::opaque(match sector as i32 {
            0 | 6 => [value, rising, low],
            1 => [falling, value, low],
            2 => [low, value, rising],
            3 => [low, falling, value],
            4 => [rising, low, value],
            5 | -1 => [value, low, falling],
            _ => [0.0; 3],
        });
        if is_hdr { color } else { color.map_rgb(clamp01) }
    }

    fn hsv(self) -> [f32; 3] {
        let [r, g, b, _] = self.0.0;
        let (offset, value, first, second) = if b > g && b > r {
            (4.0, b, r, g)
        } else if g > r {
            (2.0, g, b, r)
        } else {
            (0.0, r, g, b)
        };
        let range = value - min(first, second);
        if value == 0.0 || range == 0.0 {
            return [0.0, 0.0, value];
        }
        let hue = (offset + (first - second) / range) / 6.0;
        [if hue < 0.0 { hue + 1.0 } else { hue }, range / value, value]
    }
}
