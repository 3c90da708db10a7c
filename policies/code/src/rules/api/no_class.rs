//! `api/no-class`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::mentions;

use crate::plugin::{Entry, Plugin, Role, web_files};
use crate::releases::lower_if_facts_are_inexact;
use crate::rules::HANDLER;

pub const RULE: Rule = Rule {
    id: "api/no-class",
    summary: "An API handler's file has no `ApiHandler` subclass",
    explanation: "\
A0 answers `/api/plugins/<plugin>/<name>` with a subclass of `helpers.api.ApiHandler` from \
`api/<name>.py`. If the file has none, the answer is 404. A0 knows nothing of Flask routes or \
plain functions there. Wrap the code in such a class.

WebSocket handlers are not reported, and neither is a helper that another file imports.",
    bad: &[("api/ping.py", "class Ping:\n    async def process(self, input, request): ...\n")],
    good: &[HANDLER],
    check,
    ..Rule::STATIC
};

/// A0 takes these from the same folder.
const SOCKET_HANDLER: &str = "helpers.ws.WsHandler";

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    for entry in plugin.entries(repo).into_iter().filter(|it| it.role == Role::Handler) {
        let Entry { file, module, role } = entry;
        let has = |base| !plugin.subclasses(a0, file, base).is_empty();
        if file.is_imported || file.is_shared_base() || has(role.base()) || has(SOCKET_HANDLER) {
            continue;
        }
        let name = file.inner.trim_start_matches("api/").trim_end_matches(".py");
        let url = format!("plugins/{}/{name}", plugin.name.as_deref().unwrap_or("<name>"));
        let process = entry.defines("process");
        let is_sure =
            process.is_some() || web_files(repo)?.iter().any(|(_, text)| mentions(text, &url));
        let place = process.or_else(|| entry.first_unused());
        if !is_sure && (place.is_none() || file.is_named || module.is_script) {
            continue;
        }
        let message =
            format!("this file has no subclass of `ApiHandler`, so `/api/{url}` gives 404");
        let finding = Finding::new(message).span(&file.path, place.unwrap_or_default()).help(
            "put the code in `process` of a class that derives from `helpers.api.ApiHandler`",
        );
        repo.report(match is_sure {
            true => lower_if_facts_are_inexact(a0, finding),
            false => finding.lower("it may be a helper that nothing uses"),
        });
    }
    Ok(())
}
