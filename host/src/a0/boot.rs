//! Starting A0, and waiting until it is ready.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Credentials;
use super::layout::{PYTHONS, UI_PORT};
use super::log::{REPO_LABEL, repo_key};
use crate::container::{Container, Engine, Event, Image, Network, OnEvent, STATE_DIR, Spec};
use crate::error::{Context, Error, Result};
use crate::util::digest::Digest;
use crate::util::{random, secrets};

/// The label from which a later process learns what a kept instance is.
pub(super) const RECORD_LABEL: &str = "a0kit.instance";

const DEFAULT_ENV: [(&str, &str); 4] = [
    ("AUTH_LOGIN", "a0kit"),
    // Bytecode written during boot can deadlock A0's file watchers, and would look like residue.
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // Offline, pip's look for a newer pip would pass for a failed download.
    ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
    ("A0_SET_update_check_enabled", "false"),
];

/// Offline, no download succeeds at a later attempt, and waiting for those takes pip 8 s and npm 70 s.
/// pip names the cause only when it tries again, and its second attempt comes at once.
const OFFLINE_ENV: [(&str, &str); 3] =
    [("PIP_RETRIES", "1"), ("UV_HTTP_RETRIES", "0"), ("npm_config_fetch_retries", "0")];

/// Runs before the image's own command, with a0kit's folder as `$0`.
///
/// `started` dates the first start: older files are the image's. In a user namespace (a rootless
/// engine) sshd may fail, and A0 answers the failure of any of its programs by stopping the
/// container, so there sshd just sleeps.
const PRELUDE: &str = r#"
if [ ! -e "$0/started" ]; then
    mkdir -p "$0" && : >"$0/started"
    read -r _ _ users </proc/self/uid_map
    if [ "$users" != 4294967295 ] && [ -w /usr/sbin/sshd ]; then
        printf '#!/bin/sh\nexec sleep infinity\n' >/usr/sbin/sshd
    fi
fi
exec "$@"
"#;

/// How to boot an image.
#[derive(Debug, Clone)]
pub struct Boot {
    /// Laid over a0kit's own variables.
    pub env: BTreeMap<String, String>,
    pub network: Network,
    /// For each of the two attempts. Later, A0 counts as hung once it is silent for as long, or for
    /// a minute.
    pub time_limit: Duration,
    /// Whether A0 gets the tracer, and a network that can be cut.
    pub traced: bool,
    /// The repository by which `a0kit logs` finds it.
    pub repo: Option<PathBuf>,
}

impl Default for Boot {
    fn default() -> Self {
        Self {
            env: BTreeMap::new(),
            network: Network::default(),
            time_limit: Duration::from_secs(180),
            traced: false,
            repo: None,
        }
    }
}

/// The value of [`RECORD_LABEL`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BootRecord {
    pub format: u32,
    pub image: Image,
    pub network: Network,
    env_digest: Digest,
    pub time_limit: Duration,
    #[serde(default)]
    pub traced: bool,
    #[serde(default)]
    pub has_random_password: bool,
    #[serde(default)]
    repo_key: Option<String>,
}

impl BootRecord {
    pub(super) const FORMAT: u32 = 2;

    pub(super) fn new(image: &Image, boot: &Boot) -> Self {
        Self {
            format: Self::FORMAT,
            image: image.clone(),
            network: boot.network,
            env_digest: Digest::of_parts(boot.env.iter().flat_map(|(name, value)| [name, value])),
            time_limit: boot.time_limit,
            traced: boot.traced,
            has_random_password: !boot.env.contains_key("AUTH_PASSWORD"),
            repo_key: boot.repo.as_deref().map(repo_key),
        }
    }

    pub(super) fn can_serve_as(&self, other: &Self) -> bool {
        (&self.image.id, self.network, &self.env_digest)
            == (&other.image.id, other.network, &other.env_digest)
            && (self.traced || !other.traced)
    }
}

/// Starts a container of the image, and waits until its A0 answers. The container goes when it is
/// dropped, or if this fails or is cancelled.
pub(super) async fn start(
    engine: &Engine,
    record: &BootRecord,
    boot: &Boot,
    on_event: OnEvent<'_>,
) -> Result<Container> {
    let mut spec = spec(record)?;
    spec.env.extend(DEFAULT_ENV.map(|(name, value)| (name.into(), value.into())));
    if boot.network == Network::Offline {
        spec.env.extend(OFFLINE_ENV.map(|(name, value)| (name.into(), value.into())));
    }
    spec.env.insert("AUTH_PASSWORD".into(), random::token()?);
    spec.env.extend(boot.env.clone());
    let label = serde_json::to_string(record).or_no_verdict(|| "could not label the container")?;
    spec.labels.insert(RECORD_LABEL.into(), label);

    let container = Container::create(engine, spec, PYTHONS).await?;
    container.start().await.map_err(|error| match boot.network {
        Network::Private => error.help(
            "if the engine cannot set up a network, pass --offline, or --network host inside \
             another container",
        ),
        _ => error,
    })?;
    await_ready(&container, boot.time_limit, on_event).await?;
    Ok(container)
}

/// A container for A0, without its variables.
pub(super) fn spec(record: &BootRecord) -> Result<Spec> {
    let prelude = ["/bin/sh", "-c", PRELUDE, STATE_DIR].map(String::from);
    let mut spec = Container::spec(&record.image, [&prelude[..], &record.image.command].concat())?;
    (spec.network, spec.port) = (record.network, Some(UI_PORT));
    spec.can_be_cut = record.traced && record.network == Network::Private;
    spec.labels.extend(record.repo_key.clone().map(|key| (REPO_LABEL.into(), key)));
    Ok(spec)
}

/// The login that A0 was started with.
pub(super) async fn credentials(container: &Container) -> Result<Option<Credentials>> {
    let mut env = container.env().await?;
    // A kept A0 may have been given variables that this process has not seen.
    env.iter().for_each(|(name, value)| secrets::learn_variable(name, value));
    let password = env.remove("AUTH_PASSWORD").unwrap_or_default();
    let username = env.remove("AUTH_LOGIN").filter(|name| !name.is_empty());
    Ok(username.map(|username| Credentials { username, password }))
}

/// Waits for a started container's A0 to answer, and restarts it once if it hangs or dies.
pub(super) async fn await_ready(
    container: &Container,
    limit: Duration,
    on_event: OnEvent<'_>,
) -> Result<()> {
    let Some(first) = attempt(container, limit).await? else { return Ok(()) };
    on_event(Event::Retrying(first.describe(limit)));
    container.restart().await?;
    let Some(second) = attempt(container, limit).await? else { return Ok(()) };

    let error =
        Error::no_verdict(format!("A0 did not boot in two attempts: {}", second.describe(limit)));
    let help = match second {
        Failure::Hung => "read its log; on a slow machine, allow more time with --boot-timeout",
        Failure::Died => "read its log, and check that --image names an Agent Zero image",
    };
    Err(container.with_log(error.help(help)).await)
}

enum Failure {
    Hung,
    /// With any exit code: A0 stops with 0 when one of its programs fails.
    Died,
}

impl Failure {
    fn describe(&self, limit: Duration) -> String {
        match self {
            Self::Hung => format!("it did not answer within {} s", limit.as_secs()),
            Self::Died => "its container stopped".into(),
        }
    }
}

async fn attempt(container: &Container, limit: Duration) -> Result<Option<Failure>> {
    match container.await_health(UI_PORT, limit).await {
        Ok(healthy) => Ok((!healthy).then_some(Failure::Hung)),
        Err(_) if container.has_stopped().await? => Ok(Some(Failure::Died)),
        Err(error) => Err(error),
    }
}
