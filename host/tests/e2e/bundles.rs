//! Packing, pinning, signing and comparing bundles that are files.

use std::fs;
use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::test_guests::{component, pack};

/// A plugin whose README says TODO, with `house.zip` beside it.
pub fn todo_plugin() -> Sandbox {
    Sandbox::plugin().with("README.md", "TODO\n").with_bundle(
        "house.zip",
        "house 1.0.0",
        "custom-rules-1",
    )
}

fn bundle_names(sandbox: &Sandbox, args: &str) -> Vec<Value> {
    let report = sandbox.a0kit(&format!("check --format json {args}")).json();
    report["bundles"].as_array().unwrap().iter().map(|bundle| bundle["name"].clone()).collect()
}

/// Writes `house.zip` again with its members changed.
fn repack(sandbox: &Sandbox, change: impl FnOnce(&mut Vec<(String, Vec<u8>)>)) {
    let mut old = zip::ZipArchive::new(fs::File::open(sandbox.path("house.zip")).unwrap()).unwrap();
    let read = |index| {
        let (mut member, mut content) = (old.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut content).unwrap();
        (member.name().unwrap().into_owned(), content)
    };
    let mut members: Vec<_> = (0..2).map(read).collect();
    change(&mut members);
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        new.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(&content).unwrap();
    }
    sandbox.write("house.zip", new.finish().unwrap().into_inner());
}

#[test]
fn packing_is_reproducible_and_lists_what_it_holds() {
    let sandbox = todo_plugin().with("again.zip", pack("house 1.0.0", "custom-rules-1"));
    sandbox.sh("cmp house.zip again.zip");
    let manifest = sandbox.a0kit("bundle inspect house.zip --format json").exits(0).json();
    assert_eq!(
        manifest["digest"],
        format!("sha256:{}", &sandbox.sh("sha256sum house.zip").stdout[..64])
    );
    assert_eq!(manifest["contract"], json!({ "a0kit:policy": "0.1.1" }));
    assert_eq!(manifest["components"][0]["world"], "policy");
    assert_eq!(manifest["components"][0]["rules"][0]["id"], "house/todo");
    sandbox.a0kit("bundle inspect house.zip").exits(0).says("house 1.0.0").says("house/draft");
}

#[test]
fn the_built_in_bundle_is_an_ordinary_one() {
    let plugin = Sandbox::plugin();
    plugin.a0kit("bundle export -o tests/builtin.zip").exits(0);
    let report =
        |args| plugin.a0kit(&format!("check --only manifest --format json {args}")).exits(0).json();
    let (embedded, exported) = (report(""), report("--bundle tests/builtin.zip"));
    assert_eq!(exported["bundles"][0]["digest"], embedded["bundles"][0]["digest"]);
    assert_eq!(exported["plugins"][0]["results"], embedded["plugins"][0]["results"]);
}

#[test]
fn duplicate_rule_ids_are_refused_in_a_bundle_and_between_bundles() {
    let folder = Sandbox::empty()
        .with("a.wasm", component("custom-rules-1"))
        .with("b.wasm", component("custom-rules-2"));
    folder.a0kit("bundle pack . -o out.zip").exits(2).says("duplicate rule id `house/todo`");
    let plugin = todo_plugin().with_bundle("other.zip", "other 1.0.0", "custom-rules-2");
    plugin.a0kit("check --bundle house.zip --bundle other.zip").exits(2).says("duplicate rule id");
}

#[test]
fn a_bundle_must_be_what_its_manifest_says() {
    type Change = fn(&mut Vec<(String, Vec<u8>)>);
    fn rewrite(members: &mut [(String, Vec<u8>)], from: &str, to: &str) {
        members[0].1 = String::from_utf8_lossy(&members[0].1).replacen(from, to, 1).into();
    }
    let cases: [(Change, &str); 8] = [
        (|it| it.push(("extra.txt".into(), Vec::new())), "which its manifest does not list"),
        (|it| it.push(("../up".into(), Vec::new())), "which its manifest does not list"),
        (|it| drop(it.pop()), "`components/rules.wasm` is damaged"),
        (|it| it[1].1 = component("custom-rules-2"), "does not have the digest that is listed"),
        (|it| rewrite(it, r#""name":"rules""#, r#""name":"../rules""#), "is not a plain word"),
        (|it| rewrite(it, r#""format":1"#, r#""format":2"#), "upgrade a0kit"),
        (|it| rewrite(it, r#"policy":"0.1.1""#, r#"policy":"0.1.9""#), "upgrade a0kit"),
        (|it| rewrite(it, r#"policy":"0.1.1""#, r#"policy":"0.0.1""#), "build it again"),
    ];
    for (change, cause) in cases {
        let plugin = todo_plugin();
        repack(&plugin, change);
        plugin.a0kit("check --bundle house.zip").exits(2).says(cause);
    }
}

#[test]
fn the_unpacked_size_is_limited() {
    let plugin = todo_plugin();
    let unpacked = plugin.sh("python3 -c \"import zipfile as z; print(sum(m.file_size for m in z.ZipFile('house.zip').filelist))\"");
    let size: u64 = unpacked.stdout.trim().parse().unwrap();
    let check = |limit| {
        plugin.write(
            "a0kit.yml",
            format!("bundles: [house.zip]\nlimits: {{ bundle_bytes: {limit} }}\n"),
        );
        plugin.a0kit("check --only house")
    };
    check(size).exits(0);
    check(size - 1).exits(2).says("limits.bundle_bytes");

    plugin.sh("rm a0kit.yml; truncate -s 268435457 bundle.json; python3 -m zipfile -c big.zip bundle.json");
    plugin.capped("check --bundle big.zip").exits(2).says("limits.bundle_bytes");
}

#[test]
fn a_pinned_file_is_hashed_on_every_run() {
    let plugin = todo_plugin();
    plugin.a0kit("bundle pin house.zip").exits(0);
    assert_eq!(bundle_names(&plugin, "--locked --only house"), ["builtin", "house"]);
    let (lock, mut bytes) =
        (plugin.read("a0kit.lock"), fs::read(plugin.path("house.zip")).unwrap());
    *bytes.last_mut().unwrap() ^= 1;
    plugin.write("house.zip", bytes);
    for args in ["check", "check --bundle house.zip", "run --pull never", "rules"] {
        assert_eq!(plugin.a0kit(args).exits(2).says("house.zip").stdout, "");
    }
    let plugin = plugin.with_bundle("house.zip", "house 1.0.0", "custom-rules-2");
    for args in ["check", "check --bundle ./house.zip"] {
        plugin.a0kit(args).exits(2).says("is not the bundle that `a0kit.lock` pins");
    }
    assert_eq!(plugin.read("a0kit.lock"), lock);
}

#[test]
fn in_a_fleet_each_copy_of_a_pinned_file_is_checked() {
    let sound = todo_plugin();
    sound.a0kit("bundle pin house.zip").exits(0);
    let changed = Sandbox::plugin().with("a0kit.lock", sound.read("a0kit.lock"));
    let changed = changed.with_bundle("house.zip", "house 1.0.0", "custom-rules-2");
    let fleet = format!("check --only house {} {}", ". ".repeat(8), changed.path("").display());
    sound.a0kit(&fleet).exits(2).says("is not the bundle that `a0kit.lock` pins");
}

#[test]
fn locked_needs_a_lock_that_covers_the_configuration() {
    let plugin = todo_plugin();
    plugin.a0kit("check --locked").exits(2).says("and there is none").says("a0kit bundle pin");
    plugin.a0kit("bundle pin").exits(0);
    plugin.a0kit("check --locked --only manifest").exits(0);
    plugin.a0kit("check --locked --bundle house.zip").exits(2).says("does not pin");
    plugin.write("a0kit.yml", "bundles: [house.zip]\n");
    plugin.a0kit("check --only house").exits(0);
    plugin.a0kit("check --locked").exits(2).says("does not pin the bundle `./house.zip`");
    plugin.a0kit("bundle pin").exits(0);
    plugin.a0kit("check --locked --only house").exits(0);
    plugin.write("a0kit.yml", "");
    plugin.a0kit("bundle pin --remove house").exits(0);
    assert_eq!(bundle_names(&plugin, "--locked --only manifest"), ["builtin"]);
}

#[test]
fn an_unpinned_bundle_must_be_inside_the_repository() {
    let elsewhere = todo_plugin();
    for reference in [elsewhere.path("house.zip").to_str().unwrap(), "127.0.0.1:9/rules:1"] {
        let plugin = Sandbox::plugin().with("a0kit.yml", format!("bundles: ['{reference}']\n"));
        plugin.a0kit("check").exits(2).says("does not pin").says("a0kit.yml:1:");
    }
}

#[test]
fn a_lock_opens_as_saved_and_damage_is_located() {
    let plugin = todo_plugin();
    plugin.a0kit("bundle pin house.zip").exits(0);
    let lock = plugin.read("a0kit.lock");
    let check = |text: String| {
        plugin.write("a0kit.lock", text);
        plugin.a0kit("check --locked --only house")
    };
    check(format!("\u{feff}{}", lock.replace('\n', "\r\n"))).exits(0);
    check(lock.replacen('\n', "\n<<<<<<< HEAD\n", 1)).exits(2).says("a0kit.lock:2:");
    check(lock.replace("\"format\": 1", "\"format\": 2")).exits(2).says("upgrade a0kit");
    let digest = serde_json::from_str::<Value>(&lock).unwrap()["bundles"][0]["digest"].take();
    let unknown = lock.replace(digest.as_str().unwrap(), &format!("sha256:{}", "0".repeat(64)));
    check(unknown).exits(2).says("which this a0kit lacks");
}

#[test]
fn a_lock_on_a_built_in_bundle_that_was_never_released_can_be_updated() {
    let plugin = Sandbox::plugin().with_copy("host/tests/frozen/lock-1.json", "a0kit.lock");
    let bundle =
        || plugin.a0kit("check --locked --format json").exits(0).json()["bundles"][0].take();
    plugin
        .a0kit("check")
        .exits(2)
        .says("builtin 1.0.0, which this a0kit lacks")
        .says("bundle update");
    plugin.a0kit("bundle update").exits(0).says("builtin 1.0.0");
    assert_eq!(bundle()["version"], "1.0.1");
    plugin.a0kit("bundle update").exits(0).says("builtin 1.0.1 is the newest of its major version");
    plugin.a0kit("bundle pin builtin").exits(0);
    assert_eq!(bundle()["digest"], plugin.a0kit("bundle inspect --format json").json()["digest"]);
}

#[test]
fn a_pinned_bundle_with_the_built_in_name_replaces_it() {
    let plugin = Sandbox::plugin().with_bundle("mine.zip", "builtin 9.0.0", "custom-rules-1");
    plugin.a0kit("bundle pin mine.zip").exits(0);
    let output = plugin.a0kit("check --locked --format json").exits(0);
    assert_eq!(output.json()["bundles"][0]["version"], "9.0.0");
    assert_eq!(output.rules_that("pass"), ["house/todo", "house/draft"]);
}

#[test]
fn a_repository_cannot_switch_off_a_mandatory_rule() {
    let mandatory = todo_plugin();
    for escape in [
        "rules: { house/draft: off }",
        "rules: { house: warn }",
        "profile: plugin",
        "waivers: [{ rule: house/draft, reason: trust me }]",
        "bundles: [builtin]",
    ] {
        let plugin = Sandbox::plugin().with("README.md", "DRAFT\n").with("a0kit.yml", escape);
        let check =
            format!("check --format json --bundle {}", mandatory.path("house.zip").display());
        plugin.a0kit(&format!("{check} --write-baseline"));
        assert_eq!(plugin.a0kit(&check).exits(1).rules_that("fail"), ["house/draft"], "{escape}");
    }
    let mandatory =
        mandatory.with("a0kit.yml", "rules: { house/draft: { options: { allow: DRAFT } } }");
    mandatory
        .a0kit("check --bundle house.zip")
        .says("is mandatory, so this setting does not apply");
}

#[test]
fn a_report_only_rule_warns_even_under_strict() {
    let plugin = Sandbox::plugin().with("README.md", "FIXME\n").with_bundle(
        "h.zip",
        "house 1.1.0",
        "custom-rules-2",
    );
    let output = plugin.a0kit("check --bundle h.zip --profile strict --format json").exits(0);
    assert_eq!(output.rules_that("warn"), ["house/fixme"]);
    plugin
        .with("a0kit.yml", "rules: { house/fixme: error }")
        .a0kit("check --bundle h.zip")
        .exits(1);
}

#[test]
fn once_a_key_is_configured_every_command_enforces_it() {
    let plugin = todo_plugin();
    plugin.a0kit("bundle keygen ours").exits(0);
    let theirs = plugin.a0kit("bundle keygen theirs").exits(0).stdout;
    plugin.a0kit("bundle keygen ours").exits(2).says("never overwritten");
    plugin.write("a0kit.yml", "keys: [ours.pub]\n");
    let commands = [
        "check --bundle house.zip",
        "rules --bundle house.zip",
        "bundle inspect house.zip",
        "bundle verify house.zip",
        "bundle diff house.zip house.zip",
        "bundle pin house.zip",
    ];
    commands.iter().for_each(|args| drop(plugin.a0kit(args).exits(2).says("has no signature")));
    plugin.a0kit("bundle sign house.zip --key theirs.key").exits(0);
    commands.iter().for_each(|args| drop(plugin.a0kit(args).exits(2).says("another key")));
    assert!(!plugin.path("a0kit.lock").exists());
    plugin.a0kit("bundle sign house.zip --key ours.key").exits(0);
    commands.iter().for_each(|args| drop(plugin.a0kit(args).exits(0)));

    plugin.sh("minisign -Vm house.zip -p ours.pub");
    plugin.a0kit(&format!("check --key {theirs}")).exits(2).says("another key");
    let plugin = plugin.with_bundle("house.zip", "house 1.0.0", "custom-rules-2");
    plugin.a0kit("bundle verify house.zip").exits(2).says("it changed after it was signed");
}

#[test]
fn keys_and_signatures_of_minisign_itself_work() {
    let plugin = todo_plugin();
    plugin.sh("minisign -G -W -p m.pub -s m.key; minisign -Sm house.zip -s m.key");
    plugin.a0kit("bundle verify house.zip").exits(2).says("no key to verify");
    plugin.a0kit("bundle verify house.zip --key m.pub").exits(0);
    plugin.a0kit("bundle sign house.zip --key m.key").exits(0);
    plugin.sh("minisign -Vm house.zip -p m.pub");
}

#[test]
fn an_overwritten_file_updates_only_within_its_channel() {
    let plugin = todo_plugin();
    plugin.a0kit("bundle pin house.zip").exits(0);
    let lock = plugin.read("a0kit.lock");
    let plugin = plugin.with_bundle("house.zip", "house 2.0.0", "custom-rules-2");
    plugin.a0kit("bundle update").exits(2).says("not a compatible update of house 1.0.0");
    let plugin = plugin.with_bundle("house.zip", "house 1.1.0", "custom-rules-2");
    plugin.a0kit("bundle update --dry-run").exits(0).says("house/todo: warn -> fail");
    assert_eq!(plugin.read("a0kit.lock"), lock);
    plugin.a0kit("bundle update").exits(0);
    plugin.a0kit("check --locked --only house").exits(1);
}

#[test]
fn a_diff_names_the_rules_and_the_verdicts_that_change() {
    let plugin = todo_plugin()
        .with_bundle("new.zip", "house 1.1.0", "custom-rules-2")
        .with("clean/README.md", "");
    let diff = plugin.a0kit("bundle diff house.zip new.zip . clean --format json").exits(0).json();
    let changes = diff["rules"].as_array().unwrap();
    assert!(changes.contains(&json!({ "rule": "house/draft", "change": "removed" })));
    let raised = json!({ "rule": "house/todo", "change": "level", "profile": "hub", "from": "warn", "to": "error" });
    assert!(changes.contains(&raised));
    assert_eq!([&changes[1]["rule"], &changes[1]["change"]], ["house/fixme", "added"]);
    assert_eq!(
        (&diff["plugins"][0]["from"], &diff["plugins"][0]["to"]),
        (&json!("pass"), &json!("fail"))
    );
    assert_eq!(
        diff["plugins"][1],
        json!({ "path": "clean", "from": "pass", "to": "pass", "rules": [] })
    );
}
