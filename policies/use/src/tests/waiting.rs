use a0kit_sdk::live::tracer::Frame;

use super::*;
use crate::waiting::Unfinished;

const EXTENSION: &str = "extensions/python/monologue_start/_10_demo.py";

/// For a call that stands at the last line of the code.
fn is_on_purpose(path: &str, function: &str, code: &str) -> Option<bool> {
    let source = source(&[(path, code)]);
    let frame = source.frame(path, code.lines().count() as u32);
    let stack = vec![Frame { function: function.into(), ..frame }];
    Unfinished::among(&[stack], &source).map(|call| call.is_on_purpose)
}

#[test]
fn a_tool_or_an_approval_may_wait_but_no_message_may_wait_for_ever() {
    let gate = "extensions/python/tool_execute_before/_10_ask.py";
    for (path, code, expected) in [
        ("tools/ask.py", "await event.wait()", true),
        ("tools/ask.py", "while True:\n    time.sleep(1)", true),
        ("tools/ask.py", "while n < 3:\n    if n:\n        total += n", false),
        (gate, "await event.wait()", true),
        (EXTENSION, "await asyncio.sleep(60)", true),
        (EXTENSION, "while not requests.get(url).ok:\n    await asyncio.sleep(1)", true),
        (EXTENSION, "await asyncio.sleep(3_600)", false),
        (EXTENSION, "await event.wait()", false),
        (EXTENSION, "while True:\n    await asyncio.sleep(1)", false),
    ] {
        assert_eq!(is_on_purpose(path, "execute", code), Some(expected), "{code}");
    }
}

#[test]
fn a_thread_of_the_plugin_holds_up_nobody() {
    assert_eq!(is_on_purpose(EXTENSION, "poll", "while True:\n    time.sleep(1)"), None);
}
