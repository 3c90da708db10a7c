//! `a0kit component`: build and test a guest project.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::error::{Error, Exit, Result};
use crate::output;
use crate::process::Permit;
use crate::toolchain::cases::{self, Tested};
use crate::toolchain::{Language, Project, Role, sdk};
use crate::util::destination::Destination;
use crate::util::escape::plain;
use crate::util::secrets;
use crate::wasm::shape::Shape;
use crate::wasm::{Compiler, Runtime};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Compile a project with hooks, steps or rules to WebAssembly
    Build {
        /// The project's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// A folder, or a `.wasm` file if the project has one component [default: DIR/dist]
        #[arg(long, short, value_name = "PATH")]
        output: Option<PathBuf>,
    },
    /// Run the test cases in a project's `cases/` folder; this needs no A0
    Test {
        /// The project's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Write an SDK into DIR/.a0kit, for an editor or a type checker
    Sdk {
        /// The project's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// The language of your code
        #[arg(long, ignore_case = true)]
        lang: Language,
        /// What you are writing
        #[arg(long = "for", ignore_case = true, default_value = "hook")]
        role: Role,
    },
}

impl Command {
    pub(super) async fn run(self) -> Result<Exit> {
        match self {
            Self::Build { dir, output } => build(&dir, &output.unwrap_or(dir.join("dist"))).await,
            Self::Test { dir } => test(&dir).await,
            Self::Sdk { dir, lang, role } => {
                sdk::write(&dir, lang, role).await?;
                announce(&dir.join(format!("{}/{lang}", sdk::FOLDER))).map(|()| Exit::Pass)
            }
        }
    }
}

async fn build(dir: &Path, output: &Path) -> Result<Exit> {
    let built = Project::open(dir)?.build_stamped(Permit::TRUSTED).await?;
    let is_file = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("wasm"));
    if is_file && built.len() > 1 {
        return Err(Error::usage(format!("`{}` has {} components", dir.display(), built.len()))
            .help("give `--output` a folder"));
    }
    let mut files = Vec::new();
    for (name, wasm) in built {
        let path = if is_file { output.into() } else { output.join(format!("{name}.wasm")) };
        let is_earlier = |old: Vec<u8>| old == wasm || Shape::of(&name, &old).is_ok();
        files.push((Destination::new(&path, "a component for a0kit", is_earlier)?, path, wasm));
    }
    for (destination, path, wasm) in files {
        destination.write(wasm)?;
        announce(&path)?;
    }
    Ok(Exit::Pass)
}

async fn test(dir: &Path) -> Result<Exit> {
    let tested = cases::run(Runtime::new(Compiler::Quick)?, &Project::open(dir)?).await?;
    let mut text = String::new();
    for Tested { name, faults } in &tested {
        let _ = writeln!(text, "{} {name}", if faults.is_empty() { "pass" } else { "FAIL" });
        text.extend(faults.iter().flat_map(|it| it.lines()).map(|line| format!("     {line}\n")));
    }
    let failed = tested.iter().filter(|it| !it.faults.is_empty()).count();
    let _ = writeln!(text, "{} passed, {failed} failed", tested.len() - failed);
    output::print(&plain(&secrets::mask(text)))?;
    Ok(if failed == 0 { Exit::Pass } else { Exit::Fail })
}

fn announce(path: &Path) -> Result<()> {
    output::print(&plain(&format!("wrote {}\n", path.display())))
}
