//! The seam between a rule and what it runs on: a0kit itself, or a test's memory.

use crate::{Entry, Fact, Finding, ReadError, TargetInfo};

/// The imports of the `policy` world.
pub(crate) trait Host {
    fn entries(&self) -> Vec<Entry>;
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError>;
    fn read_text(&self, path: &str) -> Result<String, ReadError>;
    fn plugin_dir(&self) -> Option<String>;
    fn report(&self, finding: Finding);
    fn needs_releases(&self, releases: &[String], reason: &str, path: &str, offset: usize);
    fn profile(&self) -> String;
    fn options(&self) -> String;
    fn setting(&self, key: &str) -> Option<String>;
    fn releases(&self) -> Vec<String>;
    fn target(&self) -> TargetInfo;
    fn lookup(&self, kind: &str, name: &str) -> Vec<Fact>;
    fn search(&self, kind: &str, prefix: &str) -> Vec<Fact>;
}
