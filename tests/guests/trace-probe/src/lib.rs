//! A live rule that calls a plugin with the network cut, and warns of all that the tracer saw.

use a0kit_sdk::live::tracer::{self, Frame};
use a0kit_sdk::live::{self, browser, http, json, lifecycle, network};
use a0kit_sdk::{Finding, Repo, Rule, Stage};

a0kit_sdk::export_policy!(&[Rule {
    id: "trace/calls",
    summary: "A rule for tests",
    stage: Stage::VerifyInstalled,
    check: |repo| live::conclude(repo, call_and_tell(repo)),
    ..Rule::STATIC
}]);

fn call_and_tell(repo: &Repo) -> live::Result {
    let plugin = lifecycle::plugin_name();
    network::cut()?;
    for handler in tracer::entry_points()?.iter().filter(|it| it.kind == "handler") {
        let name = handler.path.trim_start_matches("api/").trim_end_matches(".py");
        if !name.starts_with("unused") {
            let input = json!({ "case": lifecycle::case_name() });
            http::post(&format!("/api/plugins/{plugin}/{name}"), &input)?;
        }
    }
    if let Some(script) = live::case_config()["script"].as_str() {
        browser::evaluate(script, &json!(null))?;
    }

    let tell = |at: &Frame, text: String| {
        repo.report(at.place(Finding::new(text).lower("it only tells"), repo, &plugin));
    };
    let events = tracer::take()?;
    for exception in &events.exceptions {
        let at = exception.frame_in(&plugin).expect("a frame of the plugin");
        tell(at, format!("through {}: {exception}", exception.entry_point));
    }
    for it in events.returns.iter().filter(|it| !it.fields.is_empty()) {
        tell(&it.at, format!("returned {} {:?}", it.type_name, it.fields));
    }
    for stack in tracer::unfinished()? {
        let at = stack.iter().rfind(|it| it.path_in(&plugin).is_some()).expect("a frame");
        tell(at, format!("`{}` is unfinished", at.function));
    }
    live::expect(tracer::take()?.exceptions.is_empty(), "each exception once")
}
