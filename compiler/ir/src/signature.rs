//! The Udon extern behind each operation, for folding, the interpreter and the back end alike.

use udonc_program::Type;

use crate::{BinaryOp, Comparison, Function, Inst, Module, Op};

/// Most signatures are shorter, so that writing one allocates once.
const USUAL_LENGTH: usize = 96;

impl Module {
    /// The signature of the one extern that does `inst`, given its arguments and then its result.
    /// An [`Op::Extern`] gives its own.
    pub fn signature(&self, function: &Function, inst: &Inst) -> Option<String> {
        if let Op::Extern(id) = inst.op {
            return Some(self[id].signature.to_string());
        }
        let args: Vec<_> = inst.args.iter().map(|&arg| function.ty(arg)).collect();
        inst.op.signature(&args, inst.results.first().map(|&result| function.ty(result)))
    }
}

impl Op {
    /// The signature of the extern that does this operation on these types. There is none for
    /// what only moves values, nor for a `Concat` of fewer than two strings or more than four.
    pub fn signature(self, args: &[&Type], result: Option<&Type>) -> Option<String> {
        let first = args.first()?.mangled();
        let returns = result.map_or_else(|| "SystemVoid".to_owned(), Type::mangled);
        let method = |owner: &str, name: &str, params: &[&Type]| {
            let mut signature = String::with_capacity(USUAL_LENGTH);
            signature.extend([owner, ".__", name, "_"]);
            for param in params {
                signature.push('_');
                param.push_mangled(&mut signature);
            }
            signature + "__" + &returns
        };
        Some(match self {
            Op::Neg => method(&first, "op_UnaryMinus", args),
            Op::Not => method(&first, "op_UnaryNegation", args),
            Op::Binary(op) => method(&first, op.method(), args),
            Op::Compare(comparison) => method(&first, comparison.method(), args),
            Op::Convert => {
                method("SystemConvert", &format!("To{}", returns.strip_prefix("System")?), args)
            }
            Op::Concat if (2..=4).contains(&args.len()) => {
                method("SystemString", "Concat", &vec![&Type::String; args.len()])
            }
            Op::ArrayNew => method(&returns, "ctor", args),
            Op::ArrayLength => "SystemArray.__get_Length__SystemInt32".to_owned(),
            Op::ArrayGet(_) => {
                format!("{first}.__Get__SystemInt32__{}", args[0].element()?.mangled())
            }
            Op::ArraySet(_) => method(&first, "Set", &[&Type::Int32, args[0].element()?]),
            Op::ArrayCopy => "SystemArray.__Copy__SystemArray_SystemInt32_SystemArray_SystemInt32_\
                SystemInt32__SystemVoid"
                .to_owned(),
            Op::ArrayClone => "SystemArray.__Clone__SystemObject".to_owned(),
            _ => return None,
        })
    }
}

impl BinaryOp {
    fn method(self) -> &'static str {
        match self {
            BinaryOp::Add => "op_Addition",
            BinaryOp::Sub => "op_Subtraction",
            BinaryOp::Mul => "op_Multiplication",
            BinaryOp::Div => "op_Division",
            BinaryOp::Rem => "op_Remainder",
            BinaryOp::And => "op_LogicalAnd",
            BinaryOp::Or => "op_LogicalOr",
            BinaryOp::Xor => "op_LogicalXor",
            BinaryOp::Shl => "op_LeftShift",
            BinaryOp::Shr => "op_RightShift",
        }
    }
}

impl Comparison {
    fn method(self) -> &'static str {
        match self {
            Comparison::Eq => "op_Equality",
            Comparison::Ne => "op_Inequality",
            Comparison::Lt => "op_LessThan",
            Comparison::Le => "op_LessThanOrEqual",
            Comparison::Gt => "op_GreaterThan",
            Comparison::Ge => "op_GreaterThanOrEqual",
        }
    }
}
