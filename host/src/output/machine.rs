//! What `a0kit check-machine` prints.

use std::fmt::Write;

use anstyle::AnsiColor;

use crate::machine::{Need, State};
use crate::util::escape::{inline, plain};
use crate::util::secrets;

const INDENT: &str = "                  ";

pub(crate) fn render(needs: &[Need]) -> String {
    let mut out = String::new();
    for Need { name, state } in needs {
        let (word, colour, text, detail, fix) = match state {
            State::Met(found) => ("ok", AnsiColor::Green, found.clone(), None, None),
            State::Later { why, fix } => ("note", AnsiColor::Yellow, why.clone(), None, Some(fix)),
            State::Missing(error) => {
                let (detail, fix) = (error.detail.as_ref(), error.help.as_ref());
                ("error", AnsiColor::Red, error.message.clone(), detail, fix)
            }
            State::NotChecked(first) => {
                ("skipped", AnsiColor::Yellow, format!("fix the {first} first"), None, None)
            }
        };
        let style = colour.on_default().bold();
        let _ = writeln!(out, "{name:9}{style}{word:9}{style:#}{}", inline(&secrets::mask(text)));
        let below = detail.cloned().into_iter().chain(fix.map(|fix| format!("help: {fix}")));
        for text in below {
            for line in plain(&secrets::mask(text)).lines() {
                let _ = writeln!(out, "{INDENT}{line}");
            }
        }
    }
    out
}
