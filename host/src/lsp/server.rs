//! Talks to the editor, and decides when to check.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use gen_lsp_types::{
    CodeActionParams, CompletionItem, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams,
    PublishDiagnosticsParams, TextDocumentContentChangeEvent, TextDocumentPositionParams,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};
use tokio::sync::mpsc::{self, UnboundedReceiver};

use super::actions::Actions;
use super::client::Client;
use super::workspace::{Diagnostics, Workspace};
use super::{completion, hover};
use crate::check::Checker;
use crate::error::{Context, Exit, Help, Result};
use crate::scenario::has_extension;

/// How long the editor must be silent before a full pass starts.
const PAUSE: Duration = Duration::from_millis(500);

const WATCHED_FILES: &str = "workspace/didChangeWatchedFiles";

/// Serves one editor on standard input and output, until it says `exit` or goes away.
pub(crate) async fn serve(checker: Arc<Checker>) -> Result<Exit> {
    const NEXT_STEP: &str = "an editor starts `a0kit lsp`; in a terminal, use `a0kit check`";
    let failed = || "cannot talk to the editor";
    let (connection, threads) = Connection::stdio();
    let greeted = tokio::task::spawn_blocking(move || {
        let (id, params) = connection.initialize_start()?;
        connection.initialize_finish(id, greeting()).map(|()| (connection, Client::new(&params)))
    });
    let (connection, client) =
        greeted.await.or_no_verdict(failed)?.or_usage(failed).help(NEXT_STEP)?;

    let (post, inbox) = mpsc::unbounded_channel();
    let messages = connection.receiver.clone();
    let forward = move || messages.into_iter().all(|message| post.send(message).is_ok());
    thread::Builder::new().spawn(forward).or_no_verdict(failed)?;
    let workspace = Workspace::new(checker, client.folders.clone());
    let server =
        Server { connection, client, workspace, shown: Diagnostics::new(), is_shut_down: false };
    let exit = server.run(inbox).await;
    threads.join().or_usage(failed).and(Ok(exit))
}

fn greeting() -> Value {
    json!({
        "serverInfo": { "name": "a0kit", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            // The editor sends the whole text at each change.
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "hoverProvider": true,
            "completionProvider": {},
            "codeActionProvider": { "codeActionKinds": ["quickfix", "source.fixAll"] },
        },
    })
}

struct Server {
    connection: Connection,
    client: Client,
    workspace: Workspace,
    /// What the editor was last told.
    shown: Diagnostics,
    is_shut_down: bool,
}

impl Server {
    /// All waiting messages are taken before a check starts, and its findings are shown only if no
    /// edit has come since. So keys that come fast cost one check, and show nothing stale.
    async fn run(mut self, mut inbox: UnboundedReceiver<Message>) -> Exit {
        self.watch_files();
        loop {
            if inbox.is_empty() && !self.is_shut_down {
                self.workspace.update().await;
                if inbox.is_empty() {
                    self.publish();
                }
            }
            let is_due = self.workspace.has_due() && !self.is_shut_down;
            let full_pass = async {
                tokio::time::sleep(PAUSE).await;
                self.workspace.check_due().await;
            };
            let message = tokio::select! {
                message = inbox.recv() => message,
                () = full_pass, if is_due => continue,
            };
            match message {
                Some(Message::Request(request)) => self.answer(request).await,
                Some(Message::Notification(it)) if it.method != "exit" => {
                    if let Err(error) = self.note(&it.method, it.params) {
                        tracing::warn!(%error, "the editor sent a wrong `{}`", it.method);
                    }
                }
                Some(Message::Response(_)) => {}
                _ => return if self.is_shut_down { Exit::Pass } else { Exit::Fail },
            }
        }
    }

    /// If the editor has gone, the inbox closes too.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    /// Any file can change a finding, and Git or a build may write it.
    fn watch_files(&self) {
        if self.client.watches_files {
            let options = json!({ "watchers": [{ "globPattern": "**/*" }] });
            let watch =
                json!({ "id": "files", "method": WATCHED_FILES, "registerOptions": options });
            let params = json!({ "registrations": [watch] });
            self.send(Request::new(0.into(), "client/registerCapability".into(), params));
        }
    }

    fn note(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        let workspace = &mut self.workspace;
        match method {
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document: it } = from_value(params)?;
                workspace.touch(&it.uri);
                workspace.documents.open(it.uri, it.version, it.text);
            }
            "textDocument/didChange" => {
                use TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
                let DidChangeTextDocumentParams { text_document, mut content_changes } =
                    from_value(params)?;
                if let Some(Whole(change)) = content_changes.pop() {
                    let uri = &text_document.text_document_identifier.uri;
                    workspace.documents.change(uri, text_document.version, change.text);
                }
            }
            "textDocument/didSave" => {
                let DidSaveTextDocumentParams { text_document, .. } = from_value(params)?;
                workspace.touch(&text_document.uri);
                workspace.documents.save(&text_document.uri);
            }
            "textDocument/didClose" => {
                let DidCloseTextDocumentParams { text_document } = from_value(params)?;
                workspace.touch(&text_document.uri);
                workspace.documents.close(&text_document.uri);
            }
            WATCHED_FILES => {
                let DidChangeWatchedFilesParams { changes } = from_value(params)?;
                changes.iter().for_each(|change| workspace.touch(&change.uri));
            }
            _ => {}
        }
        Ok(())
    }

    async fn answer(&mut self, Request { id, method, params }: Request) {
        let answer = match method.as_str() {
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "it is shut down".into())),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => match self.look_up(&method, params).await {
                Ok(Some(result)) => Ok(result),
                Ok(None) => Err((ErrorCode::MethodNotFound, format!("a0kit has no `{method}`"))),
                Err(error) => Err((ErrorCode::InvalidParams, error.to_string())),
            },
        };
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// None for a method that the server lacks.
    async fn look_up(&mut self, method: &str, params: Value) -> serde_json::Result<Option<Value>> {
        self.workspace.update().await;
        let Self { workspace, client, .. } = &*self;
        Ok(Some(match method {
            "textDocument/hover" => {
                let TextDocumentPositionParams { text_document, position } = from_value(params)?;
                let document = workspace.documents.get(&text_document.uri);
                json!(document.and_then(|it| hover::manuals(workspace, it, position)))
            }
            "textDocument/codeAction" => {
                let request: CodeActionParams = from_value(params)?;
                let document = workspace.documents.get(&request.text_document.uri);
                json!(document.map(|it| Actions { workspace, client }.at(it, &request)))
            }
            "textDocument/completion" => json!(self.complete(&from_value(params)?)),
            _ => return Ok(None),
        }))
    }

    fn complete(&self, at: &TextDocumentPositionParams) -> Option<Vec<CompletionItem>> {
        let document = self.workspace.documents.get(&at.text_document.uri)?;
        let steps = self.workspace.plugin_of(document)?.steps.as_ref();
        let steps = steps.filter(|_| has_extension(document.uri.path(), &["feature"]))?;
        completion::complete(steps, &document.text, at.position, self.client.has_snippets)
    }

    fn publish(&mut self) {
        let now = self.workspace.diagnostics();
        let nothing = (None, Vec::new());
        // Two spellings may be one file to the editor, so what is gone is cleared first.
        let gone =
            self.shown.keys().filter(|uri| !now.contains_key(uri)).map(|uri| (uri, &nothing));
        let changed = now.iter().filter(|&(uri, entry)| self.shown.get(uri) != Some(entry));
        for (uri, (version, diagnostics)) in gone.chain(changed) {
            let (uri, version, diagnostics) = (uri.clone(), *version, diagnostics.clone());
            let params = PublishDiagnosticsParams { uri, version, diagnostics };
            self.send(Notification::new("textDocument/publishDiagnostics".into(), params));
        }
        self.shown = now;
    }
}
