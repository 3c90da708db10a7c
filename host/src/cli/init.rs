//! `a0kit init`, `sync` and `badges`.

use std::path::PathBuf;

use a0kit_templates::OLD_HOME;

use crate::bundle::{Lock, builtin};
use crate::check::{Checker, Options};
use crate::error::{Exit, Result};
use crate::init::hooks::{self, GitHook};
use crate::init::{self, Pins, Plan, Slug, Wanted, badges};
use crate::output;
use crate::repo::Repo;
use crate::rule::Profile;
use crate::util::console;
use crate::util::escape::plain;

#[derive(clap::Args)]
pub(super) struct Init {
    /// The plugin's repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Which rules to follow [default: the repository's, else `plugin`]
    #[arg(long, ignore_case = true)]
    profile: Option<Profile>,
    /// The repository on GitHub that has a0kit, whose workflows this one calls [default: the one
    /// that it calls now, else the one that this a0kit came from]
    #[arg(long, value_name = "OWNER/REPO[@REF]")]
    from: Option<Wanted>,
    /// Only install a Git hook, which refuses a commit that fails `a0kit check`
    #[arg(long)]
    git_hook: bool,
    /// Only install a hook that hands the findings of `a0kit check` to Claude Code before it stops
    #[arg(long)]
    claude_hook: bool,
}

#[derive(clap::Args)]
pub(super) struct Sync {
    /// The plugin's repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print the changes as a patch and write nothing; exit 1 if there are any
    #[arg(long)]
    check: bool,
    /// Also move the workflows and the devcontainer to this release of a0kit
    #[arg(long)]
    upgrade: bool,
}

#[derive(clap::Args)]
pub(super) struct Badges {
    /// The plugin's repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Its name on GitHub [default: from the remote `origin`, else the manifest's `homepage`]
    #[arg(long, value_name = "OWNER/NAME")]
    repository: Option<Slug>,
    /// Print the change as a patch and write nothing; exit 1 if there is one
    #[arg(long)]
    check: bool,
}

impl Init {
    /// `init` with no flags.
    pub(super) fn of(path: PathBuf) -> Self {
        Self { path, profile: None, from: None, git_hook: false, claude_hook: false }
    }

    pub(super) async fn run(self) -> Result<Exit> {
        print_changes(&self.adopt().await?)
    }

    /// Returns a line about each change.
    pub(super) async fn adopt(self) -> Result<Vec<String>> {
        let repo = &Repo::open(&self.path)?;
        let only_hooks =
            (self.git_hook || self.claude_hook) && self.profile.is_none() && self.from.is_none();
        let mut plan =
            if only_hooks { Plan::new(repo)? } else { init::init(repo, self.profile, self.from)? };
        if self.claude_hook {
            hooks::add_stop_hook(&mut plan)?;
        }
        note_stale_rules(repo, &mut plan)?;
        let git_hook = self.git_hook.then(|| GitHook::plan(repo)).transpose()?;
        let lock = if only_hooks { None } else { new_lock(repo).await? };

        let mut changes = plan.apply()?;
        if let Some(lock) = lock {
            lock.write(repo)?;
            changes.push("pinned the rules in a0kit.lock".into());
        }
        changes.extend(git_hook.map(GitHook::install).transpose()?.flatten());
        plan.notes.iter().for_each(|note| console::note(note));
        Ok(changes)
    }
}

/// None if the repository's lock pins all its rules.
async fn new_lock(repo: &Repo) -> Result<Option<Lock>> {
    let pinned = Lock::read(repo)?;
    let mut lock = pinned.clone().unwrap_or_default();
    Checker::new(Options::default())?.loader.pin(repo, &mut lock, &[], &[]).await?;
    Ok(Some(lock).filter(|lock| pinned.as_ref() != Some(lock)))
}

/// The built-in rules before 2.0.0 take a caller of any other home for a mistake.
fn note_stale_rules(repo: &Repo, plan: &mut Plan) -> Result<()> {
    let is_stale =
        |lock: Lock| lock.pin_named(builtin::NAME).is_some_and(|it| it.version.major < 2);
    if plan.removes(OLD_HOME) && Lock::read(repo)?.is_some_and(is_stale) {
        let note = "the pinned rules expect a0kit's old address; run `a0kit bundle update --major`";
        plan.notes.push(note.into());
    }
    Ok(())
}

impl Sync {
    pub(super) async fn run(self) -> Result<Exit> {
        let pins = if self.upgrade { Pins::Advance } else { Pins::Keep };
        let repo = Repo::open(&self.path)?;
        let mut plan = init::sync(&repo, pins)?;
        note_stale_rules(&repo, &mut plan)?;
        carry_out(&plan, self.check)
    }
}

impl Badges {
    pub(super) async fn run(self) -> Result<Exit> {
        carry_out(&badges::refresh(&Repo::open(&self.path)?, self.repository)?, self.check)
    }
}

fn carry_out(plan: &Plan, only_check: bool) -> Result<Exit> {
    plan.notes.iter().for_each(|note| console::note(note));
    let patch = plan.patch();
    if !only_check || patch.is_empty() {
        return print_changes(&plan.apply()?);
    }
    output::print_patch(&patch)?;
    console::note("out of date; run the same command without `--check`");
    Ok(Exit::Fail)
}

fn print_changes(changes: &[String]) -> Result<Exit> {
    let lines = if changes.is_empty() { "up to date".into() } else { changes.join("\n") };
    output::print(&plain(&(lines + "\n"))).and(Ok(Exit::Pass))
}
