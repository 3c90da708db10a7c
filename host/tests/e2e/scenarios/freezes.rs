//! A plugin that freezes the page is to blame, and the run goes on.

use super::{assert_findings, demo, run, scenario};
use crate::support::Sandbox;

const OBSERVER: &str = r##"<button onclick="for (;;);">Spin</button>
<script type="module">
  const chats = document.querySelector(".chats-config-list");
  new MutationObserver(() => chats.replaceChildren("One sheep")).observe(chats, { childList: true });
</script>
"##;

const FEATURE: &str = r#"Feature: F
  Scenario: Spinning
    When I press the "Spin" button
    Then I see "Spun"

  Scenario: Later
    Then I see "Spin"
"#;

#[test]
fn a_frozen_page_fails_the_plugin_and_names_its_script() {
    let path = "extensions/webui/sidebar-end/greeting.html";
    let flags = "--only behaviour,install,use/pages,residue --chromium chromium";
    let output = run(&demo(FEATURE).with(path, OBSERVER), flags).exits(1);
    assert_findings(&output, "behaviour/scenario", &[&["line 3: ", "the page froze", "for (;;)"]]);
    assert_findings(&output, "install/page-freezes", &[&["line 4: ", "did not answer for 10 s"]]);
    assert_eq!(output.result("install/page-freezes")["findings"][0]["path"], path);
    assert_eq!(scenario(&output, "Later")["reason"], "the web UI freezes");
    assert_eq!(output.result("install/page-errors")["status"], "pass");
    assert_eq!(output.result("residue/files")["status"], "pass");
}

#[test]
fn a_page_that_runs_out_of_memory_fails_the_plugin() {
    let path = "extensions/webui/sidebar-end/greeting.html";
    let script = "<script>\nconst all = [];\nfor (;;) all.push(Array(1e6).fill(0.5));\n</script>\n";
    let output = Sandbox::plugin().with(path, script).run("--only install/page-freezes").exits(1);
    assert_findings(&output, "install/page-freezes", &[&["line 3: ", "the page froze"]]);
}
