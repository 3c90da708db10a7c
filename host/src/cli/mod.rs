//! The command line. Each command has a module that turns its flags into calls and its result
//! into output.

mod audit;
mod bundle;
mod bundle_flags;
mod check;
mod completions;
mod component;
mod facts;
mod flags;
mod init;
mod instance;
mod media;
mod new;
mod new_plugin;
mod package;
mod pins;
mod plugins;
mod report;
mod rules;
mod run;
mod schema;
mod stage;
mod steps;
mod test;
mod values;
mod warm;

use std::process::ExitCode;
use std::thread::JoinHandle;

use clap::{CommandFactory, Parser, Subcommand};
use futures_util::FutureExt;
use tracing::level_filters::LevelFilter;

use crate::error::{Context, Exit, Result};
use crate::media::Kind;
use crate::output;
use crate::stage::{INSTALL, UNINSTALL, VERIFY_INSTALLED, VERIFY_UNINSTALLED};
use crate::util::interrupt::Interrupt;
use crate::util::{console, secrets};

/// Enough for the deepest YAML that is allowed. Untouched stack costs nothing.
const STACK_BYTES: usize = 64 << 20;

const EXIT_CODES: &str = "\
Exit codes:
  0    Pass; warnings are allowed
  1    The plugin failed a rule
  2    The command line, the configuration or the lock is wrong
  3    No verdict: the engine, A0, the browser or a policy failed
  130  Interrupted";

/// Proves that an Agent Zero plugin installs, behaves and leaves nothing behind
#[derive(Parser)]
#[command(name = "a0kit", version, after_help = EXIT_CODES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log what a0kit and its guests do
    #[arg(long, short, global = true, help_heading = "Logging")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run the static rules, with no container and none of the plugin's code
    Check(check::Args),
    /// Check the plugin, then install, verify and uninstall it in a fresh A0
    Run(run::Args),
    /// Run the repository's pytest files in A0's own Python, with the plugin installed
    Test(test::Args),
    /// Run the repository's `build` command
    Build(package::Build),
    /// Build the plugin and write its zip
    Package(package::Pack),
    /// Boot an A0 that stays, for the stage commands below
    Up(instance::Up),
    /// Package the plugin, install it there and apply a case's config
    Install(stage::Args),
    /// Judge the installed plugin, and run its hook and its scenarios
    VerifyInstalled(stage::Args),
    /// Run the installed plugin's `scripts/doctor.py`
    Doctor(stage::Args),
    /// Switch the installed plugin on
    Enable(instance::Kept),
    /// Switch the installed plugin off
    Disable(instance::Kept),
    /// Remove the plugin from that A0
    #[command(visible_aliases = ["delete", "remove"])]
    Uninstall(stage::Args),
    /// Look for what the plugin left behind, and run its hook
    VerifyUninstalled(stage::Args),
    /// Remove the A0 that `up` or `run --keep` left running
    Down(instance::Kept),
    /// Write `docs/media/installed.png` and `behaviour.gif` from a passing run
    Media(media::Args),
    /// Write `docs/BEHAVIOUR.md` and its screenshots from a passing run
    Docs(media::Args),
    /// List the Gherkin steps that are ready to use
    Steps(steps::Args),
    /// List the rules and their levels
    Rules(rules::List),
    /// Show a rule's manual
    Explain(rules::Explain),
    /// Show which rule failed and why, replay a report, or hold a zip to it
    Audit(audit::Args),
    /// Merge and convert JSON reports
    #[command(subcommand)]
    Report(report::Command),
    /// Print the JSON Schema of a report, a configuration or a baseline
    Schema(schema::Args),
    /// Start a plugin, a policy or a hook
    #[command(subcommand)]
    New(new::Command),
    /// Adopt a0kit in a plugin's repository
    Init(init::Init),
    /// Refresh the files that `init` wrote
    Sync(init::Sync),
    /// Write the README's badges
    Badges(init::Badges),
    /// Print the completion script for a shell
    Completions(completions::Args),
    /// Pack, sign, publish, pin and compare rule bundles
    #[command(subcommand)]
    Bundle(bundle::Command),
    /// Build and test a hook or a policy
    #[command(subcommand)]
    Component(component::Command),
    /// Extract what releases of A0 offer to plugins, for a bundle's `facts.tsv`
    Facts(facts::Args),
    /// Optimise the rules now, so that later checks are as fast as they get
    Warm(warm::Args),
}

impl Command {
    /// A command that has something to clean up takes `interrupt`. The others are cut off.
    async fn run(self, interrupt: &Interrupt) -> Result<Exit> {
        let work = match self {
            Self::Check(args) => args.run().boxed_local(),
            Self::Run(args) => return args.run(interrupt).await,
            Self::Test(args) => return args.run(interrupt).await,
            Self::Build(args) => args.run().boxed_local(),
            Self::Package(args) => args.run().boxed_local(),
            Self::Up(args) => args.run().boxed_local(),
            Self::Install(args) => args.run(&INSTALL).boxed_local(),
            Self::VerifyInstalled(args) => args.run(&VERIFY_INSTALLED).boxed_local(),
            Self::Doctor(args) => args.doctor().boxed_local(),
            Self::Enable(kept) => kept.set_enabled(true).boxed_local(),
            Self::Disable(kept) => kept.set_enabled(false).boxed_local(),
            Self::Uninstall(args) => args.run(&UNINSTALL).boxed_local(),
            Self::VerifyUninstalled(args) => args.run(&VERIFY_UNINSTALLED).boxed_local(),
            Self::Down(kept) => kept.down().boxed_local(),
            Self::Media(args) => return args.run(Kind::Readme, interrupt).await,
            Self::Docs(args) => return args.run(Kind::BehaviourPage, interrupt).await,
            Self::Steps(args) => args.run().boxed_local(),
            Self::Rules(args) => args.run().boxed_local(),
            Self::Explain(args) => args.run().boxed_local(),
            Self::Audit(args) => args.run().boxed_local(),
            Self::Report(command) => command.run().boxed_local(),
            Self::Schema(args) => args.run().boxed_local(),
            Self::New(command) => command.run().boxed_local(),
            Self::Init(args) => args.run().boxed_local(),
            Self::Sync(args) => args.run().boxed_local(),
            Self::Badges(args) => args.run().boxed_local(),
            Self::Completions(args) => args.run(Cli::command()).boxed_local(),
            Self::Bundle(command) => command.run().boxed_local(),
            Self::Component(command) => command.run().boxed_local(),
            Self::Facts(args) => args.run().boxed_local(),
            Self::Warm(args) => args.run().boxed_local(),
        };
        interrupt.cancellable(work).await
    }
}

pub fn main() -> ExitCode {
    let parse = || Cli::parse_from(test::with_own_flags_first(std::env::args_os().collect()));
    // A panic is a0kit's fault, so it must not look like a verdict.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run(parse()));
    let exit = match thread
        .or_no_verdict(|| "cannot start a thread")
        .map_or_else(|it| Ok(Err(it)), JoinHandle::join)
    {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) => {
            output::print_error(&error);
            error.exit()
        }
        Err(_) => Exit::NoVerdict,
    };
    ExitCode::from(exit as u8)
}

fn run(cli: Cli) -> Result<Exit> {
    // A plugin's `build` and hooks inherit these, and may print them.
    for (name, value) in std::env::vars_os() {
        secrets::learn_variable(&name.to_string_lossy(), &value.to_string_lossy());
    }
    log_to_stderr(if cli.verbose { LevelFilter::DEBUG } else { LevelFilter::WARN });
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .build()
        .or_no_verdict(|| "cannot start threads")?;
    let exit = runtime.block_on(async { Box::pin(cli.command.run(&Interrupt::listen()?)).await });
    // Dropping it would wait for a compiler that was cut off.
    runtime.shutdown_background();
    exit
}

fn log_to_stderr(level: LevelFilter) {
    use tracing_subscriber::prelude::*;
    let ours = tracing_subscriber::filter::Targets::new().with_target("a0kit", level);
    let lines = tracing_subscriber::fmt::layer().with_writer(|| console::Log).with_target(false);
    let lines = lines.with_timer(tracing_subscriber::fmt::time::uptime());
    let _ = tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(lines).with(ours),
    );
}
