//! JUnit XML: a suite for each plugin, and a test for each result, scenario and live stage.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::problem::Problem;
use super::summary;
use crate::report::{PluginReport, Report, RuleResult, Scenario, Status, Verdict};
use crate::util::escape::{inline, plain};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut junit = quick_junit::Report::new("a0kit");
    junit.add_test_suites(report.plugins.iter().map(suite));
    out.write_all(junit.to_string().map_err(io::Error::other)?.as_bytes())
}

fn suite(plugin: &PluginReport) -> TestSuite {
    let title = summary::title(plugin);
    let mut suite = TestSuite::new(inline(&title));
    let mut add = |group: &str, case: Option<&str>, mut test: TestCase| {
        let parts = [Some(&*title), case, Some(group)].into_iter().flatten();
        test.set_classname(inline(&parts.collect::<Vec<_>>().join(".")));
        suite.add_test_case(test);
    };
    for result in &plugin.results {
        add(&result.stage, result.case.as_deref(), rule_test(plugin, result));
    }
    for scenario in &plugin.scenarios {
        add(&scenario.feature, Some(&scenario.case), scenario_test(plugin, scenario));
    }
    // A stage that has results is told by them.
    for stage in plugin.stages.iter().filter(|stage| plugin.results_of(stage).next().is_none()) {
        let mut test = test(&stage.stage, stage.status, "the stage did not pass", "");
        test.time = duration(stage.seconds);
        add("stages", stage.case.as_deref(), test);
    }
    let others: Vec<_> = Problem::beside_rules(plugin).collect();
    if plugin.error.is_some() || plugin.verdict == Verdict::Error {
        let message = plugin.error.as_ref().map_or("not everything was judged", |it| &it.message);
        add("a0kit", None, test("verdict", Status::Error, message, &describe(&others)));
    } else if !others.is_empty() {
        suite.set_system_err(plain(&describe(&others)));
    }
    suite.time = duration(plugin.stages.iter().map(|stage| stage.seconds).sum());
    let facts = [summary::allowances(plugin), summary::setting(plugin)].concat();
    suite.add_properties(facts.into_iter().map(|(label, text)| (label.to_owned(), inline(&text))));
    suite
}

fn rule_test(plugin: &PluginReport, result: &RuleResult) -> TestCase {
    let problems = Problem::of_result(plugin, result);
    let gravest = problems.iter().find(|problem| problem.status == result.status);
    let message = gravest.map(|problem| &problem.title).or(result.reason.as_ref());
    test(&result.rule, result.status, message.map_or("", |it| it), &describe(&problems))
}

fn scenario_test(plugin: &PluginReport, scenario: &Scenario) -> TestCase {
    // Where its rule is waived or lowered, a dashboard must not be redder than the verdict.
    let status = match plugin.verdict {
        Verdict::Pass => scenario.status.min(Status::Waived),
        _ => scenario.status,
    };
    let remark = summary::remark(scenario).unwrap_or_default();
    let mut test =
        test(&scenario.name, status, &remark, scenario.reason.as_deref().unwrap_or(&remark));
    test.time = duration(scenario.seconds);
    test
}

fn test(name: &str, status: Status, message: &str, text: &str) -> TestCase {
    let (mut outcome, message) = match status {
        Status::Pass | Status::Warn => (TestCaseStatus::success(), String::new()),
        Status::Skipped => (TestCaseStatus::skipped(), message.into()),
        Status::Waived => (TestCaseStatus::skipped(), format!("waived: {message}")),
        Status::Error => (TestCaseStatus::non_success(NonSuccessKind::Error), message.into()),
        Status::Fail => (TestCaseStatus::non_success(NonSuccessKind::Failure), message.into()),
    };
    outcome.set_message(inline(&message));
    let (text, failed) = (plain(text), status >= Status::Error);
    if failed {
        outcome.set_description(&text);
    }
    let mut test = TestCase::new(inline(name), outcome);
    if !failed && !text.is_empty() {
        test.set_system_out(text);
    }
    test
}

fn describe(problems: &[Problem]) -> String {
    let describe = |problem: &Problem| {
        let place = problem.file().map(|_| format!("{}: ", inline(&problem.place.to_string())));
        format!("{}: {}{}", problem.level(), place.unwrap_or_default(), problem.text())
    };
    problems.iter().map(describe).collect::<Vec<_>>().join("\n\n")
}

/// A stored report may hold any number.
fn duration(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok()
}
