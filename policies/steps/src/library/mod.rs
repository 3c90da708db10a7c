//! Steps in the words of a user, so that a simple plugin needs no step code.
//!
//! Those that set the scene never fail without the plugin. If they did, every scenario that uses
//! them would pass the red-proof, however little it asserts.

mod agent;
mod listing;
mod navigation;
mod page;
mod plugin;
mod scene;

use a0kit_sdk::live::Result;
use a0kit_sdk::live::browser::{self, button, field, role, text};
use a0kit_sdk::live::steps::{Definition, Step};

use self::agent::Subject::{Prompt, Reply, ToolResult};
use self::scene::{act, go};

const fn step(
    pattern: &'static str,
    summary: &'static str,
    run: fn(&Step) -> Result,
) -> Definition {
    Definition::new(pattern, run).summary(summary)
}

pub const STEPS: &[Definition] = &[
    step("I am in a chat", "Opens a new chat", |_| go(navigation::new_chat())),
    step("I start a new chat", "Opens a new chat", |_| go(navigation::new_chat())),
    step("I open the web UI", "Loads it anew", |_| go(browser::visit("/"))),
    step("I reload the page", "Loads the present path anew", |_| go(navigation::reload())),
    step("I open the page {string}", "Loads a path of A0", |it| {
        go(browser::visit(it.argument(0)?))
    }),
    step("I open the plugin list", "Opens the Plugins dialog", |_| go(navigation::plugin_list())),
    step("I open the plugin's settings", "From its card in that dialog", |_| {
        go(navigation::plugin_settings())
    }),
    step("I take a tour of the web UI", "Opens a chat, then the plugin list", |_| {
        go(navigation::tour())
    }),
    step("I press the {string} button", "By its text, label or tooltip", |it| {
        act(it, button(it.argument(0)?).click())
    }),
    step("I press the {word} key", "Such as Escape or Control+K", |it| {
        browser::press(it.argument(0)?)
    }),
    step("I follow the {string} link", "Clicks it", |it| {
        act(it, role("link", it.argument(0)?).click())
    }),
    step("I open the {string} tab", "Clicks it", |it| {
        act(it, role("tab", it.argument(0)?).click())
    }),
    step("I click on {string}", "Clicks a text", |it| act(it, text(it.argument(0)?).click())),
    step("I hover over {string}", "Moves the mouse to a text", |it| {
        act(it, text(it.argument(0)?).hover())
    }),
    step("I type {string} into {string}", "A field, by its label or placeholder", |it| {
        act(it, page::fill(it))
    }),
    step("I choose {string} for {string}", "An option of a drop-down list", |it| {
        act(it, page::fill(it))
    }),
    step("I fill in:", "A table of labels and values", |it| act(it, page::fill_table(it))),
    step("I tick {string}", "A checkbox or a switch", |it| act(it, page::tick(it, true))),
    step("I untick {string}", "A checkbox or a switch", |it| act(it, page::tick(it, false))),
    step("I see {string}", "Visible text, in any letter case", |it| {
        text(it.argument(0)?).expect_visible()
    }),
    step("I see:", "Each line of a doc string, or each cell of a table", page::see_all),
    step("I do not see {string}", "Once the page has settled", |it| {
        text(it.argument(0)?).expect_hidden()
    }),
    step("I see a/an/the {string} button", "It is visible", |it| {
        button(it.argument(0)?).expect_visible()
    }),
    step("I do not see a/an/the {string} button", "Once the page has settled", |it| {
        button(it.argument(0)?).expect_hidden()
    }),
    step("the {string} button is enabled", "It can be pressed", |it| {
        button(it.argument(0)?).expect_enabled(true)
    }),
    step("the {string} button is disabled", "It cannot", |it| {
        button(it.argument(0)?).expect_enabled(false)
    }),
    step("the {string} field holds {string}", "Exactly that", |it| {
        field(it.argument(0)?).expect_value(it.argument(1)?)
    }),
    step(
        "the plugin is listed( as installed)",
        "Its card is in the plugin list",
        plugin::is_listed,
    ),
    step("the plugin is enabled", "Asserted after Then; otherwise made so", |it| {
        plugin::is(it, true)
    }),
    step("the plugin is disabled", "Asserted after Then; otherwise made so", |it| {
        plugin::is(it, false)
    }),
    step("I enable the plugin", "And reloads the page", |_| plugin::switch(true)),
    step("I disable the plugin", "And reloads the page", |_| plugin::switch(false)),
    step(
        "the plugin's setting {string} is {}",
        "A dotted key and JSON; asserted after Then, otherwise made so",
        plugin::setting,
    ),
    step("I say {string}", "Sends the agent a message", agent::say),
    step("I say:", "Sends it a doc string", agent::say),
    step("the user says {string}", "Sends the agent a message", agent::say),
    step("the user says:", "Sends it a doc string", agent::say),
    step(
        "the model calls {string}( with:)",
        "A tool, with a table or JSON under the step",
        agent::call,
    ),
    step("the model calls {string} with {}", r#"Such as text="milk", count=2"#, agent::call),
    step(
        "the model tries to call {string}( with:)",
        "The same, but a refusal is the result",
        agent::try_to_call,
    ),
    step(
        "the model tries to call {string} with {}",
        "The same, but a refusal is the result",
        agent::try_to_call,
    ),
    step("the model answers {string}", "Its final answer", agent::answer),
    step("the model answers:", "With a doc string", agent::answer),
    step(
        "the page sends the messages",
        "The model's steps then wait for those",
        agent::script_page,
    ),
    step("the tool('s) result contains {string}", "Of the latest call", |it| {
        agent::contains(it, ToolResult)
    }),
    step(
        "the tool('s) result contains:",
        "Each line of a doc string, or each cell of a table",
        |it| agent::contains(it, ToolResult),
    ),
    step("the tool('s) result does not contain {string}", "In exactly this letter case", |it| {
        agent::lacks(it, ToolResult)
    }),
    step("the tool('s) result does not contain:", "None of those lines or cells", |it| {
        agent::lacks(it, ToolResult)
    }),
    step("the reply contains {string}", "As the user gets it; ends the turn", |it| {
        agent::contains(it, Reply)
    }),
    step("the reply contains:", "Each line of a doc string, or each cell of a table", |it| {
        agent::contains(it, Reply)
    }),
    step("the reply does not contain {string}", "In exactly this letter case", |it| {
        agent::lacks(it, Reply)
    }),
    step("the reply does not contain:", "None of those lines or cells", |it| {
        agent::lacks(it, Reply)
    }),
    step("the prompt contains {string}", "All that the model last got", |it| {
        agent::contains(it, Prompt)
    }),
    step("the prompt contains:", "Each line of a doc string, or each cell of a table", |it| {
        agent::contains(it, Prompt)
    }),
    step("the prompt does not contain {string}", "In exactly this letter case", |it| {
        agent::lacks(it, Prompt)
    }),
    step("the prompt does not contain:", "None of those lines or cells", |it| {
        agent::lacks(it, Prompt)
    }),
];
