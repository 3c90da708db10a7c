//! podman, through its own REST API.

use async_trait::async_trait;
use docker_credential::DockerCredential;
use futures_util::stream::BoxStream;
use futures_util::{AsyncWriteExt, StreamExt, TryStreamExt};
use podman_api::conn::TtyChunk;
use podman_api::models::{Namespace, PortMapping};
use podman_api::opts::{
    ContainerCreateOpts, ContainerDeleteOpts, ContainerListFilter, ContainerListOpts,
    ContainerLogsOpts, ExecCreateOpts, ExecStartOpts, ImageVolumeMode, PullOpts, RegistryAuth,
    UserOpt,
};
use podman_api::{ApiVersion, Error, Podman};
use tokio::sync::mpsc::UnboundedReceiver;

use super::backend::{
    Backend, BackendResult, Chunk, ImageInfo, Network, OWNER_LABEL, Printed, STOP_SECONDS, Spec,
    Summary, command_of,
};

pub(super) fn connect(address: &str) -> BackendResult<Box<dyn Backend>> {
    // The oldest API that podman 4 and 5 both serve.
    Ok(Box::new(Podman::new_versioned(address, ApiVersion::new(4, Some(0), Some(0)))?))
}

#[async_trait]
impl Backend for Podman {
    async fn ping(&self) -> BackendResult<()> {
        Podman::ping(self).await?;
        Ok(())
    }

    async fn image(&self, reference: &str) -> BackendResult<Option<ImageInfo>> {
        let image = match self.images().get(reference).inspect().await {
            Err(error) if is_absent(&error) => return Ok(None),
            other => other?,
        };
        let user = image.config.as_ref().and_then(|config| config.user.clone());
        let command = image.config.map(|config| command_of(config.entrypoint, config.cmd));
        Ok(Some(ImageInfo {
            id: image.id.ok_or("the image has no id")?,
            repo_digests: image.repo_digests.unwrap_or_default(),
            digest: image.digest,
            user,
            labels: image.labels.unwrap_or_default(),
            command: command.unwrap_or_default(),
        }))
    }

    async fn is_index(&self, reference: &str) -> BackendResult<bool> {
        let list = self.manifests().get(reference).inspect().await?;
        Ok(list.manifests.is_some_and(|manifests| !manifests.is_empty()))
    }

    async fn storage_folder(&self) -> BackendResult<String> {
        Ok(self.info().await?.store.and_then(|store| store.graph_root).unwrap_or_default())
    }

    fn pull(
        &self,
        reference: &str,
        login: Option<DockerCredential>,
    ) -> BoxStream<'_, BackendResult<String>> {
        let mut options = PullOpts::builder().reference(reference);
        match login {
            Some(DockerCredential::IdentityToken(token)) => {
                options.auth(RegistryAuth::token(token))
            }
            Some(DockerCredential::UsernamePassword(user, password)) => {
                options.auth(RegistryAuth::builder().username(user).password(password).build())
            }
            None => &mut options,
        };
        let options = options.build();

        // The stream borrows `images`, so a task owns both and hands the lines over.
        let (images, (sender, mut lines)) = (self.images(), tokio::sync::mpsc::channel(16));
        tokio::spawn(async move {
            let mut reports = images.pull(&options);
            while let Some(report) = reports.next().await {
                let line: BackendResult<String> =
                    report.map_err(Into::into).and_then(|report| match report.error {
                        Some(error) => Err(error.into()),
                        None => Ok(report.stream.unwrap_or_default()),
                    });
                if sender.send(line).await.is_err() {
                    break;
                }
            }
        });
        futures_util::stream::poll_fn(move |context| lines.poll_recv(context)).boxed()
    }

    async fn create(&self, spec: &Spec) -> BackendResult<String> {
        let mode = match spec.network {
            Network::Private => "private",
            Network::Offline => "none",
            Network::Host => "host",
        };
        let published =
            spec.port.filter(|_| spec.network == Network::Private).map(|port| PortMapping {
                container_port: Some(port),
                host_ip: Some("127.0.0.1".into()),
                host_port: None,
                protocol: None,
                range: None,
            });
        let options = ContainerCreateOpts::builder()
            .name(&spec.name)
            .image(&spec.image_id)
            .entrypoint(&spec.command)
            // They would outlive the container: the crate asks for their removal with Docker's
            // parameter, which podman ignores.
            .image_volume_mode(ImageVolumeMode::Ignore)
            .user(if spec.user.is_some() { "0:0" } else { "" })
            .sysctl(spec.sysctls())
            .env(&spec.env)
            .labels(&spec.labels)
            .net_namespace(Namespace { nsmode: Some(mode.into()), value: None })
            .add_capabilities(spec.capabilities())
            .portmappings(published)
            .build();
        Ok(self.containers().create(&options).await?.id)
    }

    async fn start(&self, container: &str) -> BackendResult<()> {
        Ok(self.containers().get(container).start(None).await?)
    }

    async fn restart(&self, container: &str) -> BackendResult<()> {
        Ok(self.containers().get(container).restart_with_timeout(STOP_SECONDS.into()).await?)
    }

    async fn rename(&self, container: &str, name: &str) -> BackendResult<()> {
        Ok(self.containers().get(container).rename(name).await?)
    }

    async fn remove(&self, container: &str) -> BackendResult<()> {
        let options = ContainerDeleteOpts::builder().force(true).timeout(0).build();
        match self.containers().get(container).delete(&options).await {
            Err(error) if !is_absent(&error) => Err(error.into()),
            _ => Ok(()),
        }
    }

    async fn list(&self) -> BackendResult<Vec<Summary>> {
        let ours = [ContainerListFilter::LabelKey(OWNER_LABEL.into())];
        let listed = self
            .containers()
            .list(&ContainerListOpts::builder().all(true).filter(ours).build())
            .await?;
        let summaries = listed.into_iter().filter_map(|container| {
            let mut ports = container.ports.into_iter().flatten();
            Some(Summary {
                id: container.id?,
                name: container.names?.into_iter().next()?,
                labels: container.labels?,
                running: container.state.as_deref() == Some("running"),
                created: container.created?.timestamp(),
                port: ports.find_map(|port| port.host_port),
            })
        });
        Ok(summaries.collect())
    }

    async fn log(&self, container: &str, lines: &str) -> BackendResult<Vec<u8>> {
        let options = ContainerLogsOpts::builder().stdout(true).stderr(true).tail(lines).build();
        let container = self.containers().get(container);
        Ok(container.logs(&options).map_ok(Vec::from).try_concat().await?)
    }

    async fn attach(
        &self,
        container: &str,
        argv: &[&str],
        mut input: UnboundedReceiver<Vec<u8>>,
    ) -> BackendResult<Printed> {
        let options = ExecCreateOpts::builder()
            .command(argv)
            .user(UserOpt::Uid(0))
            .attach_stdin(true)
            .attach_stdout(true)
            .attach_stderr(true)
            .build();
        let exec = self.containers().get(container).create_exec(&options).await?;
        let streams = exec.start(&ExecStartOpts::builder().build()).await?;
        let (output, stdin) = streams.ok_or("podman did not attach to the program")?.split();
        tokio::spawn(async move {
            let mut stdin = std::pin::pin!(stdin);
            while let Some(bytes) = input.recv().await {
                stdin.write_all(&bytes).await?;
            }
            stdin.close().await
        });
        let chunks = output.map(|chunk| match chunk? {
            TtyChunk::StdErr(bytes) => Ok(Chunk::Stderr(bytes)),
            other => Ok(Chunk::Stdout(other.into())),
        });
        Ok(chunks.boxed())
    }
}

fn is_absent(error: &Error) -> bool {
    matches!(error, Error::Fault { code, .. } if code.as_u16() == 404)
}
