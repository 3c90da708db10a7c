//! Live rules for a bundle or a plugin's own hook. The first does what the case's name says.

use std::hint::black_box;
use std::time::Duration;

use a0kit_sdk::live::exec::{self, Command};
use a0kit_sdk::live::{
    self, CallError, Failure, artifacts, expect, expect_eq, http, json, lifecycle, plugin,
    snapshots,
};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stage, skip};

const fn rule(id: &'static str, check: fn(&Repo) -> Outcome) -> Rule {
    Rule { id, summary: "A rule for tests", stage: Stage::VerifyInstalled, check, ..Rule::STATIC }
}

a0kit_sdk::export_policy!(&[
    rule("probe/acts", |repo| live::conclude(repo, act(repo))),
    rule("probe/after", |_| match lifecycle::case_name().as_str() {
        "gives-up" => skip("this must not hide that the first rule gave up"),
        _ => Ok(artifacts::save("after.txt", b"it ran")?),
    }),
    Rule {
        stage: Stage::Uninstall,
        ..rule("probe/other-stage", |_| Ok(http::get("/").map(drop)?))
    },
]);

fn act(repo: &Repo) -> live::Result {
    match lifecycle::case_name().as_str() {
        "calls" => calls(),
        "escapes" => escapes(),
        "asserts" => expect_eq("the answer", &plugin::call("ping", &json!({}))?["pong"], false),
        "loops" => loop {
            black_box(());
        },
        "grows" => loop {
            black_box(Vec::<u8>::with_capacity(1 << 20).leak());
        },
        "traps" => panic!("the hook's own words"),
        "skips" => Err(Failure::Skipped("not today".into())),
        "gives-up" => Err(Failure::Other("it is lost".into())),
        "blames" => {
            let _ = Command::shell("kill 1; kill $PPID").run();
            expect(false, "an A0 that it had not just stopped")
        }
        _ => {
            tries_each_grant(repo);
            Ok(())
        }
    }
}

fn calls() -> live::Result {
    expect_eq("the plugin", lifecycle::plugin_name(), "demo")?;
    expect_eq("the case", live::case_config(), json!({ "deep": { "b": 5 } }))?;
    expect_eq("the config", plugin::config()?, json!({ "a": 1, "deep": { "b": 5, "c": 3 } }))?;
    plugin::save_config(&json!({}))?;
    expect_eq("the config", plugin::config()?, plugin::default_config()?)?;
    plugin::set_enabled(false)?;
    expect_eq("the switch", plugin::is_enabled()?, false)?;
    plugin::set_enabled(true)?;
    expect_eq("the answer", &plugin::call("ping", &json!({}))?["pong"], true)?;
    expect_eq("the status", http::get("/api/nothing")?.status, 404)?;

    let echo =
        Command::shell("cat; echo \" $WORD\"; exit 3").input("in").env("WORD", "out").run()?;
    expect_eq("the output", (echo.text(), echo.exit_code), ("in out\n", 3))?;
    let sleep = Command::new(&["sleep", "60"]).time_limit(Duration::from_millis(50)).run()?;
    expect_eq("the code", sleep.exit_code, None::<i32>)?;
    expect_eq("a folder's content", exec::read_file("/a0")?, None::<u8>)?;
    let manifest = exec::read_file(&format!("{}/plugin.yaml", plugin::folder()))?;
    expect(manifest.is_some_and(|it| it.starts_with(b"name: demo")), "the manifest")?;
    let password = Command::shell("printf %s \"$AUTH_PASSWORD\"").run()?;
    Ok(Command::new(&["true", &password.text()]).run().map(drop)?)
}

fn escapes() -> live::Result {
    let is_refused = |called: Result<(), CallError>| matches!(called, Err(CallError::Refused(_)));
    let config = live::case_config();
    let other = config["other"].as_str().unwrap_or_default();
    for path in [format!("http://{other}/"), format!("//{other}/"), format!("/\\{other}/")] {
        expect(is_refused(http::get(&path).map(drop)), format!("{path} to be refused"))?;
    }
    for name in ["../up.txt", "a/../../up.txt", ""] {
        expect(is_refused(artifacts::save(name, b"")), format!("`{name}` to be refused"))?;
    }
    expect(is_refused(Command::new(&[]).run().map(drop)), "an empty command to be refused")
}

/// Warns of what came of each call.
fn tries_each_grant(repo: &Repo) {
    let calls = [
        http::get("/api/health").map(drop),
        Command::new(&["true"]).run().map(drop),
        plugin::is_enabled().map(drop),
        snapshots::plugins().map(drop),
        artifacts::save("tried.txt", b""),
    ];
    for called in calls {
        repo.report(Finding::new(format!("{called:?}")).lower("it only tells"));
    }
}
