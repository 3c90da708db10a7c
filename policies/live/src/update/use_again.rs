use std::cell::RefCell;

use a0_files::loaded::is_loaded_by_path;
use a0kit_sdk::live::lifecycle::{self, Step};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stage, skip};

use super::HOOKS;
use super::files::Moment;
use crate::repeated_use::{self, is_same};
use crate::saved_config::SavedConfig;
use crate::{execute, missing_keys};

pub const RULE: Rule = Rule {
    id: "update/use",
    summary: "The plugin works when it is installed, and not after an update",
    explanation: "\
After an update the plugin finds the settings and the data of the old release, and only the old \
`install` hook has run. a0kit installs the previous release, saves its config and uses it. Then it \
updates the plugin and repeats the automatic use. The usual faults are a new key that the saved config \
lacks, and a new package that nothing has installed.

A0 keeps the old version of a module that the plugin imports, unless the update also changes an \
extension or `hooks.py`. So a0kit restarts A0 and uses the plugin once more if such a module has \
changed, or if the use has failed. What the restart cures is A0's doing, and only a warning.

If the update changes no file and there is no `pre_update`, the rule is skipped.",
    bad: &[HANDLER, WORDS, (HOOKS, "from pathlib import Path\n\ndef pre_update():\n    \
         Path(__file__).with_name(\"words.py\").unlink()\n")],
    good: &[HANDLER, WORDS, (HOOKS, "def pre_update():\n    print(\"updating\")\n")],
    stage: Stage::Update,
    check,
    ..repeated_use::RULE
};

const HANDLER: (&str, &str) = ("api/greet.py", "from usr.plugins.demo.words import HELLO\n");
const WORDS: (&str, &str) = ("words.py", "HELLO = \"Hello\"\n");

fn check(repo: &Repo) -> Outcome {
    let (release, last) =
        (lifecycle::earlier_release(), repo.memo("use", RefCell::<Moment>::default));
    let changed = release.as_ref().map_or(&[][..], |it| &it.changed_files);
    let is_wanted = match lifecycle::next_step() {
        Some(Step::UseBefore) => changed.iter().any(|path| may_matter(path)),
        Some(Step::Action) => {
            last.replace(Moment::default().next()?);
            true
        }
        Some(Step::UseAfter) => {
            super::require_updated()?;
            changed.iter().any(|path| may_matter(path))
                || super::has_hook(repo, "pre_update")
                || (super::has_hook(repo, "install") && !last.take().next()?.written.is_empty())
        }
        Some(Step::Restart) => {
            let has_failed = repeated_use::findings()?.iter().any(|it| it.lowered.is_none());
            has_failed || needs_restart(changed)
        }
        None => return judge(repo, release.as_ref().map(|it| it.name.as_str())),
    };
    if is_wanted { Ok(()) } else { super::unneeded() }
}

fn judge(repo: &Repo, release: Option<&str>) -> Outcome {
    super::require_updated()?;
    let mut uses = lifecycle::uses().into_iter().map(repeated_use::findings_of);
    let Some(mut lasting) = uses.next_back().transpose()? else {
        return skip("the update changed nothing that the plugin runs or reads");
    };
    let mut cured = uses.next().transpose()?.unwrap_or_default();
    cured.retain(|before| !lasting.iter().any(|after| is_same(before, after)));
    let situation =
        release.map_or("after an update".into(), |it| format!("after the update from {it}"));

    let (defaults, saved) = (config_keys::defaults(), SavedConfig::read()?.json());
    let new_keys = saved.map(|saved| missing_keys::between(&defaults, &saved)).unwrap_or_default();
    let of_keys = missing_keys::findings(repo, &repeated_use::exceptions()?, &new_keys);
    lasting.retain(|finding| !of_keys.iter().any(|it| is_same(it, finding)));
    let lacks_key = format!("{situation}, whose saved config lacks a new key");
    repeated_use::report(repo, &lacks_key, missing_keys::HELP, of_keys);

    let may_need_execute = |finding: Finding| match finding.message.contains("No module named") {
        true if execute::installs(repo) => finding.lower("pressing Execute may install it"),
        _ => finding,
    };
    let help = "cope with the old release's settings and data; A0 does not run your new `install` \
                hook for this update, so install a new package where it is first used";
    repeated_use::report(repo, &situation, help, lasting.into_iter().map(may_need_execute));

    let help = "tell users to restart A0, or change an extension in the same release";
    let doubt = "a restart cures it, because A0 keeps a plugin's old modules until then";
    let cured = cured.into_iter().map(|finding| finding.lower(doubt));
    repeated_use::report(repo, &format!("{situation} and until A0 restarts"), help, cured);
    Ok(())
}

/// Whether the plugin may run or read the file.
fn may_matter(path: &str) -> bool {
    let is_text_for_people = !path.contains('/') && (path.ends_with(".md") || !path.contains('.'));
    let is_picture = [".gif", ".jpg", ".png", ".svg", ".webp"].iter().any(|it| path.ends_with(it));
    !(is_text_for_people || is_picture || path.starts_with("docs/") || path == "plugin.yaml")
}

/// Whether some of the new code has not run yet: A0 holds its old module, or runs it only at a start.
fn needs_restart(changed: &[String]) -> bool {
    let python = || changed.iter().filter(|path| path.ends_with(".py"));
    let drops_modules = python().any(|path| path.contains("extensions/") || path == HOOKS);
    let is_script = |path: &str| path == "execute.py" || path.starts_with("scripts/");
    python().any(|path| path.contains("/startup_migration/"))
        || (!drops_modules && python().any(|path| !is_loaded_by_path(path) && !is_script(path)))
}

#[test]
fn a_restart_is_needed_only_for_code_that_a0_does_not_load_anew() {
    let needs = |paths: &str| needs_restart(&Vec::from_iter(paths.split(' ').map(String::from)));
    assert!(needs("helpers/words.py api/greet.py"));
    assert!(needs("extensions/python/startup_migration/_10_move.py"));
    assert!(!needs("helpers/words.py extensions/python/agent_init/_10_greet.py"));
    assert!(!needs("tools/greet.py execute.py webui/store.js"));
}
