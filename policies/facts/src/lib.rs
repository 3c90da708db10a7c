//! Reads from Agent Zero's source what plugins can use. `docs/a0-facts.md` lists the kinds.

mod arguments;
mod code;
mod declarations;
mod environment;
mod files;
mod loaders;
mod main_loop;
mod programs;
mod skills;
mod table;
#[cfg(test)]
mod tests;
mod web;

use a0kit_sdk::Repo;
use a0kit_sdk::extractor::Extracted;

use crate::table::Facts;

a0kit_sdk::export_extractor!(extract);

/// Every A0 that has plugins has these.
const REQUIRED_FILES: [&str; 3] = ["agent.py", "helpers/extension.py", "helpers/plugins.py"];

fn extract(repo: &Repo) -> Result<Vec<Extracted>, String> {
    if let Some(missing) = REQUIRED_FILES.iter().find(|path| !repo.exists(path)) {
        return Err(format!(
            "it has no `{missing}`, so it is not an Agent Zero that loads plugins"
        ));
    }
    let mut facts = Facts::default();
    files::extract(repo, &mut facts);
    web::extract(repo, &mut facts);
    let imported = code::extract(repo, &mut facts);
    environment::extract(repo, &imported, &mut facts);
    loaders::extract(repo, &mut facts);
    programs::extract(repo, &mut facts);
    skills::extract(repo, &mut facts);
    Ok(facts.into_rows())
}
