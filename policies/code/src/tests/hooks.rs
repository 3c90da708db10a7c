use a0kit_sdk::testing::Fixture;

use super::{Judged, plugin};

const HOOK: &str = "python/unknown-hook";
const HIDDEN: &str = "python/hidden-install-failure";

fn hooks(code: &str) -> Fixture {
    plugin(&[("hooks.py", code)])
}

/// The body starts on line 3.
fn install(body: &str) -> Fixture {
    hooks(&format!(
        "import os, subprocess as sp\ndef install():\n    {}",
        body.replace('\n', "\n    ")
    ))
}

#[test]
fn a_function_that_resembles_a_hook_and_is_never_used_is_reported() {
    let defining = |name| hooks(&format!("async def {name}(): prepare()")).places(HOOK);
    for name in ["instal", "on_enable", "post_install"] {
        assert_eq!(defining(name), ["hooks.py:1"], "{name}");
    }
    for name in ["disable", "setup"] {
        assert_eq!(defining(name), ["hooks.py:1?"], "{name}");
    }
    assert_eq!(hooks("def on_install(): print('Ready')").places(HOOK), ["hooks.py:1?"]);
    assert!(hooks("def instal(): ...").advice(HOOK).contains("did you mean `install`?"));
}

#[test]
fn the_advice_never_names_the_opposite_hook() {
    let advice = |code: &str| hooks(code).advice(HOOK);
    assert!(advice("def on_install(): ...").contains("did you mean `install`?"));
    let beside_install = advice("def install(): ...\ndef on_install(): ...");
    assert!(beside_install.contains("call it from `install`"), "{beside_install}");
    for name in ["post_update", "deinstall"] {
        assert!(advice(&format!("def {name}(): ...")).contains("A0 calls only `"), "{name}");
    }
}

#[test]
fn real_hooks_and_helpers_are_not() {
    for code in [
        "def install(): ...\ndef uninstall(): ...\ndef pre_update(): ...\ndef save_plugin_config(): ...",
        "def setup(): ...\ndef install(): setup()",
        "def post_json(): ...",
        "def _cleanup(): ...",
        "class Service:\n    def start(self): ...",
    ] {
        assert!(hooks(code).passes(HOOK), "{code}");
    }
    let caller = "plugins.call_plugin_hook('demo', 'start')";
    assert!(hooks("def start(): ...").file("api/run.py", caller).passes(HOOK));
}

#[test]
fn a_failed_command_that_raises_nothing_is_hidden() {
    for (body, place) in [
        ("sp.run(['pip', 'install', 'x'], check=False)", "hooks.py:3"),
        ("os.system('apt-get install x')", "hooks.py:3"),
        ("if sp.run(command).returncode: print('failed')", "hooks.py:3"),
        (
            "try: sp.check_call(command)\nexcept sp.CalledProcessError: print('failed')",
            "hooks.py:4",
        ),
        ("if not ready(): return False", "hooks.py:3"),
        ("return {'ok': False}", "hooks.py:3"),
    ] {
        assert_eq!(install(body).places(HIDDEN), [place], "{body}");
    }
}

#[test]
fn a_failure_that_raises_and_a_probe_are_fine() {
    for body in [
        "sp.check_call(command)",
        "if sp.run(command).returncode: raise RuntimeError('failed')",
        "sp.run(command).check_returncode()",
        "try: sp.check_call(command)\nexcept Exception as error: raise RuntimeError('failed') from error",
        "sp.run(['node', '--version'])",
        "try: os.remove(stale)\nexcept Exception: pass",
        "install()",
    ] {
        assert!(install(body).passes(HIDDEN), "{body}");
    }
}

#[test]
fn set_up_is_followed_into_other_files() {
    let calling = |body: &str| {
        let helper =
            "from subprocess import run\ndef ensure():\n    return run(command).returncode == 0";
        install(&format!("from usr.plugins.demo.helpers import setup\n{body}"))
            .file("helpers/setup.py", helper)
    };
    assert_eq!(calling("setup.ensure()").places(HIDDEN), ["helpers/setup.py:3"]);
    assert!(calling("if not setup.ensure(): raise RuntimeError").passes(HIDDEN));
}
