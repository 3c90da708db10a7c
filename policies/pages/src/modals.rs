//! Finds the pages that a plugin opens in dialogs.

use crate::sources::{File, Place, Sources, groups};

const OPENERS: [&str; 3] = ["openModal", "ensureModalOpen", "toggleModal"];
const MAIN_PAGE: &str = "webui/main.html";

/// A constant may be made of other constants, but not of itself.
const DEPTH: usize = 4;

pub struct Modal<'a> {
    /// As the plugin gives it to `openModal`.
    pub url: String,
    /// None if the plugin has no such page.
    pub file: Option<&'a File>,
    /// None for the main page, which A0 opens from the plugin's card.
    pub opener: Option<Place<'a>>,
}

/// The main page first. Those of A0 and of other plugins are left out.
pub fn find(sources: &Sources) -> Vec<Modal<'_>> {
    let url = format!("/plugins/{}/{MAIN_PAGE}", sources.plugin);
    let main = sources.file(MAIN_PAGE).map(|file| Modal { url, file: Some(file), opener: None });
    let mut modals = Vec::from_iter(main);
    for (url, opener) in sources.web().flat_map(|file| opened_in(file, sources)) {
        let file = sources.served(&url).filter(|it| it.name.contains("webui/"));
        let is_misplaced = |it: &File| {
            let is_foreign = url.contains("plugins/")
                || url.contains("components/")
                || url.starts_with("modals/");
            it.is_html() && url.ends_with(&it.name) && (!is_foreign || it.name != MAIN_PAGE)
        };
        let is_own = sources.inside(&url).is_some() || sources.web().any(is_misplaced);
        let is_known = modals.iter().any(|it| {
            it.url == url
                || (file.is_some() && it.file.map(|it| &it.name) == file.map(|it| &it.name))
        });
        if is_own && !is_known {
            modals.push(Modal { url, file, opener: Some(opener) });
        }
    }
    modals
}

fn opened_in<'a>(file: &'a File, sources: &Sources) -> Vec<(String, Place<'a>)> {
    let calls = OPENERS.into_iter().flat_map(|name| file.places(name)).filter_map(|place| {
        let [argument] = groups(r"^\w+(?:\?\.)?\(([^,)]+)", place.after())?;
        Some((value(argument, file, sources, DEPTH)?, place))
    });
    let links = file.places("data-modal-content").filter_map(|place| {
        let tag = file.text[place.before().rfind('<')?..].split('>').next()?;
        groups(r#"\shref=["']([^"']+)"#, tag).map(|[url]| (url.to_owned(), place))
    });
    calls.chain(links).filter(|(_, place)| !place.is_comment()).collect()
}

/// The text of an expression that is made of strings and constants.
fn value(expression: &str, file: &File, sources: &Sources, depth: usize) -> Option<String> {
    let constant = |name: &str| {
        let declaration = format!("const {}", name.trim());
        let place = file
            .find(&declaration)
            .or_else(|| sources.find(&format!("export {declaration}"), None))?;
        let [assigned] = groups(r"^[\w$ ]+=\s*([^;\n]+)", place.after())?;
        value(assigned, place.file, sources, depth.checked_sub(1)?)
    };
    let term = |term: &str| {
        let quoted = |quote| {
            term.trim()
                .strip_prefix(quote)?
                .strip_suffix(quote)
                .filter(|it: &&str| !it.contains(quote))
        };
        let Some(template) = quoted('`') else {
            return quoted('"').or(quoted('\'')).map(Into::into).or_else(|| constant(term));
        };
        let mut pieces = template.split("${");
        let start = pieces.next()?.to_owned();
        pieces.try_fold(start, |text, piece| {
            let (name, rest) = piece.split_once('}')?;
            Some(text + &constant(name)? + rest)
        })
    };
    expression.split('+').map(term).collect()
}
