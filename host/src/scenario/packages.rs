//! Puts a0kit's Node side and its pinned packages into the cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::browser::{Process, find_program};
use crate::cache;
use crate::digest::Digest;
use crate::error::{Context, Error, Help, Result};

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("node/", $name)))),*] };
}

type Files = &'static [(&'static str, &'static str)];

const MANIFESTS: Files = embed!("package.json", "package-lock.json");
const SOURCES: Files = embed!(
    "devkit.ts",
    "fixtures.ts",
    "intercept.ts",
    "loader.js",
    "main.js",
    "pages.ts",
    "registry.ts",
    "scenario.ts",
    "server.ts",
    "table.ts"
);

const INSTALL_TIME: Duration = Duration::from_secs(600);

pub const GET_NODE: &str =
    "install Node 20.11 or later with npm; only TypeScript steps and `behaviour.mjs` need it";

pub fn find(program: &str) -> Result<PathBuf> {
    find_program(&[program])
        .ok_or_else(|| Error::no_verdict(format!("`{program}` is not on PATH")).help(GET_NODE))
}

/// The path of the program that Node is to run.
pub async fn install() -> Result<PathBuf> {
    let folder_of =
        |files: Files| Digest::of_parts(files.iter().map(|(_, text)| text)).hex()[..16].to_owned();
    let packages = cache::dir(&format!("node/{}", folder_of(MANIFESTS)))?;
    let sources = packages.join(folder_of(SOURCES));
    let failed = || format!("cannot write to the cache `{}`", packages.display());
    // Other runs may share the cache. The lock ends with the file.
    let lock = File::create(packages.join("lock")).or_no_verdict(failed)?;
    let locked = tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await;
    let _lock = locked.or_no_verdict(failed)?.or_no_verdict(failed)?;
    // It is written last, and goes if somebody deletes the packages.
    let receipt = packages.join("node_modules/.a0kit-complete");
    if !receipt.exists() {
        write(&packages, MANIFESTS).or_no_verdict(failed)?;
        npm_ci(&packages).await?;
        fs::write(receipt, "").or_no_verdict(failed)?;
    }
    write(&sources, SOURCES).or_no_verdict(failed)?;
    sources.join("main.js").canonicalize().or_no_verdict(failed)
}

fn write(folder: &Path, files: Files) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let is_stale = |(name, text): &&(&str, &str)| {
        !fs::read(folder.join(name)).is_ok_and(|it| it == text.as_bytes())
    };
    files.iter().filter(is_stale).try_for_each(|(name, text)| fs::write(folder.join(name), text))
}

async fn npm_ci(folder: &Path) -> Result<()> {
    let (npm, _) = Process::start("npm", &find("npm")?, |command, _| {
        command.args([
            "ci",
            "--omit=dev",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--no-update-notifier",
        ]);
        command.current_dir(folder);
    })?;
    let ended = tokio::time::timeout(INSTALL_TIME, async {
        while npm.exit_code().is_none() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    });
    let installed =
        match (ended.await, npm.exit_code()) {
            (Ok(()), Some(0)) => Ok(()),
            _ => Err(npm
                .explain(Error::no_verdict("npm could not install Playwright into a0kit's cache"))),
        };
    installed.help(
        "the first run with Playwright steps needs npm's registry, or a mirror in npm's settings",
    )
}
