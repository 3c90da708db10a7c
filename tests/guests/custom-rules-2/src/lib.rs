//! A stricter release of `custom-rules-1`.

#[path = "../../custom-rules-1/src/words.rs"]
mod words;

use a0kit_sdk::Rule;

a0kit_sdk::export_policy!(&[
    Rule {
        id: "house/todo",
        summary: "The README says TODO",
        check: |repo| words::forbid(repo, "TODO"),
        ..Rule::STATIC
    },
    Rule {
        id: "house/fixme",
        summary: "The README says FIXME",
        report_only: true,
        check: |repo| words::forbid(repo, "FIXME"),
        ..Rule::STATIC
    },
]);
