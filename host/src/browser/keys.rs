//! Keys by their names in the DOM, such as `Escape` or `Control+K`.

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::key::Key;

const NAMED: [(&str, Key); 31] = [
    ("Alt", Key::Alt),
    ("ArrowDown", Key::Down),
    ("ArrowLeft", Key::Left),
    ("ArrowRight", Key::Right),
    ("ArrowUp", Key::Up),
    ("Backspace", Key::Backspace),
    ("Control", Key::Control),
    ("Ctrl", Key::Control),
    ("Delete", Key::Delete),
    ("End", Key::End),
    ("Enter", Key::Return),
    ("Escape", Key::Escape),
    ("F1", Key::F1),
    ("F2", Key::F2),
    ("F3", Key::F3),
    ("F4", Key::F4),
    ("F5", Key::F5),
    ("F6", Key::F6),
    ("F7", Key::F7),
    ("F8", Key::F8),
    ("F9", Key::F9),
    ("F10", Key::F10),
    ("F11", Key::F11),
    ("F12", Key::F12),
    ("Home", Key::Home),
    ("Meta", Key::Meta),
    ("PageDown", Key::PageDown),
    ("PageUp", Key::PageUp),
    ("Shift", Key::Shift),
    ("Space", Key::Space),
    ("Tab", Key::Tab),
];

/// Presses the keys in order and lets go in reverse.
pub(super) fn chord(text: &str) -> Result<KeyActions, String> {
    let keys = parse(text)?;
    let downs = keys.iter().map(|&value| KeyAction::Down { value });
    let ups = keys.iter().rev().map(|&value| KeyAction::Up { value });
    Ok(downs.chain(ups).fold(KeyActions::new("keyboard".into()), KeyActions::then))
}

fn parse(text: &str) -> Result<Vec<char>, String> {
    let names: Vec<_> =
        match text.strip_suffix('+').filter(|rest| rest.is_empty() || rest.ends_with('+')) {
            Some(modifiers) => modifiers.split_terminator('+').chain(["+"]).collect(),
            None => text.split('+').collect(),
        };
    let key = |name: &&str| match (
        NAMED.iter().find(|it| it.0.eq_ignore_ascii_case(name)),
        name.parse::<char>(),
    ) {
        (Some(&(_, key)), _) => Ok(key.into()),
        // WebDriver would add Shift to `Control+K`.
        (None, Ok(letter)) if names.len() > 1 => Ok(letter.to_ascii_lowercase()),
        (None, Ok(letter)) => Ok(letter),
        (None, Err(_)) => Err(format!(
            "`{name}` is not a key; use a character or {}",
            NAMED.map(|it| it.0).join(", ")
        )),
    };
    names.iter().map(key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_are_read_in_any_case_and_may_end_in_a_plus() {
        let control = char::from(Key::Control);
        assert_eq!(parse("ctrl+K"), Ok(vec![control, 'k']));
        assert_eq!(parse("Control++"), Ok(vec![control, '+']));
        assert_eq!(parse("+"), Ok(vec!['+']));
        assert_eq!(parse("K"), Ok(vec!['K']));
        assert!(parse("Control+").is_err() && parse("").is_err() && parse("Esc").is_err());
    }
}
