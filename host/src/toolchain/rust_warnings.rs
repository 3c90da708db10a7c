//! The compiler's warnings that mean a test of a Rust hook or step can never fail.

use cargo_metadata::Message;
use cargo_metadata::diagnostic::Diagnostic;

use crate::error::{Error, Result};

/// `messages` is Cargo's output as JSON.
pub(super) fn refuse_hollow_tests(messages: &[u8]) -> Result<()> {
    Message::parse_stream(messages).try_for_each(|message| match message {
        Ok(Message::CompilerMessage(it)) => refusal(&it.message).map_or(Ok(()), Err),
        _ => Ok(()),
    })
}

fn refusal(warning: &Diagnostic) -> Option<Error> {
    let span = warning.spans.iter().find(|span| span.is_primary)?;
    let (fault, next_step) = match warning.code.as_ref()?.code.as_str() {
        "unused_must_use" => (
            "a result is dropped, so its failure would be lost",
            "put `?` after it, or `let _ =` before it if it may fail",
        ),
        "dead_code" if is_test(&span.text.first()?.text) => (
            "a test function never runs",
            "call it from the function that the component exports, or delete it",
        ),
        _ => return None,
    };
    let message = format!("{fault}, at {}:{}", span.file_name, span.line_start);
    Some(Error::usage(message).help(next_step))
}

/// Whether a line starts a function that takes nothing and returns a bare `Result`, as a hook does.
fn is_test(line: &str) -> bool {
    let result = line.split_once("() ->").map(|(_, rest)| rest.split('{').next().unwrap_or(rest));
    result.is_some_and(|it| it.trim().trim_end_matches("<()>").ends_with("Result"))
}
