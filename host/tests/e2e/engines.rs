//! Engines, boots that fail, and what is left when a run is cut short.

use std::fs;
use std::process::Command;

use base64::prelude::*;
use rustix::process::{Signal, kill_process};
use serde_json::{Value, json};

use crate::support::a0::stand_in;
use crate::support::podman::{Service, containers_of};
use crate::support::registry::Registry;
use crate::support::{Background, Output, Sandbox, eventually};

/// Holds the run in its install stage until `/.a0kit/go` exists.
const WAITS: &str = "import os, time
def install():
    while not os.path.exists('/.a0kit/go'):
        time.sleep(0.05)
";

#[test]
fn an_address_may_have_one_slash_as_for_podman() {
    let service = Service::with("", "");
    let plugin = Sandbox::plugin();
    let one_slash = service.address.replace("unix://", "unix:");
    Output::of(plugin.command("down").env("CONTAINER_HOST", one_slash)).exits(0);
}

#[test]
fn without_an_engine_or_an_image_there_is_no_verdict() {
    let plugin = Sandbox::plugin();
    let nowhere = format!("unix://{}", plugin.path("no.sock").display());
    for (engine, variable) in [("podman", "CONTAINER_HOST"), ("docker", "DOCKER_HOST")] {
        let mut command = run(&plugin, "");
        let output =
            Output::of(command.env("A0KIT_ENGINE", engine).env(variable, &nowhere)).exits(3);
        output
            .says("no container engine answers")
            .says("install podman or start Docker")
            .says(&nowhere);
    }

    let with_image =
        |flags: &str| plugin.a0kit(&format!("run --only residue --engine podman {flags}"));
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
        let output = Background::start(run(&plugin, flags)).finish();
        assert_eq!(output.stderr.matches("trying once more").count(), 1, "{}", output.stderr);
        output
    };
    boot("die-once", "").exits(0).says("its container stopped");
    boot("die", "").exits(3).says("A0 did not boot in two attempts").says("entered FATAL state");
    boot("hang-once", "--boot-timeout 10").exits(0).says("did not answer within 10 s");
    boot("hang", "--boot-timeout 1").exits(3).says("--boot-timeout").says("Preload completed.");
}

#[test]
fn ctrl_c_removes_a_container_that_is_being_made_or_was_to_be_kept() {
    let plugin = Sandbox::plugin().with("a0kit.yml", "e2e_pod_env: { STAND_IN_BOOT: hang }");
    for has_started in [false, true] {
        let mut run = Background::start(run(&plugin, "--keep"));
        run.await_words("boot ");
        let runs = |container: &Value| container["State"] == "running";
        eventually("it runs", || !has_started || containers_of(run.pid()).iter().any(runs));
        run.interrupt().exits(130);
    }
}

#[test]
fn the_next_run_removes_what_a_killed_one_left_and_nothing_of_a_live_one() {
    let [killed_plugin, live_plugin] = [(); 2].map(|()| Sandbox::plugin().with("hooks.py", WAITS));
    let temporary = Sandbox::empty();
    let mut command = run(&killed_plugin, "");
    command.env("TMPDIR", temporary.path(""));
    let (mut killed, mut live) =
        (Background::start(command), Background::start(run(&live_plugin, "--network private")));
    killed.await_boot();
    live.await_boot();
    let has_service = || !temporary.sh("find . -name podman.sock").stdout.is_empty();
    assert!(has_service());
    let dead = killed.pid();
    kill_process(dead, Signal::KILL).unwrap();
    assert_eq!(killed.wait().code, None);
    eventually("its podman service ends", || !has_service());

    killed_plugin.a0kit("down --engine podman").exits(0);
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
    live_plugin.sh(&format!("podman exec {} touch /.a0kit/go", container["Id"]));
    live.finish().exits(0);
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
        Background::start(command).finish().exits(1)
    };
    assert_eq!(
        with_docker("--network private").says("there is a way out").rules_that("fail"),
        ["install/refused"]
    );
    assert_eq!(
        with_docker("--offline").says(".gitignore` stays changed").rules_that("fail"),
        ["residue/files"]
    );
}

#[test]
fn an_images_volume_and_cleared_entry_point_and_an_engine_without_logs_do_no_harm() {
    // Other tests make volumes meanwhile, so only this container's count.
    let notes_volumes = "podman inspect $A0_CONTAINER \
        --format '{{range .Mounts}}{{println .Name}}{{end}}' >> artifacts/volumes";
    let plugin = Sandbox::plugin().with("tests/e2e/hooks/verify-installed", notes_volumes);
    let service = Service::with("", "log_driver = 'none'");
    let image = format!("localhost/a0kit-odd:{}", std::process::id());
    let recipe = format!(
        "FROM {}\nVOLUME /data\nENTRYPOINT [\"\"]\nCMD [\"/exe/initialize.sh\", \"main\"]\n",
        stand_in()
    );
    let local = Sandbox::empty().with("Containerfile", recipe);
    local.sh(&format!("podman build --quiet --pull=never --tag {image} ."));
    for (engine, variable) in [("podman", "CONTAINER_HOST"), ("docker", "DOCKER_HOST")] {
        let mut command = plugin.command(&format!(
            "run --only hook,residue --offline --engine {engine} --image {image}"
        ));
        Output::of(command.env(variable, &service.address)).exits(0);
        let (used, left) = (plugin.read("artifacts/volumes"), local.sh("podman volume ls --quiet"));
        assert!(left.stdout.lines().all(|name| !used.contains(name)), "with {engine}: {used}");
    }
    local.sh(&format!("podman rmi {image}"));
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
    let local = Sandbox::empty().with("name", &image);
    local.sh(&format!(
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
                "run --only residue --engine {engine} --image {image} --pull {pull}"
            ));
            command
                .env("REGISTRY_AUTH_FILE", logins.path("auth.json"))
                .env("DOCKER_CONFIG", logins.path(""));
            command.env(variable, &service.address);
            Background::start(command).finish().exits(3)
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
        local.sh(&format!("podman rmi {image}"));
    }
}

/// It starts podman's service by itself, which must outlast Ctrl-C and end with a0kit.
fn run(plugin: &Sandbox, flags: &str) -> Command {
    let mut command = plugin.booting(&format!("run --no-check {flags}"));
    command.env_remove("CONTAINER_HOST");
    command
}
