//! A folder that holds the source of one or more components.

use std::path::{Path, PathBuf};

use super::rust;
use crate::engine::shape::Shape;
use crate::error::{Context, Error, Result};

/// A component's name and its bytes.
pub type Built = (String, Vec<u8>);

pub struct Project {
    /// Absolute.
    pub dir: PathBuf,
}

impl Project {
    /// None if the folder holds no guest's source.
    pub fn find(dir: &Path) -> Result<Option<Self>> {
        let dir = dir.canonicalize().or_usage(|| format!("cannot open `{}`", dir.display()))?;
        Ok(dir.join(rust::MANIFEST).is_file().then_some(Self { dir }))
    }

    pub fn open(dir: &Path) -> Result<Self> {
        Self::find(dir)?.ok_or_else(|| {
            Error::usage(format!("`{}` holds no guest project", dir.display()))
                .help("start one with `a0kit new policy DIR` or `a0kit new hook DIR`")
        })
    }

    pub async fn build(&self) -> Result<Vec<Built>> {
        let built = rust::build(&self.dir).await?;
        for (name, wasm) in &built {
            Shape::of(name, wasm)?;
        }
        Ok(built)
    }
}
