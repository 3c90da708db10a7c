//! The parts of an image's name, read as Docker reads them. The engine checks the rest of the
//! grammar.

use std::fmt;

use crate::error::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImageName {
    pub registry: String,
    pub repository: String,
    pub tag: Option<String>,
    pub digest: Option<String>,
}

impl ImageName {
    pub fn parse(text: &str) -> Result<Self> {
        // The name becomes part of a URL on the engine's socket.
        let is_word = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
                && word.chars().all(|each| each.is_ascii_alphanumeric() || "._-".contains(each))
        };
        if !text.split(['/', ':', '@']).all(is_word) {
            return Err(Error::usage(format!("`{text}` is not the name of an image"))
                .help("write it like docker.io/agent0ai/agent-zero:latest"));
        }
        let (rest, digest) = split_off(text, '@');
        let (registry, rest) = match rest.split_once('/') {
            Some(("index.docker.io", rest)) => ("docker.io", rest),
            Some((host, rest)) if host == "localhost" || host.contains(['.', ':']) => (host, rest),
            _ => ("docker.io", rest),
        };
        let (repository, tag) = split_off(rest, ':');
        let library =
            if registry == "docker.io" && !repository.contains('/') { "library/" } else { "" };
        Ok(Self {
            registry: registry.into(),
            repository: format!("{library}{repository}"),
            tag,
            digest,
        })
    }

    /// `localhost/` marks an image that was built here. An engine would look for a registry on port
    /// 443.
    pub fn is_local(&self) -> bool {
        self.registry == "localhost"
    }
}

fn split_off(text: &str, separator: char) -> (&str, Option<String>) {
    text.split_once(separator).map_or((text, None), |(head, tail)| (head, Some(tail.into())))
}

/// In full. Without a tag, Docker would pull every tag.
impl fmt::Display for ImageName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.registry, self.repository)?;
        match &self.digest {
            Some(digest) => write!(formatter, "@{digest}"),
            None => write!(formatter, ":{}", self.tag.as_deref().unwrap_or("latest")),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn short_names_are_completed() {
        for (short, full) in [
            ("a0", "docker.io/library/a0:latest"),
            ("agent0ai/agent-zero:v2.6", "docker.io/agent0ai/agent-zero:v2.6"),
            ("index.docker.io/a0", "docker.io/library/a0:latest"),
            ("localhost/a0", "localhost/a0:latest"),
            ("127.0.0.1:5000/team/a0:1@sha256:ab", "127.0.0.1:5000/team/a0@sha256:ab"),
        ] {
            assert_eq!(ImageName::parse(short).unwrap().to_string(), full);
        }
        for wrong in ["", "a0:", "a0 b", "../containers/json", "a0?x", "https://host/a0"] {
            assert!(ImageName::parse(wrong).is_err(), "{wrong}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_full_name_stays_as_it_is(text in "[a-c0-1./:@_-]{0,12}") {
            if let Ok(name) = ImageName::parse(&text) {
                let full = name.to_string();
                prop_assert_eq!(ImageName::parse(&full).unwrap().to_string(), full);
            }
        }
    }
}
