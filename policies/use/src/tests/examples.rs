use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value};

use super::*;
use crate::{examples, tools};

const TOOL: &str = "from helpers.tool import Tool\nclass Note(Tool): ...\n";
const PROMPT: &str = "prompts/agent.system.tool.note.md";

/// A call that a model would not copy as it is starts with `~`.
fn calls_in(files: &[(&str, &str)]) -> Vec<String> {
    let repo = fixture(files).repo();
    let describe = |tool: tools::Tool| {
        let profile = tool.profile.map(|it| format!("{it}: ")).unwrap_or_default();
        let calls = tool.calls.into_iter();
        calls.map(move |it| format!("{profile}{}{it}", if it.is_whole { "" } else { "~" }))
    };
    tools::of(&source(files), repo.a0()).into_iter().flat_map(describe).collect()
}

fn calls(prompt: &str) -> Vec<String> {
    calls_in(&[("tools/note.py", TOOL), (PROMPT, prompt)])
}

#[test]
fn a_whole_call_is_found_however_it_is_written() {
    for prompt in [
        "~~~json\n{\n  \"thoughts\": [\"…\"],\n  \"tool_name\": \"note\",\n  \"tool_args\": {\"a\": 1}\n}\n~~~",
        "\u{feff}{\r\n\"tool_name\": \"note\",\r\n\"tool_args\": {\"a\": 1}}\r\n",
        "Call `{\"tool\": \"note\", \"args\": {\"a\": 1}}` to save.",
        "{\"name\": \"note\", \"arguments\": {\"a\": 1}}",
        "{\"thoughts\": [...], 'tool_name': 'note', tool_args: {\n a: 1, // how many\n},}",
        "> {\n> \"tool_name\": \"note\", /* it */\n> \"tool_args\": {\"a\": 1 # one\n}}",
        "<tool_name>note</tool_name>\n<tool_args>{\"a\": 1}</tool_args>",
        "{\n\"headline\": \"a \"broken\" text\",\n\"tool_name\": \"note\",\n\"tool_args\": {\"a\": 1}\n}",
    ] {
        assert_eq!(calls(prompt), [r#"note {"a":1}"#], "{prompt}");
    }
}

#[test]
fn a_part_of_a_call_is_tried_too() {
    for prompt in [
        "~~~json\n{\"a\": 1}\n~~~\nReturns:\n~~~json\n{\"id\": 7}\n~~~",
        "Set `filter` to {\"b\": 2}, after `other`:\n- `{\"a\": 1}`",
        "{\"tool_name\": \"note\", \"tool_args\": {\"a\": 1, ...}}",
        "{\"tool\": \"note\", \"a\": 1}",
        "tool_name: note\ntool_args:\n  a: 1\nthat is all",
        "Write note(a=1).",
    ] {
        assert_eq!(calls(prompt), [r#"~note {"a":1}"#], "{prompt}");
    }
    assert_eq!(calls("Use `note a=\"b c\" d=True`."), [r#"~note {"a":"b c","d":true}"#]);
}

#[test]
fn placeholders_stay_as_text() {
    assert_eq!(
        calls(r#"{"tool_name": "note", "tool_args": {"a": <a, b>, "b": {{c}}, "c": number}}"#),
        [r#"note {"a":"<a, b>","b":"<{{c}}>","c":"<number>"}"#]
    );
}

#[test]
fn a_tool_without_examples_gets_its_methods_its_actions_or_nothing() {
    assert_eq!(calls("#### note:add\n#### note:list\n"), ["~note:add {}", "~note:list {}"]);
    let actions = [r#"~note {"action":"add"}"#, r#"~note {"action":"list"}"#];
    assert_eq!(calls("- **action** (string): `add` or `list`\n- `text`: `x`"), actions);
    assert_eq!(calls("Actions:\n- `add`: a `text`\n- `list`\n\nNotes:\n- `x`"), actions);
    assert_eq!(calls("### note:\nsaves a note"), ["~note {}"]);
}

#[test]
fn only_the_plugins_own_tools_are_called() {
    let example = |name| format!("{{\"tool_name\": \"{name}\", \"tool_args\": {{}}}}\n");
    let others = ["note", "code_execution_tool", "server.tool", "somebody_elses"].map(example);
    assert_eq!(calls(&others.concat()), ["note {}"]);
    assert_eq!(calls(&example("code_execution_tool")), ["~note {}"]);
    assert_eq!(calls(&example("notes")), ["~note {}", "notes {}"]);

    let files = [
        ("tools/__init__.py", TOOL),
        ("tools/base.py", TOOL),
        ("tools/format.py", "def table(): ...\n"),
        ("agents/poet/tools/note.py", "from usr.plugins.demo.tools.base import Note\n"),
        ("agents/poet/prompts/agent.system.tool.note.md", &example("note")),
    ];
    assert_eq!(calls_in(&files), ["poet: note {}"]);
}

#[test]
fn many_examples_of_one_tool_do_not_crowd_out_another() {
    let many: Vec<_> = (0..500).map(|number| format!("{{\"a\": {number}}}\n")).collect();
    let calls =
        calls_in(&[("tools/note.py", TOOL), (PROMPT, &many.concat()), ("tools/z.py", TOOL)]);
    assert_eq!((calls.len(), calls[99].as_str()), (100, "~z {}"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_can_be_read(text in r#"([{}\[\]"':,<>\\/#*=( \né…]|\.\.\.|note|tool_name|tool_args){0,60}"#) {
        let lines = text.lines().count() as u32;
        let found = examples::in_prompt(&text, &["note"], Some("note"));
        prop_assert!(found.iter().all(|(line, _)| (1..=lines).contains(line)));
    }

    #[test]
    fn true_json_is_read_as_it_is(texts in prop::collection::btree_map("[a-z]{1,5}", any::<String>(), 0..4)) {
        let arguments = Map::from_iter(texts.into_iter().map(|(key, text)| (key, Value::String(text))));
        let call = serde_json::json!({ "tool_name": "note", "tool_args": arguments });
        let found = examples::in_prompt(&format!("usage:\n{call:#}"), &["note"], None);
        prop_assert_eq!(found, [(2, crate::input::Example::new("note", arguments, true))]);
    }
}
