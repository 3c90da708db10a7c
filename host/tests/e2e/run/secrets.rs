//! No secret in anything that a run prints or leaves as evidence.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::*;

const VARIABLES: &str = "e2e_pod_env:
  DEMO_APIKEY: canary-1
  DEMO_DB_PASS: canary \"2\"
  DEMO_DATABASE_URL: postgres://me:canary-3@db/x
  DEMO_PAT: canary-4
  DEMO_COLOUR: turquoise
  DEMO_SHOP: canary6Xq81LmZ04pTw
";

const PRINTS: &str = "import json, os, urllib.parse
def install():
    values = [value for name, value in sorted(os.environ.items()) if name.startswith('DEMO_')]
    print(' '.join([*values, json.dumps(values), *map(urllib.parse.quote, values)]), flush=True)
def save_plugin_config(settings, **_):
    return {**settings, 'mail': {'api_key': 'moved'}}
";

const WRITES: &str = "echo $CASE_CONFIG_JSON | tee $A0_REPORT_DIR/config.json
mkdir $A0_REPORT_DIR/own; echo $A0_PASSWORD | tee password > $A0_REPORT_DIR/own/login
echo $CASE_CONFIG_JSON | gzip > $A0_REPORT_DIR/config.gz
";

const STEPS: &str = "import { Then, expect } from 'playwright-bdd';
import { writeFileSync } from 'node:fs';
Then('the page hides the key', async ({ page, context }) => {
  const picture = async (key: string) => {
    await page.evaluate((key) => {
      document.body.innerHTML = `<p style='font-family: monospace'>${key}</p>`;
      console.log(key);
    }, key);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return (await page.screenshot()).toString('base64');
  };
  expect(await picture('canary-1') === await picture('canary-4')).toBe(true);
  expect(await picture('public-1') === await picture('public-4')).toBe(false);
  writeFileSync('cookies', (await context.cookies()).map((it) => it.value).join('\\n'));
});
";

/// The text of each file under `path`, and of each file in a zip there.
pub fn contents(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| contents(&entry.unwrap().path())).collect();
    }
    let mut bytes = std::fs::read(path).unwrap();
    if let Ok(mut zip) = zip::ZipArchive::new(File::open(path).unwrap()) {
        for index in 0..zip.len() {
            zip.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

#[test]
fn no_log_report_trace_picture_or_file_of_a_hook_holds_a_secret() {
    let sandbox = plugin()
        .with("a0kit.yml", VARIABLES)
        .with(CASES, "- { name: real, config: { mail: { api_key: canary-5 }, pin: canary-7 } }\n")
        .with("default_config.yaml", "mail: { api_key: '' }\npin: ''\n")
        .with("webui/config.html", "<input x-model='config.pin' type='password'>\n")
        .with("hooks.py", PRINTS)
        .with(HOOK, WRITES)
        .with("tests/e2e/steps/a.ts", STEPS)
        .with(
            "tests/e2e/features/a.feature",
            "Feature: F\n  Scenario: Key\n    Then the page hides the key\n",
        );
    let output = sandbox.run("-v --offline --only install/config,hook,behaviour/scenario").exits(1);
    assert_eq!(
        faults(&output.json()["plugins"][0]),
        [
            "real: fail install/config: the case sets `mail.api_key` to \"********\", and A0 reads back \"*****\""
        ]
    );
    let log = sandbox.read("artifacts/a0.log");
    assert!(log.contains("******** turquoise postgres://me:********@db/x"), "{log}");
    let config = "{\"mail\":{\"api_key\":\"********\"},\"pin\":\"********\"}\n";
    assert_eq!(sandbox.read("artifacts/real/config.json"), config);
    assert_eq!(sandbox.sh("zcat artifacts/real/config.gz").stdout, config);
    assert!(
        contents(&sandbox.path("artifacts/real/scenarios/key.trace.zip")).contains("\"Cookie\"")
    );

    let shown = contents(&sandbox.path("artifacts")) + &output.stdout + &output.stderr;
    let login = sandbox.read("password") + &sandbox.read("cookies");
    assert_eq!(login.lines().count(), 3, "a password and two cookies");
    for secret in login.lines().chain(["canary"]) {
        assert_eq!(shown.lines().find(|line| line.contains(secret)), None);
    }
}
