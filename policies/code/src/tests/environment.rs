//! Files in the wrong place, programs that are absent, and set-up that fails unseen.

use super::{Judged, facts, plugin, tool};

const PROGRAM: &str = "python/missing-program";
const TOOL: &str = "from helpers.tool import Tool\nclass T(Tool): ...";

#[test]
fn a_name_that_a0_nearly_looks_for_is_reported() {
    for file in [
        ("default-config.yaml", ""),
        ("default_config.json", ""),
        ("hook.py", "def install(): ..."),
        ("Tools/t.py", TOOL),
        ("prompt/agent.system.tool.t.md", ""),
    ] {
        assert_eq!(plugin(&[file]).places("layout/misnamed"), [format!("{}:1", file.0)]);
    }
    for files in [
        &[("default_config.yml", ""), ("default_config.yaml", "")][..],
        &[("default_config.yml", ""), ("hooks.py", "load('default_config.yml')")],
        &[("tool/release.py", ""), ("hook.py", "def post(): ..."), (".skills/a/SKILL.md", "")],
    ] {
        assert!(plugin(files).passes("layout/misnamed"), "{files:?}");
    }
}

#[test]
fn only_plugin_code_counts_as_outside_the_plugin() {
    let nested = facts().file("usr/plugins/demo/plugin.yaml", "name: demo");
    let outside = |files| nested.clone().files(files).places("layout/outside-plugin");
    assert_eq!(outside(&[("tools/a.py", TOOL), ("tools/b.py", TOOL)]), ["tools/a.py:1"]);
    assert_eq!(outside(&[("usr/extensions/webui/sidebar-end/a.html", "")]).len(), 1);
    assert!(outside(&[("tools/release.py", "import sys"), ("prompts/notes.md", "")]).is_empty());
    assert!(outside(&[("tools/a.py", TOOL), ("usr/plugins/demo/tools/a.py", TOOL)]).is_empty());
}

#[test]
fn a_program_is_found_in_any_form_of_command() {
    let running = |code: &str| tool(&format!("import asyncio, shutil, subprocess as sp\n{code}"));
    for code in [
        "sp.run('adb devices', shell=True)",
        "asyncio.create_subprocess_exec('/usr/bin/adb')",
        "run(['adb', 'devices'])\ndef run(command): sp.run(command)",
    ] {
        assert_eq!(running(code).places(PROGRAM), ["tools/t.py:2"], "{code}");
    }
    for code in [
        "sp.run(['ffprobe']), sp.run('cd a && ls', shell=True), sp.run([program]), sp.run(['./own'])",
        "if shutil.which('adb'): sp.run(['adb'])",
        "try: sp.run(['adb'])\nexcept FileNotFoundError: pass",
        "if sys.platform == 'darwin': sp.run(['open', url])",
        "sp.run(['apt-get', 'install', 'ripgrep']), sp.run(['rg'])",
    ] {
        assert!(running(code).passes(PROGRAM), "{code}");
    }
    assert!(running("sp.run(['yt-dlp'])").file("requirements.txt", "yt-dlp").passes(PROGRAM));
}

#[test]
fn execute_py_must_exit_with_a_failure() {
    let script = |code: &str| {
        let code = code.replace("PIP", "sp.run(['pip', 'install', 'a']).returncode");
        let plugin = plugin(&[("execute.py", &format!("import subprocess as sp, sys\n{code}"))]);
        plugin.places("python/hidden-install-failure")
    };
    for code in [
        "if PIP: print('failed')",
        "PIP; sys.exit(0)",
        "def main(): return PIP\nmain()",
        "def main(): PIP; return 0\nsys.exit(main())",
    ] {
        assert_eq!(script(code), ["execute.py:2"], "{code}");
    }
    for code in [
        "sys.exit(PIP)",
        "def main(): return PIP\nraise SystemExit(main())",
        "def fail(): sys.exit(1)\nif PIP: fail()",
        "sp.run(['git', 'pull'])",
    ] {
        assert!(script(code).is_empty(), "{code}");
    }
}
