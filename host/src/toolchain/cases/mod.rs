//! Runs a project's components against its fixture folders, and against its rules' own examples.

mod case;

use std::path::Path;
use std::sync::Arc;

use self::case::{Case, Found, Observed};
use super::Project;
use super::project::file_names;
use crate::bundle::{Catalogue, Loaded, Source, builtin};
use crate::check::Sources;
use crate::error::{Context, Error, Result};
use crate::facts::Facts;
use crate::process::{Permit, TempFolder};
use crate::repo::{Packing, Repo};
use crate::rule::{Grant, Profile, Rule};
use crate::util::files;
use crate::wasm::live::Access;
use crate::wasm::{Program, Runtime, Stop, View};

pub(crate) const FOLDER: &str = "cases";

/// One case or example. It passes if it has no faults.
pub(crate) struct Tested {
    pub name: String,
    pub faults: Vec<String>,
}

struct Harness {
    runtime: Arc<Runtime>,
    facts: Arc<Facts>,
    packing: Packing,
    components: Vec<(Program, Vec<Rule>)>,
}

pub(crate) async fn run(runtime: Arc<Runtime>, project: &Project) -> Result<Vec<Tested>> {
    let cases = read_cases(&project.dir)?;
    let harness = Harness::new(runtime, project).await?;
    let mut tested = Vec::new();
    for (name, case) in cases {
        let folder = project.dir.join(&name).join("repo");
        let repo = if folder.exists() { Repo::open(&folder)? } else { Repo::default() };
        let observed = harness.judge(repo, &case, |rule| case.runs(rule)).await?;
        tested.push(Tested { faults: case.differences(observed), name });
    }
    for rule in harness.components.iter().flat_map(|(_, rules)| rules).filter(|it| it.is_static()) {
        for (files, fires) in [(&rule.bad_example, true), (&rule.good_example, false)] {
            if !files.is_empty() {
                tested.push(harness.example(rule, files, fires).await?);
            }
        }
    }
    if tested.is_empty() {
        return Err(Error::usage(format!("`{}` has no test case", project.dir.display())).help(
            format!("add `{FOLDER}/NAME/case.yml`, with its files in `{FOLDER}/NAME/repo`"),
        ));
    }
    Ok(tested)
}

fn read_cases(project: &Path) -> Result<Vec<(String, Case)>> {
    let folder = project.join(FOLDER);
    let mut names = if folder.exists() { file_names(&folder)? } else { Vec::new() };
    names.retain(|name| folder.join(name).is_dir());
    let read = |name: String| Ok((name.clone(), Case::read(project, &name)?));
    names.into_iter().map(|name| read(format!("{FOLDER}/{name}"))).collect()
}

impl Harness {
    async fn new(runtime: Arc<Runtime>, project: &Project) -> Result<Self> {
        let mut components = Vec::new();
        for (program, _) in
            project.programs(Permit::TRUSTED).await?.into_iter().filter(|it| it.1.has_rules)
        {
            let rules = runtime.guest(&program, View::empty()).await?.describe().await;
            let rules = rules.or_usage(|| format!("`{}` does not load", program.name))?;
            components.push((program, rules));
        }
        if components.iter().all(|(_, rules)| rules.is_empty()) {
            return Err(Error::usage(format!("`{}` has no rule or hook", project.dir.display()))
                .help("declare one; steps are tested by their scenarios, with `a0kit run`"));
        }
        let builtin =
            Catalogue::new(vec![Loaded::new(builtin::current()?, Source::Builtin)], None)?;
        let facts = Arc::new(Facts::of_release(builtin.facts(), None)?);
        Ok(Self { runtime, facts, packing: builtin.packing()?, components })
    }

    async fn judge(
        &self,
        repo: Repo,
        case: &Case,
        runs: impl Fn(&Rule) -> bool,
    ) -> Result<Observed> {
        let repo = repo.with_packing(self.packing.clone())?;
        let profile = repo.config().profile.unwrap_or(Profile::Plugin);
        let live = Access::new(case.context(&repo));
        let view = View::new(Arc::new(repo), self.facts.clone(), profile);
        let (mut observed, mut sources, mut ran) =
            (Observed::default(), Sources::new(&view), false);
        for (program, rules) in &self.components {
            let mut guest = self.runtime.guest(program, view.clone()).await?;
            for Rule { id, .. } in rules.iter().filter(|rule| runs(rule)) {
                ran = true;
                guest.connect(live.for_caller(id, program.digest, Grant::all()));
                let outcome = guest.check(id, &case.options_of(id)).await;
                observed.findings.extend(outcome.findings.into_iter().map(|it| Found {
                    rule: id.clone(),
                    place: it.path.map(|path| sources.place(path, it.spot)).unwrap_or_default(),
                    message: it.message,
                    help: it.help.unwrap_or_default(),
                }));
                match outcome.stop {
                    Some(Stop::Skipped(why)) => observed.skipped.push((id.clone(), why)),
                    Some(Stop::Broke(why) | Stop::BadOptions(why)) => {
                        observed.broken.push(format!("{id} gave no verdict: {why}"));
                    }
                    None => {}
                }
            }
        }
        observed.broken.extend(live.host_error().map(|error| error.to_string()));
        observed.broken.extend((!ran).then(|| "no rule runs in this case".into()));
        Ok(observed)
    }

    async fn example(
        &self,
        rule: &Rule,
        files: &[(String, String)],
        fires: bool,
    ) -> Result<Tested> {
        let folder = TempFolder::new()?;
        // The paths come from the guest, so they must not be able to leave the folder.
        let empty = Repo::open_unlisted(folder.path())?;
        files.iter().try_for_each(|(path, text)| files::write_in(empty.dir()?, path, text))?;
        let repo = Repo::open(folder.path())?;
        let mut observed = self.judge(repo, &Case::default(), |it| it.id == rule.id).await?;
        let silent = fires && std::mem::take(&mut observed.findings).is_empty();
        let mut faults = Case::default().differences(observed);
        faults.extend(silent.then(|| "the rule does not fire".into()));
        let kind = if fires { "bad" } else { "good" };
        Ok(Tested { name: format!("the {kind} example of {}", rule.id), faults })
    }
}
