//! The two reports in a folder of evidence. Their content shows whether a0kit wrote them.

use cap_std::fs::Dir;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::util::files;

pub(crate) const JSON_REPORT: &str = "report.json";
pub(crate) const HTML_REPORT: &str = "report.html";
pub(super) const ALL: [&str; 2] = [JSON_REPORT, HTML_REPORT];

const REPORT_BYTES: u64 = 1 << 30;

/// Whether writing the report of that name loses nothing of the user's.
pub(super) fn may_write(dir: &Dir, name: &str) -> bool {
    let Ok(found) = dir.symlink_metadata(name) else { return true };
    let is_ours = |text: String| text.is_empty() || is_json(&text) || is_html(&text);
    found.is_file() && read(dir, name).is_some_and(is_ours)
}

pub(super) fn read(dir: &Dir, name: &str) -> Option<String> {
    a0kit_text::decode(files::read_in(dir, name, REPORT_BYTES).ok()?).ok()
}

pub(crate) fn is_json(text: &str) -> bool {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only that they are there counts")]
    struct Keys {
        format: u32,
        verdict: String,
        bundles: Vec<IgnoredAny>,
        plugins: Vec<IgnoredAny>,
    }
    serde_json::from_str::<Keys>(text).is_ok()
}

pub(crate) fn is_html(text: &str) -> bool {
    text.split_once("<title>").is_some_and(|(_, title)| title.starts_with("a0kit: "))
        && text.contains("<footer>a0kit ")
        && text.trim_end().ends_with("</footer></body></html>")
}
