//! Learns the facts of an A0 that the bundle may not know, from its source.

use std::path::Path;
use std::sync::Arc;

use super::{Checker, Subject};
use crate::a0;
use crate::bundle::{Catalogue, Member};
use crate::container::{Engine, Image};
use crate::error::{Context, Error, Help, Result};
use crate::facts::{Extracted, Facts, Table};
use crate::process::TempFolder;
use crate::repo::Repo;
use crate::rule::{Profile, World};
use crate::util::digest::Digest;
use crate::util::{cache, files};
use crate::wasm::View;

const TABLE_BYTES: u64 = 256 << 20;

impl Checker {
    /// Runs the catalogue's extractor on a checkout of A0.
    pub(crate) async fn extract(
        &self,
        catalogue: &Catalogue,
        source: &Path,
    ) -> Result<Vec<Extracted>> {
        let extractor = extractor(catalogue).ok_or_else(|| {
            Error::usage("no bundle in use can read A0's source").help("add `--bundle builtin`")
        })?;
        let view = View::new(Arc::new(Repo::open(source)?), Arc::default(), Profile::Plugin);
        let facts = self.runtime.guest(&extractor.program(), view).await?.extract().await;
        facts
            .or_usage(|| format!("cannot learn about A0 from `{}`", source.display()))
            .help("give the root of an Agent Zero checkout")
    }

    pub(super) async fn table_of(&self, catalogue: &Catalogue, source: &Path) -> Result<String> {
        Ok(Table::default()
            .render_with(&[("source".into(), self.extract(catalogue, source).await?)]))
    }

    /// Judges `subject` against the A0 in an image, unless the command line chose another.
    /// `on_first_read` is called if the facts are not cached, and a container has to start.
    pub(crate) async fn use_image(
        &self,
        subject: &mut Subject,
        engine: &Engine,
        image: &Image,
        on_first_read: impl FnOnce(&str),
    ) -> Result<()> {
        let unpack = async move || {
            on_first_read("learning what this image's A0 offers, once");
            let folder = TempFolder::new()?;
            a0::export_source(engine, image, folder.path()).await.map(|()| folder)
        };
        self.use_image_facts(subject, &image.digest, unpack).await
    }

    /// The same by the image's digest. `unpack` gives a folder with its source.
    pub(crate) async fn use_image_facts<Dir: AsRef<Path>>(
        &self,
        subject: &mut Subject,
        image_digest: &str,
        unpack: impl AsyncFnOnce() -> Result<Dir>,
    ) -> Result<()> {
        let chosen = self.options.a0_version.is_some() || self.options.a0_source.is_some();
        let Some(extractor) = extractor(&subject.catalogue).filter(|_| !chosen) else {
            return Ok(());
        };
        let key = Digest::of_parts([image_digest, &extractor.component().digest.hex()]);
        let path = cache::dir("facts").ok().map(|dir| dir.join(key.hex()));
        let tsv = match path.as_deref().and_then(read_checked) {
            Some(cached) => cached,
            None => {
                let tsv = self.table_of(&subject.catalogue, unpack().await?.as_ref()).await?;
                // Without a cache they are merely read again.
                let _ =
                    path.map(|path| files::write(&path, format!("{}\n{tsv}", Digest::of(&tsv))));
                tsv
            }
        };
        let facts = Facts::of_source(subject.catalogue.facts(), Table::new(tsv.into()));
        subject.view = subject.view.against(Arc::new(facts));
        Ok(())
    }
}

fn extractor(catalogue: &Catalogue) -> Option<Member> {
    catalogue.members().find(|member| member.component().world == World::Extractor)
}

/// A cached table follows its own digest, since a lost row would fail a sound plugin.
fn read_checked(path: &Path) -> Option<String> {
    let sealed = String::from_utf8(files::read(path, TABLE_BYTES).ok()?).ok()?;
    let (digest, tsv) = sealed.split_once('\n')?;
    (digest.parse() == Ok(Digest::of(tsv))).then(|| tsv.to_owned())
}
