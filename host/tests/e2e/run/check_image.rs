//! `check --image`, which reads an image's A0 and does not start it.

use super::plugin;
use crate::support::Output;
use crate::support::a0::stand_in;

#[test]
fn an_image_names_the_target() {
    let plugin = plugin().with("hooks.py", "from helpers import of_the_future\n");
    let check = "check --only python/unresolved-import";
    let on_image = |flags| Output::of(&mut plugin.booting(&format!("{check} {flags}")));
    plugin.a0kit(check).exits(0);
    on_image("").exits(1).says(&format!("against the A0 in {}", stand_in()));
    on_image("--a0-version 2.6").exits(2);

    plugin.write("report.json", on_image("--format json").stdout);
    plugin.a0kit("audit report.json --replay").exits(0);
}
