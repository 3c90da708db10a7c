//! Embeds a0kit's home and `kit/`, and says how to link a debug build.

#[path = "build/home.rs"]
mod home;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// What building an example leaves in its folder.
const LITTER: [&str; 5] = ["dist", "target", "node_modules", "__pycache__", "Cargo.lock"];

fn main() -> Result<(), Box<dyn Error>> {
    link_for_quick_starts();
    embed_home()?;
    embed_kit()
}

/// Relocation is 5 of the 13 ms that a debug build takes to start, and the tests start it 2,000 times.
fn link_for_quick_starts() {
    let is = |name, value| env::var(name).is_ok_and(|it| it == value);
    if is("PROFILE", "debug")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && is("CARGO_CFG_TARGET_ENV", "gnu")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

/// Empty if a0kit has no home, as when it is built from a packed crate.
fn embed_home() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=A0KIT_HOME");
    let root = Path::new("..");
    let home = match env::var("A0KIT_HOME") {
        Ok(given) if given.is_empty() || home::is_valid(&given) => given,
        Ok(_) => return Err("write A0KIT_HOME as OWNER/REPO or OWNER/REPO@REF".into()),
        // Around a packed crate may be somebody else's repository.
        Err(_) if !root.join("host/build/home.rs").exists() => String::new(),
        Err(_) => {
            for path in home::inputs(root) {
                println!("cargo::rerun-if-changed={}", path.display());
            }
            home::of_checkout(root, concat!("v", env!("CARGO_PKG_VERSION"))).unwrap_or_default()
        }
    };
    println!("cargo::rustc-env=A0KIT_HOME={home}");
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
