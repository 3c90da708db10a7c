//! The Python and JavaScript interpreters as components, each built once into the cache.
//!
//! A builder runs the top level of what it is given, with host files in reach. So it is given
//! a0kit's SDK alone, in a folder of the cache, and never a guest's source.

use std::fs;
use std::path::{self, Path, PathBuf};

use super::{Language, Role, kit, wit};
use crate::error::{Context, Error, Result};
use crate::process::{TempFolder, Tool};
use crate::repo::Limits;
use crate::rule::World;
use crate::util::digest::Digest;
use crate::util::{cache, console, files};
use crate::wasm::Program;

const INSTALL_PYTHON: &str = "this needs Python 3.9 or later (`apt install python3-venv`), \
    and access to PyPI the first time";
const INSTALL_NODE: &str = "this needs Node.js 20.19 or later (`micromamba install -c conda-forge \
    nodejs`), and access to npm's registry the first time";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interpreter {
    Python,
    Js,
}

impl Interpreter {
    pub(super) fn of(language: Language) -> Option<Self> {
        match language {
            Language::Python => Some(Self::Python),
            Language::Js => Some(Self::Js),
            Language::Rust | Language::Go | Language::C => None,
        }
    }

    fn language(self) -> Language {
        match self {
            Self::Python => Language::Python,
            Self::Js => Language::Js,
        }
    }

    /// The interpreter for scripts of this role, built if the cache lacks it.
    pub(super) async fn program(self, role: Role) -> Result<Program> {
        let world = world(role);
        let (name, file) = self.name_and_file(world)?;
        let digest = match recorded_digest(&file) {
            Some(digest) => digest,
            None => {
                let _alone = files::lock(&file.with_extension("lock")).await?;
                match recorded_digest(&file) {
                    Some(digest) => digest,
                    None => self.build(world, &file).await?,
                }
            }
        };
        Ok(Program::lazy(name, world, digest, move || {
            let intact = read(&file).ok().filter(|wasm| Digest::of(wasm) == digest);
            intact.map(Into::into).ok_or_else(|| {
                let _ = fs::remove_file(&file);
                Error::no_verdict(format!("`{}` was damaged", file.display()))
                    .help("run a0kit again, which builds it again")
            })
        }))
    }

    pub(super) fn is_built(self, role: Role) -> bool {
        self.name_and_file(world(role)).is_ok_and(|(_, file)| recorded_digest(&file).is_some())
    }

    fn name_and_file(self, world: World) -> Result<(String, PathBuf)> {
        let language = self.language();
        let name = format!("{language}-{world}");
        let sources = kit::digest(&[&format!("sdk/{language}"), "wit"]);
        let file = cache::dir("interpreters")?.join(format!("{name}-{}.wasm", sources.hex()));
        Ok((name, file))
    }

    async fn build(self, world: World, file: &Path) -> Result<Digest> {
        let builder = self.builder().await?;
        let language = self.language();
        console::note(&format!("building the {language} interpreter for {world} code, only once"));
        // Node looks for packages in the folders above a script.
        let work = TempFolder::inside(&builder)?;
        let (work, world) = (work.path(), world.to_string());
        kit::unpack(&format!("sdk/{language}"), work)?;
        kit::unpack("wit", &work.join("wit"))?;
        let tool = match self {
            Self::Python => componentize_py(&builder, work)
                .args(["--wit-path=wit", "--world", &world, "componentize", "--python-path=src"])
                .args([&format!("a0kit._runtime.{world}"), "--output=built.wasm"]),
            Self::Js => jco(&builder, work)
                .args(["componentize", &format!("src/runtime/{world}.ts"), "--wit=wit"])
                .args(["--world-name", &world, "--out=built.wasm"])
                .args(["--disable", "http", "fetch-event"]),
        };
        tool.quietly("build the interpreter").await?;
        let wasm = read(&work.join("built.wasm"))?;
        let digest = Digest::of(&wasm);
        files::write(file, wasm)?;
        files::write(&file.with_extension("digest"), digest.to_string())?;
        Ok(digest)
    }

    /// The folder of the pinned builder, installed if the cache lacks it.
    async fn builder(self) -> Result<PathBuf> {
        let language = self.language();
        let pins = kit::digest(&[match self {
            Self::Python => "sdk/python/requirements.txt",
            Self::Js => "sdk/js/package",
        }]);
        let dir = cache::dir("builders")?.join(format!("{language}-{}", &pins.hex()[..16]));
        let _alone = files::lock(&dir.with_extension("lock")).await?;
        let finished = dir.join("installed");
        if finished.exists() {
            return Ok(dir);
        }
        console::note(&format!("installing the builder for {language} into {}", dir.display()));
        kit::clear(&dir)?;
        let sources = format!("sdk/{language}");
        for (name, content) in kit::files(&sources).filter(|(path, _)| !path.contains('/')) {
            files::write(&dir.join(name), content)?;
        }
        let installer = match self {
            Self::Python => {
                let python = Tool::new("python3", &dir, INSTALL_PYTHON);
                python.args(["-I", "-m", "venv", "."]).quietly("make an environment").await?;
                Tool::new(dir.join("bin/python"), &dir, INSTALL_PYTHON)
                    .args(["-I", "-m", "pip", "install", "--only-binary=:all:"])
                    .args(["--requirement=requirements.txt"])
            }
            Self::Js => Tool::npm_ci(&dir, INSTALL_NODE),
        };
        installer.quietly("install the builder").await?;
        files::write(&finished, "")?;
        Ok(dir)
    }

    /// The SDK with the types of its imports, for editors and type checkers.
    pub(super) async fn write_sdk(self, role: Role, into: &Path) -> Result<()> {
        let into = &path::absolute(into).or_no_verdict(|| "cannot find the working folder")?;
        let (builder, wit, world) =
            (self.builder().await?, wit::folder()?, world(role).to_string());
        let generator = match self {
            Self::Python => componentize_py(&builder, wit.path()).args([
                "--wit-path=.",
                "--world",
                &world,
                "bindings",
            ]),
            Self::Js => jco(&builder, wit.path()).args([
                "guest-types",
                ".",
                "--world-name",
                &world,
                "--out-dir",
            ]),
        };
        generator.args([into]).quietly("write the types").await?;
        kit::unpack(&format!("sdk/{}/src", self.language()), into)
    }
}

/// Its name is also that of a world in `sdk/wit`.
fn world(role: Role) -> World {
    match role {
        Role::Policy => World::Policy,
        Role::Hook | Role::Steps => World::Hook,
    }
}

fn componentize_py(builder: &Path, dir: &Path) -> Tool {
    let mut tool = Tool::new(builder.join("bin/componentize-py"), dir, INSTALL_PYTHON);
    // It would add the packages of whichever environment is active.
    tool.command.env("VIRTUAL_ENV", builder).env_remove("PYTHONPATH").env_remove("PYTHONHOME");
    tool
}

fn jco(builder: &Path, dir: &Path) -> Tool {
    Tool::new(builder.join("node_modules/.bin/jco"), dir, INSTALL_NODE)
}

/// Hashing an interpreter takes longer than starting it.
fn recorded_digest(file: &Path) -> Option<Digest> {
    let digest = fs::read_to_string(file.with_extension("digest")).ok()?;
    digest.parse().ok().filter(|_| file.is_file())
}

fn read(file: &Path) -> Result<Vec<u8>> {
    files::read(file, Limits::default().bundle_bytes)
        .or_no_verdict(|| format!("cannot read `{}`", file.display()))
}
