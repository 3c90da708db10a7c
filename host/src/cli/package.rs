//! `a0kit build` and `a0kit package`.

use std::path::PathBuf;

use super::flags;
use crate::artifacts::{self, Artifacts};
use crate::check::Checker;
use crate::error::{Error, Exit, Result};
use crate::finding::Finding;
use crate::output;
use crate::package::{Package, build};
use crate::place::Place;
use crate::repo::{MANIFEST, Repo};
use crate::util::console;
use crate::util::escape::inline;

#[derive(clap::Args)]
pub(super) struct Build {
    /// The plugin's repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Refuse to run `build` on this machine
    #[arg(long)]
    no_host_code: bool,
}

#[derive(clap::Args)]
pub(super) struct Pack {
    #[command(flatten)]
    build: Build,
    /// Where to write the zip [default: `dist/<name>.zip` in the repository]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Build {
    pub(super) async fn run(self) -> Result<Exit> {
        let Some(repo) = self.built().await? else { return Ok(Exit::Fail) };
        console::note(if repo.build_command().is_some() {
            "built"
        } else {
            "there is no `build` to run"
        });
        Ok(Exit::Pass)
    }

    /// None if the build failed, which is then shown.
    async fn built(&self) -> Result<Option<Repo>> {
        let repo = Checker::open_to_pack(&self.path, flags::host_code(self.no_host_code)).await?;
        Ok(match build::run(&repo).await? {
            build::Outcome::NothingToBuild => Some(repo),
            build::Outcome::Built(built) => Some(*built),
            build::Outcome::Failed(error) => {
                output::print_error(&error);
                None
            }
        })
    }
}

impl Pack {
    pub(super) async fn run(self) -> Result<Exit> {
        let Some(repo) = self.build.built().await? else { return Ok(Exit::Fail) };
        let package = Package::of(&repo)?;
        if package.name.is_empty() {
            return Err(Error::usage(
                "the manifest gives no `name`, so A0 would refuse the package",
            )
            .at(Place::file(repo.plugin_path(MANIFEST).unwrap_or_default()))
            .help("`a0kit check` shows what is wrong with it"));
        }
        let path = match self.output {
            Some(path) => path,
            None => {
                let name = format!("{}.zip", artifacts::file_name(&package.name));
                Artifacts::in_repo(&repo, "dist")?.location().join(name)
            }
        };
        package.save(&path, repo.limits())?;
        for name in &package.outputs {
            console::note(&format!("packed `{name}`, a build output that Git does not list"));
        }
        for Finding { message, place, help, .. } in &package.warnings {
            console::note(&format!("warning: {place}: {message}"));
            help.iter().for_each(|help| console::note(&format!("  help: {help}")));
        }
        console::note(&format!("packed {} files, {}", package.files.len(), package.digest));
        output::print(&format!("{}\n", inline(&path.to_string_lossy())))?;
        Ok(Exit::Pass)
    }
}
