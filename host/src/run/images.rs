//! Chooses the image of A0 for a repository, and finds it in the engine.

use std::collections::BTreeMap;
use std::env;

use super::Progress;
use crate::a0::layout::OFFICIAL_IMAGE;
use crate::bundle::ImagePin;
use crate::check::Subject;
use crate::container::{Engine, Image, Pull};
use crate::error::Result;
use crate::repo::Repo;

/// Looks each name up once.
#[derive(Default)]
pub(super) struct Images(BTreeMap<String, Result<Image>>);

/// The name of the image: `chosen`, or else the one that the repository wants.
pub(super) fn reference(chosen: Option<&str>, subject: &Subject) -> String {
    image_reference(chosen, subject.catalogue.image.as_ref(), subject.repo())
}

pub(crate) fn image_reference(chosen: Option<&str>, pin: Option<&ImagePin>, repo: &Repo) -> String {
    (chosen.map(String::from))
        .or_else(|| Some(pin?.reference.clone()))
        .or_else(|| repo.config().a0_image.clone())
        .or_else(|| env::var("A0KIT_DEFAULT_IMAGE").ok().filter(|name| !name.is_empty()))
        .unwrap_or_else(|| OFFICIAL_IMAGE.into())
}

/// The names under which an engine may have that image, the surest first.
pub(super) fn names(chosen: Option<&str>, subject: &Subject) -> Vec<String> {
    let pin = subject.catalogue.image.as_ref().filter(|_| chosen.is_none());
    pin.map(by_digest).into_iter().chain([reference(chosen, subject)]).collect()
}

fn by_digest(pin: &ImagePin) -> String {
    format!("{}@{}", pin.reference.split('@').next().unwrap_or_default(), pin.digest)
}

impl Images {
    pub(super) async fn find(
        &mut self,
        engine: &Engine,
        chosen: Option<&str>,
        subject: &Subject,
        pull: Pull,
        progress: &Progress,
    ) -> Result<Image> {
        let Some(pin) = subject.catalogue.image.as_ref().filter(|_| chosen.is_none()) else {
            return self.look_up(engine, &reference(chosen, subject), pull, progress).await;
        };
        // An image that was built here has no digest that an engine can look up.
        let local = engine.image(&pin.reference, Pull::Never, &drop).await;
        if let Some(image) = local.ok().and_then(|it| it.with_digest(&pin.digest.to_string())) {
            return Ok(image);
        }
        let pinned = self.look_up(engine, &by_digest(pin), pull, progress).await;
        pinned.map_err(|error| error.context("the image that `a0kit.lock` pins"))
    }

    async fn look_up(
        &mut self,
        engine: &Engine,
        reference: &str,
        pull: Pull,
        progress: &Progress,
    ) -> Result<Image> {
        if let Some(known) = self.0.get(reference) {
            return known.clone();
        }
        let task = progress.task(&format!("find {reference}"));
        let image = engine.image(reference, pull, &|event| task.show(event)).await;
        self.0.entry(reference.into()).or_insert(image).clone()
    }
}
