//! Minisign keys and signatures.

use std::io::Cursor;
use std::path::Path;

use base64::prelude::*;
use minisign::{KeyPair, PublicKey, SecretKey, SignatureBox};

use super::{Bundle, Loaded, Source};
use crate::error::{Context, Error, Help, Result};
use crate::repo::Repo;
use crate::util::files;

pub(super) const TEXT_BYTES: u64 = 16 << 10;

/// The keys that bundles must be signed with. With none, nothing is demanded.
#[derive(Clone, Default)]
pub(crate) struct Keys(Vec<PublicKey>);

impl Keys {
    /// The keys of the command line or else those of the repository, so that a repository cannot
    /// add its own to them. Each is a key's base64 text, or a file that holds it.
    pub(crate) fn new(given: &[String], repo: &Repo) -> Result<Self> {
        let from_file = |key: &String| files::read(Path::new(key), TEXT_BYTES).ok();
        let from_repo = |key: &String| repo.own_file(key, TEXT_BYTES).ok().flatten();
        let keys: Result<_> = match given {
            [] => repo
                .config()
                .keys
                .iter()
                .enumerate()
                .map(|(index, key)| {
                    let place = || repo.settings.locate(&["keys", &index.to_string()]);
                    public_key(key, from_repo(key)).map_err(|error| error.at(place()))
                })
                .collect(),
            _ => given.iter().map(|key| public_key(key, from_file(key))).collect(),
        };
        keys.map(Self)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fails unless one of the keys signed the bundle. The built-in one is as trusted as a0kit.
    pub(crate) fn enforce(&self, loaded: &mut Loaded) -> Result<()> {
        if self.is_empty() || loaded.source == Source::Builtin {
            return Ok(());
        }
        let source = &loaded.source;
        let signature = loaded.signature.as_deref().ok_or_else(|| {
            Error::usage(format!("`{source}` has no signature, and a key is configured"))
                .help("sign it with `a0kit bundle sign`, then push or pin it again")
        })?;
        let signature = SignatureBox::from_string(signature)
            .or_usage(|| format!("the signature of `{source}` is damaged"))
            .help("sign it again with `a0kit bundle sign`")?;
        let content = loaded.bundle.bytes()?;
        let fits = |key: &&PublicKey| {
            minisign::verify(key, &signature, Cursor::new(&content), true, false, false).is_ok()
        };
        let key = self.0.iter().find(fits).ok_or_else(|| {
            let cause = match self.0.iter().any(|key| key.keynum() == signature.keynum()) {
                true => "it changed after it was signed",
                false => "it was signed with another key",
            };
            Error::usage(format!("the signature of `{source}` does not verify: {cause}"))
                .help("get the bundle again from its publisher, and compare their key with yours")
        })?;
        loaded.signed_by = Some(key.to_base64());
        Ok(())
    }
}

fn public_key(key: &str, file: Option<Vec<u8>>) -> Result<PublicKey> {
    let file = file.and_then(|bytes| a0kit_text::decode(bytes).ok());
    let last_line = file.as_deref().unwrap_or(key).trim().lines().last().unwrap_or_default();
    PublicKey::from_base64(last_line.trim()).map_err(|_| {
        Error::usage(format!("`{key}` is not a minisign public key"))
            .help("give the `.pub` file, or its line that starts with `RW`")
    })
}

/// The text of a signature. `password` opens an encrypted key; without it the terminal is asked.
pub(crate) fn sign(bundle: &Bundle, secret_key: &Path, password: Option<String>) -> Result<String> {
    let cannot = || format!("cannot use the secret key `{}`", secret_key.display());
    let next_step = "give a minisign secret key, and its password in A0KIT_KEY_PASSWORD";
    let bytes = files::read(secret_key, TEXT_BYTES).or_usage(cannot).help(next_step)?;
    let text = a0kit_text::decode(bytes).unwrap_or_default();
    let key = unencrypted(&text).map_or_else(|| SecretKey::from_box(text.into(), password), Ok);
    let key = key.or_usage(cannot).help(next_step)?;
    // With the public key, the signature is verified before it is returned.
    let public = PublicKey::from_secret_key(&key).or_usage(cannot)?;
    let (content, comment) =
        (Cursor::new(bundle.bytes()?), format!("{} {}", bundle.title(), bundle.digest));
    let signature = minisign::sign(Some(&public), &key, content, Some(&comment), None);
    Ok(signature.or_usage(cannot)?.into_string())
}

pub(crate) fn is_signature(bytes: Vec<u8>) -> bool {
    a0kit_text::decode(bytes).is_ok_and(|text| SignatureBox::from_string(&text).is_ok())
}

/// `minisign -W` leaves the key's checksum empty, which the crate's own reader refuses.
fn unencrypted(text: &str) -> Option<SecretKey> {
    let bytes = BASE64_STANDARD.decode(text.lines().nth(1)?.trim()).ok()?;
    let derivation = bytes.get(2..4)?;
    SecretKey::from_bytes(&bytes).ok().filter(|_| derivation == [0, 0])
}

/// The texts of a new public key file and secret key file.
pub(crate) fn generate_keys(password: Option<String>) -> Result<(String, String)> {
    let texts = || {
        let pair = match password {
            Some(password) => KeyPair::generate_encrypted_keypair(Some(password))?,
            None => KeyPair::generate_unencrypted_keypair()?,
        };
        minisign::Result::Ok((pair.pk.to_box()?.into_string(), pair.sk.to_box(None)?.into_string()))
    };
    texts().or_no_verdict(|| "cannot make a key")
}
