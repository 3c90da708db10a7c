//! What a bundle tells the host beside its rules, so that a lock pins that too.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::repo::Packing;
use crate::util::yaml::{self, Document};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Conventions {
    /// The text of the bundled step with which the host looks around the web UI.
    pub tour: String,
    /// Which files ship.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<Packing>,
}

impl Conventions {
    /// Those that hold when no bundle in use has any.
    pub(super) fn implied() -> Result<Self> {
        let yaml = include_bytes!("../../bundles/implied-conventions.yml");
        Document::new("the implied conventions", yaml.into(), yaml::DEFAULT_DEPTH)?.parse_strictly()
    }
}
