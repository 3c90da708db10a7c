//! Makes a kept A0 ready for `a0kit install`, whatever an earlier one put in.

use std::time::Duration;

use super::{Environment, Progress};
use crate::a0::Instance;
use crate::a0::layout::{HOOKS_FILE, PLUGINS_FOLDER};
use crate::container::Command;
use crate::error::{Context, Help, Result};

/// An uninstall hook that takes longer is given up. Nothing is judged by it here.
const HOOK_LIMIT: Duration = Duration::from_secs(60);

/// Removes an installed copy of the plugin, and all that it left in A0's memory.
pub(super) async fn clear(
    environment: &Environment,
    name: &str,
    hook_time: Duration,
) -> Result<()> {
    let Some(instance) = &environment.instance else { return Ok(()) };
    let progress = &Progress::default();
    if environment.is_installed(name).await? {
        progress.note(&format!("replacing the installed copy of `{name}`"));
        match environment.client.with_time_limit(hook_time.min(HOOK_LIMIT)).uninstall(name).await {
            Ok(Ok(())) => {}
            Ok(Err(refusal)) => {
                let why = refusal.message.lines().next().unwrap_or_default();
                progress
                    .note(&format!("removing it without its uninstall hook, which fails: {why}"));
                remove_without_hook(instance, name).await?;
            }
            Err(_) => {
                restart(environment, instance, "the uninstall hook hangs or ends A0").await?;
                remove_without_hook(instance, name).await?;
            }
        }
    }
    // What an earlier install left there could make this one pass.
    match environment.leftover().await? {
        Some(why) => {
            restart(environment, instance, &format!("its process is not clean: {why}")).await
        }
        None => Ok(()),
    }
}

async fn remove_without_hook(instance: &Instance, name: &str) -> Result<()> {
    let hooks = format!("{PLUGINS_FOLDER}/{name}/{HOOKS_FILE}");
    // If this fails, so does the uninstall.
    let _ = instance.container().exec(&Command::new(["rm", "-f", "--", &hooks])).await?;
    // A0 has the hook in its cache.
    instance.client().try_empty_plugin().await?;
    let removed = instance.client().uninstall(name).await?;
    removed.or_no_verdict(|| "A0 does not remove the installed copy").help("run `a0kit up`")
}

async fn restart(environment: &Environment, instance: &Instance, why: &str) -> Result<()> {
    let progress = Progress::default();
    progress.note(&format!("restarting A0, as {why}"));
    let task = progress.task("restart A0");
    instance.restart(&|event| task.show(event)).await?;
    if environment.has_model {
        instance.agent().warm_up().await?;
    }
    instance.monitor().take_baseline().await
}
