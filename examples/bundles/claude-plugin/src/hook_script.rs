use a0kit_sdk::{Kind, Outcome, Repo, Rule};
use serde_json::Value;

use crate::json::Json;
use crate::plugin::{self, MANIFEST, Plugin};

const HOOKS: &str = r#"{ "hooks": { "Stop": [{ "hooks": [
  { "type": "command", "command": "bash \"${CLAUDE_PLUGIN_ROOT}/hooks/stop.sh\"" }
] }] } }"#;

pub const RULE: Rule = Rule {
    id: "claude/hook-script",
    summary: "A hook's script is missing, or is not executable",
    explanation: "The hook then fails on every event, and a guard that cannot start guards \
        nothing. Only paths under `${CLAUDE_PLUGIN_ROOT}` are followed. A script that is handed to \
        an interpreter needs no execute bit.",
    bad: &[(MANIFEST, "{}"), ("hooks/hooks.json", HOOKS)],
    good: &[(MANIFEST, "{}"), ("hooks/hooks.json", HOOKS), ("hooks/stop.sh", "echo done\n")],
    check,
    ..Rule::STATIC
};

const INTERPRETERS: [&str; 12] =
    ["bash", "sh", "zsh", "source", ".", "python", "python3", "node", "bun", "deno", "ruby", "uv"];

fn check(repo: &Repo) -> Outcome {
    for plugin in plugin::all(repo)? {
        check_file(repo, &plugin, &plugin.manifest);
        for path in plugin.hook_files() {
            check_file(repo, &plugin, &plugin::load(repo, &path)?);
        }
    }
    Ok(())
}

fn check_file(repo: &Repo, plugin: &Plugin, file: &Json) {
    for command in commands(&file.value["hooks"]) {
        let words = shlex::split(command).unwrap_or_default();
        let simple_commands = words.split(|word| ["&&", "||", "|", ";"].contains(&word.as_str()));
        for (script, runs_itself) in simple_commands.filter_map(script) {
            let path = plugin.path(script);
            let (fault, help) = match repo.entry(&path) {
                None => ("does not exist", "add the script, or correct the path".into()),
                Some(it) if runs_itself && it.kind == Kind::File && !it.executable => {
                    ("is not executable", format!("run `chmod +x {path}`, and commit that"))
                }
                Some(_) => continue,
            };
            let message = format!("the hook's script `{path}` {fault}");
            repo.report(file.finding(&[command], message).help(help));
        }
    }
}

fn commands(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(commands).collect(),
        Value::Object(fields) => value["command"]
            .as_str()
            .into_iter()
            .chain(fields.values().flat_map(commands))
            .collect(),
        _ => Vec::new(),
    }
}

/// The plugin's file that a command runs, and whether it runs without an interpreter.
fn script(words: &[String]) -> Option<(&str, bool)> {
    let is_preamble = |word: &str| word.contains('=') || word.starts_with('-');
    let mut words = words.iter().map(|word| word.trim_end_matches(';'));
    let mut next =
        || words.find(|&word| !is_preamble(word) && !["env", "exec", "run"].contains(&word));
    let program = next()?;
    let is_interpreter = INTERPRETERS.contains(&program.rsplit('/').next()?);
    let file = if is_interpreter { next()? } else { program };
    let roots = ["${CLAUDE_PLUGIN_ROOT}/", "$CLAUDE_PLUGIN_ROOT/"];
    let path = roots.into_iter().find_map(|root| file.strip_prefix(root))?;
    (!path.contains(['$', '*'])).then_some((path, !is_interpreter))
}
