//! The engines that a0kit can drive.

use crate::util::choice::choice;

choice! {
    EngineKind {
        Podman,
        Docker,
    }
}

impl EngineKind {
    /// The environment variable that names this engine's socket, for a0kit and for the engine's own
    /// command.
    pub fn address_variable(self) -> &'static str {
        match self {
            Self::Podman => "CONTAINER_HOST",
            Self::Docker => "DOCKER_HOST",
        }
    }
}
