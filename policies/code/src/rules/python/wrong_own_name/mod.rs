//! `python/wrong-own-name`

mod imports;
mod lookups;
mod urls;

use a0kit_sdk::{Outcome, Repo, Rule};

use crate::plugin::Plugin;
use crate::rules::MANIFEST;

pub const RULE: Rule = Rule {
    id: "python/wrong-own-name",
    summary: "The plugin names itself wrongly, in an import, a config look-up or a URL",
    explanation: "\
A0 installs a plugin under the `name` in its manifest, whatever its repository or folder is \
called. Its code is then `usr.plugins.<name>`, its settings are filed under that name, and its \
pages and handlers are below `/plugins/<name>/`. Under any other name the import fails, the \
settings are empty or the request gives 404. Code that catches such errors silently does nothing.

`plugins.<name>` is for built-in plugins only, and a bare `helpers.<module>` looks in A0's \
`helpers`. Scripts that run by themselves may import their neighbours bare.

To use another plugin's code, list that plugin under `depends_on`.

`check --fix` rewrites an import, a look-up or a URL only when nothing else can be meant. In a plugin named `demo` it \
rewrites `plugins.demo` and `usr.plugins.a0_demo`, and leaves `usr.plugins.memo` to you.",
    bad: &[
        MANIFEST,
        ("helpers/store.py", "def load(): ...\n"),
        ("tools/show.py", "from usr.plugins.a0_demo.helpers.store import load\n"),
    ],
    good: &[
        MANIFEST,
        ("helpers/store.py", "def load(): ...\n"),
        ("tools/show.py", "from usr.plugins.demo.helpers.store import load\n"),
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    imports::check(repo, &plugin, plugin.name.as_deref().unwrap_or("<name>"));
    let Some(name) = &plugin.name else { return Ok(()) };
    lookups::check(repo, &plugin, name)?;
    urls::check(repo, &plugin, name)
}
