//! `webui/syntax`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::outline::Usage;
use crate::site::{Destination, Site};

pub const RULE: Rule = Rule {
    id: "webui/syntax",
    summary: "A script or an Alpine expression does not parse",
    explanation: "\
A browser runs no line of a script that does not parse, and no module that imports it. The page \
stays empty or its button does nothing, and only the browser's console says why.

The rule reads the `.js` files under `webui/` and `extensions/webui/`, the `script` elements of the \
pages there, and attributes such as `x-show`, `@click` and `onclick`. It also finds a name that is \
declared twice, an `import` in a script that lacks `type=\"module\"`, and an `x-model` that cannot \
be assigned to, such as `config?.port`. Alpine takes one expression, or statements that start with \
`if`, `let` or `const`; put any other statement into a function.

Minified files and `vendor` folders are not read. In a file that no page loads, a fault is a \
warning, for this rule and for the other `webui` rules.",
    bad: &[("webui/main.html", "<p x-data x-text=\"greet('Ada'\"></p>\n")],
    good: &[("webui/main.html", "<p x-data x-text=\"greet('Ada')\"></p>\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    for file in &site.files {
        // Python may fill in a page before the browser gets it.
        let is_template = || {
            file.document.is_markup
                && !site.is_spliced(file)
                && site.python(repo).contains(file.name())
        };
        for fault in file.outline.faults.iter().cloned() {
            let fault = if is_template() { fault.lower("it may be a template") } else { fault };
            repo.report(file.lower_if_never_loaded(fault));
        }
        for script in file.outline.refers.all.iter().filter(|it| it.usage == Usage::ClassicScript) {
            if let Some(Destination::Plugin(inner)) =
                site.follow(repo, file, &script.url, script.usage)
                && site.file(&inner).is_some_and(|it| it.outline.defines.is_module)
            {
                let message = format!("`{inner}` imports or exports, so it runs only as a module");
                let finding = Finding::new(message).help("add `type=\"module\"` to this `script`");
                file.report(repo, &script.span, finding);
            }
        }
    }
    Ok(())
}
