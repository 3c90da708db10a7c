//! `a0kit test`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args as _;

use super::instance::Setup;
use crate::error::{Exit, Result};
use crate::output;
use crate::repo::Repo;
use crate::run::{Progress, Pytest};
use crate::util::interrupt::Interrupt;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Arguments for pytest, such as `-x -k notes`. The first may be the repository's folder
    #[arg(value_name = "ARGS")]
    arguments: Vec<String>,
    #[command(flatten)]
    setup: Setup,
}

impl Args {
    pub(super) async fn run(self, interrupt: &Interrupt) -> Result<Exit> {
        let (path, arguments) = split(&self.arguments);
        let (subject, dependencies, boot) =
            interrupt.cancellable(self.setup.open("test", path)).await?;
        let pytest = Pytest {
            path,
            subject,
            dependencies: &dependencies,
            boot: &boot,
            arguments: &relative_to(path, arguments),
            // The exit code tells the result even if nobody reads on.
            show: |text| drop(output::print(text)),
            progress: Progress::default(),
        };
        let tested = Box::pin(pytest.run(interrupt)).await?;
        tested.error.iter().for_each(output::print_error);
        Ok(tested.exit)
    }
}

/// The repository, and the arguments for pytest.
fn split(arguments: &[String]) -> (&Path, &[String]) {
    let is_repository = |path: &Path| {
        let has_plugin = |repo: Repo| repo.plugin_dir.is_some() || repo.build_command().is_some();
        path.is_dir() && Repo::open(path).map_or(true, has_plugin)
    };
    match arguments {
        [first, rest @ ..] if is_repository(first.as_ref()) => (first.as_ref(), rest),
        all => (".".as_ref(), all),
    }
}

/// pytest runs in the container, where no absolute path of this machine means anything.
fn relative_to(repository: &Path, arguments: &[String]) -> Vec<String> {
    let root = std::path::absolute(repository).unwrap_or_else(|_| PathBuf::from(repository));
    let relative = |argument: &String| {
        let inside = argument.strip_prefix(root.to_str()?.trim_end_matches('/'))?;
        inside.strip_prefix('/').map(String::from)
    };
    arguments.iter().map(|it| relative(it).unwrap_or_else(|| it.clone())).collect()
}

/// Moves a0kit's own flags in the command line of `test` to the front, and the rest behind a `--`.
/// Left to itself, clap would hand pytest an `--offline` that follows one of pytest's flags.
pub(super) fn with_own_flags_first(command_line: Vec<OsString>) -> Vec<OsString> {
    let is_word = |word: &OsString| !word.as_encoded_bytes().starts_with(b"-");
    let name = command_line.iter().skip(1).position(is_word).map(|index| index + 1);
    let Some(name) = name.filter(|&index| command_line[index] == "test") else {
        return command_line;
    };
    let command = Args::augment_args(clap::Command::new("test"));
    let (mut own, mut others) = (command_line[..=name].to_vec(), Vec::new());
    let mut words = command_line.into_iter().skip(name + 1);
    while let Some(word) = words.next().filter(|word| word != "--") {
        let text = word.to_string_lossy();
        let long = text.strip_prefix("--").and_then(|flag| flag.split('=').next());
        match command.get_arguments().find(|it| long.is_some() && it.get_long() == long) {
            Some(flag) if flag.get_action().takes_values() && !text.contains('=') => {
                own.extend([Some(word), words.next()].into_iter().flatten());
            }
            None if !matches!(&*text, "-h" | "--help") => others.push(word),
            _ => own.push(word),
        }
    }
    own.into_iter().chain(["--".into()]).chain(others).chain(words).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn flags_of_a0kit_and_of_pytest_may_come_in_any_order() {
        let sorted = |line: &str| {
            let sorted = super::with_own_flags_first(line.split(' ').map(Into::into).collect());
            sorted.join(std::ffi::OsStr::new(" "))
        };
        assert_eq!(
            sorted("a0kit -v test -vk a --offline tests --image b --pull=never --lf -- --locked"),
            "a0kit -v test --offline --image b --pull=never -- -vk a tests --lf --locked"
        );
        assert_eq!(sorted("a0kit component test -v"), "a0kit component test -v");
    }
}
