//! Who sent and saw what, and when. Only the latest entries are kept.

use std::collections::VecDeque;
use std::fmt;
use std::rc::Rc;

use udonc_program::Str;

use super::limits::SECOND;
use super::message::{NetworkCall, Update};
use super::wire;
use crate::{Level, LogEntry};

const MAX_ENTRIES: usize = 60;

/// Something that happened on one client. Messages are put into words only if they are shown.
#[derive(Debug)]
pub(super) enum Note {
    Text(String),
    Logged(LogEntry),
    SentUpdate { object: Str, update: Rc<Update> },
    ReceivedUpdate { object: Str, update: Rc<Update>, from: Str },
    SentCall { object: Str, call: Rc<NetworkCall> },
    ReceivedCall { object: Str, call: Rc<NetworkCall>, from: Str },
}

/// The latest things that happened in an [`Instance`](super::Instance).
#[derive(Default)]
pub struct Timeline {
    entries: VecDeque<Entry>,
    forgotten: usize,
}

struct Entry {
    frame: u64,
    player: Str,
    note: Note,
}

impl Timeline {
    pub(super) fn push(&mut self, frame: u64, player: Str, note: Note) {
        if self.entries.len() == MAX_ENTRIES {
            self.entries.pop_front();
            self.forgotten += 1;
        }
        self.entries.push_back(Entry { frame, player, note });
    }
}

/// One indented line for each entry.
impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.forgotten > 0 {
            writeln!(f, "  ... {} earlier entries", self.forgotten)?;
        }
        let width = self.entries.iter().map(|entry| entry.player.len()).max().unwrap_or(0);
        self.entries.iter().try_for_each(|Entry { frame, player, note }| {
            let seconds = *frame as f64 / SECOND as f64;
            writeln!(f, "  {seconds:6.2}s  {:width$}  {note}", player.to_string())
        })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |call: &NetworkCall| format!("{}({})", call.event, wire::list(&call.arguments));
        match self {
            Note::Text(text) => f.write_str(text),
            Note::Logged(LogEntry { level, text }) => match level {
                Level::Info => write!(f, "logs: {text}"),
                Level::Warning => write!(f, "logs a warning: {text}"),
                Level::Error => write!(f, "logs an error: {text}"),
            },
            Note::SentUpdate { object, update } => {
                write!(f, "sends `{object}`: {}", update.variables)
            }
            Note::ReceivedUpdate { object, update, from } => {
                write!(f, "gets `{object}` from {from}: {}", update.variables)
            }
            Note::SentCall { object, call } => write!(f, "sends `{object}.{}`", show(call)),
            Note::ReceivedCall { object, call, from } => {
                write!(f, "gets `{object}.{}` from {from}", show(call))
            }
        }
    }
}
