//! `webui/unknown-member`

use std::collections::BTreeSet;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::{is_typo, nearest};
use syntax::mentions;

use crate::facts::{self, Support};
use crate::outline::{Access, Root, Step, Use};
use crate::site::{File, Site};
use crate::{ANY, Export};

pub const RULE: Rule = Rule {
    id: "webui/unknown-member",
    summary: "A page or script uses a member that its Alpine store lacks",
    explanation: "\
A call of a method that the store does not have throws, and a value that it does not have is \
`undefined`. That often follows a rename. Correct the name, or add the member to the store.

The rule knows the object that is given to `createStore`, and each member that any of the plugin's \
code assigns. It reads `$store.name.member`, `this.member` in the store's methods, and the members \
of an imported store. A store whose members are computed is not checked. Of A0's own stores, only \
calls are checked.

A member that is only tested or passed on, or is used only in a branch of a script, is a warning \
unless its name is an evident typo.",
    bad: &[(
        "webui/main.html",
        "<script>Alpine.store(\"notes\", { refresh() {} });</script>\n<p x-data x-init=\"$store.notes.load()\"></p>\n",
    )],
    good: &[(
        "webui/main.html",
        "<script>Alpine.store(\"notes\", { refresh() {} });</script>\n<p x-data x-init=\"$store.notes.refresh()\"></p>\n",
    )],
    check,
    ..Rule::STATIC
};

/// What every object has.
const INHERITED: [&str; 6] = [
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toString",
    "valueOf",
];

const UNREACHED: &str = "this line may never run";

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    let mut all = Vec::new();
    for file in &site.files {
        all.extend(
            file.outline
                .accesses
                .iter()
                .filter_map(|access| Some((file, store_of(repo, &site, file, access)?, access))),
        );
    }
    let is_open = |store: &str| {
        all.iter().any(|(_, it, access)| {
            let is_computed =
                |it: &Step| it.name == ANY && matches!(it.usage, Use::Assigned | Use::Edited);
            it == store
                && (access.steps[0].usage == Use::Passed
                    || access.steps.get(1).is_some_and(is_computed))
        })
    };
    let mut reported = BTreeSet::new();
    for (file, store, access) in &all {
        let Some(member) = access.steps.get(1) else { continue };
        let name = member.name.as_str();
        if !reported.insert((&file.inner, store, name))
            || name == ANY
            || name.starts_with('$')
            || INHERITED.contains(&name)
            || site.defines(|it| {
                it.assigned.contains(name)
                    || it.stores.get(store).is_some_and(|it| it.contains(name))
            })
        {
            continue;
        }
        let here = all.iter().filter(|(other, it, _)| other.inner == file.inner && it == store);
        let here: Vec<_> = here
            .map(|(.., it)| *it)
            .filter(|it| it.steps.get(1).is_some_and(|it| it.name == name))
            .collect();
        let uses: Vec<_> = here.iter().map(|it| &it.steps[1]).collect();
        let is_reached = here.iter().any(|it| is_reached(&site, it));
        let finding = match site.defines(|it| it.stores.contains_key(store)) {
            _ if is_open(store) || uses.iter().any(|it| it.usage == Use::Assigned) => None,
            true => own(repo, &site, store, &uses, is_reached),
            false => of_a0(repo, store, &uses)
                .map(|it| if is_reached { it } else { it.lower(UNREACHED) }),
        };
        finding.into_iter().for_each(|finding| file.report(repo, &member.span, finding));
    }
    Ok(())
}

fn store_of(repo: &Repo, site: &Site, file: &File, access: &Access) -> Option<String> {
    let first = &access.steps[0].name;
    match &access.root {
        Root::Stores => Some(first.clone()),
        Root::Module(url) => match site.export(repo, file, url, first)? {
            Export::Store(name) => Some(name),
            _ => None,
        },
        Root::Scope => None,
    }
}

/// False for code in a branch, or in a method that nothing names.
fn is_reached(site: &Site, access: &Access) -> bool {
    let is_called = |method: &String| {
        let counts = site.files.iter().map(|it| it.document.text.matches(method.as_str()).count());
        matches!(method.as_str(), "init" | "destroy") || counts.sum::<usize>() > 1
    };
    !access.is_conditional && access.method.as_ref().is_none_or(is_called)
}

/// `uses` are those of one member in one file.
fn own(repo: &Repo, site: &Site, store: &str, uses: &[&Step], is_reached: bool) -> Option<Finding> {
    let stores = site.files.iter().filter_map(|file| file.outline.defines.stores.get(store));
    let members: BTreeSet<_> = stores.flatten().map(String::as_str).collect();
    let name = uses.first()?.name.as_str();
    let near = nearest(name, members.iter().copied());
    let is_mistyped = near.is_some_and(|near| is_typo(name, near));
    // A field makes the member that it sets.
    let is_edited =
        |it: &&Access| it.steps.last().is_some_and(|it| it.usage == Use::Edited && it.name == name);
    let fields =
        site.files.iter().flat_map(|file| &file.outline.accesses).filter(is_edited).count();
    let is_read_by_script =
        || site.files.iter().any(|it| !it.document.is_markup && mentions(&it.document.text, name));
    if members.contains(ANY)
        || store == ANY
        || fields > 0 && (!is_mistyped || is_read_by_script())
        || site.may_hide(repo, name)
    {
        return None;
    }
    let is_guarded = uses.iter().any(|it| it.usage.is_guard());
    let throws = !is_guarded && uses.iter().any(|it| it.usage.throws());
    let result = if throws { "this throws" } else { "it is `undefined`" };
    let finding = Finding::new(format!("the store `{store}` has no `{name}`, so {result}"));
    let finding = finding.help(match near {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("add `{name}` to the store, or correct the name"),
    });
    let is_needed = throws || !is_guarded && uses.iter().any(|it| it.usage == Use::Bound);
    Some(match () {
        _ if is_mistyped || is_needed && is_reached => finding,
        _ if is_needed => finding.lower(UNREACHED),
        _ => finding.lower("the code may do without it"),
    })
}

fn of_a0(repo: &Repo, store: &str, uses: &[&Step]) -> Option<Finding> {
    let (a0, name) = (repo.a0(), &uses.first()?.name);
    if !uses.iter().all(|it| it.usage == Use::Called) {
        return None;
    }
    let support = Support::of(a0, "webui-member", &format!("{store}.{name}"));
    let members =
        (!support.on_target).then(|| facts::names(a0, "webui-member", &format!("{store}.")));
    let members = members.filter(|members| !members.is_empty())?;
    let message =
        format!("the store `{store}` of {} has no `{name}`, so this throws", facts::target(a0));
    let finding = Finding::new(message).help("call a method that the store has");
    Some(support.explain(a0, finding, name, &members))
}
