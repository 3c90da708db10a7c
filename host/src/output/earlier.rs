//! Tells a report that a0kit rendered earlier from a file of the user's.

use regex::Regex;
use serde_json::Value;

use crate::artifacts::reports;

const MARKDOWN: &str = r"\A## \S+ a0kit: (pass|FAIL|NO VERDICT)\n\nResult for ";
const JUNIT: &str = r#"\A<\?xml [^>]*>\s*<testsuites name="a0kit" "#;
/// The text for people and the annotations both end in the verdict.
const LAST_LINE: &str = r"(\A|\n) *(pass|FAIL|NO VERDICT) (no plugins|.*: no rule ran|(.*: )?[0-9]+ (rule|run|plugin)s?: [0-9]+ ).*\n\z";

/// Whether `text` is a report in any format but JSON.
pub(super) fn is_rendered(text: &str) -> bool {
    let matches = |pattern: &str| Regex::new(pattern).is_ok_and(|it| it.is_match(text));
    let is_sarif = |log: Value| log["runs"][0]["tool"]["driver"]["name"] == "a0kit";
    reports::is_html(text)
        || serde_json::from_str(text).is_ok_and(is_sarif)
        || [MARKDOWN, JUNIT, LAST_LINE].into_iter().any(matches)
}
