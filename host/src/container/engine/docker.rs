//! Docker, and whatever else serves its API.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use bollard::Docker;
use bollard::auth::DockerCredentials;
use bollard::container::LogOutput;
use bollard::errors::Error;
use bollard::exec::StartExecResults;
use bollard::models::{
    ContainerCreateBody, ContainerSummaryStateEnum, CreateImageInfo, ExecConfig, HostConfig,
    PortBinding,
};
use bollard::query_parameters::{
    CreateContainerOptionsBuilder, CreateImageOptionsBuilder, ListContainersOptionsBuilder,
    LogsOptionsBuilder, RemoveContainerOptionsBuilder, RenameContainerOptionsBuilder,
    RestartContainerOptionsBuilder,
};
use docker_credential::DockerCredential;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc::UnboundedReceiver;

use super::backend::{
    Backend, BackendResult, Chunk, ImageInfo, Network, OWNER_LABEL, Printed, STOP_SECONDS, Spec,
    Summary, command_of,
};

pub(super) async fn connect(address: &str) -> BackendResult<Box<dyn Backend>> {
    Ok(Box::new(Docker::connect_with_host(address)?.negotiate_version().await?))
}

#[async_trait]
impl Backend for Docker {
    async fn ping(&self) -> BackendResult<()> {
        Docker::ping(self).await?;
        Ok(())
    }

    async fn image(&self, reference: &str) -> BackendResult<Option<ImageInfo>> {
        let image = match self.inspect_image(reference).await {
            Err(error) if status(&error) == Some(404) => return Ok(None),
            other => other?,
        };
        let config = image.config.unwrap_or_default();
        Ok(Some(ImageInfo {
            id: image.id.ok_or("the image has no id")?,
            repo_digests: image.repo_digests.unwrap_or_default(),
            digest: None,
            user: config.user,
            labels: config.labels.unwrap_or_default(),
            command: command_of(config.entrypoint, config.cmd),
        }))
    }

    async fn is_index(&self, reference: &str) -> BackendResult<bool> {
        let kind = self.inspect_registry_image(reference, None).await?.descriptor.media_type;
        Ok(kind.is_some_and(|kind| kind.contains(".index.") || kind.contains(".list.")))
    }

    async fn storage_folder(&self) -> BackendResult<String> {
        Ok(self.info().await?.docker_root_dir.unwrap_or_default())
    }

    fn pull(
        &self,
        reference: &str,
        login: Option<DockerCredential>,
    ) -> BoxStream<'_, BackendResult<String>> {
        let credentials = login.map(|login| match login {
            DockerCredential::IdentityToken(token) => {
                DockerCredentials { identitytoken: Some(token), ..Default::default() }
            }
            DockerCredential::UsernamePassword(user, password) => DockerCredentials {
                username: Some(user),
                password: Some(password),
                ..Default::default()
            },
        });
        let options = CreateImageOptionsBuilder::new().from_image(reference).build();
        self.create_image(Some(options), None, credentials)
            .map(|report| Ok(progress_line(report?)))
            .boxed()
    }

    async fn create(&self, spec: &Spec) -> BackendResult<String> {
        let mode = match spec.network {
            Network::Private => "bridge",
            Network::Offline => "none",
            Network::Host => "host",
        };
        let published = spec
            .port
            .filter(|_| spec.network == Network::Private)
            .map(|port| format!("{port}/tcp"));
        let any_free_port =
            PortBinding { host_ip: Some("127.0.0.1".into()), host_port: Some(String::new()) };
        let body = ContainerCreateBody {
            image: Some(spec.image_id.clone()),
            entrypoint: Some(spec.command.clone()),
            user: spec.user.is_some().then(|| "0:0".into()),
            env: Some(spec.env.iter().map(|(name, value)| format!("{name}={value}")).collect()),
            labels: Some(spec.labels.clone().into_iter().collect()),
            exposed_ports: published.clone().map(|port| vec![port]),
            host_config: Some(HostConfig {
                cap_add: Some(spec.capabilities()),
                sysctls: Some(spec.sysctls()),
                network_mode: Some(mode.into()),
                port_bindings: published
                    .map(|port| HashMap::from([(port, Some(vec![any_free_port]))])),
                ..Default::default()
            }),
            ..Default::default()
        };
        let options = CreateContainerOptionsBuilder::new().name(&spec.name).build();
        Ok(self.create_container(Some(options), body).await?.id)
    }

    async fn start(&self, container: &str) -> BackendResult<()> {
        Ok(self.start_container(container, None).await?)
    }

    async fn restart(&self, container: &str) -> BackendResult<()> {
        let options = RestartContainerOptionsBuilder::new().t(STOP_SECONDS.into()).build();
        Ok(self.restart_container(container, Some(options)).await?)
    }

    async fn rename(&self, container: &str, name: &str) -> BackendResult<()> {
        Ok(self
            .rename_container(container, RenameContainerOptionsBuilder::new().name(name).build())
            .await?)
    }

    async fn remove(&self, container: &str) -> BackendResult<()> {
        let options = RemoveContainerOptionsBuilder::new().force(true).v(true).build();
        match self.remove_container(container, Some(options)).await {
            // 409: somebody else is removing it at this moment.
            Err(error) if !matches!(status(&error), Some(404 | 409)) => Err(error.into()),
            _ => Ok(()),
        }
    }

    async fn list(&self) -> BackendResult<Vec<Summary>> {
        let ours = HashMap::from([("label", vec![OWNER_LABEL])]);
        let options = ListContainersOptionsBuilder::new().all(true).filters(&ours).build();
        let listed = loop {
            match self.list_containers(Some(options.clone())).await {
                // podman's version of this API shows passing states, such as `stopped`, that Docker
                // does not have.
                Err(Error::JsonDataError { message, .. })
                    if message.contains("unknown variant") =>
                {
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
                other => break other?,
            }
        };
        let summaries = listed.into_iter().filter_map(|container| {
            let mut ports = container.ports.into_iter().flatten();
            Some(Summary {
                id: container.id?,
                name: container.names?.first()?.trim_start_matches('/').to_owned(),
                labels: container.labels?,
                running: container.state == Some(ContainerSummaryStateEnum::RUNNING),
                created: container.created?,
                port: ports.find_map(|port| port.public_port),
            })
        });
        Ok(summaries.collect())
    }

    async fn log(&self, container: &str, lines: &str) -> BackendResult<Vec<u8>> {
        let options = LogsOptionsBuilder::new().stdout(true).stderr(true).tail(lines).build();
        Ok(self
            .logs(container, Some(options))
            .map_ok(|chunk| Vec::from(chunk.into_bytes()))
            .try_concat()
            .await?)
    }

    async fn attach(
        &self,
        container: &str,
        argv: &[&str],
        mut input: UnboundedReceiver<Vec<u8>>,
    ) -> BackendResult<Printed> {
        let config = ExecConfig {
            cmd: Some(argv.iter().map(ToString::to_string).collect()),
            user: Some("0".into()),
            attach_stdin: Some(true),
            attach_stdout: Some(true),
            attach_stderr: Some(true),
            ..Default::default()
        };
        let exec = self.create_exec(container, config).await?;
        let StartExecResults::Attached { output, input: mut stdin } =
            self.start_exec(&exec.id, None).await?
        else {
            return Err("Docker did not attach to the program".into());
        };
        tokio::spawn(async move {
            while let Some(bytes) = input.recv().await {
                stdin.write_all(&bytes).await?;
            }
            stdin.shutdown().await
        });
        let chunks = output.map(|chunk| match chunk? {
            LogOutput::StdErr { message } => Ok(Chunk::Stderr(message.into())),
            other => Ok(Chunk::Stdout(other.into_bytes().into())),
        });
        Ok(chunks.boxed())
    }
}

fn status(error: &Error) -> Option<u16> {
    match error {
        Error::DockerResponseServerError { status_code, .. } => Some(*status_code),
        _ => None,
    }
}

/// In steps of ten percent: Docker reports several times a second, which would flood a log.
fn progress_line(report: CreateImageInfo) -> String {
    let share = report
        .progress_detail
        .and_then(|bytes| bytes.current?.saturating_mul(100).checked_div(bytes.total?));
    let words = [report.status, report.id, share.map(|it| format!("{}%", it / 10 * 10))];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
