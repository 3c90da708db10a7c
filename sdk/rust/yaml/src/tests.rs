use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Error, Limits, Node};

fn parse(text: &str) -> Result<Node, Error> {
    super::parse(text, Limits::default())
}

fn value_of(text: &str) -> Node {
    parse(text).unwrap().get("k").unwrap().clone()
}

#[test]
fn scalars_have_the_types_of_yaml_1_1() {
    let kinds = [
        ("a number", &["1.0", "1.", "-3", "0x1f", "017", "1_000", "1:30", ".5", "1.0e+3"][..]),
        ("a string", &["1.0.0", "1e3", "08", "'1.0'", "!!str 1", "y", "0o7", "1:60", "2026-1-1"]),
        ("a boolean", &["no", "On", "TRUE"]),
        ("a date", &["2024-02-29", "2026-1-1 10:00:00.5 +2"]),
        ("null", &["", "~", "null"]),
    ];
    for (kind, texts) in kinds {
        for text in texts {
            assert_eq!(value_of(&format!("k: {text}\n")).kind(), kind, "{text}");
        }
    }
}

#[test]
fn spans_count_bytes() {
    let text = "# é\né: [ü, 1.0]  # ü\nq: 'é'  # c\nlist:\n  - a\n\n# next\nz: 1\n";
    let root = parse(text).unwrap();
    let source = |key| &text[root.get(key).unwrap().span.clone()];
    assert_eq!([source("é"), source("q"), source("list")], ["[ü, 1.0]", "'é'", "- a"]);
}

#[test]
fn the_later_key_wins_and_own_keys_beat_merged_ones() {
    assert_eq!(value_of("k: a\nk: b\n").as_str(), Some("b"));
    let anchors = "a: &a {k: first}\nb: &b {k: second}\n";
    assert_eq!(value_of(&format!("{anchors}<<: [*a, *b]\n")).as_str(), Some("first"));
    assert_eq!(value_of(&format!("{anchors}k: own\n<<: *a\n")).as_str(), Some("own"));
}

#[test]
fn refuses_what_pyyaml_refuses() {
    let texts = [
        "k:\tv\n",
        "k: a\tb\n",
        "k: a: b\n",
        "k: {{ name }}\n",
        "k: !env HOME\n",
        "k: 2026-02-30\n",
        "k: =\n",
        "k: \u{7}\n",
        "k: 1\n---\nk: 2\n",
        "<<: 1\n",
        "k: 1\n: 2\n",
        "...\nk: 1\n",
        "k: pasted\u{2028}text\n",
    ];
    for text in texts {
        assert!(parse(text).is_err(), "{text:?}");
    }
    assert_eq!(value_of("a: []# none\r\nk: 'v'# why").as_str(), Some("v"));
    assert!(parse("k: \"a\tb\" # \t\nb: |\n  \tx\n").is_ok());
}

#[test]
fn indentation_does_not_count_inside_quotes_and_brackets() {
    let text = "a:\n  q: \"one\ntwo\"\n  l: [\nx,\n'y'\n]\nk: [\n1.0\n]\n";
    let root = parse(text).unwrap();
    assert_eq!(root.get("a").unwrap().get("q").unwrap().as_str(), Some("one two"));
    assert_eq!(&text[value_of(text).items().unwrap()[0].span.clone()], "1.0");
}

#[test]
fn holds_its_limits() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(parse(&nested(128)).is_ok());
    assert!(parse(&nested(129)).unwrap_err().message.contains("128 levels"));
    assert!(parse(&"- ".repeat(100_000)).unwrap_err().message.contains("128 levels"));
    assert!(parse(&"#".repeat(1 << 20)).is_ok());
    assert!(parse(&"#".repeat((1 << 20) + 1)).unwrap_err().message.contains("1048576 bytes"));
    let doubling: String = (1..40).map(|n| format!("- &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(parse(&format!("- &a0 x\n{doubling}")).unwrap_err().message.contains("aliases"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_place_lies_in_the_text(text in "([-:,#&*!|>'\"\\[\\]{}é\n\r\t ]|a|<<|: |\n  ){0,24}") {
        let mut nodes = match parse(&text) {
            Ok(root) => vec![root],
            Err(error) => {
                prop_assert!(text.is_char_boundary(error.offset));
                Vec::new()
            }
        };
        while let Some(node) = nodes.pop() {
            prop_assert!(text.get(node.span.clone()).is_some());
            nodes.extend_from_slice(node.items().unwrap_or_default());
            nodes.extend(node.entries().unwrap_or_default().iter().map(|(_, value)| value.clone()));
        }
    }
}
