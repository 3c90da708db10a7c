//! Hooks that chat with the agent, on the mock of `a0kit component test`.

use super::*;

const A0: &str = r###"
a0:
  agent:
    prompt: "## Pinned notes"
    tools:
      pin_note: { result: "Pinned: milk" }
      broken: { error: "NameError: nope" }
    log: [{ kind: info, heading: "", content: Tidied }]
"###;

const FINDINGS: &str = r#"findings:
  - { message: "the turn failed: NameError: nope" }
  - { message: "nothing has been said in this chat" }
"#;

#[test]
fn a_python_hook_fails_by_a_turn_that_it_never_looks_at() {
    let more = r#"
from a0kit.hook import Refused

@hook
def never_looks(a0):
    a0.agent.call("broken")

@hook
def has_a_chat_of_its_own(a0):
    a0.agent.prompt()

@hook
def goes_on_after_a_failure(a0):
    try:
        a0.agent.call("broken", {"tool": 1})
    except Refused:
        pass
    assert a0.agent.say("Hi", answer="Hello") == "Hello"
    assert "Tidied" in [item.content for item in a0.agent.log()]
"#;
    let source = [include_str!("../../../../examples/hooks/agent.py"), more].concat();
    Sandbox::project("hook.py", &source, &[A0, FINDINGS].concat()).a0kit("component test").exits(0);
}

#[test]
fn so_does_a_javascript_hook() {
    let source = r###"import { expect, hook, Refused } from "a0kit/hook";
hook("a note reaches the model", ({ agent }) => {
  expect(agent.call("pin_note", { text: "milk" })).toBe("Pinned: milk");
  agent.say("What is pinned?");
  expect(agent.prompt()).toContain("## Pinned notes");
});
hook("never looks", ({ agent }) => { agent.call("broken"); });
hook("has a chat of its own", ({ agent }) => { agent.prompt(); });
hook("goes on after a failure", ({ agent }) => {
  try { agent.call("broken"); } catch (error) { expect(error instanceof Refused).toBe(true); }
  expect(agent.say("Hi", { answer: "Hello" })).toBe("Hello");
  expect(agent.log().map(({ content }) => content)).toContain("Tidied");
});
"###;
    Sandbox::project("hook.js", source, &[A0, FINDINGS].concat()).a0kit("component test").exits(0);
}
