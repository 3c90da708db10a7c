use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Pickle, StepKind, parse};

fn pickles(text: &str) -> Vec<Pickle> {
    parse(text).unwrap().pickles()
}

fn texts(pickle: &Pickle) -> Vec<&str> {
    pickle.steps.iter().map(|step| step.text.as_str()).collect()
}

#[test]
fn backgrounds_tags_and_examples_are_filled_in() {
    let text = "@top\nFeature: Tea\n  Given this is only prose\n  Background:\n    Given a kettle\n\
        @inner\nRule: Hot\n  Background:\n    And water\n  Scenario Outline: Brew <kind>\n    Then I get <kind> <tea>\n\
        Examples:\n  | kind |\n  | green |\n@skip # why\nExamples:\n  | kind |\n  | <kind> |\n";
    let [green, skipped] = &pickles(text)[..] else { panic!() };
    assert_eq!((green.name.as_str(), green.line), ("Brew green", 14));
    assert_eq!(green.tags, ["@top", "@inner"]);
    assert_eq!(texts(green), ["a kettle", "water", "I get green <tea>"]);
    assert_eq!(green.steps[1].kind, StepKind::Context);
    assert!(skipped.is_skipped() && !green.is_skipped());
}

#[test]
fn tables_and_doc_strings_are_unescaped() {
    let text = "Feature:\r\nScenario:\r\n* a\r\n  | x\\|y | \\n\\\\\\z |  ignored\r\n  ```json\r\n   # kept\r\n\r\n \\`\\`\\`\r\n  ```\r\n";
    let step = &pickles(text)[0].steps[0];
    assert_eq!(step.table, Some(vec![vec!["x|y".to_owned(), "\n\\\\z".to_owned()]]));
    let doc_string = step.doc_string.as_ref().unwrap();
    assert_eq!(
        (doc_string.media_type.as_deref(), &*doc_string.content),
        (Some("json"), " # kept\n\n```")
    );
    assert_eq!(step.kind, StepKind::Unknown);
}

#[test]
fn the_longest_keyword_of_the_named_language_counts() {
    let french = "# a remark\n#language : fr\nFonctionnalité: F\nScénario: S\nSachant qu'il pleut\nAlors je reste\n";
    assert_eq!(texts(&pickles(french)[0]), ["il pleut", "je reste"]);
    let japanese = "# language: ja\n機能: F\nシナリオ: S\nならば動く\n";
    assert_eq!(pickles(japanese)[0].steps[0].kind, StepKind::Outcome);
}

#[test]
fn odd_white_space_is_read_or_named() {
    assert_eq!(texts(&pickles("Feature: F\rScenario: S\rThen a\r")[0]), ["a"]);
    let error = parse("Feature: F\nScenario: S\nWhen a\nThen\u{a0}b").unwrap_err();
    assert!(error.message.contains("no-break space"));
}

#[test]
fn a_file_may_be_unfinished() {
    for text in [
        "",
        "# only this",
        "Feature:",
        "Feature: F\nBackground:\nRule:\nScenario Outline:\nExamples:",
    ] {
        assert_eq!(pickles(text), [], "{text}");
    }
    assert_eq!(pickles("Feature:\nBackground:\nGiven a\nScenario: empty")[0].steps, []);
}

#[test]
fn the_first_fault_is_located() {
    let step = "Feature: F\nScenario: S\nGiven a\n";
    let faults = [
        ("prose\nFeature: F".to_owned(), (1, 1)),
        ("# language: xx\nFeature: F".into(), (1, 1)),
        ("Feature: F\n @a b\nScenario: S".into(), (2, 2)),
        ("Feature: F\n@a\nBackground:".into(), (3, 1)),
        (format!("{step}  then b"), (4, 3)),
        (format!("{step}@dangling\n"), (4, 1)),
        (format!("{step}| a |\n| b \\|"), (5, 1)),
        (format!("{step}\"\"\"\n```"), (4, 1)),
        (format!("{step}```\n```\n```\n```"), (6, 1)),
        (format!("{step}Background:"), (4, 1)),
    ];
    for (text, place) in faults {
        let error = parse(&text).unwrap_err();
        assert_eq!((error.line, error.column), place, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_scenarios_or_a_placed_error(
        text in "Feature:\n((Rule:|Background:|Scenario:|Scenario:\nThen |Examples:|Given |@skip|@|#|\\||```| )\
                 (BEH-1|<a>|\\.\\.|div|://|[ é\u{a0}|\\\\#.$/\\[\\]\"a-]){0,6}\r?\n){0,8}"
    ) {
        match parse(&text) {
            Ok(document) => prop_assert!(document.pickles().iter().all(|pickle| pickle.line > 1)),
            Err(error) => prop_assert!(text.is_char_boundary(error.offset)),
        }
    }
}
