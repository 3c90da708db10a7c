use a0kit_sdk::{Entry, Finding, Levels, Outcome, Repo, Rule};
use syntax::yaml::{self, Document, Node};
use syntax::{Manifest, paths};

use crate::text::listed;
use crate::thumbnail::image;

pub const RULE: Rule = Rule {
    id: "hub/index-entry",
    summary: "`index.yaml`, its thumbnail or the manifest breaks a rule of the index",
    explanation: "\
The index turns down a submission that breaks one of its rules. Keep a copy of the entry at the \
root of the repository, or in `plugins/<name>/` as the index does, and a0kit checks it:

- `index.yaml` has at most 2,000 characters and no unknown key.
- It has a `title` (50 characters), a `description` (500) and `github`, the repository's URL.
- It may have five `tags` and five `screenshots`, which are URLs of PNG, JPEG or WebP files.
- A `thumbnail` beside it is one of those types, square, and at most 20,480 bytes.
- `plugins/<name>/` holds nothing else and bears the manifest's name.

Without an entry, the rule only warns when the manifest's title or description would not fit one. \
It does not look whether the URLs exist.",
    levels: Levels::HUB,
    bad: &[("index.yaml", "title: Demo\ndescription: Shares a chat.\ngithub: me/demo\n")],
    good: &[(
        "index.yaml",
        "title: Demo\ndescription: Shares a chat.\ngithub: https://github.com/me/demo\n",
    )],
    check,
    ..Rule::STATIC
};

const FILE: &str = "index.yaml";
const KEYS: [&str; 5] = ["title", "description", "github", "tags", "screenshots"];
const LENGTHS: [(&str, usize); 2] = [("title", 50), ("description", 500)];
const IMAGE_TYPES: [&str; 4] = ["png", "jpg", "jpeg", "webp"];
const MAX_CHARACTERS: usize = 2000;
const MAX_ITEMS: usize = 5;
const MAX_THUMBNAIL_BYTES: u64 = 20_480;

fn refusal(what: &str) -> String {
    format!("{what}, so the index refuses the entry")
}

fn check(repo: &Repo) -> Outcome {
    let is_entry = |entry: &&Entry| {
        let folder = paths::parent(&entry.path);
        paths::file_name(&entry.path) == FILE && (folder.is_empty() || is_index_folder(folder))
    };
    let entries: Vec<_> = repo.entries().iter().filter(is_entry).collect();
    if entries.is_empty() {
        for finding in too_long(&*Manifest::load(repo)?) {
            repo.report(finding.lower("the entry may have a shorter one of its own"));
        }
    }
    for entry in entries {
        let mut faults =
            yaml::load(repo, &entry.path).map_or_else(|fault| vec![*fault], |index| faults(&index));
        faults.extend(folder_faults(repo, paths::parent(&entry.path)));
        faults.into_iter().for_each(|finding| repo.report(finding));
    }
    Ok(())
}

fn is_index_folder(folder: &str) -> bool {
    paths::parent(folder) == "plugins"
}

fn faults(index: &Document) -> Vec<Finding> {
    let on_file =
        |what: &str, help: &str| Finding::new(refusal(what)).at(&index.path, 1, 1).help(help);
    let Some(entries) = index.root.entries() else {
        return vec![on_file(
            "it is not a mapping",
            "give it a `title`, a `description` and `github`",
        )];
    };
    let mut faults = too_long(index);
    if index.text.chars().count() > MAX_CHARACTERS {
        faults
            .push(on_file(&format!("it has more than {MAX_CHARACTERS} characters"), "shorten it"));
    }
    for key in KEYS[..3].iter().filter(|key| index.root.get(key).is_none()) {
        faults.push(on_file(&format!("it has no `{key}`"), "add it"));
    }
    faults.extend(entries.iter().filter_map(|(key, value)| field_fault(index, key, value)));
    faults
}

fn too_long(document: &Document) -> Vec<Finding> {
    let fault = |(field, most): (&str, usize)| {
        let node = document.root.get(field)?;
        let length = node.as_str()?.trim().chars().count();
        let message = format!("the `{field}` has {length} characters, and the index takes {most}");
        (length > most).then(|| document.finding(node, message).help("shorten it"))
    };
    LENGTHS.into_iter().filter_map(fault).collect()
}

fn field_fault(index: &Document, key: &Node, value: &Node) -> Option<Finding> {
    let field = key.scalar().unwrap_or_default();
    let fault = |node: &Node, what: &str, help: &str| {
        Some(index.finding(node, refusal(&format!("`{field}` {what}"))).help(help))
    };
    let is_text = |node: &Node| node.as_str().is_some_and(|text| !text.trim().is_empty());
    match field {
        "title" | "description" | "github" if !is_text(value) => {
            fault(key, "is empty or no string", "write some text")
        }
        "github" if !is_repository_url(value.as_str()?.trim()) => fault(
            value,
            "is not the URL of a repository",
            "write `https://github.com/<owner>/<name>`",
        ),
        "tags" | "screenshots" if !value.is_null() => {
            let Some(items) = value.items().filter(|items| items.len() <= MAX_ITEMS) else {
                return fault(key, "is not a list of at most five", "keep five or fewer");
            };
            if let Some(item) = items.iter().find(|item| !is_text(item)) {
                return fault(item, "has an item that is empty or no string", "write some text");
            }
            let is_wrong =
                |item: &&Node| field == "screenshots" && !item.as_str().is_some_and(is_image_url);
            let help = "give an `https://` URL that ends in .png, .jpg, .jpeg or .webp";
            fault(
                items.iter().find(is_wrong)?,
                "has an item that is not the URL of a picture",
                help,
            )
        }
        _ if KEYS.contains(&field) => None,
        _ => fault(key, "is an unknown key", &format!("the keys are {}", listed(&KEYS))),
    }
}

fn after_scheme(url: &str) -> Option<&str> {
    url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))
}

fn is_repository_url(url: &str) -> bool {
    let path = after_scheme(url).and_then(|rest| rest.strip_prefix("github.com/"));
    let parts = path.and_then(|path| path.strip_suffix('/').unwrap_or(path).split_once('/'));
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    parts.is_some_and(|(owner, name)| is_name(owner) && is_name(name))
}

fn is_image_url(url: &str) -> bool {
    let path = after_scheme(url.trim()).and_then(|rest| rest.split(['?', '#']).next());
    path.is_some_and(|path| IMAGE_TYPES.contains(&&*paths::extension(path)))
}

/// Judges what stands beside an `index.yaml`.
fn folder_faults(repo: &Repo, folder: &str) -> Vec<Finding> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let thumbnails = repo.under(&format!("{prefix}thumbnail."));
    let mut faults: Vec<_> =
        thumbnails.iter().take(1).filter_map(|entry| thumbnail_fault(repo, entry)).collect();
    if !is_index_folder(folder) {
        return faults;
    }
    let index = format!("{prefix}{FILE}");
    for extra in repo
        .under(&prefix)
        .iter()
        .filter(|entry| entry.path != index && Some(*entry) != thumbnails.first())
    {
        let finding =
            Finding::new(refusal("the folder holds more than `index.yaml` and one thumbnail"));
        faults.push(finding.in_file(&extra.path).help("remove this file"));
    }
    let manifest = Manifest::load(repo).ok();
    if let Some(name) =
        manifest.as_ref().and_then(Manifest::name).filter(|&name| name != paths::file_name(folder))
    {
        let finding =
            Finding::new(refusal(&format!("the folder is not named after the plugin, `{name}`")));
        faults.push(finding.in_file(index).help(format!("rename it to `plugins/{name}`")));
    }
    faults
}

fn thumbnail_fault(repo: &Repo, entry: &Entry) -> Option<Finding> {
    let what = if !IMAGE_TYPES.contains(&&*paths::extension(&entry.path)) {
        "is not a PNG, JPEG or WebP file".into()
    } else if entry.size > MAX_THUMBNAIL_BYTES {
        format!("has {} bytes", entry.size)
    } else {
        match repo.bytes(&entry.path).ok().and_then(|bytes| image::inspect(&bytes)) {
            None => "does not decode".into(),
            Some(image) if image.width == image.height => return None,
            Some(image) => format!("is {} by {} pixels", image.width, image.height),
        }
    };
    let help = format!("save a square PNG, JPEG or WebP of at most {MAX_THUMBNAIL_BYTES} bytes");
    Some(Finding::new(refusal(&format!("the thumbnail {what}"))).in_file(&entry.path).help(help))
}
