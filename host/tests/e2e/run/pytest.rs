//! `a0kit test`.

use super::stages::Down;
use crate::support::podman::containers_of;
use crate::support::{Background, MANIFEST, Output, Sandbox, transcript};

const NOTES: &str = "\
from helpers import files

def shout(text):
    return text.upper()

def crash():
    raise ValueError('no notes')
";

const SOUND: &str = "\
import pytest, sys
from pathlib import Path
from usr.plugins.demo.helpers import notes

def test_it_runs_in_a0_with_the_plugin_installed(word):
    assert sys.executable == '/opt/venv-a0/bin/python'
    assert Path(__file__).parents[4] == Path('/a0')
    assert Path('/tmp/installed').exists()
    assert notes.shout(word) == 'MILK'

def test_only_a_test_imports_from_the_repositorys_root():
    with pytest.raises(ModuleNotFoundError):
        import usr.plugins.demo.tools.wrong
    from tools import plain

async def test_it_awaits(mocker):
    assert await mocker.AsyncMock(return_value=1)() == 1
";

/// Its handler is named like a test.
fn plugin() -> Sandbox {
    Sandbox::plugin()
        .with("helpers/__init__.py", "")
        .with("helpers/notes.py", NOTES)
        .with("hooks.py", "def install():\n    open('/tmp/installed', 'w').close()\n")
        .with("api/test_connection.py", "def test_connection(host):\n    pass\n")
        .with("tools/plain.py", "")
        .with("tools/wrong.py", "import tools.plain\n")
        .with(
            "tests/conftest.py",
            "import pytest\n\n@pytest.fixture\ndef word():\n    return 'milk'\n",
        )
        .with("tests/test_notes.py", format!("\u{feff}{}", SOUND.replace('\n', "\r\n")))
}

#[test]
fn each_ending_of_pytest_has_its_exit_code_and_the_kept_a0_stays_as_it_was() {
    let sandbox = plugin();
    let (_down, a0kit) =
        (Down(&sandbox), |args: &str| sandbox.a0kit(&format!("{args} --engine podman")));
    Output::of(&mut sandbox.booting("up --offline")).exits(0);
    a0kit("test -q").exits(0).says("using the A0 that is running").says("3 passed");

    a0kit("install").exits(0);
    let odd = |source: &str| {
        sandbox.write("tests/odd/test_odd.py", source);
        a0kit("test -q tests/odd")
    };
    odd("import pytest\npytest.importorskip('absent')\n").exits(2).says("each was skipped");
    odd("").exits(2).says("pytest found no test");
    odd("import os\ndef test_it():\n    os._exit(0)\n").exits(1).says("ended with 0 before");
    sandbox.write("tests/odd/conftest.py", "import absent\n");
    odd("").exits(1).says("No module named 'absent'");
    a0kit("test -q -o pythonpath=. -k runs_in_a0 tests/test_notes.py").exits(0);
    a0kit("test --no-such-flag tests/test_notes.py").exits(2).says("unrecognized arguments");

    sandbox.write("helpers/more.py", "");
    a0kit("test").exits(2).says("have changed since `a0kit install`");
    a0kit("uninstall").exits(0);
    let left = a0kit("verify-uninstalled --format json").exits(1).result("residue/files");
    assert_eq!(left["findings"].as_array().unwrap().len(), 1, "{left:#}");
    assert!(left.to_string().contains("/tmp/installed"));
}

#[test]
fn a_failure_shows_the_repositorys_paths_and_no_secret() {
    let tests = "\
import os
from usr.plugins.demo.helpers import notes

def test_crash(plugin_dir):
    assert (plugin_dir / 'plugin.yaml').exists()
    notes.crash()

def test_key():
    assert os.environ['SERVICE_TOKEN'] == ''
";
    let conftest = "\
import pathlib, pytest

@pytest.fixture
def plugin_dir():
    return pathlib.Path(__file__).parents[1] / 'usr/plugins/demo'
";
    let settings =
        "[tool.pytest.ini_options]\npython_files = 'check_*.py'\naddopts = '--tb=short'\n";
    let sandbox = Sandbox::empty()
        .with("repo/usr/plugins/demo/plugin.yaml", MANIFEST)
        .with("repo/usr/plugins/demo/helpers/notes.py", NOTES)
        .with(
            "repo/a0kit.yml",
            format!("e2e_pod_env: {{ SERVICE_TOKEN: {} }}\n", "q7Zp".repeat(12)),
        )
        .with("repo/pyproject.toml", settings)
        .with("repo/tests/conftest.py", conftest)
        .with("repo/tests/check_notes.py", tests);
    let mut run = Background::start(sandbox.booting("test repo -q --offline"));
    let pid = run.pid();
    let output = Output { stderr: String::new(), ..run.wait().exits(1) };
    assert!(containers_of(pid).is_empty());
    let shown = transcript([output]);
    insta::assert_snapshot!(shown.rsplit_once(" in ").unwrap().0);
}

#[test]
fn the_first_use_without_a_network_says_what_to_do() {
    let (sandbox, cache) = (plugin(), Sandbox::empty());
    let mut command = sandbox.booting("test --offline");
    command
        .env("A0KIT_CACHE", cache.path(""))
        .env("PIP_NO_INDEX", "1")
        .env_remove("PIP_FIND_LINKS");
    Output::of(&mut command).exits(3).says("could not download pytest").says("or copy `");
}
