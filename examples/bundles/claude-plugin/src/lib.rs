//! Rules for Claude Code plugins. Nothing here knows Agent Zero.

mod allowed_tools;
mod front_matter;
mod hook_script;
mod json;
mod manifest;
mod plugin;
mod skills;
mod version;

a0kit_sdk::export_policy!(&[
    manifest::RULE,
    version::RULE,
    hook_script::RULE,
    skills::RULE,
    allowed_tools::RULE
]);
