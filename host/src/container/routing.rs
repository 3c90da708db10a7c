//! Cutting a container off from the network, and connecting it again.
//!
//! No engine can do that for a rootless container, so the probe changes the routing from inside.

use std::time::Duration;

use serde_json::json;

use super::Container;
use crate::error::{Error, Result};

impl Container {
    /// Leaves it only its loopback, and the answers of its server on `port`. A restart undoes that.
    /// Gives the kernel's objection, if it has one.
    pub async fn cut_network(&self, port: u16) -> Result<Option<String>> {
        let request = json!({ "op": "cut", "port": port });
        Ok(self.probe().await?.call(&request, &[], Duration::ZERO).await?.0)
    }

    pub async fn is_cut(&self) -> Result<bool> {
        Ok(self.probe().await?.call(&json!({ "op": "is-cut" }), &[], Duration::ZERO).await?.0)
    }

    pub async fn reconnect(&self) -> Result<()> {
        let request = json!({ "op": "reconnect" });
        match self.probe().await?.call(&request, &[], Duration::ZERO).await?.0 {
            true => Ok(()),
            false => Err(Error::no_verdict("could not give the container its network back")),
        }
    }

    /// Whether a connection, other than one to `port`, would send something once it could.
    pub async fn has_unsent_data(&self, port: u16) -> Result<bool> {
        let request = json!({ "op": "has-unsent-data", "port": port });
        Ok(self.probe().await?.call(&request, &[], Duration::ZERO).await?.0)
    }
}
