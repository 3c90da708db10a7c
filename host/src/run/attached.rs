//! Somebody's own A0, under `--url`, and what a0kit has put into it.

use std::env;

use super::{Environment, Requirements};
use crate::a0::layout::PLUGINS_FOLDER;
use crate::a0::{Client, Credentials, ListedPlugin};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Attached {
    /// The plugins to take out again.
    added: Vec<(Client, String)>,
}

impl Attached {
    /// Logs in, and installs the dependencies that this A0 lacks.
    pub async fn attach(&mut self, url: &str, needs: &Requirements<'_>) -> Result<Environment> {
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
        for dependency in needs.dependencies.iter().filter(|it| !has(&it.package.name)) {
            self.added.push((client.clone(), dependency.package.name.clone()));
            dependency.install(&client).await?;
        }
        self.added.push((client.clone(), needs.plugin.clone()));
        Environment::at_url(client).await
    }

    /// Takes out all that a0kit put in, and gives the first error.
    pub async fn clean_up(&mut self) -> Result<()> {
        let mut cleaned = Ok(());
        while let Some((client, name)) = self.added.pop() {
            cleaned = cleaned.and(remove(&client, &name).await.map_err(|cause| {
                Error::no_verdict(format!("`{name}` may still be installed at {}", client.url()))
                    .detail(cause.to_string())
                    .help(format!("delete `{PLUGINS_FOLDER}/{name}` there"))
            }));
        }
        cleaned
    }
}

async fn remove(client: &Client, name: &str) -> Result<()> {
    if ListedPlugin::all(client).await?.iter().any(|plugin| plugin.name == name) {
        client.uninstall(name).await?.map_err(|refusal| Error::no_verdict(refusal.message))?;
    }
    Ok(())
}
