//! Rules that misbehave, each between two that do not.

use std::collections::BTreeMap;
use std::hint::black_box;

use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stop};

const fn rule(id: &'static str, check: fn(&Repo) -> Outcome) -> Rule {
    Rule { id, summary: "A rule for tests", check, ..Rule::STATIC }
}

a0kit_sdk::export_policy!(&[
    rule("sound/before", |_| Ok(())),
    rule("broken/loops", loops),
    rule("broken/grows", |_| hold(u32::MAX)),
    rule("broken/panics", |_| panic!("the rule's own words")),
    rule("broken/recurses", |_| recurse(0)),
    rule("broken/gives-up", |_| Err(Stop::Other("it cannot go on".into()))),
    rule("greedy/first", |repo| hold(number(repo, "mebibytes")?)),
    rule("greedy/second", |repo| hold(number(repo, "mebibytes")?)),
    rule("hasty/skips", |repo| find_shells(repo, |path| Ok(repo.text(path)?))),
    rule("hasty/panics", |repo| find_shells(repo, |path| Ok(remembered(repo, path).unwrap()))),
    rule("hasty/remembers", |repo| find_shells(repo, |path| remembered(repo, path))),
    rule("loud/floods", floods),
    rule("nosy/reads", reads),
    rule("patient/waits", waits),
    rule("sound/after", |_| Ok(())),
]);

fn number(repo: &Repo, option: &str) -> Outcome<u32> {
    Ok(repo.options::<BTreeMap<String, u32>>()?.get(option).copied().unwrap_or(0))
}

fn loops(_: &Repo) -> Outcome {
    while black_box(true) {}
    Ok(())
}

/// Goes on once the file `tests/pause/stage` no longer names this stage.
fn waits(repo: &Repo) -> Outcome {
    while repo.text("tests/pause/stage").is_ok_and(|stage| stage == "Check") {}
    Ok(())
}

fn hold(mebibytes: u32) -> Outcome {
    for _ in 0..mebibytes {
        black_box(Vec::<u8>::with_capacity(1 << 20).leak());
    }
    Ok(())
}

fn recurse(depth: u64) -> Outcome {
    if black_box(true) { black_box(recurse(black_box(depth) + 1)) } else { Ok(()) }
}

/// Reports `warnings` lowered findings, then `errors` others.
fn floods(repo: &Repo) -> Outcome {
    (0..number(repo, "warnings")?).for_each(|_| repo.report(Finding::new("again").lower("unsure")));
    (0..number(repo, "errors")?).for_each(|_| repo.report(Finding::new("again")));
    Ok(())
}

/// Says what comes of reading each of `paths`, or else each entry.
fn reads(repo: &Repo) -> Outcome {
    let listed = repo.entries().iter().map(|entry| entry.path.clone()).collect();
    let paths = repo.options::<BTreeMap<String, Vec<String>>>()?.remove("paths").unwrap_or(listed);
    for path in paths {
        let read =
            repo.bytes(&path).map_or_else(|it| it.predicate(), |it| format!("{} bytes", it.len()));
        let ships = if repo.entry(&path).is_some_and(|entry| entry.ships) { ", ships" } else { "" };
        repo.report(Finding::new(format!("{path}: {read}{ships}")).lower("it only tells"));
    }
    Ok(())
}

/// Stops at the first Python file that `read` fails on.
fn find_shells(repo: &Repo, read: impl Fn(&str) -> Outcome<String>) -> Outcome {
    for entry in repo.entries().iter().filter(|entry| entry.path.ends_with(".py")) {
        if read(&entry.path)?.contains("shell=True") {
            repo.report(Finding::new("it uses a shell").in_file(&entry.path));
        }
    }
    Ok(())
}

fn remembered(repo: &Repo, path: &str) -> Outcome<String> {
    Outcome::clone(&repo.memo(path, || Ok(repo.text(path)?)))
}
