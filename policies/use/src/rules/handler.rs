use a0_files::loaded::is_entry_point;
use a0kit_sdk::live::http::{self, Request, Response};
use a0kit_sdk::live::tracer::{self, Events};
use a0kit_sdk::live::{CallError, json};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};

use crate::input::Input;
use crate::session::{self, Session};
use crate::source::{Source, stem};
use crate::waiting::{SHORT_WAIT, Unfinished};

pub const RULE: Rule = Rule {
    id: "use/handler",
    summary: "An API handler fails on a programming error",
    explanation: "\
a0kit sends an empty request to each handler in `api/`. The rule fails on a programming error, such \
as a `NameError` or a `TypeError`, on a result that A0 cannot turn into JSON, and on a class that A0 \
does not take for a handler.

An answer such as \"400, the name is missing\" is no fault, and neither is an exception that only \
follows from the empty request, or from a missing key or network. A handler that waits on purpose \
gets a warning. One that may restart A0 is not called.

The network is cut during the requests, and the plugin's settings are put back after each. Under \
`--url` the rule is skipped.",
    bad: &[(
        "api/status.py",
        "from helpers.api import ApiHandler\n\nclass Status(ApiHandler):\n    \
         def process(self, input, request):\n        return {\"ok\": True}\n",
    )],
    good: &[(
        "api/status.py",
        "from helpers.api import ApiHandler\n\nclass Status(ApiHandler):\n    \
         async def process(self, input, request):\n        return {\"name\": input[\"name\"]}\n",
    )],
    check,
    ..super::USE
};

fn check(repo: &Repo) -> Outcome {
    let source = session::source(repo)?;
    let files = source.python().map(|(path, _)| path);
    let is_handler = |path: &&str| path.starts_with("api/") && is_entry_point(path);
    let handlers: Vec<_> = files.filter(is_handler).filter(|it| !source.may_end_a0(it)).collect();
    if handlers.is_empty() {
        return skip("the plugin has no handler to call");
    }
    session::with(repo, |session| {
        if let Some(folder) = handlers.iter().find_map(|path| source.default_path(path)) {
            user_files::record(&[folder])?;
        }
        handlers.iter().try_for_each(|path| call(session, path).and_then(|()| session.reset()))
    })
}

fn call(session: &Session, path: &str) -> Outcome {
    let Session { source, findings, .. } = session;
    let request = empty_request(source, path)?;
    findings.start_conversation();
    findings.note(format!("request: {} {}", request.method, request.path));
    let response = match http::send_within(&request, SHORT_WAIT.as_millis() as u32) {
        Ok(None) => {
            let call = Unfinished::among(&tracer::unfinished()?, source);
            findings.waits(&call.map_or_else(|| source.definition(path, "process"), |it| it.at));
            None
        }
        // Its answer is too large to take.
        Err(CallError::Refused(_)) => None,
        response => response?,
    };
    let Events { exceptions, returns } = tracer::take()?;
    for exception in &exceptions {
        findings.exception(exception, session.cause(exception, Input::EmptyRequest), false);
    }
    if !exceptions.iter().any(|exception| exception.entry_point == path)
        && let Some(finding) = response.and_then(|response| refusal(source, path, &response))
    {
        let returned = returns.into_iter().rfind(|it| it.entry_point == path).map(|it| it.at);
        findings
            .report(finding, Some(&returned.unwrap_or_else(|| source.definition(path, "process"))));
    }
    Ok(())
}

fn empty_request(source: &Source, path: &str) -> Outcome<Request> {
    let text = source.text(path);
    let listed =
        text.split_once("def get_methods").and_then(|(_, after)| after.split_once("return"));
    let listed = listed.and_then(|(_, after)| after.split(']').next()).unwrap_or_default();
    let methods = ["POST", "GET", "PUT", "PATCH", "DELETE"];
    let method = methods.into_iter().find(|method| listed.contains(method)).unwrap_or("POST");

    let mut headers = vec![("content-type".into(), "application/json".into())];
    if text.contains("def requires_api_key") {
        let settings = http::post("/api/settings_get", &json!({}))?.json().unwrap_or_default();
        let key = settings["settings"]["mcp_server_token"].as_str();
        headers.extend(key.map(|key| ("x-api-key".into(), key.into())));
    }
    let path = format!("/api/plugins/{}/{}", source.name, stem(path));
    Ok(Request { method: method.into(), path, headers, body: "{}".into() })
}

/// What A0 itself has against the handler. An error that the handler answers with is none of that.
fn refusal(source: &Source, path: &str, response: &Response) -> Option<Finding> {
    let (name, text, body) = (stem(path), source.text(path), response.text());
    let has_process = text.contains("def process(");
    let mut classes = text.lines().filter(|line| line.starts_with("class "));
    // A file that others import may be a helper or a base class.
    let stands_alone = !source.is_imported(path);

    let (problem, help) = match response.status {
        404 if has_process && stands_alone && !classes.any(|line| line.contains('(')) => {
            (format!("A0 finds no handler in `{path}`"), "derive its class from `ApiHandler`")
        }
        200 if body.trim() == "null"
            && !has_process
            && stands_alone
            && text.contains("(ApiHandler)") =>
        {
            (
                format!("the handler `{name}` has no method `process`, so it answers nothing"),
                "A0 calls `async def process(self, input, request)`",
            )
        }
        500 if body.contains("helpers/api.py\"") && !body.contains(&source.frame("", 0).path) => {
            let is_error =
                |line: &&str| line.split(':').next().is_some_and(|it| it.ends_with("Error"));
            let error = body.lines().find(is_error)?;
            (
                format!("A0 cannot use the result of the handler `{name}`: {error}"),
                "return a dict of values that JSON has, or a `Response` from `helpers.api`",
            )
        }
        _ => return None,
    };
    Some(Finding::new(problem).help(help))
}
