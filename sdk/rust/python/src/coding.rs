//! The comment with which a file names its encoding, as in `# coding: latin-1`.

/// The encoding in lower case, unless it is one in which a byte that is not UTF-8 is an error.
pub(crate) fn declared(text: &str) -> Option<String> {
    let lines = text.lines().take(2).map(str::trim_start);
    let mut comments = lines.take_while(|line| line.is_empty() || line.starts_with('#'));
    let rest = comments
        .find_map(|line| line.split("coding").skip(1).find_map(|it| it.strip_prefix([':', '='])))?;
    let in_name = |it: &char| it.is_ascii_alphanumeric() || matches!(it, '-' | '_' | '.');
    let name: String = rest.trim_start().to_lowercase().chars().take_while(in_name).collect();
    (!name.is_empty() && !name.starts_with("utf") && !name.ends_with("ascii")).then_some(name)
}

/// Whether reading the encoding as Latin-1 leaves the syntax as it is.
pub(crate) fn is_like_latin1(encoding: &str) -> bool {
    let name = encoding.replace(['-', '_'], "");
    ["latin1", "l1", "iso88591", "iso885915", "cp1252", "windows1252"].contains(&&*name)
}
