//! The distributions that the plugin asks for, and the code that installs them.

use std::collections::BTreeSet;

use a0kit_sdk::{Finding, Outcome, Repo};
use python::Module;
use python::distributions::{self, Provided};
use syntax::paths;
use syntax::requirements::{self, Listed};

use super::{File, commands};

/// A longer string is prose or data.
const MAX_REQUIREMENT_BYTES: usize = 200;

#[derive(Default)]
pub struct Dependencies {
    /// What `requirements.txt` asks for.
    pub required: Vec<Listed>,
    /// The requirements files that an installer could not read.
    pub unreadable: Vec<Finding>,
    /// Whether one of those could not be read here either.
    pub is_incomplete: bool,
    /// The paths, in the plugin, of the Python and shell files that run `pip install`.
    pub installers: Vec<String>,
    /// What any requirements file asks for.
    listed: BTreeSet<String>,
    /// Every word of an installer that could name a distribution.
    mentioned: BTreeSet<String>,
    provided: Provided,
}

impl Dependencies {
    pub(super) fn read(repo: &Repo, files: &[File]) -> Outcome<Self> {
        let mut all = Self::default();
        for (inner, entry) in repo.shipped()? {
            if inner.ends_with(".txt") && inner.contains("requirements") {
                let file = requirements::load(repo, &entry.path);
                all.listed.extend(file.listed.iter().map(|it| it.requirement.name.clone()));
                if inner == "requirements.txt" {
                    (all.required, all.unreadable) = (file.listed, file.unreadable);
                    all.is_incomplete = file.is_incomplete;
                }
            } else if inner.ends_with(".sh") {
                all.read_shell(inner, &repo.text_lossy(&entry.path)?);
            }
        }
        for (file, module) in files.iter().filter_map(|file| Some((file, file.module()?))) {
            all.read_python(&file.inner, module);
        }
        all.provided = Provided::by(all.listed.union(&all.mentioned).map(String::as_str));
        Ok(all)
    }

    fn read_shell(&mut self, path: &str, script: &str) {
        for line in script.replace("\\\n", " ").lines() {
            let words: Vec<_> =
                line.split_whitespace().map(|it| it.trim_matches(['"', '\''])).collect();
            if installs(&words) {
                self.installers.push(path.to_owned());
                self.mention(words);
            }
        }
    }

    /// Commands are put together in too many ways to follow, so all of an installer's strings count.
    fn read_python(&mut self, path: &str, module: &Module) {
        let strings = || module.strings.iter().map(|(text, _)| *text);
        self.mention(strings().filter(|text| text.contains('=') && !text.contains(' ')));
        let commands: Vec<_> = commands::spawns(module).flat_map(|(_, words)| words).collect();
        let words: Vec<_> = strings().chain(commands.iter().map(String::as_str)).collect();
        if installs(&words) {
            self.installers.push(path.to_owned());
            self.mention(words);
        }
    }

    fn mention<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        let words = words.into_iter().filter(|word| word.len() <= MAX_REQUIREMENT_BYTES);
        self.mentioned.extend(words.filter_map(requirements::parse).map(|it| it.name));
    }

    /// Whether a distribution that is asked for in any way may hold the module.
    pub fn provides(&self, module: &str) -> bool {
        self.provided.may_hold(module)
    }

    /// Whether a distribution that is asked for is known to hold it.
    pub fn lists(&self, module: &str) -> bool {
        let name = distributions::providing(module);
        self.listed.contains(name) || name != module && self.mentioned.contains(name)
    }
}

fn installs(words: &[&str]) -> bool {
    let is_pip = |word: &&str| {
        let program = paths::file_name(word).trim_start_matches(['$', '{']).trim_end_matches('}');
        ["pip", "pip3", "uv"].iter().any(|it| program.eq_ignore_ascii_case(it))
    };
    words.contains(&"install") && words.iter().any(is_pip)
}
