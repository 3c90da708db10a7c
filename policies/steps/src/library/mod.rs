//! Steps in the words of a user, so that a simple plugin needs no step code.
//!
//! Those that set the scene work without the plugin too. If they failed, every scenario that uses
//! them would pass the red-proof, however little it asserts.

mod listing;
mod navigation;
mod page;
mod plugin;

use a0kit_sdk::live::Result;
use a0kit_sdk::live::browser::{self, button, field, role, text};
use a0kit_sdk::live::steps::{Definition, Step};

const fn step(
    pattern: &'static str,
    summary: &'static str,
    run: fn(&Step) -> Result,
) -> Definition {
    Definition::new(pattern, run).summary(summary)
}

pub const STEPS: &[Definition] = &[
    step("I am in a chat", "Opens a new chat", |_| navigation::new_chat()),
    step("I start a new chat", "Opens a new chat", |_| navigation::new_chat()),
    step("I open the web UI", "Loads it anew", |_| browser::visit("/")),
    step("I reload the page", "Loads the present path anew", |_| navigation::reload()),
    step("I open the page {string}", "Loads a path of A0", |it| browser::visit(it.argument(0)?)),
    step("I open the plugin list", "Opens the Plugins dialog", |_| navigation::plugin_list()),
    step("I open the plugin's settings", "From its card in that dialog", |_| {
        navigation::plugin_settings()
    }),
    step("I take a tour of the web UI", "Opens a chat, then the plugin list", |_| {
        navigation::tour()
    }),
    step("I press the {string} button", "By its text, label or tooltip", |it| {
        button(it.argument(0)?).click()
    }),
    step("I press the {word} key", "Such as Escape or Control+K", |it| {
        browser::press(it.argument(0)?)
    }),
    step("I follow the {string} link", "Clicks it", |it| role("link", it.argument(0)?).click()),
    step("I open the {string} tab", "Clicks it", |it| role("tab", it.argument(0)?).click()),
    step("I click on {string}", "Clicks a text", |it| text(it.argument(0)?).click()),
    step("I hover over {string}", "Moves the mouse to a text", |it| text(it.argument(0)?).hover()),
    step("I type {string} into {string}", "A field, by its label or placeholder", page::fill),
    step("I choose {string} for {string}", "An option of a drop-down list", page::fill),
    step("I fill in:", "A table of labels and values", page::fill_table),
    step("I tick {string}", "A checkbox or a switch", |it| page::tick(it, true)),
    step("I untick {string}", "A checkbox or a switch", |it| page::tick(it, false)),
    step("I see {string}", "Visible text, in any letter case", |it| {
        text(it.argument(0)?).expect_visible()
    }),
    step("I see:", "Each line of a doc string, or each cell of a table", page::see_all),
    step("I do not see {string}", "Waits until it is gone", |it| {
        text(it.argument(0)?).expect_hidden()
    }),
    step("I see a/an/the {string} button", "It is visible", |it| {
        button(it.argument(0)?).expect_visible()
    }),
    step("I do not see a/an/the {string} button", "Waits until it is gone", |it| {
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
];
