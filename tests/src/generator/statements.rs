//! Statements that declare, copy, change and borrow.

use super::markup::optional;
use super::places::{Indices, Place};
use super::scope::{Access, Generator, Storage};
use super::types::Type;
use super::values::print;

type Production = fn(&mut Generator) -> Option<String>;

const PRODUCTIONS: &[(usize, Production)] = &[
    (6, Generator::declaration),
    (10, Generator::copy_then_change),
    (20, Generator::change),
    (3, Generator::print),
    (8, |this| Some(format!("{};", this.call(None, 1)?))),
    (4, Generator::unique_reference),
    (3, Generator::shared_reference),
    (2, Generator::swap),
    (2, Generator::move_out_and_back),
    (4, Generator::branch),
    (4, |this| this.match_expression(&|it| it.block(2))),
    (9, Generator::any_loop),
    (3, Generator::closure),
    (3, Generator::exit),
    (1, Generator::unused_operation),
    (6, Generator::shape),
];

impl Generator {
    /// Up to `most` statements, whose variables stay in scope.
    pub(super) fn statements(&mut self, most: usize) -> String {
        let count = self.random.between(most.div_ceil(2), most);
        (0..count).filter_map(|_| self.statement()).collect()
    }

    fn statement(&mut self) -> Option<String> {
        self.cost += self.runs;
        let text = match self.spend_room() {
            true => self.one_of(PRODUCTIONS, |this, production| production(this)),
            false => self.increment(),
        };
        Some(optional(&text?))
    }

    pub(super) fn block(&mut self, most: usize) -> String {
        self.block_from(self.variables.len(), most)
    }

    /// A block that ends by printing most of the variables from number `first` on.
    pub(super) fn block_from(&mut self, first: usize, most: usize) -> String {
        self.scoped(|this| format!("{{\n{}{}}}", this.statements(most), this.print_from(first, 65)))
    }

    /// Some are left out, as a value that is dead is compiled differently.
    pub(super) fn print_from(&mut self, first: usize, chance: usize) -> String {
        let readable = self.variables[first..].iter().filter(|it| it.access >= Access::Read);
        let chosen = readable.filter(|_| self.random.percent(chance));
        chosen.map(|variable| optional(&print(&variable.ty, &variable.place()))).collect()
    }

    pub(super) fn bind(&mut self, ty: &Type, value: &str) -> String {
        format!("let mut {}: {ty} = {value};", self.declare(ty, Storage::Owned, Access::Write))
    }

    fn declaration(&mut self) -> Option<String> {
        let ty = self.any_type();
        let value = self.value(&ty, 2);
        Some(self.bind(&ty, &value))
    }

    /// Copies an aggregate, and changes the copy or the original while the other may still be read.
    fn copy_then_change(&mut self) -> Option<String> {
        let source =
            self.place(Access::Read, Indices::Any, |ty| ty.is_value() && !ty.is_scalar())?;
        let value = match self.random.percent(60) {
            true => self.copy(&source),
            false => self.value(&source.ty, 1),
        };
        let declaration = self.bind(&source.ty, &value);
        let victim = self.random.pick(&[source.root, self.variables.len() - 1]);
        let change = self.borrowing(|this| {
            let others = (0..this.variables.len()).filter(|&other| other != victim);
            others.for_each(|other| this.restrict(other, Access::Read));
            this.change()
        });
        Some(format!("{declaration}\n{}", optional(&change.unwrap_or_default())))
    }

    /// A small change that shows in any value that wrongly shares the place.
    fn increment(&mut self) -> Option<String> {
        let place = self.place(Access::Write, Indices::Pure, |ty| matches!(ty, Type::Int(_)))?;
        Some(format!("{} += {};", place.text, self.random.between(1, 9)))
    }

    fn change(&mut self) -> Option<String> {
        match self.random.below(10) {
            0..2 => self.increment(),
            2..4 => self.update(),
            4..7 => {
                let place = self.place(Access::Write, Indices::Any, Type::is_value)?;
                Some(format!("{} = {};", place.text, self.value(&place.ty, 2)))
            }
            _ => {
                let has_methods = |ty: &Type| {
                    ty.element().is_some() || matches!(ty, Type::Text | Type::Tree | Type::Link)
                };
                let place = self.place(Access::Write, Indices::Pure, has_methods)?;
                self.borrowing(|this| this.method(&place))
            }
        }
    }

    fn update(&mut self) -> Option<String> {
        let is_number = |ty: &Type| matches!(ty, Type::Int(_) | Type::Float(_));
        let place = self.place(Access::Write, Indices::Any, is_number)?;
        let (operator, value) = match place.ty {
            Type::Int(name) => self.integer_operation(name, 2),
            _ => (self.random.pick(&["+", "-", "*"]), self.value(&place.ty, 2)),
        };
        Some(format!("{} {operator}= {value};", place.text))
    }

    fn method(&mut self, place: &Place) -> Option<String> {
        let text = &place.text;
        // A method's arguments may read its receiver, unless finding that took a borrow of its own.
        let access = if text.contains(['[', '*']) { Access::None } else { Access::Read };
        self.restrict(place.root, access);
        let element = match &place.ty {
            Type::Text => return Some(format!("{text}.push({});", self.value(&Type::Char, 1))),
            Type::Tree => return Some(format!("bump_tree(&mut {text});")),
            Type::Link => return Some(format!("bump_link(&mut {text});")),
            Type::Vec(element) if self.random.percent(65) => return self.resize(place, element),
            ty => ty.element()?,
        };
        self.restrict(place.root, Access::None);
        Some(match self.random.below(7) {
            0 => format!("{text}.swap(0, 1);"),
            1 => format!("{text}.reverse();"),
            2 => format!("{text}.fill({});", self.value(element, 1)),
            3 => format!("{text}[1..].reverse();"),
            4 if matches!(element, Type::Int(_)) => format!("{text}.sort();"),
            5 if element.is_copy() => {
                let (source, _) = self.sequence(|it| it == element)?;
                format!("{text}[..2].copy_from_slice(&{}[..2]);", source.text)
            }
            _ => {
                let getter =
                    self.random.pick(&["last_mut()", "first_mut()", "get_mut(1)", "get_mut(2)"]);
                let name = self.declare(element, Storage::Reference, Access::Write);
                format!("if let Some({name}) = {text}.{getter} {}", self.block(2))
            }
        })
    }

    fn resize(&mut self, place: &Place, element: &Type) -> Option<String> {
        let text = &place.text;
        let growth = match self.random.below(10) {
            0..4 => format!("{text}.push({});", self.value(element, 1)),
            4 => format!("{text}.insert(1, {});", self.value(element, 1)),
            5 => format!("{text}.resize(3, {});", self.value(element, 1)),
            6 => format!("{text}.extend({});", self.value(&place.ty, 1)),
            _ => {
                let call =
                    self.random.pick(&["pop()", "remove(0)", "swap_remove(0)", "truncate(2)"]);
                return Some(format!("if {text}.len() > 2 {{\n{text}.{call};\n}}"));
            }
        };
        Some(if self.may_repeat() {
            format!("if {text}.len() < 5 {{\n{growth}\n}}")
        } else {
            growth
        })
    }

    fn unique_reference(&mut self) -> Option<String> {
        let first = self.place(Access::Write, Indices::Any, |_| true)?;
        let condition = self.value(&Type::Bool, 1);
        let second =
            self.random.percent(40).then(|| self.place_of(Access::Write, &first.ty)).flatten();
        Some(self.borrowing(|this| {
            let mut target = this.borrow_unique(&first);
            if let Some(second) = second {
                target = format!(
                    "if {condition} {{ {target} }} else {{ {} }}",
                    this.borrow_unique(&second)
                );
            }
            let name = this.declare(&first.ty, Storage::Reference, Access::Write);
            format!("{{\nlet {name} = {target};\n{}\n}}", this.block(3))
        }))
    }

    fn shared_reference(&mut self) -> Option<String> {
        let place = match self.random.percent(30) {
            true => self.sequence(|_| true)?.0,
            false => self.place(Access::Read, Indices::Any, |_| true)?,
        };
        Some(self.borrowing(|this| {
            let (target, first) = (this.borrow_shared(&place), this.variables.len());
            let name = this.declare(&place.ty, Storage::Reference, Access::Read);
            format!("{{\nlet {name} = &{target};\n{}\n}}", this.block_from(first, 3))
        }))
    }

    /// An operation that may halt, and whose result is not used.
    fn unused_operation(&mut self) -> Option<String> {
        let ty = self.integer_type();
        let operand = self.value(&ty, 1);
        Some(match self.random.below(4) {
            0 => format!("let _unused = 7 {} {operand};", self.random.pick(&["/", "%"])),
            1 => {
                let (sequence, _) = self.sequence(Type::is_copy)?;
                format!(
                    "let _unused = {{ let i = ({operand} & 3) as usize; {}[i] }};",
                    sequence.text
                )
            }
            _ => return None,
        })
    }

    fn swap(&mut self) -> Option<String> {
        let first = self.place(Access::Write, Indices::Any, Type::is_value)?;
        self.borrowing(|this| {
            let left = this.borrow_unique(&first);
            Some(format!(
                "mem::swap({left}, &mut {});",
                this.place_of(Access::Write, &first.ty)?.text
            ))
        })
    }

    /// Moves a value to a new variable, works on it there, and moves it back.
    fn move_out_and_back(&mut self) -> Option<String> {
        let place =
            self.place(Access::Write, Indices::Pure, |ty| ty.is_value() && !ty.is_scalar())?;
        let variable = &self.variables[place.root];
        let value = match place.ty {
            _ if variable.storage == Storage::Owned && variable.name == place.text => {
                place.text.clone()
            }
            Type::Vec(_) => format!("mem::take(&mut {})", place.text),
            _ => return None,
        };
        Some(self.borrowing(|this| {
            this.restrict(place.root, Access::None);
            let name = this.declare(&place.ty, Storage::Owned, Access::Write);
            let work = this.without_exits(|this| this.block(2));
            format!("{{\nlet mut {name} = {value};\n{work}\n{} = {name};\n}}", place.text)
        }))
    }
}
