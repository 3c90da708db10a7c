//! What the name and the text of a file say about its part in a plugin's hooks.

use regex::Regex;

use crate::repo::Repo;
use crate::toolchain::Language;

pub(super) const FOLDER: &str = "tests/e2e/hooks";

const CODE_EXTENSIONS: &[&str] = &[
    "bash", "bat", "c", "cjs", "cmd", "go", "js", "mjs", "mts", "pl", "ps1", "py", "rb", "rs",
    "sh", "ts", "wasm", "zsh",
];

pub(super) struct HookFile<'a> {
    pub path: &'a str,
    /// Without its lines of comment and its imports of the SDK. None unless it is readable text.
    pub text: Option<String>,
    pub imports_sdk: bool,
    pub declares_hook: bool,
}

impl<'a> HookFile<'a> {
    pub(super) fn read(repo: &Repo, path: &'a str) -> Self {
        let bytes = repo.own_file(path, repo.limits().file_bytes).ok().flatten();
        let mut file = Self { path, text: None, imports_sdk: false, declares_hook: false };
        let Some(bytes) = bytes.filter(|bytes| !bytes.contains(&0)) else { return file };
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.trim_start_matches(a0kit_text::BOM).split(['\n', '\r']).map(str::trim);
        let code = lines.filter(|line| !line.starts_with('#') && !line.starts_with("//"));
        let (imports, rest): (Vec<_>, Vec<_>) = code.partition(|line| is_sdk_import(line));
        let text = rest.join("\n");
        file.imports_sdk = !imports.is_empty();
        file.declares_hook = file.imports_sdk
            && is_code(path)
            && (matches(&text, r"(?m)^(@([[:word:]]+\.)*hook\b|hook *\()")
                || (is_under(path, FOLDER) && text.contains("export default ")));
        Self { text: Some(text), ..file }
    }

    /// Whether this file imports, runs or reads `other`, as far as its text shows.
    pub(super) fn uses(&self, other: &Self) -> bool {
        let Some(text) = &self.text else { return false };
        let is_package =
            name(self.path) == "__init__.py" && is_under(other.path, parent(self.path));
        let is_helper = !other.declares_hook && is_under(other.path, FOLDER);
        names_file(text, other.path)
            || (is_helper && is_package)
            || (is_helper && !self.imports_sdk && names_group(text, other.path))
    }
}

fn is_sdk_import(line: &str) -> bool {
    let pattern = r#"^(from|import) +a0kit\b|(from *|import *|require\()["']a0kit["'/]"#;
    line.contains("a0kit") && matches(line, pattern)
}

/// By its whole name, or as a module.
fn names_file(text: &str, path: &str) -> bool {
    let file = name(path);
    let module = if file == "__init__.py" { name(parent(path)) } else { stem(file) };
    if !text.contains(module) {
        return false;
    }
    let (whole, module) = (regex::escape(file), regex::escape(module));
    let imported = match Language::of(file) {
        Some(Language::Python) => {
            format!(r"|(^(from|import) [^\n(]*(\([^)]*)?|(import_module\(| -m )[^ ]*)\b{module}\b")
        }
        Some(Language::Js) => format!(r#"|/{module}(\.js)?["'`]"#),
        _ => String::new(),
    };
    matches(text, &format!(r"(?m)(^|[^[:word:].-]){whole}($|[^[:word:].-]){imported}"))
}

/// As a program on this machine may: by `*.sh`, by `$0.py` or `$0.d`, or by its folder.
fn names_group(text: &str, path: &str) -> bool {
    let folder = Some(parent(path)).filter(|&folder| folder != FOLDER).map(name);
    let mut extensions = folder.into_iter().chain([name(path)]).filter_map(extension);
    let is_named = |extension| {
        ["*", "$0", "}", "\"", "'"].iter().any(|lead| text.contains(&format!("{lead}.{extension}")))
    };
    extensions.any(is_named) || folder.is_some_and(|folder| text.contains(&format!("/{folder}")))
}

/// By its name alone. One without an extension is a script, unless it is like `README` or `Makefile`.
pub(super) fn is_code(path: &str) -> bool {
    let name = name(path);
    match extension(name) {
        _ if name.starts_with("__") || name.ends_with(".d.ts") => false,
        Some(extension) => CODE_EXTENSIONS.contains(&&*extension.to_lowercase()),
        None => !name.ends_with("file") && !name.chars().all(char::is_uppercase),
    }
}

fn matches(text: &str, pattern: &str) -> bool {
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

pub(super) fn is_under(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

pub(super) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(super) fn stem(name: &str) -> &str {
    name.split_once('.').map_or(name, |(stem, _)| stem)
}

fn extension(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(_, extension)| extension)
}
