//! Engines, boots that fail, and what is left when a run is cut short.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use base64::prelude::*;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::{Value, json};

use crate::a0::stand_in;
use crate::podman::Service;
use crate::registry::Registry;
use crate::support::{Ran, Sandbox, eventually};

/// Holds the run in its install stage until [`Run::release`].
const WAITS: &str = "import os, time
def install():
    while not os.path.exists('/.a0kit/go'):
        time.sleep(0.05)
";

#[test]
fn without_an_engine_or_an_image_there_is_no_verdict() {
    let plugin = Sandbox::plugin();
    let nowhere = format!("unix://{}", plugin.path("no.sock").display());
    for (engine, variable) in [("podman", "CONTAINER_HOST"), ("docker", "DOCKER_HOST")] {
        let mut command = run(&plugin, "");
        let ran = Ran::of(command.env("A0KIT_ENGINE", engine).env(variable, &nowhere)).exits(3);
        ran.says("no container engine answers")
            .says("install podman or start Docker")
            .says(&nowhere);
    }

    let with_image = |flags: &str| plugin.a0kit(&format!("run --no-check --engine podman {flags}"));
    with_image("--image 127.0.0.1:9/absent --pull never")
        .exits(3)
        .says("podman pull 127.0.0.1:9/absent:latest");
    with_image("--image 'not a name' --pull never").exits(2).says("is not the name of an image");
}

#[test]
fn a_boot_that_fails_is_tried_once_more_and_then_shown_with_its_log() {
    let boot = |fault: &str, flags: &str| {
        let plugin = Sandbox::plugin()
            .with("a0kit.yml", format!("e2e_pod_env: {{ STAND_IN_BOOT: {fault} }}"));
        let ran = Run::start(run(&plugin, flags)).finish_clean();
        assert_eq!(ran.stderr.matches("trying once more").count(), 1, "{}", ran.stderr);
        ran
    };
    boot("die-once", "").exits(0).says("its container stopped");
    boot("die", "").exits(3).says("A0 did not boot in two attempts").says("entered FATAL state");
    boot("hang-once", "--boot-timeout 10").exits(0).says("did not answer within 10 s");
    boot("hang", "--boot-timeout 1").exits(3).says("--boot-timeout").says("Preload completed.");
}

#[test]
fn an_a0_that_dies_or_hangs_at_any_stage_gives_no_verdict() {
    let stop = "import os, signal, time\ndef stop():\n    os.kill(1, signal.SIGTERM)\n    time.sleep(60)\n";
    let freeze = "import os, signal\ndef install():\n    os.kill(os.getpid(), signal.SIGSTOP)\n";
    for (file, code, reason) in [
        ("hooks.py", format!("{stop}install = stop"), "A0's container stopped"),
        ("scripts/doctor.py", format!("{stop}stop()"), "A0's container stopped"),
        ("hooks.py", format!("{stop}uninstall = stop"), "A0's container stopped"),
        ("hooks.py", freeze.into(), "it was silent for 10 s"),
    ] {
        let plugin = Sandbox::plugin().with(file, code);
        let ran = Run::start(run(&plugin, "--boot-timeout 10 --format json")).finish_clean();
        assert_eq!(
            ran.exits(3).says(reason).says("Starting UI/API server").rules_that("fail"),
            [""; 0]
        );
    }
}

#[test]
fn a_signal_removes_the_container_whether_a0_is_booting_or_in_use() {
    let booting = Sandbox::plugin().with("a0kit.yml", "e2e_pod_env: { STAND_IN_BOOT: hang }");
    for moment in [Run::await_boot_start, Run::await_container] {
        let run = Run::start(run(&booting, "--keep"));
        moment(&run);
        // A terminal sends Ctrl-C to the whole group.
        kill_process_group(run.pid(), Signal::INT).unwrap();
        run.finish_clean().exits(130);
    }

    let plugin = Sandbox::plugin().with("hooks.py", WAITS);
    let run = Run::start(run(&plugin, ""));
    run.await_boot();
    kill_process(run.pid(), Signal::TERM).unwrap();
    run.finish_clean().exits(130);
}

#[test]
fn the_next_run_removes_what_a_killed_one_left_and_nothing_of_a_live_one() {
    let [doomed, lucky] = [(); 2].map(|()| Sandbox::plugin().with("hooks.py", WAITS));
    let temporary = Sandbox::empty();
    let mut command = run(&doomed, "");
    command.env("TMPDIR", temporary.path(""));
    let (killed, live) = (Run::start(command), Run::start(run(&lucky, "")));
    killed.await_boot();
    live.await_boot();
    let dead = killed.pid();
    kill_process(dead, Signal::KILL).unwrap();
    assert_eq!(killed.finish().code, None);
    eventually("its podman service ends", || {
        temporary.sh("find . -name podman.sock").stdout.is_empty()
    });

    doomed.a0kit("down --engine podman").exits(0);
    assert_eq!(containers_of(dead), [Value::Null; 0]);
    let [container] = &containers_of(live.pid())[..] else {
        panic!("the live run lost its container")
    };
    let ports = container["Ports"]
        .as_array()
        .unwrap()
        .iter()
        .map(|port| (&port["host_ip"], &port["container_port"]));
    assert_eq!(ports.collect::<Vec<_>>(), [(&json!("127.0.0.1"), &json!(80))]);
    live.release();
    live.finish_clean().exits(0);
}

#[test]
fn losing_the_engine_gives_no_verdict_and_the_next_run_cleans_up() {
    let (plugin, service) = (Sandbox::plugin().with("hooks.py", WAITS), Service::start());
    let mut command = run(&plugin, "");
    command.env("CONTAINER_HOST", &service.address);
    let run = Run::start(command);
    run.await_boot();
    drop(service);
    run.release();

    let pid = run.pid();
    run.finish().exits(3).says("podman could not");
    plugin.a0kit("down --engine podman").exits(0);
    assert_eq!(containers_of(pid), [Value::Null; 0]);
}

#[test]
fn dockers_api_gives_the_same_verdicts_and_offline_has_no_route_out() {
    let service = Service::start();
    let hook = "def install():
    open('/git/agent-zero/.gitignore', 'a').write('left-behind\\n')
    assert len(open('/proc/net/route').readlines()) <= 1, 'there is a way out'
";
    let plugin = Sandbox::plugin().with("hooks.py", hook);
    let with_docker = |flags: &str| {
        let mut command = run(&plugin, &format!("--format json {flags}"));
        command.env("A0KIT_ENGINE", "docker").env("DOCKER_HOST", &service.address);
        Run::start(command).finish_clean().exits(1)
    };
    assert_eq!(with_docker("").says("there is a way out").rules_that("fail"), ["install/refused"]);
    assert_eq!(with_docker("--offline").says("left-behind").rules_that("fail"), ["residue/files"]);
}

#[test]
fn a_private_image_is_pulled_with_the_saved_login_when_that_is_allowed() {
    let home = Sandbox::empty();
    home.sh("htpasswd -cbB users me secret");
    let registry = Registry::with(home, "auth: { htpasswd: { realm: test, path: users } }");
    let (host, plugin) = (&registry.host, Sandbox::plugin());
    let service =
        Service::with(&format!("[[registry]]\nlocation = '{host}'\ninsecure = true\n"), "");
    let image = format!("{host}/team/not-a0:1");
    let desk = Sandbox::empty().with("name", &image);
    desk.sh(&format!(
        "tar -c name | podman import - {image}
         podman push --tls-verify=false --creds me:secret {image}; podman rmi {image}"
    ));
    let login = json!({ "auths": { host: { "auth": BASE64_STANDARD.encode("me:secret") } } });

    for (engine, variable, file) in
        [("podman", "CONTAINER_HOST", "auth.json"), ("docker", "DOCKER_HOST", "config.json")]
    {
        let logins = Sandbox::empty();
        let with_pull = |pull: &str| {
            let mut command = plugin.command(&format!(
                "run --no-check --engine {engine} --image {image} --pull {pull}"
            ));
            command
                .env("REGISTRY_AUTH_FILE", logins.path("auth.json"))
                .env("DOCKER_CONFIG", logins.path(""));
            command.env(variable, &service.address);
            Run::start(command).finish_clean().exits(3)
        };
        with_pull("missing").says(&format!("`{engine} login {host}`"));
        logins.write(file, login.to_string());
        with_pull("never").says("does not have the image");
        // The image holds nothing that could run, so a run that gets as far as starting it has
        // pulled it.
        with_pull("missing").says("could not start the container");

        fs::remove_file(logins.path(file)).unwrap();
        with_pull("missing").says("could not start the container");
        with_pull("always").says("could not pull");
        desk.sh(&format!("podman rmi {image}"));
    }
}

fn run(plugin: &Sandbox, flags: &str) -> Command {
    let mut command =
        plugin.command(&format!("run --no-check --pull never --image {} {flags}", stand_in()));
    command.env("A0KIT_ENGINE", "podman");
    command
}

/// a0kit in the background, in a process group of its own.
struct Run {
    process: Child,
    output: Sandbox,
}

impl Run {
    fn start(mut command: Command) -> Self {
        let output = Sandbox::empty();
        let file = |name| File::create(output.path(name)).unwrap();
        command.process_group(0);
        Self { process: command.stdout(file("out")).stderr(file("err")).spawn().unwrap(), output }
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    fn await_boot_start(&self) {
        eventually("the boot begins", || self.output.read("err").contains("boot "));
    }

    fn await_container(&self) {
        eventually("the container runs", || {
            containers_of(self.pid()).iter().any(|it| it["State"] == "running")
        });
    }

    fn await_boot(&self) {
        let booted = format!("boot {}: pass", stand_in());
        eventually("A0 is up", || self.output.read("err").contains(&booted));
    }

    fn release(&self) {
        self.output
            .sh(&format!("podman exec {} touch /.a0kit/go", containers_of(self.pid())[0]["Id"]));
    }

    fn finish(mut self) -> Ran {
        eventually("the run ends", || self.process.try_wait().unwrap().is_some());
        let code = self.process.wait().unwrap().code();
        Ran { code, stdout: self.output.read("out"), stderr: self.output.read("err") }
    }

    /// Waits for the end, and demands that no container is left.
    fn finish_clean(self) -> Ran {
        let (pid, ran) = (self.pid(), self.finish());
        assert_eq!(containers_of(pid), [Value::Null; 0], "{}", ran.stderr);
        ran
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn containers_of(pid: Pid) -> Vec<Value> {
    let mut command = Command::new("podman");
    command.args(["ps", "--all", "--filter", "label=a0kit.owner", "--format", "json"]);
    let all: Vec<Value> = serde_json::from_value(Ran::of(&mut command).exits(0).json()).unwrap();
    let owner = |container: &Value| {
        serde_json::from_str::<Value>(container["Labels"]["a0kit.owner"].as_str()?).ok()
    };
    all.into_iter()
        .filter(|it| owner(it).is_some_and(|owner| owner["pid"] == pid.as_raw_nonzero().get()))
        .collect()
}
