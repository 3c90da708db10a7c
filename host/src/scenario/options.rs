//! What the command line and the configuration say about the browser and the scenarios.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use crate::browser::{self, Served};
use crate::error::{Context, Error, Help, Result};
use crate::repo::Repo;
use crate::util::choice::choice;

const NO_URL: &str = "write it like https://cdn.example.com/library@1/";

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Only the scenarios that one of these names; all if there is none.
    pub scenarios: Vec<String>,
    /// Only those in these files, if there is a list.
    pub features: Option<BTreeSet<String>>,
    pub no_browser: bool,
    pub headed: bool,
    /// URL prefixes, each with the folder that answers for it.
    pub serve: Vec<(String, PathBuf)>,
    pub trace: Trace,
    pub chromium: Option<PathBuf>,
    pub chromedriver: Option<PathBuf>,
    /// Whether to take `installed.png` even of a plugin that gives the browser no other work.
    pub for_pictures: bool,
}

choice! {
    #[derive(Default)]
    Trace {
        #[default]
        On,
        Off,
        RetainOnFailure,
    }
}

impl Options {
    pub(crate) fn browser_options(&self, repo: &Repo, offline: bool) -> Result<browser::Options> {
        if self.headed {
            browser::require_display()?;
        }
        let config = repo.config().browser.clone().unwrap_or_default();
        let mut served = Vec::new();
        for (prefix, folder) in &self.serve {
            let opened = Dir::open_ambient_dir(folder, ambient_authority());
            served.push(serve(
                prefix,
                opened.or_usage(|| format!("cannot serve `{}`", folder.display())),
            )?);
        }
        let flagged = |prefix: &str| self.serve.iter().any(|(flagged, _)| flagged == prefix);
        for (prefix, folder) in config.serve.iter().filter(|(prefix, _)| !flagged(prefix)) {
            let opened =
                repo.dir()?.open_dir(folder).or_usage(|| format!("cannot serve `{folder}`"));
            let here = |error: Error| error.at(repo.settings.locate(&["browser", "serve", prefix]));
            let opened = opened.help("name a folder in the repository, and make it before the run");
            served.push(serve(prefix, opened).map_err(here)?);
        }
        Ok(browser::Options {
            chromium: self.chromium.clone(),
            chromedriver: self.chromedriver.clone(),
            offline,
            headed: self.headed,
            served,
            wait: Duration::from_secs(config.wait_seconds.into()),
        })
    }
}

fn serve(prefix: &str, folder: Result<Dir>) -> Result<Served> {
    Served::new(prefix, folder?)
        .ok_or_else(|| Error::usage(format!("`{prefix}` is not an HTTP URL")).help(NO_URL))
}
