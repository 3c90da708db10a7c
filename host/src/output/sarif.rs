//! SARIF 2.1.0. Findings are results; what broke or is misconfigured is a notification.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::json::write_value;
use super::problem::Problem;
use super::summary;
use crate::report::{PluginReport, Report, Status};
use crate::util::escape::plain;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    version: &'a str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    invocations: [Value; 1],
    column_kind: &'a str,
    #[serde(serialize_with = "results")]
    results: &'a Report,
    properties: Value,
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let run = Run {
        tool: tool(report),
        invocations: [invocation(report)],
        column_kind: "unicodeCodePoints",
        results: report,
        properties: json!({ "verdict": report.verdict, "summary": plain(&summary::conclusion(report)) }),
    };
    write_value(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] }, out)
}

fn tool(report: &Report) -> Value {
    let results = report.plugins.iter().flat_map(|plugin| &plugin.results);
    let mut rules = BTreeMap::new();
    rules.extend(results.map(|result| (&result.rule, &result.summary)));
    let rules = rules.into_iter().map(|(id, summary)| {
        let help = message(&format!("`a0kit explain {id}` shows the rule's manual."));
        // Code scanning demands both, and neither empty.
        let about = message(if summary.is_empty() { id } else { summary });
        json!({ "id": id, "shortDescription": about, "fullDescription": about, "help": help })
    });
    let bundles = report.bundles.iter();
    let bundles =
        bundles.map(|it| json!({ "name": it.name, "version": it.version, "digest": it.digest }));
    json!({ "driver": {
        "name": "a0kit",
        "version": report.a0kit,
        "rules": Value::from_iter(rules),
        "properties": { "bundles": Value::from_iter(bundles) },
    } })
}

fn invocation(report: &Report) -> Value {
    let (mut broke, mut misconfigured) = (Vec::new(), Vec::new());
    for (plugin, problem) in problems(report).filter(|(_, problem)| !is_result(problem)) {
        let mut notification = entry(plugin, &problem);
        if let Some(rule) = &problem.rule {
            notification["associatedRule"] = json!({ "id": rule });
        }
        if problem.status == Status::Error { &mut broke } else { &mut misconfigured }
            .push(notification);
    }
    json!({
        "executionSuccessful": broke.is_empty() && Status::from(report.verdict) != Status::Error,
        "exitCode": report.exit() as u8,
        "toolExecutionNotifications": broke,
        "toolConfigurationNotifications": misconfigured,
    })
}

/// Written one by one, since a fleet has many.
fn results<S: Serializer>(report: &&Report, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(problems(report).filter(|(_, problem)| is_result(problem)).map(
        |(plugin, problem)| {
            let mut result = entry(plugin, &problem);
            result["ruleId"] = json!(problem.rule);
            result
        },
    ))
}

/// Without the waived ones: GitHub ignores `suppressions`, and would show them as open.
fn problems(report: &Report) -> impl Iterator<Item = (&PluginReport, Problem)> {
    report
        .plugins
        .iter()
        .flat_map(|plugin| Problem::of_plugin(plugin).into_iter().map(move |it| (plugin, it)))
        .filter(|(_, problem)| problem.status != Status::Waived)
}

fn is_result(problem: &Problem) -> bool {
    problem.rule.is_some() && problem.status != Status::Error
}

/// Code scanning demands a file and a line, so the plugin's folder and the first line stand in.
fn entry(plugin: &PluginReport, problem: &Problem) -> Value {
    let mut location = json!({
        "artifactLocation": { "uri": uri(problem.file().unwrap_or(&plugin.path)) },
        "region": { "startLine": 1 },
    });
    if problem.file().is_some() && problem.place.line.is_some_and(|line| line > 0) {
        let place = &problem.place;
        let bounds = [
            ("startLine", place.line),
            ("startColumn", place.column),
            ("endColumn", place.end_column),
        ];
        let known = bounds
            .into_iter()
            .filter_map(|(name, number)| Some((name, number.filter(|&it| it > 0)?)));
        location["region"] = Value::from_iter(known);
    }
    json!({
        "level": problem.level(),
        "message": message(&problem.text()),
        "locations": [{ "physicalLocation": location }],
    })
}

/// Braces would be placeholders, and `[text](target)` a link.
fn message(text: &str) -> Value {
    let mut text = plain(text).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text })
}

fn uri(path: &str) -> String {
    let encoded: String = url::form_urlencoded::byte_serialize(path.as_bytes()).collect();
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    scheme.to_owned() + &encoded.replace("%2F", "/").replace('+', "%20")
}
