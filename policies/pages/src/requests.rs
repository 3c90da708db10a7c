//! Judges the answers to a page's requests.

use crate::errors::{NO_NETWORK, REFUSED};
use crate::fault::Fault;
use crate::fault::Verdict::{self, Doubt, Error, Unjudged};
use crate::probe::{Request, Seen};
use crate::sources::{File, Place, Sources, groups, matches};

const PARTS: [&str; 4] = [".js", ".mjs", ".css", ".html"];

impl Request {
    pub fn is_on_a0(&self) -> bool {
        self.url.starts_with('/')
    }

    /// Whether the plugin asked for data or code, and did not get it.
    pub fn is_refusal(&self, sources: &Sources) -> bool {
        let is_decoration =
            matches(r"\.(png|jpe?g|gif|svg|webp|ico|woff2?|ttf)$|//fonts\.", &self.url);
        let is_plugins = || {
            !self.is_on_a0()
                || self.url.contains("plugins")
                || sources.find(self.name(), None).is_some()
        };
        (self.is_declined || self.has_failed()) && !is_decoration && is_plugins()
    }

    fn has_failed(&self) -> bool {
        !(200..400).contains(&self.status)
    }

    fn name(&self) -> &str {
        self.url.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it asks for something that a page is made of.
    fn is_part(&self) -> bool {
        PARTS.iter().any(|extension| self.url.ends_with(extension))
    }
}

/// `is_as_user` says whether the requests had the arguments that a user's have.
pub fn judge<'a>(
    seen: &Seen,
    sources: &'a Sources,
    page: Option<&'a File>,
    is_as_user: bool,
) -> Vec<Fault<'a>> {
    let is_noticed = seen.errors.iter().any(|error| !error.is_handled);
    let failed = seen.requests.iter().enumerate().filter(|(index, request)| {
        // A0 asks again with a new token, and a plugin may try another address.
        let mut later = seen.requests[index + 1..].iter();
        request.has_failed() && !later.any(|it| it.name() == request.name() && !it.has_failed())
    });
    let fault = |(_, request): (_, &Request)| match request.status {
        _ if !request.is_on_a0() => request
            .is_part()
            .then(|| Fault::unjudged(format!("a page loads {}", request.url), NO_NETWORK)),
        500 => exception(&request.url, &request.body, sources, is_as_user),
        403..=405 => not_served(request, sources, page, is_noticed),
        _ => None,
    };
    failed.filter_map(fault).collect()
}

/// A request that A0 itself turns down. What a handler says is the handler's business.
fn not_served<'a>(
    request: &Request,
    sources: &'a Sources,
    page: Option<&'a File>,
    is_noticed: bool,
) -> Option<Fault<'a>> {
    let Request { url, status, body, .. } = request;
    let handler = sources.file(&format!("api/{}.py", request.name()));
    let (problem, help) = if body.starts_with("CSRF token") {
        (
            "A0 refuses without its CSRF token",
            "call it with `callJsonApi` or `fetchApi` from `/js/api.js`".into(),
        )
    } else if *status == 405 && body.starts_with("Method ") {
        (
            "does not allow that method",
            "send a POST, or list the method in the handler's `get_methods`".into(),
        )
    } else if url.starts_with("/api/") && !body.starts_with("API endpoint not found") {
        return None;
    } else if handler.is_some() {
        (
            "A0 does not serve",
            format!("the handler is at `/api/plugins/{}/{}`", sources.plugin, request.name()),
        )
    } else if url.starts_with("/api/") {
        ("A0 does not serve", "correct the address, or add the handler's file to `api/`".into())
    } else {
        (
            "A0 does not serve",
            format!(
                "correct the path; A0 serves the folder `webui` at `/plugins/{}/webui/`",
                sources.plugin
            ),
        )
    };
    let is_own = sources.inside(url).is_some();
    // The code may have put the address together, or have it relative to its own.
    let tails = url.match_indices('/').map(|(at, _)| &url[at + 1..]);
    let place = tails
        .filter(|it| {
            is_own
                || handler.is_some()
                || request.is_part()
                || it.contains('/')
                || url.starts_with("/api/")
        })
        .find_map(|tail| quoted(tail, sources, page));
    let is_needed = request.is_part() || url.starts_with("/api/") || handler.is_some();
    let verdict = match place {
        None if !is_own => return None,
        _ if !is_needed => Doubt("the page may do without that file"),
        _ if is_own || is_noticed || (handler.is_some() && url.contains("plugins/")) => Error,
        _ => Unjudged("it may only be looking for another plugin"),
    };
    let place = place.or(page.map(|file| file.at(0)));
    Some(
        Fault::new(verdict, place, format!("the page asks for `{url}`, which {problem}"))
            .help(help),
    )
}

/// Where `text` is the end of a string.
fn quoted<'a>(text: &str, sources: &'a Sources, page: Option<&'a File>) -> Option<Place<'a>> {
    let mut places = page.into_iter().chain(sources.web()).flat_map(|file| file.places(text));
    places.find(|it| {
        it.after()[text.len()..].starts_with(['"', '\'', '`', '?', ')']) && !it.is_comment()
    })
}

/// Judges the traceback with which A0 answered `url`. None if the plugin has no part in it.
pub fn exception<'a>(
    url: &str,
    traceback: &str,
    sources: &'a Sources,
    is_as_user: bool,
) -> Option<Fault<'a>> {
    let headline = raised(traceback)?;
    let handler = || sources.file(&format!("api/{}.py", sources.inside(url)?));
    let place = raised_at(traceback, sources).or_else(|| Some(handler()?.at(0)))?;
    let verdict = match place.after().starts_with("raise ") {
        true => Unjudged(REFUSED),
        false => verdict_on(headline, is_as_user),
    };
    let caller =
        if sources.inside(url).is_some() { format!("`{url}`") } else { "a config hook".into() };
    let fault =
        Fault::new(verdict, place, format!("{caller} fails when the page calls it: {headline}"));
    Some(fault.help("fix that line; `a0.log` among the evidence has the traceback"))
}

/// The line of a Python traceback that names its exception. A0 moves it to the top.
pub fn raised(traceback: &str) -> Option<&str> {
    let mut lines = traceback.lines().take(1).chain(traceback.lines().rev());
    lines.find(|line| matches(r"^[\w.]+(Error|Exception)\b", line))
}

/// The innermost frame of a Python traceback that lies in the plugin.
pub fn raised_at<'a>(traceback: &str, sources: &'a Sources) -> Option<Place<'a>> {
    traceback.lines().rev().find_map(|line| {
        let [path, line] = groups(r#"^\s*File "(.+)", line (\d+)"#, line)?;
        Some(sources.served(path)?.line(line.parse().ok()?))
    })
}

fn verdict_on(headline: &str, is_as_user: bool) -> Verdict {
    match headline.split(':').next().unwrap_or_default() {
        "NameError" | "UnboundLocalError" | "SyntaxError" | "IndentationError" => Error,
        "ImportError" | "ModuleNotFoundError" => {
            match matches(r"'(usr|helpers|plugins|python|agent)[.']|relative import", headline) {
                true => Error,
                false => Unjudged("that package may need a download"),
            }
        }
        "KeyError" if matches("(?i)key'|token|secret|password|(?-i)'[A-Z_]+'", headline) => {
            Unjudged(REFUSED)
        }
        "AttributeError" | "TypeError" if headline.contains("NoneType") => match is_as_user {
            true => Doubt(REFUSED),
            false => Unjudged(REFUSED),
        },
        "AttributeError" | "TypeError" | "KeyError" | "IndexError" if is_as_user => Error,
        "AttributeError" | "TypeError" => Doubt("a user's request may have other values"),
        _ => Unjudged(REFUSED),
    }
}
