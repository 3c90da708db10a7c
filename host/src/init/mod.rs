//! Brings a0kit into a repository, and keeps what it wrote there up to date.
//!
//! Every command first makes a [`Plan`] in memory. Whatever can be refused is refused then, so a
//! repository is never left half adopted.

mod address;
pub(crate) mod badges;
mod caller;
mod draft;
mod git;
mod home;
pub(crate) mod hooks;
mod makefile;
mod manifest;
mod markdown;
mod plan;
mod released;
pub(crate) mod scaffold;
mod settings;
mod slug;
mod template;
mod thumbnail;
mod workflow;

pub(crate) use home::Wanted;
pub(crate) use plan::Plan;
pub(crate) use slug::Slug;
pub(crate) use template::Pins;

use self::home::Home;
use self::template::{BLOCKS, E2E_CALLER, File, STANDARD_FILES, STOP_HOOK, SYNC_CALLER, Unmarked};
use crate::error::{Error, Result};
use crate::repo::Repo;
use crate::rule::Profile;

/// Plans the adoption of a repository under `profile`, or under the one that it has. Its
/// workflows will call those of `from`.
pub(crate) fn init(
    repo: &Repo,
    profile: Option<Profile>,
    from: Option<Wanted>,
) -> Result<Plan<'_>> {
    let profile = profile.or(repo.config().profile).unwrap_or(Profile::Plugin);
    let mut plan = Plan::new(repo)?;
    let variables = makefile::variables(&plan);
    if repo.plugin_dir.is_none() && variables.plugin_dir.is_none() {
        return Err(Error::usage(format!("`{}` has no plugin, or several", repo.path.display()))
            .help(
                "set `plugin_dir` in `a0kit.yml`, or start a plugin with `a0kit new plugin DIR`",
            ));
    }
    settings::configure(&mut plan, profile, &variables)?;
    settings::ignore_output(&mut plan)?;
    let from = from.map(|from| Home::of(from, plan.own_home.as_ref()));
    caller::settle_home(&mut plan, from)?;
    caller::migrate(&mut plan, &E2E_CALLER)?;
    if follows_standard(profile) {
        caller::migrate(&mut plan, &SYNC_CALLER)?;
        // The devkit's workflow needs the devkit's targets.
        if !caller::calls_the_devkit(&plan)? {
            makefile::include_fragment(&mut plan)?;
        }
        badges::add_if_absent(&mut plan)?;
        BLOCKS.iter().try_for_each(|block| block.refresh(&mut plan, Unmarked::Append))?;
    }
    for file in files(profile) {
        // What has moved to another home also gets today's template.
        match plan.changes(&file.open(&plan)?) {
            true => file.refresh(&mut plan, Pins::Keep)?,
            false => file.create(&mut plan)?,
        }
    }
    conclude(plan)
}

/// Plans to bring what [`init`] wrote up to date.
pub(crate) fn sync(repo: &Repo, pins: Pins) -> Result<Plan<'_>> {
    let mut plan = Plan::new(repo)?;
    if !settings::open(&plan)?.exists() {
        return Err(Error::usage(format!("`{}` has no `a0kit.yml`", repo.path.display()))
            .help("run `a0kit init` there first"));
    }
    let profile = repo.config().profile.unwrap_or(Profile::Plugin);
    if follows_standard(profile) && !makefile::open(&plan)?.exists() {
        makefile::include_fragment(&mut plan)?;
    }
    caller::settle_home(&mut plan, None)?;
    files(profile).try_for_each(|file| file.refresh(&mut plan, pins))?;
    if follows_standard(profile) {
        BLOCKS.iter().try_for_each(|block| block.refresh(&mut plan, Unmarked::Refuse))?;
    }
    if STOP_HOOK.open(&plan)?.exists() {
        STOP_HOOK.refresh(&mut plan, pins)?;
    }
    conclude(plan)
}

fn conclude(mut plan: Plan<'_>) -> Result<Plan<'_>> {
    caller::note_unused_permissions(&mut plan)?;
    if plan.lacks_home {
        plan.notes.push(
            "a0kit's workflows are not set up: name the repository on GitHub that has a0kit, with \
             `a0kit init --from OWNER/REPO`"
                .into(),
        );
    }
    Ok(plan)
}

fn files(profile: Profile) -> impl Iterator<Item = File> {
    let standard = [SYNC_CALLER].into_iter().chain(STANDARD_FILES);
    [E2E_CALLER].into_iter().chain(standard.filter(move |_| follows_standard(profile)))
}

fn follows_standard(profile: Profile) -> bool {
    matches!(profile, Profile::Devkit | Profile::Strict)
}
