//! Finds the chromedriver that matches the browser, or fetches it from Chrome for Testing.

use std::fs::{self, Permissions};
use std::io::Cursor;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

use chrome_for_testing::{KnownGoodVersions, Platform, Version};
use reqwest::Client;
use zip::ZipArchive;

use super::installed::{self, version_text};
use crate::error::{Context, Error, Help, Result, with_causes};
use crate::process::find_program;
use crate::util::{cache, console, files, tls};

/// Names a server with the same paths as Chrome for Testing's.
const MIRROR_VARIABLE: &str = "A0KIT_CHROME_FOR_TESTING";

/// The second comes with Ubuntu's snap.
const NAMES: [&str; 2] = ["chromedriver", "chromium.chromedriver"];

/// Ten times what a driver has.
const MAX_BYTES: u64 = 200 << 20;

const SILENCE: Duration = Duration::from_secs(60);

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The driver that this machine has for a browser of this version. None if it is yet to be fetched.
pub(super) async fn find(
    chosen: Option<&Path>,
    browser: Version,
    offline: bool,
) -> Result<Option<PathBuf>> {
    if let Some(path) = chosen {
        let found = installed::named(path).map(Some);
        return found.help("drop `--chromedriver`, and a0kit finds or fetches one");
    }
    let on_path = NAMES.iter().filter_map(|name| find_program(&[name]));
    for program in on_path.chain(cached(browser).ok().filter(|path| path.exists())) {
        if matches(&program, browser).await {
            return Ok(Some(program));
        }
    }
    if offline {
        return Err(Error::no_verdict(format!("no chromedriver here matches Chrome {browser}"))
            .help("run once without `--offline`, or run `a0kit check-machine --fetch`"));
    }
    Ok(None)
}

/// Puts the driver into the cache, and gives its path.
pub(super) async fn fetch(browser: Version) -> Result<PathBuf> {
    let path = cached(browser)?;
    let _alone = files::lock(&path.with_file_name("lock")).await?;
    if matches(&path, browser).await {
        return Ok(path);
    }
    let failed = |cause: &str| {
        Error::no_verdict(format!("cannot fetch chromedriver for Chrome {browser}: {cause}")).help(
            format!(
                "check your network, or set {MIRROR_VARIABLE} to a mirror; or install chromedriver \
                {} with your package manager",
                browser.major
            ),
        )
    };
    let program = download(browser).await.map_err(|cause| failed(&with_causes(&*cause)))?;
    files::write(&path, program)?;
    fs::set_permissions(&path, Permissions::from_mode(0o755))
        .or_no_verdict(|| format!("cannot make `{}` executable", path.display()))?;
    match matches(&path, browser).await {
        true => Ok(path),
        false => Err(failed(&format!("`{}` does not run on this machine", path.display()))),
    }
}

fn cached(browser: Version) -> Result<PathBuf> {
    Ok(cache::dir(&format!("chromedriver/{}", browser.major))?.join("chromedriver"))
}

async fn matches(program: &Path, browser: Version) -> bool {
    let text = version_text(program).await.unwrap_or_default();
    let version = text.split_whitespace().find_map(|word| word.parse::<Version>().ok());
    version.is_some_and(|driver| driver.major == browser.major)
}

async fn download(browser: Version) -> Result<Vec<u8>, Failure> {
    tls::prepare();
    let client = Client::builder().connect_timeout(SILENCE).read_timeout(SILENCE).build()?;
    let platform = Platform::detect().map_err(|report| with_causes(report.current_context()))?;
    console::note(&format!("looking up the chromedriver for Chrome {browser}, only once"));
    let (version, url) = look_up(&client, browser, platform).await?;

    let mut response = client.get(url).send().await?.error_for_status()?;
    let (size, mut archive, mut quarters_told) = (response.content_length(), Vec::new(), 0);
    while let Some(chunk) = response.chunk().await? {
        archive.extend(chunk);
        let received = archive.len() as u64;
        if received > MAX_BYTES {
            return Err(io::Error::from(io::ErrorKind::FileTooLarge).into());
        }
        let quarters = size.and_then(|size| (4 * received).checked_div(size)).unwrap_or(0);
        if quarters > quarters_told {
            console::note(&format!("fetching chromedriver {version}: {}%", 25 * quarters));
            quarters_told = quarters;
        }
    }
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    let program = archive.by_name(&platform.chromedriver_executable_path().to_string_lossy())?;
    let size = program.size();
    Ok(files::read_capped(program, size, MAX_BYTES)?)
}

/// The newest driver from the browser's own branch, or else of its major version, and its URL.
async fn look_up(
    client: &Client,
    browser: Version,
    platform: Platform,
) -> Result<(Version, String), Failure> {
    let known = match env::var(MIRROR_VARIABLE).ok().filter(|url| !url.is_empty()) {
        Some(mirror) => {
            let mirror = mirror.parse().or_usage(|| format!("{MIRROR_VARIABLE} is not a URL"))?;
            KnownGoodVersions::fetch_with_base_url(client, &mirror).await
        }
        None => KnownGoodVersions::fetch(client).await,
    };
    let known = known.map_err(|report| with_causes(report.current_context()))?;
    let offered = known.versions.iter().filter(|it| it.version.major == browser.major);
    let drivers = offered.filter_map(|it| {
        Some((it.version, it.downloads.chromedriver_for_platform(platform)?.url.clone()))
    });
    let best = drivers.max_by_key(|(version, _)| (version.patch == browser.patch, *version));
    best.ok_or_else(|| format!("Chrome for Testing has none for {platform}").into())
}
