//! Embeds `bundles/*.zip` with their digests, so that no run has to hash them, and `kit/`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use sha2::{Digest, Sha256};

/// What building an example leaves in its folder.
const LITTER: [&str; 5] = ["dist", "target", "node_modules", "__pycache__", "Cargo.lock"];

fn main() -> Result<(), Box<dyn Error>> {
    embed_bundles()?;
    embed_kit()
}

fn embed_bundles() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=bundles");
    let mut names = Vec::new();
    for entry in fs::read_dir("bundles")? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".zip"));
    // Today's bundle comes first. The others are earlier releases, which locks may still pin.
    names.sort_by_key(|name| (name != "builtin.zip", name.clone()));
    let mut items = String::new();
    for name in names {
        let digest: [u8; 32] = Sha256::digest(fs::read(Path::new("bundles").join(&name))?).into();
        let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/bundles/\", {name:?})");
        writeln!(items, "(Digest::from_bytes({digest:?}), include_bytes!({path})),")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("bundles.rs"), format!("&[{items}]"))?;
    Ok(())
}

/// `kit/` links to the SDKs and the examples, which a packaged crate could not reach otherwise.
/// Cargo packages no folder with a `Cargo.toml`, so those links are called `Cargo.toml.in`.
fn embed_kit() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=kit");
    let (mut pending, mut items) = (vec!["kit".to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        if Path::new(&path).is_dir() {
            for entry in fs::read_dir(&path)? {
                let name = entry?.file_name().to_string_lossy().into_owned();
                if !name.starts_with('.') && !LITTER.contains(&name.as_str()) {
                    pending.push(format!("{path}/{name}"));
                }
            }
        } else {
            let name = path.trim_start_matches("kit/").trim_end_matches(".in");
            let file = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
            items.push(format!("({name:?}, include_bytes!({file})),\n"));
        }
    }
    items.sort();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("kit.rs"), format!("&[{}]", items.concat()))?;
    Ok(())
}
