//! Finds the commands that download packages, whether written as a list or as one string.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Installer {
    Apt,
    Other,
}

/// How Python starts another program, or pip in its own process.
const STARTERS: &[&str] =
    &["subprocess", "system(", "popen(", "pip._internal", "pip.main", "import pip", "runpy"];

/// Lines that only talk about a command.
const TALK: &[&str] = &["#", "echo ", "log", "print(", "PrintStyle", "raise "];

/// Those that a file of Python or shell runs.
pub fn called_in(name: &str, source: &str) -> Vec<Installer> {
    if name.ends_with(".py") && !STARTERS.iter().any(|it| source.contains(it)) {
        return Vec::new();
    }
    let is_talk = |line: &str| {
        TALK.iter().any(|it| line.trim_start().starts_with(it))
            && !STARTERS.iter().any(|it| line.contains(it))
    };
    named_in(&source.lines().filter(|line| !is_talk(line)).collect::<Vec<_>>().join("\n"))
}

/// A program's name and its verb may be far apart, as when one is in a variable.
pub fn named_in(text: &str) -> Vec<Installer> {
    let text = text.replace("def install", "").to_ascii_lowercase();
    let words: Vec<_> = text.split(|it: char| !it.is_alphanumeric() && it != '-').collect();
    let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
    let local = words.iter().filter(|it| ["--no-index", "--offline"].contains(it)).count();
    let verbs = ["add", "ci", "download", "install", "sync"];
    let installs = words.iter().filter(|word| verbs.contains(word)).count();
    let others = ["npm", "npx", "pip", "pip3", "pipx", "playwright", "pnpm", "uv", "yarn"];
    let found = [
        (Installer::Apt, has(&["apt", "apt-get"]) && has(&["install"])),
        (Installer::Other, has(&others) && installs > local),
    ];
    found.into_iter().filter_map(|(installer, is_named)| is_named.then_some(installer)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_counts_however_it_is_written_and_talk_of_one_does_not() {
        let found = |code: &str| called_in("hooks.py", &format!("def install():\n    {code}\n"));
        for code in [
            "subprocess.run([\n  sys.executable, '-m', 'pip',\n  'install', 'x'])",
            "os.system(f'/opt/venv-a0/bin/pip3 -q install {name}')",
            "UV = which('uv')\n    subprocess.call([UV, 'sync'])",
            "from pip._internal import main\n    main(['install', 'x'])",
            "print(subprocess.getoutput('npm ci'))",
        ] {
            assert_eq!(found(code), [Installer::Other], "{code}");
        }
        assert_eq!(found("os.system('apt-get -y install x')"), [Installer::Apt]);
        for code in [
            "return 'pip install x'",
            "subprocess.run(['ls'])\n    raise OSError('apt-get install x')  # pip install y",
            "subprocess.run(['pip', 'install', '--no-index', wheel])",
            "subprocess.run(['pip', 'list'])",
        ] {
            assert_eq!(found(code), [], "{code}");
        }
    }
}
