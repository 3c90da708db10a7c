//! Whether a value is a secret, going by the name that it stands under.

/// A word that ends in one of these names a secret, as `PGPASSWORD` does.
const SECRET_ENDINGS: &str = "password passwd passphrase secret token credential apikey authkey \
    secretkey accesskey privatekey";
const SECRET_WORDS: &str = "pass pat pw pwd dsn authorization cookie webhook";
/// All that stands under one of these is a secret.
const COLLECTIONS: &str = "passwords secrets credentials creds cookies apikeys";
/// These have other meanings too.
const AMBIGUOUS_WORDS: &str = "key keys tokens auth salt session sig signature";
const SECRET_KEYS: &str = "api secret access private license encryption signing";
const OTHER_KEYS: &str = "public publishable sort primary cache storage shortcut hot";
/// A name that ends in one of these says something about a secret, and does not hold it.
const DESCRIPTIONS: &str = "file path dir sock url uri endpoint host domain name user username \
    login env var header field type kind mode method model provider enabled limit count budget \
    length size ttl prefix label title description";
/// What stands where no secret is set.
const NO_VALUES: &str = "true false yes no on off none null nil undefined unset empty missing \
    required optional invalid enabled disabled always never auto inherit include omit \
    same-origin str string";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Certainty {
    /// Only a value that looks random is a secret.
    Maybe,
    Sure,
}

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

pub(super) fn holds_secret(name: &str, value: &str) -> bool {
    match certainty(name) {
        Some(Certainty::Sure) => !is_placeholder(value),
        Some(Certainty::Maybe) => !is_placeholder(value) && looks_random(value),
        None => false,
    }
}

/// None for a name that does not suggest a secret.
pub(super) fn certainty(name: &str) -> Option<Certainty> {
    let words = words(name);
    let words: Vec<_> = words.split_whitespace().collect();
    let (&last, has) = (words.last()?, |list| words.iter().any(|word| is_among(word, list)));
    // A webhook's URL is its password.
    if has("webhook") && last == "url" {
        return Some(Certainty::Sure);
    }
    if is_among(last, DESCRIPTIONS) || has("max min num") || name.contains('/') || name == "PWD" {
        return None;
    }
    let is_variable = is_variable(name);
    let is_secret = |word: &&str| {
        let is_secret_key = || has(SECRET_KEYS) || (is_variable && !has(OTHER_KEYS));
        SECRET_ENDINGS.split(' ').any(|ending| word.ends_with(ending))
            || is_among(word, SECRET_WORDS)
            || (is_among(word, "key keys") && is_secret_key())
    };
    if words == ["pass"] {
        Some(Certainty::Maybe)
    } else if is_secret(&last) || has(COLLECTIONS) || (is_variable && words.iter().any(is_secret)) {
        Some(Certainty::Sure)
    } else {
        (has(AMBIGUOUS_WORDS) || words.iter().any(is_secret)).then_some(Certainty::Maybe)
    }
}

/// Whether it is written as environment variables are.
pub(super) fn is_variable(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// The words of `snake_case`, `kebab-case` or `camelCase`, in lower case and without digits.
fn words(name: &str) -> String {
    let (mut words, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            words.push(' ');
        }
        words.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    words
}

pub(super) fn looks_random(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_mixed = value.len() >= 24 && has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    value.len() >= 8
        && !has(u8::is_ascii_whitespace)
        && has(u8::is_ascii_alphabetic)
        && (has(u8::is_ascii_digit) || is_mixed)
}

/// Unlike the name of a model or a version, it has a long run of letters and digits.
pub(super) fn looks_generated(value: &str) -> bool {
    let mut runs = value.split(|it: char| !it.is_ascii_alphanumeric());
    !value.contains(char::is_whitespace)
        && !value.contains("://")
        && runs.any(|run| run.len() >= 16 && looks_random(run))
}

/// Whether it says where the secret is, or that there is none.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_name = |text: &str| text.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_');
    let is_template = [("${", ""), ("$(", ""), ("{", "}"), ("<", ">"), ("§§", ""), ("%(", "")]
        .iter()
        .any(|(start, end)| value.starts_with(start) && value.ends_with(end));
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start))
        && (value.contains('.') || !value.contains(char::is_uppercase) || !looks_random(value));
    let is_file = value.rsplit_once('.').is_some_and(|(_, it)| is_among(it, "pub pem key json"));
    let is_minisign_public_key = value.len() == 56 && value.starts_with("RW");
    !value.contains(char::is_alphanumeric)
        || is_among(value, NO_VALUES)
        || value.strip_prefix('$').is_some_and(is_name)
        || (is_name(value) && is_variable(value) && certainty(value).is_some())
        || is_template
        || is_path
        || is_file
        || is_minisign_public_key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_a_secret_from_a_setting() {
        let secret = "api_key apiKey APIKEY DEMO_API_KEYS API_KEY_OPENAI DB_PASS PGPASSWORD \
            GITHUB_PAT MYSQL_PWD client-secret _authToken DEMO_KEY password2 SLACK_WEBHOOK_URL";
        for name in secret.split(' ') {
            assert!(holds_secret(name, "swordfish"), "{name}");
        }
        let harmless = "PATH keyboard hotkey sort_key SORT_KEY max_tokens tokenizer author bypass \
            token_url password_file api_key_env token_strategy layout/secret SSH_AUTH_SOCK pass";
        for name in harmless.split(' ') {
            assert!(!holds_secret(name, "swordfish"), "{name}");
        }
        assert!(holds_secret("key", "f00dfeed77") && holds_secret("token", "$ecr3t"));
        for value in ["", "***", "None", "$TOKEN", "${{ secrets.A }}", "OPENAI_API_KEY", "/run/a"] {
            assert!(!holds_secret("token", value), "{value}");
        }
    }
}
