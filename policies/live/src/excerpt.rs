//! Excerpts of other programs' output, for a finding's message.

use a0kit_sdk::Finding;

const LINES: usize = 20;
const LINE_CHARS: usize = 300;

/// `headline`, then the end of `text`, which is where a traceback or a log names the cause.
pub fn with_tail(headline: &str, text: &str) -> String {
    let lines: Vec<_> = text.trim().lines().map(clipped).collect();
    match &lines[lines.len().saturating_sub(LINES)..] {
        [] => headline.into(),
        [only] => format!("{headline}: {only}"),
        tail => format!("{headline}:\n{}", tail.join("\n")),
    }
}

/// `headline`, then the first of `lines`, and how many more there are.
pub fn with_head(headline: &str, lines: &[String]) -> String {
    let shown = lines.iter().take(LINES).map(|line| format!("\n{}", clipped(line)));
    let more = (lines.len() > LINES).then(|| format!("\nand {} more", lines.len() - LINES));
    format!("{headline}:{}", shown.chain(more).collect::<String>())
}

/// A finding from a Python traceback: its exception, at its innermost frame in the plugin.
/// `in_repo` gives the repository path of a file in the container.
pub fn traceback(headline: &str, text: &str, in_repo: impl Fn(&str) -> Option<String>) -> Finding {
    let mut frames = text.lines().rev().filter_map(|line| {
        let (file, rest) = line.trim_start().strip_prefix("File \"")?.split_once("\", line ")?;
        Some((in_repo(file)?, rest.split(',').next()?.parse().ok()?))
    });
    match frames.next() {
        Some((path, line)) => Finding::new(with_tail(headline, &exception(text))).at(path, line, 1),
        None => Finding::new(with_tail(headline, text)),
    }
}

/// What follows the last frame, or comes before the first where A0 has moved it to the top.
fn exception(traceback: &str) -> String {
    let last_frame = traceback.rsplit("\n  File \"").next().unwrap_or_default();
    let below = last_frame.lines().skip(1).skip_while(|it| it.is_empty() || it.starts_with(' '));
    match below.collect::<Vec<_>>().join("\n") {
        below if below.is_empty() => traceback.lines().next().unwrap_or_default().into(),
        below => below,
    }
}

pub fn clipped(line: &str) -> String {
    match line.char_indices().nth(LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use a0kit_sdk::Place;

    use super::*;

    #[test]
    fn a_traceback_is_placed_at_its_innermost_frame_in_the_plugin() {
        let text = "Traceback (most recent call last):\n  File \"/p/a.py\", line 2, in <module>\n  \
                    File \"/p/b.py\", line 7, in f\n  File \"/lib/c.py\", line 9, in g\nKeyError: 'x'\n";
        let finding = traceback("it fails", text, |file| file.strip_prefix("/p/").map(Into::into));
        assert_eq!(finding.message, "it fails: KeyError: 'x'");
        assert_eq!(finding.path.as_deref(), Some("b.py"));
        assert_eq!(finding.place, Place::Position { line: 7, column: 1 });
    }

    #[test]
    fn an_exception_has_all_its_lines_wherever_a0_puts_it() {
        let frames = "Traceback:\n  File \"/p/a.py\", line 2, in f\n    f()\n";
        assert_eq!(exception(&format!("{frames}SystemExit: no\n  key")), "SystemExit: no\n  key");
        assert_eq!(exception(&format!("KeyError: 7\n\n{frames}\n")), "KeyError: 7");
    }
}
