//! Where scenarios join the lifecycle.

use crate::check::{Selected, Subject};
use crate::engine::live::Live;
use crate::engine::{Outcome, Stop};
use crate::error::Result;
use crate::report::PluginReport;

use super::{Plan, TrialOptions};

pub struct Behaviour {}

impl Behaviour {
    /// Runs while A0 boots.
    pub async fn prepare(_plan: &Plan, _options: &TrialOptions, _offline: bool) -> Result<Self> {
        Ok(Self {})
    }

    /// Runs before the first install.
    pub async fn baseline(&mut self, _live: &Live) -> Result<()> {
        Ok(())
    }

    /// One outcome for each of the stage's rules that are `after` `scenarios`.
    pub async fn judge(
        &mut self,
        _subject: &Subject,
        rules: &[&Selected],
        _live: &Live,
        _report: &mut PluginReport,
    ) -> Result<Vec<Outcome>> {
        let skipped = Outcome::stopped(Stop::Skipped("this a0kit drives no browser".into()));
        Ok(vec![skipped; rules.len()])
    }

    pub async fn stop(self) {}
}
