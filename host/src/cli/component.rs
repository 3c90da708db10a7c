//! `a0kit component`: build and test a guest project.

use std::path::{Path, PathBuf};

use crate::error::{Error, Exit, Result};
use crate::guest::Project;
use crate::{files, output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compile a guest project in any of the five languages
    Build {
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// A folder, or a `.wasm` file if the project has one component [default: DIR/dist]
        #[arg(long, short, value_name = "PATH")]
        output: Option<PathBuf>,
    },
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {
            Self::Build { dir, output } => build(&dir, &output.unwrap_or(dir.join("dist"))).await,
        }
    }
}

async fn build(dir: &Path, output: &Path) -> Result<Exit> {
    let built = Project::open(dir)?.build().await?;
    let is_file = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("wasm"));
    if is_file && built.len() > 1 {
        return Err(Error::usage(format!("`{}` has {} components", dir.display(), built.len()))
            .help("give `--output` a folder"));
    }
    for (name, wasm) in built {
        let path = if is_file { output.into() } else { output.join(format!("{name}.wasm")) };
        files::write(&path, wasm)?;
        output::print(&output::plain(&format!("wrote {}\n", path.display())))?;
    }
    Ok(Exit::Pass)
}
