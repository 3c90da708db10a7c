use std::collections::{BTreeMap, BTreeSet};

use a0_files::loaded::is_entry_point;
use a0kit_sdk::live::exec::Command;
use a0kit_sdk::live::{
    AUTOMATIC_USE, CallError, SELF_CONTAINED_IF_MISSING, http, json, lifecycle, plugin,
};
use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::{excerpt, script};

pub const RULE: Rule = Rule {
    id: "install/loads",
    summary: "An extension, tool or API file fails to import, or a new chat does not open",
    explanation: "\
A0 installs a plugin without importing any of it, so a bad import shows only when a user reaches \
that file. This rule opens a chat, which runs every `agent_init` extension, and then imports each \
Python file that A0 would load, inside A0's own process.

If a failed download may be the cause, the run has no verdict. Under `--url` only the chat is tried.",
    enforces: &["DEC-052"],
    bad: &[("tools/search.py", "import not_installed\n")],
    good: &[("tools/search.py", "def search():\n    import not_installed\n")],
    attributes: &[AUTOMATIC_USE, SELF_CONTAINED_IF_MISSING],
    check,
    ..super::VERIFY
};

const SCRIPT: &str = include_str!("loads.py");

/// The name under which the script is an API handler, for the length of one request.
const HANDLER: &str = "a0kit_loads";

fn check(repo: &Repo) -> Outcome {
    super::require_listed()?;
    let explain = |headline: &str, text: &str| {
        excerpt::traceback(headline, text, |file| super::in_repo(repo, file))
    };
    // First, since an extension may install what the other files import.
    let chat = open_chat()?.map(|why| explain("a new chat does not open", &why));
    let failed = import_failures();
    let imports = failed.iter().flatten().map(|(file, traceback)| {
        let path = super::in_repo(repo, file).unwrap_or_default();
        let finding = explain(&format!("`{path}` fails to import"), traceback);
        if finding.path.is_some() { finding } else { finding.in_file(path) }
    });
    // One bad line fails each file that imports it, and the chat as well.
    let mut places = BTreeSet::new();
    let is_new = |it: &Finding| places.insert(format!("{:?}{:?}", it.path, it.place));
    let findings = imports.chain(chat).filter(is_new);
    let help = "fix it, or install what it needs in the `install` hook";
    offline::report(repo, findings.map(|finding| finding.help(help)))?;
    failed.map(drop)?;
    // The plugin has now set itself up. What its own tests make it write is for the user.
    if repo.under("tests/e2e/").is_empty() { Ok(()) } else { user_files::record(&[]) }
}

/// Why a chat did not open, if so.
fn open_chat() -> Outcome<Option<String>> {
    let answer = match http::post("/api/chat_create", &json!({})) {
        Err(CallError::Refused(why)) => return Ok(Some(why)),
        answer => answer?,
    };
    match answer.json().unwrap_or_default().get("ctxid") {
        Some(id) => Ok(http::post("/api/chat_remove", &json!({ "context": id })).map(|_| None)?),
        None => Ok(Some(answer.text().into())),
    }
}

/// Each file that does not import, with its traceback.
fn import_failures() -> Outcome<BTreeMap<String, String>> {
    let (folder, files) = (plugin::folder(), lifecycle::packaged_files());
    let loaded = files.iter().filter(|name| is_entry_point(name));
    let paths: Vec<_> = loaded.map(|name| format!("{folder}/{name}")).collect();
    if paths.is_empty() {
        return Ok(BTreeMap::new());
    }
    // A new interpreter takes many seconds to import A0, and lacks what the plugin has set up.
    let (question, handler) = (json!({ "paths": paths }), format!("/a0/api/{HANDLER}.py"));
    Command::new(&["tee", &handler]).input(SCRIPT).run()?;
    let answer = http::post(&format!("/api/{HANDLER}"), &question);
    Command::new(&["rm", "-f", &handler]).run()?;
    match answer?.json().ok().and_then(|json| serde_json::from_value(json).ok()) {
        Some(failures) => Ok(failures),
        // This A0 does not take handlers while it runs.
        None => script::run(SCRIPT, &question),
    }
}
