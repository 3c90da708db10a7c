use a0kit_sdk::live::{CallError, lifecycle, plugin};
use a0kit_sdk::{Outcome, Repo, Rule, skip};
use serde_json::Map;

use crate::input::{Example, Input};
use crate::session::{self, Session};
use crate::turn::{Step, Turn};

pub const RULE: Rule = Rule {
    id: "use/turn",
    summary: "A chat message fails or never ends, or an extension raises",
    explanation: "\
A0 runs a plugin's extensions for every message, so one mistake there breaks every chat. a0kit sends \
a message and plays the model: it calls one of A0's own tools, and then it answers. It does that with \
the plugin on, and again with the plugin switched off.

The rule fails if the turn raises or never ends. It also fails on a programming error, such as a \
`NameError`, that A0 swallows or that happens in a thread or a task of the plugin.

It only warns if the turn fails for want of a key or a network, or if the plugin waits on purpose. \
The network is cut during the turn, and under `--url` the rule is skipped.",
    bad: &[(
        "extensions/python/system_prompt/_40_brief.py",
        "from helpers.extension import Extension\n\nclass Brief(Extension):\n    \
         async def execute(self, system_prompt):\n        system_prompt.append(\"Be brief.\")\n",
    )],
    good: &[(
        "extensions/python/system_prompt/_40_brief.py",
        "from helpers.extension import Extension\n\nclass Brief(Extension):\n    \
         async def execute(self, system_prompt, **kwargs):\n        \
         system_prompt.append(\"Be brief.\")\n",
    )],
    check,
    ..super::USE
};

fn check(repo: &Repo) -> Outcome {
    // A later stage repeats only what its change of state can affect.
    if lifecycle::stage() != "verify-installed" {
        let is_in_turn = |path: &str| path.contains("extensions/") || path.contains("prompts/");
        return match session::source(repo)?.python().any(|(path, _)| is_in_turn(path)) {
            true => session::with(repo, play),
            false => skip("none of the plugin's code runs in an ordinary turn"),
        };
    }
    session::with(repo, |session| {
        play(session)?;
        match plugin::set_enabled(false) {
            // It is `always_enabled`.
            Err(CallError::Refused(_)) => return Ok(()),
            switched => switched?,
        }
        session.findings.start_conversation();
        session.findings.note("the user switches the plugin off".into());
        play(session)
    })
}

fn play(session: &Session) -> Outcome {
    let Some(mut turn) = Turn::start(session, None, "What do you know about my cat?")? else {
        return Ok(());
    };
    // Of A0's own tools, this one changes nothing and needs no network.
    let call = Example::new("memory_load", Map::from_iter([("query".into(), "cat".into())]), true);
    let step = turn.call(&call, Input::Message)?;
    match turn.blame_extension(step)? {
        Step::Asking => turn.finish(Input::Message),
        _ => Ok(()),
    }
}
