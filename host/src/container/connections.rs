//! Whether a program in the container has tried to reach something that is not there.

use super::Container;
use crate::error::Result;

/// The kernel's counts of packets without a route, and of those for a port that is closed.
const FAILURES: [&str; 3] = ["OutNoRoutes", "AttemptFails", "NoPorts"];

impl Container {
    /// A number that grows with each connection or name look-up that fails.
    pub async fn failed_connections(&self) -> Result<u64> {
        let table = self.read_file("/proc/net/snmp").await?.unwrap_or_default();
        let table = String::from_utf8_lossy(&table);
        // A line of names and a line of their numbers take turns.
        let words = |first| table.lines().skip(first).step_by(2).flat_map(str::split_whitespace);
        let failures = words(0).zip(words(1)).filter(|(name, _)| FAILURES.contains(name));
        Ok(failures.filter_map(|(_, count)| count.parse::<u64>().ok()).sum())
    }
}
