//! A hook that calls `sys.exit` gets past A0's error handling. The answer is then an empty error
//! page, and the hook's message is only in the log.

use std::time::Duration;

use anstream::adapter::strip_str;

use super::layout::PLUGINS_FOLDER;
use super::{Instance, Refusal};

const EMPTY_ERROR_PAGE: &str = "HTTP 500: Internal Server Error";

/// The web server logs this, and then the traceback.
const HEADING: &str = "Exception in ASGI application";

/// The server answers first and logs afterwards.
const ATTEMPTS: usize = 10;
const PAUSE: Duration = Duration::from_millis(200);

/// How many lines are taken from before the traceback, if the hook exits without a message.
const LINES_BEFORE: usize = 3;

impl Instance {
    /// Adds the plugin's part of the traceback to a refusal that says nothing.
    pub async fn with_hook_exit(&self, refusal: Refusal, plugin: &str) -> Refusal {
        if refusal.message != EMPTY_ERROR_PAGE {
            return refusal;
        }
        for _ in 0..ATTEMPTS {
            tokio::time::sleep(PAUSE).await;
            let log = self.container().log().await.unwrap_or_default();
            if let Some(traceback) = last_exit(&log, plugin) {
                return Refusal { message: format!("{EMPTY_ERROR_PAGE}\n{traceback}") };
            }
        }
        refusal
    }
}

/// The log's last traceback, from its first frame in the plugin.
fn last_exit(log: &str, plugin: &str) -> Option<String> {
    let (before, traceback) = log.rsplit_once(HEADING)?;
    let start = traceback.find(&format!("  File \"{PLUGINS_FOLDER}/{plugin}/"))?;
    // A0's own later lines start with a colour.
    let mut lines: Vec<_> =
        traceback[start..].lines().take_while(|line| !line.starts_with('\x1b')).collect();
    let is_bare = |line: &&str| {
        line.trim_end_matches(|it: char| it.is_ascii_digit() || ": -".contains(it)) == "SystemExit"
    };
    let before = strip_str(before).to_string();
    if lines.iter().any(is_bare) {
        // The last is the start of the heading's own line.
        let printed = before.lines().rev().skip(1).filter(|line| !line.trim().is_empty());
        let printed: Vec<_> = printed.take(LINES_BEFORE).collect();
        lines.push("Before that, A0's log has:");
        lines.extend(printed.into_iter().rev());
    }
    Some(lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: &str = "  File \"/a0/usr/plugins/demo/hooks.py\", line 3, in install";

    fn log(exception: &str) -> String {
        format!(
            "\x1b[0mno key\nERROR: {HEADING}\n  File \"/a0/api.py\"\n{FRAME}\n{exception}\n\x1b[0mlater\n"
        )
    }

    #[test]
    fn the_message_is_the_exceptions_or_else_what_was_printed() {
        assert_eq!(
            last_exit(&log("SystemExit: stop\nnow"), "demo").unwrap(),
            format!("{FRAME}\nSystemExit: stop\nnow")
        );
        assert_eq!(
            last_exit(&log("SystemExit: 1"), "demo").unwrap(),
            format!("{FRAME}\nSystemExit: 1\nBefore that, A0's log has:\nno key")
        );
        assert_eq!(last_exit(&log("SystemExit: 1"), "other"), None);
    }
}
