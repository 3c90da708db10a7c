//! Rules about a plugin in a running Agent Zero: it installs, loads, lasts, and leaves nothing
//! behind.

mod earlier_hooks;
mod excerpt;
mod execute;
mod git_install;
mod hook;
mod install;
mod missing_keys;
mod partial_config;
mod recreate;
mod repeated_use;
mod residue;
mod saved_config;
mod script;
mod uninstall;
mod update;
mod user_data;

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
    execute::failed::RULE,
    execute::hook::RULE,
    git_install::refused::RULE,
    git_install::edited_file::RULE,
    git_install::hook::RULE,
    git_install::use_again::RULE,
    update::refused::RULE,
    update::lost_config::RULE,
    update::lost_data::RULE,
    update::hook::RULE,
    update::use_again::RULE,
    partial_config::hook::RULE,
    partial_config::use_again::RULE,
    recreate::hook::RULE,
    recreate::use_again::RULE,
    user_data::damaged::RULE,
];

a0kit_sdk::export_policy!(RULES);

#[test]
fn every_rule_has_its_manual() {
    a0kit_sdk::testing::assert_catalogue(RULES);
}
