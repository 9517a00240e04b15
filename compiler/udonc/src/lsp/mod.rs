//! The language server. The answers come from `udonc_ide`; here are the protocol and the files.
//!
//! One thread serves the messages in order, and looks for problems while there are none to serve.

mod capabilities;
mod convert;
mod disk;
mod documents;
mod library;
mod notifications;
mod problems;
mod requests;
mod transport;
mod uri;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::mpsc::RecvTimeoutError;

use indexmap::IndexMap;
use lsp_server::{ErrorCode, Message, Request, Response, ResponseError};
use serde_json::Value;
use udonc_ide::{File, Snapshot};

use self::capabilities::Editor;
use self::documents::Documents;
use self::problems::Problems;
use self::transport::Outbox;

const BUG: &str = "udonc has a bug. The fault is ours, not your program's. Please report the file, \
                   and what the server wrote to its log.";

#[derive(PartialEq, Eq)]
pub(crate) enum Ending {
    Orderly,
    /// The editor left without a `shutdown`.
    Abrupt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    outbox: Outbox,
    phase: Phase,
    editor: Editor,
    documents: Documents,
    /// The latest of each open file, which may be out of date.
    snapshots: IndexMap<File, Rc<Snapshot>>,
    problems: Problems,
}

type Answer<T> = Result<T, ResponseError>;

/// Serves the editor at the other end of the standard streams, until it leaves.
pub(crate) fn serve() -> Ending {
    let inbox = transport::listen();
    let mut server = Server::new(Outbox::new(std::io::stdout()));
    loop {
        let next = match server.problems.next_pause().filter(|_| server.phase == Phase::Serving) {
            Some(pause) => inbox.recv_timeout(pause),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match next {
            Ok(Message::Request(request)) => server.respond(request, Server::answer),
            Ok(Message::Notification(it)) if it.method == "exit" => break,
            Ok(Message::Notification(it)) => {
                server.catching_panics(|server| server.handle_notification(it));
            }
            Ok(Message::Response(_)) => {}
            Err(RecvTimeoutError::Timeout) => server.look_for_problems(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if server.phase == Phase::ShutDown { Ending::Orderly } else { Ending::Abrupt }
}

impl Server {
    fn new(outbox: Outbox) -> Server {
        Server {
            outbox,
            phase: Phase::Starting,
            editor: Editor::default(),
            documents: Documents::default(),
            snapshots: IndexMap::new(),
            problems: Problems::default(),
        }
    }

    fn respond(&mut self, request: Request, answer: fn(&mut Server, &str, Value) -> Answer<Value>) {
        let Request { id, method, params } = request;
        let answered = self.catching_panics(|server| answer(server, &method, params));
        let response_result =
            answered.unwrap_or_else(|| Err(failure(ErrorCode::InternalError, BUG)));
        self.outbox.send(Response { id, response_result });
    }

    /// `None` if `work` panics. A snapshot that it was using may be half changed, so all are dropped.
    fn catching_panics<T>(&mut self, work: impl FnOnce(&mut Server) -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).inspect_err(|_| self.snapshots.clear()).ok()
    }

    /// `None` if the file cannot be read.
    fn snapshot(&mut self, file: &File) -> Option<Rc<Snapshot>> {
        if let Some(known) = self.snapshots.get(file).filter(|it| it.is_current(&self.documents)) {
            return Some(known.clone());
        }
        let snapshot = Rc::new(Snapshot::new(&self.documents, file)?);
        if self.documents.get(file).is_some() {
            self.snapshots.insert(file.clone(), snapshot.clone());
        }
        Some(snapshot)
    }
}

fn failure(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use serde_json::json;

    use super::*;

    #[test]
    fn a_panic_fails_its_request_and_no_other() {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut server = Server::new(Outbox::new(writer));
        let request = |id: i32, method: &str| Request::new(id.into(), method.to_owned(), json!({}));
        server.respond(request(1, "initialize"), Server::answer);
        server.respond(request(2, "textDocument/hover"), |_, _, _| panic!("on purpose"));
        server.respond(request(3, "shutdown"), Server::answer);

        let mut reader = BufReader::new(reader);
        let codes = [(); 3].map(|()| match Message::read(&mut reader).unwrap() {
            Some(Message::Response(it)) => it.response_result.err().map(|error| error.code),
            other => panic!("{other:?}"),
        });
        assert_eq!(codes, [None, Some(ErrorCode::InternalError as i32), None]);
    }
}
