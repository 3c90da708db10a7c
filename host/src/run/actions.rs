//! What a stage asks of A0 before its rules judge.

use super::case::{Acted, CaseRun};
use super::halt::Halt;
use crate::a0::layout::HOOKS_FILE;
use crate::a0::{Answer, Client, Crash, GIT_URL, Recreated};
use crate::check::Sources;
use crate::error::{Error, Result};
use crate::stage::{Action, EXECUTE, Stage};
use crate::wasm::Spot;
use crate::wasm::live::Step;

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Zip,
    /// The repository in the container.
    Git,
}

impl CaseRun<'_> {
    pub(super) async fn act(&mut self, stage: &Stage) -> Result<Acted, Halt> {
        let ready = match stage.action {
            Action::GitInstall => self.prepare_git_install().await?,
            Action::Update => self.prepare_update(stage).await?,
            Action::Configure | Action::Recreate => self.require_installed().await?,
            _ => Acted::Done,
        };
        if !matches!(ready, Acted::Done) {
            return Ok(ready);
        }
        if let Some(why) = self.objection_to(stage, Step::Action).await?
            && stage.action.is_on_demand()
            && !self.plan.is_single_stage()
        {
            return Ok(Acted::LeftOut(why));
        }
        Ok(match stage.action {
            Action::None | Action::Configure => Acted::Done,
            Action::Install => self.install(Origin::Zip).await?,
            Action::Execute => self.execute().await?,
            Action::Uninstall => self.uninstall().await?,
            Action::GitInstall => self.git_install().await?,
            Action::Update => self.update().await?,
            Action::Recreate => self.recreate().await?,
        })
    }

    pub(super) fn client(&self) -> Client {
        self.environment.client.with_time_limit(self.plan.hook_time())
    }

    async fn install(&mut self, origin: Origin) -> Result<Acted> {
        self.environment.require_network(self.progress).await?;
        self.reset_tracer().await?;
        let (client, package) = (self.client(), &self.plan.package);
        let failed_before = self.environment.failed_connections().await?;
        let answer = match origin {
            Origin::Zip => client.install(&package.name, &package.zip).await?,
            Origin::Git => client.install_from_git(&package.name, GIT_URL).await?,
        };
        self.note_failed_download(failed_before).await?;
        match answer {
            Ok(installed) => self.context.plugin = installed.name,
            Err(refusal) => {
                let refusal = self.environment.with_hook_exit(refusal, &self.context.plugin).await;
                self.context.refusals.insert("install", refusal.message.clone());
                let consequence = "the plugin was not installed";
                return Ok(Acted::Refused { message: refusal.message, consequence });
            }
        }
        if !self.context.config.is_empty()
            && let Err(refusal) =
                client.configure(&self.context.plugin, &self.context.config).await?
        {
            self.context.refusals.insert("configure", refusal.message);
        }
        if self.case.requires_reboot {
            self.restart().await?;
        }
        Ok(Acted::Done)
    }

    /// Installs the plugin for a later stage, and presses Execute unless that has failed in the cases.
    pub(super) async fn install_and_execute(&mut self, origin: Origin) -> Result<Acted, Halt> {
        let acted = self.install(origin).await?;
        if matches!(acted, Acted::Done)
            && self.seen.has_executed != Some(false)
            && self.needs(&EXECUTE, Step::Action).await?
        {
            self.execute().await?;
        }
        Ok(acted)
    }

    async fn require_installed(&mut self) -> Result<Acted, Halt> {
        if self.environment.is_installed(&self.context.plugin).await? {
            return Ok(Acted::Done);
        }
        Ok(self.install_and_execute(Origin::Zip).await?.or_left_out("install the plugin again"))
    }

    async fn execute(&mut self) -> Result<Acted> {
        self.environment.require_network(self.progress).await?;
        if let Err(refusal) = self.client().execute(&self.context.plugin).await? {
            self.context.refusals.insert("execute", refusal.message);
        }
        Ok(Acted::Done)
    }

    async fn uninstall(&mut self) -> Result<Acted> {
        let answer = self.calling_hooks(async |client, name| client.uninstall(name).await).await?;
        let Err(refusal) = answer else { return Ok(Acted::Done) };
        self.context.refusals.insert("uninstall", refusal.message.clone());
        Ok(Acted::Refused { message: refusal.message, consequence: "the plugin was not removed" })
    }

    /// Makes way for another install.
    pub(super) async fn remove(&mut self) -> Result<Acted> {
        self.cloned = None;
        if self.environment.instance.is_none()
            || !self.environment.is_installed(&self.context.plugin).await?
        {
            return Ok(Acted::Done);
        }
        Ok(self.uninstall().await?.or_left_out("remove the plugin first"))
    }

    /// Makes a request that runs the plugin's hooks, if need be with the network still cut. A restart
    /// would end the very work that those hooks have to be seen to stop.
    pub(super) async fn calling_hooks(
        &self,
        request: impl AsyncFn(&Client, &str) -> Result<Answer<()>>,
    ) -> Result<Answer<()>> {
        let (client, plugin) = (self.client(), &self.context.plugin);
        let is_cut = self.environment.stays_cut(self.has_hooks()).await?;
        let mut answer = request(&client, plugin).await?;
        if is_cut && answer.is_err() {
            self.environment.require_network(self.progress).await?;
            answer = request(&client, plugin).await?;
        }
        self.environment.stays_cut(false).await?;
        let Err(refusal) = answer else { return Ok(answer) };
        Ok(Err(self.environment.with_hook_exit(refusal, plugin).await))
    }

    pub(super) fn has_hooks(&self) -> bool {
        self.context.packaged.iter().any(|path| path == HOOKS_FILE)
    }

    pub(super) async fn reset_tracer(&self) -> Result<()> {
        match self.environment.instance.as_ref().and_then(|instance| instance.tracer()) {
            Some(tracer) => tracer.reset().await,
            None => Ok(()),
        }
    }

    pub(super) async fn note_failed_download(&mut self, failed_before: u64) -> Result<()> {
        if self.environment.failed_connections().await? > failed_before {
            self.context.refusals.insert("download", "the container is offline".into());
        }
        Ok(())
    }

    pub(super) async fn restart(&self) -> Result<()> {
        let Some(instance) = &self.environment.instance else { return Ok(()) };
        let task = self.progress.long_task("restart A0");
        instance.restart(&|event| task.show(event)).await
    }

    async fn recreate(&mut self) -> Result<Acted, Halt> {
        let Some(old) = self.environment.instance.clone() else { return Ok(Acted::Done) };
        match self.pool.recreate(&old, &self.context.plugin, self.progress).await? {
            Recreated::Running(environment) => *self.environment = environment,
            Recreated::Crashed(crash) => return Err(Halt::PluginsFault(self.describe(crash))),
        }
        self.context.target = self.environment.target(self.plan.hook_time());
        Ok(Acted::Done)
    }

    fn describe(&self, Crash { path, line, exception }: Crash) -> Error {
        let message = format!("in a new container, `{path}` keeps A0 from starting: {exception}");
        let view = &self.plan.subject.view;
        let path = view.repo.plugin_path(&path).unwrap_or(path);
        Error::no_verdict(message)
            .at(Sources::new(view).place(path, Spot::Position { line, column: 1 }))
            .help("no hook runs in a new container, so import what `install` adds where it is used")
    }
}

impl Acted {
    /// A refusal of what only leads up to a stage is not that stage's to judge.
    pub(super) fn or_left_out(self, task: &str) -> Self {
        match self {
            Self::Refused { message, .. } => Self::LeftOut(format!(
                "A0 refused to {task}: {}",
                message.lines().next().unwrap_or_default()
            )),
            other => other,
        }
    }
}
