//! Builds every `cdylib` of a Cargo package or workspace.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use cargo_metadata::{Message, Metadata};
use serde_json::json;

use super::{rust_warnings, sdk};
use crate::error::{Context, Error, Result};
use crate::process::{Permit, Tool};
use crate::repo::Limits;
use crate::rule::World;
use crate::util::files;
use crate::wasm::shape::{self, Shape};

/// A component's name and its bytes.
pub(crate) type Built = (String, Vec<u8>);

pub(super) const MANIFEST: &str = "Cargo.toml";

/// It has no WASI, so a component imports nothing but a0kit's interfaces.
const TARGET: &str = "wasm32-unknown-unknown";
const ADD_TARGET: &str = "run `rustup target add wasm32-unknown-unknown`";
const INSTALL: &str = "install rustup, then run \
    `rustup toolchain install stable --target wasm32-unknown-unknown`";

pub(super) async fn build(dir: &Path, permit: Permit) -> Result<Vec<Built>> {
    require_target(dir).await?;
    let metadata = ["metadata", "--format-version=1", "--no-deps"];
    let workspace = tool("cargo", dir).args(metadata).compile(permit).await?;
    let workspace: Metadata =
        serde_json::from_slice(&workspace).or_no_verdict(|| "cannot read `cargo metadata`")?;
    let _alone = claim(&workspace, permit).await?;
    let flags = format!("target.{TARGET}.rustflags={}", json!(anonymous_paths(&workspace)));
    let build = |message_format| {
        let mut cargo = tool("cargo", dir)
            .args(["build", "--release", "--target", TARGET, "--config", &flags])
            .args(["--message-format", message_format]);
        // These would replace the flags above, and are meant for native code.
        cargo.command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        cargo
    };
    let messages = build("json-render-diagnostics").compile(permit).await?;
    let artifacts = Message::parse_stream(&messages[..]).filter_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
        _ => None,
    });
    let built = artifacts
        .filter(|artifact| workspace.workspace_members.contains(&artifact.package_id))
        .flat_map(|artifact| artifact.filenames)
        .filter(|file| file.extension() == Some("wasm"))
        .map(|file| component(file.as_ref()))
        .collect::<Result<Vec<_>>>()?;
    if built.is_empty() {
        return Err(Error::usage(format!("`{}` builds no WebAssembly", dir.display()))
            .help("put `crate-type = [\"cdylib\"]` under `[lib]` in its `Cargo.toml`"));
    }
    if built
        .iter()
        .any(|(name, wasm)| Shape::of(name, wasm).is_ok_and(|it| it.world == World::Hook))
    {
        // Cargo shows its warnings or hands them over, never both. This time it only repeats them.
        let warnings = build("json").args(["--quiet"]).compile(permit).await?;
        rust_warnings::refuse_hollow_tests(&warnings)?;
    }
    Ok(built)
}

/// Projects may share a target folder. Cargo takes their crates of one name for the same crate,
/// and would hand one plugin's hook to another.
async fn claim(workspace: &Metadata, permit: Permit) -> Result<File> {
    let owners = workspace.target_directory.as_std_path().join("a0kit");
    fs::create_dir_all(&owners).or_no_verdict(|| format!("cannot make `{}`", owners.display()))?;
    let alone = files::lock(&owners.join(".lock")).await?;
    let root = workspace.workspace_root.as_std_path();
    let us = root.as_os_str().as_encoded_bytes();
    for name in workspace.packages.iter().map(|package| package.name.as_str()) {
        let owner = fs::read(owners.join(name)).ok();
        if owner.as_ref().is_some_and(|owner| owner != us) {
            let clean = ["clean", "--quiet", "--release", "--target", TARGET, "--package", name];
            tool("cargo", root).args(clean).compile(permit).await?;
        }
        if owner.is_none_or(|owner| owner != us) {
            files::write(&owners.join(name), us)?;
        }
    }
    Ok(alone)
}

/// Whether the project takes the SDK from a0kit, and not from a checkout.
pub(super) fn wants_sdk(dir: &Path) -> bool {
    let manifest = fs::read_to_string(dir.join(MANIFEST));
    manifest.is_ok_and(|text| text.contains(&format!("{}/rust", sdk::FOLDER)))
}

/// `A0KIT_GUEST_RUST` names a toolchain for guests alone.
fn tool(program: &str, dir: &Path) -> Tool {
    let mut tool = Tool::new(program, dir, INSTALL);
    if let Some(toolchain) = env::var_os("A0KIT_GUEST_RUST").filter(|it| !it.is_empty()) {
        let bin = std::path::absolute(Path::new(&toolchain).join("bin")).unwrap_or_default();
        let others = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([bin].into_iter().chain(env::split_paths(&others)));
        tool.command.env("PATH", path.unwrap_or(others)).env_remove("RUSTC");
    }
    // Cargo would take a relative one from the project's folder.
    if let Some(Ok(target)) = env::var_os("CARGO_TARGET_DIR").map(std::path::absolute) {
        tool.command.env("CARGO_TARGET_DIR", target);
    }
    tool
}

async fn require_target(dir: &Path) -> Result<()> {
    let rustc = tool("rustc", dir).args(["--print=target-libdir", "--target", TARGET]);
    let libraries = rustc.quietly("start").await?;
    match Path::new(String::from_utf8_lossy(&libraries).trim()).is_dir() {
        true => Ok(()),
        false => Err(Error::no_verdict(format!("Rust lacks the target {TARGET}")).help(ADD_TARGET)),
    }
}

/// Panic messages hold source paths, which must not make a component differ between machines.
/// Those inside the workspace are relative already. Naming it here too would keep projects from
/// sharing their compiled dependencies.
fn anonymous_paths(workspace: &Metadata) -> Vec<String> {
    let home = env::home_dir().map(|home| home.join(".cargo"));
    let cargo_home = env::var_os("CARGO_HOME")
        .map(|it| workspace.workspace_root.as_std_path().join(it))
        .or(home);
    let folders =
        [(cargo_home, "/cargo"), (Some(workspace.target_directory.clone().into()), "/target")];
    let remap = |(from, to): (Option<PathBuf>, _)| {
        Some(format!("--remap-path-prefix={}={to}", from?.display()))
    };
    folders.into_iter().filter_map(remap).collect()
}

fn component(file: &Path) -> Result<Built> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let module = files::read(file, Limits::default().bundle_bytes)
        .or_no_verdict(|| format!("cannot read `{}`", file.display()))?;
    let wasm = shape::componentize(&name, module)?;
    Shape::of(&name, &wasm)?;
    Ok((name, wasm))
}
