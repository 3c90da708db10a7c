//! A new plugin with one of each usual part, all about a greeting.

use std::path::Path;
use std::{fs, io};

use super::template::embedded;
use super::{follows_standard, thumbnail};
use crate::error::{Context, Error, Help, Result};
use crate::rule::Profile;
use crate::util::files;

macro_rules! plugin_files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../templates/plugin/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = plugin_files![
    "LICENSE",
    "README.md",
    "api/greeting.py",
    "default_config.yaml",
    "extensions/python/system_prompt/_50_my_plugin.py",
    "extensions/webui/sidebar-end/greeting.html",
    "helpers/greetings.py",
    "plugin.yaml",
    "prompts/agent.system.tool.greet.md",
    "scripts/doctor.py",
    "tests/e2e/features/10-greeting.feature",
    "tools/greet.py",
    "webui/config.html",
    "webui/greeting-store.js",
];

/// What the standard asks for on top.
const STANDARD_FILES: &[(&str, &str)] = plugin_files![
    "docs/spec/behaviour-spec.md",
    "docs/spec/e2e-steps-spec.md",
    "docs/spec/e2e.feature.md",
    "docs/spec/implementation-plan.md",
];

const MEDIA: &str = "![The plugin's card](docs/media/installed.png)\n\n\
                     ![The greeting](docs/media/behaviour.gif)";
const NO_MEDIA: &str = "`a0kit media` captures pictures for this section in `docs/media/`.";

/// What Python and A0 write into the folder of an installed plugin.
const IGNORED: &str = "__pycache__/\n/config.json\n/.toggle-*\n";

/// Python's keywords in lower case. None of them can stand in an `import`.
const KEYWORDS: &str = "and as assert async await break class continue def del elif else except \
                        finally for from global if import in is lambda nonlocal not or pass raise \
                        return try while with yield";

/// The longest title that the community index takes.
const LONGEST_NAME: usize = 50;

/// Writes the plugin into `dir`, and returns its name. The default name is the folder's.
pub(crate) fn write(dir: &Path, name: Option<String>, profile: Profile) -> Result<String> {
    require_empty(dir)?;
    let name = name.unwrap_or_else(|| name_of(dir));
    let is_word = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    // Python imports the plugin's code by this name.
    if !is_word || !name.starts_with(|c: char| c.is_ascii_lowercase()) || name.len() > LONGEST_NAME
    {
        return Err(Error::usage(format!("`{name}` cannot be a plugin's name")).help(format!(
            "give `--name` up to {LONGEST_NAME} of a-z, 0-9 and `_`, with a letter first"
        )));
    }
    if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        return Err(Error::usage(format!("`{name}` is a keyword, so Python cannot import it"))
            .help("give the plugin another name with `--name`"));
    }
    let is_standard = follows_standard(profile);
    let (standard, media) = if is_standard { (STANDARD_FILES, MEDIA) } else { (&[][..], NO_MEDIA) };
    // The name's placeholder is a word, so that the templates are valid Python.
    let values = [("my_plugin", &*name), ("{{title}}", &title_of(&name)), ("{{media}}", media)];
    let fill =
        |text: &str| values.iter().fold(text.to_owned(), |text, (key, it)| text.replace(key, it));
    for (path, text) in FILES.iter().chain(standard) {
        let text = if is_standard { fill(text) } else { without_citations(&fill(text)) };
        files::write(&dir.join(fill(path)), text)?;
    }
    files::write(&dir.join("webui/thumbnail.png"), thumbnail::draw(&name)?)?;
    files::write(&dir.join(".gitignore"), IGNORED)?;
    let settings = format!("{}profile: {profile}\na0_compat: upstream\n", embedded!("a0kit.yml"));
    files::write(&dir.join("a0kit.yml"), settings)?;
    Ok(name)
}

/// Only the standard has a specification for a scenario's title to cite.
fn without_citations(text: &str) -> String {
    let lines = text.lines().map(|line| line.split_once("  # BEH-").map_or(line, |it| it.0));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// A fresh clone counts as empty.
fn require_empty(dir: &Path) -> Result<()> {
    const NEXT_STEP: &str = "name a new folder; for a plugin that exists, run `a0kit init`";
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => {
            entries.or_usage(|| format!("cannot use `{}`", dir.display())).help(NEXT_STEP)?
        }
    };
    match entries.flatten().any(|entry| entry.file_name() != ".git") {
        true => Err(Error::usage(format!("`{}` is not empty", dir.display())).help(NEXT_STEP)),
        false => Ok(()),
    }
}

fn name_of(dir: &Path) -> String {
    let dir = dir.canonicalize().unwrap_or_else(|_| dir.into());
    let folder = dir.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = folder.replace(['-', ' ', '.'], "_");
    name.strip_prefix("agent_zero_plugin_").unwrap_or(&name).to_owned()
}

fn title_of(name: &str) -> String {
    let words = name.split('_').filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect::<Vec<_>>().join(" ")
}
