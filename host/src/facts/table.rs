//! The file `facts.tsv`.

use std::collections::BTreeMap;
use std::fmt::Write;

use bytes::Bytes;

use super::release::{Mask, release_number};

/// A fact as an extractor gives it: kind, name and detail.
pub(crate) type Extracted = (String, String, String);

/// Its rows are sorted, so it is searched where it lies and never parsed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    releases: Vec<String>,
    rows: Bytes,
}

/// Where a release of a new table has its facts.
enum Column<'a> {
    /// At this index of the old table.
    Kept(usize),
    Added(&'a [Extracted]),
}

impl Table {
    pub(crate) fn new(tsv: Bytes) -> Self {
        let header = tsv.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let names = String::from_utf8_lossy(header);
        let releases = names.split('\t').skip(1).map(str::to_owned).collect();
        Self { releases, rows: tsv.slice(tsv.len().min(header.len() + 1)..) }
    }

    /// The text of this table with more releases. One that it has already is replaced.
    pub(crate) fn render_with(&self, added: &[(String, Vec<Extracted>)]) -> String {
        let is_replaced =
            |old: &str| added.iter().any(|(new, _)| release_number(new) == release_number(old));
        let kept = self.releases.iter().zip(0..).filter(|(name, _)| !is_replaced(name));
        let kept = kept.map(|(name, index)| (name, Column::Kept(index)));
        let added = added.iter().map(|(name, facts)| (name, Column::Added(facts)));
        let mut columns: Vec<_> = kept.chain(added).collect();
        columns.sort_by_key(|(name, _)| release_number(name));

        let old_rows = self.rows.split(|&byte| byte == b'\n').filter_map(parse_row);
        let mut rows: BTreeMap<_, _> =
            old_rows.map(|(fields, old)| (key(fields), (old, Mask::default()))).collect();
        let mut tsv = String::from("release");
        for (index, (name, column)) in columns.into_iter().enumerate() {
            let _ = write!(tsv, "\t{name}");
            match column {
                Column::Kept(at) => {
                    let rows = rows.values_mut().filter(|(old, _)| old.contains(at));
                    rows.for_each(|(_, new)| new.insert(index));
                }
                Column::Added(facts) => facts.iter().for_each(|(kind, name, detail)| {
                    rows.entry(key([kind, name, detail])).or_default().1.insert(index);
                }),
            }
        }
        tsv.push('\n');
        for (key, (_, mask)) in rows.iter().filter(|(_, (_, mask))| !mask.0.is_empty()) {
            let _ = writeln!(tsv, "{key}{mask}");
        }
        tsv
    }

    /// Oldest first.
    pub(crate) fn releases(&self) -> &[String] {
        &self.releases
    }

    /// The number of the first line that is no row.
    pub(crate) fn first_bad_line(&self) -> Option<u32> {
        let mut lines = self.rows.split(|&byte| byte == b'\n').zip(2..);
        lines.find(|(row, _)| !row.is_empty() && parse_row(row).is_none()).map(|(_, line)| line)
    }

    /// The name, detail and releases of each row that starts with `prefix`.
    pub(super) fn starting_with<'a>(
        &'a self,
        prefix: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str, Mask)> {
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
        let rows = rows.take_while(|row| row.starts_with(prefix.as_bytes())).filter_map(parse_row);
        rows.map(|([_, name, detail], releases)| (name, detail, releases))
    }
}

/// Its kind, name and detail, and its releases.
fn parse_row(row: &[u8]) -> Option<([&str; 3], Mask)> {
    let mut fields = str::from_utf8(row).ok()?.split('\t');
    Some(([fields.next()?, fields.next()?, fields.next()?], Mask::parse(fields.next()?)?))
}

/// A row without its releases.
fn key(fields: [&str; 3]) -> String {
    fields.map(|field| field.replace(['\t', '\n'], " ") + "\t").concat()
}
