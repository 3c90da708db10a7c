use a0kit_sdk::live::tracer::Exception;
use serde_json::json;

use super::*;
use crate::cause::{Cause, Judge};
use crate::input::{Example, Input};

/// One letter for each input: a message, an empty request, an example, an example that names a
/// file, and one with a placeholder. `E` is an error, `w` a doubt, and `-` no fault.
fn verdicts(files: &[(&str, &str)], line: &str, error: &str) -> String {
    let files = [files, &[("tools/demo.py", line)]].concat();
    let (repo, source) = (fixture(&files).repo(), source(&files));
    let (classes, message) = error.split_once(": ").unwrap_or_default();
    let exception = Exception {
        classes: classes.split(' ').map(Into::into).collect(),
        message: message.into(),
        frames: vec![source.frame("tools/demo.py", 1)],
        entry_point: "tools/demo.py".into(),
        chat: None,
    };
    let examples =
        [json!({ "text": "milk" }), json!({ "path": "a.txt" }), json!({ "n": "<count>" })]
            .map(|it| Example::new("demo", it.as_object().cloned().unwrap_or_default(), true));
    let inputs =
        [Input::Message, Input::EmptyRequest].into_iter().chain(examples.iter().map(Input::Call));
    let judge = Judge { source: &source, a0: repo.a0(), was_offline: true };
    let letter = |input| match judge.cause(&exception, input) {
        Cause::Code => 'E',
        Cause::Unsure(_) => 'w',
        Cause::Lack(_) | Cause::Purpose | Cause::Input => '-',
    };
    inputs.map(letter).collect()
}

const NONE: &str = "AttributeError: 'NoneType' object has no attribute 'strip'";
const NO_PACKAGE: &str = "ModuleNotFoundError ImportError: No module named 'cowsay'";

#[test]
fn a_programming_error_fails_whatever_the_input() {
    for (line, error) in [
        ("time.time()", "NameError: name 'time' is not defined"),
        ("count += 1", "UnboundLocalError NameError: cannot access local variable 'count'"),
        ("raise ValueError(txet)", "NameError: name 'txet' is not defined"),
        ("text.trim()", "AttributeError: 'str' object has no attribute 'trim'"),
        ("await save()", "TypeError: object NoneType can't be used in 'await' expression"),
        ("Response(text)", "TypeError: Response.__init__() missing 1 required positional argument"),
        (
            "asyncio.run(f())",
            "RuntimeError: asyncio.run() cannot be called from a running event loop",
        ),
        ("import cowsay", NO_PACKAGE),
        ("import python.helpers", "ImportError: No module named 'python'"),
        (
            "from helpers import x",
            "ImportError: cannot import name 'x' from 'helpers' (unknown location)",
        ),
        ("settings()[\"maxNotes\"]", "KeyError: 'maxNotes'"),
        (
            "open(HERE / \"a.json\")",
            "FileNotFoundError: No such file: '/a0/usr/plugins/demo/a.json'",
        ),
    ] {
        assert_eq!(verdicts(&[], line, error), "EEEEE", "{line}");
    }
}

#[test]
fn what_the_run_lacks_and_what_the_plugin_refuses_is_no_fault() {
    for (line, error) in [
        ("urlopen(address)", "URLError OSError: <urlopen error [Errno 101]>"),
        ("client.send()", "OSError: [Errno 101] Network is unreachable"),
        ("os.environ[\"WEATHER_API_KEY\"]", "KeyError: 'WEATHER_API_KEY'"),
        ("config.get(\"token\").strip()", NONE),
        ("raise TypeError(\"give a list\")", "TypeError: give a list"),
        ("raise ImportError(\"get it\")", "ImportError: get it"),
        ("check()", "RepairableException: try again"),
        ("request.files[\"f\"]", "BadRequestKeyError HTTPException KeyError: 400"),
        ("import torch", "ImportError: No module named 'torch'"),
        ("loads(await agent.call_utility_model(a))[\"x\"]", "KeyError: 'x'"),
    ] {
        assert_eq!(verdicts(&[], line, error), "-----", "{line}");
    }
    for file in [("hooks.py", "run('pip install cowsay')"), ("requirements.txt", "cowsay")] {
        assert_eq!(verdicts(&[file], "import cowsay", NO_PACKAGE), "-----");
    }
}

#[test]
fn what_made_up_input_may_explain_is_no_error() {
    for (line, error, expected) in [
        ("input.get(\"text\").strip()", NONE, "E-Eww"),
        ("kwargs[\"text\"]", "KeyError: 'text'", "E-EEE"),
        ("found[\"title\"]", "KeyError: 'title'", "E-Eww"),
        ("NOTES[name]", "KeyError: 'a.txt'", "w-w--"),
        ("open(path)", "FileNotFoundError: No such file or directory: 'a.txt'", "w-w--"),
        ("int(n)", "ValueError: invalid literal for int() with base 10: ''", "w-w--"),
        ("n + 1", "TypeError: can only concatenate str (not \"int\") to str", "EEEE-"),
        (
            "Note(**input)",
            "TypeError: Note.__init__() missing 1 required positional argument",
            "E-EEE",
        ),
        ("getattr(self, action)", "AttributeError: 'Demo' object has no attribute ''", "E-EEE"),
        ("return result", "UnboundLocalError NameError: cannot access local variable", "E-Eww"),
    ] {
        assert_eq!(verdicts(&[], line, error), expected, "{line}");
    }
    assert_eq!(verdicts(&[("default_config.yaml", "api_key:")], "text.strip()", NONE), "w-www");
}
