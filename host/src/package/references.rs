//! Finds paths in the plugin's code that exist in the repository and not in the package.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use regex::{Captures, Regex};

use crate::error::{Context, Result};
use crate::place::{Place, Source};
use crate::repo::{Entry, Kind, Repo};

/// A larger file is generated.
const FILE_BYTES: u64 = 512 << 10;
/// How many paths of one file are looked up.
const PATHS_PER_FILE: usize = 1_000;

/// Doc strings, comments and URLs.
const PROSE: &str =
    r#"(?ms)""".*?"""|<!--.*?-->|(?:^|[ \t])(?:/\*.*?\*/|(?:#|//)[^\n]*)|://[^ \n"']*"#;
/// `a/b`, `"a" / "b"`, `"a", "b"` and `a import b`.
const PATH: &str = r#"[[:word:].@\-[^[:ascii:]]]+(?:(?:/|["'][ \n]*[/,][ \n]*["']| import )[[:word:].@\-[^[:ascii:]]]+)*"#;
/// How code asks for its own folder.
const OWN_FOLDER: &[&str] = &["__file__", "__dirname", "plugin_dir", "plugin_root", "plugin_path"];

pub(super) struct Reference {
    /// In the repository.
    pub path: String,
    pub is_ignored: bool,
    /// Its first mention.
    pub place: Place,
}

pub(super) fn find(repo: &Repo, packed: &[(String, Entry)]) -> Result<Vec<Reference>> {
    let left_out = repo.entries().iter().filter(|entry| !entry.ships);
    let left_out = left_out.filter_map(|entry| {
        let name = repo.inside_plugin(&entry.path)?;
        Some(repo.packing.left_out_part(name).unwrap_or(name))
    });
    let ignored = repo.ignored.iter().filter_map(|path| repo.inside_plugin(path));
    let names = left_out.chain(ignored).filter_map(|path| path.rsplit('/').next());
    let names: HashSet<_> = names.flat_map(|name| [name, name.trim_end_matches(".py")]).collect();
    if names.is_empty() || repo.dir().is_err() {
        return Ok(Vec::new());
    }
    let regex = |pattern| Regex::new(pattern).or_no_verdict(|| "a0kit has a wrong pattern");
    let search = Search { repo, packed, names, prose: regex(PROSE)?, path: regex(PATH)? };
    let (code, mut found) = (repo.packing.code(), BTreeMap::new());
    for (name, entry) in
        packed.iter().filter(|(name, it)| it.kind == Kind::File && code.covers(name))
    {
        let bytes = repo.read_entry(entry, FILE_BYTES).ok();
        let Some(text) = bytes.and_then(|bytes| a0kit_text::decode(bytes).ok()) else { continue };
        for reference in search.in_file(name, entry, &text) {
            found.entry(reference.path.clone()).or_insert(reference);
        }
    }
    Ok(found.into_values().collect())
}

struct Search<'a> {
    repo: &'a Repo,
    /// Sorted by name.
    packed: &'a [(String, Entry)],
    /// A path that leads to something left out has one of these names in it.
    names: HashSet<&'a str>,
    prose: Regex,
    path: Regex,
}

/// A path as the code spells it.
struct Mention<'a> {
    names: Vec<&'a str>,
    is_import: bool,
    /// Whether the code around it says that it starts in the plugin.
    is_anchored: bool,
}

impl Search<'_> {
    fn in_file(&self, name: &str, entry: &Entry, text: &str) -> Vec<Reference> {
        // Most files have none of the names, and looking for a few is quicker than the patterns.
        if self.names.len() < 100 && !self.names.iter().any(|name| text.contains(name)) {
            return Vec::new();
        }
        let code = self.prose.replace_all(text, |prose: &Captures| {
            prose[0].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }).collect::<String>()
        });
        let is_candidate = |path: &str| {
            names(path).any(|it| {
                self.names.contains(it) || it.split('.').any(|it| self.names.contains(it))
            })
        };
        let paths = self.path.find_iter(&code).filter(|path| is_candidate(path.as_str()));
        let paths: Vec<_> = paths.take(PATHS_PER_FILE).collect();
        if paths.is_empty() {
            return Vec::new();
        }
        let (anchors, source) = (anchors(&code), Source::new(&entry.path, text.to_owned()));
        let folder = Path::new(name).parent().unwrap_or(Path::new(""));
        let references = paths.into_iter().filter_map(|path| {
            let before = code[..path.start()].rsplit('\n').next().unwrap_or_default();
            let mention = Mention::new(path.as_str(), before, &anchors)?;
            let (name, is_ignored) = self.left_out(&mention, folder)?;
            // The line may hold a secret that no rule has found.
            let place = Place { excerpt: None, ..source.span(path.range()) };
            Some(Reference { path: self.repo.plugin_path(&name)?, is_ignored, place })
        });
        references.collect()
    }

    /// What a mention leads to, unless that is packed, and whether Git ignores it. Its first names
    /// may stand for the plugin's folder, as in `/plugins/demo/` or `$HERE/`.
    fn left_out(&self, mention: &Mention, folder: &Path) -> Option<(String, bool)> {
        let Mention { names, is_import, is_anchored } = mention;
        let starts = (0..names.len()).flat_map(|at| [(at, folder), (at, Path::new(""))]);
        let (skipped, (name, is_file, used)) = starts
            .into_iter()
            .find_map(|(at, base)| Some((at, self.on_disk(base, &names[at..], *is_import)?)))?;
        if self.is_packed(&name) || self.repo.packing.local_state().covers(&name) {
            return None;
        }
        let is_ignored = self.repo.packing.left_out_part(&name).is_none();
        // One name, such as `tests` or `.gitignore`, may well be meant in another folder.
        let is_sure = (*is_anchored && (is_ignored || !name.starts_with('.')))
            || used > 1
            || names[..skipped].iter().rev().nth(1) == Some(&"plugins")
            || (is_ignored && is_file && skipped == 0 && name.contains('.'));
        is_sure.then_some((name, is_ignored))
    }

    /// Follows the names to a file, or to their end. Gives the path in the plugin, whether it is a
    /// file, and how many names led there.
    fn on_disk(
        &self,
        base: &Path,
        names: &[&str],
        is_import: bool,
    ) -> Option<(String, bool, usize)> {
        let (dir, mut path) = (self.repo.dir().ok()?, base.to_owned());
        let metadata = |path: &Path| dir.metadata(self.repo.plugin_path(path.to_str()?)?).ok();
        for (index, &name) in names.iter().enumerate() {
            match name {
                "." => {}
                ".." => path.pop().then_some(())?,
                name => {
                    path.push(name);
                    if is_import && metadata(&path.with_extension("py")).is_some() {
                        path.set_extension("py");
                    }
                    if metadata(&path)?.is_file() {
                        return Some((path.to_str()?.into(), true, index + 1));
                    }
                }
            }
        }
        Some((path.to_str().filter(|it| !it.is_empty())?.into(), false, names.len()))
    }

    /// Whether the file, or any file in the folder, is packed.
    fn is_packed(&self, name: &str) -> bool {
        let first_from = |start: &str| {
            let position = self.packed.partition_point(|(it, _)| it.as_str() < start);
            self.packed.get(position).map_or("", |(it, _)| it.as_str())
        };
        let folder = format!("{name}/");
        first_from(name) == name || first_from(&folder).starts_with(&folder)
    }
}

impl<'a> Mention<'a> {
    const MAX_NAMES: usize = 16;

    /// `before` is the start of its line. None for what is no path, such as a variable.
    fn new(path: &'a str, before: &str, anchors: &BTreeSet<&str>) -> Option<Self> {
        let is_import = matches!(before.trim(), "from" | "import");
        let mut names: Vec<_> = names(path).collect();
        if is_import {
            names.retain(|name| *name != "import");
            names = names.iter().flat_map(|it| it.split('.')).filter(|it| !it.is_empty()).collect();
        }
        let value = before.rsplit('=').next().unwrap_or(before);
        let is_anchored = match is_import {
            true => path.starts_with('.'),
            false => words(value).take(100).any(|word| is_anchor(word, anchors)),
        };
        let is_path = match is_import {
            true => is_anchored || path.starts_with("usr.plugins."),
            false => path.contains('/') || before.ends_with(['"', '\'', '`', '/', '(']),
        };
        let is_call = before.ends_with('(') && !before.ends_with("url(") && !path.contains('/');
        (is_path && !is_call && names.len() <= Self::MAX_NAMES).then_some(Self {
            names,
            is_import,
            is_anchored,
        })
    }
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '"', '\'', ',', ' ', '\n']).filter(|name| !name.is_empty())
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn is_anchor(word: &str, anchors: &BTreeSet<&str>) -> bool {
    anchors.contains(word) || OWN_FOLDER.iter().any(|it| word.to_lowercase().contains(it))
}

/// The variables that hold a folder of the plugin, such as `ROOT` in `ROOT = Path(__file__).parent`.
fn anchors(code: &str) -> BTreeSet<&str> {
    let mut anchors = BTreeSet::new();
    for (target, value) in code.lines().filter_map(|line| line.split_once('=')) {
        if words(value).any(|word| is_anchor(word, &anchors)) {
            anchors.extend(words(target.split(':').next().unwrap_or(target)).last());
        }
    }
    anchors
}
