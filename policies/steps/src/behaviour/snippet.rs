//! A definition to paste for a step that has none.

use a0kit_sdk::Repo;

#[derive(Clone, Copy)]
pub enum Language {
    Playwright,
    Python,
    JavaScript,
    Rust,
}

impl Language {
    /// That of the repository's other steps.
    pub fn of(repo: &Repo) -> Self {
        let language = |path: &str| match path.rsplit('.').next()? {
            "ts" | "mts" => Some(Self::Playwright),
            "js" | "mjs" if repo.text(path).ok()?.contains("a0kit/steps") => Some(Self::JavaScript),
            "js" | "mjs" => Some(Self::Playwright),
            "py" => Some(Self::Python),
            "rs" | "wasm" => Some(Self::Rust),
            _ => None,
        };
        repo.under("tests/e2e/steps/")
            .iter()
            .find_map(|entry| language(&entry.path))
            .unwrap_or(Self::Python)
    }
}

pub struct Snippet {
    /// A Cucumber expression.
    pub pattern: String,
    /// One for each of its parameters.
    names: Vec<String>,
}

impl Snippet {
    pub fn of(text: &str) -> Self {
        let (mut snippet, mut rest) = (Self { pattern: String::new(), names: Vec::new() }, text);
        while let Some(first) = rest.chars().next() {
            let begins_word = snippet.pattern.is_empty() || snippet.pattern.ends_with(' ');
            let word = rest.split(' ').next().unwrap_or_default();
            let is_digits =
                |digits: &str| !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
            let number = word.strip_prefix('-').unwrap_or(word);
            let quoted = rest.strip_prefix('"').and_then(|inside| inside.find('"'));
            let (parameter, length) = match quoted {
                Some(end) => (Some(("{string}", "text")), end + 2),
                _ if begins_word && is_digits(number) => (Some(("{int}", "number")), word.len()),
                _ if begins_word
                    && number
                        .split_once('.')
                        .is_some_and(|(a, b)| is_digits(a) && is_digits(b)) =>
                {
                    (Some(("{float}", "number")), word.len())
                }
                _ => (None, first.len_utf8()),
            };
            match parameter {
                Some((parameter, name)) => {
                    snippet.pattern.push_str(parameter);
                    snippet.names.push(format!("{name}{}", snippet.names.len() + 1));
                }
                None => snippet
                    .pattern
                    .extend(r"(){}/\".contains(first).then_some('\\').into_iter().chain([first])),
            }
            rest = &rest[length..];
        }
        snippet
    }

    /// It fails until it is filled in.
    pub fn code(&self, language: Language, keyword: &str) -> String {
        let pattern = serde_json::Value::from(self.pattern.as_str());
        let names: String = self.names.iter().map(|name| format!(", {name}")).collect();
        let throw = "  throw new Error(\"not written yet\");";
        match language {
            Language::Playwright => format!(
                "{keyword}({pattern}, async ({{ loggedInPage }}{names}) => {{\n{throw}\n}});"
            ),
            Language::JavaScript => format!("step({pattern}, (page{names}) => {{\n{throw}\n}});"),
            Language::Python => format!(
                "from a0kit.steps import step\n\n@step({pattern})\ndef _(page{names}):\n    assert False, \"not written yet\""
            ),
            Language::Rust => format!(
                "Definition::new({pattern}, |step| {{\n    expect(false, \"this step to be written\")\n}}),"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_become_parameters_and_the_rest_stays_literal() {
        let snippet = Snippet::of(r#"I send "a 1" to 2 of v3 (and/or -1.5 é)"#);
        assert_eq!(snippet.pattern, r"I send {string} to {int} of v3 \(and\/or {float} é\)");
        assert_eq!(snippet.names, ["text1", "number2", "number3"]);
    }
}
