//! Whether this machine has what a run needs, and how to get what it lacks.

use std::path::Path;

use crate::a0::layout::PYTHONS;
use crate::browser::{self, Driver};
use crate::container::{Command, Container, Content, Engine, EngineKind, Image, ImageName, Pull};
use crate::error::{Context, Error, Help, Result};
use crate::run::Progress;
use crate::scenario;
use crate::util::{cache, platform};

const GIGABYTE: u64 = 1_000_000_000;
/// The official image takes nine, and its download three more until it is unpacked.
const GIGABYTES_TO_PULL: u64 = 12;
/// A0 copies its source at each boot, and plugins install packages.
const GIGABYTES_TO_RUN: u64 = 1;

const FREE_BYTES_SCRIPT: &str = "import shutil; print(shutil.disk_usage('/').free)";

pub(crate) struct Options {
    pub engine: Option<EngineKind>,
    /// The name of the image that a run would boot.
    pub image: String,
    pub pull: Pull,
    pub browser: browser::Options,
    /// Whether to get the image and the driver now.
    pub fetch: bool,
}

/// One thing that a run needs.
pub(crate) struct Need {
    pub name: &'static str,
    pub state: State,
}

pub(crate) enum State {
    /// With what was found.
    Met(String),
    /// It is not there, and that stops no run or only a few.
    Later {
        why: String,
        fix: String,
    },
    Missing(Error),
    /// It depends on a need that is not met, which this names.
    NotChecked(&'static str),
}

impl From<Result<State>> for State {
    fn from(state: Result<Self>) -> Self {
        state.unwrap_or_else(Self::Missing)
    }
}

pub(crate) async fn check(options: &Options) -> Vec<Need> {
    let ([engine, image, disk], [browser, driver], node) =
        tokio::join!(containers(options), browser(options), node());
    let needs = [
        ("engine", engine),
        ("image", image),
        ("disk", disk),
        ("browser", browser),
        ("driver", driver),
        ("node", node),
    ];
    needs.map(|(name, state)| Need { name, state }).into()
}

async fn containers(options: &Options) -> [State; 3] {
    let preferred = [Content::Image(&options.image)];
    let engine = match Engine::connect_preferring(options.engine, &preferred).await {
        Ok(engine) => engine,
        Err(error) => {
            return [
                State::Missing(error),
                State::NotChecked("engine"),
                State::NotChecked("engine"),
            ];
        }
    };
    let (image, free_in_container) = match image(&engine, options).await {
        Ok(checked) => checked,
        Err(error) => (State::Missing(error), None),
    };
    let disk = disk(&engine, free_in_container).await.into();
    let found = match engine.is_own_service() {
        true => "podman, whose service a0kit starts by itself".into(),
        false => format!("{} at {}", engine.kind(), engine.address()),
    };
    [State::Met(found), image, disk]
}

/// Also gives the free bytes that a container of it sees.
async fn image(
    engine: &Engine,
    Options { image: reference, pull, fetch, .. }: &Options,
) -> Result<(State, Option<u64>)> {
    let name = ImageName::parse(reference)?;
    let would_pull = *pull != Pull::Never && !name.is_local();
    if would_pull && !fetch && !engine.has(Content::Image(reference)).await? {
        let why = format!("the first run pulls {reference}");
        let fix = format!("to get it now, run `{} pull {name}`", engine.kind());
        return Ok((State::Later { why, fix }, None));
    }
    let pull = if *fetch { *pull } else { Pull::Never };
    let task = Progress::default().task(&format!("find {reference}"));
    let image = engine.image(reference, pull, &|event| task.show(event)).await?;
    let (python, free) = try_out(engine, &image).await?;
    Ok((State::Met(format!("{reference}, with {python}")), Some(free)))
}

/// Starts a container in which nothing runs. Gives its Python and its free bytes.
async fn try_out(engine: &Engine, image: &Image) -> Result<(String, u64)> {
    let container = Container::pristine(engine, image, PYTHONS).await?;
    let python = container.python().await?;
    let output = container.exec(&Command::new([&python, "-ISc", FREE_BYTES_SCRIPT])).await?;
    container.remove().await?;
    let free = String::from_utf8_lossy(&output.stdout).trim().parse();
    Ok((python, free.or_no_verdict(|| "the container does not tell its free space")?))
}

async fn disk(engine: &Engine, free_in_container: Option<u64>) -> Result<State> {
    let cache = cache::dir("code")?;
    tempfile::tempfile_in(&cache)
        .or_no_verdict(|| format!("cannot write to the cache `{}`", cache.display()))
        .help(cache::NEXT_STEP)?;
    let (free, needed, place) = match free_in_container {
        Some(free) => (free, GIGABYTES_TO_RUN, "for containers".into()),
        None => {
            // An engine in a virtual machine names a folder of that, whose disk is a file at home.
            let folder = Some(engine.storage_folder().await?).filter(|it| Path::new(it).exists());
            let folder = folder.map(Into::into).or_else(|| platform::under("HOME", "."));
            let folder = folder.unwrap_or(cache);
            let place = format!("in {}", folder.components().as_path().display());
            let disk = rustix::fs::statvfs(&folder).or_no_verdict(|| format!("no disk {place}"))?;
            (disk.f_bavail.saturating_mul(disk.f_frsize), GIGABYTES_TO_PULL, place)
        }
    };
    let found = format!("{:.1} GB free {place}", free as f64 / GIGABYTE as f64);
    if free >= needed * GIGABYTE {
        return Ok(State::Met(found));
    }
    Err(Error::no_verdict(format!("{found}, and A0 needs {needed} GB")).help(format!(
        "free some space; `{} system df` shows what images and containers take",
        engine.kind()
    )))
}

async fn browser(options: &Options) -> [State; 2] {
    let (found, driver) = match browser::try_out(&options.browser, options.fetch).await {
        Ok(tried) => tried,
        Err(error) => return [State::Missing(error), State::NotChecked("browser")],
    };
    let driver = driver.map(|driver| match driver {
        Driver::Works(path) => State::Met(path.display().to_string()),
        Driver::ToBeFetched => State::Later {
            why: "the first run fetches the chromedriver that matches the browser".into(),
            fix: "to get it now, run `a0kit check-machine --fetch`".into(),
        },
    });
    [State::Met(found), driver.into()]
}

async fn node() -> State {
    match scenario::check_node().await {
        Ok(found) => State::Met(found),
        Err(error) => State::Later {
            why: format!("{error}; only TypeScript steps and `behaviour.mjs` need it"),
            fix: error.help.clone().unwrap_or_default(),
        },
    }
}
