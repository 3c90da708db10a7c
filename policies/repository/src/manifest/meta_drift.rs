use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::Manifest;
use syntax::yaml::{self, Document, Node};

pub const RULE: Rule = Rule {
    id: "manifest/meta-drift",
    summary: "`meta.yaml` is malformed, or its name or version differs from the manifest's",
    explanation: "\
`meta.yaml` is optional. Publishing tools take the plugin's name and version from it, so when it \
lags behind `plugin.yaml` users are offered one release and get another.

It is a mapping. Its `env` is a list, and each item has a `name` and a `kind`, which is `config` \
or `secret`.",
    enforces: &["DEC-013", "DEC-030"],
    bad: &[
        ("plugin.yaml", "name: demo\nversion: 1.1.0\n"),
        ("meta.yaml", "name: demo\nversion: 1.0.0\nenv: []\n"),
    ],
    good: &[
        ("plugin.yaml", "name: demo\nversion: 1.1.0\n"),
        ("meta.yaml", "name: demo\nversion: 1.1.0\nenv: []\n"),
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let path = repo.plugin_path("meta.yaml")?;
    if !repo.exists(&path) {
        return Ok(());
    }
    let meta = match yaml::load(repo, &path) {
        Ok(meta) => meta,
        Err(finding) => {
            repo.report(*finding);
            return Ok(());
        }
    };
    shape_faults(&meta).into_iter().for_each(|finding| repo.report(finding));
    let manifest = Manifest::load(repo)?;
    for field in ["name", "version"] {
        let (Some(wanted), Some(node)) = (manifest.string(field), meta.root.get(field)) else {
            continue;
        };
        if node.scalar() != Some(wanted) {
            let found = meta.source(node);
            let message = format!(
                "it is published with the {field} `{found}`, but the manifest says `{wanted}`"
            );
            repo.report(
                meta.finding(node, message).help(format!("give both files the same `{field}`")),
            );
        }
    }
    Ok(())
}

fn shape_faults(meta: &Document) -> Vec<Finding> {
    let fault = |node: &Node, what: &str, help: &str| {
        meta.finding(node, format!("{what}, so tools cannot read `meta.yaml`")).help(help)
    };
    if meta.root.entries().is_none() {
        return vec![fault(
            &meta.root,
            "it is not a mapping",
            "give it a `name`, a `version` and `env`",
        )];
    }
    let Some(env) = meta.root.get("env").filter(|env| !env.is_null()) else { return Vec::new() };
    let Some(variables) = env.items() else {
        return vec![fault(env, "`env` is not a list", "write `env: []` for no variables")];
    };
    let variable_fault = |variable: &Node| {
        if variable.get("name").and_then(Node::as_str).is_none_or(str::is_empty) {
            let help = "write it as `{name: MY_VARIABLE, kind: config}`";
            return Some(fault(variable, "a variable has no `name`", help));
        }
        let kind = variable.get("kind");
        let help = "write `kind: config` or `kind: secret`";
        (!matches!(kind.and_then(Node::as_str), Some("config" | "secret")))
            .then(|| fault(kind.unwrap_or(variable), "a variable has no known `kind`", help))
    };
    variables.iter().filter_map(variable_fault).collect()
}
