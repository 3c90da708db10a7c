//! The releases of A0 that a plugin loads on, and what sets each bound.

use std::collections::BTreeMap;

use super::subject::Sources;
use crate::report::{Bound, Range};
use crate::wasm::{Needs, Spot, View};

pub(super) fn range(view: &View, needs: &[Needs]) -> Range {
    let known = view.facts.releases();
    let obstacles: Vec<_> = known.iter().map(|release| obstacle(needs, release)).collect();
    let fits = |index: usize| obstacles.get(index).is_some_and(Option::is_none);
    let fitting: Vec<_> = (0..known.len()).filter(|&index| fits(index)).collect();
    let is_bound = |index: usize| match fitting.is_empty() {
        true => index + 1 == known.len(),
        false => fits(index + 1) || index.checked_sub(1).is_some_and(fits),
    };
    let mut sources = Sources::new(view);
    let bounds = obstacles.iter().enumerate().filter(|&(index, _)| is_bound(index));
    let bounds = bounds.filter_map(|(index, need)| {
        let Needs { reason, path, offset, .. } = (*need)?;
        Some(Bound {
            excludes: known[index].clone(),
            reason: reason.clone(),
            place: sources.place(path.clone(), Spot::Span(*offset..*offset)),
        })
    });
    Range {
        bounds: bounds.collect(),
        summary: summary(known, &fitting),
        releases: fitting.iter().map(|&index| known[index].clone()).collect(),
    }
}

/// Each known release on which the plugin does not load, with the reason.
pub(super) fn excluded(view: &View, needs: &[Needs]) -> BTreeMap<String, String> {
    let excluded = view.facts.releases().iter().filter_map(|release| {
        let Needs { reason, path, .. } = obstacle(needs, release)?;
        Some((release.clone(), format!("`{path}` {reason}")))
    });
    excluded.collect()
}

fn obstacle<'a>(needs: &'a [Needs], release: &String) -> Option<&'a Needs> {
    needs.iter().find(|need| !need.releases.contains(release))
}

fn summary(known: &[String], fitting: &[usize]) -> String {
    let stretches = fitting.chunk_by(|a, b| a + 1 == *b).map(|stretch| match stretch {
        [first, .., last] => format!("{} to {}", known[*first], known[*last]),
        _ => stretch.iter().map(|&only| known[only].as_str()).collect(),
    });
    match fitting {
        [] => "no known release".into(),
        _ => stretches.collect::<Vec<_>>().join(", "),
    }
}
