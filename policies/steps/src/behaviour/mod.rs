//! Rules about the plugin's scenarios.

pub mod fake_green;
pub mod scenario;
mod snippet;
mod suggestion;
pub mod undefined_step;
pub mod weak_then;

use a0kit_sdk::Finding;
use a0kit_sdk::live::behaviour::Location;

const PAGES_ON_DEMAND: (&str, &str) = ("pages-on-demand", "true");

const FEATURE: &str = "tests/e2e/features/greeting.feature";
const GREETING: (&str, &str) = ("extensions/webui/sidebar-end/greeting.html", "<p>Hello</p>\n");

/// The near miss of every rule here.
const SOUND: a0kit_sdk::Example = &[
    (FEATURE, "Feature: Greeting\n  Scenario: The user is greeted\n    Then I see \"Hello\"\n"),
    GREETING,
];

fn finding(at: &Location, message: String) -> Finding {
    Finding::new(message).at(&at.path, at.line, at.column)
}
