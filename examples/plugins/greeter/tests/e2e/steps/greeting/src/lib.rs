use a0kit_sdk::live::steps::{Definition, Step};
use a0kit_sdk::live::{self, browser};

/// The word depends on the case, so no ready-made step can say it.
fn is_greeted(step: &Step) -> live::Result {
    let config = live::case_config();
    let greeting = config["greeting"].as_str().unwrap_or("Hello");
    browser::css("#greeter-text").expect_text(&format!("{greeting}, {}!", step.argument(0)?))
}

a0kit_sdk::export_steps!(&[Definition::new("I am greeted as {string}", is_greeted)]);
