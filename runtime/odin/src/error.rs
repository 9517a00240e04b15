//! Why a program could not be read or written.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    /// `None` when the fault is in the file or the program as a whole.
    pub location: Option<Location>,
}

/// Where a file is damaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// A byte offset into the uncompressed Odin stream.
    Odin(usize),
    /// A byte offset into the gzip data.
    Gzip(usize),
    /// A line of the asset, from 1.
    Line(usize),
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error { message: message.into(), location: None }
    }

    pub(crate) fn at(location: Location, message: impl Into<String>) -> Error {
        Error { message: message.into(), location: Some(location) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match self.location {
            Some(Location::Odin(offset)) => write!(f, " (at byte {offset} of the Odin stream)"),
            Some(Location::Gzip(offset)) => write!(f, " (at byte {offset} of the gzip data)"),
            Some(Location::Line(line)) => write!(f, " (at line {line})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
