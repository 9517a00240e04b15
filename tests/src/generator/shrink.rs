//! Makes a failing program small, by simplifying each part for as long as it fails in the same way.

use std::slice;

use super::compare::FaultKind;
use super::markup::simplifications;
use super::{Fault, Oracle, Program};

/// One of a program's texts.
type Part = fn(&mut Program) -> &mut String;

impl Program {
    /// A program with the same kind of fault that is still valid Rust, and its fault.
    pub fn shrink(&self, mut fault: Fault) -> (Program, Fault) {
        let mut program = self.clone();
        loop {
            let before = program.size();
            for part in [|it| &mut it.code, |it| &mut it.definitions] as [Part; 2] {
                program.shrink_part(part, &mut fault);
            }
            if program.size() == before {
                return (program, fault);
            }
        }
    }

    fn size(&self) -> usize {
        self.code.len() + self.definitions.len()
    }

    fn shrink_part(&mut self, part: Part, fault: &mut Fault) {
        let mut number = 0;
        while let Some(texts) = simplifications(part(self), number) {
            let simpler = texts.into_iter().find_map(|text| {
                let mut candidate = self.clone();
                *part(&mut candidate) = text;
                Some((candidate.fails_like(fault)?, candidate))
            });
            match simpler {
                Some(found) => (*fault, *self) = found,
                None => number += 1,
            }
        }
    }

    /// `rustc` is the slowest judge, so it is asked last.
    fn fails_like(&self, fault: &Fault) -> Option<Fault> {
        let expected = || Oracle { cache: None }.run(slice::from_ref(self)).ok()?.pop();
        match self.run(fault.is_optimised) {
            Err(found) => (found.kind == fault.kind && expected().is_some()).then_some(found),
            Ok(_) if fault.kind != FaultKind::Differs => None,
            Ok(run) if fault.is_optimised && self.run(false).ok()?.outcome == run.outcome => None,
            Ok(run) => run.difference(&expected()?),
        }
    }
}
