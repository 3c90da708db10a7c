//! Where an engine may be found, best candidate first, and what to do if none answers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use super::{EngineKind, contexts};
use crate::error::{Error, Result};
use crate::process::find_program;
use crate::util::platform::{self, Software, under};

const CONTEXT_VARIABLE: &str = "DOCKER_CONTEXT";

pub(super) enum Candidate {
    Address(EngineKind, String),
    /// podman is installed, and a0kit can start its service.
    OwnService,
}

impl fmt::Display for Candidate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(kind, address) => write!(formatter, "{kind} at {address}"),
            Self::OwnService => formatter.write_str("`podman system service`"),
        }
    }
}

fn kinds(wanted: Option<EngineKind>) -> Vec<EngineKind> {
    wanted.map_or(vec![EngineKind::Podman, EngineKind::Docker], |kind| vec![kind])
}

/// An engine that the environment names is the user's choice, so nothing else is tried beside it.
pub(super) fn candidates(wanted: Option<EngineKind>) -> Result<Vec<Candidate>> {
    if let Some(chosen) = chosen(wanted)? {
        return Ok(vec![chosen]);
    }
    let mut candidates = Vec::new();
    for kind in kinds(wanted) {
        let addresses = match kind {
            EngineKind::Podman => platform::podman_sockets().iter().map(address_of).collect(),
            EngineKind::Docker => docker_addresses(),
        };
        // Several names may lead to one socket.
        let mut seen = HashSet::new();
        let is_new = |address: &String| match address.strip_prefix("unix://") {
            Some(path) => Path::new(path).canonicalize().is_ok_and(|real| seen.insert(real)),
            None => true,
        };
        candidates
            .extend(addresses.into_iter().filter(is_new).map(|it| Candidate::Address(kind, it)));
        if kind == EngineKind::Podman && platform::CAN_START_PODMAN_SERVICE && has("podman") {
            candidates.push(Candidate::OwnService);
        }
    }
    Ok(candidates)
}

fn chosen(wanted: Option<EngineKind>) -> Result<Option<Candidate>> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let kinds = kinds(wanted);
    for &kind in &kinds {
        if let Some(address) = variable(kind.address_variable()) {
            // podman takes `unix:/path` too.
            let path = address.strip_prefix("unix:").filter(|rest| !rest.starts_with("//"));
            return Ok(Some(Candidate::Address(kind, path.map_or(address.clone(), address_of))));
        }
    }
    let context = variable(CONTEXT_VARIABLE).filter(|_| kinds.contains(&EngineKind::Docker));
    let Some(name) = context else { return Ok(None) };
    match contexts::all().into_iter().find(|context| context.name == name) {
        Some(context) => Ok(Some(Candidate::Address(EngineKind::Docker, context.address))),
        None => Err(Error::usage(format!("Docker has no context called `{name}`")).help(format!(
            "set {CONTEXT_VARIABLE} to a name from `docker context ls`, or unset it"
        ))),
    }
}

fn docker_addresses() -> Vec<String> {
    // Another machine is used only if it is the current context.
    let contexts = contexts::all().into_iter().map(|context| context.address).enumerate();
    let contexts =
        contexts.filter(|(index, address)| *index == 0 || address.starts_with("unix://"));
    // An engine that was installed without the Docker CLI has no context.
    let usual = [
        under("XDG_RUNTIME_DIR", "docker.sock"),
        under("HOME", ".docker/run/docker.sock"),
        under("HOME", ".docker/desktop/docker.sock"),
        under("HOME", ".orbstack/run/docker.sock"),
        under("HOME", ".rd/docker.sock"),
    ];
    let colima = colima_profiles().into_iter().map(|profile| profile.join("docker.sock"));
    let sockets = usual.into_iter().flatten().chain(colima);
    contexts.map(|(_, address)| address).chain(sockets.map(address_of)).collect()
}

fn colima_profiles() -> Vec<PathBuf> {
    let homes = [under("HOME", ".colima"), under("HOME", ".config/colima")];
    let entries = homes.into_iter().flatten().flat_map(fs::read_dir).flatten().flatten();
    let mut profiles: Vec<_> = entries.map(|entry| entry.path()).collect();
    profiles.sort();
    profiles
}

fn address_of(socket: impl AsRef<Path>) -> String {
    format!("unix://{}", socket.as_ref().display())
}

fn has(program: &str) -> bool {
    find_program(&[program]).is_some()
}

/// `failures` has a line for each candidate, with the reason.
pub(super) fn next_step(wanted: Option<EngineKind>, failures: &[String]) -> String {
    let denies = |line: &String| line.starts_with("docker") && line.contains("Permission denied");
    if failures.iter().any(denies) {
        return "run `sudo usermod -aG docker $USER`, then log out and in again".into();
    }
    if let Ok(Some(_)) = chosen(wanted) {
        return "install podman or start Docker, or correct CONTAINER_HOST, DOCKER_HOST or \
            DOCKER_CONTEXT; an address is unix://PATH or tcp://HOST:PORT"
            .into();
    }
    match platform::ENGINE_STARTERS.iter().find(|(program, _)| has(program)) {
        // A0's own installer gives it that profile.
        Some(("colima", start)) if colima_profiles().iter().any(|it| it.ends_with("a0")) => {
            format!("start it with `{start} a0`")
        }
        Some((_, start)) => format!("start it with `{start}`"),
        None if has("podman") && wanted == Some(EngineKind::Docker) => {
            "start Docker, or pass `--engine podman`".into()
        }
        None if has("podman") => "run `podman info`, and fix what it reports".into(),
        None => format!("install one with `{}`", Software::Engine.install_command()),
    }
}
