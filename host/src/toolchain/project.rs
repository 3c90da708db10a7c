//! A folder that holds the source of one or more components.

use std::fs;
use std::path::{Path, PathBuf};

use strum::VariantArray;

use super::interpreter::Interpreter;
use super::{Built, Language, Role, Script, c, go, rust, sdk, sources, stamp};
use crate::bundle::folder_name;
use crate::error::{Context, Error, Result};
use crate::process::Permit;
use crate::repo::Repo;
use crate::util::digest::Digest;
use crate::wasm::Program;
use crate::wasm::shape::Shape;

pub(crate) struct Project {
    /// Absolute.
    pub dir: PathBuf,
    /// None for Rust, whose source says what it exports.
    main: Option<Main>,
}

/// A file such as `hook.py`, whose name gives the role and the language.
struct Main {
    file: String,
    role: Role,
    language: Language,
}

impl Main {
    fn of(file: &str) -> Option<Self> {
        let stem = file.rsplit_once('.')?.0;
        let role = *Role::VARIANTS.iter().find(|role| role.name() == stem)?;
        let language = Language::of(file).filter(|&it| it != Language::Rust)?;
        Some(Self { file: file.into(), role, language })
    }
}

impl Project {
    /// None if the folder holds no guest's source.
    pub(crate) fn find(dir: &Path) -> Result<Option<Self>> {
        let names = file_names(dir)?;
        let mut mains: Vec<_> = names.iter().filter_map(|name| Main::of(name)).collect();
        let is_rust = names.iter().any(|name| name == rust::MANIFEST);
        if let [first, second, ..] = &mains[..] {
            let (dir, first, second) = (dir.display(), &first.file, &second.file);
            return Err(Error::usage(format!("`{dir}` holds both `{first}` and `{second}`"))
                .help("give each project a folder of its own"));
        }
        let dir = dir.canonicalize().or_usage(|| format!("cannot open `{}`", dir.display()))?;
        let main = mains.pop().filter(|_| !is_rust);
        Ok((is_rust || main.is_some()).then_some(Self { dir, main }))
    }

    pub(crate) fn open(dir: &Path) -> Result<Self> {
        Self::find(dir)?.ok_or_else(|| {
            Error::usage(format!("`{}` holds no project with rules, hooks or steps", dir.display())).help(
                "a project has a `Cargo.toml`, or a file called `policy`, `hook` or `steps` that ends \
                 in `.py`, `.js`, `.ts`, `.go` or `.c`; `a0kit new` writes one",
            )
        })
    }

    /// Components that stand alone.
    pub(crate) async fn build(&self, permit: Permit) -> Result<Vec<Built>> {
        self.write_sdk().await?;
        let Some(Main { role, language, .. }) = self.main else {
            return rust::build(&self.dir, permit).await;
        };
        let wasm = match self.script()? {
            Some(script) => script.component(role).await?,
            None if language == Language::Go => go::build(&self.dir, role, permit).await?,
            None => {
                let mut sources = file_names(&self.dir)?;
                sources.retain(|name| Language::of(name) == Some(language));
                c::build(&self.dir, &sources, role, permit).await?
            }
        };
        Ok(vec![(folder_name(&self.dir), wasm)])
    }

    /// The same, each marked with its source so that a run notices when it is out of date.
    pub(crate) async fn build_stamped(&self, permit: Permit) -> Result<Vec<Built>> {
        let (mut built, source) = (self.build(permit).await?, self.source_digest()?);
        built.iter_mut().for_each(|(_, wasm)| stamp::append(wasm, source));
        Ok(built)
    }

    /// The same in every checkout, whatever its line ends.
    pub(super) fn source_digest(&self) -> Result<Digest> {
        let repo = Repo::open(&self.dir)?;
        let paths = repo.entries().iter().map(|entry| entry.path.as_str());
        let code = paths.filter(|path| Language::of(path).is_some() && sources::is_own(path));
        let parts = code.flat_map(|path| [path.into(), repo.read_text(path).unwrap_or_default()]);
        Ok(Digest::of_parts(parts))
    }

    pub(super) fn main_file(&self) -> &str {
        self.main.as_ref().map_or(rust::MANIFEST, |main| &main.file)
    }

    /// Its components for use in this process, which spares a script all compiling.
    pub(crate) async fn programs(&self, permit: Permit) -> Result<Vec<(Program, Shape)>> {
        if let Some((script, main)) = self.script()?.zip(self.main.as_ref()) {
            self.write_sdk().await?;
            let program = script.program(main.role).await?;
            let shape = Shape::of(&program.name, &program.wasm()?)?;
            return Ok(vec![(program, shape)]);
        }
        let load = |(name, wasm): Built| {
            let shape = Shape::of(&name, &wasm)?;
            Ok((Program::new(name, shape.world, wasm), shape))
        };
        self.build(permit).await?.into_iter().map(load).collect()
    }

    pub(super) async fn write_sdk(&self) -> Result<()> {
        match &self.main {
            Some(main) => sdk::write(&self.dir, main.language, main.role).await,
            // One SDK serves every role.
            None if rust::wants_sdk(&self.dir) => {
                sdk::write(&self.dir, Language::Rust, Role::Hook).await
            }
            None => Ok(()),
        }
    }

    /// Its main file, if that is for an interpreter.
    pub(super) fn script_file(&self) -> Option<(&str, Role)> {
        let main = self.main.as_ref().filter(|main| Interpreter::of(main.language).is_some())?;
        Some((&main.file, main.role))
    }

    fn script(&self) -> Result<Option<Script>> {
        let Some((file, _)) = self.script_file() else { return Ok(None) };
        Script::read(&Repo::open(&self.dir)?, "", &[file])
    }
}

/// What is at the top of a folder, sorted.
pub(super) fn file_names(dir: &Path) -> Result<Vec<String>> {
    let list =
        || fs::read_dir(dir)?.map(|it| Ok(it?.file_name().to_string_lossy().into())).collect();
    let listed: std::io::Result<Vec<String>> = list();
    let mut names = listed.or_usage(|| format!("cannot list the folder `{}`", dir.display()))?;
    names.sort();
    Ok(names)
}
