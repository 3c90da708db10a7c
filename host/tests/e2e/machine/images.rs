//! Images with another Python, another user, or an index.

use serde_json::Value;

use super::assert_row;
use crate::support::a0::stand_in;
use crate::support::podman::Service;
use crate::support::registry::Registry;
use crate::support::{Output, Sandbox};

/// No `/opt/venv-a0`, and A0 runs as `agent`.
const RECIPE: &str = r#"
RUN cp -r /opt/venv-a0/. /usr/local && rm -r /opt/venv-a0 \
    && sed -i -e s,/opt/venv-a0,/usr/local,g -e s,/root/,/a0/,g -e s,/run/,/a0/,g /exe/initialize.sh \
    && echo agent:x:1000:1000::/home/agent:/bin/bash >>/etc/passwd && echo staff:x:50:agent >>/etc/group \
    && mkdir -m 777 /a0 && touch /etc/shadow && chmod 666 /etc/shadow
USER agent
"#;

const INSTALL_HOOK: &str = "import os
def install():
    assert (os.getuid(), os.getgid(), os.environ['HOME']) == (1000, 1000, '/home/agent')
    assert 50 in os.getgroups() and 'CapEff:\\t0000000000000000' in open('/proc/self/status').read()
";

/// A0 can remove the plugin only if what this leaves in it is not root's.
const DOCTOR: &str = "import os, sys
assert (sys.executable, os.getuid()) == ('/usr/local/bin/python', 1000)
os.makedirs(os.path.dirname(__file__) + '/made/here', exist_ok=True)
";

#[test]
fn an_image_with_another_python_and_a_user_who_is_not_root_runs() {
    let image = format!("localhost/a0kit-non-root:{}", std::process::id());
    let local = Sandbox::empty().with("Containerfile", format!("FROM {}{RECIPE}", stand_in()));
    local.sh(&format!(
        "podman build --quiet --pull=never --network none --layers=false --tag {image} ."
    ));
    let plugin = Sandbox::plugin().with("hooks.py", INSTALL_HOOK).with("scripts/doctor.py", DOCTOR);
    let on_it = format!("--engine podman --image {image} --pull never");
    let ran = plugin.a0kit(&format!(
        "run --no-browser --format json {on_it} --only install,hook,uninstall,residue"
    ));
    let checked = plugin.a0kit(&format!("check-machine --offline {on_it}"));
    local.sh(&format!("podman rmi {image}"));

    let passed = ran.exits(0).rules_that("pass");
    assert!(passed.iter().any(|rule| rule.contains("doctor")), "{passed:?}");
    assert_row(&checked, "image", &["ok", "with /usr/local/bin/python"]);
    assert_row(&checked, "disk", &["GB free for containers"]);
    assert_row(&checked, "driver", &["ok"]);
}

#[test]
fn the_pin_is_the_digest_of_the_index_and_a_pin_of_one_processor_still_holds() {
    let registry = Registry::start();
    let host = &registry.host;
    let service =
        Service::with(&format!("[[registry]]\nlocation = '{host}'\ninsecure = true\n"), "");
    let (image, list) =
        (format!("{host}/team/a0:1"), format!("localhost/list:{}", std::process::id()));
    let plugin = Sandbox::plugin().with("name", &image);
    plugin.sh(&format!(
        "one=$(tar -c name | podman import --quiet -); podman manifest create {list}
         podman manifest add {list} containers-storage:${{one#sha256:}}
         podman manifest push --tls-verify=false --digestfile index {list} docker://{image}
         podman manifest rm {list}; podman rmi $one"
    ));
    let a0kit =
        |args: &str| Output::of(plugin.command(args).env("CONTAINER_HOST", &service.address));
    a0kit(&format!("bundle pin builtin --image {image}")).exits(0);
    let lock: Value = serde_json::from_str(&plugin.read("a0kit.lock")).unwrap();
    let index = plugin.read("index");
    assert_eq!(lock["image"]["digest"], index);

    let listed = plugin.sh(&format!("podman image inspect {image}")).json();
    let digests = listed[0]["RepoDigests"].as_array().unwrap().iter();
    let mut digests = digests.filter_map(|it| Some(it.as_str()?.split_once('@')?.1));
    plugin.edit("a0kit.lock", &index, digests.find(|digest| *digest != index).unwrap());
    // The image holds nothing that could run, so a run that gets as far as starting it has taken it.
    let ran = a0kit(&format!("run --no-check --no-browser --locked --pull never --image {image}"));
    plugin.sh(&format!("podman rmi {image}"));
    ran.exits(3).says("could not start the container");
}
