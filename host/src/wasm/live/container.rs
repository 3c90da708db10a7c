//! The imports that run programs in A0's container, and compare A0 with its baseline.

use std::time::Duration;

use serde_json::Value;

use super::access::done;
use super::bindings::api::a0kit::hook::errors::CallError;
use super::bindings::api::a0kit::hook::{exec, snapshots};
use super::failure::{CallFailure, accepted};
use crate::a0::{ListedPlugin, UserItem, layout};
use crate::container::{self, Change, Changes, Command, Ecosystem, FileKind};
use crate::rule::Grant;
use crate::wasm::state::State;

/// The largest file that a guest may read.
const READ_BYTES: usize = 32 << 20;

impl exec::Host for State {
    async fn run(&mut self, request: exec::Command) -> Result<exec::Output, CallError> {
        let (live, limits) = (&self.live, self.view.repo.limits());
        let usual = Command::new(request.argv);
        let wanted = request.time_limit_ms.map(|ms| Duration::from_millis(ms.into()));
        let command = Command {
            env: request.env.into_iter().collect(),
            cwd: request.cwd.unwrap_or(usual.cwd),
            stdin: request.input,
            time_limit: wanted.unwrap_or(usual.time_limit).min(limits.hook_time()),
            output_limit: limits.output_bytes,
            argv: usual.argv,
        };
        let summary = |output: &exec::Output| match output.exit_code {
            Some(code) => format!("exit {code}"),
            None => "killed at its time limit".into(),
        };
        let running = async {
            if let Some(mock) = live.mock() {
                return mock.run(&command.argv);
            }
            let container = live.a0_instance()?.container();
            let mut words = command.argv.iter().chain([&command.cwd]).chain(command.env.values());
            let is_name = |name: &String| !name.is_empty() && !name.contains(['=', '\0']);
            if command.argv.is_empty()
                || words.any(|it| it.contains('\0'))
                || !command.env.keys().all(is_name)
            {
                return Err(CallFailure::Refused(
                    "it names no program, or holds a NUL or a bad name".into(),
                ));
            }
            let container::Output { exit_code, stdout, stderr, truncated } =
                container.exec(&command).await?;
            Ok(exec::Output { exit_code, stdout, stderr, truncated })
        };
        live.call((Grant::Exec, "run"), &command.argv.join(" "), summary, running).await
    }

    async fn read_file(&mut self, path: String) -> Result<Option<Vec<u8>>, CallError> {
        let live = &self.live;
        let summary = |content: &Option<Vec<u8>>| {
            content.as_ref().map_or("no such file".into(), |bytes| format!("{} bytes", bytes.len()))
        };
        let reading = async {
            if let Some(mock) = live.mock() {
                return Ok(mock.read_file(&path));
            }
            let container = live.a0_instance()?.container();
            if path.contains('\0') {
                return Ok(None);
            }
            let cat = Command::new(["sh", "-c", r#"test -f "$0" && exec cat "$0""#, &path]);
            match container.exec(&Command { output_limit: READ_BYTES, ..cat }).await? {
                cut if cut.truncated => {
                    Err(CallFailure::Refused(format!("`{path}` is over 32 MiB")))
                }
                output => Ok(output.succeeded().then_some(output.stdout)),
            }
        };
        live.call((Grant::Exec, "read-file"), &path, summary, reading).await
    }

    async fn python(&mut self) -> String {
        let asking = async { self.live.a0_instance().ok()?.container().python().await.ok() };
        // Without a container, no command will run anyway.
        asking.await.unwrap_or_else(|| layout::PYTHONS[0].into())
    }
}

impl snapshots::Host for State {
    async fn container(&mut self) -> Result<snapshots::ContainerChanges, CallError> {
        let live = &self.live;
        let summary = |it: &snapshots::ContainerChanges| format!("{} paths differ", it.files.len());
        let comparing = async {
            let instance = live.a0_instance()?;
            Ok(to_wit(instance.changes().await?, instance.was_restarted().await?))
        };
        live.call((Grant::Snapshots, "container"), "", summary, comparing).await
    }

    async fn plugins(&mut self) -> Result<snapshots::PluginLists, CallError> {
        let live = &self.live;
        let to_wit = |ListedPlugin { name, built_in }| snapshots::ListedPlugin { name, built_in };
        let listing = async {
            let after =
                ListedPlugin::all(live.a0_client()?).await?.into_iter().map(to_wit).collect();
            let before = live.context.baseline.plugins.iter().cloned().map(to_wit).collect();
            Ok(snapshots::PluginLists { before, after })
        };
        live.call((Grant::Snapshots, "plugins"), "", done, listing).await
    }

    async fn a0_settings(&mut self) -> Result<snapshots::SettingsPair, CallError> {
        let live = &self.live;
        let reading = async {
            let mut after = accepted(live.a0_client()?.settings().await)?;
            let mut before = live.context.baseline.settings.clone();
            if live.instance().is_none() {
                hide_values(&mut before, &mut after);
            }
            Ok(snapshots::SettingsPair { before: before.to_string(), after: after.to_string() })
        };
        live.call((Grant::Snapshots, "a0-settings"), "", done, reading).await
    }

    async fn user_data(&mut self) -> Result<Vec<snapshots::UserItem>, CallError> {
        let live = &self.live;
        let to_wit = |UserItem { name, path, key, content }| snapshots::UserItem {
            name,
            path,
            key,
            content,
        };
        let reading = async {
            let instance = live.a0_instance()?;
            let items =
                if live.context.has_user_data { instance.user_data().await? } else { Vec::new() };
            Ok(items.into_iter().map(to_wit).collect())
        };
        live.call((Grant::Snapshots, "user-data"), "", done, reading).await
    }
}

/// Of somebody's own settings, a rule learns only which of them have changed.
fn hide_values(before: &mut Value, after: &mut Value) {
    const HIDDEN: &str = "(hidden)";
    for (name, value) in after.as_object_mut().into_iter().flatten() {
        *value = if before.get(name) == Some(&*value) { HIDDEN } else { "(changed)" }.into();
    }
    before.as_object_mut().into_iter().flatten().for_each(|(_, value)| *value = HIDDEN.into());
}

fn to_wit(changes: Changes, restarted: bool) -> snapshots::ContainerChanges {
    let files = changes.files.into_iter().map(|file| snapshots::FileChange {
        path: file.path,
        change: match file.change {
            Change::Added => snapshots::Change::Added,
            Change::Changed => snapshots::Change::Changed,
            Change::Gone => snapshots::Change::Gone,
        },
        kind: match file.kind {
            FileKind::File => snapshots::FileKind::File,
            FileKind::Folder => snapshots::FileKind::Folder,
            FileKind::Link => snapshots::FileKind::Link,
            FileKind::Other => snapshots::FileKind::Special,
        },
        owner: file.package,
        before: file.before,
        after: file.after,
    });
    let packages = changes.packages.into_iter().map(|package| snapshots::PackageChange {
        ecosystem: match package.ecosystem {
            Ecosystem::Python => "python".into(),
            Ecosystem::System => "system".into(),
        },
        name: package.name,
        before: package.before,
        after: package.after,
        dependencies: package.requires,
    });
    let process = |container::Process { pid, command }| snapshots::Process { pid, command };
    let listener = |container::Listener { protocol, address, port }| snapshots::Listener {
        protocol,
        address,
        port,
    };
    snapshots::ContainerChanges {
        files: files.collect(),
        unlisted_files: changes.unlisted_files,
        packages: packages.collect(),
        processes: changes.processes.into_iter().map(process).collect(),
        listeners: changes.listeners.into_iter().map(listener).collect(),
        restarted,
    }
}
