//! The plugin's web UI, as text.

use std::rc::Rc;

use a0kit_sdk::{Outcome, Repo};
use syntax::paths;

/// The plugin's own HTML and JavaScript, each file with its path in the repository.
pub fn web_files(repo: &Repo) -> Outcome<Rc<Vec<(String, String)>>> {
    let files = repo.shipped()?.filter(|(inner, _)| {
        (inner.starts_with("webui/") || inner.starts_with("extensions/webui/"))
            && matches!(paths::extension(inner).as_str(), "html" | "htm" | "xhtml" | "js" | "mjs")
            && !inner.contains(".min.")
            && !inner.contains("/vendor/")
    });
    let read = files.map(|(_, entry)| Ok((entry.path.clone(), repo.text_lossy(&entry.path)?)));
    Outcome::clone(&repo.memo("web files", || read.collect::<Outcome<Vec<_>>>().map(Rc::new)))
}
