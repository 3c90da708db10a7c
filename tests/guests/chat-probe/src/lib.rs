//! A third party's rule and step, which chat with the agent through the Rust SDK.

use a0kit_sdk::live::agent::Chat;
use a0kit_sdk::live::steps::{Definition, Step};
use a0kit_sdk::live::{self, USES_AGENT, browser, expect_contains, expect_eq, json};
use a0kit_sdk::{Rule, Stage};

a0kit_sdk::export_policy!(&[Rule {
    id: "acme/chat",
    summary: "The tool `echo` does not echo",
    stage: Stage::VerifyInstalled,
    attributes: &[USES_AGENT],
    check: |repo| live::conclude(repo, echoes()),
    ..Rule::STATIC
}]);

a0kit_sdk::export_steps!(&[Definition::new("the page's chat is answered with {string}", answers)]);

fn echoes() -> live::Result {
    let chat = Chat::new()?;
    expect_contains("the result", &chat.call("echo", &json!({ "text": "<b>milk" }))?, "milk")?;
    expect_eq("the answer", chat.say("Thanks")?, "Done.")?;
    expect_contains("the prompt", &chat.prompt()?, "Repeats a text.")
}

fn answers(step: &Step) -> live::Result {
    let (chat, text) = (Chat::on_page()?, step.argument(0)?);
    let send = "() => sendJsonData('/message_async', { context: getContext(), text: 'Typed' })";
    browser::evaluate(send, &json!(null))?;
    expect_eq("the answer", chat.answer(text)?, text)
}
