//! Builds the `main` package of a Go module.

use std::path::Path;

use super::{Role, kit, wit};
use crate::error::{Context, Result};
use crate::process::{Permit, TempFolder, Tool};
use crate::repo::Limits;
use crate::util::files;

const INSTALL: &str = "install Go 1.25 or later, as with `micromamba install -c conda-forge go`";

/// The module that the generator expects, and that `sdk/go/wit` stands in for.
const SUPPORT_MODULE: &str = "go.bytecodealliance.org/pkg/";

pub(super) fn write_module(role: Role, into: &Path) -> Result<()> {
    kit::unpack("sdk/go", into)?;
    let options = wit_bindgen_go::Opts { pkg_name: Some("a0kit".into()), ..Default::default() };
    wit::bindings(options.build(), role)?.iter().try_for_each(|(name, content)| {
        let source = String::from_utf8_lossy(content).replace(SUPPORT_MODULE, "a0kit/");
        // The SDK stands between each export and the guest's function.
        let source = (source.replace("_rules.Check(", "_rules.Judge("))
            .replace("_steps.Run(", "_steps.Judge(");
        files::write(&into.join(name), source)
    })
}

pub(super) async fn build(dir: &Path, role: Role, permit: Permit) -> Result<Vec<u8>> {
    let module = TempFolder::new()?;
    let path = module.path().join("guest.wasm");
    let mut go = Tool::new("go", dir, INSTALL)
        .args(["build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-o"])
        .args([&path]);
    go.command.env("GOOS", "wasip1").env("GOARCH", "wasm").env("CGO_ENABLED", "0");
    go.compile(permit).await?;
    let module = files::read(&path, Limits::default().bundle_bytes);
    wit::component(module.or_no_verdict(|| "cannot read what Go built")?, role)
}
