//! What `init` sets once and then leaves to the author: `a0kit.yml` and `.gitignore`.

use serde_json::Value;

use super::Plan;
use super::draft::Draft;
use super::makefile::Variables;
use super::template::embedded;
use crate::error::Result;
use crate::repo::Config;
use crate::rule::Profile;
use crate::util::yaml::{DEFAULT_DEPTH, Document};

/// Each folder that a0kit writes to, and its pattern. `dist/` may also hold a built plugin.
const OUTPUT: [(&str, &str); 2] = [("artifacts", "/artifacts/"), ("dist", "/dist/*.zip")];

pub(super) fn open(plan: &Plan) -> Result<Draft> {
    plan.open(plan.find(&["a0kit.yml", "a0kit.yaml"]).as_deref().unwrap_or("a0kit.yml"))
}

pub(super) fn configure(plan: &mut Plan, profile: Profile, variables: &Variables) -> Result<()> {
    let (mut file, config) = (open(plan)?, plan.repo.config());
    let is_new = !file.exists();
    if is_new {
        file.append(embedded!("a0kit.yml"));
    }
    if is_new || profile != config.profile.unwrap_or(Profile::Plugin) {
        set(&mut file, "profile", &profile.to_string())?;
    }
    for (key, configured, variable) in [
        ("plugin_dir", &config.plugin_dir, &variables.plugin_dir),
        ("display_name", &config.display_name, &variables.display_name),
    ] {
        if let (None, Some(value)) = (configured, variable) {
            set(&mut file, key, value)?;
        }
    }
    plan.save(file);
    Ok(())
}

/// Changes the one word after `key`, or appends the key.
fn set(file: &mut Draft, key: &str, value: &str) -> Result<()> {
    let parse = |file: &Draft| Document::new(&file.path, file.text().into(), DEFAULT_DEPTH);
    let is_word = value.bytes().all(|byte| byte.is_ascii_lowercase());
    let scalar = if is_word { value.into() } else { Value::from(value).to_string() };
    let unchanged = file.clone();
    let place = parse(file)?.locate(&[key]);
    let line = place.line.and_then(|number| file.lines().nth(number as usize - 1));
    let old = line.and_then(|(start, line)| {
        let (_, rest) = line[line.find(key)?..].split_once(':')?;
        let word = rest.trim_start().split([' ', '\t', ',', '}', '#']).next()?;
        let from = start + line.len() - rest.len();
        Some(from..from + rest.find(word)? + word.len())
    });
    match old.clone() {
        Some(old) => file.splice(old, &format!(" {scalar}")),
        None => file.append(&format!("{key}: {scalar}\n")),
    }
    let read_back = parse(file)?.parse::<Config>().map(|(config, _)| config.to_json());
    if read_back.is_ok_and(|keys| keys.get(key).is_some_and(|it| it == value)) {
        return Ok(());
    }
    Err(unchanged
        .error(old.unwrap_or_default(), format!("cannot set `{key}` in `{}`", file.path))
        .help(format!("write `{key}: {scalar}` there yourself")))
}

pub(super) fn ignore_output(plan: &mut Plan) -> Result<()> {
    let mut file = plan.open(".gitignore")?;
    for (folder, pattern) in OUTPUT {
        let covers = |line: &str| line == pattern || line.trim_matches('/') == folder;
        if !file.lines().any(|(_, line)| covers(line.trim_end())) {
            file.append(&format!("{pattern}\n"));
        }
    }
    plan.save(file);
    Ok(())
}
