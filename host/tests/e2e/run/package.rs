//! `a0kit build` and `a0kit package`.

use std::fs;
use std::io::Read;

use super::*;

fn members(sandbox: &Sandbox) -> Vec<String> {
    let zip = zip::ZipArchive::new(fs::File::open(sandbox.path("dist/demo.zip")).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into()).collect()
}

#[test]
fn the_zip_holds_what_ships_and_is_the_same_every_time() {
    let sandbox = plugin().with(".gitignore", "*.log\n").with("docs/guide.md", "Read me.\n");
    let left_out = ".env .env.local api/.ENV config.json .toggle-0 execute_record.json debug.log \
        api/__pycache__/a.txt api/ping.pyc webui/node_modules/x.js tests/a.py .github/a.yml .devkit.yml";
    left_out.split(' ').for_each(|path| sandbox.write(path, ""));
    [".env.example", "api/config.json"].iter().for_each(|path| sandbox.write(path, ""));
    sandbox
        .sh("git init -q; ln -s docs/guide.md README.md; ln -s .env notes; ln -s ../outside away");

    let output =
        sandbox.a0kit("package").exits(0).says("`notes` is left out").says("`away` is left out");
    assert_eq!(output.stdout, "dist/demo.zip\n");
    let shipped = [
        ".env.example",
        "README.md",
        "api/config.json",
        "api/ping.py",
        "docs/guide.md",
        "plugin.yaml",
    ];
    assert_eq!(members(&sandbox), shipped);
    let mut zip =
        zip::ZipArchive::new(fs::File::open(sandbox.path("dist/demo.zip")).unwrap()).unwrap();
    let mut readme = String::new();
    zip.by_name("README.md").unwrap().read_to_string(&mut readme).unwrap();
    assert_eq!(readme, "Read me.\n");
    assert!(!sandbox.sh("git status --short").stdout.contains("dist"));

    let elsewhere = Sandbox::empty();
    sandbox.sh("touch -d 2001-01-01 plugin.yaml; chmod 600 api/ping.py");
    sandbox.a0kit(&format!("package -o {}", elsewhere.path("again.zip").display())).exits(0);
    assert_eq!(
        fs::read(elsewhere.path("again.zip")).unwrap(),
        fs::read(sandbox.path("dist/demo.zip")).unwrap()
    );
}

#[test]
fn what_the_build_writes_ships_even_where_git_ignores_it() {
    let build = "build: echo \"hi\" && mkdir -p out node_modules && touch out/app.js node_modules/a.js made.txt\n";
    let sandbox = (plugin().with(".gitignore", "out/\n*.key\n").with("a0kit.yml", build))
        .with("local.key", "")
        .with("out/old.js", "");
    sandbox.a0kit("package").exits(0);
    assert_eq!(members(&sandbox), ["api/ping.py", "made.txt", "out/app.js", "plugin.yaml"]);

    sandbox.write("a0kit.yml", "build: touch scratch.key\nbuild_outputs: [out/]\n");
    sandbox.a0kit("package").exits(0);
    assert_eq!(
        members(&sandbox),
        ["api/ping.py", "made.txt", "out/app.js", "out/old.js", "plugin.yaml"]
    );
}

#[test]
fn a_failed_build_fails_the_plugin_and_shows_its_output() {
    let sandbox = plugin().with("a0kit.yml", "build: echo no compiler >&2; exit 9\n");
    sandbox.a0kit("build").exits(1).says("it exited with 9").says("no compiler");
    sandbox.a0kit("package").exits(1);
    assert!(!sandbox.path("dist").exists());
    let output = sandbox.run("--no-check").exits(1);
    assert_eq!(
        stages(&output.json()["plugins"][0])[..2],
        ["build fail", "default install skipped"]
    );
}

#[test]
fn a_plugin_that_the_build_generates_is_checked_and_run() {
    let sandbox = Sandbox::empty().with(".gitignore", "generated/\n").with(
        "a0kit.yml",
        "plugin_dir: generated\nbuild: rm -rf generated && cp -R source generated\n",
    );
    add_plugin(&sandbox, "source", &[]);
    let output = sandbox.run("--only manifest,install").exits(0);
    assert_eq!(output.result("install/files")["status"], "pass");
    assert_eq!(output.json()["plugins"][0]["package"]["files"], 2);
}

#[test]
fn the_check_of_a_run_judges_what_the_build_left() {
    let sandbox = plugin().with(".gitignore", "made.py\n");
    sandbox.write("a0kit.yml", "build: echo 'def (' > made.py\n");
    let output = sandbox.run("--only python").exits(1);
    assert_eq!(output.rules_that("fail"), ["python/syntax"]);
    assert_eq!(
        stages(&output.json()["plugins"][0])[..3],
        ["build pass", "package pass", "check fail"]
    );
    sandbox.a0kit("audit artifacts/report.json --replay").exits(0);

    // Before the build an output may be missing, but not after it.
    sandbox.write("a0kit.yml", "build: rm made.py\nbuild_outputs: [made.py]\n");
    sandbox.write("hooks.py", "import usr.plugins.demo.made\n");
    assert_eq!(sandbox.run("--only python").rules_that("fail"), ["python/unresolved-import"]);
}

#[test]
fn a_package_needs_a_named_plugin_within_the_limit() {
    Sandbox::empty().a0kit("package").exits(2).says("has no plugin");
    plugin().with("plugin.yaml", "title: Demo\n").a0kit("package").exits(2).says("no `name`");
    let size = MANIFEST.len() + PING.len();
    let limited =
        |bytes| plugin().with("a0kit.yml", format!("limits: {{ package_bytes: {bytes} }}\n"));
    limited(size).a0kit("package").exits(0);
    limited(size - 1).a0kit("package").exits(2).says("limits.package_bytes");
}
