//! pytest's packages, downloaded once into the cache, since A0's container may have no network.

use std::path::Path;
use std::{fs, io};

use crate::error::{Context, Help, Result};
use crate::process::{TempFolder, Tool};
use crate::util::digest::Digest;
use crate::util::{cache, console, files};

const REQUIREMENTS: &str = include_str!("requirements.txt");

const GET_THEM: &str = "the first `a0kit test` needs Python 3.9 or later (`apt install \
    python3-venv`) and access to PyPI";

pub(super) struct Wheel {
    pub name: String,
    pub content: Vec<u8>,
}

pub(super) async fn all() -> Result<Vec<Wheel>> {
    let folder = cache::dir("pytest")?;
    if let Some(cached) = read(&folder) {
        return Ok(cached);
    }
    console::note(&format!("downloading pytest into {}, only once", folder.display()));
    download(&folder).await.help(format!(
        "{GET_THEM}; or copy `{}` from a machine on which it has run",
        folder.display()
    ))?;
    read(&folder).ok_or("some are missing").or_no_verdict(|| "cannot read pytest's packages")
}

/// None unless the folder has each pinned wheel, undamaged.
fn read(folder: &Path) -> Option<Vec<Wheel>> {
    let wheel = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.ok()?;
        let content = fs::read(entry.path()).ok()?;
        let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(".whl"))?;
        REQUIREMENTS.contains(&Digest::of(&content).to_string()).then_some(Wheel { name, content })
    };
    let wheels: Vec<_> = fs::read_dir(folder).ok()?.filter_map(wheel).collect();
    (wheels.len() >= REQUIREMENTS.matches("--hash=").count()).then_some(wheels)
}

async fn download(into: &Path) -> Result<()> {
    let _alone = files::lock(&into.join("lock")).await?;
    let work = TempFolder::new()?;
    let work = work.path();
    files::write(&work.join("requirements.txt"), REQUIREMENTS)?;
    let python = Tool::new("python3", work, GET_THEM);
    python.args(["-I", "-m", "venv", "."]).quietly("make an environment").await?;
    let pip = Tool::new(work.join("bin/python"), work, GET_THEM)
        .args(["-I", "-m", "pip", "download", "--requirement=requirements.txt", "--no-deps"])
        .args(["--only-binary=:all:", "--python-version=3.12", "--retries=2", "--dest"])
        .args([into]);
    pip.quietly("download pytest").await.map(drop)
}
