//! Rules about a plugin in a running Agent Zero: it installs, loads, and leaves nothing behind.

mod excerpt;
mod hook;
mod install;
mod residue;
mod script;
mod uninstall;

const RULES: &[a0kit_sdk::Rule] = &[
    install::refused::RULE,
    install::files::RULE,
    install::config::RULE,
    install::env::RULE,
    install::loads::RULE,
    install::doctor::RULE,
    hook::verify_installed::RULE,
    install::dependencies::RULE,
    uninstall::refused::RULE,
    residue::listing::RULE,
    residue::files::RULE,
    residue::packages::RULE,
    residue::settings::RULE,
    residue::processes::RULE,
    residue::threads::RULE,
    residue::patches::RULE,
    residue::kept::RULE,
    hook::verify_uninstalled::RULE,
];

a0kit_sdk::export_policy!(RULES);

#[test]
fn every_rule_has_its_manual() {
    a0kit_sdk::testing::assert_catalogue(RULES);
}
