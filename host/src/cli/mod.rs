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
mod logs;
mod lsp;
mod machine;
mod media;
mod new;
mod new_plugin;
mod overview;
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

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use futures_util::FutureExt;
use tracing::level_filters::LevelFilter;

use crate::error::{Context, Exit, Result};
use crate::media::Kind;
use crate::output;
use crate::stage::{
    EXECUTE, GIT_INSTALL, INSTALL, PARTIAL_CONFIG, RECREATE, UNINSTALL, VERIFY_INSTALLED,
    VERIFY_UNINSTALLED,
};
use crate::util::interrupt::Interrupt;
use crate::util::{console, secrets};

/// Enough for the deepest YAML that is allowed. Untouched stack costs nothing.
const STACK_BYTES: usize = 64 << 20;

const AFTER_HELP: &str = "\
`a0kit COMMAND --help` shows the options of a command.

Exit codes:
  0    The plugin passed, perhaps with warnings
  1    The plugin failed
  2    The command line, the configuration or the lock file is wrong
  3    a0kit could not tell, because the container engine, A0, the browser or a rule broke
  130  Interrupted";

/// Finds the bugs in a plugin for Agent Zero (A0) before its users do
#[derive(Parser)]
#[command(name = "a0kit", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show more detail, and log what a0kit, its rules and your hooks do
    #[arg(long, short, global = true, help_heading = "Logging")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Find mistakes in the plugin's files, without running any of them
    Check(check::Args),
    /// Check the plugin, then install, use and uninstall it in a fresh A0
    Run(run::Args),
    /// Run your pytest files in A0's own Python, with the plugin installed
    Test(test::Args),
    /// Run the `build` command of `a0kit.yml`
    Build(package::Build),
    /// Build the plugin and write its zip
    Package(package::Pack),
    /// Start an A0 that keeps running until `a0kit down`
    Up(instance::Up),
    /// Install the plugin in the running A0
    Install(stage::Args),
    /// Run the plugin's `execute.py`, as A0's Execute button does
    Execute(stage::Args),
    /// Use the installed plugin, and run your hook and scenarios
    VerifyInstalled(stage::Args),
    /// Run the installed plugin's `scripts/doctor.py`
    Doctor(stage::Args),
    /// Switch the installed plugin on
    Enable(instance::Kept),
    /// Switch the installed plugin off
    Disable(instance::Kept),
    /// Uninstall the plugin from the running A0
    #[command(visible_aliases = ["delete", "remove"])]
    Uninstall(stage::Args),
    /// Look for what the plugin left behind, and run your hook
    VerifyUninstalled(stage::Args),
    /// Install the plugin from Git, as the hub does
    GitInstall(stage::Args),
    /// Install the previous release, use it, and update it to your files
    Update(stage::Update),
    /// Use the installed plugin with a saved config that lacks keys
    PartialConfig(stage::Args),
    /// Give A0 a new container with the old `/a0/usr`, and use the plugin
    Recreate(stage::Args),
    /// Show the log of the A0 that is running, or else that of the last run
    Logs(logs::Args),
    /// Remove the A0 that `up` or `run --keep` left running
    Down(instance::Kept),
    /// Write a screenshot and a GIF for the README into `docs/media/`
    Media(media::Args),
    /// Write `docs/BEHAVIOUR.md`, which shows each scenario with a screenshot
    Docs(media::Args),
    /// List the steps that you can use in a scenario
    Steps(steps::Args),
    /// List the rules and their levels
    Rules(rules::List),
    /// Explain a rule, with a bad and a good example
    Explain(rules::Explain),
    /// Show what failed in a report, or compare it with today's files or a zip
    Audit(audit::Args),
    /// Merge and convert JSON reports
    #[command(subcommand)]
    Report(report::Command),
    /// Print the JSON Schema of a report, a configuration or a baseline
    Schema(schema::Args),
    /// Create a plugin, a hook, or a project for rules of your own
    #[command(subcommand)]
    New(new::Command),
    /// Set up a0kit in a plugin that you already have
    Init(init::Init),
    /// Refresh the files that `init` wrote
    Sync(init::Sync),
    /// Write the README's badges
    Badges(init::Badges),
    /// Show `check`'s findings in an editor, as a language server
    Lsp(lsp::Args),
    /// Check that this machine has what `run` needs, and say how to get it
    CheckMachine(machine::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
    /// Pack, sign, publish, pin and compare rule bundles
    #[command(subcommand)]
    Bundle(bundle::Command),
    /// Build and test a project with hooks or rules
    #[command(subcommand)]
    Component(component::Command),
    /// List what releases of A0 offer to plugins, for a bundle's `facts.tsv`
    Facts(facts::Args),
    /// Compile the rules now, so that later checks are faster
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
            Self::Execute(args) => args.run(&EXECUTE).boxed_local(),
            Self::GitInstall(args) => args.run(&GIT_INSTALL).boxed_local(),
            Self::Update(args) => args.run().boxed_local(),
            Self::PartialConfig(args) => args.run(&PARTIAL_CONFIG).boxed_local(),
            Self::Recreate(args) => args.run(&RECREATE).boxed_local(),
            Self::Logs(args) => args.run().boxed_local(),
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
            Self::Lsp(args) => args.run().boxed_local(),
            Self::CheckMachine(args) => args.run().boxed_local(),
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

fn parse() -> Cli {
    let words = test::with_own_flags_first(std::env::args_os().collect());
    let matches = overview::with_groups(Cli::command()).get_matches_from(words);
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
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
