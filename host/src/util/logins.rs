//! What `podman login` and `docker login` have saved.

use std::env;
use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use docker_credential::DockerCredential;

/// Either login serves both engines, and bundles too. This may run a credential helper.
pub(crate) fn saved(registry: &str) -> Option<DockerCredential> {
    let in_file = |path: PathBuf| {
        let file = BufReader::new(File::open(path).ok()?);
        docker_credential::get_credential_from_reader(file, registry).ok()
    };
    let dockers_name =
        if registry == "docker.io" { "https://index.docker.io/v1/" } else { registry };
    let podmans = podman_files().into_iter().find_map(in_file);
    podmans.or_else(|| docker_credential::get_credential(dockers_name).ok())
}

/// In the order in which podman reads them. The crate knows only the first of the usual two, and
/// that only where `XDG_RUNTIME_DIR` is set, as it seldom is in a container.
fn podman_files() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    if let Some(chosen) = variable("REGISTRY_AUTH_FILE") {
        return vec![chosen];
    }
    let user = rustix::process::getuid().as_raw();
    let runtime = variable("XDG_RUNTIME_DIR").map(|dir| dir.join("containers"));
    let runtime = runtime.unwrap_or_else(|| format!("/run/containers/{user}").into());
    let config = variable("XDG_CONFIG_HOME").or_else(|| Some(variable("HOME")?.join(".config")));
    let folders = [runtime].into_iter().chain(config.map(|dir| dir.join("containers")));
    folders.map(|dir| dir.join("auth.json")).collect()
}
