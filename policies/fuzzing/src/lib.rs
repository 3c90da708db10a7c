//! The tests named `fuzz`. Each tries the examples of its rules, and under `tools/fuzz.sh`
//! libFuzzer goes on from those.
//!
//! An input is a set of files. Each starts with a line such as `=== tools/greet.py`.

use a0kit_sdk::testing::Fixture;
use a0kit_sdk::{Place, Rule};

const MARK: &str = "\n=== ";

/// Demands that no rule panics on any files, and that each finding and each fix lies in its file.
pub fn static_rules(base: fn() -> Fixture, rules: &'static [Rule]) {
    run(rules, |files| {
        let fixture = base().files(files);
        let (check, repo) = (fixture.checker(), fixture.repo());
        for finding in rules.iter().flat_map(|rule| check(rule).findings) {
            let edits = finding.edits.iter().map(|edit| (&edit.path, &edit.range));
            let place = match (&finding.path, &finding.place) {
                (Some(path), Place::Span(span)) => Some((path, span)),
                _ => None,
            };
            for (path, span) in edits.chain(place) {
                let text = repo.text(path).unwrap_or_default();
                assert!(text.get(span.clone()).is_some(), "outside its file: {finding:?}");
            }
        }
    });
}

/// Gives `test` the files of each example, and then those that the fuzzer makes of them.
pub fn run(rules: &[Rule], test: impl Fn(&[(&str, &str)]) + std::panic::RefUnwindSafe) {
    let examples = rules.iter().flat_map(|rule| [rule.bad, rule.good]);
    let seeds: Vec<String> = examples
        .map(|files| files.iter().map(|(path, text)| format!("{MARK}{path}\n{text}")).collect())
        .collect();
    let try_input = |input: &[u8]| {
        let text = String::from_utf8_lossy(input);
        test(&Vec::from_iter(text.split(MARK).skip(1).filter_map(|file| file.split_once('\n'))));
    };
    seeds.iter().for_each(|seed| try_input(seed.as_bytes()));

    #[cfg(fuzzing)]
    {
        let corpus = std::path::PathBuf::from(std::env::var_os("CORPUS").unwrap_or_default());
        for (number, seed) in seeds.iter().enumerate() {
            assert!(std::fs::write(corpus.join(format!("example-{number}")), seed).is_ok());
        }
        bolero::check!().for_each(try_input);
    }
}
