//! A real OCI registry on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::Sandbox;

/// Debian's `docker-registry`, until it is dropped.
pub struct Registry {
    pub host: String,
    process: Child,
    pub home: Sandbox,
}

impl Registry {
    pub fn start() -> Self {
        Self::with(Sandbox::empty(), "")
    }

    pub fn with(home: Sandbox, more_config: &str) -> Self {
        let config = format!(
            "version: 0.1\nhttp: {{ addr: '127.0.0.1:0' }}\n{more_config}\nstorage: {{ filesystem: {{ rootdirectory: data }} }}\n"
        );
        home.write("config.yml", config);
        let mut command = Command::new("docker-registry");
        command.args(["serve", "config.yml"]).current_dir(home.path("")).stdout(Stdio::null());
        let mut process = command.stderr(Stdio::piped()).spawn().expect("`make test` installs it");
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let listening =
            |line: String| Some(line.split_once("listening on ")?.1.split('"').next()?.to_owned());
        let host = log.find_map(listening).expect("the registry did not start");
        std::thread::spawn(move || log.for_each(drop));
        Self { host, process, home }
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
