//! Expressions of any type. Each is safe to use as an operand or a receiver.

use super::markup::shrinkable;
use super::places::Indices;
use super::scope::{Access, Generator, Storage};
use super::types::{Type, list};

type Production = fn(&mut Generator, &Type, usize) -> Option<String>;

const PRODUCTIONS: &[(usize, Production)] = &[
    (14, Generator::operation),
    (8, |this, ty, _| this.read(ty)),
    (6, Generator::built),
    (6, |this, ty, depth| this.call(Some(ty), depth)),
    (3, Generator::conditional),
    (2, Generator::with_effects),
    (2, |this, ty, depth| Some(format!("({})", this.match_expression(&|it| it.value(ty, depth))?))),
    (3, Generator::iterated),
    (2, Generator::through_generic),
    (2, Generator::extracted),
    (1, Generator::taken),
    (1, Generator::broken_out),
];

impl Generator {
    pub(super) fn value(&mut self, ty: &Type, depth: usize) -> String {
        let compound = depth.checked_sub(1).and_then(|depth| {
            self.one_of(PRODUCTIONS, |this, production| production(this, ty, depth))
        });
        let text = compound.unwrap_or_else(|| self.leaf(ty));
        shrinkable(&text, &ty.simplest())
    }

    fn leaf(&mut self, ty: &Type) -> String {
        let read = self.random.percent(75).then(|| self.read(ty)).flatten();
        read.unwrap_or_else(|| self.input(ty))
    }

    /// A literal, which the compiler may or may not be allowed to see.
    pub(super) fn input(&mut self, ty: &Type) -> String {
        let literal = self.literal(ty);
        if self.random.percent(35) { format!("black_box({literal})") } else { literal }
    }

    fn read(&mut self, ty: &Type) -> Option<String> {
        let place = self.place_of(Access::Read, ty)?;
        Some(self.copy(&place))
    }

    /// An aggregate of the parts that `part` writes.
    pub(super) fn construct(
        &mut self,
        ty: &Type,
        part: impl Fn(&mut Self, &Type) -> String,
    ) -> String {
        let variants = ty.variants();
        if variants.is_empty() {
            let length = self.random.between(2, 3);
            return ty.construct(length, |ty| part(self, ty));
        }
        let is_recursive = *ty == Type::Tree || *ty == Type::Link.members()[1].1;
        let stops = is_recursive && self.random.percent(40);
        let (path, payload) = if stops { variants[0].clone() } else { self.random.pick(&variants) };
        let payload: Vec<_> = payload.iter().map(|ty| part(self, ty)).collect();
        ty.variant_value(&path, &payload)
    }

    fn built(&mut self, ty: &Type, depth: usize) -> Option<String> {
        if ty.is_scalar() || *ty == Type::Text {
            return None;
        }
        Some(match (ty, self.random.below(4)) {
            (Type::Vec(element), 0) => format!("vec![{}; 3]", self.value(element, depth)),
            (Type::Vec(element), 1) => {
                format!("{}.to_vec()", self.sequence(|it| it == &**element)?.0.text)
            }
            (Type::Array(element, length), 0) if element.is_copy() => {
                format!("[{}; {length}]", self.value(element, depth))
            }
            (Type::Struct(name, members), 0) => {
                let first = self.value(&members[0], depth);
                format!("({name} {{ m0: {first}, ..{} }})", self.value(ty, depth))
            }
            (Type::Tree, 0) => format!("mirror({})", self.value(ty, depth)),
            _ => self.construct(ty, |this, part| this.value(part, depth.min(1))),
        })
    }

    fn conditional(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let condition = self.value(&Type::Bool, depth);
        let (then, otherwise) = (self.value(ty, depth), self.value(ty, depth));
        Some(format!("(if {condition} {{ {then} }} else {{ {otherwise} }})"))
    }

    fn with_effects(&mut self, ty: &Type, depth: usize) -> Option<String> {
        (self.room > 0).then(|| {
            self.scoped(|this| format!("({{\n{}{}\n}})", this.statements(1), this.value(ty, depth)))
        })
    }

    fn broken_out(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let label = self.name("'b");
        let (condition, early) = (self.value(&Type::Bool, depth), self.value(ty, depth));
        // A `break` in a labelled block needs a label, and those of loops all have one.
        let late = self.with_effects(ty, depth)?;
        Some(format!("({label}: {{\nif {condition} {{ break {label} {early}; }}\n{late}\n}})"))
    }

    fn through_generic(&mut self, ty: &Type, depth: usize) -> Option<String> {
        Some(match self.random.below(4) {
            0 => format!("twice(&{}).{}", self.value(ty, depth), self.random.below(2)),
            1 => format!("(*last_of(&{})).clone()", self.sequence(|it| it == ty)?.0.text),
            2 => format!("black_box({})", self.value(ty, depth)),
            _ => {
                let arguments = [&Type::Bool, ty, ty].map(|ty| self.value(ty, depth));
                format!("either({})", list(arguments))
            }
        })
    }

    /// A part of a value that is not in a variable.
    fn extracted(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let whole = self.any_type();
        let member = whole.members().into_iter().find(|(_, member)| member == ty);
        let path = match (&whole, member) {
            (_, Some((name, _))) => format!(".{name}"),
            (Type::Option(inner), _) if **inner == *ty => {
                format!(".unwrap_or({})", self.literal(ty))
            }
            _ if whole.element() == Some(ty) => format!("[{}].clone()", self.random.below(2)),
            _ => return None,
        };
        Some(format!("{}{path}", self.value(&whole, depth)))
    }

    /// A value that is moved out of a place, which gets another.
    fn taken(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let place = self.place_of(Access::Write, ty)?;
        Some(match ty {
            Type::Option(_) if self.random.percent(50) => format!("{}.take()", place.text),
            Type::Int(_) | Type::Text | Type::Option(_) if self.random.percent(50) => {
                format!("mem::take(&mut {})", place.text)
            }
            _ => self.borrowing(|this| {
                format!("mem::replace({}, {})", this.borrow_unique(&place), this.value(ty, depth))
            }),
        })
    }

    fn iterated(&mut self, ty: &Type, depth: usize) -> Option<String> {
        if self.runs > 16 || !self.spend_room() {
            return None;
        }
        let (source, element) = self.sequence(|_| true)?;
        Some(self.borrowing(|this| {
            let source = format!("{}.iter()", this.borrow_shared(&source));
            if let Type::Vec(item) = ty {
                let order = this.random.pick(&["", ".rev()"]);
                let map = this.element_closure(&element, item, depth);
                return format!("{source}{order}.map({map}).collect::<{ty}>()");
            }
            let adapter = this.adapter(&element, depth);
            let map = this.element_closure(&element, ty, depth);
            let ending = match (ty, this.random.below(5)) {
                (Type::Int(_), 0 | 1) => format!("sum::<{ty}>()"),
                (Type::Int(_), 2) => format!("fold(1{ty}, |a, b| a * 3 + b)"),
                (Type::Int(_), 3) => "max().unwrap_or(0)".into(),
                (Type::Bool, 0..4) => format!("{}(|b| b)", this.random.pick(&["any", "all"])),
                _ => format!("next().unwrap_or({})", this.literal(ty)),
            };
            format!("{source}{adapter}.map({map}).{ending}")
        }))
    }

    /// Its closure sees no variable, so that another in the chain may change any.
    fn adapter(&mut self, element: &Type, depth: usize) -> String {
        if self.random.percent(60) {
            return self.random.pick(&["", ".rev()", ".skip(1)", ".take(2)", ".step_by(2)"]).into();
        }
        self.in_closure(|this| {
            this.restrict_all(Access::None);
            let method = this.random.pick(&["filter", "filter", "take_while", "skip_while"]);
            let name = this.declare(element, Storage::Reference, Access::Read);
            format!(".{method}(|&{name}| {})", this.value(&Type::Bool, depth.max(1)))
        })
    }

    fn element_closure(&mut self, element: &Type, result: &Type, depth: usize) -> String {
        self.in_closure(|this| {
            let name = this.declare(element, Storage::Reference, Access::Read);
            format!("|{name}| {}", this.value(result, depth))
        })
    }

    /// Prints some place.
    pub(super) fn print(&mut self) -> Option<String> {
        let place = self.place(Access::Read, Indices::Pure, |_| true)?;
        Some(print(&place.ty, &place.text))
    }
}

pub(super) fn print(ty: &Type, place: &str) -> String {
    match ty.has_float() {
        true => format!("println!(\"{{}}\", {});", ty.show(place)),
        false => format!("println!(\"{{:?}}\", &{place});"),
    }
}
