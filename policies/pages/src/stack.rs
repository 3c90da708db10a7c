//! Finds the plugin's line for an error of the browser.

use a0kit_sdk::live::Result;

use crate::probe::{PageError, Probe};
use crate::sources::{File, Place, Sources, groups};

/// The error's class and message, without what a logger put before them.
pub fn headline(text: &str) -> &str {
    let first = text.lines().next().unwrap_or_default();
    groups(r"(?:^|\s)(\w*(?:Error|Exception): .*)", first).map_or(first, |[own]| own)
}

/// The name that the message is about, or else the message.
pub fn subject(headline: &str) -> &str {
    let patterns = [
        r"([\w$]+) is not (?:defined|a function|a constructor|iterable)",
        r"\((?:reading|setting) '([^']+)'\)",
        r"^\w*: (.*)",
    ];
    patterns.iter().find_map(|it| groups(it, headline)).map_or(headline, |[name]| name)
}

/// The URL and the line of each frame. The URL of an inline script is empty.
pub fn frames(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().skip(1).filter_map(|line| {
        let [url, line] = groups(r"([^\s(]*):(\d+):\d+\)?$", line)?;
        Some((if ["<anonymous>", "/"].contains(&url) { "" } else { url }, line.parse().ok()?))
    })
}

/// The innermost place in the plugin. `page` is the file that is being opened.
pub fn place<'a>(
    error: &PageError,
    sources: &'a Sources,
    page: Option<&'a File>,
) -> Option<Place<'a>> {
    let subject = subject(headline(&error.text));
    let in_script = frames(&error.text).find_map(|(url, line)| match sources.served(url) {
        Some(file) => Some(file.line(line)),
        None => Some(inline_module(url, sources)?.in_script(line)),
    });
    let in_expression = || {
        let expression = error.expression.as_deref()?.trim();
        match error.component.as_deref().filter(|it| !it.is_empty()) {
            Some(url) => {
                let file = sources.served(url)?;
                let quoted = file.places(expression).find(|it| it.before().ends_with(['"', '\'']));
                let start = quoted.or_else(|| file.find(expression)).unwrap_or(file.at(0));
                Some(
                    file.places(subject)
                        .find(|it| {
                            expression.contains('\n')
                                && (start.offset..start.offset + expression.len())
                                    .contains(&it.offset)
                        })
                        .unwrap_or(start),
                )
            }
            None => sources.find(expression, page),
        }
    };
    let in_classic_script = || {
        let (_, line) = frames(&error.text).next().filter(|(url, _)| url.is_empty())?;
        let files = page.into_iter().chain(sources.web()).filter(|file| file.is_html());
        let scripts = files.flat_map(|file| file.places("<script"));
        scripts
            .map(|it| it.in_script(line))
            .find(|it| it.after().lines().next().is_some_and(|code| code.contains(subject)))
    };
    // A0 names the file that it could not load.
    let in_message = || {
        let mut words =
            error.text.lines().next()?.split([' ', '\'']).map(|it| it.trim_end_matches(':'));
        words.find_map(|url| sources.served(url).map(|it| it.at(0)).or(inline_module(url, sources)))
    };
    in_script.or_else(in_expression).or_else(in_classic_script).or_else(in_message)
}

/// A0 runs the second module of `/plugins/a/b.html` under the name `_plugins_a_b.html.2.js`.
fn inline_module<'a>(url: &str, sources: &'a Sources) -> Option<Place<'a>> {
    let (page, number) = url.strip_suffix(".js")?.rsplit_once('.')?;
    let is_named = |file: &&File| {
        page.ends_with(&format!("plugins/{}/{}", sources.plugin, file.name).replace('/', "_"))
    };
    let index = number.parse::<usize>().ok()?.checked_sub(1)?;
    Some(sources.web().find(is_named)?.inline_modules().nth(index)?.0)
}

/// The place of a syntax error in a module, which has no stack.
pub fn place_of_syntax<'a>(
    error: &PageError,
    sources: &'a Sources,
    probe: &Probe,
) -> Result<Option<Place<'a>>> {
    if !headline(&error.text).starts_with("SyntaxError")
        || error.expression.is_some()
        || error.text.contains("JSON")
    {
        return Ok(None);
    }
    let import = |file: &File| format!("import \"/plugins/{}/{}\";", sources.plugin, file.name);
    let files = sources.web().filter(|file| file.name.ends_with("js"));
    let inline = sources.web().flat_map(File::inline_modules);
    let (places, modules): (Vec<_>, Vec<_>) = files
        .map(|file| (file.at(0), import(file)))
        .chain(inline.map(|(place, code)| (place, code.to_owned())))
        .unzip();
    let found = probe.find_syntax_error(headline(&error.text), &modules)?;
    Ok(found.and_then(|it| match sources.served(&it.url) {
        Some(file) => Some(file.line(it.line)),
        None => Some(places.get(it.index)?.in_script(it.line)),
    }))
}
