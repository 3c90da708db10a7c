//! Bundles in a real OCI registry on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use base64::prelude::*;
use serde_json::json;

use crate::bundles::todo_plugin;
use crate::support::registry::Registry;
use crate::support::{Output, Sandbox};

/// a0kit on a machine whose cache is `cache`.
fn on(cache: &Sandbox, plugin: &Sandbox, args: &str) -> Output {
    Output::of(plugin.command(args).env("A0KIT_CACHE", cache.path("")))
}

#[test]
fn a_team_releases_rules_and_a_plugin_moves_only_when_it_asks() {
    let registry = Registry::start();
    let rules = format!("{}/team/rules", registry.host);
    let publisher = Sandbox::empty();
    let key = publisher.a0kit("bundle keygen").exits(0).stdout;
    let release = |publisher: Sandbox, version: &str, guest: &str| {
        let publisher = publisher.with_bundle("rules.zip", &format!("builtin {version}"), guest);
        publisher.a0kit("bundle sign rules.zip --key minisign.key").exits(0);
        publisher.a0kit(&format!("bundle push rules.zip {rules}:{version}")).exits(0);
        publisher.a0kit(&format!("bundle push rules.zip {rules}:latest")).exits(0);
        publisher
    };
    let publisher = release(publisher, "1.0.0", "custom-rules-1");
    publisher.sh(&format!(
        "oras pull --plain-http {rules}:1.0.0 -o back
         cmp back/builtin-1.0.0.zip rules.zip; minisign -Vm back/builtin-1.0.0.zip -p minisign.pub
         oras manifest fetch --plain-http {rules}:1.0.0 | grep -F application/vnd.oci.image.manifest.v1+json"
    ));

    let (local, ci) = (Sandbox::empty(), Sandbox::empty());
    let plugin = Sandbox::plugin()
        .with("README.md", "TODO\n")
        .with("a0kit.yml", format!("keys:\n  - {key}"));
    on(&local, &plugin, &format!("bundle pin {rules}:latest")).exits(0);
    on(&local, &plugin, &format!("bundle pin {rules}:1.0.0")).exits(0);
    let lock = plugin.read("a0kit.lock");

    let publisher =
        release(release(publisher, "1.1.0", "custom-rules-2"), "2.0.0", "custom-rules-1");
    on(&ci, &plugin, "check --locked").exits(0).says("house/todo");
    let diff = on(&local, &plugin, &format!("bundle diff {rules}:1.0.0 {rules}:1.1.0 .")).exits(0);
    diff.says("+ house/fixme").says("house/todo: warn -> error in plugin").says(".: pass -> fail");
    assert_eq!(plugin.read("a0kit.lock"), lock);

    on(&local, &plugin, "bundle update").exits(0).says("-> builtin 1.1.0").says(".: pass -> fail");
    let updated = plugin.read("a0kit.lock");
    drop(registry);
    let report = on(&local, &plugin, "check --locked --format json").exits(1).stdout;
    publisher.write("report.json", report);
    let audit = on(&local, &plugin, &format!("audit {}", publisher.path("report.json").display()));
    audit.says("house/todo").says("README.md:1:1").says("1.1.0");

    on(&ci, &plugin, "check --locked").exits(3).says("check that the registry is up");
    on(&local, &plugin, "bundle update").exits(3).says("check that the registry is up");
    assert_eq!(plugin.read("a0kit.lock"), updated);
    on(&ci, &plugin.with("a0kit.lock", lock), "check --locked").exits(0);
}

#[test]
fn a_moved_tag_does_not_move_the_pin() {
    let (registry, plugin) =
        (Registry::start(), todo_plugin().with_bundle("new.zip", "house 1.1.0", "custom-rules-2"));
    let reference = format!("{}/rules:1", registry.host);
    plugin.a0kit(&format!("bundle push house.zip {reference}")).exits(0);
    plugin.write("a0kit.yml", format!("bundles: ['{reference}']\n"));
    plugin.a0kit("bundle pin").exits(0);
    plugin.a0kit(&format!("bundle push new.zip {reference}")).exits(0);
    on(&Sandbox::empty(), &plugin, "check --locked --only house").exits(0);
    plugin.a0kit(&format!("check --bundle {reference}")).exits(1);
    plugin.a0kit("bundle update").exits(0);
    plugin.a0kit("check --locked --only house").exits(1);
    plugin.a0kit(&format!("bundle pull {}/rules:absent", registry.host)).exits(2).says("the tag");
    for uncovered in ["rules:2", "other-rules:1"] {
        plugin.write("a0kit.yml", format!("bundles: ['{}/{uncovered}']\n", registry.host));
        plugin.a0kit("check").exits(2).says("does not pin the bundle");
    }
}

#[test]
fn a_changed_or_cut_off_download_leaves_the_lock_and_the_cache_whole() {
    let (registry, plugin, cache) = (Registry::start(), todo_plugin(), Sandbox::empty());
    plugin.a0kit(&format!("bundle push house.zip {}/rules:1.0.0", registry.host)).exits(0);
    plugin.a0kit("bundle pin").exits(0);
    let lock = plugin.read("a0kit.lock");
    let pin = |host: &str| on(&cache, &plugin, &format!("bundle pin {host}/rules:1.0.0"));

    pin(&cutting_proxy(&registry.host, 8192)).exits(3).says("cut off or changed");
    let blob = registry.home.sh("find data -name data -type f -size +8k").stdout;
    registry.home.sh(&format!("printf x | dd bs=1 seek=999 conv=notrunc of={blob}"));
    pin(&registry.host).exits(3).says("cut off or changed");

    assert_eq!(plugin.read("a0kit.lock"), lock);
    assert_eq!(cache.sh("find . -name '*.zip' -o -name '*.tmp'").stdout, "");
}

#[test]
fn the_usual_credential_files_are_used() {
    let home = Sandbox::empty();
    home.sh("htpasswd -Bbc users team open-sesame");
    let registry = Registry::with(home, "auth: { htpasswd: { realm: test, path: users } }");
    let auth = BASE64_STANDARD.encode("team:open-sesame");
    let plugin = todo_plugin().with(
        "auth/config.json",
        format!(r#"{{"auths":{{"{}":{{"auth":"{auth}"}}}}}}"#, registry.host),
    );
    let a0kit = |args: &str, variable: &str, path: &str| {
        let mut command = plugin.command(&format!("{args} {}/rules:1.0.0", registry.host));
        Output::of(command.env("HOME", plugin.path("")).env(variable, plugin.path(path)))
    };
    a0kit("bundle push house.zip", "DOCKER_CONFIG", "absent").exits(2).says("podman login");
    a0kit("bundle push house.zip", "DOCKER_CONFIG", "auth").exits(0);
    a0kit("bundle pull -o back.zip", "REGISTRY_AUTH_FILE", "auth/config.json").exits(0);
    plugin.sh("cmp house.zip back.zip; mkdir -p .config/containers; cp auth/config.json .config/containers/auth.json");
    a0kit("bundle pull", "XDG_CONFIG_HOME", ".config").exits(0);
}

/// The address of a proxy that drops each connection after `bytes` of answers.
fn cutting_proxy(upstream: &str, bytes: u64) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, upstream) = (listener.local_addr().unwrap().to_string(), upstream.to_owned());
    std::thread::spawn(move || {
        for mut client in listener.incoming().map_while(Result::ok) {
            let server = TcpStream::connect(&upstream).unwrap();
            let (mut requests, mut onward) =
                (client.try_clone().unwrap(), server.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut requests, &mut onward));
            std::thread::spawn(move || {
                let _ = std::io::copy(&mut server.take(bytes), &mut client)
                    .and_then(|_| client.flush());
                client.shutdown(std::net::Shutdown::Both)
            });
        }
    });
    address
}

#[test]
fn tags_are_read_to_the_last_page_however_short_and_a_rate_limit_is_no_verdict() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let rules = format!("{}/rules", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().map_while(Result::ok) {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            let head: String = lines.take_while(|line| !line.is_empty()).collect();
            let (status, body) = match head {
                _ if head.contains("/manifests/") => {
                    (429, json!({ "errors": [{ "code": "TOOMANYREQUESTS" }] }))
                }
                _ if head.contains("last=1.1.0") => (200, json!({ "name": "rules", "tags": null })),
                _ if head.contains("last=1.0.0") => {
                    (200, json!({ "name": "rules", "tags": ["1.1.0"] }))
                }
                _ => (200, json!({ "name": "rules", "tags": ["1.0.0"] })),
            };
            let _ = write!(client, "HTTP/1.1 {status} -\r\nConnection: close\r\n\r\n{body}");
        }
    });
    let digest = format!("sha256:{}", "0".repeat(64));
    let pin = json!({ "name": "rules", "version": "1.0.0", "source": format!("{rules}:1.0.0"), "digest": digest });
    let lock = json!({ "format": 1, "bundles": [pin] });
    let output = Sandbox::plugin().with("a0kit.lock", lock.to_string()).a0kit("bundle update");
    output.exits(3).says(&format!("cannot pull `{rules}:1.1.0`"));
}
