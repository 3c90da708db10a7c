//! `--url`: the values, chats and settings of somebody's own A0 stay private, and stay.

use a0kit::a0::{Boot, Instance, Request};
use serde_json::json;

use super::secrets::contents;
use super::*;
use crate::support::a0::{boot, sh, stand_in};

const SETTINGS: &str = r#"{"agent_profile": "canary", "mcp_servers": "{\"crm\": \"canary-url\"}"}"#;

const CHANGES_SETTINGS: &str = "from helpers import settings
def install():
    settings.set_settings_delta({'agent_profile': 'other', 'mcp_servers': '{}'})
";

const PRIES: &str = "from a0kit.hook import hook
@hook
def opens_chats(a0):
    a0.http.post('/api/chat_create', {})
    a0.http.post('/api/chat_create', {'new_context': 'of-hook'})
@hook
def removes_a_chat(a0):
    a0.http.post('/api/chat_remove', {'context': 'first'})
@hook
def shows_an_answer(a0):
    assert a0.http.post('/api/settings_get', {}).json()['settings']['workdir_path'] == ''
";

/// Does what A0's own list of chats does, and opens one as existing steps do.
const LISTS_CHATS: &str = "<p id='chats'></p><script>
document.querySelector('#newChat').addEventListener('click', async () => {
  await sendJsonData('/chat_create', { new_context: 'of-page' });
  const { contexts } = await sendJsonData('/poll', {});
  const ids = contexts.map((chat) => chat.id).filter((id) => !id.startsWith('a0kit-'));
  document.querySelector('#chats').textContent = `Chats: ${ids}.`;
});
</script>";

const FEATURE: &str = "Feature: F
  Scenario: Lists
    Given I am in a chat
    Then I see \"Chats: of-page.\"
";

async fn post(a0: &Instance, path: &str, body: Value) -> Value {
    let response = a0.client().request(&Request::post(path, &body)).await.unwrap().unwrap();
    serde_json::from_slice(&response.body).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_shows_and_deletes_nothing_of_the_users_and_leaves_no_chat() {
    let a0 = boot(stand_in(), &Boot::default()).await;
    let sandbox = Sandbox::empty();
    let attached = |args: &str| {
        let mut command =
            sandbox.command(&format!("run -v --no-check --url {} {args}", a0.client().url()));
        let login = a0.client().credentials().unwrap();
        Output::of(command.env("A0_USERNAME", &login.username).env("A0_PASSWORD", &login.password))
    };

    let saved = [
        "/a0/usr/agents/mine/plugins/one/config.json",
        "/a0/usr/agents/mine/plugins/two/.toggle-0",
        "/a0/usr/projects/mine/.a0proj/plugins/three/notes.txt",
    ];
    for path in saved {
        sh(&a0, &format!("mkdir -p $(dirname {path}); echo {{}} > {path}")).await;
    }
    let files = [
        ("hooks.py", CHANGES_SETTINGS),
        ("extensions/webui/sidebar-end/chats.html", LISTS_CHATS),
        ("tests/e2e/hooks/verify-installed.py", PRIES),
        ("tests/e2e/features/a.feature", FEATURE),
    ];
    add_plugin(&sandbox, "demo", &files);
    ["one", "two", "three"].into_iter().for_each(|name| add_plugin(&sandbox, name, &[]));
    attached("one").exits(2).says("has files for `one`").says(saved[0]);
    attached("demo --with two").exits(2).says("has files for `two`").says(saved[1]);
    attached("three").exits(2).says("has files for `three`").says(saved[2]);
    sh(&a0, &format!("cat {}", saved.join(" "))).await;

    sh(&a0, &format!("echo '{SETTINGS}' > /a0/usr/settings.json")).await;
    for id in ["first", "a0kit-second"] {
        post(&a0, "/api/chat_create", json!({ "new_context": id })).await;
    }
    let output =
        attached("demo --format json --only hook,behaviour/scenario,residue/settings").exits(1);
    assert_lines(
        &faults(&output.json()["plugins"][0]),
        &[
            "default: fail hook/verify-installed: *a0kit leaves the user's chats alone*",
            "default: fail hook/verify-installed: *expected '', found *",
            "default: fail residue/settings: the setting `agent_profile` stays *",
            "default: fail residue/settings: the setting `mcp_servers` stays *",
        ],
    );
    let shown = contents(&sandbox.path("demo/artifacts")) + &output.stdout + &output.stderr;
    for value in ["canary", "/a0/usr/workdir"] {
        assert_eq!(shown.lines().find(|line| line.contains(value)), None);
    }
    let chats = post(&a0, "/api/poll", json!({})).await;
    let ids: Vec<_> = list(&chats["contexts"]).iter().map(|chat| text(&chat["id"])).collect();
    assert_eq!(ids, ["first", "a0kit-second"]);
}
