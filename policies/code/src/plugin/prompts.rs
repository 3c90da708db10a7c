//! Which of the plugin's prompt files A0 reads by itself.

use std::collections::BTreeSet;
use std::rc::Rc;

use a0_files::loaded::in_profile;
use a0kit_sdk::{Outcome, Repo};
use python::FxHashMap;
use syntax::paths;

use super::examples::{self, Example};
use crate::releases;

/// How the target A0 finds prompts.
pub struct Prompts<'r> {
    repo: &'r Repo,
    /// The file names, each with one `*`, that it builds the model's list of tools from.
    tool_patterns: Vec<String>,
}

/// A prompt from which A0 builds the model's list of tools.
pub struct Description {
    pub path: String,
    /// The part of its file name that is free, and is usually the tool's name.
    pub subject: String,
    pub text: String,
    pub examples: Vec<Example>,
}

pub struct Descriptions {
    pub all: Vec<Description>,
    /// For each tool, those that are named after it or have an example of it.
    by_tool: FxHashMap<String, BTreeSet<usize>>,
}

impl Description {
    pub fn examples_of<'a>(&'a self, tool: &'a str) -> impl Iterator<Item = &'a Example> {
        self.examples.iter().filter(move |example| example.tool.text == tool)
    }
}

impl Descriptions {
    fn new(all: Vec<Description>) -> Rc<Self> {
        let mut by_tool = FxHashMap::<_, BTreeSet<_>>::default();
        for (at, prompt) in all.iter().enumerate() {
            for tool in prompt.examples.iter().map(|it| &it.tool.text).chain([&prompt.subject]) {
                by_tool.entry(tool.clone()).or_default().insert(at);
            }
        }
        Rc::new(Self { all, by_tool })
    }

    pub fn about(&self, tool: &str) -> impl Iterator<Item = &Description> + use<'_> {
        self.by_tool.get(tool).into_iter().flatten().map(|&at| &self.all[at])
    }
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
        self.subject(inner).is_some()
            || is_prompt(inner)
                && self.repo.a0().lookup("prompt", name).iter().any(|it| it.on_target)
    }

    /// The plugin's prompts that describe tools.
    pub fn descriptions(&self) -> Outcome<Rc<Descriptions>> {
        let files = self.repo.shipped()?.filter_map(|(inner, it)| Some((self.subject(inner)?, it)));
        let read = files.map(|(subject, entry)| {
            let text = self.repo.text_lossy(&entry.path)?;
            let (path, subject) = (entry.path.clone(), subject.to_owned());
            Ok(Description { path, subject, examples: examples::find(&text), text })
        });
        Outcome::clone(&self.repo.memo("", || read.collect::<Outcome<_>>().map(Descriptions::new)))
    }

    fn subject<'a>(&self, inner: &'a str) -> Option<&'a str> {
        let name = Some(paths::file_name(inner)).filter(|_| is_prompt(inner))?;
        let mut patterns = self.tool_patterns.iter().filter_map(|pattern| pattern.split_once('*'));
        patterns.find_map(|(start, end)| name.strip_prefix(start)?.strip_suffix(end))
    }
}

/// Whether a path in the plugin is in a folder in which A0 looks for prompts.
pub fn is_prompt(inner: &str) -> bool {
    paths::parent(in_profile(inner).unwrap_or(inner)) == "prompts"
}
