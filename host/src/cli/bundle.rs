//! `a0kit bundle`: the commands that make, move and inspect a bundle's file.

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::bundle_flags::{Data, Trust};
use super::pins;
use crate::bundle::registry::Registry;
use crate::bundle::{self, Loaded, Source, builtin, signature_path};
use crate::check::{Checker, Options};
use crate::error::{Context, Error, Exit, Help, Result};
use crate::output;
use crate::process::Permit;
use crate::repo::Limits;
use crate::toolchain::Project;
use crate::util::destination::Destination;
use crate::util::escape::plain;
use crate::util::{console, files};

const PASSWORD: &str = "A0KIT_KEY_PASSWORD";

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Make a bundle from a project with rules, or from a folder of `.wasm` files
    Pack {
        /// The project or the folder
        dir: PathBuf,
        /// Where to write the bundle
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
    },
    /// Make a bundle the newest one in a0kit's own `embedded.zip`
    #[command(hide = true)]
    Embed { bundle: String, embedded: PathBuf },
    /// Show a bundle's components, rules and the permissions that it asks for
    Inspect {
        /// A file, a folder, an OCI reference or `builtin`
        #[arg(value_name = "REF", default_value = builtin::NAME)]
        reference: String,
        /// How to print it
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        format: Data,
        #[command(flatten)]
        trust: Trust,
    },
    /// Write the built-in bundle, or another one, to a file
    Export {
        /// A file, a folder, an OCI reference or `builtin`
        #[arg(value_name = "REF", default_value = builtin::NAME)]
        reference: String,
        /// Where to write the bundle
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        trust: Trust,
    },
    /// Write `a0kit.lock`, so that the rules stay the same until you update them
    Pin(pins::PinArgs),
    /// Move each pin to the newest release of its major version, and show what changes
    Update(pins::Update),
    /// Show which rules differ, and which verdicts would change
    Diff(pins::Diff),
    /// Make a minisign key pair; A0KIT_KEY_PASSWORD encrypts the secret key
    Keygen {
        /// The keys go to NAME.key and NAME.pub
        #[arg(default_value = "minisign")]
        name: PathBuf,
    },
    /// Sign a bundle, into FILE.minisig; A0KIT_KEY_PASSWORD opens an encrypted key
    Sign {
        /// The bundle
        file: PathBuf,
        /// A minisign secret key
        #[arg(long, value_name = "FILE")]
        key: PathBuf,
    },
    /// Check a bundle's digests and its signature
    Verify {
        /// A file, an OCI reference or `builtin`
        #[arg(value_name = "REF")]
        reference: String,
        #[command(flatten)]
        trust: Trust,
    },
    /// Publish a bundle, with its signature, in an OCI registry
    Push {
        /// The bundle
        file: String,
        /// Such as `ghcr.io/owner/rules:1.0.0`
        #[arg(value_name = "REF")]
        reference: String,
        #[command(flatten)]
        trust: Trust,
    },
    /// Fetch a bundle from an OCI registry into the cache
    Pull {
        /// Such as `ghcr.io/owner/rules:1.0.0`
        #[arg(value_name = "REF")]
        reference: String,
        /// Write it to this file too
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        trust: Trust,
    },
}

impl Command {
    pub(super) async fn run(self) -> Result<Exit> {
        let done = match self {
            Self::Pack { dir, output } => pack(&dir, &output).await,
            Self::Embed { bundle, embedded } => {
                embed(&Trust::default().load(&bundle).await?, &embedded)
            }
            Self::Inspect { reference, format, trust } => {
                inspect(&trust.load(&reference).await?, format)
            }
            Self::Export { reference, output, trust } => {
                save(&trust.load(&reference).await?, &output)
            }
            Self::Pin(args) => args.run().await,
            Self::Update(args) => args.run().await,
            Self::Diff(args) => args.run().await,
            Self::Keygen { name } => keygen(&name),
            Self::Sign { file, key } => sign(&file, &key).await,
            Self::Verify { reference, trust } => verify(&trust.load(&reference).await?),
            Self::Push { file, reference, trust } => {
                push(&trust.load(&file).await?, &reference).await
            }
            Self::Pull { reference, output, trust } => {
                let loaded = trust.load(&reference).await?;
                output.map_or_else(|| announce("pulled", &loaded), |path| save(&loaded, &path))
            }
        };
        done.map(|()| Exit::Pass)
    }
}

async fn pack(dir: &Path, output: &Path) -> Result<()> {
    // A refusal should not have to wait for the build.
    bundle_file(output)?;
    let checker = Checker::new(Options::default())?;
    let built = match Project::find(dir)? {
        Some(project) => Some(project.build(Permit::TRUSTED).await?),
        None => None,
    };
    let bundle = bundle::pack(&checker.runtime, dir, built).await?;
    save(&Loaded::new(bundle, Source::Local(dir.into())), output)
}

fn embed(loaded: &Loaded, path: &Path) -> Result<()> {
    let old = path.exists().then(|| files::read(path, Limits::default().bundle_bytes)).transpose();
    let old = old.or_usage(|| format!("cannot read `{}`", path.display()))?;
    files::write(path, builtin::embed(&loaded.bundle, old.map(Into::into))?)?;
    announce("embedded", loaded)
}

fn inspect(loaded: &Loaded, format: Data) -> Result<()> {
    let mut json = json!(loaded.bundle.manifest);
    json["digest"] = json!(loaded.bundle.digest);
    output::print(&match format {
        Data::Human => output::bundle::inspect(loaded),
        Data::Json => format!("{json:#}\n"),
    })
}

fn save(loaded: &Loaded, path: &Path) -> Result<()> {
    let file = bundle_file(path)?;
    let beside = loaded.signature.as_ref().map(|_| signature_file(path)).transpose()?;
    file.write(loaded.bundle.bytes()?)?;
    if let Some((beside, signature)) = beside.zip(loaded.signature.as_ref()) {
        beside.write(signature)?;
    }
    announce(&format!("wrote {}:", path.display()), loaded)
}

fn bundle_file(path: &Path) -> Result<Destination> {
    Destination::new(path, "a bundle", bundle::is_bundle)
}

fn signature_file(bundle: &Path) -> Result<Destination> {
    Destination::new(&signature_path(bundle), "a signature", bundle::is_signature)
}

fn keygen(name: &Path) -> Result<()> {
    let (public, secret) = bundle::generate_keys(std::env::var(PASSWORD).ok())?;
    let [secret_path, public_path] =
        ["key", "pub"].map(|extension| name.with_added_extension(extension));
    if public_path.symlink_metadata().is_ok() && !secret_path.exists() {
        return Err(Error::usage(format!("`{}` exists", public_path.display()))
            .help("choose another name; a key is never overwritten"));
    }
    let file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&secret_path);
    file.and_then(|mut file| file.write_all(secret.as_bytes()))
        .or_usage(|| format!("cannot make `{}`", secret_path.display()))
        .help("choose another name; a secret key is never overwritten")?;
    files::write(&public_path, &public)?;
    console::note(&format!("wrote {} and {}", secret_path.display(), public_path.display()));
    let secret_path = secret_path.display();
    console::note(&format!("keep {secret_path} outside your repository: whoever has it can sign"));
    output::print(&format!("{}\n", public.lines().last().unwrap_or_default()))
}

async fn sign(file: &Path, key: &Path) -> Result<()> {
    let loaded =
        Checker::new(Options::default())?.loader.fetch_reference(&file.to_string_lossy()).await?;
    if !file.is_file() {
        return Err(Error::usage(format!("`{}` is not a file", file.display()))
            .help("write the bundle to one with `a0kit bundle pack` or `export`"));
    }
    let signature = bundle::sign(&loaded.bundle, key, std::env::var(PASSWORD).ok())?;
    signature_file(file)?.write(signature)?;
    announce("signed", &loaded)
}

fn verify(loaded: &Loaded) -> Result<()> {
    let key = loaded.signed_by.as_ref().ok_or_else(|| {
        Error::usage(format!("there is no key to verify `{}` with", loaded.source))
            .help("give the publisher's public key with `--key`, or under `keys` in a0kit.yml")
    })?;
    announce(&format!("{key} signed"), loaded)
}

async fn push(loaded: &Loaded, reference: &str) -> Result<()> {
    let Source::Registry(reference) = Source::parse(reference, Path::new(""))? else {
        return Err(Error::usage(format!("`{reference}` names no registry"))
            .help("write it as `host/name:tag`"));
    };
    Registry::new(&reference)?.push(loaded).await?;
    announce(&format!("pushed {reference}:"), loaded)
}

fn announce(what: &str, Loaded { bundle, .. }: &Loaded) -> Result<()> {
    output::print(&plain(&format!("{what} {} {}\n", bundle.title(), bundle.digest)))
}
