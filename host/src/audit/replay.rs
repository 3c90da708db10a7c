//! Runs a report's static rules again, and compares results and inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bundle::{Choice, Source};
use crate::check::{Checker, Options, Subject};
use crate::error::{Error, Help, Result};
use crate::facts::Facts;
use crate::report::{Inputs, PluginReport, Report, Request, RuleResult, Status, Verdict, masked};
use crate::stage::CHECK;
use crate::util::digest::Digest;
use crate::wasm::Compiler;

const GO_THERE: &str = "run this command in the folder in which the report was made";

/// One plugin, then and now.
pub(crate) struct Replay {
    pub path: String,
    /// Of the static rules alone.
    pub verdicts: [Verdict; 2],
    /// The rules whose status or findings differ. A rule that did not run has no status.
    pub rules: Vec<(String, [Option<Status>; 2])>,
    /// Each as a phrase, such as "`plugin.yaml` changed".
    pub inputs: Vec<String>,
}

/// Bundles in `choice` take the place of the recorded `--bundle` flags.
pub(crate) async fn replay(
    report: &Report,
    mut choice: Choice,
    compiler: Compiler,
) -> Result<Vec<Replay>> {
    let Request { profile, only, bundles, a0_version, a0_source, .. } = report.request.clone();
    if choice.bundles.is_empty() {
        bundles.iter().try_for_each(|reference| require_harmless(reference))?;
        choice.bundles = bundles;
    }
    let a0_source = a0_source.map(PathBuf::from);
    let checker = Checker::new(Options {
        profile,
        only,
        a0_version,
        a0_source,
        compiler,
        bundles: choice,
        ..Options::default()
    })?;
    let mut replays = Vec::new();
    for then in report.plugins.iter().filter(|plugin| static_results(plugin).next().is_some()) {
        replays.push(replay_plugin(&checker, then).await?);
    }
    match replays.is_empty() {
        true => {
            Err(Error::usage("no static rule ran in this report, so there is nothing to replay")
                .help("`a0kit audit` without `--replay` shows what it holds"))
        }
        false => Ok(replays),
    }
}

/// A report must not choose which host a0kit calls, or which project it builds.
fn require_harmless(reference: &str) -> Result<()> {
    match Source::parse(reference, Path::new(""))? {
        Source::Builtin => Ok(()),
        Source::Local(path) if !path.is_dir() => Ok(()),
        _ => Err(Error::usage(format!("the report was made with `--bundle {reference}`, which a0kit would have to fetch or build"))
            .help("if you trust it, give each `--bundle` flag again")),
    }
}

async fn replay_plugin(checker: &Checker, then: &PluginReport) -> Result<Replay> {
    let path = Path::new(&then.path);
    if !path.exists() {
        return Err(Error::usage(format!("`{}` is not here", then.path))).help(GO_THERE);
    }
    let mut subject = checker.open(path).await?;
    use_recorded_facts(checker, &mut subject, then).await;
    let mut now = subject.report();
    let files = &then.inputs.files;
    let gone = files.keys().filter(|path| subject.repo().entry(path).is_none()).count();
    if let Some(name) = &then.name
        && then.name != now.name
        && gone * 2 > files.len()
    {
        let message =
            format!("the report is about the plugin `{name}`, which is not in this folder");
        return Err(Error::usage(message).help(GO_THERE));
    }
    checker.run_static(&subject, &mut now).await?;
    subject.conclude(&mut now);
    let now = masked(&now)?;

    let mut pairs = BTreeMap::<&String, [Option<&RuleResult>; 2]>::new();
    for (side, report) in [then, &now].into_iter().enumerate() {
        static_results(report)
            .for_each(|result| pairs.entry(&result.rule).or_default()[side] = Some(result));
    }
    pairs.retain(|_, [then, now]| then.map(gist) != now.map(gist));
    let mut inputs = differences(&then.inputs, &now.inputs, &subject);
    // Facts that were read from an image do not name its release.
    if now.a0.release.is_some() && then.a0.release != now.a0.release {
        inputs.push("the rules now check against another release of A0".into());
    }
    // Saving the report in the repository is enough to change the listing.
    if inputs.is_empty() && !pairs.is_empty() && then.inputs.listing != now.inputs.listing {
        inputs.push("a file that no rule read was added, removed or changed".into());
    }
    let rules =
        pairs.into_iter().map(|(rule, pair)| (rule.clone(), pair.map(|it| Some(it?.status))));
    Ok(Replay {
        path: then.path.clone(),
        verdicts: [then, &now].map(static_verdict),
        rules: rules.collect(),
        inputs,
    })
}

/// The facts of the image that the report was judged against may be cached; else its release's serve.
async fn use_recorded_facts(checker: &Checker, subject: &mut Subject, then: &PluginReport) {
    let target = then.target.as_ref();
    if target.is_none() && then.a0.image.is_none() {
        return;
    }
    let no_container =
        async || Err::<PathBuf, _>(Error::no_verdict("a replay starts no container"));
    let digest = target.map_or(&then.a0.image_digest, |target| &target.image_digest);
    let digest = digest.as_deref().unwrap_or_default();
    let release = then.a0.release.as_deref().or_else(|| target?.release.as_deref());
    if checker.use_image_facts(subject, digest, no_container).await.is_err()
        && let Ok(facts) = Facts::of_release(subject.catalogue.facts(), release)
    {
        subject.view = subject.view.against(Arc::new(facts));
    }
}

fn static_results(plugin: &PluginReport) -> impl Iterator<Item = &RuleResult> {
    plugin.results.iter().filter(|result| result.stage == CHECK)
}

fn static_verdict(plugin: &PluginReport) -> Verdict {
    let mut alone = PluginReport {
        results: static_results(plugin).cloned().collect(),
        ..PluginReport::default()
    };
    alone.derive_status();
    alone.verdict
}

/// A finding that merely moved is the same finding.
fn gist(result: &RuleResult) -> (Status, Vec<(&String, &Option<String>)>) {
    (result.status, result.findings.iter().map(|it| (&it.message, &it.place.path)).collect())
}

fn differences(then: &Inputs, now: &Inputs, subject: &Subject) -> Vec<String> {
    let digests =
        |digests: &[Digest]| digests.iter().map(Digest::short).collect::<Vec<_>>().join(", ");
    let mut found = Vec::new();
    if then.bundles != now.bundles {
        found.push(format!(
            "the bundles were {}, and are {}",
            digests(&then.bundles),
            digests(&now.bundles)
        ));
    }
    let keys: BTreeSet<_> = then.config.keys().chain(now.config.keys()).collect();
    let keys = keys.into_iter().filter(|&key| then.config.get(key) != now.config.get(key));
    found.extend(keys.map(|key| format!("`{key}` in the configuration changed")));
    if then.baseline != now.baseline {
        found.push("the baseline changed".into());
    }
    if then.config.get("waivers") == now.config.get("waivers")
        && then.expired_waivers != now.expired_waivers
    {
        found.push("a waiver has expired since".into());
    }
    for (path, digest) in &then.files {
        match subject.repo().read(path).map(Digest::of) {
            Ok(current) if current == *digest => {}
            Ok(_) => found.push(format!("`{path}` changed")),
            Err(_) => found.push(format!("`{path}` is gone")),
        }
    }
    let new = now.files.keys().filter(|&path| !then.files.contains_key(path));
    found.extend(new.map(|path| format!("`{path}` is new, or was not read then")));
    found
}
