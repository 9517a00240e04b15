//! Lowering of checked .ud into the IR, and emission of Udon from it.
