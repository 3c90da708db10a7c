//! The text of the plugin's files, which tells what a line that raised was meant to do.

use std::collections::BTreeMap;

use a0kit_sdk::live::tracer::Frame;
use a0kit_sdk::{Outcome, Repo};
use syntax::{mentions, paths};

/// How Python code ends or restarts A0, or removes a plugin.
const ENDINGS: &[&str] = &[
    "delete_plugin(",
    "os._exit(",
    "os.execv",
    "os.kill(os.getpid()",
    "os.kill(1,",
    "process.reload(",
    "process.restart_process(",
    "process.stop_server(",
    "restart run_ui",
    "\"restart\", \"run_ui",
    "uninstall_plugin(",
];

/// How Python code falls back on the working folder.
const WORKING_FOLDER: &[&str] =
    &[", \".\")", ", '.')", "= \".\"", "=\".\"", "= '.'", "='.'", "or \".\"", "or '.'", "cwd()"];

pub struct Source {
    /// The name that the plugin is installed under.
    pub name: String,
    /// By their paths inside the plugin.
    files: BTreeMap<String, String>,
}

impl Source {
    pub fn read(repo: &Repo, name: String) -> Outcome<Self> {
        let is_text = |path: &str| {
            matches!(&*paths::extension(path), "md" | "py" | "sh" | "txt" | "yaml")
                || path == "webui/config.html"
        };
        let files = repo.shipped()?.filter(|(path, _)| is_text(path)).map(|(path, entry)| {
            (path.to_owned(), repo.text_lossy(&entry.path).unwrap_or_default())
        });
        Ok(Self { name, files: files.collect() })
    }

    /// Each file as its path and its text.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    pub fn python(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files().filter(|(path, _)| path.ends_with(".py"))
    }

    /// Empty if there is no such file.
    pub fn text(&self, path: &str) -> &str {
        self.files.get(path).map_or("", String::as_str)
    }

    pub fn owns(&self, frame: &Frame) -> bool {
        frame.path_in(&self.name).is_some()
    }

    /// The text of the file that the frame is in. Empty unless that is the plugin's.
    pub fn file_of(&self, frame: &Frame) -> &str {
        self.text(frame.path_in(&self.name).unwrap_or_default())
    }

    /// Whether the file of one of the frames holds one of the phrases.
    pub fn says(&self, frames: &[Frame], phrases: &[&str]) -> bool {
        frames.iter().any(|frame| phrases.iter().any(|it| self.file_of(frame).contains(it)))
    }

    pub fn line(&self, frame: &Frame) -> &str {
        self.lines_up_to(frame).last().copied().unwrap_or_default().trim()
    }

    /// Whether the frame's line is a `while` statement or lies in one.
    pub fn is_in_while(&self, frame: &Frame) -> bool {
        let mut depth = usize::MAX;
        let lines = self.lines_up_to(frame).into_iter().rev();
        let mut around = lines.filter(|line| {
            let indent = line.len() - line.trim_start().len();
            let is_outer = !line.trim().is_empty() && indent < depth;
            depth = if is_outer { indent } else { depth };
            is_outer
        });
        around.any(|line| line.trim_start().starts_with("while "))
    }

    fn lines_up_to(&self, frame: &Frame) -> Vec<&str> {
        self.file_of(frame).lines().take(frame.line as usize).collect()
    }

    /// Where a file defines a function, or else its first class.
    pub fn definition(&self, path: &str, function: &str) -> Frame {
        let find = |part: &str| self.text(path).lines().position(|line| line.contains(part));
        let index = find(&format!("def {function}(")).or_else(|| find("class ")).unwrap_or(0);
        Frame { function: function.into(), ..self.frame(path, index as u32 + 1) }
    }

    pub fn frame(&self, path: &str, line: u32) -> Frame {
        let path = format!("/a0/usr/plugins/{}/{path}", self.name);
        Frame { path, line, function: String::new() }
    }

    /// Whether another file imports this one, as it would a base class.
    pub fn is_imported(&self, path: &str) -> bool {
        self.python().any(|(other, text)| other != path && imports(text, path))
    }

    /// Whether a call of this file may end A0 or remove the plugin, as a "Restart" button does.
    pub fn may_end_a0(&self, path: &str) -> bool {
        self.reaches(path, ENDINGS)
    }

    /// `.` if a call of this file may work in A0's own folder for want of an argument.
    pub fn default_path(&self, path: &str) -> Option<&str> {
        self.reaches(path, WORKING_FOLDER).then_some(".")
    }

    /// Whether the file holds one of the phrases, or a file that it imports does.
    fn reaches(&self, path: &str, phrases: &[&str]) -> bool {
        let text = self.text(path);
        let mut used = self.python().filter(|(other, _)| *other == path || imports(text, other));
        used.any(|(_, text)| phrases.iter().any(|phrase| text.contains(phrase)))
    }
}

/// The name of a Python file without its folder and its `.py`.
pub fn stem(path: &str) -> &str {
    paths::file_name(path).trim_end_matches(".py")
}

/// Whether the code names the file's module together with its folder, or relative to itself.
fn imports(code: &str, path: &str) -> bool {
    let folder = paths::file_name(paths::parent(path));
    let mut lines = code.lines().map(str::trim_start);
    lines.any(|line| {
        (line.starts_with("from ") || line.starts_with("import "))
            && !line.starts_with("from helpers.api ")
            && mentions(line, stem(path))
            && (folder.is_empty() || line.starts_with("from .") || mentions(line, folder))
    })
}
