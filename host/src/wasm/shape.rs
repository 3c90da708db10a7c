//! What a component imports and exports, read without compiling or running it.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use wasmparser::{Parser, Payload};

use crate::error::{Context, Error, Help, Result};
use crate::rule::{Grant, World};

/// The version of each WIT package that this host implements.
pub(crate) static CONTRACT: [(&str, Version); 2] =
    [("a0kit:policy", Version::new(0, 1, 1)), ("a0kit:hook", Version::new(0, 1, 1))];

/// The WIT packages that something needs, each with its least version.
pub(crate) type Contract = BTreeMap<String, Version>;

const BUILD_IT: &str = "build it with `a0kit component build DIR`";

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub world: World,
    /// The interfaces that it imports and that need a grant.
    pub grants: BTreeSet<Grant>,
    pub contract: Contract,
    pub has_rules: bool,
    pub has_steps: bool,
}

/// `a0kit:policy/repo@0.1.1` in its parts.
struct Interface<'a> {
    package: &'a str,
    name: &'a str,
    version: Version,
}

impl<'a> Interface<'a> {
    fn ours(full_name: &'a str) -> Option<Self> {
        let (package, rest) = full_name.split_once('/').filter(|it| it.0.starts_with("a0kit:"))?;
        let (name, version) = rest.split_once('@')?;
        Some(Self { package, name, version: version.parse().ok()? })
    }
}

impl Shape {
    /// `label` names the component in an error.
    pub(crate) fn of(label: &str, wasm: &[u8]) -> Result<Self> {
        let wrong = |what: &str| Error::usage(format!("`{label}` {what}"));
        if Parser::is_core_wasm(wasm) {
            return Err(wrong("is a core WebAssembly module, not a component")
                .help(format!("{BUILD_IT}, or wrap it with `wasm-tools component new`")));
        }
        if !Parser::is_component(wasm) {
            return Err(wrong("is not WebAssembly")
                .help(format!("{BUILD_IT}; if Git LFS holds it, run `git lfs pull`")));
        }
        let (imports, exports) = outer_names(wasm)
            .or_usage(|| format!("`{label}` is cut off or damaged"))
            .help(format!("copy it again, or {BUILD_IT}"))?;
        let imported: Vec<_> = imports.iter().filter_map(|name| Interface::ours(name)).collect();
        let exported: Vec<_> = exports.iter().filter_map(|name| Interface::ours(name)).collect();
        let mut contract = Contract::new();
        for Interface { package, version, .. } in imported.iter().chain(&exported) {
            require(&mut contract, package, version);
        }
        require_supported(label, &contract)?;
        let has = |name| exported.iter().any(|interface| interface.name == name);
        let (has_rules, has_steps) = (has("rules"), has("steps"));
        let world = match (has_rules || has_steps, has("extraction")) {
            (true, _) if contract.contains_key("a0kit:hook") => World::Hook,
            (true, _) => World::Policy,
            (false, true) => World::Extractor,
            (false, false) => {
                let found = if exports.is_empty() { "nothing".into() } else { exports.join(", ") };
                return Err(wrong(&format!("was not built for a0kit: it exports {found}")).help(
                    format!("target `a0kit:policy/policy` or `a0kit:hook/hook`, and {BUILD_IT}"),
                ));
            }
        };
        let live = imported.iter().filter(|interface| interface.package == "a0kit:hook");
        let grants = live.filter_map(|interface| interface.name.parse::<Grant>().ok());
        Ok(Self { world, grants: grants.collect(), contract, has_rules, has_steps })
    }
}

/// Raises the version of `package` in `contract` to at least `version`.
pub(crate) fn require(contract: &mut Contract, package: &str, version: &Version) {
    let least = contract.entry(package.to_owned()).or_insert_with(|| version.clone());
    if version > least {
        *least = version.clone();
    }
}

/// Fails, saying which side to upgrade, unless this host implements all of `contract`.
pub(crate) fn require_supported(label: &str, contract: &Contract) -> Result<()> {
    for (package, needed) in contract {
        let ours = CONTRACT.iter().find(|(name, _)| name == package).map(|(_, version)| version);
        let next_step = match ours {
            Some(ours) if needed > ours => "upgrade a0kit, or use an earlier release of it",
            Some(ours) if (needed.major, needed.minor) == (ours.major, ours.minor) => continue,
            Some(_) => "upgrade it: build it again with today's SDK",
            None => "upgrade a0kit, or use an earlier release of it",
        };
        let ours = ours.map_or("none".into(), Version::to_string);
        let message = format!("`{label}` needs {package}@{needed}, and this a0kit has {ours}");
        return Err(Error::usage(message).help(next_step));
    }
    Ok(())
}

/// The imports and exports of the outermost component.
fn outer_names(wasm: &[u8]) -> wasmparser::Result<(Vec<&str>, Vec<&str>)> {
    let (mut imports, mut exports) = (Vec::new(), Vec::new());
    let mut depth = 0;
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            Payload::ComponentImportSection(section) if depth == 1 => {
                for import in section {
                    imports.push(import?.name.name);
                }
            }
            Payload::ComponentExportSection(section) if depth == 1 => {
                for export in section {
                    exports.push(export?.name.name);
                }
            }
            _ => {}
        }
    }
    Ok((imports, exports))
}

/// Wraps a core module that carries its WIT world, as `wit-bindgen` leaves it, in a component.
/// Anything else comes back as it is.
pub(crate) fn componentize(label: &str, wasm: Vec<u8>) -> Result<Vec<u8>> {
    if !Parser::is_core_wasm(&wasm) {
        return Ok(wasm);
    }
    wit_component::ComponentEncoder::default()
        .module(&wasm)
        .and_then(|encoder| encoder.validate(true).encode())
        .or_usage(|| format!("`{label}` is a core module that cannot become a component"))
        .help(BUILD_IT)
}
