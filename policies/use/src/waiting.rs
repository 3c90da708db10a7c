//! Tells a plugin that waits for something from one that is stuck.

use std::time::Duration;

use a0_files::loaded::is_entry_point;
use a0kit_sdk::live::tracer::Frame;

use crate::source::Source;

/// How long a0kit waits for a call that waits on purpose.
pub const SHORT_WAIT: Duration = Duration::from_secs(10);

/// How long it waits before it says that a call never ends.
pub const LONG_WAIT: Duration = Duration::from_secs(30);

/// A longer sleep is as good as endless.
const MAX_SLEEP_SECONDS: f64 = 600.0;

const WAITS: &[&str] =
    &["accept", "acquire", "await ", "get(", "input", "join", "read", "recv", "sleep", "wait"];

/// Signs of code that waits for another machine, program or person.
const OUTSIDE: &[&str] =
    &["approv", "confirm", "http", "requests", "socket", "subprocess", "urllib", "_model("];

/// A call into the plugin that has not returned.
pub struct Unfinished {
    /// The plugin's line at which it stands.
    pub at: Frame,
    pub is_on_purpose: bool,
}

impl Unfinished {
    /// The call that A0 is waiting for. The plugin's own threads and tasks hold up nobody.
    pub fn among(stacks: &[Vec<Frame>], source: &Source) -> Option<Self> {
        stacks.iter().rev().find_map(|stack| Self::of(stack, source))
    }

    fn of(stack: &[Frame], source: &Source) -> Option<Self> {
        let (entry, at) =
            (stack.iter().find(|it| source.owns(it))?, stack.iter().rfind(|it| source.owns(it))?);
        let path = entry.path_in(&source.name).filter(|path| is_entry_point(path))?;
        let called = ["after_execution", "before_execution", "execute", "process"];
        if !called.contains(&entry.function.as_str()) {
            return None;
        }
        let (line, loops) = (source.line(at), source.is_in_while(at));
        let spins = loops && stack.last() == Some(at) && !WAITS.iter().any(|it| line.contains(it));
        let sleeps_a_while = line.split_once("sleep(").is_some_and(|(_, after)| {
            let seconds = after.split(')').next().unwrap_or_default().replace('_', "");
            !loops && !seconds.parse().is_ok_and(|it: f64| it >= MAX_SLEEP_SECONDS)
        });
        // A user who calls a tool expects to wait. One who only sends a message does not.
        let is_asked_for = !path.contains("extensions/") || path.contains("/tool_execute_");
        let is_importing = stack.iter().any(|frame| frame.function == "<module>");
        let waits = is_asked_for || sleeps_a_while || is_importing || source.says(stack, OUTSIDE);
        Some(Self { at: at.clone(), is_on_purpose: waits && !spins })
    }
}
