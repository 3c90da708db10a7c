//! `webui/unknown-endpoint`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::nearest;
use javascript::UNKNOWN_PART;
use syntax::paths;

use crate::facts::{self, Support};
use crate::outline::{Reference, Usage};
use crate::rules::MANIFEST;
use crate::site::Site;

pub const RULE: Rule = Rule {
    id: "webui/unknown-endpoint",
    summary: "A page calls an API endpoint that neither the plugin nor A0 has",
    explanation: "\
The request ends in a 404, so the page shows nothing or its button fails. A0 answers \
`/api/plugins/<name>/<handler>` with the plugin's `api/<handler>.py`. `callJsonApi` and `fetchApi` \
put `/api/` in front of the URL by themselves; `fetch` does not.

The rule follows constants, and a helper function in the same file that puts its argument into \
the URL. Other computed URLs, and the endpoints of other user plugins, are not checked.",
    bad: &[MANIFEST, HANDLER, ("webui/store.js", "fetchApi(\"/plugins/demo/api/notes\");\n")],
    good: &[MANIFEST, HANDLER, ("webui/store.js", "fetchApi(\"/plugins/demo/notes\");\n")],
    check,
    ..Rule::STATIC
};

const HANDLER: (&str, &str) = (
    "api/notes.py",
    "from helpers.api import ApiHandler\n\n\nclass Notes(ApiHandler):\n    async def process(self, input, request):\n        return {}\n",
);

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    for file in &site.files {
        for reference in &file.outline.refers.all {
            if let Some(finding) = judge(repo, &site, reference) {
                file.report(repo, &reference.span, site.lower_if_routes_are_added(repo, finding));
            }
        }
    }
    Ok(())
}

fn judge(repo: &Repo, site: &Site, reference: &Reference) -> Option<Finding> {
    let url = reference.url.split(['?', '#']).next()?;
    if url.contains([':', '{', '%', '$', '<', UNKNOWN_PART]) {
        return None;
    }
    let (path, own) = (url.trim_start_matches('/'), format!("plugins/{}/", site.name));
    let has_handler = |name: &str| site.ships(repo, &format!("api/{name}.py"));
    let endpoint = match (reference.usage, path.strip_prefix("api/")) {
        (Usage::Api, endpoint) => endpoint.unwrap_or(path),
        (Usage::Fetch, Some(endpoint)) if url.starts_with("/api/") => endpoint,
        (Usage::Fetch, None) => {
            let handler = path.strip_prefix("usr/").unwrap_or(path).strip_prefix(&own)?;
            let handler = Some(handler.trim_start_matches("api/")).filter(|it| has_handler(it))?;
            let message =
                format!("A0 looks for a file at `{url}`, so the handler never gets this request");
            return Some(Finding::new(message).help(format!("write `/api/{own}{handler}`")));
        }
        _ => return None,
    };
    let handlers =
        || site.shipped(repo).filter_map(|it| it.strip_prefix("api/")?.strip_suffix(".py"));
    let last = paths::file_name(endpoint.trim_end_matches('/')).trim_end_matches(".py");
    let namesake = || handlers().find(|it| paths::file_name(it) == last);
    let prefix = if reference.usage == Usage::Fetch { "/api/" } else { "/" };
    let suggest = |handler| format!("did you mean `{prefix}{own}{handler}`?");
    if let Some(handler) = endpoint.strip_prefix(&own) {
        let message = format!("the plugin has no `api/{handler}.py`, so this request gives 404");
        let near = || namesake().or_else(|| nearest(handler, handlers()));
        let help = || near().map_or("add the handler, or correct the URL".to_owned(), suggest);
        return (!has_handler(handler)).then(|| Finding::new(message).help(help()));
    }
    let a0 = repo.a0();
    let plugin = endpoint.strip_prefix("plugins/").and_then(|it| it.split_once('/'));
    let support = Support::of(a0, "endpoint", endpoint);
    if support.on_target || plugin.is_some_and(|(name, _)| a0.lookup("plugin", name).is_empty()) {
        return None;
    }
    let message =
        format!("{} has no endpoint `{endpoint}`, so this request gives 404", facts::target(a0));
    let finding = Finding::new(message).help("correct the URL");
    Some(match namesake().filter(|_| support.releases.is_empty()) {
        Some(_) if site.python(repo).contains("/a0/api") => {
            finding.lower("the plugin's Python may copy its handler into A0")
        }
        _ if reference.usage == Usage::Fetch && site.python(repo).contains(url) => {
            finding.lower("a server of the plugin's own may answer it")
        }
        Some(handler) => finding.help(suggest(handler)),
        None => {
            let finding = support.explain(a0, finding, endpoint, &facts::names(a0, "endpoint", ""));
            let may_fall_back = reference.is_caught && !support.releases.is_empty();
            if may_fall_back { finding.lower("the code catches the failure") } else { finding }
        }
    })
}
