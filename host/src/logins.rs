//! What `podman login` and `docker login` have saved.

use docker_credential::DockerCredential;

/// Either login serves both engines, and bundles too. This may run a credential helper.
pub fn saved(registry: &str) -> Option<DockerCredential> {
    let dockers_name =
        if registry == "docker.io" { "https://index.docker.io/v1/" } else { registry };
    docker_credential::get_podman_credential(registry)
        .or_else(|_| docker_credential::get_credential(dockers_name))
        .ok()
}
