//! Which of several engines a0kit takes.

use std::os::unix::net::UnixListener;
use std::process::Command;

use a0kit::Digest;
use serde_json::json;

use super::server::Server;
use super::{add_script, assert_row, check_machine};
use crate::support::{Output, Sandbox, through};

/// A Docker with no container and no image.
fn docker(home: &Sandbox, socket: &str) -> Server {
    std::fs::create_dir_all(home.path(socket).parent().unwrap()).unwrap();
    let listener = UnixListener::bind(home.path(socket)).unwrap();
    let server = Server::start(move || Ok(listener.accept()?.0));
    server.answer("/version", r#"{"ApiVersion": "1.41"}"#);
    server.answer("/_ping", "OK");
    server.answer("/containers/json", "[]");
    server.answer("/info", r#"{"DockerRootDir": "/in/a/virtual/machine"}"#);
    server
}

/// As `docker context create` writes it.
fn add_context(home: &Sandbox, name: &str, address: &str) {
    let meta =
        json!({ "Name": name, "Metadata": {}, "Endpoints": { "docker": { "Host": address } } });
    home.write(
        &format!(".docker/contexts/meta/{}/meta.json", Digest::of(name).hex()),
        meta.to_string(),
    );
}

/// Runs it with an empty `/run`, so that it cannot find this machine's own engines.
fn alone(home: &Sandbox, command: &mut Command) -> Output {
    let hide = "/usr/bin/mount -t tmpfs none /run && exec \"$@\"";
    let mut unshare = Command::new("/usr/bin/unshare");
    unshare.args(["--map-root-user", "--mount", "/bin/sh", "-c", hide, "sh"]).env_clear();
    command.env("HOME", home.path("")).env("PATH", home.path("bin")).env_remove("CONTAINER_HOST");
    Output::of(&mut through(unshare, command))
}

#[test]
fn the_engine_that_has_the_image_wins_and_else_the_current_context() {
    let home = Sandbox::plugin();
    let address = |socket: &str| format!("unix://{}", home.path(socket).display());
    let sockets = ["orb.sock", "rancher.sock", ".colima/a0/docker.sock"];
    let [orbstack, rancher, colima] = sockets.map(|socket| docker(&home, socket));
    add_context(&home, "orbstack", &address("orb.sock"));
    add_context(&home, "rancher-desktop", &address("rancher.sock"));
    add_context(&home, "a-stopped-one", &address("gone.sock"));
    home.write(".docker/contexts/meta/damaged/meta.json", "{");
    home.write(
        ".docker/config.json",
        "\u{feff}{\r\n\t\"currentContext\": \"rancher-desktop\"\r\n}",
    );
    let check = |variables: &[(&str, &str)]| {
        let mut command = check_machine(&home, "--image example.test/a0:1 --chromium none");
        alone(&home, command.envs(variables.iter().copied()))
    };

    let output = check(&[]);
    assert_row(&output, "engine", &["ok docker at", "rancher.sock"]);
    assert_row(&output, "image", &["note", "`docker pull example.test/a0:1`"]);
    assert_row(&output, "disk", &["GB free in", "a0kit-test-"]);

    colima.answer("/images/example.test/a0:1/json", r#"{"Id": "sha256:00"}"#);
    assert_row(&check(&[]), "engine", &[".colima/a0/docker.sock"]);
    assert_row(&check(&[("DOCKER_CONTEXT", "orbstack")]), "engine", &["orb.sock"]);
    let both = [("DOCKER_CONTEXT", "orbstack"), ("DOCKER_HOST", &address("rancher.sock"))];
    assert_row(&check(&both), "engine", &["rancher.sock"]);
    assert_row(&check(&[("DOCKER_CONTEXT", "orb")]), "engine", &["no context called `orb`"]);

    // A later command has no image to go by, and looks for the A0 that `up` left.
    let folder = home.path("").canonicalize().unwrap();
    let key = Digest::of(folder.as_os_str().as_encoded_bytes()).hex();
    let name = format!("/a0kit-kept-{}", &Digest::of(key).hex()[..16]);
    let kept = json!([{ "Id": "1", "Names": [name], "Labels": {}, "Created": 1 }]);
    orbstack.answer("/containers/json", kept.to_string());
    alone(&home, &mut home.command("down")).exits(0).says("A0 is removed");
    assert!(orbstack.take_requests().iter().any(|path| path.ends_with(&name)));
    assert!(!rancher.take_requests().iter().any(|path| path.ends_with(&name)));
}

#[test]
fn without_an_engine_the_fix_depends_on_what_is_installed() {
    let home = Sandbox::empty();
    let check = || alone(&home, &mut check_machine(&home, "--chromium none")).exits(3);
    assert_row(&check(), "engine", &["no container engine answers", "install one with `sudo"]);
    add_script(&home, "bin/colima", "");
    assert_row(&check(), "engine", &["`colima start`"]);
    home.write(".colima/a0/colima.yaml", "");
    assert_row(&check(), "engine", &["`colima start a0`"]);
}
