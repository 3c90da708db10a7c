//! What helps to understand why a step or a hook failed, beside its own message.

use std::time::Duration;

use super::model::Location;
use crate::process::captured::last_lines;
use crate::repo::Repo;
use crate::util::secrets;
use crate::wasm::live::Access;

/// No verdict depends on a clue, so a stuck page, A0 or engine is not waited for.
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// Each reader of the tracer has its own place in the log.
const READER: &str = "a0kit";

#[derive(Default)]
pub(crate) struct Clues {
    pub exception: Option<ServerException>,
    pub printed: String,
    /// As the artifact folder named it.
    pub screenshot: Option<String>,
}

/// An exception that left the plugin's Python code.
pub(crate) struct ServerException {
    /// Its innermost frame in the plugin.
    pub at: Location,
    pub message: String,
}

pub(crate) async fn briefly<T>(work: impl Future<Output = Option<T>>) -> Option<T> {
    tokio::time::timeout(TIME_LIMIT, work).await.ok()?
}

impl ServerException {
    /// The latest one since the last call. None too if A0 is not traced.
    pub(crate) async fn take(live: &Access, repo: &Repo) -> Option<Self> {
        let (tracer, plugin) = (live.instance()?.tracer()?, live.plugin_name());
        let events = briefly(async { tracer.take(plugin, READER).await.ok()? }).await?;
        let exception = events.exceptions.last()?;
        let mut frames = exception.frames.iter().rev();
        let (frame, path) = frames.find_map(|frame| {
            let path = repo.plugin_path(frame.path_in(plugin)?)?;
            repo.entry(&path).is_some().then_some((frame, path))
        })?;
        let text = repo.read_text(&path).unwrap_or_default();
        let code = text.lines().nth(frame.line.saturating_sub(1) as usize).unwrap_or_default();
        let indent = code.chars().take_while(|it| it.is_whitespace()).count() as u32;
        let (class, cause) = (exception.classes.first()?, exception.message.lines().next());
        let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
        let message = format!("`{}` in `{path}` raises {class}{cause}", frame.function);
        Some(Self { at: Location { path, line: frame.line, column: indent + 1 }, message })
    }
}

impl Clues {
    /// The whole story of a failure. With an exception, that comes first and is the place to show,
    /// so `script` says what failed where.
    pub(crate) fn explain(&self, live: &Access, script: &str, message: &str) -> String {
        let mut text = match &self.exception {
            Some(exception) => format!("{}\nthen {script} fails: {message}", exception.message),
            None => message.into(),
        };
        // Part of a secret could not be masked later.
        let printed = last_lines(&secrets::mask(&self.printed));
        if !printed.is_empty() {
            text += "\nit printed:";
            text.extend(printed.lines().flat_map(|line| ["\n    ", line]));
        }
        if let Some((folder, file)) = live.artifacts().zip(self.screenshot.as_ref()) {
            text += &format!("\nscreenshot: {}", folder.location_of(file).display());
        }
        text
    }
}
