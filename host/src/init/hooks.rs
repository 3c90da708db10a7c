//! Hooks that run `a0kit check` before a commit, and before a coding agent stops.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use a0kit_templates::revision;
use jsonc_parser::ast::{self, Object};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::{Value, json};

use super::template::{STOP_HOOK, embedded};
use super::{Plan, git, released};
use crate::error::{Context, Error, Help, Result};
use crate::place::Place;
use crate::repo::Repo;
use crate::util::files;

const PRE_COMMIT: &str = embedded!("hooks/pre-commit.sh");

/// Git's `pre-commit` hook, at a place where it replaces nothing of the author's.
pub(crate) struct GitHook {
    path: PathBuf,
    /// False if the text that is there is to stay.
    needs_text: bool,
}

impl GitHook {
    pub(crate) fn plan(repo: &Repo) -> Result<Self> {
        let folder = |args: &[&str]| {
            let found =
                git::output(repo, &[&["rev-parse", "--path-format=absolute"], args].concat());
            found.map(PathBuf::from).ok_or_else(|| {
                Error::usage(format!("`{}` is not the top of a Git checkout", repo.path.display()))
                    .help("install Git and run `git init` there")
            })
        };
        // Git resolves the links in these paths.
        let hooks = folder(&["--git-path", "hooks"])?;
        let own = [folder(&["--git-common-dir"])?, folder(&["--show-toplevel"])?];
        if !own.iter().any(|own| hooks.starts_with(own)) {
            let message = format!("Git's hooks are outside this repository: `{}`", hooks.display());
            return Err(Error::usage(message)
                .help("call `a0kit check` from the hook there, or unset `core.hooksPath`"));
        }
        let path = hooks.join("pre-commit");
        let text = match files::read(&path, repo.limits().file_bytes) {
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
                return Ok(Self { path, needs_text: true });
            }
            read => String::from_utf8_lossy(&read.unwrap_or_default()).into_owned(),
        };
        if revision(&text).is_none() {
            return Err(Error::usage(format!("there is already a hook, `{}`", path.display()))
                .help("add `a0kit check || exit 1` to it, or delete it if it is the devkit's"));
        }
        let needs_text = text != PRE_COMMIT && released::is_unedited(&text, PRE_COMMIT);
        // A link stays one.
        Ok(Self { path: path.canonicalize().unwrap_or(path), needs_text })
    }

    /// Returns a line about the change, if there is one.
    pub(crate) fn install(self) -> Result<Option<String>> {
        if self.needs_text {
            files::write(&self.path, PRE_COMMIT)?;
        }
        let mode = self.path.metadata().map_or(0o644, |file| file.permissions().mode());
        if mode & 0o100 != 0 && !self.needs_text {
            return Ok(None);
        }
        // Whoever may read it may run it.
        fs::set_permissions(&self.path, Permissions::from_mode(mode | ((mode & 0o444) >> 2)))
            .or_no_verdict(|| format!("cannot make `{}` executable", self.path.display()))
            .help("run `chmod +x` on it")?;
        Ok(Some(format!("installed {}", self.path.display())))
    }
}

/// Plans Claude Code's stop hook: a script, and its entry in the project's settings.
pub(crate) fn add_stop_hook(plan: &mut Plan) -> Result<()> {
    STOP_HOOK.create(plan)?;
    let mut file = plan.open(".claude/settings.json")?;
    let command = format!("sh \"$CLAUDE_PROJECT_DIR/{}\"", STOP_HOOK.0);
    let entry = json!({ "hooks": [{ "type": "command", "command": command }] });
    if file.text().trim().is_empty() {
        file.overwrite(&format!("{:#}\n", json!({ "hooks": { "Stop": [entry] } })));
    } else {
        let settings: Value = serde_json::from_str(file.text()).map_err(|error| {
            Error::usage(format!("`{}` is not JSON: {error}", file.path))
                .at(Place::position(&file.path, error.line() as u32, error.column() as u32))
                .help("correct it there")
        })?;
        if !settings["hooks"]["Stop"].to_string().contains(STOP_HOOK.0) {
            let (at, addition) = insertion(file.text(), &entry).ok_or_else(|| {
                file.error(
                    0..0,
                    format!("`{}` has a form to which a0kit cannot add a stop hook", file.path),
                )
                .help("make it an object, `hooks` an object and `hooks.Stop` a list")
            })?;
            file.splice(at..at, &addition);
        }
    }
    plan.save(file);
    Ok(())
}

/// Where `entry` goes in the settings, and the one line to add there in the author's layout.
fn insertion(text: &str, entry: &Value) -> Option<(usize, String)> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default()).ok()?;
    let root = parsed.value.as_ref()?.as_object()?;
    let (bracket, addition) = match property(root, "hooks") {
        None => (root.range.start, format!("\"hooks\": {}", json!({ "Stop": [entry] }))),
        Some(hooks) => match property(hooks.as_object()?, "Stop") {
            None => (hooks.as_object()?.range.start, format!("\"Stop\": {}", json!([entry]))),
            Some(entries) => (entries.as_array()?.range.start, entry.to_string()),
        },
    };
    let inside = bracket + 1;
    let rest = text[inside..].trim_start();
    let gap = text[inside..text.len() - rest.len()].replace('\r', "");
    let comma = if rest.starts_with(['}', ']']) { "" } else { "," };
    Some((inside, format!("{gap}{addition}{comma}")))
}

/// Of two equal keys, the later one counts.
fn property<'a>(object: &'a Object<'a>, name: &str) -> Option<&'a ast::Value<'a>> {
    object.properties.iter().rfind(|it| it.name.as_str() == name).map(|it| &it.value)
}
