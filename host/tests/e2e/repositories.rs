//! What rules see of a checkout, a plain folder and a zip.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{MANIFEST, Sandbox};

const COMMIT: &str = "git -c user.name=a0kit -c user.email=a0kit@example.org commit -qm test";

/// What the guest that reads everything says of each entry under `path`.
fn seen(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let tools = Sandbox::empty().with_bundle("faulty.zip", "faulty 1.0.0", "faulty");
    let bundle = tools.path("faulty.zip");
    let args = format!("check {path} --only nosy --format json --bundle {}", bundle.display());
    let findings = sandbox.capped(&args).exits(0).result("nosy/reads")["findings"].take();
    findings.as_array().unwrap().iter().map(|it| it["message"].as_str().unwrap().into()).collect()
}

fn paths(seen: &[String]) -> Vec<&str> {
    seen.iter().map(|line| line.split(": ").next().unwrap()).collect()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_checkout_shows_what_git_lists() {
    let repo = Sandbox::empty()
        .with(".gitignore", "\u{feff}*.log\r\n/build/\r\n!keep.log\r\n")
        .with("docs/.gitignore", "draft*\n!*.log\n");
    repo.sh(&format!(
        "mkdir -p build/deep src/build; git init -q .; echo mine > .git/info/exclude
         touch a.log keep.log forced.log mine gone build/x build/deep/forced src/build/y src/draft
         touch docs/draft.md docs/b.log; git add -f forced.log build/deep/forced gone; {COMMIT}; rm gone"
    ));
    let listed =
        repo.sh("git ls-files -co --exclude-standard | grep -v gone | LC_ALL=C sort").stdout;
    assert_eq!(paths(&seen(&repo, ".")), listed.lines().collect::<Vec<_>>());

    repo.sh("git worktree add -q linked");
    assert_eq!(paths(&seen(&repo, "linked")), ["build/deep/forced", "forced.log", "gone"]);
    for path in [".", "linked"] {
        let report = repo.a0kit(&format!("check {path} --only manifest --format json")).json();
        assert_eq!(
            report["plugins"][0]["inputs"]["commit"],
            repo.sh("git rev-parse HEAD").stdout.trim()
        );
    }
}

#[test]
fn a_checkouts_own_git_configuration_never_runs() {
    let repo = Sandbox::plugin();
    repo.sh("git init -q .; git add .; git config core.fsmonitor 'touch ran; false'");
    repo.a0kit("check --only manifest").exits(0);
    assert!(!repo.path("ran").exists());
    repo.sh("git status; test -e ran");
}

#[test]
fn a_damaged_index_is_named() {
    let repo = Sandbox::plugin();
    repo.sh("git init -q .; git add .; truncate -s 90 .git/index");
    repo.a0kit("check").exits(2).says("Git's index");
}

#[test]
fn links_pipes_and_odd_names_are_listed_and_never_followed() {
    let repo = Sandbox::empty().with("plain", "four").with("tests/t", "").with("plugin.yaml", "");
    repo.sh(r#"ln -s /etc/passwd away; ln -s loop loop; ln -s .. up; mkfifo pipe; printf x > "$(printf 'caf\351')""#);
    let expected = [
        "away: is a symbolic link to `/etc/passwd`, ships",
        "caf\u{fffd}: 1 bytes, ships",
        "loop: is a symbolic link to `loop`, ships",
        "pipe: is not a regular file, ships",
        "plain: 4 bytes, ships",
        "plugin.yaml: 0 bytes, ships",
        "tests/t: 0 bytes",
        "up: is a symbolic link to `..`, ships",
    ];
    assert_eq!(seen(&repo, "."), expected);
}

#[test]
fn a_rule_reads_only_what_is_listed() {
    let options =
        "rules: { nosy: { options: { paths: [../outside, /etc/passwd, up/outside, ignored] } } }";
    let sandbox = Sandbox::empty()
        .with("outside", "x")
        .with("repo/ignored", "x")
        .with("repo/.gitignore", "ignored")
        .with("repo/a0kit.yml", options);
    sandbox.sh("ln -s .. repo/up");
    let seen = seen(&sandbox, "repo");
    assert_eq!(
        seen.iter().filter(|line| line.ends_with(": does not exist")).count(),
        4,
        "{seen:?}"
    );
}

#[test]
fn the_plugin_may_be_the_only_one_under_usr_plugins() {
    let repo = Sandbox::empty().with("usr/plugins/demo/plugin.yaml", MANIFEST);
    repo.a0kit("check --only manifest").exits(0);
    repo.write("usr/plugins/other/plugin.yaml", MANIFEST);
    repo.a0kit("check --only manifest").exits(1).says("manifest/missing");
    repo.write("a0kit.yml", "plugin_dir: ./usr/plugins/demo/\n");
    repo.a0kit("check --only manifest").exits(0);
}

#[test]
fn a_zip_is_checked_in_place_at_any_depth() {
    for folder in ["", "demo-main/", "demo-main/usr/plugins/demo/", "a\\b\\"] {
        let (manifest, script) = (format!("{folder}plugin.yaml"), format!("{folder}hooks.py"));
        let bytes = zip(&[(&manifest, MANIFEST.as_bytes()), (&script, b"def (\n")]);
        let output = Sandbox::empty().with("demo.zip", bytes).a0kit("check demo.zip --format json");
        assert!(
            output.exits(1).rules_that("fail").contains(&"python/syntax".into()),
            "in `{folder}`"
        );
    }
}

#[test]
fn a_zip_that_escapes_expands_or_is_cut_off_does_no_harm() {
    let whole = zip(&[("plugin.yaml", MANIFEST.as_bytes())]);
    let sandbox = Sandbox::empty()
        .with("escapes.zip", zip(&[("../x", b"")]))
        .with("cut.zip", &whole[..whole.len() / 2])
        .with("expands.zip", zip(&[("zeros", &vec![0; (32 << 20) + 1])]));
    sandbox.a0kit("check escapes.zip").exits(2).says("`../x` leaves the archive");
    sandbox.a0kit("check cut.zip").exits(2).says("cannot open `cut.zip`");
    assert_eq!(
        seen(&sandbox, "expands.zip"),
        ["zeros: is larger than the limit of 33554432 bytes"]
    );
}

#[test]
fn a_repository_may_have_200_000_files() {
    let sandbox = Sandbox::empty().with("a.zip", zip(&[("plugin.yaml", MANIFEST.as_bytes())]));
    let add = |from: u32, to: u32| {
        let each = format!("[z.writestr(f'data/{{n}}', '') for n in range({from}, {to})]");
        let open = "import zipfile; z = zipfile.ZipFile('a.zip', 'a')";
        sandbox.sh(&format!("python3 -c \"{open}; {each}; z.close()\""));
    };
    add(1, 200_000);
    sandbox.capped("check a.zip --only manifest").exits(0);
    add(0, 1);
    sandbox.capped("check a.zip --only manifest").exits(2).says("limit of 200000 files");
}

#[test]
fn the_number_and_size_of_files_are_limited() {
    let repo = Sandbox::empty().with("a0kit.yml", "limits: { files: 3 }\n");
    repo.sh("truncate -s 32M fits; truncate -s 33554433 over");
    let expected = ["fits: 33554432 bytes", "over: is larger than the limit of 33554432 bytes"];
    assert_eq!(seen(&repo, ".")[1..], expected);
    repo.with("fourth", "").a0kit("check").exits(2).says("limit of 3 files").says("limits.files");
}
