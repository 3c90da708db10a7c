//! The files that A0 deletes along with a plugin, even if they were there before it.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::json;

use super::{Client, Request};
use crate::a0::layout::{SCOPES, USER_FOLDER};
use crate::error::{Context, Result};

#[derive(Default, Deserialize)]
struct Data<T> {
    data: T,
}

#[derive(Deserialize)]
struct Saved {
    path: String,
}

#[derive(Default, Deserialize)]
struct Folder {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    is_dir: bool,
}

impl Client {
    /// The plugin's configurations and switches wherever they are, and all else that an agent or a
    /// project keeps for it.
    pub async fn saved_files(&self, name: &str) -> Result<BTreeSet<String>> {
        let mut paths = BTreeSet::new();
        for kind in ["config", "toggle"] {
            let asked =
                json!({ "action": "list_configs", "plugin_name": name, "asset_type": kind });
            let saved = self.post::<Data<Vec<Saved>>>("/api/plugins", &asked).await?;
            let saved =
                saved.or_no_verdict(|| format!("A0 did not list the settings of `{name}`"))?;
            paths.extend(saved.data.into_iter().map(|it| it.path));
        }
        for scope in SCOPES {
            paths.extend(self.expand(&format!("{scope}/plugins/{name}/*")).await?);
        }
        Ok(paths)
    }

    /// The paths in the user's folder that fit a pattern, in which `*` is any one name. A0 logs an
    /// error for a folder that does not exist, so each is looked up in its parent first.
    async fn expand(&self, pattern: &str) -> Result<Vec<String>> {
        let mut found = vec![(USER_FOLDER.to_owned(), true)];
        for segment in pattern.split('/') {
            for (folder, _) in std::mem::take(&mut found).into_iter().filter(|&(_, is_dir)| is_dir)
            {
                let entries = self.entries(&folder).await?.into_iter();
                let fitting = entries.filter(|entry| segment == "*" || entry.name == segment);
                found.extend(fitting.map(|it| (format!("{folder}/{}", it.name), it.is_dir)));
            }
        }
        Ok(found.into_iter().map(|(path, _)| path).collect())
    }

    /// None if A0's file browser does not work, as outside a container.
    async fn entries(&self, folder: &str) -> Result<Vec<Entry>> {
        let folder = utf8_percent_encode(folder, NON_ALPHANUMERIC);
        let request = Request::get(format!("/api/get_work_dir_files?path={folder}"));
        let listing = self.request(&request).await?.and_then(|it| it.json::<Data<Folder>>());
        Ok(listing.unwrap_or_default().data.entries)
    }
}
