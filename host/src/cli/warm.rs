//! `a0kit warm`.

use std::path::PathBuf;

use super::flags;
use crate::check::{Checker, Options};
use crate::error::{Context, Exit, Result};
use crate::rule::World;
use crate::util::console;

/// The lowest priority that a process can have.
const IDLE: i32 = 19;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The repository whose rules to optimise
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Compile what other commands have queued, at idle priority
    #[arg(long, hide = true)]
    queued: bool,
    #[command(flatten)]
    bundles: flags::Bundles,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        let checker = Checker::new(Options { bundles: self.bundles.into(), ..Options::default() })?;
        let runtime = checker.runtime.clone();
        let work = if self.queued {
            tokio::task::spawn_blocking(move || {
                // Priority is per thread, and the compiler's threads will inherit this one's.
                let _ = rustix::process::nice(IDLE);
                runtime.warm_queued()
            })
        } else {
            let catalogue = checker.open(&self.path).await?.catalogue;
            tokio::task::spawn_blocking(move || {
                let programs = catalogue.members().map(|member| member.program());
                programs.filter(|program| program.world == World::Policy).try_for_each(|program| {
                    runtime
                        .warm(&program)
                        .inspect(|()| console::note(&format!("optimised {}", program.name)))
                })
            })
        };
        work.await.or_no_verdict(|| "the compiler crashed")?.map(|()| Exit::Pass)
    }
}
