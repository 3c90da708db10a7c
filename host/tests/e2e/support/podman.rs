//! podman's services, shared or a test's own, and the containers that podman has.

use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs, thread};

use a0kit::container::{Engine, EngineKind};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::{Output, Sandbox, eventually};

/// The address of a service that lasts as long as the tests. Without it, each a0kit starts one.
pub fn shared_service() -> &'static str {
    static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
        let connecting = Engine::connect(Some(EngineKind::Podman));
        // The test that asks first may be inside a runtime already.
        let connect = || tokio::runtime::Runtime::new().unwrap().block_on(connecting).unwrap();
        thread::spawn(connect).join().unwrap()
    });
    ENGINE.address()
}

/// podman's API on a private socket, until it is dropped. It serves Docker's API as well.
pub struct Service {
    pub address: String,
    process: Child,
    _home: Sandbox,
}

impl Service {
    pub fn start() -> Self {
        Self::with("", "")
    }

    /// `registries` is its whole `registries.conf`, and `containers` adds to that table of its
    /// `containers.conf`.
    pub fn with(registries: &str, containers: &str) -> Self {
        const TABLE: &str = "[containers]\n";
        let usual = env::var("CONTAINERS_CONF").map(|path| fs::read_to_string(path).unwrap());
        let settings =
            usual.unwrap_or(TABLE.into()).replace(TABLE, &format!("{TABLE}{containers}\n"));
        let home = Sandbox::empty()
            .with("registries.conf", registries)
            .with("auth.json", "{}")
            .with("containers.conf", settings);
        let address = format!("unix://{}", home.path("api.sock").display());
        let mut command = Command::new("podman");
        command
            .args(["system", "service", "--time=0", &address])
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.env("CONTAINERS_CONF", home.path("containers.conf"));
        command.env("CONTAINERS_REGISTRIES_CONF", home.path("registries.conf"));
        let process = command.env("REGISTRY_AUTH_FILE", home.path("auth.json")).spawn().unwrap();
        eventually("podman listens", || home.path("api.sock").exists());
        Self { address, process, _home: home }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        // Not SIGKILL: a rootless podman runs as a child of this process, which passes other
        // signals on.
        let _ = kill_process(self.pid(), Signal::TERM);
        let _ = self.process.wait();
    }
}

/// The containers that this a0kit made, running or not.
pub fn containers_of(a0kit: Pid) -> Vec<Value> {
    let mut command = Command::new("curl");
    command.args(["--fail", "--unix-socket", shared_service().trim_start_matches("unix://")]);
    command.args(["--noproxy", "*", "http://podman/v4.0.0/libpod/containers/json?all=true"]);
    let all: Vec<Value> = serde_json::from_value(Output::of(&mut command).exits(0).json()).unwrap();
    let owner = |container: &Value| {
        serde_json::from_str::<Value>(container["Labels"]["a0kit.owner"].as_str()?).ok()
    };
    all.into_iter()
        .filter(|it| owner(it).is_some_and(|owner| owner["pid"] == a0kit.as_raw_nonzero().get()))
        .collect()
}

pub fn container_exists(id: &str) -> bool {
    Output::of(Command::new("podman").args(["container", "exists", id.trim()])).code == Some(0)
}
