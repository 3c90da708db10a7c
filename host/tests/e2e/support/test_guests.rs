//! The components in `tests/guests`, built on first use.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, PoisonError};

use crate::support::{Output, Sandbox, checkout};

type Built = Mutex<BTreeMap<String, Vec<u8>>>;

fn once(built: &Built, key: &str, build: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let mut built = built.lock().unwrap_or_else(PoisonError::into_inner);
    built.entry(key.into()).or_insert_with(build).clone()
}

/// The component that the crate `name` builds.
pub fn component(name: &str) -> Vec<u8> {
    static COMPONENTS: Built = Mutex::new(BTreeMap::new());
    once(&COMPONENTS, name, || {
        let out = Sandbox::empty();
        Output::of(out.command("component build -o .").arg(checkout("tests/guests").join(name)))
            .exits(0);
        fs::read(out.path(&format!("{}.wasm", name.replace('-', "_")))).unwrap()
    })
}

/// Packs the guest as the bundle that `name_and_version` names, such as `house 1.0.0`.
pub fn pack(name_and_version: &str, guest: &str) -> Vec<u8> {
    let (name, version) = name_and_version.split_once(' ').unwrap();
    let folder = Sandbox::empty()
        .with("source/bundle.yml", format!("name: {name}\nversion: {version}\n"))
        .with("source/rules.wasm", component(guest));
    folder.a0kit("bundle pack source -o bundle.zip").exits(0);
    fs::read(folder.path("bundle.zip")).unwrap()
}

impl Sandbox {
    /// Adds what [`pack`] gives as `file`. Each bundle is packed once.
    pub fn with_bundle(self, file: &str, name_and_version: &str, guest: &str) -> Self {
        static BUNDLES: Built = Mutex::new(BTreeMap::new());
        let key = format!("{name_and_version} {guest}");
        self.with(file, once(&BUNDLES, &key, || pack(name_and_version, guest)))
    }
}
