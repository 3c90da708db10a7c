use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::paths;

use crate::levels::HOUSE_STYLE;

pub const RULE: Rule = Rule {
    id: "thumbnail/missing",
    summary: "There is no `webui/thumbnail.*`",
    explanation: "\
A0 shows `webui/thumbnail.png` (or `.jpg`, `.jpeg`, `.gif`, `.webp`) on the plugin's card, and \
looks nowhere else. Without it the card has a generic icon, unless the plugin was installed from \
the hub. A square of 256 pixels suits it.",
    levels: HOUSE_STYLE,
    enforces: &["REQ-DOC-005"],
    bad: &[("thumbnail.png", "(a picture)")],
    good: &[("webui/thumbnail.png", "(a picture)")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    if super::find(repo)?.is_some() {
        return Ok(());
    }
    let wanted = repo.plugin_path("webui/thumbnail")?;
    let finding =
        Finding::new(format!("there is no `{wanted}.*`, so the card shows a generic icon"));
    let elsewhere = repo.entries().iter().find(|entry| {
        let name = paths::file_name(&entry.path).rsplit_once('.');
        name.is_some_and(|(stem, ending)| {
            stem.eq_ignore_ascii_case("thumbnail")
                && super::EXTENSIONS.iter().any(|known| ending.eq_ignore_ascii_case(known))
        })
    });
    repo.report(match elsewhere.map(|entry| &entry.path) {
        Some(path) => finding
            .in_file(path)
            .help(format!("copy this one to `{wanted}.{}`", paths::extension(path))),
        None => finding
            .in_file(format!("{wanted}.png"))
            .help("add a square picture of about 256 pixels"),
    });
    Ok(())
}
