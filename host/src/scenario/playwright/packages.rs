//! Puts a0kit's Node side and its pinned packages into the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use semver::Version;

use crate::error::{Context, Error, Help, Result};
use crate::process::{Tool, find_program};
use crate::util::digest::Digest;
use crate::util::platform::Software;
use crate::util::{cache, files};

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("node/", $name)))),*] };
}

type Files = &'static [(&'static str, &'static str)];

const MANIFESTS: Files = embed!("package.json", "package-lock.json");
const SOURCES: Files = embed!(
    "caller.ts",
    "devkit.ts",
    "expect.ts",
    "fixtures.ts",
    "intercept.ts",
    "loader.js",
    "main.js",
    "pages.ts",
    "refuse.ts",
    "registry.ts",
    "scenario.ts",
    "server.ts",
    "table.ts",
    "test.ts",
    "unawaited.ts"
);

const OLDEST_NODE: Version = Version::new(20, 11, 0);

const INSTALL_TIME: Duration = Duration::from_secs(600);

pub(super) const GET_NODE: &str =
    "install Node 20.11 or later with npm; only TypeScript steps and `behaviour.mjs` need it";

const REACH_NPM: &str =
    "the first run with Playwright steps needs npm, and its registry or a mirror in npm's settings";

pub(super) fn node() -> Result<PathBuf> {
    find_program(&["node"]).ok_or_else(|| Error::no_verdict("`node` is not on PATH").help(GET_NODE))
}

/// Says which Node this machine has, if that will do.
pub(crate) async fn check_node() -> Result<String> {
    let install = format!("run `{}`", Software::Node.install_command());
    let program = node().help(&install)?;
    let asking = Tool::new(&program, Path::new("/"), GET_NODE).args(["--version"]);
    let answer = asking.quietly("name its version").await?;
    let version = String::from_utf8_lossy(&answer).trim().trim_start_matches('v').to_owned();
    if !Version::parse(&version).is_ok_and(|version| version >= OLDEST_NODE) {
        let error = Error::no_verdict(format!("Node {version} is too old"));
        return Err(error.help(format!("install Node {OLDEST_NODE} or later from nodejs.org")));
    }
    match find_program(&["npm"]) {
        Some(_) => Ok(format!("{} {version}", program.display())),
        None => Err(Error::no_verdict("`npm` is not on PATH").help(install)),
    }
}

/// The path of the program that Node is to run.
pub(super) async fn install() -> Result<PathBuf> {
    let folder_of =
        |files: Files| Digest::of_parts(files.iter().map(|(_, text)| text)).hex()[..16].to_owned();
    let packages = cache::dir(&format!("node/{}", folder_of(MANIFESTS)))?;
    // It is written last, and goes if somebody deletes the packages.
    let receipt = packages.join("node_modules/.a0kit-complete");
    if !receipt.exists() {
        let _alone = files::lock(&packages.join("lock")).await?;
        if !receipt.exists() {
            write(&packages, MANIFESTS)?;
            npm_ci(&packages).await?;
            files::write(&receipt, "")?;
        }
    }
    let sources = packages.join(folder_of(SOURCES));
    write(&sources, SOURCES)?;
    sources.join("main.js").canonicalize().or_no_verdict(|| "cannot read the cache")
}

/// Leaves what is current alone, so that a cache which has all may be read-only.
fn write(folder: &Path, files: Files) -> Result<()> {
    let is_stale = |(name, text): &&(&str, &str)| {
        !fs::read(folder.join(name)).is_ok_and(|it| it == text.as_bytes())
    };
    files
        .iter()
        .filter(is_stale)
        .try_for_each(|(name, text)| files::write(&folder.join(name), text))
}

async fn npm_ci(folder: &Path) -> Result<()> {
    let npm = Tool::npm_ci(folder, REACH_NPM).quietly("install Playwright into a0kit's cache");
    let installed = tokio::time::timeout(INSTALL_TIME, npm).await;
    installed.or_no_verdict(|| "npm takes too long").help(REACH_NPM)?.map(drop)
}
