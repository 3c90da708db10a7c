use a0kit_sdk::live::behaviour::{self, PageError};
use a0kit_sdk::live::{AFTER_PAGES, lifecycle};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stage, Stop, skip};

use crate::sources::{File, Place, Sources};

const EXTENSION: &str = "extensions/webui/sidebar-end/greeting.html";

pub const RULE: Rule = Rule {
    id: "install/page-freezes",
    summary: "The web UI freezes once the plugin is installed",
    explanation: "\
A script that never ends freezes the whole web UI, so the user cannot even open the list of plugins \
to remove it. A `MutationObserver` that changes what it observes is a common cause. a0kit opens the \
web UI before the install and again after it. If the page then does not answer for \
`browser.wait_seconds`, and for at least 10 seconds, a0kit stops the script and says where it was.",
    bad: &[(EXTENSION, "<script>while (!globalThis.greeting);</script>\n")],
    good: &[(EXTENSION, "<script>addEventListener(\"greeting\", console.log);</script>\n")],
    stage: Stage::VerifyInstalled,
    attributes: &[AFTER_PAGES, ("judges-freezes", "true")],
    check,
    ..Rule::STATIC
};

pub const HELP: &str =
    "find the loop that never ends; an observer must not change what it observes";

/// Shorter code, such as `}`, could be in any file.
const TELLING_CODE_BYTES: usize = 8;

pub fn is_freeze(error: &PageError) -> bool {
    !error.thrown && error.script.is_empty() && error.message.starts_with("the page froze")
}

fn check(repo: &Repo) -> Outcome {
    let Some(errors) = behaviour::page_errors(true) else { return skip("no page was opened") };
    let Some(PageError { message, .. }) = errors.iter().find(|error| is_freeze(error)) else {
        return Ok(());
    };
    let sources = Sources::of(repo, lifecycle::plugin_name())?;
    let finding = Finding::new(format!("with the plugin, {message}")).help(HELP);
    repo.report(match place(message, &sources) {
        Some(place) => finding.at(&place.file.path, place.line() as u32, 1),
        None if behaviour::page_errors(false).is_some() => finding,
        None => {
            let doubt = "no script of the plugin was running, and no page was opened without it";
            return Err(Stop::Other(format!("{message}\n{doubt}")));
        }
    });
    Ok(())
}

/// The plugin's line in the stack that `message` holds.
pub fn place<'a>(message: &str, sources: &'a Sources) -> Option<Place<'a>> {
    let folder = format!("/plugins/{}/", sources.plugin);
    message.lines().filter_map(Frame::parse).find_map(|frame| {
        let line = |file: &File| frame.line_in(&folder, &file.name, &file.text);
        sources.web().find_map(|file| Some(file.line(line(file)? as usize)))
    })
}

/// A line of the busy script's stack.
struct Frame<'a> {
    url: &'a str,
    line: u32,
    code: &'a str,
}

impl<'a> Frame<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (place, code) = text.strip_prefix("at ")?.split_once(": ")?;
        let (url, line) = place.rsplit_once(':')?;
        Some(Self { url, line: line.parse().ok()?, code })
    }

    /// Its line, if it is in the file that A0 serves as `path` in `folder`.
    fn line_in(&self, folder: &str, path: &str, text: &str) -> Option<u32> {
        if self.url.ends_with(&format!("{folder}{path}")) && !path.ends_with(".html") {
            return Some(self.line);
        }
        // A0 runs a script of an HTML file under a made-up name, so only its code tells.
        let is_another_file = self.url.starts_with('/') && self.url.ends_with(".js");
        if is_another_file || !path.ends_with(".html") || self.code.len() < TELLING_CODE_BYTES {
            return None;
        }
        text.lines().zip(1..).find_map(|(line, number)| line.contains(self.code).then_some(number))
    }
}

#[cfg(test)]
mod tests {
    use super::Frame;

    #[test]
    fn a_frame_is_placed_by_its_url_or_else_by_its_code() {
        let line = |frame, path| {
            Frame::parse(frame)?.line_in("/plugins/demo/", path, "<script>\n  spin({ a: 1 });\n")
        };
        assert_eq!(line("at /usr/plugins/demo/webui/a.js:7: }", "webui/a.js"), Some(7));
        assert_eq!(line("at /usr/plugins/demo/webui/a.js:7: }", "webui/b.js"), None);
        assert_eq!(line("at <inline>:1: spin({ a: 1 });", "webui/a.html"), Some(2));
        assert_eq!(line("at <inline>:1: });", "webui/a.html"), None);
        assert_eq!(line("at /js/api.js:1: spin({ a: 1 });", "webui/a.html"), None);
        assert_eq!(line("the page froze: it did not answer", "webui/a.html"), None);
    }
}
