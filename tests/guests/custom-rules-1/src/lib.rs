//! The first release of a team's own rules.

mod words;

use a0kit_sdk::{Level, Levels, Rule};

a0kit_sdk::export_policy!(&[
    Rule {
        id: "house/todo",
        summary: "The README says TODO",
        levels: Levels::all(Level::Warn),
        check: |repo| words::forbid(repo, "TODO"),
        ..Rule::STATIC
    },
    Rule {
        id: "house/draft",
        summary: "The README says DRAFT",
        levels: Levels::new(Level::Off, Level::Error),
        mandatory: true,
        check: |repo| words::forbid(repo, "DRAFT"),
        ..Rule::STATIC
    },
]);
