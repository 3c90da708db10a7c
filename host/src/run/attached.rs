//! Somebody's own A0, under `--url`, and what a0kit has put into it.

use std::env;

use super::{Environment, Requirements};
use crate::a0::layout::PLUGINS_FOLDER;
use crate::a0::{Client, Credentials, ListedPlugin, Public};
use crate::error::{Error, Result};
use crate::repo::Repo;
use crate::util::console;

#[derive(Default)]
pub(super) struct Attached {
    /// None until a0kit is about to change something.
    client: Option<Client>,
    /// The plugins to take out again.
    added: Vec<String>,
}

impl Attached {
    /// Logs in, and installs the dependencies that this A0 lacks.
    pub(super) async fn attach(
        &mut self,
        url: &str,
        needs: &Requirements<'_>,
    ) -> Result<Environment> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let login = variable("A0_USERNAME").zip(variable("A0_PASSWORD"));
        let login = login.map(|(username, password)| Credentials { username, password });
        let client = Client::attach(url, login).await?;
        let present = ListedPlugin::all(&client).await?;
        let has = |name: &str| present.iter().any(|plugin| plugin.name == name);
        if has(&needs.plugin) {
            let message = format!("`{}` is already installed at {}", needs.plugin, client.url());
            return Err(Error::usage(message)
                .help("a0kit would have to delete it; remove it there, or run without `--url`"));
        }
        let lacking = || needs.dependencies.iter().filter(|it| !has(&it.package.name));
        for name in lacking().map(|it| &it.package.name).chain([&needs.plugin]) {
            require_nothing_saved(&client, name).await?;
        }

        let client = client.protecting_user_data(public(needs)?).await?;
        self.client = Some(client.clone());
        for dependency in lacking() {
            self.added.push(dependency.package.name.clone());
            dependency.install(&client).await?;
        }
        self.added.push(needs.plugin.clone());
        Environment::at_url(client).await
    }

    /// Takes out all that a0kit put in, and gives the first error.
    pub(super) async fn clean_up(&mut self) -> Result<()> {
        let Some(client) = self.client.take() else { return Ok(()) };
        let mut cleaned = Ok(());
        while let Some(name) = self.added.pop() {
            cleaned = cleaned.and(remove(&client, &name).await.map_err(|cause| {
                Error::no_verdict(format!("`{name}` may still be installed at {}", client.url()))
                    .detail(cause.to_string())
                    .help(format!("delete `{PLUGINS_FOLDER}/{name}` there"))
            }));
        }
        cleaned.and(remove_chats(&client).await)
    }
}

async fn require_nothing_saved(client: &Client, name: &str) -> Result<()> {
    // A0 will refuse to install a plugin without a name.
    if name.is_empty() {
        return Ok(());
    }
    let paths = Vec::from_iter(client.saved_files(name).await?);
    if paths.is_empty() {
        return Ok(());
    }
    let message =
        format!("A0 at {} has files for `{name}`, which its uninstall would delete", client.url());
    Err(Error::usage(message)
        .detail(paths.join("\n"))
        .help("move their folders elsewhere for the run, or run without `--url`"))
}

fn public(needs: &Requirements<'_>) -> Result<Public> {
    let repo = Repo::open(&needs.repo)?;
    let text = repo.entries().iter().filter_map(|entry| repo.read_text(&entry.path).ok()).collect();
    Ok(Public { plugin: needs.plugin.clone(), text })
}

async fn remove_chats(client: &Client) -> Result<()> {
    let others = client.remove_own_chats().await.map_err(|cause| {
        Error::no_verdict(format!("chats of a0kit's may still be open at {}", client.url()))
            .detail(cause.to_string())
            .help("delete the chats there that you did not open")
    })?;
    if others > 0 {
        console::note(&format!(
            "warning: new chats that a0kit did not open stay in A0, as they may be yours: {others}"
        ));
    }
    Ok(())
}

async fn remove(client: &Client, name: &str) -> Result<()> {
    if ListedPlugin::all(client).await?.iter().any(|plugin| plugin.name == name) {
        client.uninstall(name).await?.map_err(|refusal| Error::no_verdict(refusal.message))?;
    }
    Ok(())
}
