//! The types that YAML 1.1 gives to unquoted scalars.

use super::Value;

/// Fails, with the reason, where PyYAML sees a type and then cannot build it.
pub(super) fn resolve(text: &str) -> Result<Value, String> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Value::Bool(false)
        }
        "=" | "<<" => return Err(format!("a bare `{text}` is reserved")),
        _ if is_integer(text) || is_float(text) => Value::Number(text.into()),
        _ => match date(text) {
            Some(date) if exists(date) => Value::Date(text.into()),
            Some(_) => return Err(format!("`{text}` is read as a date, and there is no such day")),
            None => Value::String(text.into()),
        },
    })
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

/// Digits, among which YAML 1.1 allows `_`.
fn digits(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c == '_' || c.is_digit(radix))
}

/// Whether `text` is between `fewest` and `most` plain digits.
fn is_digits(text: &str, fewest: usize, most: usize) -> bool {
    (fewest..=most).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A decimal number, perhaps followed by places in base 60, as in `1:30:00`.
fn decimal(text: &str) -> bool {
    let mut places = text.split(':');
    let first = places.next().unwrap_or_default();
    first.starts_with(|c: char| c.is_ascii_digit())
        && digits(first, 10)
        && places.all(|place| is_digits(place, 1, 2) && (place.len() == 1 || place < "60"))
}

fn is_integer(text: &str) -> bool {
    let text = unsigned(text);
    match text.split_at_checked(2) {
        Some(("0b", rest)) => !rest.is_empty() && digits(rest, 2),
        Some(("0x", rest)) => !rest.is_empty() && digits(rest, 16),
        _ if text.starts_with('0') => digits(text, 8),
        _ => decimal(text),
    }
}

fn is_float(text: &str) -> bool {
    if matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(unsigned(text), ".inf" | ".Inf" | ".INF")
    {
        return true;
    }
    let Some((whole, rest)) = text.split_once('.') else { return false };
    let fraction = match rest.split_once(['e', 'E']) {
        Some((fraction, exponent)) => {
            let signed = exponent.strip_prefix(['-', '+']);
            if whole.contains(':') || !signed.is_some_and(|power| is_digits(power, 1, usize::MAX)) {
                return false;
            }
            fraction
        }
        None => rest,
    };
    let starts_well = match whole {
        "" => fraction.starts_with(|c: char| c.is_ascii_digit()),
        _ => decimal(unsigned(whole)),
    };
    starts_well && digits(fraction, 10)
}

/// The year, month and day of `2026-01-31`, which a time may follow.
fn date(text: &str) -> Option<[u32; 3]> {
    let (day, time) = match text.split_once(['T', 't', ' ']) {
        Some((day, time)) => (day, Some(time.trim_start())),
        None => (text, None),
    };
    let (year, rest) = day.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let fewest = if time.is_some() { 1 } else { 2 };
    let shaped = is_digits(year, 4, 4) && is_digits(month, fewest, 2) && is_digits(day, fewest, 2);
    (shaped && time.is_none_or(is_time))
        .then(|| [year, month, day].map(|part| part.parse().unwrap_or_default()))
}

fn is_time(text: &str) -> bool {
    let (clock, zone) = text.split_at(text.find([' ', 'Z', '+', '-']).unwrap_or(text.len()));
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
    let is_zone = match zone.trim_start() {
        "" | "Z" => true,
        zone => zone.strip_prefix(['-', '+']).is_some_and(|offset| {
            let (hours, minutes) = offset.split_once(':').unwrap_or((offset, "00"));
            is_digits(hours, 1, 2) && is_digits(minutes, 2, 2)
        }),
    };
    let places: Vec<_> = clock.split(':').collect();
    let [hours, minutes, seconds] = places[..] else { return false };
    is_digits(hours, 1, 2)
        && is_digits(minutes, 2, 2)
        && is_digits(seconds, 2, 2)
        && is_digits(fraction, 0, usize::MAX)
        && is_zone
}

fn exists([year, month, day]: [u32; 3]) -> bool {
    let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    year > 0 && (1..=12).contains(&month) && (1..=days).contains(&day)
}
