//! Whether a plugin may fail when its saved config lacks a key.
//!
//! Using a plugin takes seconds, so that is tried only where the code does not plainly have a
//! fallback. Whatever is not understood here counts as a risk.

use a0kit_sdk::live::{Value, plugin};
use a0kit_sdk::{Outcome, Repo};

/// What code calls a config.
const NAMES: &[&str] = &["cfg", "conf", "options", "settings"];

/// What may follow `config.key` in a page or a script, if that is `undefined`.
const HARMLESS: &[&str] = &["\"", "'", "?", "||", "&&", "=", "!=", "<", ">"];

pub fn may_fail_in_python(repo: &Repo) -> Outcome<bool> {
    let (defaults, files) = (defaults(), texts(repo, &[".py"])?);
    let mut readers = files.iter().filter(|text| text.contains("get_plugin_config"));
    let is_merged = readers.all(|text| text.contains("get_default_plugin_config("));
    let reads_file = files.iter().any(|text| text.contains("config.json"));
    let keys = keys(&defaults);
    Ok((!is_merged || reads_file) && files.iter().any(|code| is_risky_python(code, &keys)))
}

pub fn may_fail_in_pages(repo: &Repo) -> Outcome<bool> {
    let (defaults, files) = (defaults(), texts(repo, &[".html", ".js", ".mjs"])?);
    let keys = keys(&defaults);
    Ok(files.iter().any(|code| is_risky_page(code, &keys)))
}

/// Whether the expression at the end of `code` looks like a config.
pub fn ends_in_config(code: &str) -> bool {
    let last = code.rsplit([' ', '\n', '{', ',']).next().unwrap_or_default().to_lowercase();
    NAMES.iter().any(|name| last.contains(name))
}

/// Null if A0 cannot read them, which is for `install/config` to say.
pub fn defaults() -> Value {
    plugin::default_config().unwrap_or_default()
}

/// At any depth.
fn keys(config: &Value) -> Vec<&str> {
    let members = config.as_object().into_iter().flatten();
    members.flat_map(|(key, value)| [vec![key.as_str()], keys(value)].concat()).collect()
}

fn texts(repo: &Repo, extensions: &[&str]) -> Outcome<Vec<String>> {
    let files = repo.shipped()?.filter(|(path, _)| extensions.iter().any(|it| path.ends_with(it)));
    Ok(files.filter_map(|(_, entry)| repo.text_lossy(&entry.path).ok()).collect())
}

/// What stands before and after each occurrence of `part`.
fn around<'a>(code: &'a str, part: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    code.match_indices(part).map(|(start, found)| (&code[..start], &code[start + found.len()..]))
}

fn is_risky_python(code: &str, keys: &[&str]) -> bool {
    let is_safe = |(before, after): (&str, &str)| {
        let has_fallback =
            (after.starts_with(',') && !after.starts_with(", None)")) || after.starts_with(") or ");
        let is_lookup = [".get(", ".setdefault("].iter().any(|it| before.trim_end().ends_with(it));
        (is_lookup && has_fallback) || after.starts_with(':') || after.starts_with("] = ")
    };
    let is_any_key = |(before, after): (&str, &str)| {
        ends_in_config(before) && after.starts_with(|it: char| it.is_alphabetic() || it == '_')
    };
    let is_spread = |(_, after): (&str, &str)| {
        ends_in_config(after.split([' ', '\n', ',', ')', '}']).next().unwrap_or_default())
    };
    let mut quoted = keys.iter().flat_map(|key| [format!("\"{key}\""), format!("'{key}'")]);
    quoted.any(|key| !around(code, &key).all(is_safe))
        || around(code, "[").any(is_any_key)
        || around(code, "**").any(is_spread)
}

fn is_risky_page(code: &str, keys: &[&str]) -> bool {
    let is_risky = |(before, after): (&str, &str)| {
        !after.starts_with(|it: char| it.is_alphanumeric() || it == '_')
            && !HARMLESS.iter().any(|it| after.trim_start().starts_with(it))
            && ends_in_config(before)
    };
    keys.iter().any(|key| around(code, &format!(".{key}")).any(is_risky))
        || around(code, "[").any(|(before, _)| ends_in_config(before))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_fallback_is_no_risk_in_python() {
        for (code, expected) in [
            ("config.get('limit', 3)", false),
            ("(c.get(\"limit\") or 3) + DEFAULTS.get('other')", false),
            ("{'limit': 3}; config['limit'] = 4", false),
            ("c['limit']", true),
            ("config.get('limit')", true),
            ("config.get('limit', None)", true),
            ("read(config, 'limit', 3)", true),
            ("x = self.config[name]", true),
            ("Options(**settings)", true),
        ] {
            assert_eq!(is_risky_python(code, &["limit"]), expected, "{code}");
        }
    }

    #[test]
    fn a_field_that_is_only_bound_is_no_risk_in_a_page() {
        for (code, expected) in [
            ("<input x-model=\"config.tags\" x-show=\"config.tags && item.tags.length\">", false),
            ("(config.tags ?? []).join() + config.tags?.length + config.tags_too.size", false),
            ("<input x-model=\"config.tags.first\">", true),
            ("show(this.settings.tags)", true),
            ("const { length } = config['tags'];", true),
        ] {
            assert_eq!(is_risky_page(code, &["tags"]), expected, "{code}");
        }
    }
}
