//! The steps of a stage that its rules ask for, and the automatic use that they have repeated.

use std::mem;

use super::case::CaseRun;
use super::halt::Halt;
use super::hooks;
use crate::rule::After;
use crate::stage::{Action, Stage};
use crate::wasm::Stop;
use crate::wasm::live::{Access, HookContext, HookEnding, HookRun, Step};

impl CaseRun<'_> {
    /// Lets the stage's rules prepare for a step. Gives the reason if none of its own needs that step.
    pub(super) async fn objection_to(
        &mut self,
        stage: &Stage,
        step: Step,
    ) -> Result<Option<String>, Halt> {
        let context =
            HookContext { stage: stage.name, next_step: Some(step), ..self.context.clone() };
        let (live, mut is_needed, mut objection) = (Access::new(context), false, None);
        for selected in self.plan.subject.rules_in(stage.name) {
            let rule = selected.rule();
            let needs = match (rule.prepares(), step, rule.after()) {
                (true, ..) => match self.call(selected, &live).await?.stop {
                    Some(Stop::Skipped(why)) => {
                        objection.get_or_insert(why);
                        false
                    }
                    _ => true,
                },
                (false, Step::Action, After::Hooks) => !self.plan.hooks(stage.name).is_empty(),
                (false, Step::Action, _) | (false, Step::UseAfter, After::Use) => true,
                (false, ..) => false,
            };
            is_needed |= needs && rule.stage == stage.name;
        }
        Ok((!is_needed)
            .then(|| objection.unwrap_or_else(|| "the plugin has no hook for it".into())))
    }

    pub(super) async fn needs(&mut self, stage: &Stage, step: Step) -> Result<bool, Halt> {
        Ok(self.objection_to(stage, step).await?.is_none())
    }

    /// Uses the plugin for the rules that are `after` that, as often as they need it.
    pub(super) async fn use_after(&mut self, stage: &Stage) -> Result<(), Halt> {
        if !self.needs(stage, Step::UseAfter).await? {
            return Ok(());
        }
        let runs = self.use_plugin(true).await?;
        self.context.uses.push(runs);
        if stage.action == Action::Update && self.needs(stage, Step::Restart).await? {
            self.restart().await?;
            let runs = self.use_plugin(true).await?;
            self.context.uses.push(runs);
        }
        Ok(())
    }

    /// Runs the rules of the automatic use, and gives what they find that is new.
    pub(super) async fn use_plugin(&mut self, with_pages: bool) -> Result<Vec<HookRun>, Halt> {
        let subject = &self.plan.subject;
        let mut rules =
            Vec::from_iter(subject.rules.iter().filter(|it| it.rule().is_automatic_use()));
        let with_pages = with_pages && self.context.browser.is_some();
        rules.retain(|selected| with_pages || !selected.rule().after().needs_browser());
        rules.sort_by_key(|selected| selected.rule().after());

        // Fresh instances, because a component remembers what it has found.
        let guests = mem::take(&mut self.guests);
        let (live, mut runs) = (Access::new(self.context.clone()), Vec::new());
        for selected in rules {
            let outcome = self.call(selected, &live).await?;
            subject.learn_secrets(&outcome);
            let ending = match outcome.stop {
                None => HookEnding::Returned,
                Some(Stop::Skipped(why)) => HookEnding::Skipped(why),
                Some(Stop::Broke(why) | Stop::BadOptions(why)) => HookEnding::GaveUp(why),
            };
            let new = outcome.findings.into_iter();
            let new = new.filter(|finding| !self.seen.has(finding));
            let findings = new.map(|finding| hooks::to_wit(subject.repo(), finding)).collect();
            runs.push(HookRun {
                path: selected.rule().id.clone(),
                ending,
                findings,
                output: String::new(),
            });
        }
        self.guests = guests;
        Ok(runs)
    }
}
