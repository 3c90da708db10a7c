//! One case of one plugin in one A0. Each stage acts, and then asks its rules.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::plan::Turn;
use super::{Behaviour, Case, Plan, Progress, Site};
use crate::check::Selected;
use crate::error::{Error, Result};
use crate::report::{PluginReport, Status};
use crate::rule::LIVE_STAGES;
use crate::util::digest::Digest;
use crate::wasm::live::{Live, Scene};
use crate::wasm::{Guest, Outcome, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Install,
    VerifyInstalled,
    Uninstall,
    VerifyUninstalled,
}

impl Stage {
    pub fn name(self) -> &'static str {
        LIVE_STAGES[self as usize]
    }
}

pub struct Trial<'a> {
    plan: &'a Plan,
    site: &'a Site,
    case: &'a Case,
    behaviour: &'a mut Behaviour,
    report: &'a mut PluginReport,
    progress: &'a Progress,
    scene: Scene,
}

impl Plan {
    /// A case before anything has happened in it.
    pub fn scene(&self, site: &Site, case: &Case) -> Scene {
        let secrets = self.subject.view.secrets.clone();
        site.client.credentials().inspect(|login| secrets.add(&login.password));
        Scene {
            client: Some(site.client.with_time_limit(self.subject.repo().limits().hook_time())),
            instance: site.instance.clone(),
            baseline: site.baseline.clone(),
            plugin: self.package.name.clone(),
            case: case.name.clone(),
            config: case.config.clone().unwrap_or_default(),
            packaged: self.package.files.clone(),
            artifacts: Some(self.artifacts.folder(&case.name)),
            secrets,
            ..Scene::default()
        }
    }
}

impl<'a> Trial<'a> {
    pub fn new(
        plan: &'a Plan,
        site: &'a Site,
        case: &'a Case,
        behaviour: &'a mut Behaviour,
        report: &'a mut PluginReport,
        progress: &'a Progress,
    ) -> Self {
        let scene = Scene { browser: behaviour.browser(), ..plan.scene(site, case) };
        Self { plan, site, case, behaviour, report, progress, scene }
    }

    /// Plays all four stages. If A0 refuses one, the rest are not played, and this says why.
    pub async fn play_all(&mut self) -> Result<Option<&'static str>> {
        if !self.play(Stage::Install).await? {
            return Ok(Some("the plugin was not installed"));
        }
        self.play(Stage::VerifyInstalled).await?;
        if !self.play(Stage::Uninstall).await? {
            return Ok(Some("the plugin was not removed"));
        }
        self.play(Stage::VerifyUninstalled).await.map(|_| None)
    }

    /// Plays one stage, and says whether A0 did what the stage asks of it.
    pub async fn play(&mut self, stage: Stage) -> Result<bool> {
        let (case, name) = (self.case.name.as_str(), stage.name());
        let step = self.progress.step(&format!("{case}: {name}"));
        self.scene.stage = name;
        let played = async {
            self.act(stage).await?;
            self.judge().await
        };
        let played = played.await;
        let played = self.site.explain(played).await.and_then(|()| self.demand_refusal_judged());
        let status = if played.is_ok() { Status::Pass } else { Status::Error };
        self.report.stages.push(step.stage(Some(case), name, status));
        self.report.settle();
        step.finish(self.report.stages.last().map_or(status, |stage| stage.status));
        played.map(|()| !self.scene.refusals.contains_key(name))
    }

    async fn act(&mut self, stage: Stage) -> Result<()> {
        let client =
            self.site.client.with_time_limit(self.plan.subject.repo().limits().hook_time());
        let Scene { plugin, config, refusals, .. } = &mut self.scene;
        match stage {
            Stage::Install => {
                match client.install(plugin, &self.plan.package.zip).await? {
                    Ok(installed) => *plugin = installed.name,
                    Err(refusal) => {
                        refusals.insert("install", refusal.message);
                        return Ok(());
                    }
                }
                if !config.is_empty()
                    && let Err(refusal) = client.configure(plugin, config).await?
                {
                    refusals.insert("configure", refusal.message);
                }
                if let Some(instance) =
                    self.site.instance.as_ref().filter(|_| self.case.requires_reboot)
                {
                    let step = self.progress.long_step("restart A0");
                    instance.restart(&|news| step.tell(news)).await?;
                }
            }
            Stage::Uninstall => {
                let refusal = client.uninstall(plugin).await?.err();
                refusals.extend(refusal.map(|refusal| ("uninstall", refusal.message)));
            }
            Stage::VerifyInstalled | Stage::VerifyUninstalled => {}
        }
        Ok(())
    }

    /// With its rule off or waived, a refusal still leaves the rest of the case unproved.
    fn demand_refusal_judged(&self) -> Result<()> {
        let Scene { stage, case, refusals, .. } = &self.scene;
        let Some(refusal) = refusals.get(stage) else { return Ok(()) };
        let mut own = self.report.results.iter().filter(|it| it.case.as_ref() == Some(case));
        if own.any(|result| result.stage == *stage && result.status == Status::Fail) {
            return Ok(());
        }
        Err(Error::no_verdict(format!("A0 refused to {stage} the plugin, so the run cannot go on"))
            .detail(refusal)
            .help("mend what A0 names"))
    }

    async fn judge(&mut self) -> Result<()> {
        let Plan { engine, subject, .. } = self.plan;
        let (rules, mut guests) = (self.plan.rules(self.scene.stage), HashMap::new());
        for rules in rules.chunk_by(|a, b| Turn::of(a.rule()) == Turn::of(b.rule())) {
            let turn = Turn::of(rules[0].rule());
            let mut scene = self.scene.clone();
            if turn == Turn::AfterHooks {
                for hook in self.plan.hooks(scene.stage) {
                    let live = Live::new(self.scene.clone());
                    scene.hook_runs.extend(hook.run(engine, subject, &live).await?);
                    self.collect(&live, rules)?;
                }
            }
            let live = Live::new(scene);
            if turn == Turn::AfterScenarios {
                let outcomes = self.behaviour.judge(subject, rules, &live, self.report).await;
                if let Err(trouble) = &outcomes {
                    live.fail(trouble.clone());
                }
                self.collect(&live, rules)?;
                for (selected, outcome) in rules.iter().zip(outcomes?) {
                    self.record(selected, outcome).await?;
                }
                continue;
            }
            for selected in rules {
                let outcome = self.ask(selected, &mut guests, &live).await;
                self.collect(&live, &[selected])?;
                self.record(selected, outcome).await?;
            }
        }
        Ok(())
    }

    async fn ask(
        &self,
        selected: &Selected,
        guests: &mut HashMap<Digest, Guest>,
        live: &Live,
    ) -> Outcome {
        let (id, program) = (&selected.rule().id, selected.member.program());
        let guest = match guests.entry(program.digest) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(slot) => {
                match self.plan.engine.guest(&program, self.plan.subject.view.clone()).await {
                    Ok(guest) => slot.insert(guest),
                    Err(error) => return Outcome::stopped(Stop::Broke(error.to_string())),
                }
            }
        };
        guest.connect(live.acting_as(id, program.digest, selected.member.grants()));
        guest.check(id, &selected.options).await
    }

    /// Moves the calls into the report. Trouble in one of them leaves `rules` with no verdict,
    /// whatever they said.
    fn collect(&mut self, live: &Live, rules: &[&Selected]) -> Result<()> {
        self.report.calls.extend(live.take_calls());
        let Some(trouble) = live.trouble() else { return Ok(()) };
        for selected in rules {
            let broke = Outcome::stopped(Stop::Broke(trouble.to_string()));
            let result = self.plan.subject.judge(selected, broke, Some(&self.case.name))?;
            self.report.results.push(result);
        }
        Err(trouble)
    }

    async fn record(&mut self, selected: &Selected, outcome: Outcome) -> Result<()> {
        if !outcome.findings.is_empty() {
            self.site.check_alive().await?;
        }
        let result = self.plan.subject.judge(selected, outcome, Some(&self.case.name))?;
        self.report.results.push(result);
        Ok(())
    }
}
