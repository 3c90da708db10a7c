//! The bundled Gherkin steps, and the rules that judge the scenarios.

mod behaviour;
mod library;

use a0kit_sdk::Rule;

const RULES: &[Rule] = &[
    behaviour::undefined_step::RULE,
    behaviour::scenario::RULE,
    behaviour::fake_green::RULE,
    behaviour::weak_then::RULE,
];

a0kit_sdk::export_policy!(RULES);
a0kit_sdk::export_steps!(library::STEPS);

#[cfg(test)]
mod tests {
    #[test]
    fn every_rule_has_a_manual() {
        a0kit_sdk::testing::assert_catalogue(super::RULES);
    }
}
