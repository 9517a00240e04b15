//! The errors that stop a program.

use std::fmt;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// An exception, or another reason that the VM cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

/// Boxed, so that the interpreter's results stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: FaultKind,
    message: String,
}

/// Each kind without a description is the .NET exception of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The program was refused before any of it ran.
    Load,
    /// VRChat's VM returns its failure code here, without an exception.
    VmResult,
    /// An unaligned jump, a bad extern operand, or too deep a nesting of events.
    UdonVm,
    /// The instruction budget ran out, as VRChat's ten seconds would have.
    TimeLimit,
    HeapTypeMismatch,
    Argument,
    ArgumentNull,
    ArgumentOutOfRange,
    Arithmetic,
    ArrayTypeMismatch,
    DivideByZero,
    Format,
    IndexOutOfRange,
    InvalidCast,
    InvalidOperation,
    KeyNotFound,
    NotSupported,
    NullReference,
    OutOfMemory,
    Overflow,
}

impl FaultKind {
    /// A fault of this kind.
    #[cold]
    pub fn because(self, message: impl Into<String>) -> Fault {
        Fault(Box::new(Details { kind: self, message: message.into() }))
    }
}

/// The name of the exception in VRChat.
impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FaultKind::Load => f.write_str("Load"),
            FaultKind::VmResult => f.write_str("VMResult"),
            FaultKind::UdonVm | FaultKind::TimeLimit => f.write_str("UdonVMException"),
            _ => write!(f, "{self:?}Exception"),
        }
    }
}

impl Fault {
    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    #[cold]
    pub fn unknown_extern(name: &str) -> Fault {
        FaultKind::NotSupported.because(format!("extern `{name}` is unknown or not simulated"))
    }

    #[cold]
    pub(crate) fn index(index: i32, len: usize) -> Fault {
        FaultKind::IndexOutOfRange
            .because(format!("index {index} is out of bounds for length {len}"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind(), self.message())
    }
}

impl std::error::Error for Fault {}

/// A fault, and where the program met it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Halt {
    pub fault: Fault,
    /// The address of the instruction that failed.
    pub pc: u32,
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at {:#010X})", self.fault, self.pc)
    }
}

impl std::error::Error for Halt {}
