use super::{Judged, plugin, tool};

const IMPORT: &str = "python/unresolved-import";
const ATTRIBUTE: &str = "python/unknown-attribute";

#[test]
fn what_no_release_has_is_an_error() {
    for code in [
        "from helpers.settings import absent",
        "from helpers import absent\nabsent.run()",
        "import helpers.absent.deeper as it",
        "import helpers.files.read_file",
        "from python.helpers import files",
        "from helpers.absent import one, two",
        "from importlib import import_module as load; load('helpers.absent')",
        "from usr.plugins.demo.helpers.absent import thing",
        "def later(): from plugins.memory.helpers.memory import Memory",
    ] {
        assert_eq!(tool(code).places(IMPORT), ["tools/t.py:1"], "{code}");
        assert_eq!(tool(code).bounds(IMPORT), ["none"], "{code}");
        assert!(tool(code).passes(ATTRIBUTE), "{code} is reported twice");
    }
    assert!(tool("import plugins.memory").advice(IMPORT).ends_with("mean `plugins._memory`?"));
}

#[test]
fn what_a0_has_resolves_in_every_form() {
    for code in [
        "from api.message import Message",
        "from helpers.api import Request, Response",
        "from helpers import files as f, settings",
        "from helpers.files import *",
        "from helpers.files import os, __file__",
        "from plugins import _memory",
        "import agent, models, helpers",
        "from helpers import modules; modules.import_module('absent.py')",
    ] {
        assert!(tool(code).passes(IMPORT), "{code}");
        assert!(tool(code).bounds(IMPORT).is_empty(), "{code}");
    }
}

#[test]
fn a_caught_failure_is_a_warning_and_a_working_alternative_is_fine() {
    let attempt =
        |handler: &str| tool(&format!("try:\n    from python.helpers import files\n{handler}"));
    for handler in
        ["except ImportError: files = None", "except: pass", "except (OSError, Exception): pass"]
    {
        assert_eq!(attempt(handler).places(IMPORT), ["tools/t.py:2?"], "{handler}");
    }
    for handler in ["except OSError: pass", "except ImportError: raise", "finally: pass"] {
        assert_eq!(attempt(handler).places(IMPORT), ["tools/t.py:2"], "{handler}");
    }
    assert!(attempt("except ImportError: from helpers import files").passes(IMPORT));
    let fallback =
        "try: from helpers import files\nexcept ImportError: from python.helpers import files";
    assert!(tool(fallback).passes(IMPORT));
    for code in [
        "with suppress(ImportError):\n import helpers.absent",
        "if TYPE_CHECKING:\n import helpers.absent",
    ] {
        assert_eq!(tool(code).places(IMPORT), ["tools/t.py:2?"], "{code}");
    }
    let deferred = "try:\n    def later(): import helpers.absent\nexcept ImportError: pass";
    assert_eq!(tool(deferred).places(IMPORT), ["tools/t.py:2"]);
}

#[test]
fn a_removed_name_is_an_error_that_names_its_releases_and_bounds_the_range() {
    let plugin = tool("from helpers import whisper");
    assert_eq!(plugin.places(IMPORT), ["tools/t.py:1"]);
    assert!(plugin.advice(IMPORT).contains("A0 1.7 to 1.15"));
    assert_eq!(plugin.bounds(IMPORT), ["1.7..1.15"]);
    assert!(plugin.clone().release("1.7").passes(IMPORT));
    assert!(
        tool("try: from helpers import whisper\nexcept ImportError: pass")
            .bounds(IMPORT)
            .is_empty()
    );
}

#[test]
fn an_unknown_release_excuses_only_what_it_could_have_added() {
    assert_eq!(tool("import helpers.absent").release("9.0").places(IMPORT), ["tools/t.py:1?"]);
    assert_eq!(
        tool("import usr.plugins.demo.absent").release("9.0").places(IMPORT),
        ["tools/t.py:1"]
    );
}

#[test]
fn the_plugins_own_names_are_followed_through_packages() {
    let importing = |name: &str| {
        plugin(&[
            ("helpers/__init__.py", "from .store import *\nfrom . import lazy"),
            (
                "helpers/store.py",
                "if True:\n    A, (B, *C) = x\ndef fill():\n    global D\n    D = E = 1",
            ),
            ("helpers/lazy.py", "def __getattr__(name): ..."),
            ("tools/t.py", &format!("from usr.plugins.demo.{name}")),
        ])
    };
    for name in ["helpers import A, B, C, D, store", "helpers.lazy import anything"] {
        assert!(importing(name).passes(IMPORT), "{name}");
    }
    assert_eq!(importing("helpers import E").places(IMPORT), ["tools/t.py:1"]);
}

#[test]
fn a_relative_import_fails_only_in_a_file_that_a0_loads_by_path() {
    let files = [
        ("helpers/a.py", "from .b import thing"),
        ("helpers/b.py", "thing = 1"),
        ("tools/t.py", "from ..helpers.b import thing"),
    ];
    assert_eq!(plugin(&files).places(IMPORT), ["tools/t.py:1"]);
    assert!(plugin(&files).advice(IMPORT).ends_with("from `usr.plugins.demo.helpers.b`"));
}

#[test]
fn a_file_that_a0_never_loads_is_a_warning_until_something_imports_it() {
    let unused = plugin(&[("examples/old.py", "import helpers.absent")]);
    assert_eq!(unused.places(IMPORT), ["examples/old.py:1?"]);
    let used = unused.file("hooks.py", "import usr.plugins.demo.examples.old");
    assert_eq!(used.places(IMPORT), ["examples/old.py:1"]);
}

#[test]
fn a_built_in_plugin_imports_its_own_files() {
    let files = [("helpers/new.py", ""), ("tools/t.py", "import plugins._memory.helpers.new")];
    let built_in = plugin(&files).file("plugin.yaml", "name: _memory");
    assert!(built_in.passes(IMPORT) && built_in.passes("python/wrong-own-name"));
}

#[test]
fn a_missing_attribute_is_found_through_aliases_and_classes() {
    for code in [
        "from agent import AgentContext\nAgentContext.absent()",
        "import helpers.settings\nhelpers.settings.absent()",
        "import helpers.settings as s\ndef f(): return s.absent.deeper\nf()",
        "from tools.response import ResponseTool as T\nT.absent",
        "from helpers import plugins\nplugins.files.absent",
    ] {
        assert_eq!(tool(code).places(ATTRIBUTE), ["tools/t.py:2"], "{code}");
    }
}

#[test]
fn values_shadowed_names_and_tested_attributes_are_left_alone() {
    for code in [
        "import helpers.settings\nhelpers.settings.get_settings()",
        "from helpers import files\ndef add(files): files.append(1)",
        "from helpers import files\n[files.name for files in folders]",
        "from helpers import files\nmatch x:\n    case [*files]: files.pop()",
        "from helpers.plugins import META_FILE_NAME\nMETA_FILE_NAME.upper()",
        "from tools.response import ResponseTool\nResponseTool.get_log_object, ResponseTool.__name__",
        "from helpers import files\nfiles.patched = True\nfiles.patched",
        "from helpers import files\nif hasattr(files, 'absent'): files.absent()",
        "from helpers import files\ntry: files.absent()\nexcept AttributeError: pass",
    ] {
        assert!(tool(code).passes(ATTRIBUTE), "{code}");
    }
}
