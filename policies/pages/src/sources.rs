//! The plugin's files, for finding the line that something in the browser comes from.

use std::ptr;

use a0kit_sdk::{Outcome, Repo};
use regex_lite::Regex;

const WEB: &[&str] = &[".html", ".js", ".mjs", ".css"];
const OTHERS: &[&str] = &[".py", ".sh", ".yaml", ".yml", ".json"];

pub struct File {
    /// Inside the plugin.
    pub name: String,
    /// In the repository.
    pub path: String,
    pub text: String,
}

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a File,
    pub offset: usize,
}

pub struct Sources {
    /// The name that it is installed under.
    pub plugin: String,
    pub files: Vec<File>,
}

/// The groups of the first match. One that did not take part is empty.
pub fn groups<'t, const N: usize>(pattern: &str, text: &'t str) -> Option<[&'t str; N]> {
    let found = Regex::new(pattern).ok()?.captures(text)?;
    Some(std::array::from_fn(|index| found.get(index + 1).map_or("", |it| it.as_str())))
}

pub fn matches(pattern: &str, text: &str) -> bool {
    groups::<0>(pattern, text).is_some()
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

impl File {
    pub fn is_html(&self) -> bool {
        self.name.ends_with(".html")
    }

    pub fn is_web(&self) -> bool {
        WEB.iter().any(|extension| self.name.ends_with(extension))
    }

    pub fn at(&self, offset: usize) -> Place<'_> {
        Place { file: self, offset }
    }

    /// The first word of a line, counted from 1.
    pub fn line(&self, number: usize) -> Place<'_> {
        let lines = self.text.split_inclusive('\n').take(number.saturating_sub(1));
        let rest = &self.text[lines.map(str::len).sum()..];
        self.at(self.text.len() - rest.trim_start_matches([' ', '\t']).len())
    }

    /// Where `text` stands, and not as part of a longer name.
    pub fn places<'a>(&'a self, text: &str) -> impl Iterator<Item = Place<'a>> {
        let is_whole = move |place: &Place| {
            let after = &place.after()[text.len()..];
            let starts_early = text.starts_with(is_in_name) && place.before().ends_with(is_in_name);
            let goes_on = text.ends_with(is_in_name) && after.starts_with(is_in_name);
            !(text.is_empty() || starts_early || goes_on)
        };
        self.text.match_indices(text).map(|(offset, _)| self.at(offset)).filter(is_whole)
    }

    pub fn find(&self, text: &str) -> Option<Place<'_>> {
        self.places(text).next()
    }

    /// Each inline `<script type="module">`, with its code.
    pub fn inline_modules(&self) -> impl Iterator<Item = (Place<'_>, &str)> {
        self.places("<script").filter(|it| self.is_html() && !it.is_comment()).filter_map(|it| {
            let (tag, rest) = it.after().split_once('>')?;
            let code = rest.split("</script").next()?;
            (tag.contains("module") && !tag.contains("src"))
                .then(|| (self.at(it.offset + tag.len() + 1), code))
        })
    }
}

impl<'a> Place<'a> {
    pub fn before(self) -> &'a str {
        &self.file.text[..self.offset]
    }

    pub fn after(self) -> &'a str {
        &self.file.text[self.offset..]
    }

    /// What is before it in its line.
    pub fn line_start(self) -> &'a str {
        self.before().rsplit('\n').next().unwrap_or_default()
    }

    pub fn line(self) -> usize {
        self.before().matches('\n').count() + 1
    }

    /// A line of the script that starts here, counted from 1.
    pub fn in_script(self, line: usize) -> Self {
        self.file.line((self.line() + line).saturating_sub(1))
    }

    pub fn is_comment(self) -> bool {
        let is_between = |open, close| self.before().rfind(open) > self.before().rfind(close);
        let line = self.line_start().replace("://", "");
        is_between("<!--", "-->")
            || is_between("/* ", "*/")
            || is_between("/**", "*/")
            || is_between("/*\n", "*/")
            || line.contains("//")
    }
}

impl Sources {
    pub fn of(repo: &Repo, plugin: String) -> Outcome<Self> {
        let is_code = |name: &str| WEB.iter().chain(OTHERS).any(|it| name.ends_with(it));
        let files = repo.shipped()?.filter(|(name, _)| is_code(name)).map(|(name, entry)| {
            // One that cannot be read is still there to be opened.
            let text = repo.text_lossy(&entry.path).unwrap_or_default();
            File { name: name.into(), path: entry.path.clone(), text }
        });
        Ok(Self { plugin, files: files.collect() })
    }

    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.name == name)
    }

    pub fn web(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.is_web())
    }

    /// What follows the plugin's folder in a URL, or in a path of the container.
    pub fn inside<'u>(&self, url: &'u str) -> Option<&'u str> {
        let (_, rest) = url.split_once(&format!("plugins/{}/", self.plugin))?;
        rest.split(['?', '#']).next()
    }

    pub fn served(&self, url: &str) -> Option<&File> {
        self.file(self.inside(url)?)
    }

    /// Where the web files have `text`, in `likeliest` if it is there.
    pub fn find<'a>(&'a self, text: &str, likeliest: Option<&'a File>) -> Option<Place<'a>> {
        let mut places = likeliest.into_iter().chain(self.web()).flat_map(|it| it.places(text));
        places.find(|place| !place.is_comment())
    }

    /// Whether some file has `name` other than as a property that it only reads or calls.
    pub fn defines(&self, name: &str) -> bool {
        let mut places = self.files.iter().flat_map(|file| file.places(name));
        places.any(|it| !it.before().ends_with('.') || is_assigned(&it.after()[name.len()..]))
    }

    pub fn defines_global(&self, name: &str) -> bool {
        let owners = ["window.", "globalThis.", "self."];
        self.web().flat_map(|file| file.places(name)).any(|it| {
            let follows = |words: &[&str]| words.iter().any(|word| it.before().ends_with(word));
            follows(&["function ", "var "])
                || (follows(&owners) && is_assigned(&it.after()[name.len()..]))
        })
    }

    /// The names of the Alpine stores that the plugin creates, each with its file.
    pub fn stores(&self) -> Vec<(&str, &File)> {
        let calls =
            self.web().flat_map(|file| file.places("createStore(").chain(file.places(".store(")));
        let named = calls.filter_map(|call| {
            let [name] = groups(r#"^[\w.]+\(\s*["'`]([\w$]+)["'`]\s*,"#, call.after())?;
            Some((name, call.file))
        });
        named.collect()
    }

    /// The URLs of the scripts that the plugin takes from other hosts.
    pub fn outside_scripts(&self) -> Vec<&str> {
        let urls = self.web().flat_map(|file| file.places("://")).filter_map(|place| {
            let url = place.after().split(['"', '\'', '`', ' ', '\n']).next()?;
            let start = place.before().trim_end_matches(char::is_alphabetic);
            let lead = start.strip_suffix(['"', '\'', '`'])?.trim_end();
            let is_loaded =
                ["from", "import", "import(", "<script src="].map(|it| lead.ends_with(it));
            let is_script = [".js", ".mjs", "+esm"]
                .map(|it| url.ends_with(it) || url.contains(&format!("{it}?")));
            (is_loaded.contains(&true) || is_script.contains(&true)).then_some(url)
        });
        urls.collect()
    }

    pub fn makes_requests(&self) -> bool {
        let calls = ["callJsonApi", "fetch", "fetchApi", "sendJsonData", "XMLHttpRequest"];
        calls.iter().any(|call| self.find(call, None).is_some())
    }

    /// Whether any file but `page` has this name in it.
    pub fn is_mentioned_beside(&self, page: &File, name: &str) -> bool {
        self.files.iter().any(|file| !ptr::eq(file, page) && file.find(name).is_some())
    }
}

/// `after` is what follows a name.
fn is_assigned(after: &str) -> bool {
    let operator = after.trim_start().trim_start_matches(['?', '|']);
    operator.starts_with('=') && !operator.starts_with("==")
}
