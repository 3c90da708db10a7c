//! Starts Chromium and chromedriver.
//!
//! Pages are driven through WebDriver. What that lacks (separate profiles, events, screencasts)
//! goes through the DevTools pipe.

use std::path::{Path, PathBuf};
use std::time::Duration;

use chrome_for_testing::Version;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use url::Url;

use super::channel::Channel;
use super::installed::{self, Installed};
use super::process::Process;
use super::{Served, driver};
use crate::error::{Context, Error, Help, Result};
use crate::process::Permit;
use crate::util::platform;

/// Ubuntu grants user namespaces only to the programs that it has a profile for.
const ALLOW_SANDBOX: &str = "this system denies that browser its sandbox; name Google Chrome or \
    the system's own Chromium with `--chromium`";

const GET_DISPLAY: &str =
    "run it on a desktop or with `xvfb-run`, or drop `--headed` and look at `report.html`";

const DRIVER_ATTEMPTS: u32 = 10;

const FLAGS: &[&str] = &[
    "--no-startup-window",
    "--no-first-run",
    "--remote-debugging-pipe",
    // chromedriver and Playwright attach here.
    "--remote-debugging-port=0",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--hide-scrollbars",
    "--mute-audio",
    "--password-store=basic",
    "--force-color-profile=srgb",
    "--lang=en-US",
    // A script that hoards memory is stopped long before the machine has none.
    "--js-flags=--max-old-space-size=1024",
    // No traffic of its own.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-quic",
    "--disable-sync",
    // Pages that wait side by side all run at full speed.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // The `WebUI` ones render a toolbar that nobody sees, at a second of CPU for each page.
    // A spare renderer is never used, since each page has a profile of its own.
    "--disable-features=AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,\
        OptimizationHints,Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,\
        WebUIOmniboxFullPopup,WebUIOmniboxPopup,WebUIReloadButton,SpareRendererForSitePerProcess",
];

/// The rule holds for numeric addresses too.
const OFFLINE_FLAGS: &[&str] = &[
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
];

#[derive(Default)]
pub(crate) struct Options {
    pub chromium: Option<PathBuf>,
    pub chromedriver: Option<PathBuf>,
    /// Whether pages can reach nothing but this machine's loopback. No driver is fetched then.
    pub offline: bool,
    /// Whether it shows its windows.
    pub headed: bool,
    pub served: Vec<Served>,
    /// How long an action or an assertion waits.
    pub wait: Duration,
}

/// Fails if `--headed` could open no window.
pub(crate) fn require_display() -> Result<()> {
    match platform::has_display() {
        true => Ok(()),
        false => {
            Err(Error::usage("`--headed` needs a display, and `DISPLAY` is not set")
                .help(GET_DISPLAY))
        }
    }
}

pub(super) struct Chromium {
    pub devtools: Channel,
    /// The WebSocket of the DevTools protocol.
    pub endpoint: Url,
    driver_url: String,
    browser: Process,
    driver: Process,
}

/// A browser that runs, and has no driver yet.
struct Launched {
    installed: Installed,
    process: Process,
    devtools: Channel,
    endpoint: Url,
    version: Version,
}

pub(crate) enum Driver {
    Works(PathBuf),
    ToBeFetched,
}

async fn launch(options: &Options) -> Result<Launched> {
    let installed = Installed::find(options.chromium.as_deref()).await?;
    let Installed { program, temp_dir } = &installed;
    let (process, devtools) = Process::start_in(
        temp_dir,
        "Chromium",
        program,
        Permit::TRUSTED,
        |command, temp_folder| {
            command.args(FLAGS).args(platform::BROWSER_FLAGS);
            command.arg(format!("--user-data-dir={}/profile", temp_folder.display()));
            command.env("XDG_CONFIG_HOME", temp_folder).current_dir(temp_folder);
            // A window has room for the viewport and for the bars above it.
            command.arg(if options.headed { "--window-size=1290,820" } else { "--headless" });
            if options.offline {
                command.args(OFFLINE_FLAGS);
            }
            // As root it does not start with its sandbox.
            if rustix::process::geteuid().is_root() {
                command.arg("--no-sandbox");
            }
        },
    )?;
    let endpoint = process.wait_for_line("DevTools listening on ").await.map_err(|error| {
        let causes = [("No usable sandbox", ALLOW_SANDBOX), ("Missing X server", GET_DISPLAY)];
        let known = causes.into_iter().find(|(words, _)| says(&error, words));
        error.help(known.map_or_else(installed::how_to_get, |(_, help)| help.into()))
    })?;
    let endpoint = Url::parse(&endpoint).or_no_verdict(|| "Chromium named no address")?;
    // Unlike `--version`, this names the Chromium inside a browser of another brand.
    let about = devtools.call("Browser.getVersion", json!({})).await;
    let about = about.map_err(|error| process.explain(error))?;
    let version = about["product"].as_str().and_then(|it| it.split_once('/')?.1.parse().ok());
    let version = version.ok_or_else(|| Error::no_verdict("Chromium named no version"))?;
    Ok(Launched { installed, process, devtools, endpoint, version })
}

/// Starts the browser and its driver, and says which they are. Only `fetch` allows a download.
pub(crate) async fn try_out(options: &Options, fetch: bool) -> Result<(String, Result<Driver>)> {
    let launched = launch(options).await?;
    let Launched { installed, version, .. } = &launched;
    let driver = async {
        let chosen = options.chromedriver.as_deref();
        let program = match driver::find(chosen, *version, options.offline).await? {
            Some(program) => program,
            None if fetch => driver::fetch(*version).await?,
            None => return Ok(Driver::ToBeFetched),
        };
        start_driver(&program, &installed.temp_dir).await.map(|_| Driver::Works(program))
    };
    Ok((format!("{} {version}", installed.program.display()), driver.await))
}

/// Gives the process and its URL.
async fn start_driver(program: &Path, temp_dir: &Path) -> Result<(Process, String)> {
    let mut attempts = 1;
    loop {
        let (driver, _) =
            Process::start_in(temp_dir, "chromedriver", program, Permit::TRUSTED, |command, _| {
                command.arg("--port=0");
            })?;
        match driver.wait_for_line("started successfully on port ").await {
            Ok(port) => {
                return Ok((driver, format!("http://127.0.0.1:{}", port.trim_end_matches('.'))));
            }
            // It takes a port that is free on IPv6, and gives up if that one is taken on IPv4.
            Err(error) if says(&error, "port not available") && attempts < DRIVER_ATTEMPTS => {
                attempts += 1;
            }
            Err(error) => {
                return Err(error.help("name a chromedriver that works with `--chromedriver`"));
            }
        }
    }
}

fn says(error: &Error, words: &str) -> bool {
    error.detail.as_ref().is_some_and(|log| log.contains(words))
}

impl Chromium {
    pub(super) async fn start(options: &Options) -> Result<Self> {
        let Launched { installed, process: browser, devtools, endpoint, version } =
            launch(options).await?;
        let chosen = options.chromedriver.as_deref();
        let program = match driver::find(chosen, version, options.offline).await? {
            Some(program) => program,
            None => driver::fetch(version).await?,
        };
        let (driver, driver_url) = start_driver(&program, &installed.temp_dir).await?;
        Ok(Self { devtools, endpoint, driver_url, browser, driver })
    }

    /// A session has one current window and takes one command at a time, so each page gets its own.
    pub(super) async fn session(&self, target: &str) -> Result<Client> {
        let capabilities = [
            ("goog:chromeOptions", json!({ "debuggerAddress": self.endpoint.authority() })),
            ("pageLoadStrategy", json!("none")),
            ("unhandledPromptBehavior", json!("accept")),
            ("timeouts", json!({ "script": null })),
        ];
        let capabilities = capabilities.into_iter().map(|(key, value)| (key.into(), value));
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let session = builder.capabilities(capabilities.collect()).connect(&self.driver_url).await;
        let failed = || "chromedriver cannot drive Chromium";
        let session =
            session.or_no_verdict(failed).help("both must have the same major version")?;
        let window = target.to_owned().try_into().or_no_verdict(failed)?;
        session.switch_to_window(window).await.or_no_verdict(failed)?;
        Ok(session)
    }

    pub(super) async fn check_alive(&self) -> Result<()> {
        let answer = self.devtools.call("Browser.getVersion", json!({})).await;
        answer.map_err(|error| self.browser.explain(error))?;
        match self.driver.exit_code() {
            Some(_) => {
                Err(self.driver.explain(Error::no_verdict("chromedriver crashed or was ended")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn stop(&self) {
        self.driver.stop();
        self.browser.stop();
    }
}
