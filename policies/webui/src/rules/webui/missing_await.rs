//! `webui/missing-await`

use std::collections::BTreeSet;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use javascript::Imported;

use crate::Export;
use crate::outline::Callee;
use crate::site::{File, Site};

pub const RULE: Rule = Rule {
    id: "webui/missing-await",
    summary: "A script reads a member of a promise, and not of its result",
    explanation: "\
An `async` function returns a promise at once, and the answer comes later. Without `await`, \
`answer.notes` is `undefined`, so the page shows nothing or throws. Put `await` before the call.

The rule knows the `async` functions of A0's modules and of the plugin, `fetch`, and `json()` of a \
response.",
    bad: &[(
        "webui/store.js",
        "import { callJsonApi } from \"/js/api.js\";\n\nexport const { settings } = callJsonApi(\"settings_get\");\n",
    )],
    good: &[(
        "webui/store.js",
        "import { callJsonApi } from \"/js/api.js\";\n\nexport const { settings } = await callJsonApi(\"settings_get\");\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    for file in &site.files {
        let mut reported = BTreeSet::new();
        for used in &file.outline.result_uses {
            if reported.insert(used.span.start) && is_async(repo, &site, file, &used.callee) {
                let (function, member) = (&used.function, &used.member);
                let message = format!("`{function}` returns a promise, which has no `{member}`");
                file.report(
                    repo,
                    &used.span,
                    Finding::new(message).help("put `await` before the call"),
                );
            }
        }
    }
    Ok(())
}

fn is_async(repo: &Repo, site: &Site, file: &File, callee: &Callee) -> bool {
    let exported = |url, name| site.export(repo, file, url, name) == Some(Export::AsyncFunction);
    match callee {
        Callee::Async => true,
        Callee::Imported(Imported { url, name }) => {
            name.as_ref().is_some_and(|it| exported(url, it))
        }
        Callee::Global(name) => {
            matches!(name.as_str(), "fetch" | "fetchApi" | "sendJsonData")
                && !site.replaces(file, name)
        }
    }
}
