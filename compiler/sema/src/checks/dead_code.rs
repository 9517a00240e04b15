//! Items that nothing uses.

use super::lint::Report;
use crate::Checked;

pub(super) fn check(_: &Checked, _: &mut Report) {}
