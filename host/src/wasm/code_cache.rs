//! Compiled components on disk. Whatever is wrong with an entry makes it a miss.

use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use wasmtime::component::Component;

use crate::error::{Context, Result};
use crate::util::digest::Digest;
use crate::util::{cache, files};

const SEAL_BYTES: u64 = 256;
const CODE_BYTES: u64 = 1 << 30;

/// The entries of one compiler with one set of settings.
pub(super) struct CodeCache {
    engine: wasmtime::Engine,
    /// None when there is no cache, which costs only time.
    dir: Option<PathBuf>,
}

impl CodeCache {
    pub(super) fn new(engine: &wasmtime::Engine) -> Self {
        let mut settings = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut settings);
        let dir = cache::dir(&format!("code/{:016x}", settings.finish()));
        Self { engine: engine.clone(), dir: dir.ok() }
    }

    pub(super) fn load(&self, wasm: Digest) -> Option<Component> {
        let path = self.path(wasm)?;
        if !is_intact(&path)? {
            return None;
        }
        // SAFETY: this maps native code, so the file must be wasmtime's own output. Only `store`
        // writes here, the folder is private to the user, and the seal shows the file unchanged.
        // An entry is replaced by renaming, never in place. The seal guards against accidents,
        // not against someone who can write as the user.
        #[expect(unsafe_code)]
        unsafe { Component::deserialize_file(&self.engine, &path) }.ok()
    }

    pub(super) fn store(&self, wasm: Digest, component: &Component) -> Result<()> {
        let Some(path) = self.path(wasm) else { return Ok(()) };
        let code = component.serialize().or_no_verdict(|| "cannot save compiled code")?;
        files::write(&path, &code)?;
        seal(&path, Digest::of(&code))
    }

    fn path(&self, wasm: Digest) -> Option<PathBuf> {
        Some(self.dir.as_ref()?.join(wasm.hex()).with_extension("cwasm"))
    }
}

/// Hashing the code would take longer than a whole check, so it is hashed only when the file is
/// no longer the very one that was sealed, as after a CI cache was restored.
fn is_intact(path: &Path) -> Option<bool> {
    let sealed = String::from_utf8(files::read(&seal_path(path), SEAL_BYTES).ok()?).ok()?;
    let (digest, identity_then) = sealed.split_once(' ')?;
    if identity_then == identity(&fs::metadata(path).ok()?) {
        return Some(true);
    }
    let digest = digest.parse().ok()?;
    let intact = Digest::of(files::read(path, CODE_BYTES).ok()?) == digest;
    if intact {
        // A read-only cache is hashed again next time.
        let _ = seal(path, digest);
    }
    Some(intact)
}

fn seal(path: &Path, digest: Digest) -> Result<()> {
    let metadata = fs::metadata(path).or_no_verdict(|| "cannot seal compiled code")?;
    files::write(&seal_path(path), format!("{digest} {}", identity(&metadata)))
}

fn seal_path(path: &Path) -> PathBuf {
    path.with_extension("seal")
}

/// The change time moves with every write, and no program can set it.
fn identity(file: &Metadata) -> String {
    format!("{} {} {}.{}", file.ino(), file.size(), file.ctime(), file.ctime_nsec())
}
