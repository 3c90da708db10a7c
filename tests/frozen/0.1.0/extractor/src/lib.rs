use a0kit_sdk::Repo;
use a0kit_sdk::extractor::Extracted;

fn extract(repo: &Repo) -> Result<Vec<Extracted>, String> {
    let paths = repo.entries().iter().map(|entry| entry.path.clone());
    Ok(paths.map(|name| Extracted { kind: "file".into(), name, detail: "frozen".into() }).collect())
}

a0kit_sdk::export_extractor!(extract);
