//! The formatter's result as an edit.

use std::sync::Arc;

use crate::position::{Edit, Lines};

/// Leaves out the lines at either end that stay the same. A file with a syntax error gets no edit.
pub fn format(text: &Arc<str>) -> Option<Edit> {
    fn shared<'t>(old: impl Iterator<Item = &'t str>, new: impl Iterator<Item = &'t str>) -> usize {
        old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let formatted = udonc_syntax::format(text).filter(|formatted| **formatted != **text)?;
    let start = shared(text.split_inclusive('\n'), formatted.split_inclusive('\n'));
    let (old, new) = (&text[start..], &formatted[start..]);
    let kept = shared(old.split_inclusive('\n').rev(), new.split_inclusive('\n').rev());
    let range = Lines::new(text.clone()).range(start..text.len() - kept);
    Some(Edit { range, text: new[..new.len() - kept].to_owned() })
}
