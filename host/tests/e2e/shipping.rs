//! The static rules judge what is in the package.

use std::fs;

use crate::support::{MANIFEST, Sandbox, transcript};

const BROKEN: &str = "def (\n";
const IMPORTS_MADE: &str = "from usr.plugins.demo.helpers.made import TEXT\n";

/// The rules that fail on the folder, which must be those that fail on its zip.
#[track_caller]
fn failures(repo: &Sandbox) -> Vec<String> {
    repo.a0kit("package").exits(0);
    let [folder, zip] = [".", "dist/demo.zip"]
        .map(|path| repo.a0kit(&format!("check {path} --format json")).rules_that("fail"));
    assert_eq!(folder, zip);
    folder
}

/// A plugin that is published only as a zip.
fn building(command: &str) -> Sandbox {
    let repo = Sandbox::plugin().with(".gitignore", "/helpers/\n*.local\n");
    repo.with("a0kit.yml", format!("build: {command}\nrules: {{ git-install: off }}\n"))
}

#[test]
fn what_the_build_wrote_is_judged() {
    let repo = building("mkdir -p helpers; cp made.txt helpers/made.py")
        .with("made.txt", BROKEN)
        .with("hooks.py", IMPORTS_MADE);
    assert_eq!(failures(&repo), ["python/syntax"]);
    repo.write("made.txt", "TEXT = 1\n");
    assert_eq!(failures(&repo), [""; 0]);

    repo.sh("git init -q .; git add .");
    assert!(!repo.sh("git ls-files").stdout.contains(".a0kit"));
    repo.write("artifacts/report.json", repo.a0kit("check --format json").exits(0).stdout);
    repo.a0kit("audit artifacts/report.json --replay").exits(0);
}

#[test]
fn a_second_build_gives_the_same_package() {
    for command in ["echo 1 > made.local", "test -f made.local || echo 1 > made.local"] {
        let repo = building(command);
        repo.a0kit("package").exits(0).says("packed `made.local`, a build output");
        let first = fs::read(repo.path("dist/demo.zip")).unwrap();
        repo.a0kit("package").exits(0);
        assert_eq!(fs::read(repo.path("dist/demo.zip")).unwrap(), first);

        repo.write("a0kit.yml", "build: echo nothing\n");
        assert!(!repo.packs(".").contains(&"made.local".into()));
    }
}

#[test]
fn an_ignored_file_that_the_build_only_touches_stays_out() {
    for command in ["chmod -R u+w .", "touch a.local", "sed -i s/x/y/ a.local", "ln a.local .venv"]
    {
        let repo = building(command).with("a.local", "mine");
        assert!(!repo.packs(".").contains(&"a.local".into()), "{command}");
    }
    let repo = building("touch -d 2001-01-01 a.local").with("a.local", "mine");
    repo.a0kit("package").exits(0).says("wrote it again without changing it");
    repo.write("a0kit.yml", "build: echo ours > a.local\n");
    assert!(repo.packs(".").contains(&"a.local".into()));
}

#[test]
fn check_knows_the_named_outputs_before_and_after_the_build() {
    let build =
        "mkdir -p helpers; echo 'TEXT = 1' > helpers/made.py\nbuild_outputs: [helpers/made.py]";
    let repo = building(build).with("hooks.py", IMPORTS_MADE);
    repo.a0kit("check").exits(0).says("`helpers/made.py` is not built yet");
    assert!(!repo.path("helpers").exists());
    assert_eq!(failures(&repo), [""; 0]);
    repo.write("helpers/made.py", "OTHER = 1\n");
    repo.a0kit("check").exits(1).says("python/unresolved-import");

    let repo = building("'true'\nbuild_outputs: [helpers/made.py]");
    repo.a0kit("package").exits(0).says("`helpers/made.py`, which matches no file");
    repo.write("a0kit.yml", "build_outputs: [../outside]\n");
    repo.a0kit("check").exits(2).says("is not in the repository").says("a0kit.yml:1");
}

#[test]
fn a_development_folder_ships_only_where_it_is_spelt_out() {
    let repo = Sandbox::plugin().with("dist/a.py", BROKEN).with("node_modules/b.py", BROKEN);
    repo.write("a0kit.yml", "build_outputs: ['*.py']\n");
    assert_eq!(failures(&repo), [""; 0]);
    repo.write("a0kit.yml", "build_outputs: [dist]\n");
    assert_eq!(failures(&repo), ["python/syntax"]);
    let packed = repo.packs(".");
    assert_eq!(Vec::from_iter(packed.iter().filter(|it| it.starts_with("dist"))), ["dist/a.py"]);
    assert_eq!(repo.packs("dist/demo.zip"), packed);
}

#[test]
fn the_files_behind_a_link_are_judged() {
    let repo = Sandbox::empty()
        .with("usr/plugins/demo/plugin.yaml", MANIFEST)
        .with("usr/plugins/demo/hooks.py", IMPORTS_MADE)
        .with(".gitignore", "*.local\n")
        .with("shared/a.local", "")
        .with("shared/node_modules/a.js", "")
        .with("source.py", BROKEN);
    repo.sh("ln -s ../../../shared usr/plugins/demo/helpers; ln -s ../source.py shared/made.py
             ln -s . shared/loop");
    assert_eq!(repo.packs("."), ["helpers/made.py", "hooks.py", "plugin.yaml"]);
    assert_eq!(failures(&repo), ["python/syntax"]);
    repo.write("source.py", "OTHER = 1\n");
    assert_eq!(failures(&repo), ["python/unresolved-import"]);

    repo.write("source.py", "TEXT = 1\nimport plugins.demo.hooks\n");
    repo.a0kit("check --fix").exits(1).says("python/wrong-own-name");
    repo.sh("test -L shared/made.py; grep -q 'import plugins' source.py");
}

#[test]
fn links_that_multiply_end_at_the_limit() {
    let repo = Sandbox::plugin().with("a0kit.yml", "limits: { files: 1000 }\n").with("d0/a", "");
    repo.sh("for n in $(seq 30); do mkdir d$n; ln -s ../d$((n-1)) d$n/a; ln -s ../d$((n-1)) d$n/b; done");
    repo.capped("check").exits(2).says("limit of 1000 files");
}

#[test]
fn a_lock_on_an_earlier_bundle_keeps_what_its_rules_saw() {
    let repo =
        building("mkdir -p helpers; echo 'def (' > helpers/made.py").with("tests/a.py", BROKEN);
    repo.sh("ln -s tests linked");
    assert_eq!(failures(&repo), ["python/syntax"]);
    repo.a0kit("bundle pin builtin@1.0.1").exits(0);
    repo.a0kit("check --only python").exits(0);
    assert!(repo.packs(".").contains(&"linked/a.py".into()));
}

#[test]
fn what_the_plugin_refers_to_and_the_package_lacks_is_named() {
    let code = r#"
"""See tests/unused.py."""
HERE = Path(__file__).parent  # tests/unused.py
server = HERE / "dist" / "server.js"
notes = os.path.join(HERE, "AGENTS.md")
command = ["node", "node_modules/x/cli.js", "--quiet"]
from usr.plugins.demo.helpers import made

theirs = project / "CLAUDE.md", HERE.parents[2] / ".gitignore"
counts = {"tests": 1, "dist": 2}
url = "https://example.org/dist/unused.js"
state = HERE / "config.json", HERE / "dist" / "absent.js", HERE / "webui"
"#;
    let repo =
        Sandbox::plugin().with("hooks.py", code).with(".gitignore", "/helpers/\nbundle.js\n");
    repo.write("webui/main.html", "<script src=\"/plugins/demo/webui/bundle.js\"></script>\n");
    let left_out = "dist/server.js dist/unused.js AGENTS.md CLAUDE.md node_modules/x/cli.js \
        helpers/made.py tests/unused.py config.json webui/bundle.js";
    left_out.split(' ').for_each(|path| repo.write(path, ""));
    let outputs = ["check --only manifest/name", "package"].map(|it| repo.a0kit(it).exits(0));
    insta::assert_snapshot!(transcript(outputs));
}

#[test]
fn a_wrong_plugin_dir_is_a_usage_error() {
    let repo = Sandbox::empty().with("src/plugin.yaml", MANIFEST).with("docs/a.md", "");
    for dir in ["scr", "docs", ".", "src/plugin.yaml"] {
        repo.write("a0kit.yml", format!("plugin_dir: {dir}\n"));
        for command in ["check --only python", "package"] {
            repo.a0kit(command).exits(2).says("a0kit.yml:1").says("set it to `src`");
        }
    }
    repo.write("a0kit.yml", "plugin_dir: made\nbuild: cp -R src made\n");
    repo.write(".gitignore", "made/\n");
    repo.a0kit("check").exits(2).says("run `a0kit build`");
    repo.a0kit("build").exits(0);
    repo.a0kit("check --only manifest").exits(0);
}

#[test]
fn package_replaces_only_its_own_zip() {
    let repo = Sandbox::plugin();
    repo.sh(
        "mkdir dist; python3 -m zipfile -c dist/demo.zip plugin.yaml; ln -s README.md link.zip",
    );
    let before = repo.sh("cksum plugin.yaml dist/demo.zip link.zip").stdout;
    for output in ["-o plugin.yaml", "-o link.zip", "-o extensions", ""] {
        repo.a0kit(&format!("package {output}")).exits(2).says("is not a package that a0kit wrote");
    }
    assert_eq!(repo.sh("cksum plugin.yaml dist/demo.zip link.zip").stdout, before);

    let first = repo.a0kit("package -o out.zip").exits(0).stderr;
    assert_eq!(repo.a0kit("package -o out.zip").exits(0).stderr, first);
    repo.sh("python3 -c \"import zipfile; zipfile.ZipFile('out.zip', 'a').write('.', 'mine')\"");
    repo.a0kit("package -o out.zip").exits(2);
}
