use super::{Judged, plugin, tool};

const DEPENDENCY: &str = "python/undeclared-dependency";
const SETUP: &str = "layout/setup-never-run";
const PIP: &str = "import subprocess\nsubprocess.run(\n    ['pip', 'install', 'pyfiglet'])";

#[test]
fn the_standard_library_and_a0s_packages_need_no_declaration() {
    for code in [
        "from __future__ import annotations",
        "import cProfile",
        "import yaml, bs4, PIL.Image, jinja2",
        "import docker",
    ] {
        assert!(tool(code).passes(DEPENDENCY), "{code}");
    }
}

#[test]
fn an_unknown_package_is_reported_once() {
    for code in [
        "import absent\nfrom absent.inner import thing",
        "\u{feff}import absent\r\n",
        "import importlib; importlib.import_module('absent')",
        "import distutils",
    ] {
        assert_eq!(tool(code).places(DEPENDENCY), ["tools/t.py:1"], "{code}");
    }
}

#[test]
fn a_distribution_may_be_imported_under_another_name() {
    for (module, line) in [
        ("sklearn", "scikit-learn"),
        ("nio", "matrix-nio[e2e]>=0.24"),
        ("honcho", "honcho-ai"),
        ("discord", "discord.py"),
        ("serial", "PySerial"),
        ("agents.run", "openai-agents"),
    ] {
        let plugin = tool(&format!("import {module}"));
        assert!(
            !plugin.passes(DEPENDENCY) || !plugin.passes("python/unresolved-import"),
            "{module}"
        );
        let plugin = plugin.file("requirements.txt", line);
        assert!(plugin.passes(DEPENDENCY) && plugin.passes("python/unresolved-import"), "{module}");
    }
}

#[test]
fn requirements_count_through_includes_and_a_byte_order_mark() {
    let included = [("requirements.txt", "-r more.txt"), ("more.txt", "pyfiglet")];
    assert!(tool("import pyfiglet").files(&included).passes(DEPENDENCY));
    assert!(
        tool("import pyfiglet").file("requirements.txt", "\u{feff}pyfiglet").passes(DEPENDENCY)
    );
}

#[test]
fn the_plugins_own_pip_calls_count_and_advice_to_the_user_does_not() {
    let shell = "import os\nos.system(f'{python} -m pip install pyfiglet')";
    for (path, installer) in
        [("hooks.py", PIP), ("hooks.py", shell), ("setup.sh", "pip install \\\n 'pyfiglet>1'")]
    {
        assert!(tool("import pyfiglet").file(path, installer).passes(DEPENDENCY), "{installer}");
    }
    assert!(!tool("import pyfiglet\nprint('Run pip install pyfiglet')").passes(DEPENDENCY));
}

#[test]
fn optional_imports_and_tests_are_not_judged() {
    assert!(tool("try: import ujson\nexcept ImportError: ujson = None").passes(DEPENDENCY));
    assert!(plugin(&[("tests/test_it.py", "import pytest")]).passes(DEPENDENCY));
}

#[test]
fn initialize_py_runs_only_if_the_plugin_starts_it() {
    let plugin = plugin(&[("initialize.py", PIP), ("requirements.txt", "pyfiglet")]);
    assert_eq!(plugin.places(SETUP), ["initialize.py:3"]);
    assert!(!plugin.clone().file("hooks.py", "print('Please run initialize.py')").passes(SETUP));
    assert!(plugin.clone().file("hooks.py", "start(here / 'initialize.py')").passes(SETUP));
    assert!(plugin.file("execute.py", "import initialize").passes(SETUP));
}

#[test]
fn requirements_need_an_installer_unless_a0_has_them() {
    assert!(plugin(&[("requirements.txt", "# none\nFlask>=3\nrequests")]).passes(SETUP));
    let plugin = plugin(&[
        ("requirements.txt", "flask\npyfiglet"),
        ("setup.sh", "pip install -r requirements.txt"),
    ]);
    assert_eq!(plugin.places(SETUP), ["requirements.txt:2"]);
    assert!(plugin.file("execute.py", "run(['bash', 'setup.sh'])").passes(SETUP));
}
