//! Messages on the standard streams.
//!
//! `lsp_server`'s own transport ends at the first message that it cannot parse, such as one with half
//! of an emoji. This one skips it.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver};

use gen_lsp_types::Notification;
use lsp_server::Message;

/// Reads standard input on a thread of its own, so that the server can tell when it is idle.
pub(super) fn listen() -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            match Message::read(&mut input) {
                Ok(Some(message)) => _ = sender.send(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    log(&format!("skipped a message: {:.200}", error.to_string()));
                }
                Ok(None) | Err(_) => break,
            }
        }
    });
    receiver
}

/// Editors keep what a server writes to standard error.
pub(super) fn log(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(super) struct Outbox(Box<dyn Write>);

impl Outbox {
    pub(super) fn new(output: impl Write + 'static) -> Outbox {
        Outbox(Box::new(output))
    }

    /// If the editor has gone, the end of its input stops the server.
    pub(super) fn send(&mut self, message: impl Into<Message>) {
        let _ = message.into().write(&mut self.0);
    }

    pub(super) fn notify<N: Notification>(&mut self, params: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.as_str().to_owned(), params));
    }
}
