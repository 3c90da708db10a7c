//! Which of the plugin's prompt files A0 reads by itself.

use a0_files::loaded::in_profile;
use a0kit_sdk::Repo;
use syntax::paths;

use crate::releases;

/// How the target A0 finds prompts.
pub struct Prompts<'r> {
    repo: &'r Repo,
    /// The file names, each with one `*`, that it builds the model's list of tools from.
    tool_patterns: Vec<String>,
}

impl<'r> Prompts<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self { repo, tool_patterns: releases::names_on_target(repo.a0(), "tool-prompt", "") }
    }

    /// The file name that would describe a tool. None when the target's way is not known.
    pub fn name_for(&self, tool: &str) -> Option<String> {
        Some(self.tool_patterns.first()?.replace('*', tool))
    }

    /// Whether a path in the plugin describes a tool, or replaces one of A0's prompts.
    pub fn is_read(&self, inner: &str) -> bool {
        let name = paths::file_name(inner);
        let mut patterns = self.tool_patterns.iter().filter_map(|pattern| pattern.split_once('*'));
        paths::parent(in_profile(inner).unwrap_or(inner)) == "prompts"
            && (patterns.any(|(start, end)| name.starts_with(start) && name.ends_with(end))
                || self.repo.a0().lookup("prompt", name).iter().any(|fact| fact.on_target))
    }
}
