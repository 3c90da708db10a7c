//! The actions that go through A0's Git installer: the install from a clone, and the updates.

use super::actions::Origin;
use super::case::{Acted, CaseRun};
use super::halt::Halt;
use crate::error::{Context, Result};
use crate::finding::Finding;
use crate::package::{Earlier, Release};
use crate::stage::Stage;
use crate::wasm::live::{self, Step};

const NOT_AT_ROOT: &str = "A0 clones and updates a plugin only if `plugin.yaml` is at the root";

impl CaseRun<'_> {
    pub(super) async fn prepare_git_install(&mut self) -> Result<Acted> {
        match self.plan.releases.clone() {
            Some(releases) => self.replace_remote(&releases.committed).await,
            None => Ok(Acted::LeftOut(NOT_AT_ROOT.into())),
        }
    }

    pub(super) async fn git_install(&mut self) -> Result<Acted, Halt> {
        self.cloned = self.plan.releases.as_ref().map(|releases| releases.committed.digest);
        self.install_and_execute(Origin::Git).await
    }

    /// Leaves the plugin installed for the stage's last update. A0 updates with the hooks of the old
    /// release, so one from an earlier release says nothing about the work tree's hooks. If there
    /// are any, that update is made and judged here, and one from the work tree follows.
    pub(super) async fn prepare_update(&mut self, stage: &Stage) -> Result<Acted, Halt> {
        let Some(releases) = self.plan.releases.clone() else {
            return Ok(Acted::LeftOut(NOT_AT_ROOT.into()));
        };
        if let Some(earlier) = &releases.earlier {
            if let Acted::LeftOut(why) = self.settle_in_earlier(stage, earlier).await? {
                let message = format!("the update from {} was not tried. {why}", earlier.name);
                self.report
                    .warnings
                    .push(Finding::warning(message).help("name another release with `--from`"));
            } else {
                self.objection_to(stage, Step::Action).await?;
                self.update().await?;
                self.judge(stage).await?;
                if self.cloned.is_some() && !self.has_hooks() {
                    return Ok(Acted::Judged);
                }
            }
        }
        let is_in_use = self.cloned.is_some() && !self.context.uses.is_empty();
        self.start_afresh();
        if is_in_use { Ok(Acted::Done) } else { self.settle_in(stage, &releases.next).await }
    }

    async fn settle_in_earlier(&mut self, stage: &Stage, earlier: &Earlier) -> Result<Acted, Halt> {
        if let left_out @ Acted::LeftOut(_) = self.remove().await? {
            return Ok(left_out);
        }
        self.remove_added_packages().await?;
        let (name, changed_files) = (earlier.name.clone(), earlier.changed_files.clone());
        self.context.earlier_release = Some(live::Release { name, changed_files });
        self.settle_in(stage, &earlier.release).await
    }

    /// Does what a user has done by the time of an update: installs, saves the settings, and uses it.
    async fn settle_in(&mut self, stage: &Stage, release: &Release) -> Result<Acted, Halt> {
        if self.cloned != Some(release.digest) {
            let installed = match self.replace_remote(release).await? {
                Acted::Done => self.install_and_execute(Origin::Git).await?,
                left_out => left_out,
            };
            if !matches!(installed, Acted::Done) {
                return Ok(installed.or_left_out("install it from Git"));
            }
            self.cloned = Some(release.digest);
        }
        let (client, plugin) = (self.client(), &self.context.plugin);
        if let Ok(config) = client.config(plugin).await?
            && config.as_object().is_some_and(|keys| !keys.is_empty())
        {
            drop(client.save_config(plugin, &config).await?);
        }
        if self.needs(stage, Step::UseBefore).await? {
            self.use_plugin(false).await?;
            self.conversations.clear();
        }
        Ok(Acted::Done)
    }

    pub(super) async fn update(&mut self) -> Result<Acted> {
        let Some(releases) = self.plan.releases.clone() else { return Ok(Acted::Done) };
        if let left_out @ Acted::LeftOut(_) = self.push(&releases.next).await? {
            return Ok(left_out);
        }
        self.reset_tracer().await?;
        let failed_before = self.environment.failed_connections().await?;
        let answer = self.calling_hooks(async |client, name| client.update(name).await).await?;
        self.note_failed_download(failed_before).await?;
        self.cloned = answer.is_ok().then_some(releases.next.digest);
        self.context.refusals.extend(answer.err().map(|refusal| ("update", refusal.message)));
        Ok(Acted::Done)
    }

    /// Removes the plugin, and starts the repository anew with a release.
    async fn replace_remote(&mut self, release: &Release) -> Result<Acted> {
        if let left_out @ Acted::LeftOut(_) = self.remove().await? {
            return Ok(left_out);
        }
        if let Some(instance) = &self.environment.instance {
            instance.clear_git_remote().await?;
        }
        self.push(release).await
    }

    async fn push(&self, release: &Release) -> Result<Acted> {
        let Some(instance) = &self.environment.instance else { return Ok(Acted::Done) };
        let archive = release.archive().or_no_verdict(|| "cannot pack the plugin for Git")?;
        Ok(instance
            .push(archive)
            .await?
            .map_or_else(|it| Acted::LeftOut(it.message), |()| Acted::Done))
    }

    /// The users of an earlier release lack the packages that only the work tree installs. A package
    /// of A0's that it has upgraded cannot be put back, so nothing is then.
    async fn remove_added_packages(&self) -> Result<()> {
        let Some(instance) = &self.environment.instance else { return Ok(()) };
        let packages = instance.changes().await?.packages;
        if !packages.is_empty() && packages.iter().all(|package| package.before.is_none()) {
            instance.restore().await?;
            self.restart().await?;
        }
        Ok(())
    }
}
