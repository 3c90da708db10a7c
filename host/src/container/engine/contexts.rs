//! The contexts of the Docker CLI, in which Colima, OrbStack, Rancher Desktop and Docker Desktop
//! each name their socket.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::util::{files, platform};

const FILE_BYTES: u64 = 16 << 20;

/// The context that no file describes.
const DEFAULT: (&str, &str) = ("default", "unix:///var/run/docker.sock");

pub(super) struct Context {
    pub name: String,
    pub address: String,
}

/// The one that `docker context use` chose comes first, and the others by name.
pub(super) fn all() -> Vec<Context> {
    let chosen = env::var_os("DOCKER_CONFIG").filter(|folder| !folder.is_empty());
    let folder = chosen.map(PathBuf::from).or_else(|| platform::under("HOME", ".docker"));
    let stored = folder.iter().flat_map(|it| fs::read_dir(it.join("contexts/meta"))).flatten();
    let mut contexts: Vec<_> = stored.filter_map(|entry| read(&entry.ok()?.path())).collect();
    contexts.push(Context { name: DEFAULT.0.into(), address: DEFAULT.1.into() });

    let config = folder.and_then(|folder| json(&folder.join("config.json"))).unwrap_or_default();
    let current = config["currentContext"].as_str().filter(|name| !name.is_empty());
    let current = current.unwrap_or(DEFAULT.0);
    contexts.sort_by_key(|context| (context.name != current, context.name.clone()));
    contexts
}

fn read(folder: &Path) -> Option<Context> {
    let meta = json(&folder.join("meta.json"))?;
    let text = |pointer| Some(meta.pointer(pointer)?.as_str()?.to_owned());
    Some(Context { name: text("/Name")?, address: text("/Endpoints/docker/Host")? })
}

fn json(path: &Path) -> Option<Value> {
    let bytes = files::read(path, FILE_BYTES).ok()?;
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).ok()
}
