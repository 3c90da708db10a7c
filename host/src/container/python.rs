//! Starting an image's Python before anything is known of the image but that it has a shell.

/// Names and paths that the interpreter may have, the best one first.
pub type Pythons = &'static [&'static str];

/// The start of a command that runs `script` with the first of `pythons` that exists. It is isolated
/// and has no site-packages, so that nothing a plugin installs can reach it.
pub(super) fn command(pythons: Pythons, script: &str) -> Vec<String> {
    let names = pythons.join(" ");
    let finder = format!(
        r#"for python in {names}; do command -v "$python" >/dev/null && exec "$python" "$@"; done
echo "the image has no Python; a0kit looked for {names}" >&2; exit 127"#
    );
    ["/bin/sh", "-c", &finder, "sh", "-I", "-S", "-B", "-c", script].map(String::from).into()
}
