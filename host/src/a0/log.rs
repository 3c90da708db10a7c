//! The log of the A0 that is running for a repository.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::layout::{PLUGINS_FOLDER, USER_FOLDER};
use crate::container::{Content, Engine, EngineKind, Log};
use crate::error::Result;
use crate::util::digest::Digest;
use crate::util::secrets;

/// The label that says for which repository an A0 was booted.
pub(super) const REPO_LABEL: &str = "a0kit.repository";

pub(super) fn repo_key(repo: &Path) -> String {
    Digest::of(repo.canonicalize().unwrap_or_else(|_| repo.into()).as_os_str().as_bytes()).hex()
}

pub async fn find(kind: Option<EngineKind>, repo: &Path) -> Result<Option<Log>> {
    let key = repo_key(repo);
    let engine = Engine::connect_preferring(kind, &[Content::Labelled(REPO_LABEL, &key)]).await?;
    Log::find(&engine, REPO_LABEL, &key).await
}

/// Learns the secrets that this A0 was started with, and those that were saved in it since.
pub async fn learn_secrets(log: &Log) -> Result<()> {
    let script = format!(
        "cat {USER_FOLDER}/secrets.env; printf '\\0'; \
         cat {USER_FOLDER}/.env {PLUGINS_FOLDER}/*/config.json; printf '\\0'; env -0"
    );
    let output = log.output_of(&script).await?;
    let mut parts = output.split('\0');
    let stored = parts.next().unwrap_or_default().lines().filter_map(|line| line.split_once('='));
    stored.for_each(|(_, value)| secrets::add(value.trim().trim_matches(['"', '\''])));
    secrets::learn_config(parts.next().unwrap_or_default());
    for (name, value) in parts.filter_map(|variable| variable.split_once('=')) {
        secrets::learn_variable(name, value);
    }
    Ok(())
}
