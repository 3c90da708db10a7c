//! `security/unsafe-html`

mod flow;

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

use self::flow::Flows;
use crate::site::Site;

pub const RULE: Rule = Rule {
    id: "security/unsafe-html",
    summary: "Untrusted text goes into `x-html` or `innerHTML`",
    explanation: "\
What the model writes, and what a web page or a file made it write, can hold HTML such as \
`<img src=x onerror=…>`. Put into the page as HTML, that runs with the user's login, and can make \
the agent run any command. Show text with `x-text` or `textContent`. For Markdown or HTML, use \
`renderSafeMarkdown` or `sanitizeHtml` from `/js/safe-markdown.js`; `marked` alone removes nothing.

Text counts as untrusted when it comes from an API call, from one of A0's stores, from the page's \
address or out of `marked`. The rule follows it through variables, members and functions by their \
names, and stops at a function that escapes or sanitises.",
    levels: Levels::all(Level::Warn),
    bad: &[("webui/main.html", "<p x-data x-html=\"$store.chats.selectedContext?.name\"></p>\n")],
    good: &[("webui/main.html", "<p x-data x-text=\"$store.chats.selectedContext?.name\"></p>\n")],
    check,
    ..Rule::STATIC
};

const SINKS: [&str; 4] = ["x-html", "innerHTML", "outerHTML", "insertAdjacentHTML"];

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    if !site.files.iter().any(|file| SINKS.iter().any(|sink| file.document.text.contains(sink))) {
        return Ok(());
    }
    let mut flows = Flows::default();
    for (at, file) in site.files.iter().enumerate() {
        file.document
            .visit(&mut |code| code.into_iter().for_each(|code| flows.read(&site, at, code)));
    }
    for (sink, source) in flows.unsafe_sinks() {
        let message =
            format!("{source} goes into `{}` unsanitised, so it may run as a script", sink.name);
        let help = "show it as text, or pass it through `sanitizeHtml` from `/js/safe-markdown.js`";
        site.files[sink.file].report(repo, &sink.span, Finding::new(message).help(help));
    }
    Ok(())
}
