//! A plugin's own steps, sound and unsound.

use std::cell::Cell;
use std::time::Duration;

use a0kit_sdk::live::browser::{self, button, css, text};
use a0kit_sdk::live::steps::{Definition, Step};
use a0kit_sdk::live::{Failure, Result, expect, expect_eq, json};

thread_local!(static COUNT: Cell<u32> = const { Cell::new(0) });

fn count(step: &Step) -> Result {
    COUNT.set(COUNT.get() + 1);
    expect_eq("the count", COUNT.get(), step.parse::<u32>(0)?)
}

fn read_the_page(_: &Step) -> Result {
    expect_eq("the first", css("#demo li").nth(0).text()?, "one")?;
    expect_eq("its kind", css("#demo li").with_text("TWO").attribute("data-kind")?, "even")?;
    expect_eq("the number", css("#demo").find(css("li")).count()?, 2)?;
    css("#demo li").expect_count(2)?;
    let sum = browser::evaluate("async ([a, b]) => a + b", &json!([1, 2]))?;
    expect_eq("the sum", sum, 3)?;
    browser::screenshot("own")
}

/// Each of these is refused with its own words.
fn misuse_the_page(_: &Step) -> Result {
    browser::set_wait(Duration::from_millis(200));
    let attempts = [
        (css("#demo li").click(), "only once, found 2 visible"),
        (button("Covered").click(), "within reach, found it under <div#cover>"),
        (button("Locked").click(), "to be enabled, found it disabled"),
        (text("Unseen").expect_visible(), "to be visible, found none"),
        (css("li[").hover(), "not a valid selector"),
        (browser::visit("//localhost/"), "not a path on A0"),
        (browser::press("Control+Nope"), "`Nope` is not a key"),
        (browser::screenshot("../out"), "cannot be the name of a file"),
        (browser::evaluate("() => missing", &json!(null)).map(drop), "threw ReferenceError"),
        (browser::wait_for("() => 0", &json!(null), "a number").map(drop), "the script returns 0"),
    ];
    attempts.into_iter().try_for_each(|(result, words)| {
        let holds = matches!(&result, Err(Failure::Failed(why)) if why.contains(words));
        expect(holds, format!("`{words}`, found {result:?}"))
    })
}

/// A0 shows this by itself, later than any fixed margin.
fn wait_for_a0(_: &Step) -> Result {
    let script = "() => { setTimeout(() => document.body.append('Late news'), 5000) }";
    browser::evaluate(script, &json!(null))?;
    text("Late news").expect_visible()
}

a0kit_sdk::export_steps!(&[
    Definition::new("this is count {int}", count),
    Definition::new("the page can be read", read_the_page),
    Definition::new("misuse of the page is refused", misuse_the_page),
    Definition::new("A0 shows something slowly", wait_for_a0),
    Definition::new("the step panics", |_| panic!("out of greetings")),
    Definition::new("a model is needed", |_| Err(Failure::Skipped("there is no model".into()))),
    Definition::new("I wave {word}", |_| Ok(())),
    Definition::new("^I wave (twice|thrice)$", |_| Ok(())),
]);

/// A hook gets a page of its own.
fn verify() -> Result {
    css("#demo b").expect_text("Demo")
}

a0kit_sdk::export_hook!(verify);
