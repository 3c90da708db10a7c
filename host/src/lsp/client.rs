//! What the editor says of itself when it starts the server.

use std::path::PathBuf;

use serde_json::Value;
use url::Url;

/// Only the few keys that matter are read, so no other can be too old or too new.
pub(super) struct Client {
    pub folders: Vec<PathBuf>,
    pub watches_files: bool,
    /// Whether an edit may name the version of the text that it fits.
    pub checks_versions: bool,
    pub creates_files: bool,
    pub has_snippets: bool,
}

impl Client {
    pub(super) fn new(initialize: &Value) -> Self {
        let folders = initialize["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&initialize["rootUri"]]);
        let can = &initialize["capabilities"];
        let edits = &can["workspace"]["workspaceEdit"];
        let mut operations = edits["resourceOperations"].as_array().into_iter().flatten();
        Self {
            folders: uris.filter_map(|uri| path_of(&uri.as_str()?.parse().ok()?)).collect(),
            watches_files: can["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            checks_versions: edits["documentChanges"] == true,
            creates_files: operations.any(|operation| operation == "create"),
            has_snippets: can["textDocument"]["completion"]["completionItem"]["snippetSupport"]
                == true,
        }
    }
}

/// None for what is no file, such as an untitled text or an old revision in a diff.
pub(super) fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}
