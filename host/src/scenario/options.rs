//! What the command line and the configuration say about the browser and the scenarios.

use std::path::PathBuf;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use crate::browser::{Served, Settings};
use crate::error::{Context, Error, Help, Result};
use crate::repo::Repo;

const NO_URL: &str = "write it like https://cdn.example.com/library@1/";

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "browser")]
#[command(next_help_heading = "Browser")]
pub struct Options {
    /// Run only the scenarios with this text in their name, this @tag, or at this FILE[:LINE]
    #[arg(long = "scenario", value_name = "WHICH")]
    pub scenarios: Vec<String>,
    /// Start no browser, and skip what needs one
    #[arg(long, conflicts_with = "scenarios")]
    pub no_browser: bool,
    /// Answer the page's requests under URL from the folder DIR, in place of a CDN
    #[arg(long, value_name = "URL=DIR", value_parser = parse_served)]
    serve: Vec<(String, PathBuf)>,
    /// Which scenarios with Playwright steps leave a trace
    #[arg(long, env = "BDD_TRACE", value_enum, default_value_t, ignore_case = true)]
    pub trace: Trace,
    /// The browser [default: Chromium or Chrome on PATH]
    #[arg(long, env = "A0KIT_CHROMIUM", value_name = "PROGRAM", hide_short_help = true)]
    chromium: Option<PathBuf>,
    /// Its driver [default: chromedriver on PATH]
    #[arg(long, env = "A0KIT_CHROMEDRIVER", value_name = "PROGRAM", hide_short_help = true)]
    chromedriver: Option<PathBuf>,
    /// Whether to take `installed.png` even of a plugin that gives the browser no other work.
    #[arg(skip)]
    pub for_pictures: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Trace {
    #[default]
    On,
    Off,
    RetainOnFailure,
}

fn parse_served(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (prefix, folder) = text.split_once('=').ok_or("write it as URL=DIR")?;
    Ok((prefix.into(), folder.into()))
}

impl Options {
    /// The flags that leave part of a full run out.
    pub fn narrowing(&self) -> impl Iterator<Item = String> {
        let picks = self.scenarios.iter().map(|which| format!("--scenario {which}"));
        picks.chain(self.no_browser.then(|| "--no-browser".into()))
    }

    pub fn browser_settings(&self, repo: &Repo, offline: bool) -> Result<Settings> {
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
        Ok(Settings {
            chromium: self.chromium.clone(),
            chromedriver: self.chromedriver.clone(),
            offline,
            served,
            wait: Duration::from_secs(config.wait_seconds.into()),
        })
    }
}

fn serve(prefix: &str, folder: Result<Dir>) -> Result<Served> {
    Served::new(prefix, folder?)
        .ok_or_else(|| Error::usage(format!("`{prefix}` is not an HTTP URL")).help(NO_URL))
}
