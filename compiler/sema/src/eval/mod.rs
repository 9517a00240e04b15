//! Evaluates the constants that checking depends on: lengths, discriminants and those in patterns.
//!
//! It runs typed trees on plain values, within a budget. It has no `&mut` and no host; the code
//! generator evaluates every other constant, with both.

mod frame;
mod scalar;

use la_arena::Arena;
use rustc_hash::FxHashMap;
use udonc_syntax::ast::{self, ItemKind};
use udonc_syntax::{Diagnostic, Span};

use self::frame::Frame;
use self::scalar::cast;
pub(crate) use self::scalar::order;
use crate::db::{Db, Owner};
use crate::items::{FnId, FnKind};
use crate::solve;
use crate::ty::{Generics, Ty};
use crate::typed::*;

const MAX_STEPS: u32 = 1_000_000;
const MAX_CALL_DEPTH: u32 = 4096;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Scalar(Literal),
    /// A tuple, struct, variant or array.
    Parts(u32, Vec<Value>),
}

/// Why evaluation did not give a value.
pub(crate) enum Stop {
    /// It needs something that is known only at run time, or that this evaluator lacks.
    Unknown,
    Failed(&'static str),
    /// The mistake has been reported.
    Reported,
    Break(Label, Value),
    Continue(Label),
    Return(Value),
}

type Outcome<T = Value> = Result<T, Stop>;

const UNIT: Value = Value::Parts(0, Vec::new());

impl Db {
    /// The value of a constant, or `None` after reporting at `span` why it has none.
    pub(crate) fn evaluate(
        &self,
        constant: FnId,
        generics: &Generics,
        span: Span,
    ) -> Option<Value> {
        let mut steps = 0;
        let outcome = call(self, constant, generics, Vec::new(), &mut steps, 0);
        let reason = match outcome {
            Ok(value) => return Some(value),
            Err(Stop::Reported) => return None,
            Err(Stop::Failed(reason)) => reason,
            Err(_) => "only numbers, strings, constants and simple `const fn`s can be used here",
        };
        let error = Diagnostic::error("E0215", span, "this must be known while types are checked");
        self.report(error.with_label(reason));
        None
    }

    pub(crate) fn evaluate_int(&self, constant: FnId) -> Option<i128> {
        let generics = self.identity(Owner::Fn(constant));
        match self.evaluate(constant, &generics, self[constant].decl.span)? {
            Value::Scalar(Literal::Int(value)) => Some(value),
            _ => None,
        }
    }
}

/// The value of an expression of a body that is still being checked, if it is a constant.
pub(crate) fn evaluate_in_place(
    db: &Db,
    exprs: &Arena<Expr>,
    pats: &Arena<Pat>,
    type_of: &dyn Fn(&Ty) -> Ty,
    expr: ExprId,
) -> Option<Value> {
    let locals = FxHashMap::default();
    Frame { db, exprs, pats, type_of, locals, steps: &mut 0, depth: 0 }.value(expr).ok()
}

fn call(
    db: &Db,
    callee: FnId,
    generics: &Generics,
    args: Vec<Value>,
    steps: &mut u32,
    depth: u32,
) -> Outcome {
    if generics.iter().any(|ty| !ty.is_concrete())
        && matches!(db.function(callee).kind, FnKind::TraitItem)
    {
        return Err(Stop::Unknown);
    }
    let (callee, generics) = solve::resolve(db, callee, generics).ok_or(Stop::Unknown)?;
    let function = db.function(callee);
    let is_runtime = matches!(
        db.item(&db[callee].decl).kind,
        ItemKind::Function(ast::Function { is_const: false, .. })
    );
    match (&function.kind, &args[..]) {
        (FnKind::Intrinsic(name), [Value::Parts(_, items)]) if name == "slice_len" => {
            return Ok(int(items.len() as i128));
        }
        (FnKind::Intrinsic(name), [value]) if name == "cast" || name == "convert" => {
            return cast(db, value, &generics[0], &generics[1]);
        }
        (FnKind::Intrinsic(name), []) if name == "is_same" => {
            return Ok(boolean(generics[0] == generics[1]));
        }
        (FnKind::Host(host), [Value::Scalar(Literal::String(text))])
            if host.signature.contains("get_Length") =>
        {
            return Ok(int(text.encode_utf16().count() as i128));
        }
        (FnKind::Constant, _) => {}
        (FnKind::Defined, _) if function.in_library || !is_runtime => {}
        _ => return Err(Stop::Unknown),
    }
    if depth > MAX_CALL_DEPTH {
        return Err(Stop::Failed("it depends on itself, or recurses too deeply"));
    }
    let checked = db.body(callee).ok_or(Stop::Failed("it depends on itself"))?;
    if !checked.is_sound {
        return Err(Stop::Reported);
    }
    let Body { exprs, pats, params, value, .. } = &*checked.body;
    let type_of = &|ty: &Ty| solve::reveal_if_known(db, &ty.substitute(&generics));
    let mut frame =
        Frame { db, exprs, pats, type_of, locals: FxHashMap::default(), steps, depth: depth + 1 };
    for (&pat, arg) in params.iter().zip(&args) {
        frame.matches(pat, arg)?;
    }
    match frame.value(*value) {
        Err(Stop::Return(value)) => Ok(value),
        outcome => outcome,
    }
}

fn int(value: i128) -> Value {
    Value::Scalar(Literal::Int(value))
}

fn boolean(value: bool) -> Value {
    Value::Scalar(Literal::Bool(value))
}
