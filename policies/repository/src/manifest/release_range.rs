//! One range of releases, as later A0s read it from a manifest's `a0_version`.

use std::cmp::Ordering;

/// Comparisons that must all hold.
pub struct ReleaseRange(Vec<Comparison>);

struct Comparison {
    accepted: &'static [Ordering],
    version: Vec<u32>,
    /// Whether only as many parts are compared as `version` has, as for `3.*`.
    is_prefix: bool,
}

const OPERATORS: [(&str, &[Ordering]); 7] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    ("==", &[Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
    ("", &[Ordering::Equal]),
];

impl ReleaseRange {
    /// Reads `3.0`, `>=3.0,<4.0`, `~=3.1`, `3.0 - 3.5`, `3.*` or `*`.
    pub fn parse(text: &str) -> Option<Self> {
        let clauses = match text.split_once(" - ") {
            _ if matches!(text.trim(), "" | "*") => Vec::new(),
            Some((first, last)) => vec![format!(">={first}"), format!("<={last}")],
            None => text.split(',').map(|it| it.trim().to_owned()).collect(),
        };
        let mut all = Vec::new();
        for clause in clauses {
            match clause.strip_prefix("~=") {
                Some(least) => {
                    all.push(Comparison::parse(&format!(">={least}"))?);
                    all.push(Comparison::parse(&format!("{}.*", least.rsplit_once('.')?.0))?);
                }
                None => all.push(Comparison::parse(&clause)?),
            }
        }
        Some(Self(all))
    }

    pub fn allows(&self, release: &str) -> bool {
        numbers(release).is_some_and(|release| self.0.iter().all(|it| it.holds_for(&release)))
    }

    pub fn allows_everything(&self) -> bool {
        self.0.is_empty()
    }
}

impl Comparison {
    fn parse(text: &str) -> Option<Self> {
        let mut operators = OPERATORS.iter();
        let (version, accepted) =
            operators.find_map(|(sign, it)| Some((text.strip_prefix(sign)?, *it)))?;
        let prefix = version.strip_suffix(".*");
        Some(Self {
            accepted,
            version: numbers(prefix.unwrap_or(version))?,
            is_prefix: prefix.is_some(),
        })
    }

    fn holds_for(&self, release: &[u32]) -> bool {
        let length =
            if self.is_prefix { self.version.len() } else { self.version.len().max(release.len()) };
        let part = |numbers: &[u32], at| numbers.get(at).copied().unwrap_or(0);
        let order = (0..length).map(|at| part(release, at).cmp(&part(&self.version, at)));
        self.accepted.contains(&order.fold(Ordering::Equal, Ordering::then))
    }
}

/// The numbers of `v3.0`. What marks a build or a pre-release, as in `3.0rc1`, is left out.
fn numbers(version: &str) -> Option<Vec<u32>> {
    let version = version.trim().trim_start_matches(['v', 'V']);
    let (numbers, rest) =
        version.split_at(version.find(['a', 'b', 'r', '+']).unwrap_or(version.len()));
    let is_one_word = rest.chars().all(|c| c.is_ascii_alphanumeric() || "+.".contains(c));
    numbers.split('.').map(|part| part.parse().ok().filter(|_| is_one_word)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::ReleaseRange;

    #[test]
    fn each_form_allows_its_releases() {
        for (range, allowed) in [
            ("*", "1.9 1.10 2.0 2.1"),
            ("v2.0.0", "2.0"),
            (">=1.10, <2.1", "1.10 2.0"),
            ("1.9 - 2.0", "1.9 1.10 2.0"),
            ("1.*", "1.9 1.10"),
            ("~=1.10", "1.10"),
            ("!=2.*,>1.9", "1.10"),
        ] {
            let range = ReleaseRange::parse(range);
            let mut releases = vec!["1.9", "1.10", "2.0", "2.1"];
            releases.retain(|release| range.as_ref().is_some_and(|it| it.allows(release)));
            assert_eq!(releases.join(" "), allowed);
        }
        for range in ["^2.0", "2.x", "1.9 || 2.0", ">=", "newest", "~=2"] {
            assert!(ReleaseRange::parse(range).is_none(), "{range}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_bound_splits_the_releases(bound in "[0-3]\\.[0-9]{1,2}", release in "[0-3]\\.[0-9]{1,2}") {
            let allows = |sign| ReleaseRange::parse(&format!("{sign}{bound}")).map(|it| it.allows(&release));
            prop_assert_eq!(allows(">="), allows("<").map(|it| !it));
            prop_assert!(allows(">=").is_some());
        }
    }
}
