//! An A0 to install plugins in, with the baseline that it is compared with.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Requirements;
use crate::a0::{ApiState, Client, Instance, ListedPlugin, Refusal};
use crate::container::{Changes, Image, Network, OnEvent, STATE_DIR};
use crate::error::{Context, Error, Result};
use crate::package::Package;
use crate::repo::Repo;
use crate::report;
use crate::util::digest::Digest;
use crate::wasm::live::Target;

/// For each request while A0 is restored. A fresh boot is quicker than a longer wait.
const RESTORE_LIMIT: Duration = Duration::from_secs(60);

/// Clones share the A0.
#[derive(Clone)]
pub(crate) struct Environment {
    pub client: Client,
    /// None for somebody's own A0, under `--url`.
    pub instance: Option<Arc<Instance>>,
    /// The baseline of the files and processes is the container's snapshot.
    baseline: Arc<ApiState>,
    /// The packages that were installed before the baseline.
    dependencies: Vec<Digest>,
    /// Whether the scripted model was set up before the baseline.
    pub has_model: bool,
    /// Whether it was given a user's data before the baseline.
    pub(super) has_user_data: bool,
}

/// What a later process needs to know of a kept A0.
#[derive(Serialize, Deserialize)]
struct Saved {
    baseline: ApiState,
    dependencies: Vec<Digest>,
    #[serde(default)]
    has_model: bool,
    #[serde(default)]
    has_user_data: bool,
}

/// The number in the name is the format's version.
fn saved_path() -> String {
    format!("{STATE_DIR}/environment-1.json")
}

impl Environment {
    /// Gives a fresh A0 the dependencies, the scripted model and a user's data, and takes the baseline.
    pub(super) async fn set_up(
        instance: Instance,
        needs: &Requirements<'_>,
        on_event: OnEvent<'_>,
    ) -> Result<Self> {
        let client = instance.client();
        let present = ListedPlugin::all(client).await?;
        for dependency in &needs.dependencies {
            if !present.iter().any(|plugin| plugin.name == dependency.package.name) {
                dependency.install(client).await?;
                instance.monitor().settle(on_event).await?;
            }
        }
        if needs.model {
            instance.agent().set_up().await?;
        }
        let first_use = async {
            if needs.model {
                instance.agent().warm_up().await?;
            }
            if needs.user_data {
                instance.add_user_data(needs.model).await?;
            }
            Ok::<_, Error>(())
        };
        tokio::try_join!(first_use, needs.preload.load(client).map(Ok))?;
        // A0 may write files when it is first asked, so the snapshot comes second.
        let baseline = ApiState::of(client).await?;
        let monitor = instance.monitor();
        tokio::try_join!(monitor.take_baseline(), instance.container().take_snapshot())?;
        let saved = Saved {
            baseline,
            dependencies: needs.dependency_digests(),
            has_model: needs.model,
            has_user_data: needs.user_data,
        };
        let json = serde_json::to_vec(&saved).or_no_verdict(|| "cannot save the baseline")?;
        instance.container().write_file(&saved_path(), &json).await?;
        Ok(Self::in_container(instance, saved))
    }

    /// An A0 that an earlier process set up and kept.
    pub(super) async fn resume(instance: Instance) -> Result<Self> {
        let json = instance.container().read_file(&saved_path()).await?.unwrap_or_default();
        let saved = serde_json::from_slice(&json)
            .or_no_verdict(|| "the running A0 has no baseline that this a0kit can read")?;
        Ok(Self::in_container(instance, saved))
    }

    fn in_container(instance: Instance, saved: Saved) -> Self {
        let Saved { baseline, dependencies, has_model, has_user_data } = saved;
        let client = instance.client().clone();
        Self {
            client,
            instance: Some(instance.into()),
            baseline: baseline.into(),
            dependencies,
            has_model,
            has_user_data,
        }
    }

    /// Somebody's own A0, as it is now.
    pub(super) async fn at_url(client: Client) -> Result<Self> {
        let baseline = Arc::new(ApiState::of(&client).await?);
        Ok(Self {
            client,
            instance: None,
            baseline,
            dependencies: Vec::new(),
            has_model: false,
            has_user_data: false,
        })
    }

    pub(super) fn baseline(&self) -> Arc<ApiState> {
        self.baseline.clone()
    }

    /// This A0 as a hook reaches it, with a time limit for each request.
    pub(super) fn target(&self, time_limit: Duration) -> Target {
        let client = self.client.with_time_limit(time_limit);
        match &self.instance {
            Some(instance) => Target::Container(instance.clone(), client),
            None => Target::Url(client),
        }
    }

    /// Whether a fresh boot of `image` for these requirements would give the same A0.
    pub(super) fn fits(&self, image: &Image, needs: &Requirements<'_>) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.was_booted_with(image, &needs.boot))
            && self.dependencies == needs.dependency_digests()
            && (self.has_model || !needs.model)
            && (self.has_user_data || !needs.user_data)
    }

    /// Fails unless this A0 has each plugin that `depends_on` names, and not the plugin itself.
    pub(super) fn require_ready_for(&self, repo: &Repo) -> Result<()> {
        let name = Package::name_of(repo);
        if self.baseline.plugins.contains(&ListedPlugin { name: name.clone(), built_in: false }) {
            return Err(Error::usage(format!("the image already has the plugin `{name}`"))
                .help("name one without it with `--image`"));
        }
        let place = || repo.settings.locate(&["depends_on"]);
        let needed = match repo.config().depends_on.clone() {
            Some(Value::String(only)) => vec![only],
            Some(list) => serde_json::from_value(list).map_err(|_| {
                let error = Error::usage("`depends_on` is not a list of names").at(place());
                error.help("write it as `depends_on: [one, another]`")
            })?,
            None => Vec::new(),
        };
        let Some(missing) = needed.iter().find(|needed| !self.baseline.lists(needed)) else {
            return Ok(());
        };
        Err(Error::usage(format!("the plugin depends on `{missing}`, which A0 does not have"))
            .at(place())
            .help("give its repository or its zip with `--with PATH`"))
    }

    /// Goes back to the baseline, and gives one way in which A0 still differs from it. Its process
    /// cannot go back and is only compared, unless that has been done since its last plugin went.
    pub(super) async fn restore(&self, is_process_clean: bool) -> Result<Option<String>> {
        let Some(instance) = &self.instance else { return Ok(None) };
        if instance.was_restarted().await? || instance.was_recreated().await? {
            return Ok(Some("it has been restarted".into()));
        }
        let client = self.client.with_time_limit(RESTORE_LIMIT);
        let mut added = ListedPlugin::all(&client).await?;
        added.retain(|plugin| !self.baseline.lists(&plugin.name));
        for ListedPlugin { name, .. } in &added {
            // Only a delete through its API makes A0 forget a plugin's code.
            if client.uninstall(name).await?.is_err() {
                return Ok(Some(format!("it did not remove `{name}`")));
            }
        }
        let left = instance.restore().await?;
        if left != Changes::default() {
            let files: Vec<_> = left.files.iter().map(|file| &file.path).collect();
            tracing::debug!(?files, ?left.processes, ?left.listeners, "not restored");
            return Ok(Some("a file, a process or a port could not be put back".into()));
        }
        if ApiState::of(&client).await? != *self.baseline {
            return Ok(Some("its settings or its plugins have changed".into()));
        }
        if is_process_clean && added.is_empty() { Ok(None) } else { self.leftover().await }
    }

    /// One way in which A0's process differs from the baseline.
    pub(super) async fn leftover(&self) -> Result<Option<String>> {
        match &self.instance {
            Some(instance) => instance.monitor().leftover().await,
            None => Ok(None),
        }
    }

    /// Fails, with its log where there is one, unless A0 answers.
    pub(super) async fn check_alive(&self) -> Result<()> {
        match &self.instance {
            Some(instance) => instance.check_alive().await,
            None => self.client.version().await.map(drop),
        }
    }

    /// A dead A0 explains more, by its log, than the call that ran into it.
    pub(super) async fn explain<T>(&self, result: Result<T>) -> Result<T> {
        match result {
            Err(error) => Err(self.check_alive().await.err().unwrap_or(error)),
            done => done,
        }
    }

    /// Adds what a hook that ended itself had to say, where there is a log to read it from.
    pub(super) async fn with_hook_exit(&self, refusal: Refusal, plugin: &str) -> Refusal {
        match &self.instance {
            Some(instance) => instance.with_hook_exit(refusal, plugin).await,
            None => refusal,
        }
    }

    /// How often a connection has failed so far. Only an offline container is counted.
    pub(super) async fn failed_connections(&self) -> Result<u64> {
        match self.instance.as_ref().filter(|it| it.network() == Network::Offline) {
            Some(instance) => instance.container().failed_connections().await,
            None => Ok(0),
        }
    }

    pub(super) async fn is_installed(&self, name: &str) -> Result<bool> {
        Ok(ListedPlugin::all(&self.client).await?.iter().any(|it| it.name == name && !it.built_in))
    }

    pub(super) async fn describe(&self) -> Result<report::Target> {
        let release = self.explain(self.client.version().await).await?;
        let release = release.map(|tag| tag.trim_start_matches('v').to_owned());
        let Some(instance) = &self.instance else {
            return Ok(report::Target { release, ..report::Target::default() });
        };
        let image = instance.image();
        Ok(report::Target {
            image: Some(image.reference.clone()),
            image_digest: Some(image.digest.clone()),
            release,
            stand_in: image.stand_in,
            offline: instance.network() == Network::Offline,
        })
    }
}
