//! Rules about the repository around a plugin's code: its manifest, its documents and its tooling.

mod config;
mod conformance;
mod git_install;
mod hub;
mod layout;
mod levels;
mod license;
mod manifest;
mod markdown;
mod readme;
#[cfg(test)]
mod testing;
mod text;
mod thumbnail;

use a0kit_sdk::Rule;

const RULES: &[Rule] = &[
    manifest::missing::RULE,
    manifest::invalid::RULE,
    manifest::name::RULE,
    manifest::incomplete::RULE,
    manifest::always_enabled::RULE,
    manifest::settings_section::RULE,
    manifest::meta_drift::RULE,
    manifest::a0_version::RULE,
    config::invalid::RULE,
    config::empty_defaults::RULE,
    layout::runtime_state::RULE,
    layout::secret::RULE,
    git_install::switched_off::RULE,
    git_install::missing_file::RULE,
    thumbnail::missing::RULE,
    thumbnail::placeholder::RULE,
    license::missing::RULE,
    license::mismatch::RULE,
    hub::root_manifest::RULE,
    hub::index_entry::RULE,
    readme::missing::RULE,
    readme::broken_link::RULE,
    readme::skeleton::RULE,
    readme::description::RULE,
    readme::media::RULE,
    readme::config_keys::RULE,
    readme::dependencies::RULE,
    readme::compatibility::RULE,
    readme::badges::RULE,
    conformance::stray_file::RULE,
    conformance::make_targets::RULE,
    conformance::developing::RULE,
    conformance::claude_block::RULE,
    conformance::doctor::RULE,
    conformance::caller_drift::RULE,
    conformance::unpinned_caller::RULE,
];

a0kit_sdk::export_policy!(RULES);
