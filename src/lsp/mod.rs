//! `couplet lsp`, the language server. Like the prompt, it uses only what `lib.rs` exports.

mod diagnostics;
mod documents;
mod editing;
mod navigation;
mod positions;
mod typing;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use ls_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as _,
};
use ls_types::request::{
    Completion, DocumentHighlightRequest, DocumentSymbolRequest, Formatting, GotoDefinition, HoverRequest,
    PrepareRenameRequest, References, RegisterCapability, Rename, Request as _, SemanticTokensFullRequest, Shutdown,
    SignatureHelpRequest, WorkspaceSymbolRequest,
};
use ls_types::{InitializeParams, Uri, WorkspaceFolder};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::json;

use crate::{Error, Interpreter};
use documents::Documents;

type Result<T> = std::result::Result<T, Error>;

struct Server<'a> {
    interpreter: &'a mut Interpreter,
    connection: Connection,
    documents: Documents,
    /// The folders of the workspace.
    roots: Vec<PathBuf>,
    /// The documents whose diagnostics are out of date, most urgent last.
    stale: Vec<Uri>,
}

/// Serves an editor on standard input and output, and returns the exit status.
pub fn serve(interpreter: &mut Interpreter) -> Result<u8> {
    let (connection, threads) = Connection::stdio();
    let documents = Documents::default();
    interpreter.read_from(documents.clone());
    let mut server = Server { interpreter, connection, documents, roots: Vec::new(), stale: Vec::new() };
    server.initialize()?;
    let was_shut_down = server.run()?;
    drop(server);
    threads.join().map_err(broken)?;
    Ok(u8::from(!was_shut_down))
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the connection to the editor is broken: {cause}"))
        .advise("an editor starts `couplet lsp`, and speaks the Language Server Protocol with it")
}

fn capabilities() -> serde_json::Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": ["."] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [":", ")"] },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": typing::COLOURS, "tokenModifiers": [] }, "full": true },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

fn folder_of(folder: &WorkspaceFolder) -> PathBuf {
    documents::path_of(&folder.uri)
}

impl Server<'_> {
    fn initialize(&mut self) -> Result<()> {
        let (id, parameters) = self.connection.initialize_start().map_err(broken)?;
        let parameters: InitializeParams = serde_json::from_value(parameters).map_err(broken)?;
        #[allow(deprecated, reason = "some editors send only the one root")]
        let only_root = parameters.root_uri.iter().map(documents::path_of);
        self.roots = parameters.workspace_folders.iter().flatten().map(folder_of).chain(only_root).collect();
        self.roots.dedup();
        let about = json!({ "name": "couplet", "version": env!("CARGO_PKG_VERSION") });
        let answer = json!({ "capabilities": capabilities(), "serverInfo": about });
        self.connection.initialize_finish(id, answer).map_err(broken)?;
        let watching = parameters.capabilities.workspace.and_then(|workspace| workspace.did_change_watched_files);
        if watching.is_some_and(|watching| watching.dynamic_registration == Some(true)) {
            self.watch_libraries()?;
        }
        Ok(())
    }

    /// A library can change on the disk while a file that uses it is open.
    fn watch_libraries(&self) -> Result<()> {
        let options = json!({ "watchers": [{ "globPattern": "**/*.cpl" }] });
        let watch = json!({ "id": "watch", "method": DidChangeWatchedFiles::METHOD, "registerOptions": options });
        self.send(Request::new(0.into(), RegisterCapability::METHOD.to_owned(), json!({ "registrations": [watch] })))
    }

    fn send(&self, message: impl Into<Message>) -> Result<()> {
        self.connection.sender.send(message.into()).map_err(broken)
    }

    /// Returns whether the editor asked for a shutdown before it left.
    fn run(&mut self) -> Result<bool> {
        let mut is_shut_down = false;
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if is_shut_down => {
                    let refusal = "the server is shut down".to_owned();
                    self.send(Response::new_err(request.id, ErrorCode::InvalidRequest as i32, refusal))?;
                }
                Message::Request(request) => {
                    is_shut_down = request.method == Shutdown::METHOD;
                    let response = self.answer(request);
                    self.send(response)?;
                }
                Message::Notification(notification) if notification.method == Exit::METHOD => break,
                Message::Notification(notification) => self.take_note(notification)?,
                Message::Response(_) => {}
            }
        }
        Ok(is_shut_down)
    }

    /// Diagnostics wait until the editor is silent, so that those of an old text are never computed.
    fn next_message(&mut self) -> Result<Option<Message>> {
        while !self.stale.is_empty() {
            if let Ok(message) = self.connection.receiver.try_recv() {
                return Ok(Some(message));
            }
            if let Some(uri) = self.stale.pop() {
                self.publish_diagnostics(uri)?;
            }
        }
        Ok(self.connection.receiver.recv().ok())
    }

    fn answer(&mut self, request: Request) -> Response {
        match request.method.as_str() {
            Shutdown::METHOD => Response::new_ok(request.id, ()),
            HoverRequest::METHOD => self.respond::<HoverRequest>(request, Self::hover),
            GotoDefinition::METHOD => self.respond::<GotoDefinition>(request, Self::definition),
            References::METHOD => self.respond::<References>(request, Self::references),
            DocumentHighlightRequest::METHOD => self.respond::<DocumentHighlightRequest>(request, Self::highlights),
            DocumentSymbolRequest::METHOD => self.respond::<DocumentSymbolRequest>(request, Self::outline),
            WorkspaceSymbolRequest::METHOD => self.respond::<WorkspaceSymbolRequest>(request, Self::search),
            Completion::METHOD => self.respond::<Completion>(request, Self::completion),
            SignatureHelpRequest::METHOD => self.respond::<SignatureHelpRequest>(request, Self::signature_help),
            SemanticTokensFullRequest::METHOD => self.respond::<SemanticTokensFullRequest>(request, Self::colours),
            PrepareRenameRequest::METHOD => self.respond::<PrepareRenameRequest>(request, Self::prepare_rename),
            Rename::METHOD => self.respond::<Rename>(request, Self::rename),
            Formatting::METHOD => self.respond::<Formatting>(request, Self::format),
            method => {
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("{method} is not served"))
            }
        }
    }

    fn respond<R: ls_types::request::Request>(
        &mut self,
        Request { id, params, .. }: Request,
        handle: fn(&mut Self, R::Params) -> Result<R::Result>,
    ) -> Response {
        let parameters = match serde_json::from_value(params) {
            Ok(parameters) => parameters,
            Err(error) => return Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        };
        match catch_unwind(AssertUnwindSafe(|| handle(self, parameters))) {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err(error)) => {
                Response::new_err(id, ErrorCode::RequestFailed as i32, diagnostics::wording(&error.diagnostic(), "; "))
            }
            Err(_) => Response::new_err(id, ErrorCode::InternalError as i32, "this is a fault in Couplet".to_owned()),
        }
    }

    /// The protocol has no answer for a notification that is unknown or malformed.
    fn take_note(&mut self, Notification { method, params }: Notification) -> Result<()> {
        fn read<N: ls_types::notification::Notification>(parameters: serde_json::Value) -> Option<N::Params> {
            serde_json::from_value(parameters).ok()
        }
        let changed = match method.as_str() {
            DidOpenTextDocument::METHOD => read::<DidOpenTextDocument>(params).map(|note| self.documents.open(note)),
            DidChangeTextDocument::METHOD => {
                read::<DidChangeTextDocument>(params).map(|note| self.documents.change(note))
            }
            DidCloseTextDocument::METHOD => read::<DidCloseTextDocument>(params).map(|note| self.documents.close(note)),
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => None,
            DidChangeWorkspaceFolders::METHOD => {
                if let Some(note) = read::<DidChangeWorkspaceFolders>(params) {
                    self.roots.retain(|root| note.event.removed.iter().all(|folder| folder_of(folder) != *root));
                    self.roots.extend(note.event.added.iter().map(folder_of));
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        // Any other document may use this one as a library.
        let waiting = std::mem::take(&mut self.stale).into_iter().filter(|uri| !self.documents.is_open(uri));
        self.stale = waiting.chain(self.documents.uris()).filter(|uri| Some(uri) != changed.as_ref()).collect();
        self.stale.extend(changed);
        Ok(())
    }
}
