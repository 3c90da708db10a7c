//! What Agent Zero offers, release by release. The host stores and serves these names; only
//! components know what they mean.

use std::collections::BTreeMap;
use std::fmt::Write;

use bytes::Bytes;

use crate::error::{Error, Result};

/// A fact as an extractor gives it: kind, name and detail.
pub(crate) type Extracted = (String, String, String);

/// A `facts.tsv`. Its rows are sorted, so it is searched where it lies and never parsed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    releases: Vec<String>,
    rows: Bytes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fact {
    pub name: String,
    pub detail: String,
    pub on_target: bool,
    /// Bit `n` is set when the `n`th release has it.
    pub releases: u64,
}

impl Table {
    pub(crate) fn new(tsv: Bytes) -> Self {
        let header = tsv.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let names = String::from_utf8_lossy(header);
        let releases = names.split('\t').skip(1).take(u64::BITS as usize).map(str::to_owned);
        Self { releases: releases.collect(), rows: tsv.slice(tsv.len().min(header.len() + 1)..) }
    }

    /// The text of a table of at most 64 releases, which come oldest first.
    pub(crate) fn render(releases: &[(String, Vec<Extracted>)]) -> String {
        let mut rows = BTreeMap::<String, u64>::new();
        let mut tsv = String::from("release");
        for ((release, facts), bit) in releases.iter().zip(0..u64::BITS) {
            let _ = write!(tsv, "\t{release}");
            for (kind, name, detail) in facts {
                let fields = [kind, name, detail].map(|field| field.replace(['\t', '\n'], " "));
                *rows.entry(fields.join("\t") + "\t").or_default() |= 1 << bit;
            }
        }
        tsv.push('\n');
        for (row, releases) in rows {
            let _ = writeln!(tsv, "{row}{releases:x}");
        }
        tsv
    }

    /// Oldest first.
    pub(crate) fn releases(&self) -> &[String] {
        &self.releases
    }

    /// The name, detail and releases of each row that starts with `prefix`.
    fn starting_with<'a>(
        &'a self,
        prefix: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str, u64)> {
        let line_start = |offset| {
            let before = &self.rows[..offset];
            before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1)
        };
        let (mut low, mut high) = (0, self.rows.len());
        while low < high {
            let middle = low.midpoint(high);
            if &self.rows[line_start(middle)..] < prefix.as_bytes() {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        let rows = self.rows[low..].split(|&byte| byte == b'\n');
        rows.take_while(|row| row.starts_with(prefix.as_bytes())).filter_map(|row| {
            let mut fields = str::from_utf8(row).ok()?.split('\t').skip(1);
            Some((fields.next()?, fields.next()?, u64::from_str_radix(fields.next()?, 16).ok()?))
        })
    }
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

#[derive(Clone, Debug)]
enum Target {
    /// The bit of a known release.
    Known(u64),
    /// Read from a source tree or an image.
    Extracted(Table),
}

impl Default for Target {
    fn default() -> Self {
        Self::Known(0)
    }
}

impl Facts {
    /// Judges against `release`, or the newest known one.
    pub(crate) fn of_release(known: Table, release: Option<&str>) -> Result<Self> {
        let Some(wanted) = release.or(known.releases.last().map(String::as_str)) else {
            return Ok(Self::default());
        };
        let choices = || format!("the rules know {}", known.releases.join(", "));
        let number = release_number(wanted).ok_or_else(|| {
            Error::usage(format!("`{wanted}` is not an A0 release such as `2.6`")).help(choices())
        })?;
        let not_newer = |name: &String| release_number(name).is_some_and(|known| known <= number);
        let nearest = known.releases.iter().rposition(not_newer);
        if nearest.is_none() && !known.releases.is_empty() {
            return Err(Error::usage(format!("A0 {wanted} is older than any known release"))
                .help(format!("{}; `--a0-source DIR` reads any other", choices())));
        }
        Ok(Self {
            exact: nearest.is_some_and(|at| release_number(&known.releases[at]) == Some(number)),
            assumed: release.is_none(),
            release: Some(wanted.trim_start_matches(['v', 'V']).to_owned()),
            target: Target::Known(nearest.map_or(0, |at| 1 << at)),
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

    pub(crate) fn lookup(&self, kind: &str, name: &str) -> Vec<Fact> {
        self.search(kind, &format!("{name}\t"))
    }

    pub(crate) fn search(&self, kind: &str, prefix: &str) -> Vec<Fact> {
        let prefix = format!("{kind}\t{prefix}");
        let mut found = BTreeMap::new();
        for (name, detail, releases) in self.known.starting_with(&prefix) {
            let on_target = matches!(self.target, Target::Known(bit) if releases & bit != 0);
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

/// `v2.10` as numbers, which order releases as their names do not.
pub(crate) fn release_number(name: &str) -> Option<[u32; 3]> {
    let parts = name.trim_start_matches(['v', 'V']).split('.').map(|part| part.parse().ok());
    match parts.collect::<Option<Vec<_>>>()?[..] {
        [major, minor] => Some([major, minor, 0]),
        [major, minor, patch] => Some([major, minor, patch]),
        _ => None,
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
        Table::new(Table::render(&releases.iter().map(release).collect::<Vec<_>>()).into())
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
        let found: Vec<_> = found.iter().map(|it| (&*it.name, it.on_target, it.releases)).collect();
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
