//! Seeded random programs, rich in the shapes that the passes rewrite. They are made as text.

use super::parse;
use crate::Module;

const FUNCTIONS: usize = 4;
const GLOBALS: [&str; 3] = ["@seen", "@hidden", "@fixed"];
const ARRAYS: [&str; 3] = ["@left", "@right", "@table"];
const COMPARISONS: [&str; 6] = ["eq", "ne", "lt", "le", "gt", "ge"];
const NUMBERS: [i32; 20] =
    [0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 15, 16, 31, 255, -1, -2, i32::MAX, i32::MIN];

pub(super) fn module(seed: u64) -> Module {
    let mut generator =
        Generator { state: seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1, ..Generator::default() };
    let elements = |step: usize| {
        (0..16).map(|index| (index * step % 11).to_string()).collect::<Vec<_>>().join(" ")
    };
    generator.text = format!(
        "shared @seen = 1\nprivate @hidden = 2\nprivate @fixed = 6\nprivate @fuel = 12\n\
         shared @left = {}\nprivate @right = {}\nprivate @table = {}\n",
        elements(3),
        elements(5),
        elements(7),
    );
    (0..FUNCTIONS).for_each(|index| generator.function(index));
    parse::module(&generator.text)
}

#[derive(Default)]
struct Generator {
    state: u64,
    text: String,
    names: usize,
    function: usize,
    /// The current value of each mutable variable. Every join takes them all as parameters.
    variables: Vec<String>,
    /// Other values in scope.
    values: Vec<String>,
    /// Where `continue` and `break` go.
    loops: Vec<[String; 2]>,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state >> 20) as usize % bound
    }

    fn pick<T: ToString>(&mut self, items: &[T]) -> String {
        items[self.below(items.len())].to_string()
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("x{}", self.names)
    }

    fn line(&mut self, line: String) {
        self.text += &line;
        self.text.push('\n');
    }

    fn typed(&mut self, ty: &str, inst: String) -> String {
        let name = self.name();
        self.line(format!("{name}: {ty} = {inst}"));
        name
    }

    fn int(&mut self, inst: String) -> String {
        self.typed("Int32", inst)
    }

    fn to(&self, block: &str) -> String {
        format!("{block}({})", self.variables.join(" "))
    }

    fn start(&mut self, block: &str, extra: &str) {
        self.variables = (0..3).map(|_| self.name()).collect();
        self.line(format!("{block}({} {extra}):", self.variables.join(" ")));
    }

    fn function(&mut self, index: usize) {
        let name = if index == 0 { "main".to_owned() } else { format!("f{index}") };
        let inline = self.pick(&["", "", "always", "never"]);
        self.line(format!("fn {name} -> (Int32) {inline}\nentry(a b):\nlocal: Int32[] = new 16"));
        (self.function, self.values) = (index, vec!["a".into(), "b".into()]);
        self.variables = vec!["a".into(), "b".into(), self.pick(&NUMBERS)];
        self.statements(3);
        let sum = self.int(format!("xor {} {}", self.variables[0], self.variables[1]));
        let sum = self.int(format!("add {sum} {}", self.variables[2]));
        self.line(format!("return {sum}"));
    }

    fn statements(&mut self, depth: usize) {
        let scope = self.values.len();
        (0..=self.below(depth + 2)).for_each(|_| self.statement(depth));
        self.values.truncate(scope);
    }

    fn statement(&mut self, depth: usize) {
        match self.below(if depth == 0 { 8 } else { 15 }) {
            0..=2 => {
                let (variable, value) = (self.below(3), self.expression(3));
                self.variables[variable] = value;
            }
            3 => {
                let (global, value) = (self.pick(&GLOBALS[..2]), self.expression(2));
                self.line(format!("store {global} {value}"));
            }
            4 | 5 => {
                let (value, place) = (self.expression(2), self.element(2));
                self.line(format!("set {place} {value}"));
            }
            6 => self.leave(),
            7 => self.call(),
            8..=10 => self.choose(depth),
            11 => self.swap(),
            _ => self.repeat(depth),
        }
    }

    fn leave(&mut self) {
        let (condition, away, on) = (self.condition(), self.name(), self.name());
        let exits: Vec<_> =
            self.loops.iter().flatten().map(|block| format!("jump {}", self.to(block))).collect();
        let exit =
            if exits.is_empty() { format!("return {}", self.atom()) } else { self.pick(&exits) };
        self.line(format!("branch {condition} {away}() {on}()\n{away}():\n{exit}\n{on}():"));
    }

    /// A call that may recurse takes fuel.
    fn call(&mut self) {
        let callee = 1 + self.below(FUNCTIONS - 1);
        let (args, variable) = ([self.expression(1), self.atom()].join(" "), self.below(3));
        let (join, call) = (self.name(), self.name());
        if callee <= self.function {
            let fuel = self.int("load @fuel".into());
            let (has_fuel, less) =
                (self.typed("Boolean", format!("gt {fuel} 0")), self.int(format!("sub {fuel} 1")));
            self.line(format!(
                "branch {has_fuel} {call}() {}\n{call}():\nstore @fuel {less}",
                self.to(&join)
            ));
        }
        self.variables[variable] = self.int(format!("call f{callee} {args}"));
        if self.below(3) == 0 {
            let (op, other) = (self.pick(&["add", "mul", "sub"]), self.atom());
            let result = self.int(format!("{op} {other} {}", self.variables[variable]));
            self.line(format!("return {result}\n{}():", call + "dead"));
        }
        self.line(format!("jump {}", self.to(&join)));
        self.start(&join, "");
    }

    fn swap(&mut self) {
        let [left, right] =
            ["@left", "@right"].map(|array| self.typed("Int32[]", format!("load {array}")));
        self.line(format!("store @left {right}\nstore @right {left}"));
    }

    fn choose(&mut self, depth: usize) {
        let (join, arms): (_, Vec<_>) =
            (self.name(), (0..2 + self.below(3)).map(|_| self.name()).collect());
        let tested = self.expression(2);
        match (arms.as_slice(), self.below(2)) {
            ([then, otherwise], _) => {
                let condition = self.condition();
                self.line(format!("branch {condition} {then}() {otherwise}()"));
            }
            (_, 0) => {
                let cases: Vec<_> =
                    arms.iter().enumerate().map(|(case, arm)| format!("{case}: {arm}()")).collect();
                self.line(format!("switch {tested} {}", cases.join(" ")));
            }
            _ => {
                for arm in &arms[1..] {
                    let case = self.below(6);
                    let (is_case, next) =
                        (self.typed("Boolean", format!("eq {tested} {case}")), self.name());
                    self.line(format!("branch {is_case} {arm}() {next}()\n{next}():"));
                }
                self.line(format!("jump {}()", arms[0]));
            }
        }
        let before = self.variables.clone();
        for arm in arms {
            self.variables = before.clone();
            self.line(format!("{arm}():"));
            if self.below(3) == 0 {
                let (variable, number) = (self.below(3), self.pick(&NUMBERS));
                self.variables[variable] = number;
            } else {
                self.statements(depth - 1);
            }
            self.line(format!("jump {}", self.to(&join)));
        }
        self.start(&join, "");
    }

    /// A counted loop that tests at its top, or keeps the test's answer for the next round.
    fn repeat(&mut self, depth: usize) {
        let [header, body, latch, exit, counter, flag] = [(); 6].map(|()| self.name());
        let first = if self.below(2) == 0 { "0".into() } else { self.atom() };
        let bound = if self.below(2) == 0 { self.pick(&[3, 9, 16, 40]) } else { self.atom() };
        let (test, step) = match self.below(8) {
            0 => (self.pick(&["gt", "ge"]), self.pick(&[-1, -2])),
            1 => (self.pick(&COMPARISONS), self.atom()),
            _ => (self.pick(&["lt", "lt", "le"]), self.pick(&[1, 1, 1, 3])),
        };
        let entered = self.typed("Boolean", format!("le {first} {bound}"));
        self.line(format!("jump {header}({} {first} {entered})", self.variables.join(" ")));
        self.start(&header, &format!("{counter} {flag}: Boolean"));
        let more = self.typed("Boolean", format!("{test} {counter} {bound}"));
        let next = self.int(format!("add {counter} {step}"));
        let tested = self.pick(&[&more, &more, &flag]);
        self.line(format!("branch {tested} {body}() {}\n{body}():", self.to(&exit)));
        let scope = self.values.len();
        self.loops.push([latch.clone(), exit.clone()]);
        self.values.extend([counter.clone(), counter.clone()]);
        match self.below(6) {
            0 => self.idiom(&counter, &exit),
            1 | 2 => self.statement(0),
            _ => self.statements(depth - 1),
        }
        self.values.truncate(scope);
        self.loops.pop();
        self.line(format!("jump {}", self.to(&latch)));
        self.start(&latch, "");
        self.line(format!("jump {header}({} {next} {more})", self.variables.join(" ")));
        self.start(&exit, "");
        self.values.push(counter);
    }

    /// The body of a search, a fill or a copy.
    fn idiom(&mut self, counter: &str, exit: &str) {
        let (from, to, atom) = (self.array(3), self.array(2), self.atom());
        match self.below(3) {
            0 => {
                let element = self.int(format!("get {from} {counter}"));
                let (found, on) =
                    (self.typed("Boolean", format!("eq {element} {atom}")), self.name());
                self.line(format!("branch {found} {exit}({counter} {element} 1) {on}()\n{on}():"));
            }
            1 => {
                let value = self.pick(&["0", &atom]);
                self.line(format!("set {to} {counter} {value}"));
            }
            _ => {
                let offset = self.pick(&["0", "1", "-1", &atom]);
                let index = self.int(format!("add {counter} {offset}"));
                let element = self.int(format!("get {from} {index}"));
                self.line(format!("set {to} {counter} {element}"));
            }
        }
    }

    fn atom(&mut self) -> String {
        match self.below(5) {
            0 => self.pick(&NUMBERS),
            1 | 2 => self.pick(&self.variables.clone()),
            _ => {
                let recent = self.values[self.values.len().saturating_sub(4)..].to_vec();
                self.pick(&recent)
            }
        }
    }

    fn condition(&mut self) -> String {
        let (test, a, b) = (self.pick(&COMPARISONS), self.expression(1), self.atom());
        let condition = self.typed("Boolean", format!("{test} {a} {b}"));
        let inst = match self.below(10) {
            0 => format!("not {condition}"),
            1 => format!(
                "{} {condition} {}",
                self.pick(&["and", "or", "xor", "eq", "ne"]),
                self.condition()
            ),
            2 => format!(
                "{} {condition} {}",
                self.pick(&["and", "or", "xor", "eq", "ne"]),
                self.pick(&[true, false])
            ),
            _ => return condition,
        };
        self.typed("Boolean", inst)
    }

    fn array(&mut self, choices: usize) -> String {
        let global = self.pick(&ARRAYS[..choices]);
        if self.below(4) == 0 {
            "local".into()
        } else {
            self.typed("Int32[]", format!("load {global}"))
        }
    }

    /// An array and an index, which may have been tested.
    fn element(&mut self, choices: usize) -> String {
        let (array, mut index) = (self.array(choices), self.expression(1));
        match self.below(8) {
            0 => {}
            1 => {
                let (length, [on, halt]) =
                    (self.int(format!("length {array}")), [(); 2].map(|()| self.name()));
                let is_inside = self.typed("Boolean", format!("lt {index} {length}"));
                self.line(format!("branch {is_inside} {on}() {halt}()\n{halt}():\nhalt\n{on}():"));
            }
            2..=4 => index = self.below(3).to_string(),
            _ => index = self.int(format!("and {index} 15")),
        }
        format!("{array} {index}")
    }

    fn expression(&mut self, depth: usize) -> String {
        let inst = match self.below(if depth == 0 { 1 } else { 14 }) {
            0 | 1 => return self.atom(),
            2 => format!("load {}", self.pick(&GLOBALS)),
            3 | 4 => format!("get {}", self.element(3)),
            5 => format!("convert {}", self.condition()),
            6 => format!("convert {}", self.other_width(depth)),
            7 => format!("neg {}", self.expression(depth - 1)),
            8 => format!(
                "{} {} {}",
                self.pick(&["div", "rem"]),
                self.expression(depth - 1),
                self.pick(&["2", "3", "8", "-4", "b"])
            ),
            _ => {
                let op = self
                    .pick(&["add", "add", "add", "sub", "mul", "and", "or", "xor", "shl", "shr"]);
                let right = if self.below(2) == 0 {
                    self.pick(&NUMBERS)
                } else {
                    self.expression(depth - 1)
                };
                format!("{op} {} {right}", self.expression(depth - 1))
            }
        };
        let value = self.int(inst);
        if self.below(3) == 0 {
            self.values.push(value.clone());
        }
        value
    }

    /// A value of another type that fits an `Int32`.
    fn other_width(&mut self, depth: usize) -> String {
        let (ty, value) =
            (self.pick(&["Byte", "UInt32", "Int64", "UInt64"]), self.expression(depth - 1));
        let masked = self.int(format!("and {value} 255"));
        let converted = self.typed(&ty, format!("convert {masked}"));
        if ty == "Byte" {
            return converted;
        }
        let (op, number) = (self.pick(&["add", "sub", "mul", "xor"]), self.pick(&NUMBERS));
        let result = self.typed(&ty, format!("{op} {converted} {number}_{ty}"));
        let result = self.pick(&[
            format!("shr {result} 3"),
            format!("div {result} 4_{ty}"),
            format!("add {result} 1_{ty}"),
        ]);
        let result = self.typed(&ty, result);
        self.typed(&ty, format!("and {result} 65535_{ty}"))
    }
}
