//! The stages beyond one install: Execute, Git, updates, a partial config and a new container.

use std::process::Stdio;

use rustix::process::Pid;

use super::stages::Down;
use super::*;
use crate::support::podman::containers_of;

/// The later stages, with enough of the automatic use for them to repeat.
const RULES: &str = "install/refused,install/loads,use/handler,execute,git-install,update,\
                     partial-config,recreate,user-data";

/// A handler that runs these lines, with the plugin's folder as `HERE` and its config as `config`.
fn handler(lines: &str) -> String {
    format!(
        "from pathlib import Path\nfrom helpers import plugins\nfrom helpers.api import ApiHandler\n\
         HERE = Path(__file__).parent.parent\n\nclass Handler(ApiHandler):\n    \
         async def process(self, input, request):\n        \
         config = plugins.get_plugin_config(HERE.name)\n        {lines}\n        return {{}}\n"
    )
}

fn hook(name: &str, line: &str) -> String {
    format!(
        "import shutil\nfrom pathlib import Path\nHERE = Path(__file__).parent\n\ndef {name}():\n    {line}\n"
    )
}

fn release(sandbox: &Sandbox, folder: &str, tag: &str) {
    let git = "git -c user.name=me -c user.email=me@localhost";
    sandbox.sh(&format!(
        "cd {folder}; git init -q; git add -A; {git} commit -qm next; {git} tag -am {tag} {tag}"
    ));
}

/// Every finding of each plugin, as `plugin stage rule: message`, with `warn:` before one in doubt.
/// All rules only warn, because a fleet would run a plugin that fails again in a fresh A0.
fn findings(fleet: &Sandbox, names: &[&str], rules: &str) -> Vec<String> {
    let levels = Vec::from_iter(rules.split(',').map(|rule| format!("{rule}: warn"))).join(", ");
    for name in names {
        fleet.write(&format!("{name}/a0kit.yml"), format!("rules: {{ {levels} }}\n"));
    }
    let report =
        fleet.run(&format!("{} --only {rules} --no-check", names.join(" "))).exits(0).json();
    let mut lines = Vec::new();
    for plugin in list(&report["plugins"]) {
        for result in list(&plugin["results"]) {
            let head = [&plugin["name"], &result["stage"], &result["rule"]].map(text).join(" ");
            lines.extend(list(&result["findings"]).iter().map(|finding| {
                let doubt = if finding["lowered"].is_string() { "warn: " } else { "" };
                format!("{head}: {doubt}{}", text(&finding["message"]).replace('\n', " | "))
            }));
        }
    }
    lines
}

#[test]
fn an_update_from_the_previous_tag_finds_each_fault_once_and_blames_the_right_release() {
    let fleet = Sandbox::empty();
    let history = |name, old: &[(&str, &str)], new: &[(&str, &str)]| {
        add_plugin(&fleet, name, old);
        release(&fleet, name, "v1");
        add_plugin(&fleet, name, new);
    };
    let edits = hook("install", "(HERE / 'state.txt').write_text('ready')");
    history("blocked", &[("hooks.py", &edits), ("state.txt", "1")], &[("state.txt", "2")]);
    let (defaults, more) =
        (("default_config.yaml", "a: 1\n"), ("default_config.yaml", "a: 1\nurl: x\n"));
    history("new_key", &[defaults], &[more, ("api/a.py", &handler("config['url']"))]);
    history("new_get", &[defaults], &[more, ("api/a.py", &handler("config.get('url')"))]);
    let raises = hook("pre_update", "raise OSError('busy')");
    history("was_bad", &[("hooks.py", &raises)], &[("hooks.py", "")]);
    history("is_bad", &[], &[("hooks.py", &raises)]);
    let makes_folder = hook("install", "(HERE / 'cache').mkdir()");
    history("twice", &[("hooks.py", &makes_folder)], &[("notes.txt", "1")]);
    // The newest tag is this very release, so the update starts from the one before it.
    release(&fleet, "new_key", "v2");
    let greet = |call: &str| handler(&format!("from usr.plugins.stale import words; words.{call}"));
    history(
        "stale",
        &[("words.py", "def greet(): pass\n"), ("api/a.py", &greet("greet()"))],
        &[("words.py", "def greet(name): pass\n"), ("api/a.py", &greet("greet('Ada')"))],
    );
    assert_lines(
        &findings(
            &fleet,
            &["blocked", "new_key", "new_get", "was_bad", "is_bad", "twice", "stale"],
            RULES,
        ),
        &[
            "blocked git-install git-install/edited-file: the plugin changes `state.txt`, *",
            "blocked update update/refused: A0 cannot update from v1, *would be overwritten*",
            "new_key update update/use: after the update from v1, whose saved config lacks a new \
             key, `api/a.py` raises KeyError: 'url'",
            "was_bad update update/refused: warn: for the users of v1, * `pre_update` raises OSError: busy",
            "is_bad update update/refused: A0 cannot update the plugin: `pre_update` raises OSError: busy",
            "twice update update/refused: warn: A0 reports a failed update: `install` raises FileExists*",
            "stale update update/use: warn: after the update from v1 and until A0 restarts, the \
             handler `a` raises TypeError*",
        ],
    );
    fleet.run("stale --only update --from v9").exits(2).says("`--from v9` names no commit");
    fleet.run("stale --only update --from HEAD~1").exits(2).says("names no commit");
}

#[test]
fn damage_to_a_users_data_is_named_plainly_and_is_no_residue_besides() {
    let fleet = Sandbox::empty();
    let wipes =
        "[shutil.rmtree(f'/a0/usr/{it}') for it in ('chats', 'workdir', 'plugins/garden_diary')]";
    let resets = "from helpers import settings; settings.set_settings_delta({'workdir_max_depth': 1}); \
                  Path('/a0/usr/scheduler/tasks.json').write_text('{\"tasks\": []}'); \
                  Path('/a0/usr/memory/default/index.pkl').unlink(missing_ok=True)";
    add_plugin(&fleet, "wipes", &[("hooks.py", &hook("uninstall", wipes))]);
    add_plugin(&fleet, "resets", &[("hooks.py", &hook("install", resets))]);
    let asked = handler("import shutil; shutil.rmtree('/a0/usr/chats/holidays')");
    add_plugin(&fleet, "asked", &[("api/clear.py", &asked)]);
    assert_lines(
        &findings(&fleet, &["wipes", "resets", "asked"], "user-data,residue,use/handler"),
        &[
            "wipes uninstall user-data/damaged: the uninstall deletes the user's chat `Holiday plans`",
            "wipes * deletes the user's file `shopping.txt` in the work folder",
            "wipes * deletes the user's plugin `garden_diary`",
            "wipes * deletes the user's config of the plugin `garden_diary`",
            "resets install user-data/damaged: the install deletes the user's memory *",
            "resets * deletes the user's scheduled task *",
            "resets * changes the user's setting `workdir_max_depth`",
        ],
    );
}

#[test]
fn execute_runs_before_the_dependencies_are_judged_and_a_failed_download_is_no_fault() {
    let fleet = Sandbox::empty();
    let pip = |flags| {
        format!(
            "import os, sys\nsys.exit(os.system(sys.executable + ' -m pip install {flags} cowsay') > 0)\n"
        )
    };
    for (name, flags) in [("offline", "--retries 0"), ("local", "--no-index -f .")] {
        add_plugin(&fleet, name, &[("execute.py", &pip(flags)), ("requirements.txt", "cowsay\n")]);
    }
    add_wheel(&fleet, "local", "cowsay", "");
    add_plugin(&fleet, "keyless", &[("execute.py", "raise SystemExit('set a key first')\n")]);
    assert_lines(
        &findings(&fleet, &["offline", "keyless", "local"], "execute,install/dependencies"),
        &[
            "offline verify-installed install/dependencies: warn: `cowsay` is not installed in A0",
            "keyless execute execute/failed: warn: `execute.py` fails: set a key first",
        ],
    );
}

#[test]
fn each_later_stage_is_a_command_and_a_case_can_set_variables() {
    let note = "echo $A0_CONTAINER >> artifacts/containers\n";
    let sandbox = plugin()
        .with("hooks.py", hook("install", "Path('/opt/words.txt').write_text('hello')"))
        .with("api/read.py", handler("open('/opt/words.txt').read(config.get('size'))"))
        .with("execute.py", "import os\nassert os.environ['SIZE'] == '2'\n")
        .with("default_config.yaml", "size: 1\n")
        .with(CASES, "- { name: large, requires_reboot: true, env: { SIZE: 2 } }\n")
        .with("tests/e2e/hooks/update", note)
        .with("tests/e2e/hooks/recreate", note);
    release(&sandbox, ".", "v1");
    let (_down, a0kit) = (Down(&sandbox), |args: &str| {
        sandbox.a0kit(&format!("{args} --engine podman --format json --only {RULES}"))
    });
    Output::of(&mut sandbox.booting("up --case large")).exits(0);
    a0kit("recreate").exits(2).says("run `a0kit install` first");
    let updated = a0kit("update --from HEAD").exits(0);
    assert_eq!(updated.result("update/hook")["status"], "pass");
    assert_eq!(a0kit("execute").exits(0).result("execute/failed")["status"], "pass");
    assert_eq!(a0kit("partial-config").exits(0).result("partial-config/use")["status"], "pass");
    assert_lines(
        &faults(&a0kit("recreate").exits(1).json()["plugins"][0]),
        &[
            "large: fail recreate/use: in a new container, which lacks `/opt/words.txt`, `api/read.py` \
           raises FileNotFoundError*",
        ],
    );
    let containers = sandbox.read("artifacts/containers");
    let (old, new) = (containers.lines().next().unwrap(), containers.lines().last().unwrap());
    assert!(!container_exists(old) && container_exists(new));
    sandbox.a0kit("verify-uninstalled --engine podman").exits(2).says("since `a0kit recreate`");
    sandbox.write(CASES, "- { name: large, env: { SIZE: 3 } }\n");
    a0kit("git-install").exits(2).says("run `a0kit up --case large` first");
    sandbox.a0kit("down --engine podman").exits(0);
    assert!(!container_exists(new));
}

#[test]
fn a_plugin_that_keeps_a_new_container_from_starting_fails_and_leaves_none() {
    let startup = "open('/opt/words.txt')\n";
    let sandbox = plugin()
        .with("hooks.py", hook("install", "Path('/opt/words.txt').touch()"))
        .with("extensions/python/startup_migration/_50_words.py", startup)
        .with(CASES, "- { name: one, env: { WORD: one } }\n- name: two\n")
        .with("execute.py", "import os\nraise SystemExit(os.environ.get('WORD', 'none'))\n");
    let mut a0kit =
        sandbox.booting("run --format json --only execute,recreate,update --skip update");
    let a0kit = a0kit.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (pid, ended) = (Pid::from_child(&a0kit), a0kit.wait_with_output().unwrap());
    let report: Value = serde_json::from_slice(&ended.stdout).unwrap();
    let plugin = &report["plugins"][0];
    assert_eq!((ended.status.code(), containers_of(pid).len()), (Some(1), 0));
    assert_lines(
        &faults(plugin),
        &["one: warn execute/failed: * one", "two: warn execute/failed: * none"],
    );
    assert_lines(
        &[text(&plugin["error"]["message"]).into()],
        &["in a new container, `*/_50_words.py` keeps A0 from starting: FileNotFoundError*"],
    );
    assert_eq!(stages(plugin).last().unwrap(), "two recreate fail");
    assert!(!stages(plugin).iter().any(|stage| stage.contains("update")));
}
