//! A folder of evidence without a list of a0kit's files, as a0kit 0.1.0 left it. A run writes its
//! report last, so the report shows which files are that run's.

use std::path::Path;

use cap_std::fs::Dir;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::reports::{self, JSON_REPORT};
use crate::util::generated::Generated;

#[derive(Deserialize)]
struct Report {
    request: Request,
    plugins: Vec<Plugin>,
}

#[derive(Deserialize)]
struct Request {
    shard: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Plugin {
    artifacts: Option<String>,
    #[serde(default)]
    evidence: Vec<String>,
    #[serde(default)]
    scenarios: Vec<Scenario>,
}

#[derive(Deserialize)]
struct Scenario {
    #[serde(default)]
    evidence: Vec<String>,
}

pub(super) fn adopt(dir: &Dir, generated: &mut Generated) {
    let modified = |path: &str| Some(dir.symlink_metadata(path).ok()?.modified().ok()?.into_std());
    let report = reports::read(dir, JSON_REPORT).and_then(|it| serde_json::from_str(&it).ok());
    let (Some(Report { request, plugins }), Some(end)) = (report, modified(JSON_REPORT)) else {
        return;
    };
    let is_fleet = plugins.len() > 1 || request.shard.is_some();
    for Plugin { artifacts, evidence, scenarios } in &plugins {
        let Some(folder) = artifacts.as_deref().map(Path::new) else { continue };
        let top = Path::new(folder.file_name().filter(|_| is_fleet).unwrap_or_default());
        let saved = evidence.iter().chain(scenarios.iter().flat_map(|it| &it.evidence));
        let saved = saved.map(|path| top.join(path).to_string_lossy().into_owned());
        for path in saved.filter(|path| modified(path).is_some_and(|time| time <= end)) {
            generated.adopt(&path);
        }
    }
    // In a folder that a0kit began, an older file with one of a0kit's names is from an earlier run.
    let is_of_a_run = plugins.iter().any(|plugin| plugin.artifacts.is_some());
    if is_of_a_run && reports::read(dir, ".gitignore").is_some_and(|it| it == "*\n") {
        generated.adopt_until(end);
    }
}
