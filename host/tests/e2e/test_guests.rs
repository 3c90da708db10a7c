//! The components in `tests/guests`, built on first use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use crate::support::{Ran, Sandbox, checkout, lasting};

/// The component that the crate `name` builds.
pub fn component(name: &str) -> Vec<u8> {
    static BUILT: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    built.entry(name.into()).or_insert_with(|| build_in(&checkout("tests/guests"), name)).clone()
}

/// The same for a crate of another workspace.
pub fn build_in(workspace: &Path, name: &str) -> Vec<u8> {
    let toolchain = env::var("A0KIT_GUEST_RUST").expect("`make test` sets A0KIT_GUEST_RUST");
    let target = env::var_os("A0KIT_GUEST_TARGET").map_or_else(|| lasting("guests"), PathBuf::from);
    let mut cargo = Command::new(format!("{toolchain}/bin/cargo"));
    cargo.args(["build", "--release", "--target", "wasm32-unknown-unknown", "-p", name]);
    cargo.env("PATH", format!("{toolchain}/bin:{}", env::var("PATH").unwrap()));
    Ran::of(cargo.env("CARGO_TARGET_DIR", &target).current_dir(workspace)).exits(0);
    let module = format!("wasm32-unknown-unknown/release/{}.wasm", name.replace('-', "_"));
    a0kit::engine::shape::componentize(name, fs::read(target.join(module)).unwrap()).unwrap()
}

impl Sandbox {
    /// Packs the guest into `file`, as the bundle that `name_and_version` names, such as `house 1.0.0`.
    pub fn with_bundle(self, file: &str, name_and_version: &str, guest: &str) -> Self {
        let (name, version) = name_and_version.split_once(' ').unwrap();
        Self::empty()
            .with("bundle.yml", format!("name: {name}\nversion: {version}\n"))
            .with("rules.wasm", component(guest))
            .a0kit(&format!("bundle pack . -o {}", self.path(file).display()))
            .exits(0);
        self
    }
}
