//! Turns the bytes of a file into the text that the host and the rules read.

/// The byte order mark.
pub const BOM: char = '\u{feff}';

/// The line and column of the first byte that is not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotUtf8 {
    pub line: u32,
    pub column: u32,
}

/// The text without a byte order mark, and with every line end as LF.
pub fn decode(bytes: Vec<u8>) -> Result<String, NotUtf8> {
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        let valid = valid.strip_prefix(BOM).unwrap_or(&valid);
        let last_line = valid.rsplit('\n').next().unwrap_or_default();
        NotUtf8 { line: count(valid.split('\n')), column: count(last_line.chars()) + 1 }
    })?;
    if text.starts_with(BOM) {
        text.remove(0);
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn count(items: impl Iterator) -> u32 {
    u32::try_from(items.count()).unwrap_or(u32::MAX - 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_bad_byte_is_placed_in_characters() {
        let error = decode(b"\xef\xbb\xbfa\r\n\xc3\xa9b\xe9".to_vec());
        assert_eq!(error, Err(NotUtf8 { line: 2, column: 3 }));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn saved_forms_give_the_same_text(text in "[a-cé\n ]{0,40}", line_end in "\r\n?") {
            let saved = format!("{BOM}{}", text.replace('\n', &line_end));
            prop_assert_eq!(decode(saved.into_bytes()), Ok(text));
        }
    }
}
