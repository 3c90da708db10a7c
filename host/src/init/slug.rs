//! The name of a repository on GitHub.

use std::fmt;
use std::str::FromStr;

use url::Url;

/// `owner/name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slug(String);

impl FromStr for Slug {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        match text.split_once('/') {
            Some((owner, name)) if is_name(owner) && is_name(name) => {
                Ok(Self(text.strip_suffix(".git").unwrap_or(text).into()))
            }
            _ => Err("write it as `owner/name`"),
        }
    }
}

impl Slug {
    /// From a web address, or any form of a Git remote.
    pub(super) fn of_url(address: &str) -> Option<Self> {
        let url = match address.contains("://") {
            true => Url::parse(address),
            false => Url::parse(&format!("ssh://{}", address.replacen(':', "/", 1))),
        };
        let url = url.ok()?;
        let host = url.host_str()?.to_ascii_lowercase();
        let mut parts = url.path_segments()?.filter(|part| !part.is_empty());
        let slug = format!("{}/{}", parts.next()?, parts.next()?).parse().ok();
        slug.filter(|_| host == "github.com" || host.ends_with(".github.com"))
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_remote_gives_the_same_repository() {
        for remote in [
            "https://github.com/o/r.js",
            "https://www.GitHub.com/o/r.js.git/",
            "https://user:secret@github.com/o/r.js.git",
            "https://github.com/o/r.js/tree/main#readme",
            "git@github.com:o/r.js.git",
            "ssh://git@ssh.github.com:443/o/r.js.git",
        ] {
            assert_eq!(Slug::of_url(remote), Some(Slug("o/r.js".into())), "{remote}");
        }
        for remote in ["https://example.org/github.com/o/r", "https://github.com/o", "../r.git"] {
            assert_eq!(Slug::of_url(remote), None, "{remote}");
        }
    }
}
