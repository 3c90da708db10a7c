use a0kit_sdk::{Finding, Outcome, Repo, Rule};

const TODO: Rule = Rule {
    id: "house/todo",
    summary: "The README holds a TODO",
    explanation: "Users read the README. Finish the sentence, or drop it.",
    bad: &[("README.md", "TODO: say what this does\n")],
    good: &[("README.md", "Shares a chat.\n")],
    check: todo,
    ..Rule::STATIC
};

fn todo(repo: &Repo) -> Outcome {
    for (start, word) in repo.text("README.md")?.match_indices("TODO") {
        let finding = Finding::new("unfinished text").help("finish it, or drop it");
        repo.report(finding.span("README.md", start..start + word.len()));
    }
    Ok(())
}

a0kit_sdk::export_policy!(&[TODO]);
