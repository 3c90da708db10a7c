//! Prompt files and skills.

use a0kit_sdk::testing::Fixture;

use super::{Judged, plugin, rule, tool};

const MISSING: &str = "prompt/missing";
const TOOL: &str = "prompt/unknown-tool";
const ARGUMENT: &str = "prompt/unknown-argument";
const SKILL: &str = "skill/invalid";
const PROMPT: &str = "prompts/agent.system.tool.pin_note.md";

fn reading(name: &str) -> Fixture {
    tool(&format!("self.agent.read_prompt('{name}')")).file("prompts/demo.hint.md", "")
}

fn described(body: &str, prompt: &str) -> Fixture {
    let header = "from helpers.tool import Tool\nclass Pin(Tool):\n  async def execute";
    plugin(&[("tools/pin_note.py", &format!("{header}{body}")), (PROMPT, prompt)])
}

fn example(tool: &str, arguments: &str) -> String {
    format!("{{\"tool_name\": \"{tool}\", \"tool_args\": {{{arguments}}}}}\n")
}

#[test]
fn a_prompt_must_be_where_a0_looks() {
    for name in ["demo.hint.md", "fw.error.md", "sub/demo.hint.md", "/tmp/made.md"] {
        assert!(reading(name).passes(MISSING), "{name}");
    }
    assert_eq!(reading("other.md").places(MISSING), ["tools/t.py:1"]);
    let below = reading("sub/other.md").file("prompts/sub/other.md", "");
    assert!(below.advice(MISSING).ends_with("to `prompts/other.md`"));
    assert!(reading("demo-hint.md").fixed(rule(MISSING), "tools/t.py").contains("'demo.hint.md'"));
    let caught = tool("try: agent.read_prompt('other.md')\nexcept Exception: pass");
    assert_eq!(caught.places(MISSING), ["tools/t.py:1?"]);
    assert!(tool("library.read_prompt('other.md')").passes(MISSING));
}

#[test]
fn an_included_prompt_must_exist_too() {
    let including = |text| plugin(&[("prompts/a.md", text), ("prompts/b.md", "")]).places(MISSING);
    assert_eq!(including("\n{{ include \"other.md\" }}"), ["prompts/a.md:2"]);
    assert!(including("{{include 'b.md'}} {{ include original }} {{name}}").is_empty());
}

#[test]
fn a_prompt_gives_the_name_of_its_tool() {
    let naming = |prompt: &str| described("(self): ...", prompt);
    for prompt in [example("save_note", ""), example("pin-note:list", ""), "### save_note\n".into()]
    {
        assert_eq!(naming(&prompt).places(TOOL), [format!("{PROMPT}:1")], "{prompt}");
    }
    let right = example("pin_note:list", "");
    for other in ["response", "mcp.search", "<name>"] {
        assert!(naming(&(right.clone() + &example(other, ""))).passes(TOOL), "{other}");
    }
    assert!(naming("## Notes\nCall it.").passes(TOOL));
    assert_eq!(naming(&(right + &example("search", ""))).places(TOOL), [format!("{PROMPT}:2?")]);
    let copied = naming(&example("unpin", "")).file("tools/unpin.py", "");
    assert!(copied.advice(TOOL).ends_with("write `pin_note`"));
    let typos = naming(&example("pin_notes", "").repeat(2));
    assert_eq!(typos.fixed(rule(TOOL), PROMPT), example("pin_note", "").repeat(2));
}

#[test]
fn an_example_has_the_arguments_that_the_tool_reads() {
    let passing =
        |body, arguments| described(body, &example("pin_note", arguments)).places(ARGUMENT);
    let (error, warning) = ([format!("{PROMPT}:1")], [format!("{PROMPT}:1?")]);
    assert_eq!(passing("(self, text='', **kw): ...", "\"note\": 1"), error);
    assert_eq!(passing("(self, **kw): self.args.get('text')", "\"note\": 1"), error);
    assert_eq!(passing("(self, text='', **kw): ...", "\"text\": 1, \"why\": 1"), warning);
    assert_eq!(passing("(self, text='', **kw): save(**kw)", "\"note\": 1"), warning);
    for body in
        ["(self, **kw): kw['note']", "(self, **kw): ...", "(self, a=1, **kw): f(kw, 'note')"]
    {
        assert!(passing(body, "\"note\": 1").is_empty(), "{body}");
    }
}

#[test]
fn a_skill_follows_a0s_rules() {
    const PATH: &str = "skills/tea/SKILL.md";
    let skill = |fields: &str| plugin(&[(PATH, &format!("---\n{fields}\n---\nSteep."))]);
    let long = format!("name: tea\ndescription: {}", "é".repeat(1025));
    for (fields, line) in [
        ("name: green--tea\ndescription: a", 2),
        ("name: tea", 1),
        ("description: a", 1),
        ("name: tea\ndescription: Use when: thirsty", 3),
        (&long, 3),
    ] {
        assert_eq!(skill(fields).places(SKILL), [format!("{PATH}:{line}")], "{fields}");
    }
    assert!(skill("skill: tea-2\nsummary: >\n  a: b").passes(SKILL));
    assert!(skill("name: tea\ndescription: Use when: thirsty").release("1.13").passes(SKILL));
    assert!(
        skill("name: 'Green Tea'\ndescription: a")
            .fixed(rule(SKILL), PATH)
            .contains(": green-tea\n")
    );

    let sound = "\r\n---\r\nname: tea\r\ndescription: a\r\n---\r\n";
    assert!(plugin(&[(PATH, sound), ("skills/tea/template/SKILL.md", "")]).passes(SKILL));
    for file in
        [(PATH, "# Tea"), (PATH, &format!("\u{feff}{sound}")), ("skills/tea/skill.md", sound)]
    {
        assert_eq!(plugin(&[file]).places(SKILL).len(), 1, "{file:?}");
    }
}
