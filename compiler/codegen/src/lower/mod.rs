//! Turns the typed tree into IR, one function per set of concrete types.
//!
//! Aggregates become separate values ([`crate::layout`]), and a `&mut` becomes a place that is known
//! here ([`value`]), so that neither reaches the IR. A callee is lowered before its caller where
//! recursion allows, since the call depends on what it changes ([`call`]).

mod access;
mod arguments;
mod arithmetic;
mod behaviour;
mod call;
mod cast;
mod clone;
mod closure;
mod control;
mod expr;
mod fields;
mod generated;
mod globals;
mod host;
mod host_enum;
mod inspector;
mod instance;
mod intrinsic;
mod loan;
mod matching;
mod notice;
mod nullable;
mod pattern;
mod place;
mod remote;
mod sameness;
mod sequence;
mod serialization;
mod signature;
mod slice_intrinsic;
mod storage;
mod value;
mod variable;
mod watch;

use std::rc::Rc;

use indexmap::IndexMap;
use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};
use udonc_ir::{CallGraph, FuncId, GlobalId, Location, LocationId, Module, Terminator, ValueId};
use udonc_sema::typed::{Body, ExprId, ExprKind, LocalId};
use udonc_sema::{Checked, Entry, FieldId, FnId, Generics, HostKind, Ty, TyKind};
use udonc_syntax::{Diagnostic, SmolStr, SourceMap, Span};

pub use self::behaviour::BUILD_SYMBOL;
use self::behaviour::Start;
use self::control::Scope;
pub use self::inspector::{
    InspectorField, InspectorShape, InspectorValue, InspectorVariable, inspector_fields,
};
use self::instance::{Instance, InstanceKey};
use self::loan::Loan;
use self::signature::Callable;
use self::value::Place;
use self::variable::{Join, JoinData, OpenLoop, ReferenceVariable};
use self::watch::Watch;
use crate::Subject;
use crate::builder::{Builder, Diverged, Flow};
use crate::errors::Problem;
use crate::evaluate::Constant;
use crate::exports::Exports;
use crate::layout::{Layout, Layouts};
use crate::limits;
use crate::ownership::{self, Notes};
use crate::rep::Rep;
use crate::usage::{Usages, usages};

/// IR with every copy in place, whose constants and fields have yet to be computed.
pub(crate) struct Lowered {
    pub(crate) module: Module,
    pub(crate) constants: Vec<Constant>,
    pub(crate) start: Start,
    pub(crate) exports: Exports,
    /// The functions that run a task up to its first wait.
    pub(crate) tasks: Vec<FuncId>,
    pub(crate) usages: Usages,
    /// For code that belongs to the file as a whole.
    pub(crate) location: LocationId,
}

pub(crate) fn lower(
    checked: &Checked,
    sources: &SourceMap,
    subject: Subject,
) -> Result<Lowered, Vec<Diagnostic>> {
    let mut program = Program::new(checked, sources);
    let location = program.location(program.blame, checked.behaviour().name.clone(), None);
    // Whatever diverges here has reported why.
    let start = match subject {
        Subject::Test(function) => program.test(function),
        _ => program.behaviour(subject == Subject::BehaviourUnderTest),
    };
    let start = start.unwrap_or_default();
    if !program.errors.is_empty() {
        return Err(program.errors);
    }
    let Program { mut module, notes, layouts, changed, constants, loans, exports, tasks, .. } =
        program;
    let calls = CallGraph::from_roots(&module, module.functions.iter().map(|(id, _)| id));
    let usages = usages(&module, &calls);
    let mut errors: Vec<_> =
        loans.iter().filter_map(|loan| loan.conflict(&module, &usages)).collect();
    // A field has a loan for each of its leaves.
    errors.dedup();
    if !errors.is_empty() {
        return Err(errors);
    }
    let context = ownership::Context { calls: &calls, usages: &usages, layouts: &layouts, changed };
    ownership::place_copies(&mut module, notes, context);
    Ok(Lowered { module, constants, start, exports, tasks, usages, location })
}

/// What the lowering of all functions shares.
struct Program<'a> {
    checked: &'a Checked,
    sources: &'a SourceMap,
    layouts: Layouts<'a>,
    module: Module,
    instances: FxHashMap<InstanceKey, Instance>,
    /// The functions being lowered or inlined, outermost first.
    stack: Vec<Callable>,
    notes: ArenaMap<FuncId, Notes>,
    /// Every kind of array or record that is changed in place somewhere.
    changed: FxHashSet<Rep>,
    fields: FxHashMap<FieldId, Place>,
    globals: IndexMap<SmolStr, GlobalId>,
    global_reps: ArenaMap<GlobalId, Rep>,
    watches: FxHashMap<GlobalId, Vec<Watch>>,
    /// What the library keeps for this behaviour, by type.
    states: FxHashMap<Ty, Place>,
    exports: Exports,
    library_entries: IndexMap<FnId, Entry>,
    tasks: Vec<FuncId>,
    is_test: bool,
    constants: Vec<Constant>,
    loans: Vec<Loan>,
    /// The user's code that led to what is being lowered.
    blame: Span,
    /// What counts towards [`limits::PROGRAM_SIZE`], but for the values of unfinished functions.
    size: usize,
    errors: Vec<Diagnostic>,
}

/// Builds one IR function.
struct Lowerer<'p, 'a> {
    program: &'p mut Program<'a>,
    ir: Builder,
    /// The function's own body, then those being inlined into it.
    frames: Vec<Frame>,
    joins: Vec<JoinData>,
    references: Vec<ReferenceVariable>,
    open_loops: Vec<OpenLoop>,
    loops_started: u32,
    /// Slices with one of these as their length cover their arrays exactly.
    whole_lengths: FxHashSet<ValueId>,
    /// In a library function, the parameter with the place of the user's call.
    caller: Option<ValueId>,
    uses_caller: bool,
    reenters: bool,
    /// Whether its writes to fields count as changes.
    is_watched: bool,
}

/// One body, with the types that it is being lowered for.
struct Frame {
    body: Rc<Body>,
    generics: Generics,
    name: SmolStr,
    in_library: bool,
    inlined_at: Option<LocationId>,
    locals: FxHashMap<LocalId, Place>,
    scopes: Vec<Scope>,
    exit: Join,
}

impl<'a> Program<'a> {
    fn new(checked: &'a Checked, sources: &'a SourceMap) -> Self {
        let (root, _) = sources.iter().find(|(_, file)| !file.is_library).expect("there is a root");
        Program {
            checked,
            sources,
            layouts: Layouts::new(checked),
            module: Module::default(),
            instances: FxHashMap::default(),
            stack: Vec::new(),
            notes: ArenaMap::new(),
            changed: FxHashSet::default(),
            fields: FxHashMap::default(),
            globals: IndexMap::new(),
            global_reps: ArenaMap::new(),
            watches: FxHashMap::default(),
            states: FxHashMap::default(),
            exports: Exports::default(),
            library_entries: IndexMap::new(),
            tasks: Vec::new(),
            is_test: false,
            constants: Vec::new(),
            loans: Vec::new(),
            blame: Span::new(root, 0, 0),
            size: 0,
            errors: Vec::new(),
        }
    }

    /// Reports the first problem. Nothing is lowered after it.
    fn fail(&mut self, problem: Problem) -> Diverged {
        if self.errors.is_empty() {
            self.errors.push(problem.at(self.blame));
        }
        Diverged
    }

    /// Notes that arrays of this kind change in place, and so may those inside them.
    fn note_changed(&mut self, mut rep: &Rep) {
        while let Rep::Array(element) = rep {
            self.changed.insert(rep.clone());
            rep = element;
        }
    }

    /// Whether `ty` is the library's struct or enum of that name.
    fn is_lang(&self, ty: &Ty, name: &str) -> bool {
        matches!(ty.kind(), TyKind::Adt(id, _) if *id == self.checked.lang_adt(name))
    }

    fn host_kind(&self, ty: &Ty) -> Option<HostKind> {
        let TyKind::Host(id) = ty.kind() else { return None };
        Some(self.checked.host_type(*id).kind)
    }

    fn layout(&mut self, ty: &Ty) -> Flow<Rc<Layout>> {
        self.layouts.of(ty).map_err(|error| self.fail(Problem::Layout(error)))
    }

    fn reps(&mut self, ty: &Ty) -> Flow<Vec<Rep>> {
        self.layout(ty)?.reps().map_err(|error| self.fail(Problem::Layout(error)))
    }

    fn location(
        &mut self,
        span: Span,
        function: SmolStr,
        inlined_at: Option<LocationId>,
    ) -> LocationId {
        self.module.intern_location(Location { span, function, inlined_at })
    }
}

impl<'p, 'a> Lowerer<'p, 'a> {
    fn new(program: &'p mut Program<'a>, name: SmolStr, span: Span) -> Self {
        let location = program.location(span, name.clone(), None);
        Lowerer {
            program,
            ir: Builder::new(name, location),
            frames: Vec::new(),
            joins: Vec::new(),
            references: Vec::new(),
            open_loops: Vec::new(),
            loops_started: 0,
            whole_lengths: FxHashSet::default(),
            caller: None,
            uses_caller: false,
            reenters: false,
            is_watched: true,
        }
    }

    /// Counts work towards the program's size. After any error, nothing more is lowered.
    fn grow(&mut self, operations: usize) -> Flow {
        self.program.size += operations;
        if self.program.size + self.ir.function.values.len() > limits::PROGRAM_SIZE {
            self.fail(Problem::ProgramTooLarge);
        }
        if self.program.errors.is_empty() { Ok(()) } else { Err(Diverged) }
    }

    /// Lowers an expression, attributing the instructions and errors to it.
    fn at<T>(
        &mut self,
        id: ExprId,
        lower: impl FnOnce(&mut Self, &ExprKind) -> Flow<T>,
    ) -> Flow<T> {
        self.grow(1)?;
        let frame = self.frames.last().expect("an expression is in a body");
        let (body, outer) = (frame.body.clone(), (self.ir.location, self.program.blame));
        let expr = &body.exprs[id];
        self.ir.location = self.program.location(expr.span, frame.name.clone(), frame.inlined_at);
        if !frame.in_library {
            self.program.blame = expr.span;
        }
        let mut result = crate::with_stack(|| lower(self, &expr.kind));
        if result.is_ok() && *expr.ty.kind() == TyKind::Never {
            result = Err(self.ir.terminate(Terminator::Unreachable));
        }
        (self.ir.location, self.program.blame) = outer;
        result
    }

    /// Attributes what follows, which is in no body, to a place in the source.
    fn attribute_to(&mut self, span: Span) {
        self.ir.location = self.program.location(span, self.ir.function.name.clone(), None);
        self.program.blame = span;
    }

    fn frame(&self) -> &Frame {
        self.frames.last().expect("a body is being lowered")
    }

    fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a body is being lowered")
    }

    fn instantiate(&self, ty: &Ty) -> Ty {
        if ty.is_concrete() {
            return ty.clone();
        }
        self.program.checked.instantiate(ty, &self.frame().generics)
    }

    fn generics(&self, generics: &[Ty]) -> Generics {
        generics.iter().map(|ty| self.instantiate(ty)).collect()
    }

    fn ty(&self, expr: ExprId) -> Ty {
        self.instantiate(&self.frame().body.exprs[expr].ty)
    }

    fn layout(&mut self, ty: &Ty) -> Flow<Rc<Layout>> {
        self.program.layout(ty)
    }

    fn reps(&mut self, ty: &Ty) -> Flow<Vec<Rep>> {
        self.program.reps(ty)
    }

    fn contents(&mut self, ty: &Ty) -> Flow<Rc<Layout>> {
        self.program.layouts.contents(ty).map_err(|error| self.fail(Problem::Layout(error)))
    }

    fn fail(&mut self, problem: Problem) -> Diverged {
        self.program.fail(problem)
    }
}
