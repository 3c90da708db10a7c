//! Turns with the scripted model: what A0's loop does, and how each fault in it shows.

use std::time::Duration;

use a0kit::a0::agent::TurnState::{self, Answered, Asking, Busy, Endless, Failed};
use a0kit::a0::agent::{Agent, Model, Reply};
use a0kit::a0::{Boot, Instance};
use serde_json::{Value, json};

use super::{install, post};
use crate::support::a0::{boot, sh, stand_in};

const PATIENT: Duration = Duration::from_secs(120);
const BRIEFLY: Duration = Duration::from_millis(100);

const TOOL: &str = "import asyncio, sys, time
from agent import Agent, UserMessage
from helpers.errors import RepairableException
from helpers.tool import Response, Tool
from usr.plugins.actor.words import usual

class Act(Tool):
    async def execute(self, do='echo', text=usual(), **others):
        if do == 'raise':
            raise KeyError('shelf')
        if do == 'complain':
            raise RepairableException('Give a text')
        if do == 'forget':
            return None
        if do == 'think':
            text = await self.agent.call_utility_model(system='Reply in JSON.', message='Well?')
        if do == 'delegate':
            helper = Agent(1, self.agent.config, self.agent.context)
            helper.hist_add_user_message(UserMessage('Help me.'))
            text = await helper.monologue()
        if do == 'exit':
            sys.exit(1)
        if do in ('await', 'sleep', 'spin'):
            open(f'/tmp/stuck-{do}', 'w').close()
        if do == 'await':
            await asyncio.Event().wait()
        if do == 'sleep':
            time.sleep(3600)
        while do == 'spin':
            pass
        return Response(message=f' {text} ', break_loop=do == 'end')
";

/// Notes its point and its arguments, and raises if `/tmp/fault` names that point.
const EXTENSION: &str = "from pathlib import Path
from helpers.extension import Extension

class Note(Extension):
    def execute(self, **arguments):
        point, fault = Path(__file__).parent.name, Path('/tmp/fault')
        with open('/tmp/points', 'a') as points:
            print(point, *sorted(arguments), file=points)
        if fault.exists() and fault.read_text() == point:
            raise NameError(point)
        if fault.exists() and fault.read_text() == 'endless' and point == 'tool_execute_after':
            arguments['response'].break_loop = False
";

/// The points that one turn with a tool call reaches, with their arguments.
const POINTS: &str = "\
agent_init
before_main_llm_call loop_data
chat_model_call_after call_data reasoning response
chat_model_call_before call_data
hist_add_before ai content_data
hist_add_tool_result data
message_loop_end loop_data
message_loop_prompts_after loop_data
message_loop_prompts_before loop_data
message_loop_start loop_data
monologue_end loop_data
monologue_start loop_data
process_chain_end data
reasoning_stream loop_data text
reasoning_stream_chunk loop_data stream_data
reasoning_stream_end loop_data
response_stream loop_data parsed text
response_stream_chunk loop_data stream_data
response_stream_end loop_data
system_prompt loop_data system_prompt
tool_execute_after response tool_name
tool_execute_before tool_args tool_name
tool_output_update ctx
user_message_ui data
util_model_call_after call_data response
util_model_call_before call_data";

#[tokio::test(flavor = "multi_thread")]
async fn a0_plays_scripted_turns() {
    let image = std::env::var("A0_IMAGE").ok().filter(|image| !image.is_empty());
    let a0 = boot(image.as_deref().unwrap_or_else(|| stand_in()), &Boot::default()).await;
    a0.agent().set_up().await.unwrap();
    a0.agent().warm_up().await.unwrap();
    sh(&a0, "grep -q ^API_KEY_OTHER=a0kit /a0/usr/.env").await;
    a0.monitor().take_baseline().await.unwrap();
    a0.container().take_snapshot().await.unwrap();

    install_actor(&a0).await;
    a_turn_reaches_the_tool_and_each_point(&a0).await;
    each_chat_has_its_own_script(&a0).await;
    what_nobody_scripts_gets_an_answer(&a0).await;
    a_profile_has_tools_of_its_own(&a0).await;
    a0.client().uninstall("actor").await.unwrap().unwrap();
    turns_leave_nothing(&a0).await;

    install_actor(&a0).await;
    faults_of_a_tool_show(&a0).await;
    faults_of_an_extension_show(&a0).await;
    a0.restart(&drop).await.unwrap();
    a_stuck_turn_does_not_hold_the_next(&a0).await;
}

async fn install_actor(a0: &Instance) {
    let points = POINTS.lines().map(|line| line.split(' ').next().unwrap());
    let paths: Vec<_> = points.map(|it| format!("extensions/python/{it}/_95_note.py")).collect();
    let mut files = vec![
        ("tools/act.py", TOOL),
        ("agents/expert/tools/expert_act.py", TOOL),
        ("words.py", "def usual(): return 'nothing'"),
        ("tools/lame.py", "import no_such_module"),
        ("prompts/agent.system.tool.act.md", "### act\nDoes as it is told."),
    ];
    files.extend(paths.iter().map(|path| (path.as_str(), EXTENSION)));
    install(a0, "actor", &files).await.unwrap();
}

async fn a_turn_reaches_the_tool_and_each_point(a0: &Instance) {
    let chat = Chat::asking(a0, "Grüß Gott").await;
    for arguments in [json!({ "text": "mülk" }), json!({ "text": "mülk" }), json!({})] {
        assert_eq!(chat.call("act", arguments).await, Asking);
    }
    assert_eq!(chat.respond(Reply::Answer("Bye".into())).await, Answered("Bye".into()));
    assert_eq!(chat.results().await, ["mülk", "mülk", "nothing"]);
    let late = a0.agent().respond(&chat.id, &Reply::Raw("?".into()), PATIENT).await.unwrap();
    assert_eq!(late.unwrap_err().message, "the model cannot reply, because the turn has ended");

    let read = a0.agent().read(&chat.id).await.unwrap();
    let scripted: Vec<_> = read.requests.iter().filter(|it| it.scripted).collect();
    assert_eq!(scripted.len(), 4);
    for text in ["Does as it is told.", "Grüß Gott", "tool_result"] {
        assert!(scripted[1].messages.iter().any(|it| it.content.contains(text)), "{text}");
    }
    for model in [Model::Utility, Model::Embedding] {
        assert!(read.requests.iter().any(|it| it.model == model && !it.scripted), "{model:?}");
    }
    assert!(read.log.iter().any(|it| it.kind == "tool" && it.content == "nothing"));

    let reached = sh(a0, "cat /tmp/points").await;
    let reached = Vec::from_iter(reached.lines().collect::<std::collections::BTreeSet<_>>());
    assert_eq!(reached.join("\n"), POINTS);
    assert_eq!(
        chat.close().await[4..],
        ["Tool act: mülk", "Model act: {}", "Tool act: nothing", "Model: Bye"]
    );
}

async fn each_chat_has_its_own_script(a0: &Instance) {
    let (one, other) = (Chat::asking(a0, "Same").await, Chat::asking(a0, "Same").await);
    assert_eq!(other.call("act", json!({ "text": "two" })).await, Asking);
    assert_eq!(one.call("act", json!({ "do": "end" })).await, Answered(" nothing ".into()));
    assert_eq!(a0.agent().say(&other.id, "Again", PATIENT).await.unwrap(), Asking);
    assert_eq!(
        other.close().await,
        [
            "User: Same",
            r#"Model act: {"text": "two"}"#,
            "Tool act: two",
            "Model: Done.",
            "User: Again"
        ]
    );
    one.close().await;

    let page = Chat { agent: a0.agent(), id: "fromPage".into() };
    page.agent.adopt(&page.id).await.unwrap();
    for text in ["First", "Second"] {
        let idle = page.agent.wait(&page.id, BRIEFLY).await.unwrap();
        assert_eq!(idle, Busy("waiting for a message".into()));
        post(a0, "/api/message_async", json!({ "context": page.id, "text": text })).await;
        assert_eq!(page.respond(Reply::Answer(text.into())).await, Answered(text.into()));
    }
    page.close().await;
}

async fn what_nobody_scripts_gets_an_answer(a0: &Instance) {
    let chat = Chat::asking(a0, "Go").await;
    let typed = post(a0, "/api/message", json!({ "context": "typed", "text": "Go" })).await;
    assert_eq!(serde_json::from_slice::<Value>(&typed.body).unwrap()["message"], "Done.");
    a0.client().remove_chat("typed").await.unwrap().unwrap();

    for what in ["think", "delegate"] {
        assert_eq!(chat.call("act", json!({ "do": what })).await, Asking);
    }
    assert_eq!(chat.results().await, ["{}", "Done."]);
    chat.close().await;
}

async fn a_profile_has_tools_of_its_own(a0: &Instance) {
    let chat = Chat::asking(a0, "Go").await;
    chat.call("expert_act", json!({})).await;
    chat.agent.set_profile(&chat.id, "expert").await.unwrap().unwrap();
    chat.call("expert_act", json!({})).await;
    let results = chat.agent.read(&chat.id).await.unwrap().tool_results;
    assert!(results[0].text.starts_with("Tool expert_act not found. Available tools:"));
    assert_eq!([results[0].found, results[1].found], [false, true]);
    chat.close().await;
}

async fn turns_leave_nothing(a0: &Instance) {
    assert_eq!(a0.monitor().leftover().await.unwrap(), None);
    let changes = a0.changes().await.unwrap();
    assert_eq!((changes.processes, changes.listeners), (vec![], vec![]));
    let in_usr = changes.files.iter().filter(|file| file.path.starts_with("/a0/usr/"));
    assert_eq!(in_usr.map(|file| &file.path).collect::<Vec<_>>(), [""; 0]);
}

async fn faults_of_a_tool_show(a0: &Instance) {
    let chat = Chat::asking(a0, "Go").await;
    assert_eq!(chat.call("lame", json!({})).await, Asking);
    assert!(!a0.agent().read(&chat.id).await.unwrap().tool_results[0].found);
    assert_eq!(chat.call("act", json!({ "do": "complain" })).await, Asking);
    let place = r#"File "/a0/usr/plugins/actor/tools/act.py", line 10, in execute"#;
    assert_eq!(
        chat.call("act", json!({ "do": "raise" })).await,
        Failed(format!("KeyError: 'shelf'\n  {place}\n    raise KeyError('shelf')"))
    );
    let said = chat.close().await;
    assert!(said[4].starts_with("A0: ") && said[4].contains("Give a text"), "{said:?}");

    for (what, error) in [("forget", "AttributeError: 'NoneType'"), ("exit", "SystemExit")] {
        let chat = Chat::asking(a0, "Go").await;
        let state = chat.call("act", json!({ "do": what })).await;
        assert!(matches!(&state, Failed(text) if text.starts_with(error)), "{state}");
        chat.close().await;
    }
}

async fn faults_of_an_extension_show(a0: &Instance) {
    let play = async |fault: &str| {
        a0.container().write_file("/tmp/fault", fault.as_bytes()).await.unwrap();
        let chat = Chat::open(a0).await;
        chat.agent.say(&chat.id, "Go", PATIENT).await.unwrap();
        let state = chat.agent.finish(&chat.id, PATIENT).await.unwrap().unwrap();
        chat.close().await;
        state
    };
    for point in ["user_message_ui", "system_prompt", "monologue_end"] {
        let (state, error) = (play(point).await, format!("NameError: {point}"));
        assert!(matches!(&state, Failed(text) if text.contains(&error)), "{state}");
    }
    assert_eq!(play("response_stream").await, Answered("Done.".into()), "A0 swallows it");
    assert_eq!(play("endless").await, Endless);

    a0.container().write_file("/tmp/fault", b"agent_init").await.unwrap();
    assert!(a0.agent().open("unborn").await.unwrap().unwrap_err().message.contains("NameError"));
    a0.agent().close("unborn").await.unwrap();
    sh(a0, "rm /tmp/fault").await;
    assert!(!post(a0, "/api/poll", json!({})).await.text().contains("unborn"));
}

async fn a_stuck_turn_does_not_hold_the_next(a0: &Instance) {
    for what in ["await", "spin", "sleep"] {
        let chat = Chat::asking(a0, "Go").await;
        let state =
            chat.agent.respond(&chat.id, &call("act", json!({ "do": what })), BRIEFLY).await;
        assert!(matches!(state.unwrap().unwrap(), Busy(_)));
        sh(a0, &format!("until [ -e /tmp/stuck-{what} ]; do sleep 0.05; done")).await;
        assert_eq!(
            chat.close().await.last().unwrap(),
            "A0: a0kit stopped the turn. A0 was busy with: A0: Using tool 'act'"
        );
    }
    let chat = Chat::asking(a0, "Still there?").await;
    assert_eq!(chat.respond(Reply::Answer("Yes".into())).await, Answered("Yes".into()));
}

struct Chat<'a> {
    agent: Agent<'a>,
    id: String,
}

impl<'a> Chat<'a> {
    async fn open(a0: &'a Instance) -> Self {
        let chat = Self { agent: a0.agent(), id: Agent::new_id().unwrap() };
        chat.agent.open(&chat.id).await.unwrap().unwrap();
        chat
    }

    async fn asking(a0: &'a Instance, text: &str) -> Self {
        let chat = Self::open(a0).await;
        assert_eq!(chat.agent.say(&chat.id, text, PATIENT).await.unwrap(), Asking);
        chat
    }

    async fn respond(&self, reply: Reply) -> TurnState {
        self.agent.respond(&self.id, &reply, PATIENT).await.unwrap().unwrap()
    }

    async fn call(&self, tool: &str, arguments: Value) -> TurnState {
        self.respond(call(tool, arguments)).await
    }

    async fn results(&self) -> Vec<String> {
        let results = self.agent.read(&self.id).await.unwrap().tool_results;
        results.into_iter().map(|result| result.text).collect()
    }

    /// The transcript, a line for each entry.
    async fn close(self) -> Vec<String> {
        let entries = self.agent.close(&self.id).await.unwrap().into_iter();
        let tool = |name: Option<String>| name.map(|it| format!(" {it}")).unwrap_or_default();
        entries.map(|it| format!("{:?}{}: {}", it.speaker, tool(it.tool), it.text)).collect()
    }
}

fn call(tool: &str, arguments: Value) -> Reply {
    Reply::Call { name: tool.into(), arguments: serde_json::from_value(arguments).unwrap() }
}
