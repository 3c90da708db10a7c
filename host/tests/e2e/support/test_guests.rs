//! The components in `tests/guests`, built on first use.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, PoisonError};

use crate::support::{Output, Sandbox, checkout};

/// The component that the crate `name` builds.
pub fn component(name: &str) -> Vec<u8> {
    static BUILT: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let build = || {
        let out = Sandbox::empty();
        Output::of(out.command("component build -o .").arg(checkout("tests/guests").join(name)))
            .exits(0);
        fs::read(out.path(&format!("{}.wasm", name.replace('-', "_")))).unwrap()
    };
    built.entry(name.into()).or_insert_with(build).clone()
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
