//! Reads the stacks that Python's faulthandler writes.

use crate::a0::layout::{PLUGIN_CALLERS, PLUGINS_FOLDER};

/// A call in a plugin's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// From the plugin's folder.
    pub path: String,
    pub line: u32,
    pub function: String,
}

/// The innermost call in the plugin's code.
pub(super) fn innermost(stack: &str, plugin: &str) -> Option<Frame> {
    let folder = format!("{PLUGINS_FOLDER}/{plugin}/");
    frames(stack).find_map(|(file, line, function)| {
        Some(Frame { path: file.strip_prefix(&folder)?.into(), line, function: function.into() })
    })
}

/// Each thread in which A0 has called the plugin and waits for it, as its heading and the call that
/// it is in. A thread that the plugin started itself keeps nobody waiting.
pub(super) fn waiting_for<'a>(dump: &'a str, plugin: &str) -> Vec<(&'a str, Frame)> {
    let threads = dump.split("\n\n").filter_map(|stack| {
        let id = stack.split_whitespace().find(|word| word.starts_with("0x"))?;
        let mut outer = frames(stack).skip_while(|(file, ..)| !file.starts_with(PLUGINS_FOLDER));
        let is_called = outer.any(|(file, ..)| PLUGIN_CALLERS.contains(&file));
        Some((id, innermost(stack, plugin).filter(|_| is_called)?))
    });
    threads.collect()
}

/// File, line and function, innermost first.
fn frames(stack: &str) -> impl Iterator<Item = (&str, u32, &str)> {
    stack.lines().filter_map(|line| {
        let (file, rest) = line.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
        let (line, function) = rest.split_once(" in ")?;
        Some((file, line.parse().ok()?, function))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const DUMP: &str = r#"Thread 0x01 (most recent call first):
  File "/a0/usr/plugins/demo/poll.py", line 3 in poll
  File "/usr/lib/python3.12/threading.py", line 1012 in run

Current thread 0x02 (most recent call first):
  File "/usr/lib/python3.12/socket.py", line 720 in readinto
  File "/a0/usr/plugins/demo/net.py", line 9 in fetch
  File "/a0/usr/plugins/demo/extensions/python/agent_init/_10.py", line 7 in execute
  File "/a0/helpers/extension.py", line 245 in call_extensions_sync
"#;

    #[test]
    fn only_a_call_from_a0_keeps_it_waiting() {
        let frame = Frame { path: "net.py".into(), line: 9, function: "fetch".into() };
        assert_eq!(waiting_for(DUMP, "demo"), [("0x02", frame)]);
        assert_eq!(waiting_for(DUMP, "dem"), []);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_dump_that_is_cut_short_blames_no_other_thread(end in 0..DUMP.len()) {
            prop_assert!(waiting_for(&DUMP[..end], "demo").iter().all(|(id, _)| *id == "0x02"));
        }

        #[test]
        fn any_file_name_is_read(path in "[ -~]{1,40}", line in any::<u32>()) {
            let stack = format!("  File \"{PLUGINS_FOLDER}/demo/{path}\", line {line} in f\n");
            let frame = Frame { path, line, function: "f".into() };
            prop_assert_eq!(innermost(&stack, "demo"), Some(frame));
        }
    }
}
