//! `a0kit check`.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::{FutureExt, StreamExt, stream};
use tokio::sync::Mutex;

use super::flags;
use super::plugins::Plugins;
use crate::check::{Checker, Subject, fix};
use crate::container::{Content, Engine, Image, Pull};
use crate::error::{Context, Exit, Result};
use crate::output::{self, Format};
use crate::process::HostCode;
use crate::report::{self, PluginReport, Report, Request, baseline};
use crate::run::Progress;
use crate::util::console;

/// A fix can uncover another, as a manifest that loads at last does. Rules that disagree must not
/// go on for ever.
const FIX_ROUNDS: usize = 8;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    plugins: Plugins,
    /// How to print the report
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Apply the fixes that are safe, then report what is left
    #[arg(long)]
    fix: bool,
    /// Print the safe fixes as a patch and change nothing; exit 1 if there are any
    #[arg(long, conflicts_with = "format")]
    diff: bool,
    /// Accept today's findings in `a0kit.baseline.json`, then report what is left
    #[arg(long, conflicts_with = "diff")]
    write_baseline: bool,
    #[command(flatten)]
    rules: flags::Rules,
    #[command(flatten)]
    image: ImageFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Agent Zero")]
struct ImageFlags {
    /// Check against the A0 in this image; a0kit reads its files and does not start it
    #[arg(long, value_name = "IMAGE", conflicts_with_all = ["a0_version", "a0_source"])]
    image: Option<String>,
    /// When to fetch the image
    #[arg(long, env = "A0KIT_PULL", value_enum, default_value_t, ignore_case = true)]
    pull: Pull,
    #[command(flatten)]
    engine: flags::Engine,
}

impl ImageFlags {
    async fn find(self) -> Result<Option<(Engine, Image)>> {
        let Some(reference) = self.image else { return Ok(None) };
        let preferred = [Content::Image(&reference)];
        let engine = Engine::connect_preferring(self.engine.engine, &preferred).await?;
        let task = Progress::default().task(&format!("find {reference}"));
        let image = engine.image(&reference, self.pull, &|event| task.show(event)).await?;
        Ok(Some((engine, image)))
    }
}

/// Checks repositories against the A0 that the command line chose.
struct Judge {
    checker: Arc<Checker>,
    /// It is locked while its facts are read, so that only one plugin starts a container.
    image: Option<Mutex<(Engine, Image)>>,
}

impl Judge {
    async fn judge(&self, path: &Path) -> Result<(Subject, PluginReport)> {
        let mut subject = self.checker.open(path).await?;
        let mut used = None;
        if let Some(image) = &self.image {
            let (engine, image) = &*image.lock().await;
            self.checker.use_image(&mut subject, engine, image, console::note).await?;
            used = Some((image.reference.clone(), image.digest.clone()));
        }
        let mut report = self.checker.check(&subject).await?;
        (report.a0.image, report.a0.image_digest) = used.unzip();
        Ok((subject, report))
    }
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        let (paths, shard) = self.plugins.share();
        let checker = Checker::new(self.rules.options(HostCode::Refused))?;
        let mut report = Report::new(Request { shard, ..checker.options.request("check") });
        let judge = Arc::new(Judge { checker, image: self.image.find().await?.map(Mutex::new) });
        if self.diff {
            return print_patch(&judge, &paths).await;
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let tasks = paths.iter().enumerate().map(|(index, path)| {
            let task = check(judge.clone(), path.clone(), self.fix, self.write_baseline);
            tokio::spawn(task).map(move |checked| (index, checked))
        });
        // In any order, so that a large plugin does not hold up the next ones.
        let checked: BTreeMap<_, _> =
            stream::iter(tasks).buffer_unordered(cores + 1).collect().await;
        for (checked, path) in checked.into_values().zip(&paths) {
            match checked.or_no_verdict(|| "a0kit failed").flatten() {
                Ok((plugin, bundles)) => report.add(plugin, bundles),
                Err(error) if self.plugins.is_single() => return Err(error),
                Err(error) => {
                    report.add(PluginReport::unjudged(path.to_string_lossy().into(), error), [])
                }
            }
        }
        output::print_report(&report, self.format)?;
        Ok(report.exit())
    }
}

#[tracing::instrument(name = "plugin", level = "debug", skip_all, fields(?path))]
async fn check(
    judge: Arc<Judge>,
    path: PathBuf,
    fix: bool,
    write_baseline: bool,
) -> Result<(PluginReport, Vec<report::Bundle>)> {
    let (mut subject, mut report) = judge.judge(&path).await?;
    for _ in 0..if fix { FIX_ROUNDS } else { 0 } {
        let fixes = fix::plan(&subject, &report);
        if fixes.is_empty() {
            break;
        }
        for file in fixes {
            file.write(subject.repo())?;
            console::note(&format!("fixed {}", name(&path, &file.path)));
        }
        (subject, report) = judge.judge(&path).await?;
    }
    if write_baseline {
        let accepted = output::count(subject.write_baseline(&report)?, "finding");
        console::note(&format!("wrote {}, which accepts {accepted}", name(&path, baseline::FILE)));
        (subject, report) = judge.judge(&path).await?;
    }
    Ok((report, subject.bundles()))
}

async fn print_patch(judge: &Judge, paths: &[PathBuf]) -> Result<Exit> {
    let mut patch = String::new();
    for path in paths {
        let (subject, report) = judge.judge(path).await?;
        let fixes = fix::plan(&subject, &report);
        patch.extend(fixes.iter().map(|file| file.diff(&name(path, &file.path))));
    }
    output::print_patch(&patch)?;
    Ok(if patch.is_empty() { Exit::Pass } else { Exit::Fail })
}

/// The file as seen from the working folder.
fn name(repo: &Path, file: &str) -> String {
    let path = repo.join(file);
    path.strip_prefix(".").unwrap_or(&path).to_string_lossy().into()
}
