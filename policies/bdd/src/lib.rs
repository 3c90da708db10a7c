//! Rules about behaviour scenarios: their features, their step code and their documents.

mod bdd;
mod behaviours;
mod features;
mod ignored_lines;
#[cfg(test)]
mod tests;

use a0kit_sdk::Rule;

const RULES: &[Rule] = &[
    bdd::no_features::RULE,
    bdd::syntax::RULE,
    bdd::empty_scenario::RULE,
    bdd::misplaced_file::RULE,
    bdd::impure_step::RULE,
    bdd::untracked_skip::RULE,
    bdd::outcome_tag::RULE,
    bdd::swallowed_failure::RULE,
    bdd::too_many_features::RULE,
    bdd::missing_spec_doc::RULE,
    bdd::untraced_behaviour::RULE,
    bdd::unexercised_behaviour::RULE,
    bdd::unknown_behaviour::RULE,
    bdd::copied_lifecycle::RULE,
    // These are exported here so that the bundle holds the JavaScript parser once.
    webui::rules::webui::syntax::RULE,
    webui::rules::webui::unresolved_import::RULE,
    webui::rules::webui::unknown_endpoint::RULE,
    webui::rules::webui::unknown_store::RULE,
    webui::rules::webui::unknown_member::RULE,
    webui::rules::webui::unknown_name::RULE,
    webui::rules::webui::unknown_setting::RULE,
    webui::rules::webui::missing_await::RULE,
    webui::rules::webui::plain_http::RULE,
    webui::rules::security::unsafe_html::RULE,
];

a0kit_sdk::export_policy!(RULES);
