//! Programs of any length, made of passages such as a game has.

const PRELUDE: &str = "pub let seed = 7;
let mut score = 0;
let mut history: Vec<i32> = Vec::new();

#[derive(Clone, Copy, PartialEq)]
enum Mood { Calm, Wary(i32), Angry { at: i32, since: i32 } }

struct Unit { health: i32, position: Vector3, mood: Mood }

fn lookup(key: i32) -> Option<i32> {
    if key % 3 == 0 { None } else { Some(key / 3 + score) }
}
";

/// Each changes `x`. A `#` stands for the passage's number, so that no two are alike.
const PASSAGES: [&str; 4] = [
    "    let mut sum = #;
    for i in 0..x % 50 {
        if (i + #) % 3 == 0 {
            sum += i * x;
        } else {
            sum ^= i << 2;
        }
    }
    score += sum & 255;
    x = sum % 1000 + score;
",
    "    let mood = if x > # { Mood::Wary(x) } else if x < 0 { Mood::Calm } else { Mood::Angry { at: x, since: # } };
    let mut unit = Unit { health: x + #, position: Vector3::new(x as f32, 0.0, #.0), mood };
    match unit.mood {
        Mood::Calm => unit.health += 1,
        Mood::Wary(level) if level > score => unit.position *= 0.5,
        Mood::Wary(level) => unit.health -= level,
        Mood::Angry { at, since } => unit.health = at - since,
    }
    let is_near = unit.position.magnitude < 10.0;
    x = if is_near { unit.health } else { unit.health / 2 };
",
    "    history.push(x + #);
    let mut index = history.len();
    while index > 1 && history[index - 2] > history[index - 1] {
        history.swap(index - 2, index - 1);
        index -= 1;
    }
    if history.len() > 20 {
        history.clear();
    }
    x += index as i32;
",
    "    let bonus = match lookup(x + #) {
        Some(found) => found.min(#),
        None => score,
    };
    let large = history.iter().filter(|it| **it > bonus).count();
    if large > 3 {
        println!(\"round #: {large} over {bonus}\");
        score -= 1;
    }
    x = x * 31 + bonus;
",
];

const FUNCTIONS_PER_EVENT: usize = 10;

/// A function for each passage, and a `pub fn` for each ten of those.
pub fn many_functions(lines: usize) -> String {
    extended(PRELUDE.to_owned(), lines, |n| {
        let mut text = format!("fn step_{n}(mut x: i32) -> i32 {{\n{}    x\n}}\n", passage(n));
        if (n + 1) % FUNCTIONS_PER_EVENT == 0 {
            let steps = n + 1 - FUNCTIONS_PER_EVENT..=n;
            let calls = steps.fold("seed".to_owned(), |inner, n| format!("step_{n}({inner})"));
            text += &format!("pub fn event_{n}() {{ score += {calls}; }}\n");
        }
        text
    })
}

pub fn one_function(lines: usize) -> String {
    let start = format!("{PRELUDE}on start() {{\n    let mut x = seed;\n");
    extended(start, lines, passage) + "    println!(\"{x}\");\n}\n"
}

fn passage(n: usize) -> String {
    PASSAGES[n % PASSAGES.len()].replace('#', &n.to_string())
}

/// Adds parts, in whole events' worth, until the text has so many lines.
fn extended(mut text: String, lines: usize, part: impl Fn(usize) -> String) -> String {
    let mut parts = (0..).map(part);
    while text.lines().count() < lines {
        text.extend(parts.by_ref().take(FUNCTIONS_PER_EVENT));
    }
    text
}
