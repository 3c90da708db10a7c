//! The A0 that tests run against, and plugins to put into it.

use std::io::{Cursor, Write};
use std::process;
use std::sync::LazyLock;

use a0kit::a0::{Boot, Instance};
use a0kit::container::{Command, Engine, EngineKind, Pull};

use crate::support::{Output, checkout};

/// The name of the stand-in's image, which is built first if it is out of date.
pub fn stand_in() -> &'static str {
    static IMAGE: LazyLock<String> = LazyLock::new(|| {
        let mut build = process::Command::new(checkout("tests/stand-in/build.py"));
        Output::of(&mut build).exits(0).stdout.trim().into()
    });
    &IMAGE
}

pub async fn boot(image: &str, boot: &Boot) -> Instance {
    let engine = Engine::connect(Some(EngineKind::Podman)).await.unwrap();
    let image = engine.image(image, Pull::Never, &drop).await.unwrap();
    Instance::boot(&engine, &image, boot, &drop).await.unwrap()
}

/// Runs a shell script in the container, and returns what it printed.
pub async fn sh(a0: &Instance, script: &str) -> String {
    let output = a0.container().exec(&Command::new(["sh", "-ec", script])).await.unwrap();
    assert!(output.succeeded(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default().unix_permissions(0o755))
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
