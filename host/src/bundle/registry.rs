//! Bundles in an OCI registry: one artifact with the bundle and its signature as layers.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error as _;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use docker_credential::DockerCredential;
use futures_util::TryStreamExt;
use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::errors::{OciDistributionError as OciError, OciErrorCode};
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciDescriptor, OciImageManifest};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};
use semver::Version;

use super::{Bundle, Loaded, Source, keys};
use crate::error::{Context, Error, Result};
use crate::util::digest::Digest;
use crate::util::{logins, tls};

const ARTIFACT_TYPE: &str = "application/vnd.a0kit.bundle.v1";
const BUNDLE_TYPE: &str = "application/vnd.a0kit.bundle.v1+zip";
const SIGNATURE_TYPE: &str = "application/vnd.a0kit.signature.v1+minisign";
const EMPTY_TYPE: &str = "application/vnd.oci.empty.v1+json";

/// How long a registry may stay silent.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Registry {
    client: Client,
    auth: RegistryAuth,
    reference: Reference,
}

impl Registry {
    pub(crate) fn new(reference: &Reference) -> Result<Self> {
        tls::prepare();
        let host = reference.resolve_registry();
        let config = ClientConfig {
            protocol: if is_loopback(host) { ClientProtocol::Http } else { ClientProtocol::Https },
            use_monolithic_push: true,
            connect_timeout: Some(PATIENCE),
            read_timeout: Some(PATIENCE),
            ..ClientConfig::default()
        };
        let client = Client::try_from(config).or_no_verdict(|| "cannot set up HTTPS")?;
        let auth = match logins::saved(reference.registry()) {
            Some(DockerCredential::UsernamePassword(user, password)) => {
                RegistryAuth::Basic(user, password)
            }
            Some(DockerCredential::IdentityToken(token)) => {
                RegistryAuth::Basic("<token>".into(), token)
            }
            None => RegistryAuth::Anonymous,
        };
        Ok(Self { client, auth, reference: reference.clone() })
    }

    pub(crate) async fn push(&self, Loaded { bundle, signature, .. }: &Loaded) -> Result<()> {
        let file = format!("{}-{}.zip", bundle.manifest.name, bundle.manifest.version);
        let layer = |content: Bytes, media_type: &str, title: String| {
            let title = BTreeMap::from([("org.opencontainers.image.title".into(), title)]);
            ImageLayer::new(content, media_type.into(), Some(title))
        };
        let mut layers = vec![layer(bundle.bytes()?, BUNDLE_TYPE, file.clone())];
        layers.extend(
            signature.clone().map(|it| layer(it.into(), SIGNATURE_TYPE, file + ".minisig")),
        );
        let config = Config::new(&b"{}"[..], EMPTY_TYPE.into(), None);
        let version =
            ("org.opencontainers.image.version".into(), bundle.manifest.version.to_string());
        let mut manifest = OciImageManifest::build(&layers, &config, Some([version].into()));
        manifest.media_type = Some(OCI_IMAGE_MEDIA_TYPE.into());
        manifest.artifact_type = Some(ARTIFACT_TYPE.into());
        let pushed = self.client.push(&self.reference, &layers, config, &self.auth, Some(manifest));
        pushed.await.map(drop).map_err(|error| self.explain("push to", &error))
    }

    /// What the reference names today.
    pub(crate) async fn pull(&self, limit: u64) -> Result<Loaded> {
        let pulled = self.client.pull_image_manifest(&self.reference, &self.auth).await;
        let (manifest, _) = pulled.map_err(|error| self.explain("pull", &error))?;
        let layer = |media_type| {
            let layer = manifest.layers.iter().find(|layer| layer.media_type == media_type)?;
            layer.digest.parse::<Digest>().ok()
        };
        let digest = layer(BUNDLE_TYPE).ok_or_else(|| {
            Error::usage(format!("`{}` is not an a0kit bundle", self.reference))
                .help("publish it with `a0kit bundle push`")
        })?;
        let bundle = self.pull_digest(digest, limit).await?;
        let signature = match layer(SIGNATURE_TYPE) {
            Some(digest) => String::from_utf8(self.blob(digest, keys::TEXT_BYTES).await?).ok(),
            None => None,
        };
        Ok(Loaded { signature, ..Loaded::new(bundle, Source::Registry(self.reference.clone())) })
    }

    /// The bundle with this digest, wherever the tag has moved.
    pub(super) async fn pull_digest(&self, digest: Digest, limit: u64) -> Result<Arc<Bundle>> {
        if let Some(cached) = super::store::get(digest, limit) {
            return Ok(cached);
        }
        let bundle =
            Bundle::open(&self.reference.whole(), self.blob(digest, limit).await?.into(), limit)?;
        super::store::put(&bundle);
        Ok(bundle)
    }

    /// The tags that are versions, each as a reference.
    pub(super) async fn releases(&self) -> Result<BTreeMap<Version, Reference>> {
        const PAGE: usize = 100;
        let (mut tags, mut last) = (BTreeSet::new(), None::<String>);
        // A registry may give fewer than were asked for and have more, or give all each time.
        loop {
            let page =
                self.client.list_tags(&self.reference, &self.auth, Some(PAGE), last.as_deref());
            let page = page.await.map_err(|error| self.explain("list the tags of", &error))?.tags;
            if page.iter().all(|tag| tags.contains(tag)) {
                break;
            }
            last = page.last().cloned();
            tags.extend(page);
        }
        let (host, name) = (self.reference.registry(), self.reference.repository());
        let release = |tag: String| {
            let version = tag.trim_start_matches('v').parse().ok()?;
            Some((version, Reference::with_tag(host.into(), name.into(), tag)))
        };
        Ok(tags.into_iter().filter_map(release).collect())
    }

    async fn blob(&self, digest: Digest, limit: u64) -> Result<Vec<u8>> {
        self.client.store_auth_if_needed(self.reference.resolve_registry(), &self.auth).await;
        let layer = OciDescriptor { digest: digest.to_string(), ..OciDescriptor::default() };
        let stream = self.client.pull_blob_stream(&self.reference, &layer).await;
        let mut stream = stream.map_err(|error| self.explain("pull", &error))?.stream;
        let spoiled = || {
            let message = format!("the download of `{}` was cut off or changed", self.reference);
            Error::no_verdict(message).help("try again; nothing was kept of it")
        };
        let mut bytes = Vec::new();
        while let Some(chunk) =
            stream.try_next().await.map_err(|it| spoiled().detail(it.to_string()))?
        {
            bytes.extend_from_slice(&chunk);
            if bytes.len() as u64 > limit {
                let message =
                    format!("`{}` is larger than the limit of {limit} bytes", self.reference);
                return Err(
                    Error::usage(message).help("raise `limits.bundle_bytes` if you trust it")
                );
            }
        }
        if Digest::of(&bytes) == digest { Ok(bytes) } else { Err(spoiled()) }
    }

    fn explain(&self, action: &str, error: &OciError) -> Error {
        let causes = std::iter::successors(error.source(), |&cause| cause.source());
        let cause = causes.last().map_or(error.to_string(), ToString::to_string);
        let message = format!("cannot {action} `{}`: {cause}", self.reference);
        let status = match error {
            OciError::UnauthorizedError { .. } | OciError::AuthenticationFailure(_) => Some(401),
            OciError::ImageManifestNotFoundError(_) => Some(404),
            OciError::RegistryError { envelope, .. } => {
                match envelope.errors.first().map(|it| &it.code) {
                    Some(OciErrorCode::Denied | OciErrorCode::Unauthorized) => Some(403),
                    Some(OciErrorCode::Toomanyrequests) => Some(429),
                    _ => Some(404),
                }
            }
            OciError::ServerError { code, .. } => Some(*code),
            OciError::RequestError(error) => error.status().map(|status| status.as_u16()),
            _ => None,
        };
        match status {
            Some(401 | 403) => Error::usage(message).help(format!(
                "log in with `podman login {}` or `docker login`",
                self.reference.registry()
            )),
            Some(404) => {
                Error::usage(message).help("check the name and the tag, and your access to them")
            }
            _ => Error::no_verdict(message).help("check that the registry is up, and try again"),
        }
    }
}

/// A registry on this machine is spoken to without TLS, as Docker does.
fn is_loopback(registry: &str) -> bool {
    let host =
        registry.rsplit_once(':').map_or(registry, |(host, _)| host).trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
