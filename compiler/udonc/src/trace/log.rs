//! Finds halts in VRChat's or Unity's log.
//!
//! The behaviour logs one of [`STARTS`], and then the VM's exception. With debug logging that has
//! five sections between lines of dashes: the messages of the nested exceptions, the program counter,
//! the stack from its bottom, the heap from address 0, and .NET's own trace. Without it, there is
//! one line of messages joined by arrows.

use encoding_rs::UTF_8;
use indexmap::IndexMap;

use crate::stamp::Stamp;

const STARTS: [&str; 2] = [
    "An exception occurred during Udon execution, this UdonBehaviour will be halted.",
    "Udon VM execution errored, this UdonBehaviour will be halted.",
];
const VM_ERROR: &str = "The VM encountered an error!";
const EXTERN_ERROR: &str = "An exception occurred during EXTERN to '";
const ARROW: &str = " ---> ";
const RULE: &str = "----------------------";

/// What our library logs just before it halts on purpose.
const LAST_WORDS: [&str; 2] = ["panicked at ", "is required, but it is empty"];

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LoggedHalt {
    /// The exception's message, which may be empty.
    pub(super) message: String,
    pub(super) failed_extern: Option<String>,
    /// The last message of a panic since the halt before.
    pub(super) last_words: Option<String>,
    pub(super) pc: Option<u32>,
    pub(super) stack: Vec<u32>,
    /// `None` if the log has no dump of the heap.
    pub(super) first_slot: Option<String>,
}

pub(crate) struct Seen {
    /// Counted from 1.
    pub(crate) first_line: usize,
    pub(crate) times: usize,
}

/// Each different halt once. A log may end within a character, so none is refused for its bytes.
pub(crate) fn halts(log: &[u8]) -> IndexMap<LoggedHalt, Seen> {
    let (text, ..) = UTF_8.decode(log);
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let is_start = |&at: &usize| STARTS.iter().any(|start| lines[at].contains(start));
    let mut starts: Vec<_> = (0..lines.len()).filter(is_start).collect();
    if starts.is_empty() {
        // Someone copied only the exception.
        starts.extend(lines.iter().position(|line| line.contains(VM_ERROR)));
    }
    let mut halts = IndexMap::new();
    let mut unread = 0;
    for (index, &start) in starts.iter().enumerate() {
        let end = starts.get(index + 1).copied().unwrap_or(lines.len());
        let last_words = last_words(&lines[unread..start]);
        let (halt, length) = parse(&lines[start..end]);
        unread = start + length;
        let seen = Seen { first_line: start + 1, times: 0 };
        halts.entry(LoggedHalt { last_words, ..halt }).or_insert(seen).times += 1;
    }
    halts
}

impl LoggedHalt {
    pub(super) fn stamp(&self) -> Option<Stamp> {
        Stamp::parse(self.first_slot.as_ref()?)
    }
}

/// Also gives how many of the lines are the halt's own.
fn parse(lines: &[&str]) -> (LoggedHalt, usize) {
    let mut halt = LoggedHalt::default();
    let head = &lines[..lines.len().min(5)];
    let Some(messages) = head.iter().position(|line| *line == "Exception Message:") else {
        if let Some(at) = head.iter().position(|line| line.contains(ARROW)) {
            let innermost = lines[at].rsplit(ARROW).next().filter(|it| !it.ends_with(VM_ERROR));
            halt.failed_extern = failed_extern(lines[at]);
            halt.message = printable(innermost.or(lines.get(at + 1).copied()).unwrap_or_default());
        }
        return (halt, 1);
    };
    let mut sections = lines[messages + 1..].split(|line| *line == RULE);
    let [text, counter, stack, heap] = [(); 4].map(|()| sections.next().unwrap_or_default());
    let length = messages + 1 + text.len() + counter.len() + stack.len() + heap.len();

    halt.failed_extern = text.iter().find_map(|line| failed_extern(line));
    let noise = [VM_ERROR, EXTERN_ERROR, "Parameter Addresses:", "Program Counter was at"];
    let is_news = |line: &&str| !line.is_empty() && !noise.iter().any(|it| line.starts_with(it));
    let news: Vec<_> = text.iter().copied().filter(is_news).take(3).collect();
    halt.message = printable(&news.join(" "));
    halt.pc =
        counter.iter().find_map(|it| it.strip_prefix("Program Counter was at: ")?.parse().ok());
    let address = |line: &&str| u32::from_str_radix(line.split_once(": 0x")?.1, 16).ok();
    halt.stack = stack.iter().filter_map(address).collect();
    halt.first_slot = heap.iter().find_map(|it| it.strip_prefix("0x00000000:")).map(printable);
    (halt, length)
}

fn failed_extern(line: &str) -> Option<String> {
    Some(printable(line.split_once(EXTERN_ERROR)?.1.split_once('\'')?.0))
}

fn last_words(lines: &[&str]) -> Option<String> {
    let line = lines.iter().rev().find(|line| LAST_WORDS.iter().any(|it| line.contains(it)))?;
    // VRChat puts the time and the level first.
    Some(printable(line.split_once(" -  ").map_or(line, |(_, message)| message)))
}

/// Other players write some of what is in a log, and it must not command a terminal.
fn printable(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}
