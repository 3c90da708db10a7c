//! `--pause`: waits at a failure, so that the user can look at A0 as it is.

use std::io::{self, IsTerminal};

use super::plan::Plan;
use super::{Environment, Progress};
use crate::report::{PluginReport, Status};
use crate::rule::After;
use crate::stage::{Scenarios, Stage};
use crate::util::console;

#[derive(Clone, Copy)]
pub(super) struct Pause<'a> {
    plan: &'a Plan,
    environment: &'a Environment,
    progress: &'a Progress,
}

impl<'a> Pause<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        environment: &'a Environment,
        progress: &'a Progress,
    ) -> Self {
        Self { plan, environment, progress }
    }

    /// Waits if a rule of the stage has failed. A scenario has had a pause of its own.
    pub(super) async fn after_stage(self, stage: &Stage, case: &str, report: &PluginReport) {
        let mut rules = self.plan.subject.rules_in(stage.name);
        rules.retain(|it| {
            stage.scenarios != Scenarios::WithPlugin || it.rule().after() != After::Scenarios
        });
        let failed = report.results.iter().filter(|result| {
            (result.status, &*result.stage, result.case.as_deref())
                == (Status::Fail, stage.name, Some(case))
                && rules.iter().any(|it| it.rule().id == result.rule)
        });
        let findings = failed.flat_map(|it| &it.findings).filter(|it| it.waived.is_none());
        let failures = Vec::from_iter(findings.map(|finding| match finding.place.path {
            Some(_) => format!("{}: {}", finding.place, finding.message),
            None => finding.message.clone(),
        }));
        if !failures.is_empty() {
            self.at(&failures.join("\n\n")).await;
        }
    }

    /// Shows a failure, and waits for Enter.
    pub(super) async fn at(self, failure: &str) {
        if !self.plan.pauses {
            return;
        }
        if !io::stdin().is_terminal() {
            return self.progress.note("`--pause` does not wait, as there is no terminal");
        }
        let _hidden = self.progress.hide();
        console::note(&format!("\nPaused at this failure:\n\n{failure}\n"));
        console::note(&format!("A0 is up at {}", self.environment.client.url()));
        self.environment.login().iter().for_each(|line| console::reveal(line));
        if let Some(instance) = &self.environment.instance {
            let container = instance.container();
            let shell =
                format!("{} exec -it {:.12} bash", container.engine().kind(), container.id());
            console::note(&format!(
                "`a0kit logs` shows its log, and `{shell}` opens a shell in it."
            ));
        }
        console::note("Press Enter to go on, or Ctrl-C to stop.");
        let _ = tokio::task::spawn_blocking(|| io::stdin().read_line(&mut String::new())).await;
    }
}

impl Environment {
    /// How to log in. A password that a0kit made up opens only this A0, and is of no use unless it
    /// is shown. Any other stays secret.
    pub(crate) fn login(&self) -> Option<String> {
        let login = self.client.credentials()?;
        let password = match &self.instance {
            Some(instance) if instance.has_random_password() => &login.password,
            Some(_) => "that `e2e_pod_env` sets",
            None => "that `A0_PASSWORD` holds",
        };
        Some(format!("Log in as {} with the password {password}", login.username))
    }
}
