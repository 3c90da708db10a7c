use a0kit_sdk::live::lifecycle::{self, Step};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, skip};
use syntax::mentions;

use super::lost::Lost;
use crate::{execute, repeated_use};

pub const RULE: Rule = Rule {
    id: "recreate/use",
    summary: "The plugin stops working when A0 gets a new container",
    explanation: "\
With each release of A0 a user gets a new container, and keeps only `/a0/usr`. The plugin is still \
there and switched on, but no hook runs. So a package that `install` got from pip or apt is gone, and \
so is a file that it wrote elsewhere. a0kit makes such a container and repeats the automatic use.

Keep what the plugin needs under `/a0/usr`, or install it again where it is first needed. If pressing \
Execute may bring it back, the finding is a warning.

A new container costs a boot, so the rule is skipped if the plugin has changed nothing outside \
`/a0/usr`.",
    bad: &[HOOKS, ("api/say.py", "import cowsay\n")],
    good: &[
        HOOKS,
        (
            "api/say.py",
            "from usr.plugins.demo.hooks import install\n\n\
             try:\n    import cowsay\nexcept ImportError:\n    install()\n",
        ),
    ],
    stage: Stage::Recreate,
    check,
    ..repeated_use::RULE
};

const HOOKS: (&str, &str) = (
    "hooks.py",
    "import subprocess, sys\n\ndef install():\n    \
     subprocess.run([sys.executable, \"-m\", \"pip\", \"install\", \"cowsay\"], check=True)\n",
);

const HELP: &str = "no hook runs in a new container, so keep what the plugin needs under \
                    `/a0/usr`, or install it again where it is first needed";

fn check(repo: &Repo) -> Outcome {
    // The first call comes while the old container is still there.
    let lost = repo.memo("", || Lost::find(repo));
    let lost = Result::as_ref(&lost).map_err(Clone::clone)?;
    match lifecycle::next_step() {
        Some(Step::Action) if lost.example().is_none() => {
            return skip(
                "a new container is not needed: the plugin changed nothing outside `/a0/usr`",
            );
        }
        Some(_) => return Ok(()),
        None => {}
    }
    let code = code_that_runs(repo)?;
    let may_mend = code.iter().any(|(_, text)| mentions(text, "install") && mentions(text, "pip"));
    let mut findings = repeated_use::findings()?;
    for exception in repeated_use::exceptions()?.iter().filter(|it| lost.explains(it)) {
        let mut finding = repeated_use::raised(repo, exception);
        if may_mend {
            finding = finding.lower("with a network, the plugin may install it again");
        }
        // The automatic use doubts what is certain here.
        findings.retain(|it| it.lowered.is_none() || !repeated_use::is_same(it, &finding));
        findings.push(finding);
    }
    if findings.is_empty() && !may_mend {
        let doubt = "the plugin may do without it, or this line may never run";
        findings.extend(lost.imports(&code)?.into_iter().map(|finding| finding.lower(doubt)));
    }
    let has_button = execute::installs(repo);
    let findings = findings.into_iter().map(|finding| match has_button {
        true => finding.lower("the user may get it back by pressing Execute"),
        false => finding,
    });
    let situation = lost.example().map_or("in a new container".into(), |example| {
        format!("in a new container, which lacks {example}")
    });
    repeated_use::report(repo, &situation, HELP, findings);
    Ok(())
}

/// The Python files that may run in the new container, each as its path and its text.
fn code_that_runs(repo: &Repo) -> Outcome<Vec<(&str, String)>> {
    let on_request = ["execute.py", "hooks.py", "initialize.py"];
    let code = repo.shipped()?.filter(|(path, _)| {
        path.ends_with(".py") && !on_request.contains(path) && !path.starts_with("scripts/")
    });
    Ok(code.filter_map(|(_, it)| Some((&*it.path, repo.text_lossy(&it.path).ok()?))).collect())
}
