use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_feature_breaks_a_rule(
        text in "Feature:\n((Rule:|Background:|Scenario:|Scenario:\nThen |Examples:|Given |scenario：|given|Thne |@skip|@|#|\\||```| )\
                 (BEH-1|<a>|\\.\\.|div|://|[ é\u{a0}|\\\\#.$/\\[\\]\"a-]){0,6}\r?\n){0,8}"
    ) {
        let fixture = super::feature(&text)
            .file("docs/spec/behaviour-spec.md", &text)
            .file("docs/spec/e2e.feature.md", &text);
        for rule in &super::rules() {
            prop_assert!(!matches!(fixture.check(rule).outcome, Err(a0kit_sdk::Stop::Other(_))));
        }
    }
}
