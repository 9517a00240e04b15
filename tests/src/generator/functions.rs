//! Functions, closures, calls, and the program that holds them.

use super::markup::{dual, optional, shrinkable};
use super::places::Indices;
use super::scope::{Access, Exits, Generator, Storage, Variable};
use super::types::{Family, Type, list};
use crate::random::Random;

/// The most statements that one call site may cause to run, roughly.
const MAX_CALL_COST: usize = 600;
/// How many calls a recursion makes, at two levels with two calls each.
const RECURSIVE_CALLS: usize = 7;
/// The `calls_left` of a function that is finished, until its first call.
const UNCALLED: usize = usize::MAX;

#[derive(Clone)]
pub(super) struct Function {
    name: String,
    params: Vec<(Type, Passing)>,
    result: Type,
    /// What it may do with each of the behaviour's fields.
    field_access: Vec<Access>,
    /// The depth argument of a recursive function.
    depth: Option<&'static str>,
    /// How many more calls of it may be written.
    calls_left: usize,
    /// About how many statements a call runs. It is 0 while the function is being written.
    cost: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    Value,
    Shared,
    Unique,
}

/// The fields and functions of a program, as markup.
pub(super) fn program(mut random: Random, family: &Family, is_extended: bool) -> String {
    let mut palette: Vec<Type> = (0..2).map(|_| random.pick(&family.scalars)).collect();
    // One program in five is mostly arithmetic.
    for _ in 0..if random.percent(20) { 0 } else { random.between(1, 3) } {
        let aggregate = random.pick(&family.aggregates);
        palette.extend(aggregate.parts().into_iter().filter(|part| !part.is_scalar()).cloned());
        palette.extend([aggregate.clone(), aggregate]);
    }
    let mut generator = Generator::new(random, is_extended, palette);
    let field_count = if is_extended { generator.random.below(4) } else { 0 };
    let fields: String = (0..field_count).map(|_| generator.field()).collect();
    let functions: String =
        (0..generator.random.between(1, 3)).map(|_| generator.function()).collect();
    [fields, functions, generator.main()].concat()
}

impl Generator {
    /// In Rust, a function that gives a `&mut` to a static.
    fn field(&mut self) -> String {
        let ty = self.any_type();
        let (value, name) = (self.literal(&ty), self.declare(&ty, Storage::Field, Access::Write));
        let rust = format!(
            "fn {name}() -> &'static mut {ty} {{\nstatic mut VALUE: Option<{ty}> = None;\n\
             unsafe {{ VALUE.get_or_insert_with(|| {value}) }}\n}}"
        );
        optional(&dual(&rust, &format!("let mut {name}: {ty} = {value};")))
    }

    fn main(&mut self) -> String {
        (self.is_main, self.room, self.exits) = (true, 24, Exits::default());
        let mut body = String::new();
        for _ in 0..self.random.between(3, 4) {
            let ty = self.any_type();
            let value = shrinkable(&self.input(&ty), &ty.simplest());
            body += &optional(&self.bind(&ty, &value));
        }
        body += &self.statements(9);
        for function in self.functions.clone().iter().filter(|it| it.calls_left == UNCALLED) {
            let call = self.call_of(function, 1);
            body += &optional(&self.bind(&function.result, &call));
        }
        format!("fn main() {{\n{body}{}}}\n", self.print_from(0, 85))
    }

    fn signature(&mut self) -> Function {
        let param = |this: &mut Self| {
            let ty = this.any_type();
            let passing = this.random.pick(&[Passing::Value, Passing::Shared, Passing::Unique]);
            match ty.element() {
                Some(element) if passing != Passing::Value && this.random.percent(30) => {
                    (Type::Slice(element.clone().into()), passing)
                }
                _ => (ty, passing),
            }
        };
        let accesses = [(1, Access::None), (1, Access::Read), (4, Access::Write)];
        Function {
            name: self.name("f"),
            params: (0..self.random.below(4)).map(|_| param(self)).collect(),
            result: self.any_type(),
            field_access: (0..self.variables.len())
                .map(|_| self.random.weighted(&accesses))
                .collect(),
            depth: self.random.percent(30).then_some("depth - 1"),
            calls_left: 0,
            cost: 0,
        }
    }

    fn function(&mut self) -> String {
        let mut function = self.signature();
        (self.room, self.cost) = (9, 0);
        self.exits.result = Some(function.result.clone());
        let text = self.borrowing(|this| this.definition(&function));
        let is_recursive = function.depth.is_some();
        function.cost = self.cost * if is_recursive { RECURSIVE_CALLS } else { 1 };
        function.depth = is_recursive.then(|| self.random.pick(&["2", "black_box(2)"]));
        function.calls_left = UNCALLED;
        self.functions.push(function);
        let attribute = if self.random.percent(30) { "#[inline(never)]\n" } else { "" };
        optional(&format!("{attribute}{text}"))
    }

    fn definition(&mut self, function: &Function) -> String {
        let Function { name, result, .. } = function;
        for (field, &access) in function.field_access.iter().enumerate() {
            self.restrict(field, access);
        }
        let first = self.variables.len();
        let mut params: Vec<_> =
            function.params.iter().map(|(ty, passing)| self.parameter(ty, *passing)).collect();
        let mut body = String::new();
        if function.depth.is_some() {
            params.insert(0, "depth: i32".into());
            body += &format!("if depth == 0 {{\nreturn {};\n}}\n", self.result(result));
            self.functions.push(Function { calls_left: 1, ..function.clone() });
            body += &self.statements(2);
            let call = self.call_of(function, 1);
            body += &optional(&self.bind(result, &call));
        }
        body += &self.statements(4);
        body += &self.print_from(first, 40);
        body += &self.result(result);
        self.functions.retain(|other| other.name != *name);
        format!("fn {name}({}) -> {result} {{\n{body}\n}}", list(params))
    }

    fn parameter(&mut self, ty: &Type, passing: Passing) -> String {
        let mut declare = |storage, access| self.declare(ty, storage, access);
        match passing {
            Passing::Value => format!("mut {}: {ty}", declare(Storage::Owned, Access::Write)),
            Passing::Shared => format!("{}: &{ty}", declare(Storage::Reference, Access::Read)),
            Passing::Unique => format!("{}: &mut {ty}", declare(Storage::Reference, Access::Write)),
        }
    }

    /// A value to leave the function with, which may move a variable.
    pub(super) fn result(&mut self, ty: &Type) -> String {
        let is_movable = |it: &&Variable| {
            it.storage == Storage::Owned && it.access == Access::Write && it.ty == *ty
        };
        let names: Vec<_> =
            self.variables.iter().filter(is_movable).map(|it| it.name.clone()).collect();
        match self.random.try_pick(&names) {
            Some(name) if self.random.percent(50) => shrinkable(&name, &ty.simplest()),
            _ => self.value(ty, 2),
        }
    }

    /// A call of some function, with this result if one is given.
    pub(super) fn call(&mut self, result: Option<&Type>, depth: usize) -> Option<String> {
        let fits = |function: &Function| {
            let mut fields = function.field_access.iter().zip(&self.variables);
            let is_affordable = match function.cost {
                0 => self.runs == 1,
                cost => cost * self.runs <= MAX_CALL_COST,
            };
            result.is_none_or(|ty| *ty == function.result)
                && function.calls_left > 0
                && is_affordable
                && fields.all(|(&needed, field)| needed <= field.access)
        };
        let options: Vec<_> =
            (0..self.functions.len()).filter(|&it| fits(&self.functions[it])).collect();
        let chosen = &mut self.functions[self.random.try_pick(&options)?];
        chosen.calls_left -= 1;
        let function = chosen.clone();
        Some(self.call_of(&function, depth))
    }

    fn call_of(&mut self, function: &Function, depth: usize) -> String {
        self.cost += function.cost * self.runs;
        let mut arguments: Vec<String> = function.depth.iter().map(|it| it.to_string()).collect();
        self.borrowing(|this| {
            for (ty, passing) in &function.params {
                arguments.push(this.argument(ty, *passing, &function.field_access, depth));
            }
        });
        format!("{}({})", function.name, list(arguments))
    }

    fn argument(
        &mut self,
        ty: &Type,
        passing: Passing,
        field_access: &[Access],
        depth: usize,
    ) -> String {
        let fits = |other: &Type| match ty {
            Type::Slice(element) => other.element() == Some(element),
            _ => other == ty,
        };
        let access = match passing {
            Passing::Value => return self.value(ty, depth),
            Passing::Shared => Access::Read,
            Passing::Unique => Access::Write,
        };
        let place = self.borrowing(|this| {
            // No field may be reached both through a `&mut` and by its name.
            let used = field_access.iter().enumerate().filter(|(_, it)| **it != Access::None);
            used.for_each(|(field, _)| this.restrict(field, Access::Read));
            this.place(access, Indices::Any, fits)
        });
        let owned = match ty {
            Type::Slice(element) => Type::Vec(element.clone()),
            _ => ty.clone(),
        };
        match (place, access) {
            (Some(place), Access::Write) => self.borrow_unique(&place),
            (Some(place), _) => format!("&{}", self.borrow_shared(&place)),
            (None, Access::Write) => format!("&mut {}", self.input(&owned)),
            (None, _) => format!("&{}", self.input(&owned)),
        }
    }

    /// A closure that reads some variables and changes others, called among other statements.
    pub(super) fn closure(&mut self) -> Option<String> {
        if self.runs > 9 {
            return None;
        }
        if self.random.percent(25) {
            return Some(format!("repeat(2, || {});", self.in_closure(|this| this.block(2))));
        }
        let accesses = [Access::None, Access::Read, Access::Write];
        let captures: Vec<_> =
            self.variables.iter().map(|it| it.access.min(self.random.pick(&accesses))).collect();
        let (name, param, result) = (self.name("c"), self.any_type(), self.any_type());
        let definition = self.in_closure(|this| {
            captures
                .iter()
                .enumerate()
                .for_each(|(variable, &access)| this.restrict(variable, access));
            // A `move` closure gets a variable of its own, which lasts from call to call.
            let (state, keyword) = match this.random.percent(30).then(|| this.value(&result, 0)) {
                Some(value) => {
                    this.restrict_all(Access::None);
                    let name = this.declare(&result, Storage::Captured, Access::Write);
                    (format!("let mut {name} = {value};\n"), "move ")
                }
                None => (String::new(), ""),
            };
            let param = this.parameter(&param, Passing::Value);
            let body = format!("{}{}", this.statements(2), this.value(&result, 1));
            format!("{state}let mut {name} = {keyword}|{param}| -> {result} {{\n{body}\n}};\n")
        });
        Some(self.borrowing(|this| {
            for (variable, access) in captures.iter().enumerate() {
                this.restrict(variable, access.left_to_others());
            }
            let (first, mut uses) = (this.variables.len(), String::new());
            for _ in 0..2 {
                let call = format!("{name}({})", this.value(&param, 1));
                uses += &optional(&this.bind(&result, &call));
                uses += &this.statements(1);
            }
            format!("{{\n{definition}{uses}{}}}", this.print_from(first, 85))
        }))
    }
}
