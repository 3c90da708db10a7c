//! The log of a container that another a0kit may be using, and so is read without the probe.

use futures_util::TryStreamExt;

use super::Engine;
use super::engine::backend::Chunk;
use crate::error::Result;

pub struct Log {
    engine: Engine,
    container: String,
}

impl Log {
    /// That of the newest container with this label.
    pub async fn find(engine: &Engine, label: &str, value: &str) -> Result<Option<Self>> {
        let all = engine.containers().await?.into_iter();
        let labelled = all.filter(|it| it.labels.get(label).is_some_and(|it| it == value));
        let newest = labelled.max_by_key(|it| (it.running, it.created));
        Ok(newest.map(|it| Self { engine: engine.clone(), container: it.id }))
    }

    /// All of it.
    pub async fn read(&self) -> Result<String> {
        let reading = self.engine.backend().log(&self.container, "all");
        let log = self.engine.call("read the container's log", reading).await?;
        Ok(String::from_utf8_lossy(&log).into_owned())
    }

    /// None if the container is gone.
    pub async fn is_running(&self) -> Result<Option<bool>> {
        let all = self.engine.containers().await?;
        Ok(all.iter().find(|it| it.id == self.container).map(|it| it.running))
    }

    /// What a shell command in the container writes to its standard output.
    pub async fn output_of(&self, script: &str) -> Result<String> {
        let running = async {
            let (_open, input) = tokio::sync::mpsc::unbounded_channel();
            let argv = ["/bin/sh", "-c", script];
            let chunks = self.engine.backend().attach(&self.container, &argv, input).await?;
            let stdout = chunks.map_ok(|chunk| match chunk {
                Chunk::Stdout(bytes) => bytes,
                Chunk::Stderr(_) => Vec::new(),
            });
            stdout.try_concat().await
        };
        let output = self.engine.call("run a command in the container", running).await?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }
}
