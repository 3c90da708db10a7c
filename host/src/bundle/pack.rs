//! Makes a bundle from a folder of components.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use schemars::JsonSchema;
use serde::Deserialize;

use super::conventions::Conventions;
use super::manifest::{self, Component, Manifest};
use super::{Bundle, archive};
use crate::error::{Context, Error, Help, Result};
use crate::repo::{Limits, Repo};
use crate::rule::Grant;
use crate::util::digest::Digest;
use crate::wasm::shape::{self, Contract, Shape};
use crate::wasm::{Program, Runtime, View};

const RECIPE_FILE: &str = "bundle.yml";

/// `bundle.yml`. Without it a bundle has its folder's name and the version 0.1.0.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Recipe {
    name: Option<String>,
    version: Option<String>,
    description: String,
    /// What hooks ask for, when that is less than their toolchain imports.
    grants: Option<BTreeSet<Grant>>,
    conventions: Option<Conventions>,
}

/// Packs `built`, or else the `.wasm` files at the top of `dir`, with the `bundle.yml` and the
/// `facts.tsv` of `dir`. `built` holds each component's name and bytes.
pub(crate) async fn pack(
    runtime: &Arc<Runtime>,
    dir: &Path,
    built: Option<Vec<(String, Vec<u8>)>>,
) -> Result<Arc<Bundle>> {
    let folder = Repo::open_unlisted(dir)?;
    let limit = Limits::default().bundle_bytes;
    // A bundle outlives the command, so a mistyped key must not slip into a release.
    let recipe: Recipe = folder
        .document(RECIPE_FILE)?
        .map(|it| it.parse_strictly())
        .transpose()?
        .unwrap_or_default();
    let mut modules = built.map_or_else(|| modules(&folder, limit), Ok)?;
    modules.sort();
    if modules.is_empty() {
        return Err(Error::usage(format!("`{}` holds no `.wasm` file", dir.display()))
            .help("build its components with `a0kit component build`, or give their folder"));
    }
    let mut members = BTreeMap::new();
    let mut contract = Contract::new();
    let mut components = Vec::new();
    for (name, wasm) in modules {
        let wasm = Bytes::from(shape::componentize(&name, wasm)?);
        let shape = Shape::of(&name, &wasm)?;
        shape.contract.iter().for_each(|(package, it)| shape::require(&mut contract, package, it));
        let mut component = describe(runtime, name, &wasm, shape).await?;
        component.grants.retain(|it| recipe.grants.as_ref().is_none_or(|asked| asked.contains(it)));
        members.insert(component.file(), wasm);
        components.push(component);
    }
    let facts = facts(&folder, limit)?;
    let version = recipe.version.as_deref().unwrap_or("0.1.0");
    let manifest = Manifest {
        format: manifest::FORMAT,
        name: recipe.name.unwrap_or_else(|| folder_name(dir)),
        version: version
            .parse::<semver::Version>()
            .or_usage(|| format!("the `version` in `{RECIPE_FILE}` is wrong"))
            .help("write three numbers, such as `1.0.0`")?,
        description: recipe.description,
        contract,
        components,
        facts: facts.as_ref().map(Digest::of),
        conventions: recipe.conventions,
    };
    manifest.validate()?;
    let json = serde_json::to_vec(&manifest).or_no_verdict(|| "cannot write the manifest")?;
    members.insert(manifest::FILE.into(), json.into());
    members.extend(facts.map(|tsv| (manifest::FACTS_FILE.into(), tsv)));
    let bytes = archive::write(&members).or_no_verdict(|| "cannot write the bundle")?;
    Bundle::open(&dir.to_string_lossy(), bytes.into(), limit)
}

/// Built files are usually ignored by Git, so the folder itself is listed.
fn modules(folder: &Repo, limit: u64) -> Result<Vec<(String, Vec<u8>)>> {
    let cannot = || format!("cannot list `{}`", folder.path.display());
    let mut modules = Vec::new();
    for entry in folder.dir()?.entries().or_usage(cannot)? {
        let file = entry.or_usage(cannot)?.file_name().to_string_lossy().into_owned();
        if let Some(name) = file.to_lowercase().strip_suffix(".wasm") {
            modules.extend(folder.own_file(&file, limit)?.map(|wasm| (name.to_owned(), wasm)));
        }
    }
    Ok(modules)
}

fn facts(folder: &Repo, limit: u64) -> Result<Option<Bytes>> {
    let Some(bytes) = folder.own_file(manifest::FACTS_FILE, limit)? else { return Ok(None) };
    // The table is searched by bisection, which misses rows that are out of order.
    match a0kit_text::decode(bytes).ok().filter(|tsv| tsv.lines().skip(1).is_sorted()) {
        Some(tsv) => Ok(Some(tsv.into())),
        None => Err(Error::usage(format!("`{}` is not sorted UTF-8", manifest::FACTS_FILE))
            .help("write it with `a0kit facts`")),
    }
}

async fn describe(
    runtime: &Arc<Runtime>,
    name: String,
    wasm: &Bytes,
    shape: Shape,
) -> Result<Component> {
    let program = Program::new(&name, shape.world, wasm.clone());
    let rules = match shape.has_rules {
        true => runtime.guest(&program, View::empty()).await?.describe().await,
        false => Ok(Vec::new()),
    };
    let rules = rules
        .or_usage(|| format!("`{name}` cannot describe its rules"))
        .help("`describe` must work on an empty repository")?;
    let Shape { world, grants, has_steps: steps, .. } = shape;
    Ok(Component { name, digest: program.digest, world, grants, steps, rules })
}

/// The name of a folder, as a word that suits a bundle or a component.
pub(crate) fn folder_name(dir: &Path) -> String {
    let dir = dir.canonicalize().unwrap_or_default();
    let name = dir.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
}
