//! The thin workflows that call a shared one, and what they mean.

use std::collections::BTreeMap;
use std::ops::Range;

use a0kit_templates::devkit;
use a0kit_templates::workflow::{self, Detail, Entry, Shape};
use syntax::yaml::{Document, Node};

pub const FOLDER: &str = ".github/workflows/";

pub struct Caller {
    /// The file's name without `.yml`.
    pub name: &'static str,
    pub template: &'static str,
    /// What the devkit's caller of that name means at [`devkit::RELEASE`].
    pub devkit: &'static [&'static str],
}

pub const CALLERS: [Caller; 2] = [
    Caller {
        name: "plugin-e2e",
        template: include_str!("../../../../templates/workflows/plugin-e2e.yml"),
        devkit: devkit::E2E_CALLER,
    },
    Caller {
        name: "devkit-sync",
        template: include_str!("../../../../templates/workflows/devkit-sync.yml"),
        devkit: devkit::SYNC_CALLER,
    },
];

/// A job that runs a workflow of another repository.
pub struct Call<'a> {
    pub job: &'a Node,
    pub uses: &'a Node,
    pub workflow: &'a str,
    /// What follows the `@`.
    pub reference: &'a str,
}

pub fn calls(workflow: &Document) -> impl Iterator<Item = Call<'_>> {
    let jobs = workflow.root.get("jobs").and_then(Node::entries).unwrap_or_default();
    jobs.iter().filter_map(|(_, job)| {
        let uses = job.get("uses")?;
        let target = uses.as_str().filter(|target| !target.starts_with("./"))?;
        let (workflow, reference) = target.split_once('@').unwrap_or((target, ""));
        Some(Call { job, uses, workflow, reference })
    })
}

/// Statements such as `permissions: contents: read`, each with its place.
pub type Meaning = BTreeMap<String, Range<usize>>;

/// What a caller workflow does, in a form that is the same for all ways to write it.
pub fn meaning(root: &Node) -> Meaning {
    let statements = workflow::statements(root, shape, Detail::Caller).into_iter();
    statements.map(|(statement, node)| (statement, node.span.clone())).collect()
}

fn shape(node: &Node) -> Shape<&Node> {
    if let Some(text) = node.scalar() {
        return Shape::Scalar(text.into());
    }
    let Some(entries) = node.entries() else {
        return Shape::List(node.items().unwrap_or_default().iter().collect());
    };
    let entries = entries.iter().map(|(key, value)| Entry {
        name: key.scalar().unwrap_or_default().into(),
        key,
        value,
    });
    Shape::Mapping(entries.collect())
}
