use a0kit_sdk::live::lifecycle;
use a0kit_sdk::live::tracer::Returned;
use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};

use crate::cause;
use crate::input::{Example, Input};
use crate::session::{self, Session};
use crate::tools::{self, Tool};
use crate::turn::{Step, Turn};

const PROMPT: (&str, &str) = (
    "prompts/agent.system.tool.shout.md",
    "### shout\n{\"tool_name\": \"shout\", \"tool_args\": {\"text\": \"hello\"}}\n",
);

pub const RULE: Rule = Rule {
    id: "use/tool",
    summary: "A tool fails when the agent calls it as its prompt shows",
    explanation: "\
A model calls a tool in the way that the tool's prompt shows. a0kit plays the model and makes each \
call that it finds in the plugin's prompts. A tool without an example is called with each action \
that its prompt lists, or else without arguments. A profile's tools are called in that profile.

The rule fails on a programming error, such as a `NameError` or a `TypeError`, on a tool that A0 \
cannot find, on a result that A0 cannot use, and on a turn that never ends after the call.

A missing key, network, package or argument is no fault, and neither is a file or an id that the \
example made up. The text of a result is never judged. A tool that waits on purpose gets a warning. \
The network is cut during the calls, and under `--url` the rule is skipped.",
    bad: &[
        PROMPT,
        (
            "tools/shout.py",
            "from helpers.tool import Response, Tool\n\nclass Shout(Tool):\n    \
             async def execute(self, text, **kwargs):\n        return text.upper()\n",
        ),
    ],
    good: &[
        PROMPT,
        (
            "tools/shout.py",
            "from helpers.tool import Response, Tool\n\nclass Shout(Tool):\n    \
             async def execute(self, text, **kwargs):\n        \
             return Response(message=text.upper(), break_loop=False)\n",
        ),
    ],
    check,
    ..super::USE
};

/// A longer value of an argument is no path.
const MAX_PATH_BYTES: usize = 255;

/// For each tool, in the stages that most plugins go through.
const CALLS_WHEN_REPEATED: usize = 3;

fn check(repo: &Repo) -> Outcome {
    let tools = tools::of(&*session::source(repo)?, repo.a0());
    if tools.is_empty() {
        return skip("the plugin has no tool to call");
    }
    let is_brief = matches!(lifecycle::stage().as_str(), "update" | "partial-config");
    let max_calls = if is_brief { CALLS_WHEN_REPEATED } else { usize::MAX };
    session::with(repo, |session| {
        let texts = tools.iter().flat_map(|tool| &tool.calls).flat_map(Example::texts);
        let paths = texts.map(|(_, text)| text).filter(|text| text.len() <= MAX_PATH_BYTES);
        let files = tools.iter().filter_map(|tool| tool.path.as_deref());
        let defaults = files.filter_map(|path| session.source.default_path(path));
        user_files::record(&paths.chain(defaults).collect::<Vec<_>>())?;
        for tool in &tools {
            let mut calls = &tool.calls[..tool.calls.len().min(max_calls)];
            while !calls.is_empty() {
                calls = play(session, tool, calls)?;
            }
            session.reset()?;
        }
        Ok(())
    })
}

/// Makes the calls in one turn. Gives those that are left if the turn ends early.
fn play<'c>(session: &Session, tool: &Tool, calls: &'c [Example]) -> Outcome<&'c [Example]> {
    session.findings.start_conversation();
    let text = format!("Use the tool {}.", tool.name);
    let Some(mut turn) = Turn::start(session, tool.profile.as_deref(), &text)? else {
        return skip("a turn ends before A0 asks the model, so no tool can be called");
    };
    for (index, call) in calls.iter().enumerate() {
        let (input, later) = (Input::Call(call), &calls[index + 1..]);
        match turn.call(call, input)? {
            Step::Asking if index == 0 && !turn.has_found_tools()? => {
                // An import that fails has been judged as an exception.
                if !turn
                    .events
                    .exceptions
                    .iter()
                    .any(|it| Some(&it.entry_point) == tool.path.as_ref())
                {
                    session.findings.report(not_found(tool), Some(&tool.at));
                }
                break;
            }
            Step::Asking if later.is_empty() => turn.finish(input)?,
            Step::Asking => {}
            Step::Stopped => break,
            Step::Ended => return Ok(later),
            Step::Rejected(error) => {
                let returned = turn.events.returns.last();
                match unusable(session, tool, returned, input) {
                    Some(finding) => {
                        session
                            .findings
                            .report(finding, Some(returned.map_or(&tool.at, |it| &it.at)));
                    }
                    // The tool may have chosen another model.
                    None if cause::lack(&error).is_some() => {}
                    None => drop(turn.blame_extension(Step::Rejected(error))?),
                }
                return Ok(later);
            }
        }
    }
    Ok(&[])
}

fn not_found(tool: &Tool) -> Finding {
    let Tool { name, path, .. } = tool;
    Finding::new(format!("A0 finds no tool `{name}`")).help(match path {
        Some(_) => "derive its class from `helpers.tool.Tool`".into(),
        None => format!("A0 looks for `tools/{name}.py`: rename the file, or correct the example"),
    })
}

/// What is wrong with the tool's result. None if it is a sound `Response`.
fn unusable(
    session: &Session,
    tool: &Tool,
    returned: Option<&Returned>,
    input: Input,
) -> Option<Finding> {
    let text = session.source.text(tool.path.as_deref()?);
    let finding = |problem: &str| {
        Finding::new(format!("A0 cannot use the result of the tool `{}`: {problem}", tool.name))
    };
    let Some(Returned { type_name, fields, .. }) = returned else {
        let finding = finding("its class has no method `execute`");
        return (!text.contains("def execute("))
            .then(|| finding.help("A0 calls `async def execute(self, **kwargs)`"));
    };
    let field = |name| fields.iter().find(|(it, _)| it == name).map(|(_, kind)| kind.as_str());
    let (kind, finding) = match (field("message"), field("additional")) {
        (Some("str"), None | Some("NoneType" | "dict")) => return None,
        (Some("str"), Some(kind)) => {
            (kind, finding(&format!("its `additional` is `{kind}`")).help("give it a dict"))
        }
        (Some(kind), _) => {
            let help = "make it text, for example with `str` or `json.dumps`";
            (kind, finding(&format!("its `message` is `{kind}`, not text")).help(help))
        }
        (None, _) => {
            let help = "return `Response(message=…, break_loop=False)` from `helpers.tool`";
            let problem = format!("it is `{type_name}`, not a `Response`");
            (type_name.as_str(), finding(&problem).help(help))
        }
    };
    let may_lack_input = input.is_partial() || input.has_made_up_name();
    Some(match kind == "NoneType" && may_lack_input && text.contains("return Response(") {
        true => finding.lower("it may happen only when an argument is missing or wrong"),
        false => finding,
    })
}
