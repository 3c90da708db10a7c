use a0kit_python::{Source, Version, span};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};

const PRINT: Rule = Rule {
    id: "house/print",
    summary: "The plugin's Python calls `print`",
    explanation: "Users never see A0's standard output. Write to the chat's log.",
    bad: &[("hooks.py", "print('installed')\n")],
    good: &[("hooks.py", "# print('installed')\n")],
    check: print,
    ..Rule::STATIC
};

fn print(repo: &Repo) -> Outcome {
    for (_, file) in repo.shipped()?.filter(|(path, _)| path.ends_with(".py")) {
        let Ok(source) = Source::read(repo, &file.path, Version::NEWEST) else {
            return skip(format!("`{}` does not parse", file.path));
        };
        for call in source.module().calls.iter().filter(|call| call.name == "print") {
            let finding = Finding::new("nobody sees this").help("write to the chat's log");
            repo.report(finding.span(&file.path, span(call.node)));
        }
    }
    Ok(())
}

a0kit_sdk::export_policy!(&[PRINT]);

#[test]
fn the_examples_hold() {
    a0kit_sdk::testing::assert_catalogue(&[PRINT]);
}
