//! Branches, matches, loops and jumps. Every loop has a small bound.

use super::places::Indices;
use super::scalars::limits;
use super::scope::{Access, Generator, Storage};
use super::types::{I32, Type, variant};

/// The most that any statement runs in one call of its function, roughly.
const MAX_RUNS: usize = 48;
/// How often a loop's body is taken to run.
const ROUNDS: usize = 3;

type Arm<'a> = &'a dyn Fn(&mut Generator) -> String;

impl Generator {
    pub(super) fn branch(&mut self) -> Option<String> {
        let then = format!("if {} {}", self.value(&Type::Bool, 2), self.block(2));
        Some(if self.random.percent(50) { format!("{then} else {}", self.block(2)) } else { then })
    }

    pub(super) fn exit(&mut self) -> Option<String> {
        let jump = match self.random.try_pick(&self.exits.loops) {
            Some(label) if self.random.percent(80) => {
                format!("{} {label}", self.random.pick(&["break", "continue"]))
            }
            _ => format!("return {}", self.exits.result.clone().map(|ty| self.result(&ty))?),
        };
        Some(format!("if {} {{\n{jump};\n}}", self.value(&Type::Bool, 2)))
    }

    /// A `match` whose arms `arm` writes.
    pub(super) fn match_expression(&mut self, arm: Arm) -> Option<String> {
        if !self.spend_room() {
            return None;
        }
        if self.random.percent(25) {
            return Some(self.match_integer(arm));
        }
        let access = self.random.pick(&[Access::Read, Access::Write]);
        let has_parts = |ty: &Type| !ty.variants().is_empty() || !ty.members().is_empty();
        let place = self.place(access, Indices::Any, has_parts)?;
        Some(self.borrowing(|this| {
            let (subject, storage) = match access {
                Access::Write => (this.borrow_unique(&place), Storage::Reference),
                _ if this.random.percent(50) => {
                    (format!("&{}", this.borrow_shared(&place)), Storage::Reference)
                }
                _ => (this.copy(&place), Storage::Owned),
            };
            format!("match {subject} {{\n{}}}", this.arms(&place.ty, storage, access, arm))
        }))
    }

    fn arms(&mut self, ty: &Type, storage: Storage, access: Access, arm: Arm) -> String {
        let bind = |this: &mut Self, part: &Type| match storage {
            _ if this.random.percent(15) => "_".into(),
            Storage::Owned => format!("mut {}", this.declare(part, storage, Access::Write)),
            _ => this.declare(part, storage, access),
        };
        let variants = ty.variants();
        if variants.is_empty() {
            let parts: Vec<_> = ty.members().iter().map(|(_, part)| bind(self, part)).collect();
            return format!("{} => {},\n", ty.assemble(&parts), arm(self));
        }
        let guarded = self.random.percent(30).then(|| (self.random.pick(&variants), true));
        let cases = guarded.into_iter().chain(variants.into_iter().map(|case| (case, false)));
        let write = |((path, payload), has_guard): ((String, Vec<Type>), bool)| {
            self.scoped(|this| {
                let parts: Vec<_> = payload.iter().map(|part| bind(this, part)).collect();
                let guard = if has_guard { this.guard() } else { String::new() };
                format!("{}{guard} => {},\n", variant(&path, &parts), arm(this))
            })
        };
        cases.map(write).collect()
    }

    fn guard(&mut self) -> String {
        self.borrowing(|this| {
            this.restrict_all(Access::Read);
            format!(" if {}", this.without_exits(|this| this.value(&Type::Bool, 1)))
        })
    }

    fn match_integer(&mut self, arm: Arm) -> String {
        let ty = self.integer_type();
        let (_, min, _) = limits(&ty.to_string());
        let subject = format!("{}{}", self.value(&ty, 1), self.random.pick(&["", " % 8", " & 7"]));
        let mut arms = String::new();
        let mut next = min.max(-2);
        for _ in 0..self.random.between(1, 4) {
            let (pattern, span) = self.random.pick(&[
                (format!("{next}"), 1),
                (format!("{next} | {}", next + 2), 1),
                (format!("{next}..={}", next + 2), 3),
            ]);
            next += span;
            let guard = if self.random.percent(15) { self.guard() } else { String::new() };
            arms += &format!("{pattern}{guard} => {},\n", arm(self));
        }
        format!("match {subject} {{\n{arms}_ => {},\n}}", arm(self))
    }

    pub(super) fn any_loop(&mut self) -> Option<String> {
        if self.runs * ROUNDS > MAX_RUNS {
            return None;
        }
        let label = self.name("'l");
        self.borrowing(|this| match this.random.below(10) {
            0..3 => Some(this.counted_for(&label)),
            3 | 4 => Some(this.counted_while(&label)),
            5 => this.over_indices(&label),
            6 | 7 => this.over_places(&label),
            _ => this.over_values(&label),
        })
    }

    /// The body of a loop, which prints the variables from number `first` on.
    fn body(&mut self, label: &str, first: usize) -> String {
        self.exits.loops.push(label.into());
        let body = self.repeated(ROUNDS, |this| this.block_from(first, 3));
        self.exits.loops.pop();
        body
    }

    fn counted_for(&mut self, label: &str) -> String {
        let (ty, start, count) = match self.integer_type() {
            Type::Int(name) if self.random.percent(50) => {
                let (_, min, max) = limits(name);
                (Type::Int(name), self.random.pick(&[0, 0, 1, min, max - 4]), self.random.below(5))
            }
            _ => {
                let count = self.random.between(1, 4);
                (Type::Index(count + 1), 0, count)
            }
        };
        let mut end = format!("{}{ty}", start + count as i128);
        if self.random.percent(40) {
            end = format!("black_box({end})");
        }
        let dots = self.random.pick(&["..", "..", "..="]);
        let order = self.random.pick(&["", "", "", ".rev()", ".step_by(2)"]);
        let name = self.declare(&ty, Storage::Owned, Access::Read);
        let body = self.body(label, self.variables.len());
        format!("{label}: for {name} in ({start}{ty}{dots}{end}){order} {body}")
    }

    fn counted_while(&mut self, label: &str) -> String {
        let count = self.random.between(1, 4);
        let bound = self.random.pick(&[count.to_string(), format!("black_box({count})")]);
        let extra =
            self.without_exits(|this| this.repeated(ROUNDS, |this| this.value(&Type::Bool, 1)));
        let name = self.declare(&I32, Storage::Owned, Access::Read);
        let head = self.random.pick(&[
            format!("while {name} < {bound} {{"),
            format!("while {name} != {bound} && {extra} {{"),
            format!("loop {{\nif {name} >= {bound} {{ break; }}"),
        ]);
        let body = self.body(label, self.variables.len());
        format!("{{\nlet mut {name}: i32 = 0;\n{label}: {head}\n{name} += 1;\n{body}\n}}\n}}")
    }

    /// The loop whose loads and bounds an optimiser most wants to move.
    fn over_indices(&mut self, label: &str) -> Option<String> {
        let has_integers = |ty: &Type| matches!(ty.element(), Some(Type::Int(_)));
        let place = self.place(Access::Write, Indices::Pure, has_integers)?;
        let (text, element) = (&place.text, place.ty.element()?);
        let name = self.counter();
        let value = self.repeated(ROUNDS, |this| this.without_exits(|this| this.value(element, 2)));
        let (start, other) =
            self.random.pick(&[(0, name.clone()), (0, "0".into()), (1, format!("{name} - 1"))]);
        let step = format!("{text}[{name}] = {text}[{other}] + {value};");
        let body = self.body(label, self.variables.len());
        Some(format!("{label}: for {name} in {start}..{text}.len() {{\n{step}\n{body}\n}}"))
    }

    fn over_places(&mut self, label: &str) -> Option<String> {
        let place = self.place(Access::Write, Indices::Any, |ty| ty.element().is_some())?;
        let (whole, text) = (self.borrow_unique(&place), &place.text);
        let other = self.random.percent(25).then(|| self.sequence(|_| true)).flatten();
        let name = self.declare(place.ty.element()?, Storage::Reference, Access::Write);
        let head = match (other, self.random.below(4)) {
            (Some((other, element)), _) => {
                let source = self.borrow_shared(&other);
                let second = self.declare(&element, Storage::Reference, Access::Read);
                format!("({name}, {second}) in {text}.iter_mut().zip({source}.iter())")
            }
            (None, 0) => format!("({}, {name}) in {text}.iter_mut().enumerate()", self.counter()),
            (None, 1) => format!("{name} in {text}.iter_mut().rev()"),
            (None, _) => format!("{name} in {whole}"),
        };
        Some(format!("{label}: for {head} {}", self.body(label, self.variables.len())))
    }

    fn over_values(&mut self, label: &str) -> Option<String> {
        let (place, element) = self.sequence(|_| true)?;
        let first = self.variables.len();
        let head = if place.ty.is_value() && self.random.percent(30) {
            let source = self.value(&place.ty, 1);
            format!("mut {} in {source}", self.declare(&element, Storage::Owned, Access::Write))
        } else {
            let (source, form) = (self.borrow_shared(&place), self.random.below(6));
            let item = if form == 0 { Type::Slice(element.into()) } else { element };
            let name = self.declare(&item, Storage::Reference, Access::Read);
            match form {
                0 => format!("{name} in {source}.windows(2)"),
                1 => format!("({}, {name}) in {source}.iter().enumerate()", self.counter()),
                2 => format!("{name} in {source}.iter().rev()"),
                _ => format!("{name} in &{source}"),
            }
        };
        Some(format!("{label}: for {head} {}", self.body(label, first)))
    }

    fn counter(&mut self) -> String {
        self.declare(&Type::Index(usize::MAX), Storage::Owned, Access::Read)
    }
}
