//! The Node process that runs a plugin's Playwright steps, in the same Chromium as all others.

mod packages;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub(crate) use packages::check_node;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::features::{Scenario, has_extension};
use super::library::{Body, Definition, Library, STEPS, bad_pattern};
use super::model::Fault;
use super::pattern::Pattern;
use crate::browser::{Browser, Channel, Page, Process, VIEWPORT, Wait};
use crate::error::{Context, Help, Result};
use crate::place::Place;
use crate::process::Permit;
use crate::repo::Repo;
use crate::util::files;
use crate::wasm::live::steps::StepOutcome;

/// A script that imports one of these is a step file.
const IMPORTS: [&str; 3] = ["bdd-fixtures", "playwright-bdd", "@playwright/test"];

/// Node answers within this unless a step is stuck in a loop.
const PING_TIME: Duration = Duration::from_secs(10);

/// A step file that takes longer to load may be waiting for A0.
const PREVIEW_TIME: Duration = Duration::from_secs(15);

pub(super) struct Playwright {
    browser: Arc<Browser>,
    root: PathBuf,
    step_files: Vec<String>,
    permit: Permit,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    node: Option<Arc<Node>>,
    /// What a new process has to load, to go on where a stuck one was ended.
    loading: Option<Value>,
}

struct Node {
    process: Process,
    channel: Channel,
}

#[derive(Deserialize)]
struct Loaded {
    definitions: Vec<Defined>,
    faults: Vec<(String, String)>,
    hooked: Vec<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Defined {
    not_for: Vec<Vec<String>>,
    pattern: String,
    source: String,
    /// Only of a regular expression.
    matches: Option<HashMap<String, Vec<Option<String>>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum StepReply {
    Passed,
    NeedsPage,
    Failed(String),
    Skipped(String),
}

pub(crate) fn step_files(repo: &Repo) -> Vec<String> {
    let paths = repo.entries().iter().map(|entry| &entry.path);
    let scripts = paths.filter(|path| {
        path.strip_prefix(STEPS)
            .is_some_and(|rest| rest.starts_with('/') && !rest.contains("/node_modules/"))
            && has_extension(path, &["ts", "mts", "js", "mjs"])
            && !path.ends_with(".d.ts")
    });
    // One that cannot be read is loaded, so that Node says why.
    let text = |path: &String| repo.read(path).map(|it| String::from_utf8_lossy(&it).into_owned());
    let scripts: Vec<_> = scripts.map(|path| (path, text(path).ok())).collect();
    let has_wasm_steps = scripts.iter().flat_map(|it| &it.1).any(|it| it.contains("a0kit/steps"));
    // Those get `Given` from a module of the plugin's own, as playwright-bdd recommends.
    let defines = |text: &str| ["Given(", "When(", "Then("].iter().any(|it| text.contains(it));
    let is_steps = |text: &String| {
        IMPORTS.iter().any(|name| text.contains(name)) || (!has_wasm_steps && defines(text))
    };
    let steps = scripts.iter().filter(|(_, text)| text.as_ref().is_none_or(is_steps));
    steps.map(|&(path, _)| path.clone()).collect()
}

impl Node {
    async fn ask<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T> {
        let answer = self.channel.call(method, params).await;
        self.read(answer)
    }

    fn read<T: DeserializeOwned>(&self, answer: Result<Value>) -> Result<T> {
        let answer = answer.map_err(|error| self.process.explain(error))?;
        serde_json::from_value(answer).or_no_verdict(|| "cannot read Node's answer")
    }
}

impl Playwright {
    /// None unless the repository has Playwright steps or scripts, and a scenario to run.
    pub(super) fn if_needed(
        browser: &Arc<Browser>,
        repo: &Repo,
        scenarios: &[Scenario],
    ) -> Result<Option<Self>> {
        let step_files = step_files(repo);
        let mut to_run = scenarios.iter().filter(|scenario| scenario.skipped.is_none());
        let needed_by =
            to_run.find_map(|it| if it.is_script { Some(&it.at.path) } else { step_files.first() });
        let Some(path) = needed_by else { return Ok(None) };
        let permit = repo.host_code.permit(
            &format!("run `{path}`"),
            Place::file(path),
            "write the steps in Python, add `--no-browser`, or drop the flag",
        )?;
        repo.dir()?;
        let (browser, root) = (browser.clone(), repo.path.clone());
        Ok(Some(Self { browser, root, step_files, permit, state: Mutex::default() }))
    }

    pub(super) async fn start(&self) -> Result<()> {
        self.node().await.map(drop)
    }

    async fn node(&self) -> Result<Arc<Node>> {
        let mut state = self.state.lock().await;
        if let Some(node) = &state.node {
            return Ok(node.clone());
        }
        let (program, main) = (packages::node()?, packages::install().await?);
        let (process, channel) = Process::start("Node", &program, self.permit, |command, _| {
            command.arg("--no-warnings").arg(main).current_dir(&self.root).env("FORCE_COLOR", "0");
        })?;
        let node = Arc::new(Node { process, channel });
        let endpoint = json!({ "endpoint": self.browser.endpoint().await?.as_str() });
        let connected = node.ask::<()>("connect", endpoint).await.help(packages::GET_NODE);
        self.browser.check_alive().await.and(connected)?;
        if let Some(loading) = &state.loading {
            node.ask::<Loaded>("load", loading.clone()).await?;
        }
        Ok(state.node.insert(node).clone())
    }

    /// Loads the step files afresh, and adds what they define.
    pub(super) async fn load(
        &self,
        scenarios: &[Scenario],
        env: BTreeMap<String, String>,
        library: &mut Library,
    ) -> Result<()> {
        let scripts: Vec<_> =
            scenarios.iter().filter(|it| it.is_script).map(|it| &it.at.path).collect();
        let texts: Vec<_> =
            scenarios.iter().flat_map(|it| &it.steps).map(|step| &step.gherkin.text).collect();
        let tag_lists: Vec<_> = scenarios.iter().map(|it| &it.tags).collect();
        let loading = json!({
            "stepFiles": self.step_files,
            "scripts": scripts,
            "texts": texts,
            "tagLists": tag_lists,
            "env": env,
        });
        let loaded: Loaded = self.node().await?.ask("load", loading.clone()).await?;
        self.state.lock().await.loading = Some(loading);
        library.hooked = loaded.hooked;
        library
            .faults
            .extend(loaded.faults.into_iter().map(|(path, why)| Fault::in_file(&path, why)));
        for (index, Defined { pattern: written, source, matches, not_for }) in
            loaded.definitions.into_iter().enumerate()
        {
            match matches
                .map_or_else(|| Pattern::expression(&written), |it| Ok(Pattern::Matched(it)))
            {
                Ok(pattern) => {
                    let (summary, body) = (String::new(), Body::Playwright { index });
                    library.definitions.push(Definition {
                        written,
                        summary,
                        source,
                        pattern,
                        own: true,
                        body,
                        not_for,
                    });
                }
                Err(why) => {
                    let (path, line) = source.rsplit_once(':').unwrap_or((&source, ""));
                    let mut fault = Fault::in_file(path, bad_pattern(&written, &why));
                    fault.at.line = line.parse().unwrap_or(1);
                    library.faults.push(fault);
                }
            }
        }
        Ok(())
    }

    /// The same before A0 is up, and says whether that worked. The process is then ended, since the
    /// files may have started something, or kept what `env` lacks.
    pub(super) async fn preview(
        &self,
        scenarios: &[Scenario],
        env: BTreeMap<String, String>,
        library: &mut Library,
    ) -> bool {
        let has_loaded = self.start().await.is_ok()
            && matches!(
                timeout(PREVIEW_TIME, self.load(scenarios, env, library)).await,
                Ok(Ok(()))
            );
        self.stop();
        *self.state.lock().await = State::default();
        has_loaded
    }

    /// Opens a blank page, and gives its DevTools target too.
    pub(super) async fn open(
        &self,
        scenario: &Scenario,
        trace: bool,
    ) -> Result<(NodeScenario, String)> {
        static IDS: AtomicU64 = AtomicU64::new(0);
        let id = IDS.fetch_add(1, Ordering::Relaxed);
        let mut opened = NodeScenario { node: self.node().await?, id, has_after_hooks: false };
        let opening = json!({
            "title": scenario.name,
            "tags": scenario.tags,
            "path": scenario.at.path,
            "viewport": VIEWPORT,
            "trace": trace,
        });
        let answer = opened.node.ask("open", opened.address(opening)).await;
        let target;
        (target, opened.has_after_hooks) = self.browser.check_alive().await.and(answer)?;
        Ok((opened, target))
    }

    /// Runs a step or hooks. `method` and `params` are those of `node/server.ts`.
    pub(super) async fn run(
        &self,
        opened: &NodeScenario,
        page: &Page,
        (method, params): (&str, Value),
        limit: Duration,
    ) -> Result<StepOutcome> {
        let node = &opened.node;
        let running = async {
            let mut answer = node.channel.call_untimed(method, opened.address(params)).await;
            loop {
                return Ok(match node.read(answer)? {
                    StepReply::Passed => StepOutcome::Passed,
                    StepReply::Failed(why) => StepOutcome::Failed(why),
                    StepReply::Skipped(why) => StepOutcome::Skipped(why),
                    StepReply::NeedsPage => {
                        page.ensure_loaded().await?;
                        answer =
                            node.channel.call_untimed("resume", opened.address(json!({}))).await;
                        continue;
                    }
                });
            }
        };
        if let Ok(ending) = timeout(limit, running).await {
            return ending;
        }
        if timeout(PING_TIME, node.ask::<bool>("ping", json!({}))).await.is_err() {
            node.process.stop();
            self.state.lock().await.node = None;
        }
        let seconds = limit.as_secs_f64();
        Ok(StepOutcome::Failed(format!(
            "it ran longer than the limit of {seconds} s (`limits.hook_seconds`)"
        )))
    }

    /// All that the steps have printed.
    pub(super) async fn log(&self, bytes: u64) -> String {
        self.state
            .lock()
            .await
            .node
            .as_ref()
            .map(|node| node.process.log(bytes))
            .unwrap_or_default()
    }

    /// One that is still starting ends when that start is dropped.
    pub(super) fn stop(&self) {
        if let Some(node) = self.state.try_lock().ok().and_then(|mut state| state.node.take()) {
            node.process.stop();
        }
    }
}

/// A scenario's share of the Node process: its page, its fixtures and its trace.
pub(super) struct NodeScenario {
    node: Arc<Node>,
    id: u64,
    pub has_after_hooks: bool,
}

impl NodeScenario {
    fn address(&self, mut params: Value) -> Value {
        params["scenario"] = self.id.into();
        params
    }

    /// Whether a0kit ended the process, because a step was stuck.
    pub(super) fn was_ended(&self) -> bool {
        self.node.process.was_stopped()
    }

    /// That of the latest step, if it is still waiting or has waited in vain.
    pub(super) async fn latest_wait(&self) -> Option<Wait> {
        let id: Option<u64> = self.node.ask("wait", self.address(json!({}))).await.ok()?;
        // Playwright's actions and its assertions both have this word in their error.
        Some(Wait { id: id?, words: "Timeout".into() })
    }

    /// A zip.
    pub(super) async fn trace(&self) -> Result<Vec<u8>> {
        let path = self.node.process.temp_folder().join("trace.zip");
        self.node
            .ask::<()>("saveTrace", self.address(json!({ "path": path.to_string_lossy() })))
            .await?;
        files::read(&path, u64::MAX).or_no_verdict(|| "cannot read Playwright's trace")
    }
}

impl Drop for NodeScenario {
    fn drop(&mut self) {
        self.node.channel.tell("close", self.address(json!({})));
    }
}
