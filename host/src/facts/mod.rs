//! What Agent Zero offers, release by release. The host stores and serves these names; only
//! components know what they mean.

mod release;
mod table;

use std::collections::BTreeMap;

pub(crate) use release::{Mask, release_number};
pub(crate) use table::{Extracted, Table};

use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fact {
    pub name: String,
    pub detail: String,
    pub on_target: bool,
    pub releases: Mask,
}

/// The known releases, and the A0 that a plugin is judged against.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    known: Table,
    /// The target's release, if it says.
    pub release: Option<String>,
    /// False when the target's facts are borrowed from the nearest known release.
    pub exact: bool,
    /// Whether nobody named the target, so that it is merely the newest known release.
    pub assumed: bool,
    target: Target,
}

#[derive(Clone, Debug, Default)]
enum Target {
    #[default]
    None,
    /// The index of a known release.
    Known(usize),
    /// Read from a source tree or an image.
    Extracted(Table),
}

impl Facts {
    /// Judges against `release`, or the newest known one.
    pub(crate) fn of_release(known: Table, release: Option<&str>) -> Result<Self> {
        let Some(wanted) = release.or(known.releases().last().map(String::as_str)) else {
            return Ok(Self::default());
        };
        let choices = || format!("the rules know {}", known.releases().join(", "));
        let number = release_number(wanted).ok_or_else(|| {
            Error::usage(format!("`{wanted}` is not an A0 release such as `2.6`")).help(choices())
        })?;
        let not_newer = |name: &String| release_number(name).is_some_and(|known| known <= number);
        let nearest = known.releases().iter().rposition(not_newer);
        if nearest.is_none() && !known.releases().is_empty() {
            return Err(Error::usage(format!("A0 {wanted} is older than any known release"))
                .help(format!("{}; `--a0-source DIR` reads any other", choices())));
        }
        Ok(Self {
            exact: nearest.is_some_and(|at| release_number(&known.releases()[at]) == Some(number)),
            assumed: release.is_none(),
            release: Some(wanted.trim_start_matches(['v', 'V']).to_owned()),
            target: nearest.map_or(Target::None, Target::Known),
            known,
        })
    }

    /// Judges against facts that were read from A0 itself.
    pub(crate) fn of_source(known: Table, extracted: Table) -> Self {
        let release = extracted.starting_with("release\t").next().map(|(name, ..)| name.to_owned());
        Self { known, release, exact: true, assumed: false, target: Target::Extracted(extracted) }
    }

    pub(crate) fn releases(&self) -> &[String] {
        self.known.releases()
    }

    /// The indices of at most `count` releases: the newest, and the target however old it is.
    pub(crate) fn newest_and_target(&self, count: usize) -> Vec<usize> {
        let known = self.releases().len();
        let mut indices: Vec<_> = (known.saturating_sub(count)..known).collect();
        if let (Target::Known(target), Some(first)) = (&self.target, indices.first_mut()) {
            *first = usize::min(*target, *first);
        }
        indices
    }

    pub(crate) fn lookup(&self, kind: &str, name: &str) -> Vec<Fact> {
        self.search(kind, &format!("{name}\t"))
    }

    pub(crate) fn search(&self, kind: &str, prefix: &str) -> Vec<Fact> {
        let prefix = format!("{kind}\t{prefix}");
        let mut found = BTreeMap::new();
        for (name, detail, releases) in self.known.starting_with(&prefix) {
            let on_target = matches!(self.target, Target::Known(index) if releases.contains(index));
            found.insert((name, detail), (on_target, releases));
        }
        if let Target::Extracted(table) = &self.target {
            for (name, detail, _) in table.starting_with(&prefix) {
                found.entry((name, detail)).or_default().0 = true;
            }
        }
        let fact = |((name, detail), (on_target, releases)): ((&str, &str), _)| Fact {
            name: name.into(),
            detail: detail.into(),
            on_target,
            releases,
        };
        found.into_iter().map(fact).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    fn table(releases: &[(&str, &[&str])]) -> Table {
        let fact = |name: &&str| ("module".to_owned(), (*name).to_owned(), String::new());
        let release = |(release, names): &(&str, &[&str])| {
            ((*release).to_owned(), names.iter().map(fact).collect())
        };
        Table::new(
            Table::default().render_with(&Vec::from_iter(releases.iter().map(release))).into(),
        )
    }

    #[test]
    fn an_unknown_release_borrows_from_the_one_before_it() {
        let known = table(&[("1.9", &["old"]), ("1.10", &["new"]), ("2.0", &["newest"])]);
        let facts = Facts::of_release(known, Some("v1.11")).unwrap();
        assert!(!facts.exact);
        let on_target = ["old", "new", "newest"].map(|it| facts.lookup("module", it)[0].on_target);
        assert_eq!(on_target, [false, true, false]);
    }

    #[test]
    fn a_source_tree_decides_what_the_target_has() {
        let facts = Facts::of_source(table(&[("1.9", &["a", "b"])]), table(&[("", &["b", "c"])]));
        let found = facts.search("module", "");
        let found: Vec<_> =
            found.iter().map(|it| (&*it.name, it.on_target, it.releases.select(&[0]))).collect();
        assert_eq!(found, [("a", false, 1), ("b", true, 1), ("c", true, 0)]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_search_finds_what_a_scan_finds(
            names in prop::collection::btree_set("[ab.é]{1,4}", 0..30), prefix in "[ab.é]{0,3}",
        ) {
            let known = table(&[("1.0", &names.iter().map(String::as_str).collect::<Vec<_>>())]);
            let found = Facts::of_release(known, None).unwrap().search("module", &prefix);
            let scanned: BTreeSet<_> = names.into_iter().filter(|it| it.starts_with(&prefix)).collect();
            prop_assert_eq!(found.into_iter().map(|it| it.name).collect::<BTreeSet<_>>(), scanned);
        }

        #[test]
        fn any_bytes_can_be_searched(tsv in "[a1\t\n]{0,40}", prefix in "[a\t]{0,2}") {
            let facts = Facts::of_source(Table::new(tsv.into()), Table::default());
            prop_assert!(facts.search("a", &prefix).iter().all(|fact| !fact.on_target));
        }
    }
}
