//! Embeds `bundles/*.zip` with their digests, so that no run has to hash them.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use sha2::{Digest, Sha256};

fn main() -> Result<(), Box<dyn Error>> {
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
