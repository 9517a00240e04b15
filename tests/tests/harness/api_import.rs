//! After an import, a call to each of the catalog's externs compiles to that extern.
//!
//! A run tries every 16th, or all of them if `UDONC_EVERY_EXTERN` is set.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};
use udonc::Options;
use udonc_ir::Op;
use udonc_sema::{DeclaredMember, Files, HostApi, MemberRole};
use udonc_syntax::SourceMap;
use udonc_tests::catalog::{self, Catalog};

use crate::folder::Folder;
use crate::support::none_of;

const SAMPLE_STEP: usize = 16;
const CALLS_PER_PROGRAM: usize = 400;

/// The externs that no call compiles to, each with its reason.
const EXCEPTIONS: &str = include_str!("../../api_exceptions.txt");

/// Makes a behaviour, with a way to get a value of any type that the compiler knows nothing of.
const PRELUDE: &str = "on start() {}
extern impl Any { #[signature(\"Test.__Make__T\")] #[writes] fn make<T>() -> T; }
";

/// How the code for one of an array's own externs starts.
const ARRAY_START: &str = "let (i, item) =";

pub(crate) fn trials() -> Vec<Trial> {
    vec![catalog::trial("api_import::every_extern_can_be_called", every_extern)]
}

struct Call {
    name: String,
    code: String,
    /// The extern itself, or the one of a base class that it repeats.
    expected: String,
}

struct Project<'a>(&'a Path);

impl Files for Project<'_> {
    fn read(&mut self, path: &str) -> Option<String> {
        fs::read_to_string(path).ok()
    }

    fn project_root(&self) -> Option<String> {
        Some(self.0.to_string_lossy().into_owned())
    }
}

/// The public declarations: each type's name by its mangled one, and each member by its extern.
struct Declared {
    types: BTreeMap<String, String>,
    members: BTreeMap<String, (String, DeclaredMember)>,
}

fn every_extern(catalog: &Catalog) -> Result<(), Failed> {
    let folder = Folder::new();
    folder.write("udonc.toml", "");
    folder.udonc(0, &["api", "import", &catalog::path().to_string_lossy()]);
    let declared = Declared::of(&HostApi::load(&mut SourceMap::new(), &mut Project(folder.path())));

    let types = catalog.types().iter();
    let externs =
        types.flat_map(|(ty, it)| catalog::externs_of(it).map(move |(name, _)| (ty, name)));
    let step = if env::var_os("UDONC_EVERY_EXTERN").is_some() { 1 } else { SAMPLE_STEP };
    let tried: Vec<_> = externs.step_by(step).collect();
    let (mut calls, mut failures) = (Vec::new(), BTreeMap::new());
    for &(ty, name) in &tried {
        match declared.call(catalog, ty, name) {
            Some(call) => calls.push(call),
            None => _ = failures.insert(name.clone(), "it is not declared".to_owned()),
        }
    }
    for calls in calls.chunks(CALLS_PER_PROGRAM) {
        compile(folder.path(), calls, &mut failures)?;
    }
    println!("{} of {} compile", tried.len() - failures.len(), tried.len());

    let lines = EXCEPTIONS.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let excepted: BTreeSet<_> = lines.collect();
    assert!(excepted.len() * 100 <= catalog.extern_names().len(), "more than 1% are exceptions");
    let surprise =
        |&(_, name): &(_, &String)| match (failures.get(name), excepted.contains(name.as_str())) {
            (Some(cause), false) => Some(format!("{name}: {cause}")),
            (None, true) => Some(format!("{name} is no longer an exception")),
            _ => None,
        };
    none_of(tried.iter().filter_map(surprise))
}

/// Halves the calls until each error belongs to one.
fn compile(
    folder: &Path,
    calls: &[Call],
    failures: &mut BTreeMap<String, String>,
) -> Result<(), Failed> {
    let function =
        |(index, call): (usize, &Call)| format!("pub fn call{index}() {{ {} }}\n", call.code);
    let source = PRELUDE.to_owned() + &calls.iter().enumerate().map(function).collect::<String>();
    let options = Options { optimise: false, ..Options::default() };
    let compilation = udonc::compile(&folder.join("calls.ud"), &source, options)?;
    let Some(built) = compilation.built else {
        if let [call] = calls {
            let error =
                compilation.report.diagnostics.iter().find(|it| it.is_error()).ok_or("no error")?;
            failures.insert(call.name.clone(), format!("`{}`: {}", call.code, error.message));
            return Ok(());
        }
        return calls
            .chunks(calls.len().div_ceil(2))
            .try_for_each(|half| compile(folder, half, failures));
    };
    let mut emitted = BTreeSet::new();
    for function in built.ir.functions.values() {
        for inst in function.blocks.values().flat_map(|block| &block.insts) {
            if let Op::Extern(id) = inst.op {
                emitted.insert((function.name.to_string(), built.ir[id].signature.to_string()));
            }
        }
    }
    // The IR has operations of its own for arrays, which become externs only in the program.
    let is_in_heap = |name: &str| {
        let mut values = built.emitted.program.heap.slots.values().map(|slot| &slot.value);
        values.any(|value| *value == udonc_program::Value::string(name))
    };
    for (index, call) in calls.iter().enumerate() {
        let is_called = emitted.contains(&(format!("call{index}"), call.expected.clone()))
            || call.code.starts_with(ARRAY_START) && is_in_heap(&call.expected);
        if !is_called {
            failures.insert(call.name.clone(), format!("`{}` calls another extern", call.code));
        }
    }
    Ok(())
}

impl Declared {
    fn of(api: &HostApi) -> Declared {
        let mut declared = Declared { types: BTreeMap::new(), members: BTreeMap::new() };
        for ty in api.all_types().into_iter().filter(|ty| ty.is_public) {
            let name = ty.summary.name.to_string();
            for member in api.members(ty.id).into_iter().filter(|member| member.is_public) {
                if let Some(signature) = member.host.as_ref().map(|host| host.signature.clone()) {
                    declared.members.entry(signature).or_insert((name.clone(), member));
                }
            }
            declared.types.insert(ty.summary.udon.mangled(), name);
        }
        assert!(api.take_errors().is_empty(), "the import has mistakes");
        declared
    }

    fn written(&self, mangled: &str) -> Option<String> {
        const THEIRS: &str =
            "Boolean Char String Single Double SByte Int16 Int32 Int64 Byte UInt16 UInt32 UInt64";
        const OURS: &str = "bool char String f32 f64 i8 i16 i32 i64 u8 u16 u32 u64";
        let mut primitives = THEIRS.split(' ').zip(OURS.split(' '));
        let primitive =
            primitives.find(|(theirs, _)| mangled.strip_prefix("System") == Some(theirs));
        let array = || Some(format!("[{}]", self.written(mangled.strip_suffix("Array")?)?));
        primitive
            .map(|(_, ours)| ours.to_owned())
            .or(self.types.get(mangled).cloned())
            .or_else(array)
    }

    /// A call on a value of the type `ty` that the catalog lists the extern under.
    fn call(&self, catalog: &Catalog, ty: &str, name: &str) -> Option<Call> {
        let (member_part, receiver) = (name.split_once('.')?.1, self.written(ty)?);
        let bases = catalog.type_entry(ty)["bases"].as_array()?.iter().filter_map(|it| it.as_str());
        let inherited = bases.map(|base| format!("{base}.{member_part}"));
        let mut names = std::iter::once(name.to_owned()).chain(inherited);
        let Some((expected, (owner, member))) =
            names.find_map(|name| self.members.get_key_value(&name))
        else {
            let code = array_code(&receiver, member_part)?;
            return Some(Call { name: name.to_owned(), code, expected: name.to_owned() });
        };
        Some(Call {
            name: name.to_owned(),
            code: member_code(owner, &receiver, member),
            expected: expected.clone(),
        })
    }
}

fn array_code(array: &str, member: &str) -> Option<String> {
    let element = array.strip_prefix('[')?.strip_suffix(']')?;
    let action = match member.split("__").nth(1)? {
        "ctor" => "std::hint::black_box([item; i]);".to_owned(),
        "Get" => format!("std::hint::black_box((item, Any::make::<{array}>()[i]));"),
        "Set" => format!(
            "let mut all = Any::make::<{array}>(); all[i] = item; std::hint::black_box(all);"
        ),
        _ => return None,
    };
    Some(format!("{ARRAY_START} (Any::make::<i32>(), Any::make::<{element}>()); {action}"))
}

fn member_code(owner: &str, receiver: &str, member: &DeclaredMember) -> String {
    let (mut code, mut args) = (String::new(), Vec::new());
    for (index, (name, ty)) in member.params.iter().enumerate() {
        let held = ty.trim_start_matches("&mut ").trim_start_matches('&');
        let held = match held {
            _ if name == "self" => receiver,
            "str" => "String",
            "Array" => "[i32]",
            other => other,
        };
        code += &format!("let mut a{index} = Any::make::<{held}>(); ");
        args.push(format!("{}a{index}", if ty.starts_with("&mut ") { "&mut " } else { "" }));
    }
    let (name, generics) =
        (&member.name, if member.generics.is_empty() { "" } else { "::<Transform>" });
    let action = match member.role {
        MemberRole::Getter => format!("a0.{name}"),
        MemberRole::Setter => format!("{{ a0.{name} = a1; a0 }}"),
        MemberRole::Function => format!("{owner}::{name}{generics}({})", args.join(", ")),
    };
    // A pure call is dropped unless what it writes is used.
    let written = args.iter().filter_map(|arg| arg.strip_prefix("&mut "));
    let uses: String = written.map(|arg| format!(" std::hint::black_box({arg});")).collect();
    format!("{code}std::hint::black_box({action});{uses}")
}
