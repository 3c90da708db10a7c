use std::collections::BTreeMap;

use a0_files::loaded::{in_profile, is_entry_point};
use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::{NotInGit, mentions, paths};

const MANIFEST: (&str, &str) = ("plugin.yaml", "name: demo\n");

pub const RULE: Rule = Rule {
    id: "git-install/missing-file",
    summary: "The plugin needs a file that a clone of its repository lacks",
    explanation: "\
The hub installs a plugin by cloning its repository, and nothing runs your `build` there. So a file \
that ships in your zip is missing for those users if Git ignores it, or if you have not committed it.

A file counts as needed if A0 loads it by its place, or if the plugin's code imports or names it. A \
needed build output is an error. It is a warning if the code may do without it, or if `hooks.py` or \
`execute.py` may make it. A file that is only not yet committed is a warning too.

If you publish only the zip, set `git-install: off` under `rules`.",
    bad: &[
        MANIFEST,
        (".gitignore", "webui/app.js\n"),
        ("a0kit.yml", "build_outputs: [webui/app.js]\n"),
        ("webui/app.js", "export {};\n"),
        ("webui/main.html", "<script type=\"module\" src=\"/plugins/demo/webui/app.js\"></script>\n"),
    ],
    good: &[
        MANIFEST,
        ("webui/main.js", "export {};\n"),
        ("webui/main.html", "<script type=\"module\" src=\"/plugins/demo/webui/main.js\"></script>\n"),
    ],
    check,
    ..Rule::STATIC
};

/// A0 loads these files of a plugin, and all in these folders.
const LOADED: &[&str] = &[
    "default_config.yaml",
    "execute.py",
    "hooks.py",
    "plugin.yaml",
    "webui/config.html",
    "webui/main.html",
];
const LOADED_FOLDERS: &[&str] = &["extensions/webui/", "prompts/", "skills/"];

/// How a page loads another file.
const LOADS: &[&str] = &["from ", "href=", "import ", "path=", "src=", "url("];

/// A line of code that is in Git, or is about to be.
struct Line<'a> {
    path: &'a str,
    number: u32,
    text: &'a str,
}

fn check(repo: &Repo) -> Outcome {
    let NotInGit { built, uncommitted } = NotInGit::load(repo);
    if !repo.plugin_dir()?.is_empty() || (built.is_empty() && uncommitted.is_empty()) {
        return Ok(());
    }
    let is_code =
        |path: &str| matches!(&*paths::extension(path), "css" | "html" | "js" | "mjs" | "py");
    let code = repo.shipped()?.filter(|(path, _)| is_code(path) && !built.contains(*path));
    let code: Vec<_> =
        code.filter_map(|(path, _)| Some((path, repo.text_lossy(path).ok()?))).collect();
    let lines = lines_by_word(&code);
    for path in built.iter().chain(&uncommitted).filter(|path| repo.exists(path)) {
        let Some((finding, is_certain)) = need(path, &lines) else { continue };
        let may_make = |(script, text): &(&str, String)| {
            ["execute.py", "hooks.py"].contains(script)
                && (text.contains("subprocess") || text.contains(paths::file_name(path)))
        };
        let (why, help, doubt) = match built.contains(path) {
            false => ("is not committed", "add it to Git", Some("you may be about to commit it")),
            true => (
                "comes from the build",
                "commit it, or make it in the `install` hook",
                match code.iter().any(may_make) {
                    true => Some("the plugin may make it when it is set up"),
                    false => (!is_certain).then_some("the plugin may do without it"),
                },
            ),
        };
        let message = format!("{}, which {why}, so an install from Git lacks it", finding.message);
        repo.report(Finding { message, lowered: doubt.map(Into::into), ..finding }.help(help));
    }
    Ok(())
}

/// The lines in which each file name occurs, and each word of an import.
fn lines_by_word<'a>(code: &'a [(&'a str, String)]) -> BTreeMap<&'a str, Vec<Line<'a>>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (path, source) in code {
        for (number, text) in (1..).zip(source.lines()) {
            if ["#", "//", "<!--"].iter().any(|it| text.trim_start().starts_with(it)) {
                continue;
            }
            let is_import = is_import(path, text);
            let in_word =
                |c: char| c.is_alphanumeric() || "_-".contains(c) || (c == '.' && !is_import);
            for word in text.split(|c| !in_word(c)).filter(|it| is_import || it.contains('.')) {
                found.entry(word).or_default().push(Line { path, number, text });
            }
        }
    }
    found
}

fn is_import(path: &str, line: &str) -> bool {
    path.ends_with(".py") && matches!(line.split_whitespace().next(), Some("from" | "import"))
}

/// What needs the file, and whether that is certain to fail without it.
fn need(path: &str, lines: &BTreeMap<&str, Vec<Line>>) -> Option<(Finding, bool)> {
    let inner = in_profile(path).unwrap_or(path);
    if is_entry_point(path)
        || LOADED.contains(&path)
        || LOADED_FOLDERS.iter().any(|folder| inner.starts_with(folder))
    {
        return Some((Finding::new(format!("A0 loads `{path}`")).in_file(path), true));
    }
    let module = path.strip_suffix(".py").map(|it| it.trim_end_matches("/__init__"));
    let with = |word| lines.get(word).into_iter().flatten().filter(|line| line.path != path);
    let imports = module.into_iter().flat_map(|module| {
        with(paths::file_name(module)).filter_map(move |line| Some((line, imports(line, module)?)))
    });
    let names = with(paths::file_name(path)).filter_map(|line| Some((line, names(line, path)?)));
    let (line, is_certain) = imports.chain(names).min_by_key(|&(_, is_certain)| !is_certain)?;
    Some((
        Finding::new(format!("this line needs `{path}`")).at(line.path, line.number, 1),
        is_certain,
    ))
}

/// None unless the line imports the module. An indented import may have a fallback.
fn imports(line: &Line, module: &str) -> Option<bool> {
    let folder = paths::file_name(paths::parent(module));
    let is_relative = line.text.trim_start().starts_with("from .");
    let is_own = is_relative || line.text.contains("usr.plugins.");
    let is_beside = paths::parent(line.path) == paths::parent(module);
    let fits = folder.is_empty() || mentions(line.text, folder) || (is_relative && is_beside);
    (is_own && fits).then(|| !line.text.starts_with([' ', '\t']))
}

/// None unless the line names the file. Python may look first whether the file is there.
fn names(line: &Line, path: &str) -> Option<bool> {
    let (folder, name) = (paths::parent(path), paths::file_name(path));
    let is_quoted =
        ["\"", "'", "`", "\"./", "'./"].iter().any(|it| line.text.contains(&format!("{it}{name}")));
    if line.path.ends_with(".py") {
        return (is_quoted || line.text.contains(path)).then_some(false);
    }
    let has_folder = line.text.contains(&format!("{}/{name}", paths::file_name(folder)));
    (has_folder || (is_quoted && paths::parent(line.path) == folder))
        .then(|| LOADS.iter().any(|it| line.text.contains(it)))
}
