//! What the tests share: scratch repositories, processes, servers and guests.

pub mod a0;
mod background;
mod booting;
pub mod custom_rules;
mod output;
pub mod podman;
pub mod registry;
mod sandbox;
mod snapshot;
pub mod test_guests;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs};

pub use background::Background;
pub use output::Output;
pub use sandbox::Sandbox;
pub use snapshot::{normalise, transcript};

pub const MANIFEST: &str =
    "name: demo\ntitle: Demo\ndescription: Greets the user.\nversion: 1.0.0\n";

/// For `a0kit.yml`. The red-proof waits all of this for each step that fails.
pub const SHORT_WAITS: &str = "browser: { wait_seconds: 4 }\n";

/// For `--only`. With the rule for undefined steps, Node would start a second time.
pub const RED_PROOF_RULES: &str = "behaviour/scenario,behaviour/fake-green";

/// A path in this checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("..").join(path)
}

/// A folder that outlives the tests, so that compiled components and built guests are reused.
pub fn persistent_dir(name: &str) -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&dir).unwrap();
    dir
}

/// Waits for something that another process brings about. The deadline only ends a hang.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        sleep(Duration::from_millis(100));
    }
}

/// Has `launcher`, such as `nohup`, start the command.
pub fn through(mut launcher: Command, command: &Command) -> Command {
    launcher.arg(command.get_program()).args(command.get_args());
    launcher.current_dir(command.get_current_dir().unwrap()).stdin(Stdio::null());
    launcher.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    launcher
}
