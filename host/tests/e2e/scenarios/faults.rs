//! Trouble with the browser or a page is never a verdict.

use super::{booting, demo, run};
use crate::support::{Output, RED_PROOF_RULES};

const FEATURE: &str = "Feature: F\n  Scenario: Greeting\n    Then it greets\n";

/// The step passes with the plugin. Without it, it brings about `$FAULT` and fails.
const STEPS: &str = r#"
import { Then } from "../../_testkit/e2e/bdd/bdd-fixtures";

Then("it greets", async ({ page, context, request }) => {
  if ((await request.get("/plugins/demo/webui/mark.txt")).ok()) return;
  if (process.env.FAULT === "network") throw new Error("page.goto: net::ERR_NETWORK_CHANGED");
  const faults = {
    page: async () => (await context.newCDPSession(page)).send("Page.crash"),
    login: () => context.clearCookies().then(() => page.goto("/")),
  };
  void Promise.resolve(faults[process.env.FAULT]()).catch(() => undefined);
  await new Promise((resolve) => setTimeout(resolve, 2000));
  throw new Error("no greeting");
});
"#;

#[test]
fn trouble_in_the_red_proof_is_never_red() {
    let plugin =
        demo(FEATURE).with("tests/e2e/steps/fault.ts", STEPS).with("webui/mark.txt", "here");
    let faults = [
        ("page", "the page crashed"),
        ("login", "refused the browser's login"),
        ("network", "keeps dropping requests"),
    ];
    for (fault, words) in faults {
        let mut command =
            booting(&plugin, &format!("run --only {RED_PROOF_RULES} --trace off --format json"));
        let output = Output::of(command.env("FAULT", fault)).exits(3);
        let report = output.json()["plugins"][0].take();
        assert!(
            report["error"]["message"].as_str().unwrap().contains(words),
            "{fault}: {:#}",
            report["error"]
        );
        assert!(
            report["scenarios"][0]["status"] == "pass"
                && report["scenarios"][0]["red_at"].is_null()
        );
        assert_eq!(output.result("behaviour/fake-green")["status"], "error");
    }
}

#[test]
fn without_a_browser_there_is_no_verdict_unless_it_is_waived() {
    let plugin = demo("Feature: F\n  Scenario: Greeting\n    Then I see \"Hello\"\n");
    let with = |chromium| run(&plugin, &format!("--only behaviour,install --chromium {chromium}"));
    with("/nowhere/chromium").exits(3).says("no browser").says("install chromium");
    with("false").exits(3).says("Chromium ended as it started");
    plugin.sh("printf '#!/bin/sh\necho No usable sandbox!' > denied; chmod +x denied");
    with("./denied").exits(3).says("denies that browser its sandbox");
    run(&plugin, "--scenario Greting").exits(2).says("did you mean `Greeting`?");
    run(&plugin, "--serve cdn=.").exits(2).says("`cdn` is not an HTTP URL");
    let output = run(&plugin, "--no-browser --chromium /nowhere/chromium").exits(0);
    assert_eq!(output.result("behaviour/scenario")["status"], "skipped");
    assert!(output.json()["request"]["narrowed_by"].to_string().contains("--no-browser"));
}

#[test]
fn a_driver_whose_port_is_taken_is_started_again() {
    let script = "#!/bin/sh\nmkdir \"$0.failed\" || exec chromedriver \"$@\"\n\
                  echo 'IPv4 port not available. Exiting...'\n";
    let feature = "Feature: F\n  Scenario: S\n    Then I see \"New Chat\"\n";
    let plugin = demo(feature).with("tests/driver", script);
    plugin.sh("chmod +x tests/driver");
    run(&plugin, "--chromedriver tests/driver --only behaviour/scenario --trace off").exits(0);
    assert!(plugin.path("tests/driver.failed").is_dir());
}
