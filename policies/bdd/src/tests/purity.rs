use a0kit_sdk::testing::Fixture;

use super::{NONE, feature, lines};
use crate::bdd::impure_step::RULE;

/// The steps start on line 3.
fn scenario(steps: &str) -> Fixture {
    feature(&format!("Feature: F\nScenario: S\n{steps}\n"))
}

#[test]
fn selectors_and_internals_are_found() {
    let impure = [
        ("When I click #send", "#send"),
        ("Then the reply box #answer contains \"Hi\"", "#answer"),
        ("* I press #submit", "#submit"),
        ("When I click #post-button to post", "#post-button"),
        ("When I open \".sidebar\"", ".sidebar"),
        ("When I click .btn", ".btn"),
        ("When I click button.save-btn", "button.save-btn"),
        ("Then a.nav-link is shown", "a.nav-link"),
        ("When I click span#close", "span#close"),
        ("Then .saveButton is shown", ".saveButton"),
        ("Then .menu__item is shown", ".menu__item"),
        ("When I click .upload-btn to send the file", ".upload-btn"),
        ("When I fill input[name=\"q\"]", "input[name=\"q\"]"),
        ("Then [aria-busy] is gone", "[aria-busy]"),
        ("When I click //div[@id=\"send\"]", "//div[@id=\"send\"]"),
        ("Then li:nth-child(2) is bold", "li:nth-child(2)"),
        ("Then $store.chats.selected is set", "$store"),
        ("Then querySelectorAll finds two rows", "querySelectorAll"),
        ("Then the x-init block has run", "x-init"),
        ("Then window.sendMessage exists", "window.sendMessage"),
        ("Then shareChat is a function", "is a function"),
        ("Then Alpine.store has it", "Alpine.store"),
    ];
    for (step, culprit) in impure {
        let findings = scenario(step).check(&RULE).findings;
        let [finding] = &findings[..] else { panic!("{step}: {findings:?}") };
        assert!(finding.message.starts_with(&format!("`{culprit}`")), "{step}: {finding:?}");
    }
}

#[test]
fn everyday_words_that_resemble_them_pass() {
    let pure = [
        "When I evaluate the answer",
        "When the model calls \"browser\" with selector=\"#send\"",
        "When the model calls 'browser' with:\n| script | document.title |",
        "Then the tool's result does not contain \"innerHTML\"",
        "Given the container runs Alpine Linux",
        "When I post to #general",
        "Then the #dev-team channel shows it",
        "Then the badge turns #ff0000, not #fff",
        "Then issue #12 about C# and me/repo#readme is linked",
        "When I attach the .pre-commit-config file",
        "When I attach the \".secrets\" folder, .env, *.blend, ~/.config and .eslint-rules.json",
        "When I upload document.pdf, main.py, input.txt and a .heic at 9 a.m.",
        "When I open https://example.org/#intro",
        "When I send \"[data-sheet](sheet.pdf)\" and [top](#start)",
        "Then it says \"Loading...done\", e.g. on .NET 1.5",
        "Then I close the window. The page. Done",
        "When I type [x] and/or a // remark",
        "Then <name>.backup is saved",
    ];
    for step in pure {
        assert_eq!(lines(&RULE, &scenario(step)), NONE, "{step}");
    }
    let described = "Feature: F\n  When people click #send they wait.\nScenario: The #send button\nThen it works\n";
    assert_eq!(lines(&RULE, &feature(described)), NONE);
}

#[test]
fn every_place_that_a_step_takes_text_from_is_read() {
    assert_eq!(
        lines(&RULE, &scenario("When I click <it>\nExamples:\n| it |\n| Send |\n| #send |")),
        [7]
    );
    assert_eq!(
        lines(&RULE, &scenario("When I post to <it>\nExamples:\n| it |\n| #general |")),
        NONE
    );
    assert_eq!(lines(&RULE, &scenario("When I click these\n| Save | .send-btn |")), [4]);
    assert_eq!(lines(&RULE, &feature("Feature: F\nRule: R\nBackground:\nGiven #app is open")), [4]);
    let french = "# language: fr\nFonctionnalité: F\nScénario: S\nQuand je clique sur #send";
    assert_eq!(
        lines(&RULE, &Fixture::new().file("tests/e2e/features/more/b.feature", french)),
        [4]
    );
}

#[test]
fn an_api_in_a_doc_string_is_only_a_warning() {
    let with = |opening: &str, line: &str| scenario(&format!("When I run\n{opening}\n{line}\n```"));
    let findings = with("```", "document.querySelector(\"#send\")").check(&RULE).findings;
    assert!(findings[0].lowered.is_some());
    assert_eq!(lines(&RULE, &with("```js", "document.querySelector(\"#send\")")), NONE);
    assert_eq!(lines(&RULE, &with("```", "and then evaluate #this")), NONE);
}

#[test]
fn options_add_words_and_allow_phrases() {
    let steps = scenario("When I say #hello\nThen the ctxid is set\nAnd the ctxids differ");
    assert_eq!(lines(&RULE, &steps.options(r##"{"words": ["ctxid"], "allow": ["#hello"]}"##)), [4]);
}
