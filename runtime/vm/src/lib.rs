//! The reference Udon interpreter and its externs.
