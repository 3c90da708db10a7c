use a0kit_sdk::{Finding, Outcome, Repo};

/// Reports each `word` in the README.
pub fn forbid(repo: &Repo, word: &str) -> Outcome {
    for (start, _) in repo.text("README.md")?.match_indices(word) {
        let finding = Finding::new(format!("the README says {word}")).help("finish the text");
        repo.report(finding.span("README.md", start..start + word.len()));
    }
    Ok(())
}
