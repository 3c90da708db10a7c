//! What the user chooses about the rules.

use std::path::PathBuf;

use crate::bundle::Choice;
use crate::process::HostCode;
use crate::report::Request;
use crate::rule::Profile;
use crate::wasm::Compiler;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// In place of the repository's.
    pub profile: Option<Profile>,
    /// Rules or families; all if there is none.
    pub only: Vec<String>,
    pub a0_version: Option<String>,
    pub a0_source: Option<PathBuf>,
    pub compiler: Compiler,
    pub bundles: Choice,
    /// Given to each repository that is opened.
    pub host_code: HostCode,
}

impl Options {
    /// These options, as a report of `command` records them.
    pub(crate) fn request(&self, command: &str) -> Request {
        Request {
            command: command.into(),
            profile: self.profile,
            only: self.only.clone(),
            bundles: self.bundles.bundles.clone(),
            a0_version: self.a0_version.clone(),
            a0_source: self.a0_source.as_ref().map(|dir| dir.to_string_lossy().into()),
            ..Request::default()
        }
    }
}
