//! Arrays that a test has read from a behaviour's variables.
//!
//! It is given copies, and may write to them in place. A loan lasts while the test does nothing but
//! reach other variables. Then what has changed is stored back.

use udonc_program::{Array, Value};

use super::handles::Copies;

#[derive(Default)]
pub(super) struct Loans(Vec<Loan>);

struct Loan {
    /// The behaviour and the variable's name.
    place: Vec<Value>,
    value: Value,
    /// Each array in the value, as it was given and as it is.
    arrays: Vec<(Array, Array)>,
}

impl Loans {
    /// `copies` has the arrays in `value`.
    pub(super) fn lend(&mut self, place: &[Value], value: &Value, copies: Copies) {
        self.0.push(Loan {
            place: place.to_vec(),
            value: value.clone(),
            arrays: copies.snapshots(),
        });
    }

    /// Ends the loans of the variable that `reached` starts with, or all if it is `None`. Gives the
    /// behaviour, the name and the value for each that has changed.
    pub(super) fn collect(&mut self, reached: Option<&[Value]>) -> Vec<Vec<Value>> {
        let is_due = |loan: &mut Loan| reached.is_none_or(|it| it.starts_with(&loan.place));
        let changed = self.0.extract_if(.., is_due).filter(Loan::has_changed);
        changed.map(|loan| [loan.place, vec![loan.value]].concat()).collect()
    }
}

impl Loan {
    fn has_changed(&self) -> bool {
        self.arrays.iter().any(|(given, now)| !given.iter().eq(now.iter()))
    }
}
