//! Where an engine may be found, best candidate first.

use std::env;
use std::path::PathBuf;

use super::EngineKind;
use crate::process::find_program;

pub(super) enum Candidate {
    Address(EngineKind, String),
    /// podman is installed, and a0kit can start its service.
    OwnService,
}

/// An address in the environment is the user's choice, so nothing else is tried beside it.
pub(super) fn candidates(wanted: Option<EngineKind>) -> Vec<Candidate> {
    let kinds = wanted.map_or(vec![EngineKind::Podman, EngineKind::Docker], |kind| vec![kind]);
    let chosen = kinds.iter().find_map(|&kind| {
        let address =
            env::var(kind.address_variable()).ok().filter(|address| !address.is_empty())?;
        // podman takes `unix:/path` too.
        let path = address.strip_prefix("unix:").filter(|rest| !rest.starts_with("//"));
        Some(Candidate::Address(kind, path.map_or(address.clone(), |it| format!("unix://{it}"))))
    });
    if let Some(candidate) = chosen {
        return vec![candidate];
    }

    let mut candidates = Vec::new();
    for kind in kinds {
        let sockets = usual_sockets(kind).into_iter().flatten().filter(|socket| socket.exists());
        candidates.extend(
            sockets.map(|socket| Candidate::Address(kind, format!("unix://{}", socket.display()))),
        );
        if kind == EngineKind::Podman
            && cfg!(target_os = "linux")
            && find_program(&["podman"]).is_some()
        {
            candidates.push(Candidate::OwnService);
        }
    }
    candidates
}

fn usual_sockets(kind: EngineKind) -> Vec<Option<PathBuf>> {
    let under = |variable: &str, path: &str| {
        env::var_os(variable).map(|base| PathBuf::from(base).join(path))
    };
    match kind {
        // Root and each user have their own images, so only the socket that `podman` itself would
        // mean is right.
        EngineKind::Podman if rustix::process::geteuid().is_root() => {
            vec![Some("/run/podman/podman.sock".into())]
        }
        EngineKind::Podman => vec![
            under("XDG_RUNTIME_DIR", "podman/podman.sock"),
            under("TMPDIR", "podman/podman-machine-default-api.sock"),
        ],
        EngineKind::Docker => vec![
            Some("/var/run/docker.sock".into()),
            under("XDG_RUNTIME_DIR", "docker.sock"),
            under("HOME", ".docker/run/docker.sock"),
            under("HOME", ".docker/desktop/docker.sock"),
            under("HOME", ".colima/default/docker.sock"),
        ],
    }
}
