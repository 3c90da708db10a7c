//! Another plugin that `--with` installs first, and that is part of the baseline.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::a0::Client;
use crate::check::Checker;
use crate::error::{Context, Help, Result};
use crate::package::{Package, build};
use crate::process::HostCode;
use crate::repo::Repo;

pub(crate) struct Dependency {
    pub package: Package,
    pub repo: Arc<Repo>,
}

impl Dependency {
    /// Builds and packs each of them.
    pub(crate) async fn all(paths: &[PathBuf], host_code: HostCode) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for path in paths {
            let packed = Self::pack(path, host_code).await;
            all.push(packed.map_err(|it| it.context(format!("`--with {}`", path.display())))?);
        }
        Ok(all)
    }

    async fn pack(path: &Path, host_code: HostCode) -> Result<Self> {
        let repo = Checker::open_to_pack(path, host_code).await?;
        let repo = Arc::new(match build::run(&repo).await? {
            build::Outcome::NothingToBuild => repo,
            build::Outcome::Built(built) => *built,
            build::Outcome::Failed(error) => return Err(error),
        });
        Ok(Self { package: Package::pack(repo.clone()).await?, repo })
    }

    pub(super) async fn install(&self, client: &Client) -> Result<()> {
        let Package { name, zip, .. } = &self.package;
        (client.install(name, zip).await?.map(drop))
            .or_no_verdict(|| format!("A0 refused `{name}`, which `--with` names"))
            .help("run a0kit on that plugin alone; if it needs another, name that one before it")
    }
}
