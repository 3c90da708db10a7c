//! What the formats for people say about a run beside its problems. Nothing here is escaped.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::artifacts::HTML_REPORT;
use crate::repo::Keep;
use crate::report::{
    Bundle, PluginReport, Report, RuleResult, Scenario, StageResult, Status, Target, Verdict,
};
use crate::stage::CHECK;
use crate::util::digest::Digest;

/// Up to this many rules are named. More are counted by family.
const RULES_NAMED: usize = 3;

/// So many of the things that `keeps` hid are named, each with so many lines of its details.
const KEPT_NAMED: usize = 20;
const DETAILS_NAMED: usize = 3;

/// So many of the entry points that did not run are named.
const UNREACHED_NAMED: usize = 10;

/// A label and its text, which read as one phrase.
pub(super) type Fact = (&'static str, String);

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn seconds(seconds: f64) -> String {
    format!("{seconds:.1}s")
}

/// Such as `1 failed, 20 passed`.
pub(super) fn tally(statuses: impl IntoIterator<Item = Status>) -> String {
    let mut counts = BTreeMap::<Status, usize>::new();
    statuses.into_iter().for_each(|status| *counts.entry(status).or_default() += 1);
    let order =
        [Status::Fail, Status::Error, Status::Warn, Status::Waived, Status::Pass, Status::Skipped];
    let verbs = ["failed", "gave no verdict", "warned", "waived", "passed", "skipped"];
    let counted = order
        .iter()
        .zip(verbs)
        .filter_map(|(it, verb)| Some(format!("{} {verb}", counts.get(it)?)));
    counted.collect::<Vec<_>>().join(", ")
}

pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::Fail => "FAIL",
        Verdict::Error => "NO VERDICT",
    }
}

/// The plugin's name, or else its path.
pub(super) fn name(plugin: &PluginReport) -> &str {
    plugin.name.as_deref().filter(|name| !name.is_empty()).unwrap_or(&plugin.path)
}

/// What tells one entry of a fleet from the others.
pub(super) fn title(plugin: &PluginReport) -> String {
    let shown = if plugin.path == "." { name(plugin) } else { &plugin.path };
    let image = plugin.target.as_ref().and_then(|target| target.image.as_ref());
    image.map_or_else(|| shown.into(), |image| format!("{shown} on {image}"))
}

pub(super) fn gravest_first(report: &Report) -> Vec<&PluginReport> {
    let mut plugins: Vec<_> = report.plugins.iter().collect();
    plugins.sort_by_key(|plugin| std::cmp::Reverse(plugin.verdict));
    plugins
}

/// The results of each rule, with the gravest status among them. A live rule has one for each case,
/// and counts once.
pub(super) fn rules(plugin: &PluginReport) -> Vec<(Status, Vec<&RuleResult>)> {
    let groups = grouped(plugin.results.iter().map(|result| (&result.rule, result))).into_iter();
    let gravest = |results: &[&RuleResult]| results.iter().map(|result| result.status).max();
    groups.filter_map(|(_, results)| Some((gravest(&results)?, results))).collect()
}

/// What follows the verdict on the last line.
pub(super) fn conclusion(report: &Report) -> String {
    let counted = match &report.plugins[..] {
        [] => "no plugins".into(),
        [plugin] if plugin.results.is_empty() => format!("{}: no rule ran", name(plugin)),
        [plugin] => {
            let rules = rules(plugin);
            let tally = tally(rules.iter().map(|&(status, _)| status));
            format!("{}: {}: {tally}", name(plugin), count(rules.len(), "rule"))
        }
        plugins => {
            let live = plugins.iter().any(|plugin| plugin.target.is_some());
            let counted = count(plugins.len(), if live { "run" } else { "plugin" });
            format!("{counted}: {}", tally(plugins.iter().map(|plugin| plugin.verdict.into())))
        }
    };
    let mut targets = report.plugins.iter().filter_map(|plugin| plugin.target.as_ref());
    let stand_in = targets.any(|target| target.stand_in);
    counted + if stand_in { " (on the stand-in, not a real A0)" } else { "" }
}

/// What holds for the whole report: how it was narrowed, and the bundles.
pub(super) fn of_report(report: &Report) -> Vec<Fact> {
    let bundles = report.bundles.iter().map(|it| ("bundle", bundle(it)));
    narrowing(report).into_iter().chain(bundles).collect()
}

/// How the report falls short of a full run.
pub(super) fn narrowing(report: &Report) -> Vec<Fact> {
    let flags = report.request.narrowing_flags();
    let narrowed = (!flags.is_empty()).then(|| ("narrowed", format!("by {}", flags.join(" "))));
    let shard = report.request.shard.map(|it| ("shard", format!("{} of {}", it.index, it.count)));
    narrowed.into_iter().chain(shard).collect()
}

/// Where a live run has saved its page. Each of several plugins has a folder beside it.
pub(super) fn page(report: &Report) -> Option<Fact> {
    let folder = Path::new(report.plugins.iter().find_map(|plugin| plugin.artifacts.as_ref())?);
    let is_single = report.plugins.len() == 1 && report.request.shard.is_none();
    let folder = if is_single { folder } else { folder.parent()? };
    Some(("report", folder.join(HTML_REPORT).to_string_lossy().into()))
}

fn bundle(bundle: &Bundle) -> String {
    let pinned = if bundle.pinned { ", pinned" } else { "" };
    let signed = if bundle.signed_by.is_some() { ", signed" } else { "" };
    format!("{} {} ({}{pinned}{signed})", bundle.name, bundle.version, bundle.digest.short())
}

pub(super) fn of_plugin(plugin: &PluginReport) -> Vec<Fact> {
    [
        ran(plugin),
        allowances(plugin),
        waived(plugin),
        skipped(plugin),
        releases(plugin),
        setting(plugin),
    ]
    .concat()
}

/// How many of the plugin's extensions, tools and handlers A0 called, and which it did not.
pub(super) fn ran(plugin: &PluginReport) -> Vec<Fact> {
    let all = &plugin.entry_points;
    let unreached = all.iter().filter(|it| it.calls == 0).map(|it| format!("`{}`", it.path));
    let mut unreached: Vec<_> = unreached.collect();
    let mut text =
        format!("{} of {}", all.len() - unreached.len(), count(all.len(), "entry point"));
    if unreached.len() > UNREACHED_NAMED {
        let rest = unreached.split_off(UNREACHED_NAMED);
        unreached.push(format!("and {} more", rest.len()));
    }
    if !unreached.is_empty() {
        text += &format!("; not reached: {}", unreached.join(", "));
    }
    Vec::from_iter((!all.is_empty()).then_some(("ran", text)))
}

/// What a live run did not count as residue: the `--with` plugins, and `keeps` with what it hid.
pub(super) fn allowances(plugin: &PluginReport) -> Vec<Fact> {
    let with =
        plugin.with.iter().map(|it| ("with", format!("{} ({})", it.name, it.digest.short())));
    let keeps = plugin.inputs.config.get("keeps").filter(|_| plugin.target.is_some());
    let keeps = keeps.and_then(|it| Vec::<Keep>::deserialize(it).ok()).unwrap_or_default();
    let keeps = keeps.into_iter().map(|Keep { path, package, reason }| {
        ("keeps", format!("`{}`: {reason}", path.or(package).unwrap_or_default()))
    });
    with.chain(keeps).chain(kept(plugin)).collect()
}

/// What repeats from case to case is told once.
fn kept(plugin: &PluginReport) -> Vec<Fact> {
    let results = || plugin.results.iter().filter(|result| result.kept);
    let findings = results().flat_map(|result| &result.findings);
    let all = grouped(findings.map(|finding| (&finding.message, ())));
    let omitted = results().filter_map(|result| Some(result.omitted?.count)).max();
    let rest = all.len().saturating_sub(KEPT_NAMED) + omitted.unwrap_or_default();
    let named = all.iter().take(KEPT_NAMED).map(|(message, _)| abridged(message));
    let rest = (rest > 0).then(|| format!("and {rest} more"));
    named.chain(rest).map(|text| ("kept", text)).collect()
}

/// A message on one line, with the first few of its details.
fn abridged(message: &str) -> String {
    let Some((title, details)) = message.split_once('\n') else { return message.into() };
    let mut details = details.lines();
    let first: Vec<_> = details.by_ref().take(DETAILS_NAMED).collect();
    format!("{title} {}{}", first.join(", "), if details.next().is_some() { ", …" } else { "" })
}

pub(super) fn waived(plugin: &PluginReport) -> Vec<Fact> {
    let findings = plugin.results.iter().filter(|result| !result.kept).flat_map(|result| {
        result.findings.iter().filter_map(|it| Some((it.waived.as_deref()?, &*result.rule)))
    });
    let facts = grouped(findings).into_iter().map(|(reason, rules)| {
        ("waived", format!("{} of {}: {reason}", count(rules.len(), "finding"), rule_list(rules)))
    });
    facts.collect()
}

pub(super) fn skipped(plugin: &PluginReport) -> Vec<Fact> {
    let skipped = plugin.results.iter().filter(|result| result.status == Status::Skipped);
    let reasons =
        skipped.map(|it| (it.reason.as_deref().unwrap_or("no reason is recorded"), &*it.rule));
    let groups = grouped(reasons).into_iter();
    groups.map(|(reason, rules)| ("skipped", format!("{}: {reason}", rule_list(rules)))).collect()
}

pub(super) fn releases(plugin: &PluginReport) -> Vec<Fact> {
    let Some(range) = &plugin.a0.loads_on else { return Vec::new() };
    let bounds = range
        .bounds
        .iter()
        .map(|it| ("not on", format!("A0 {}: {} ({})", it.excludes, it.reason, it.place)));
    loads_on(plugin).map(|text| ("loads on", text)).into_iter().chain(bounds).collect()
}

/// The range counts only what differs between releases, so it is no promise beside an error.
pub(super) fn loads_on(plugin: &PluginReport) -> Option<String> {
    let range = plugin.a0.loads_on.as_ref()?;
    let failed = plugin.results.iter().any(|it| it.stage == CHECK && it.status == Status::Fail);
    Some(match (range.releases.is_empty(), failed) {
        (true, _) => range.summary.clone(),
        (false, true) => format!("A0 {}, errors aside", range.summary),
        (false, false) => format!("A0 {}", range.summary),
    })
}

/// What the plugin was judged by and against.
pub(super) fn setting(plugin: &PluginReport) -> Vec<Fact> {
    let package = plugin.package.as_ref();
    let package = package.map(|it| {
        format!("{}, {} bytes ({})", count(it.files, "file"), it.bytes, it.digest.short())
    });
    let facts = [
        ("package", package),
        ("target", plugin.target.as_ref().map(target)),
        ("evidence", plugin.artifacts.clone()),
        ("profile", profile(plugin)),
    ];
    facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// The rules and the A0 that the plugin was checked with.
pub(super) fn profile(plugin: &PluginReport) -> Option<String> {
    // Only static rules use the facts of a release.
    let was_checked = plugin.results.iter().any(|result| result.stage == CHECK);
    let release = plugin.a0.release.as_ref().filter(|_| was_checked);
    plugin.profile.map(|profile| match release {
        Some(release) if plugin.a0.exact => format!("{profile}, against A0 {release}"),
        Some(release) => format!("{profile}, against the known A0 nearest to {release}"),
        None => match &plugin.a0.image {
            Some(image) => format!("{profile}, against the A0 in {image}"),
            None => profile.to_string(),
        },
    })
}

fn target(target: &Target) -> String {
    let what = match target.stand_in {
        true => Some("the stand-in, not a real A0".into()),
        false => target.release.as_ref().map(|release| format!("A0 {release}")),
    };
    let mut image = target.image.clone().unwrap_or_else(|| "attached".into());
    let digest = target.image_digest.as_ref().and_then(|digest| digest.parse::<Digest>().ok());
    image.extend(digest.map(|digest| format!(" ({})", digest.short())));
    let parts = [what, Some(image), target.offline.then(|| "offline".into())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Such as `readme/skeleton, bdd/* (9)`.
pub(super) fn rule_list(mut rules: Vec<&str>) -> String {
    rules.sort_unstable();
    rules.dedup();
    if rules.len() <= RULES_NAMED {
        return rules.join(", ");
    }
    let families =
        grouped(rules.into_iter().map(|rule| (rule.split('/').next().unwrap_or(rule), rule)));
    let named = families.into_iter().map(|(family, rules)| match rules[..] {
        [only] => only.to_owned(),
        _ => format!("{family}/* ({})", rules.len()),
    });
    named.collect::<Vec<_>>().join(", ")
}

/// The stages of each case, and under `None` those of no case. Empty for the static rules alone.
pub(super) fn cases(plugin: &PluginReport) -> Vec<(Option<&str>, Vec<&StageResult>)> {
    match plugin.stages.iter().all(|stage| stage.stage == CHECK) {
        true => Vec::new(),
        false => grouped(plugin.stages.iter().map(|stage| (stage.case.as_deref(), stage))),
    }
}

/// The scenarios of one feature in one case.
pub(super) struct Feature<'a> {
    pub name: &'a str,
    pub case: &'a str,
    pub scenarios: Vec<&'a Scenario>,
}

pub(super) fn features(plugin: &PluginReport) -> Vec<Feature<'_>> {
    let groups = grouped(plugin.scenarios.iter().map(|it| ((&*it.feature, &*it.case), it)));
    groups.into_iter().map(|((name, case), scenarios)| Feature { name, case, scenarios }).collect()
}

impl Feature<'_> {
    /// In the words that the standard fixes (REQ-SBE-004).
    pub(super) fn coverage(&self) -> String {
        let with = |status| self.scenarios.iter().filter(|it| it.status == status).count();
        let (asserted, skipped) = (with(Status::Pass), with(Status::Skipped));
        let failed = self.scenarios.len() - asserted - skipped;
        let failed = if failed > 0 { format!(" failed={failed}") } else { String::new() };
        format!("[coverage] {}: asserted={asserted} skipped={skipped}{failed}", self.name)
    }
}

/// Where a scenario failed, why it did not run, or what proves that it needs the plugin.
pub(super) fn remark(scenario: &Scenario) -> Option<String> {
    let failed = scenario.steps.iter().find(|step| step.status >= Status::Error);
    let reason = scenario.reason.as_ref().and_then(|reason| reason.lines().next());
    match (failed, reason, &scenario.red_at) {
        (Some(step), ..) => Some(format!("failed at: {}", step.text)),
        (None, Some(reason), _) => Some(reason.into()),
        (None, None, Some(step)) => Some(format!("red without the plugin at: {step}")),
        (None, None, None) => None,
    }
}

/// The values of each key, with the keys in the order in which they first come.
pub(super) fn grouped<K: Ord + Clone, V>(
    pairs: impl IntoIterator<Item = (K, V)>,
) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut positions) = (Vec::<(K, Vec<V>)>::new(), BTreeMap::new());
    for (key, value) in pairs {
        let position = *positions.entry(key).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}
