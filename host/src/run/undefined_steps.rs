//! Judges the steps that have no definition, without waiting for A0.

use std::sync::Arc;

use super::plan::Plan;
use super::scenarios::ScenarioRuns;
use crate::error::Result;
use crate::report::{PluginReport, Status};
use crate::wasm::live::{Access, HookContext};

/// Says whether a rule has failed. Only a failure is recorded: each rule runs again in its stage.
pub(super) async fn fail(
    plan: &Plan,
    scenarios: &ScenarioRuns,
    report: &mut PluginReport,
) -> Result<bool> {
    let rules = Vec::from_iter(plan.rules().filter(|it| it.rule().judges_steps()));
    let Some(case) = plan.cases.first().filter(|_| !rules.is_empty()) else { return Ok(false) };
    let context = HookContext {
        plugin: plan.package.name.clone(),
        case: case.name.clone(),
        config: case.config.clone().unwrap_or_default(),
        artifacts: Some(plan.artifacts.folder(&case.name)),
        ..HookContext::default()
    };
    let Some(record) = scenarios.unbound_steps(&Access::new(context.clone())).await? else {
        return Ok(false);
    };
    let live = Access::new(HookContext { behaviour: Arc::new(record), ..context });
    let mut has_failed = false;
    for selected in rules {
        let (rule, program) = (selected.rule(), selected.member.program());
        let mut guest = plan.runtime.guest(&program, plan.subject.view.clone()).await?;
        guest.connect(live.clone());
        let outcome = guest.check(&rule.id, &selected.options).await;
        let result = plan.subject.judge(selected, outcome, &rule.stage, Some(&case.name))?;
        if result.status == Status::Fail {
            report.results.push(result);
            has_failed = true;
        }
    }
    Ok(has_failed)
}
