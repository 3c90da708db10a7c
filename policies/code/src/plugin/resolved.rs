//! What an import refers to.

use python::join;

use crate::releases::Support;

pub struct Resolved {
    pub target: Target,
    /// The absolute name of the module that is meant.
    pub module: String,
    /// What is taken from it, if anything.
    pub member: String,
    /// Where that exists.
    pub support: Support,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The standard library, or a distribution that A0 has or the plugin asks for.
    Library,
    /// A distribution that nothing provides.
    Undeclared,
    A0,
    /// A0's modules under the `python.` prefix that they had before it had plugins.
    Legacy,
    Own(Spelling),
    /// Another plugin under `usr.plugins`.
    OtherPlugin(String),
}

/// How an import names the plugin's own code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `usr.plugins.<name>`
    Right,
    Relative,
    /// `usr.plugins.<this>`
    OtherName(String),
    /// `plugins.<name>`
    AsBuiltIn,
    /// As if a folder of the plugin were on `sys.path`.
    Bare,
    /// The same, under a name that A0 has too, such as `helpers`.
    Shadowed,
}

impl Resolved {
    pub fn full_name(&self) -> String {
        join(&self.module, &self.member)
    }
}
