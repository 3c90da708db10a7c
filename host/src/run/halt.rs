//! Why a case could not go on, and whose fault that is.

use super::Environment;
use super::plan::Plan;
use crate::a0::{Culprit, Frame, Instance};
use crate::check::Sources;
use crate::error::{Error, Kind, Result};
use crate::wasm::Spot;

pub(super) enum Halt {
    /// The plugin's code blocks A0 or has ended it, at the error's place.
    PluginsFault(Error),
    /// A0 hangs or has ended, and nothing shows why.
    Outage(Error),
    /// Something else broke, such as the engine or the browser.
    Other(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl Halt {
    pub(super) fn into_error(self) -> Error {
        let (Self::PluginsFault(error) | Self::Outage(error) | Self::Other(error)) = self;
        error
    }
}

/// Asks A0's container what lies behind trouble in a stage.
#[derive(Clone, Copy)]
pub(super) struct Diagnosis<'a> {
    pub plan: &'a Plan,
    pub environment: &'a Environment,
}

impl Diagnosis<'_> {
    /// A dead A0 explains more than the call that ran into it.
    pub(super) async fn of(self, error: Error) -> Halt {
        let Some(instance) = &self.environment.instance else {
            return Halt::Other(self.environment.check_alive().await.err().unwrap_or(error));
        };
        if error.kind != Kind::NoVerdict {
            return Halt::Other(error);
        }
        if let Err(halt) = self.require_unblocked().await {
            return halt;
        }
        of_a0(instance, error).await.unwrap_or_else(Halt::Other)
    }

    /// A0's container starts it again when it ends, so a whole stage can miss that it did.
    pub(super) async fn require_no_crash(self) -> Result<(), Halt> {
        let Some(instance) = &self.environment.instance else { return Ok(()) };
        self.blame(instance.monitor().ended_by(&self.plan.package.name).await)
    }

    /// Takes half a second, so it is for when something has gone wrong.
    pub(super) async fn require_unblocked(self) -> Result<(), Halt> {
        let Some(instance) = &self.environment.instance else { return Ok(()) };
        self.require_no_crash().await?;
        self.blame(instance.monitor().blocked_by(&self.plan.package.name).await)
    }

    /// A container that cannot be asked gives no evidence against the plugin.
    fn blame(self, culprit: Result<Option<Culprit>>) -> Result<(), Halt> {
        let (Frame { path, line, function }, deed, help) = match culprit {
            Ok(Some(Culprit::Blocks(frame))) => (
                frame,
                "blocks A0: A0 called it, and it does not return",
                "give the wait a time limit, or move the work to a thread of its own",
            ),
            Ok(Some(Culprit::Ended(frame))) => (
                frame,
                "ended A0's process",
                "a plugin runs inside A0, so raise an exception or return in place of exiting",
            ),
            Ok(None) | Err(_) => return Ok(()),
        };
        let error = Error::no_verdict(format!("`{function}` in `{path}` {deed}")).help(help);
        let view = &self.plan.subject.view;
        let path = view.repo.plugin_path(&path).unwrap_or(path);
        let place = Sources::new(view).place(path, Spot::Position { line, column: 1 });
        Err(Halt::PluginsFault(error.at(place)))
    }
}

async fn of_a0(instance: &Instance, error: Error) -> Result<Halt> {
    if let Some(outage) = instance.outage().await? {
        return Ok(Halt::Outage(outage));
    }
    instance.check_room().await?;
    Ok(match instance.monitor().was_replaced().await? {
        true => Halt::Outage(instance.container().with_log(error).await),
        false => Halt::Other(error),
    })
}
