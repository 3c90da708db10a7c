//! Secrets in plain text.

use super::known;
use super::names::{holds_secret, looks_random};
use super::patterns::{self, Syntax, without_scheme};

/// One `*` for each byte of a secret but its line breaks, so that places in the text stay true.
pub(crate) fn mask(text: impl Into<String>) -> String {
    let text = text.into();
    let mut secrets = known::find(text.as_bytes());
    secrets.extend(patterns::find(&text, Syntax::Unknown));
    if secrets.is_empty() {
        return text;
    }
    let mut masked = text.clone().into_bytes();
    for secret in secrets {
        let whole = text.floor_char_boundary(secret.start)..text.ceil_char_boundary(secret.end);
        masked[whole].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b'*');
    }
    String::from_utf8_lossy(&masked).into()
}

/// Learns the secrets in a file of settings, which need not parse, or in a command.
pub(crate) fn learn_config(text: &str) {
    patterns::find(text, Syntax::Config).for_each(|secret| known::add(&text[secret]));
}

/// Learns the secrets in any file. A word in code may only seem to be one, so it is left out.
pub(crate) fn learn_source(text: &str) {
    let found = patterns::find(text, Syntax::Unknown).flat_map(|secret| text[secret].lines());
    found.filter(|line| looks_random(line)).for_each(known::add);
}

/// Learns a variable or a setting if it is a secret, and any that is part of it.
pub(crate) fn learn_variable(name: &str, value: &str) {
    if holds_secret(name, value) {
        known::add(without_scheme(value));
    }
    learn_config(value);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// What stands between `«` and `»` must be masked, and nothing else.
    #[track_caller]
    fn assert_masks(marked: &str) {
        let parts = || marked.split(['«', '»']);
        let stars = |(index, part): (usize, &str)| match index % 2 {
            0 => part.to_owned(),
            _ => part.bytes().map(|byte| if byte == b'\n' { '\n' } else { '*' }).collect(),
        };
        let expected: String = parts().enumerate().map(stars).collect();
        assert_eq!(mask(parts().collect::<String>()), expected);
    }

    #[test]
    fn a_name_or_a_shape_gives_a_secret_away() {
        let random = "Zx9Qw4Er7Ty1Ui3Op5As".repeat(2);
        for marked in [
            "NPM_TOKEN=«abcd» npm ci",
            "{'DB_PASS': '«it is»', 'USER': 'me'}",
            r#""{\"apiKey\":\"«a-b»\",\"size\":\"5\"}""#,
            "os.environ[\"API_KEY\"] = \"«sésame»\"",
            "  password: «tiger»\n  user: scott",
            "postgres://me:«p@ss»@db/x and https://x/?token=«abc»&page=2",
            "curl -s -u me:«tiger» -H 'Authorization: Bearer «abc-12345»' --token «lion» x",
            "docker login -u me -p «tiger» && mkdir -p dist",
            "curl -H 'PRIVATE-TOKEN: «tiger»' -H \"Authorization: token «lion»\" x",
            "mysql -u me -p«tiger» db; echo «lion» | podman login --password-stdin",
            "Cookie: «a=b; c=d»",
            &format!("keys = [«ghp_{random}», «sk-proj-{random}»]"),
            &format!("-----BEGIN PRIVATE KEY-----«\n{random}\n{random}\n»-----END"),
        ] {
            assert_masks(marked);
        }
    }

    #[test]
    fn code_and_prose_stay_as_they_are() {
        for text in [
            "token = get_token(); call(api_key=api_key, key=lambda it: it.key)",
            "def ask(token: str, password: Optional[str] = None):\n    secret: str",
            "  apiKey: this.apiKey,\n  credentials: 'same-origin'",
            "error[layout/secret]: a password, key or token would ship",
            "A0 gave no CSRF token: HTTP 500",
            "write it as http://USER:PASSWORD@HOST:PORT, or oci://host:5000/a@sha256:12",
            "NPM_TOKEN=$NPM_TOKEN npm_config_cache=x hf_hub_download max_tokens=4096",
            "if token == \"word\" and line.startswith('-----BEGIN PRIVATE KEY-----'):",
        ] {
            assert_masks(text);
        }
    }

    #[test]
    fn a_learnt_value_is_masked_in_every_spelling_but_not_inside_a_word() {
        learn_variable("A_PASSWORD", "grün \"q\"/7&z");
        learn_variable("DATABASE_URL", "mysql://me:kiwi%2B4711@db");
        learn_variable("B_PASSWORD", "lamb");
        learn_variable("C_PASSWORD", "demo");
        for marked in [
            r#"«grün "q"/7&z» «grün \"q\"/7&z» «gr\u00fcn \"q\"/7&z»"#,
            "«gr%C3%BCn%20%22q%22%2F7%26z» «gr%C3%BCn+%22q%22%2F7%26z» «Z3LDvG4gInEiLzcmeg==»",
            "«kiwi+4711», cut to «kiwi+471»…",
            "a «lamb» is no lambda",
            "the demo is set to «\"demo\"»",
        ] {
            assert_masks(marked);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn places_stay_true(
            text in "(token|PASS|--key|Cookie|Bearer|://|[:=@ \n\"'\\\\é𝄞]|x1y2z3w4){0,24}",
        ) {
            let lengths = |text: &str| text.split('\n').map(str::len).collect::<Vec<_>>();
            prop_assert_eq!(lengths(&mask(&text)), lengths(&text));
            let mut in_config = patterns::find(&text, Syntax::Config);
            prop_assert!(in_config.all(|secret| text.get(secret).is_some()));
        }
    }
}
