//! The thin workflows that call a shared one, and what they mean.

use std::collections::BTreeMap;
use std::ops::Range;

use a0kit_templates::workflow::{self, Detail, Entry, Shape};
use syntax::yaml::{Document, Node};

pub const FOLDER: &str = ".github/workflows/";
pub const DEVKIT: &str = "agent-zero-plugins/agent-zero-plugin-development-testkit/";

pub struct Caller {
    /// The file's name without `.yml`.
    pub name: &'static str,
    pub template: &'static str,
    /// What the devkit's caller of that name means at [`DEVKIT_RELEASE`].
    pub devkit: &'static [&'static str],
}

pub const DEVKIT_RELEASE: &str = "v2.1.6";

pub const CALLERS: [Caller; 2] = [
    Caller {
        name: "plugin-e2e",
        template: include_str!("../../../../templates/workflows/plugin-e2e.yml"),
        devkit: &[
            "name: plugin-e2e",
            "on: pull_request: branches: main",
            "on: pull_request: branches: master",
            "on: workflow_dispatch: inputs: capture_all_traces: default: false",
            "on: workflow_dispatch: inputs: capture_all_traces: type: boolean",
            "permissions: actions: write",
            "permissions: contents: read",
            "permissions: pull-requests: write",
            "jobs: e2e: uses: agent-zero-plugins/agent-zero-plugin-development-testkit/.github/workflows/plugin-e2e.yml",
            "jobs: e2e: with: capture-all-traces: ${{inputs.capture_all_traces||false}}",
            "jobs: e2e: secrets: GHCR_PULL_TOKEN: ${{secrets.GHCR_PULL_TOKEN}}",
            "jobs: e2e: secrets: SKILLS_SYNC_APP_CLIENT_ID: ${{secrets.SKILLS_SYNC_APP_CLIENT_ID}}",
            "jobs: e2e: secrets: SKILLS_SYNC_APP_PRIVATE_KEY: ${{secrets.SKILLS_SYNC_APP_PRIVATE_KEY}}",
        ],
    },
    Caller {
        name: "devkit-sync",
        template: include_str!("../../../../templates/workflows/devkit-sync.yml"),
        devkit: &[
            "name: devkit-sync",
            "on: workflow_dispatch",
            "permissions: contents: write",
            "permissions: pull-requests: write",
            "jobs: sync: uses: agent-zero-plugins/agent-zero-plugin-development-testkit/.github/workflows/devkit-sync.yml",
            "jobs: sync: with: devkit-submodule-path: tests/_testkit",
            "jobs: sync: secrets: SKILLS_SYNC_APP_CLIENT_ID: ${{secrets.SKILLS_SYNC_APP_CLIENT_ID}}",
            "jobs: sync: secrets: SKILLS_SYNC_APP_PRIVATE_KEY: ${{secrets.SKILLS_SYNC_APP_PRIVATE_KEY}}",
        ],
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

impl Call<'_> {
    /// Whether it names a version tag or a commit. Only its spelling tells a tag from a branch.
    pub fn is_pinned(&self) -> bool {
        let reference = self.reference.trim_start_matches("refs/tags/");
        let version =
            reference.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
        version.split('.').all(|number| number.parse::<u32>().is_ok())
            || reference.len() == 40 && reference.chars().all(|c| c.is_ascii_hexdigit())
    }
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
