//! `a0kit check`: verdicts, profiles and selection.

use crate::support::Sandbox;

#[test]
fn a_sound_plugin_passes() {
    let ran = Sandbox::plugin().a0kit("check --format json").exits(0);
    assert_eq!(ran.json()["verdict"], "pass");
    assert_eq!(ran.result("manifest/name")["status"], "pass");
}
