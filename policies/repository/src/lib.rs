//! Rules about the repository around a plugin's code: its manifest, its papers and its tooling.

mod config;
mod manifest;
mod markdown;
mod readme;
#[cfg(test)]
mod testing;
mod text;

const RULES: &[a0kit_sdk::Rule] = &[
    manifest::missing::RULE,
    manifest::invalid::RULE,
    manifest::name::RULE,
    manifest::incomplete::RULE,
    manifest::always_enabled::RULE,
    manifest::settings_section::RULE,
    manifest::meta_drift::RULE,
    config::invalid::RULE,
    config::empty_defaults::RULE,
    readme::missing::RULE,
    readme::broken_link::RULE,
    readme::skeleton::RULE,
    readme::description::RULE,
    readme::media::RULE,
    readme::config_keys::RULE,
    readme::dependencies::RULE,
    readme::compatibility::RULE,
    readme::badges::RULE,
];

a0kit_sdk::export_policy!(RULES);
