//! The package agrees with Git, in every kind of checkout.

use crate::support::{MANIFEST, Sandbox};

const COMMIT: &str = "git -c user.name=a0kit -c user.email=a0kit@example.org commit -qm test";

fn plugin_at(folder: &str) -> Sandbox {
    let sandbox = Sandbox::empty().with(&format!("{folder}/plugin.yaml"), MANIFEST);
    sandbox.with(&format!("{folder}/api/ping.py"), "")
}

#[track_caller]
fn assert_packs_what_git_lists(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let list = "git ls-files -co --exclude-standard | grep -v gitignore | LC_ALL=C sort";
    let packed = sandbox.packs(folder);
    let listed = sandbox.sh(&format!("cd {folder}; {list}")).stdout;
    assert_eq!(packed, listed.lines().collect::<Vec<_>>());
    packed
}

#[test]
fn the_patterns_of_every_parent_count_in_a_monorepo() {
    let repo = plugin_at("plugins/demo")
        .with(".gitignore", "secrets.yaml\n/top.txt\n/plugins/demo/notes/\n*.log\n")
        .with("plugins/.gitignore", "demo/*.txt\n!keep.log\n");
    repo.sh("git init -q .; echo mine > .git/info/exclude; cd plugins/demo; mkdir notes
             touch secrets.yaml a.txt api/top.txt notes/a notes/forced a.log keep.log mine");
    let untracked = ["api/ping.py", "api/top.txt", "keep.log", "plugin.yaml"];
    assert_eq!(assert_packs_what_git_lists(&repo, "plugins/demo"), untracked);
    repo.sh("git add -f plugins/demo/notes/forced");
    assert!(assert_packs_what_git_lists(&repo, "plugins/demo").contains(&"notes/forced".into()));
}

#[test]
fn a_plugin_that_a_parent_ignores_as_a_whole_is_still_packed() {
    for patterns in ["usr/", "*", "usr/**\n!usr/**/"] {
        let repo = plugin_at("usr/plugins/demo").with("usr/plugins/demo/a.key", "");
        repo.write(".gitignore", format!("*.key\n{patterns}\n"));
        repo.sh("git init -q .");
        assert_eq!(repo.packs("usr/plugins/demo"), ["api/ping.py", "plugin.yaml"], "{patterns}");
    }
}

#[test]
fn the_users_own_ignore_file_hides_only_untracked_files() {
    let sandbox = plugin_at("repo").with("repo/a.own", "").with("repo/tracked.own", "");
    sandbox.sh("cd repo; git init -q .; git add tracked.own");
    let left = ["api/ping.py", "plugin.yaml", "tracked.own"];
    assert_eq!(sandbox.packs("repo").len(), 4);

    sandbox.write("home/.config/git/ignore", "*.own\n");
    assert_eq!(sandbox.packs("repo"), left);
    sandbox.write("home/.gitconfig", "[include]\npath = more\n");
    sandbox.write("home/more", "[core]\nexcludesFile = ~/ignore\n");
    assert_eq!(sandbox.packs("repo").len(), 4);
    sandbox.write("home/ignore", "*.own\n");
    assert_eq!(sandbox.packs("repo"), left);

    sandbox.sh("rm -r home; echo '*.OWN' > ignore; cd repo
                git config core.excludesFile ../ignore; git config core.ignoreCase true");
    assert_eq!(sandbox.packs("repo"), left);
}

#[test]
fn every_format_of_the_index_is_read() {
    for (init, afterwards) in [
        ("--object-format=sha256", "true"),
        ("", "git update-index --split-index; touch b.log; git add -f b.log"),
        ("", "git update-index --index-version 4"),
        ("", "git update-index --skip-worktree forced.log"),
        ("--separate-git-dir ../elsewhere", "true"),
    ] {
        let sandbox = plugin_at("repo").with("repo/.gitignore", "*.log\n");
        sandbox.sh(&format!(
            "cd repo; git init -q {init} .; touch a.log forced.log; git add .; git add -f forced.log
             {COMMIT}; {afterwards}"
        ));
        assert!(assert_packs_what_git_lists(&sandbox, "repo").contains(&"forced.log".into()));
    }
}

#[test]
fn a_work_tree_and_a_submodule_are_checkouts_of_their_own() {
    let sandbox = plugin_at("main").with("main/.gitignore", "*.log\n").with("main/forced.log", "");
    sandbox.sh(&format!(
        "cd main; git init -q .; git add -f .; {COMMIT}; echo mine > .git/info/exclude
         git worktree add -q ../linked; touch ../linked/mine ../linked/a.log
         git init -q ../outer; cd ../outer; echo '*.txt' > .gitignore; cp ../main/plugin.yaml .
         git -c protocol.file.allow=always submodule add -q ../main lib; touch lib/a.txt"
    ));
    assert_eq!(assert_packs_what_git_lists(&sandbox, "linked").len(), 3);
    assert_eq!(assert_packs_what_git_lists(&sandbox, "outer/lib").len(), 4);
    let commit = |path: &str| {
        let report = sandbox.a0kit(&format!("check {path} --only manifest --format json")).json();
        report["plugins"][0]["inputs"]["commit"].as_str().map(str::to_owned)
    };
    assert_eq!(
        commit("outer/lib").unwrap(),
        sandbox.sh("git -C main rev-parse HEAD").stdout.trim()
    );
    sandbox.sh("mkdir other; cp main/plugin.yaml other; echo 'gitdir: ../main/.git' > other/.git");
    assert_eq!(commit("other"), None);

    assert_eq!(sandbox.packs("outer"), ["plugin.yaml"]);
    sandbox.a0kit("package outer").says("`lib` is left out of the package: it is a Git submodule");
    sandbox.write("outer/a0kit.yml", "build_outputs: [lib/api]\n");
    assert_eq!(sandbox.packs("outer"), ["lib/api/ping.py", "plugin.yaml"]);
}

#[test]
fn a_sparse_checkout_must_hold_the_whole_plugin() {
    for mode in ["--sparse-index", "--no-sparse-index"] {
        let repo = plugin_at("demo").with("demo/tools/t.py", "").with("other/a", "");
        repo.sh(&format!(
            "git init -q .; git add .; {COMMIT}; git sparse-checkout set {mode} demo"
        ));
        assert_eq!(repo.packs("demo").len(), 3);
        repo.sh("git sparse-checkout set demo/api");
        for command in ["check", "package"] {
            repo.a0kit(&format!("{command} demo")).exits(2).says("sparse checkout lacks `tools/");
        }
    }
}

#[test]
fn an_endless_file_in_a_strangers_checkout_is_not_read() {
    let repo = Sandbox::plugin();
    repo.sh(&format!(
        "git init -q -b main .; git add .; {COMMIT}; mkfifo .gitignore; cd .git
         for pipe in info/exclude refs/heads/main objects/info/alternates; do
             rm -f $pipe; mkfifo $pipe
         done
         printf '[core]\\nexcludesFile=/dev/zero\\n[include]\\npath=/dev/zero\\n' >> config"
    ));
    repo.capped("check --only manifest").exits(0);
    repo.sh("ln -sf /dev/zero .git/config");
    repo.capped("check --only manifest").exits(2).says("config` is not a file that Git wrote");
}
