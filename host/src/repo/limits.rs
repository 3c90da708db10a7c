//! How much a0kit takes on before it refuses.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::util::yaml;

const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Limits {
    /// Files in a repository.
    pub files: usize,
    /// One file that a rule reads.
    pub file_bytes: u64,
    /// One YAML file.
    pub yaml_bytes: u64,
    /// Levels of nesting in a YAML file.
    pub yaml_depth: usize,
    /// A component's memory.
    pub memory_bytes: u64,
    /// One static rule.
    pub policy_seconds: u64,
    /// One live rule, hook or step.
    pub hook_seconds: u64,
    /// Findings kept per rule.
    pub findings: usize,
    /// Captured output per command.
    pub output_bytes: usize,
    /// An unpacked bundle.
    pub bundle_bytes: u64,
    /// All files of a plugin's package.
    pub package_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            files: 200_000,
            file_bytes: 32 * MIB,
            yaml_bytes: yaml::DEFAULT_BYTES,
            yaml_depth: yaml::DEFAULT_DEPTH,
            memory_bytes: 512 * MIB,
            policy_seconds: 10,
            hook_seconds: 600,
            findings: 1_000,
            output_bytes: 4 * MIB as usize,
            bundle_bytes: 256 * MIB,
            package_bytes: 256 * MIB,
        }
    }
}

impl Limits {
    pub(crate) fn policy_time(&self) -> Duration {
        Duration::from_secs(self.policy_seconds)
    }

    /// What a hook, a step or a build did wrong if it was stopped at its time limit.
    pub(crate) fn hook_overran(&self) -> String {
        format!("it ran longer than the limit of {} s (`limits.hook_seconds`)", self.hook_seconds)
    }

    pub(crate) fn hook_time(&self) -> Duration {
        Duration::from_secs(self.hook_seconds)
    }
}
