//! Trouble with the browser, Node or A0 is never a verdict, and leaves no process behind.

use std::fs;
use std::process::{Command, Stdio};

use super::{demo, on_stand_in, run};
use crate::support::{Ran, Sandbox, eventually};

const FEATURE: &str = "Feature: F\n  Scenario: Greeting\n    Then it greets\n";

/// The step passes with the plugin. Without it, it brings about `$FAULT` and fails.
const STEPS: &str = r#"
import { Then } from "../../_testkit/e2e/bdd/bdd-fixtures";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

Then("it greets", async ({ page, browser, context, request }) => {
  if (process.env.FAULT === "hang") {
    writeFileSync("started", "");
    for (;;);
  }
  if ((await request.get("/plugins/demo/webui/mark.txt")).ok()) return;
  if (process.env.FAULT === "network") throw new Error("page.goto: net::ERR_NETWORK_CHANGED");
  const faults = {
    node: () => process.kill(process.pid, "SIGKILL"),
    browser: async () => (await browser.newBrowserCDPSession()).send("Browser.close"),
    page: async () => (await context.newCDPSession(page)).send("Page.crash"),
    login: () => context.clearCookies().then(() => page.goto("/")),
    a0: () => execFileSync("podman", ["kill", process.env.A0_CONTAINER]),
  };
  void Promise.resolve(faults[process.env.FAULT]()).catch(() => undefined);
  await new Promise((resolve) => setTimeout(resolve, 2000));
  throw new Error("no greeting");
});
"#;

fn faulty() -> Sandbox {
    demo(FEATURE).with("tests/e2e/steps/fault.ts", STEPS).with("webui/mark.txt", "here")
}

/// Every process and scratch folder of the run has `temp` in its environment or its path.
fn command(plugin: &Sandbox, temp: &Sandbox, fault: &str) -> Command {
    let mut command = plugin
        .command(&format!("run {} --only behaviour --trace off --format json", on_stand_in()));
    command.env("FAULT", fault).env("TMPDIR", temp.path(""));
    command
}

fn leftovers(temp: &Sandbox) -> Vec<String> {
    let mark = temp.path("a0kit-browser-").to_string_lossy().into_owned();
    let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    let processes = fs::read_dir("/proc").unwrap().flatten().map(|it| it.path());
    let processes = processes.map(|it| read(it.join("cmdline")) + &read(it.join("environ")));
    let folders =
        fs::read_dir(temp.path("")).unwrap().flatten().map(|it| it.path().display().to_string());
    processes
        .chain(folders)
        .filter(|it| it.contains(&mark))
        .map(|it| it.chars().take(200).collect())
        .collect()
}

#[test]
fn trouble_in_the_red_proof_is_never_red() {
    let (plugin, temp) = (faulty(), Sandbox::empty());
    let faults = [
        ("node", "Node crashed"),
        ("browser", "Chromium crashed"),
        ("page", "the page crashed"),
        ("login", "refused the browser's login"),
        ("network", "keeps dropping requests"),
        ("a0", "A0"),
    ];
    for (fault, words) in faults {
        let ran = Ran::of(&mut command(&plugin, &temp, fault)).exits(3);
        let report = ran.json()["plugins"][0].take();
        assert!(
            report["error"]["message"].as_str().unwrap().contains(words),
            "{fault}: {:#}",
            report["error"]
        );
        assert!(
            report["scenarios"][0]["status"] == "pass"
                && report["scenarios"][0]["red_at"].is_null()
        );
        assert_eq!(ran.result("behaviour/fake-green")["status"], "error");
        eventually("all is gone", || leftovers(&temp).is_empty());
    }
}

#[test]
fn no_process_outlives_a_run_that_is_interrupted_or_killed() {
    let temp = Sandbox::empty();
    // The second run also removes the container of the first.
    for (signal, code) in [("KILL", None), ("INT", Some(130))] {
        let plugin = faulty();
        let mut a0kit = command(&plugin, &temp, "hang")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        eventually("the step starts", || {
            plugin.path("started").exists() || a0kit.try_wait().unwrap().is_some()
        });
        let running = leftovers(&temp).concat();
        assert!(
            ["chromedriver", "--headless", "main.js"].iter().all(|it| running.contains(it)),
            "{running}"
        );
        plugin.sh(&format!("kill -{signal} {}", a0kit.id()));
        assert_eq!(a0kit.wait().unwrap().code(), code);
        eventually("all is gone", || leftovers(&temp).is_empty());
    }
}

#[test]
fn without_a_browser_there_is_no_verdict_unless_it_is_waived() {
    let plugin = demo(FEATURE);
    run(&plugin, "--chromium /nowhere/chromium")
        .exits(3)
        .says("no browser")
        .says("apt install chromium");
    run(&plugin, "--chromium false").exits(3).says("Chromium ended as it started");
    run(&plugin, "--scenario Greting").exits(2).says("did you mean `Greeting`?");
    run(&plugin, "--serve cdn=.").exits(2).says("`cdn` is not an HTTP URL");
    let ran = run(&plugin, "--no-browser --chromium /nowhere/chromium").exits(0);
    assert_eq!(ran.result("behaviour/scenario")["status"], "skipped");
    assert!(ran.json()["request"]["narrowed_by"].to_string().contains("--no-browser"));
}
