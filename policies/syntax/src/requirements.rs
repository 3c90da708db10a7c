//! pip's requirements files.

use std::collections::BTreeSet;
use std::ops::Range;

use a0kit_sdk::{Finding, Repo};

use crate::paths;

/// A distribution that is asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// In the form that [`normalize`] gives.
    pub name: String,
    /// The condition after `;`, such as `sys_platform == "win32"`.
    pub marker: Option<String>,
}

/// A requirement and the line that states it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub requirement: Requirement,
    pub path: String,
    pub span: Range<usize>,
}

/// A requirements file with all that it includes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Requirements {
    pub listed: Vec<Listed>,
    /// Whether a URL or a folder is asked for whose distribution is not named.
    pub has_unnamed: bool,
    /// One finding for each file that an installer could not read.
    pub unreadable: Vec<Finding>,
    /// Whether one of those could not be read here either, so that `listed` may lack something.
    pub is_incomplete: bool,
}

/// Reads `path`, following `-r`. A file that does not exist lists nothing.
pub fn load(repo: &Repo, path: &str) -> Requirements {
    let mut all = Requirements::default();
    let (mut pending, mut seen) = (vec![path.to_owned()], BTreeSet::new());
    while let Some(path) = pending.pop() {
        if !repo.exists(&path) || !seen.insert(path.clone()) {
            continue;
        }
        let text = repo.text(&path).unwrap_or_else(|error| {
            // PowerShell saves `pip freeze` as UTF-16, which pip and uv read.
            if !repo.bytes(&path).is_ok_and(|bytes| a0kit_sdk::is_utf16(&bytes)) {
                all.unreadable.push(Finding::unreadable(&path, &error));
            }
            let text = repo.text_lossy(&path);
            all.is_incomplete |= text.is_err();
            text.unwrap_or_default()
        });
        for (span, line) in logical_lines(&text) {
            if let Some(included) = option(&line, "-r", "--requirement") {
                pending.extend(paths::join(paths::parent(&path), included));
                continue;
            }
            let wanted = option(&line, "-e", "--editable").unwrap_or(&line);
            match parse(wanted) {
                Some(requirement) => {
                    all.listed.push(Listed { requirement, path: path.clone(), span });
                }
                None => all.has_unnamed |= !wanted.starts_with('-'),
            }
        }
    }
    all
}

/// Reads one requirement, as a line of such a file or an argument of `pip install` gives it.
pub fn parse(text: &str) -> Option<Requirement> {
    let text = text.split(" --").next()?.trim();
    // A URL may hold a semicolon, so there the marker's needs a space beside it.
    let separators: &[&str] = if text.contains("://") { &["; ", " ;"] } else { &[";"] };
    let split = separators.iter().find_map(|separator| text.split_once(separator));
    let (wanted, marker) = split.map_or((text, None), |(wanted, marker)| (wanted, Some(marker)));
    let name = named(wanted).or_else(|| named_by_location(wanted.trim_end()))?;
    Some(Requirement {
        name: normalize(name),
        marker: marker.map(|marker| marker.trim().to_owned()),
    })
}

/// The form in which package indexes compare names: lower case, with single hyphens.
pub fn normalize(name: &str) -> String {
    let words: Vec<_> = name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect();
    words.join("-").to_ascii_lowercase()
}

/// Splits `name[extra]>=1` or `name @ url` after the name.
fn named(text: &str) -> Option<&str> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    let (name, rest) = text.split_at(text.find(|c| !in_name(c)).unwrap_or(text.len()));
    let rest = rest.trim_start();
    let is_archive = [".whl", ".zip", ".tar.gz"].iter().any(|end| name.ends_with(end));
    let goes_on = rest.is_empty() || rest.starts_with(['[', '(', '<', '>', '=', '!', '~', '@']);
    (name.starts_with(|c: char| c.is_ascii_alphanumeric()) && goes_on && !is_archive)
        .then_some(name)
}

/// The name in `…#egg=name`, or in a wheel's file name.
fn named_by_location(location: &str) -> Option<&str> {
    if let Some((_, egg)) = location.split_once("#egg=").or(location.split_once("&egg=")) {
        return named(egg.split('&').next()?);
    }
    let wheel = paths::file_name(location.split(['#', '?']).next()?).strip_suffix(".whl")?;
    named(wheel.split('-').next()?)
}

/// The value of an option, however it is joined to its name.
fn option<'a>(line: &'a str, short: &str, long: &str) -> Option<&'a str> {
    let value = line.strip_prefix(long).or_else(|| line.strip_prefix(short))?;
    Some(value.trim_start_matches('=').trim().trim_matches(['"', '\'']))
}

/// The lines that say something, without comments and with continuations joined.
fn logical_lines(text: &str) -> Vec<(Range<usize>, String)> {
    let mut lines: Vec<(Range<usize>, String)> = Vec::new();
    let (mut start, mut continues) = (0, false);
    for physical in text.split_inclusive('\n') {
        let is_comment = |&at: &usize| at == 0 || physical[..at].ends_with(char::is_whitespace);
        let comment = physical.match_indices('#').map(|(at, _)| at).find(is_comment);
        let code = physical[..comment.unwrap_or(physical.len())].trim_end();
        let content = code.strip_suffix('\\').unwrap_or(code);
        match lines.last_mut().filter(|_| continues) {
            Some((_, line)) => line.push_str(content),
            None => lines.push((start..start + code.len(), content.trim_start().to_owned())),
        }
        continues = code.ends_with('\\');
        start += physical.len();
    }
    lines.retain(|(_, line)| !line.is_empty());
    lines
}

#[cfg(test)]
mod tests {
    use a0kit_sdk::testing::Fixture;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn finds_the_name_in_every_form() {
        let lines = [
            "My_Pkg",
            "my.pkg (>=1)",
            "my-pkg[a, b]~=1.2 ; python_version < '4'",
            "my-pkg==1 --hash=sha256:00",
            "my-pkg @ https://example.org/a;b.zip",
            "git+https://example.org/r.git@v1#egg=my_pkg&subdirectory=x",
            "wheels/my_pkg-1.0-py3-none-any.whl",
        ];
        for line in lines {
            assert_eq!(parse(line).unwrap().name, "my-pkg", "{line}");
        }
        let full = parse(lines[2]).unwrap();
        assert_eq!(full.marker.as_deref(), Some("python_version < '4'"));
        for line in ["--upgrade", "./vendor", "https://example.org/a.zip", "two words"] {
            assert_eq!(parse(line), None, "{line}");
        }
    }

    #[test]
    fn follows_includes_once_and_ignores_bom_and_crlf() {
        let fixture = Fixture::new()
            .file("requirements.txt", "\u{feff}one \\\r\n  >=1 # why\r\n-r deps/more.txt\r\n")
            .file("deps/more.txt", "--index-url x\n# none\ntwo\n--requirement=../requirements.txt");
        let all = load(&fixture.repo(), "requirements.txt");
        let names: Vec<_> = all.listed.iter().map(|listed| &listed.requirement.name).collect();
        assert_eq!(names, ["one", "two"]);
        assert!(!all.has_unnamed && all.unreadable.is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn names_are_normal_and_spans_in_the_text(text in "([-a_.é#;@=\\[\\]\\\\\n ]|-r){0,30}") {
            for listed in load(&Fixture::new().file("r.txt", &text).repo(), "r.txt").listed {
                prop_assert_eq!(normalize(&listed.requirement.name), listed.requirement.name);
                prop_assert!(text.get(listed.span).is_some());
            }
        }
    }
}
