//! Keeps `std::test` out of the programs that go to VRChat.

use std::collections::HashSet;

use udonc_ir::{Module, Op};
use udonc_syntax::{Diagnostic, SourceMap};

/// How the name of every extern that only the runner serves begins.
const EXTERN_PREFIX: &str = "UdoncTest";

/// An error at a call of the user's that leads to one of the runner's externs.
pub(crate) fn use_outside_test(module: &Module, sources: &SourceMap) -> Option<Diagnostic> {
    let mut reaching = HashSet::new();
    loop {
        let known = reaching.len();
        for (id, function) in module.functions.iter() {
            for inst in function.blocks.values().flat_map(|block| &block.insts) {
                match inst.op {
                    Op::Extern(callee) if module[callee].signature.starts_with(EXTERN_PREFIX) => {}
                    Op::Call(callee) if reaching.contains(&callee) => {}
                    _ => continue,
                }
                let places =
                    std::iter::successors(Some(inst.location), |&it| module[it].inlined_at);
                if let Some(span) =
                    places.map(|it| module[it].span).find(|it| !sources[it.file].is_library)
                {
                    let error =
                        Diagnostic::error("E0602", span, "`std::test` is used outside a test");
                    return Some(error.with_hint(
                        "only a `#[test]` function, and what only tests call, may use it",
                    ));
                }
                reaching.insert(id);
            }
        }
        if reaching.len() == known {
            return None;
        }
    }
}
