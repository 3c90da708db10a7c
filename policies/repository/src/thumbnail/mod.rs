//! The picture on the plugin's card.

pub mod image;
pub mod missing;
pub mod placeholder;
#[cfg(test)]
mod tests;

use a0kit_sdk::{Outcome, Repo};

/// In the order in which A0 tries them.
const EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];

/// The thumbnail that A0 shows.
fn find(repo: &Repo) -> Outcome<Option<String>> {
    let stem = repo.plugin_path("webui/thumbnail")?;
    Ok(EXTENSIONS.iter().map(|ending| format!("{stem}.{ending}")).find(|path| repo.exists(path)))
}
