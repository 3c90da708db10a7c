//! `a0kit new`.

use std::path::PathBuf;

use crate::error::{Exit, Result};
use crate::output;
use crate::toolchain::{Language, Role, scaffold};
use crate::util::escape::plain;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Write a small working plugin
    Plugin(super::new_plugin::Args),
    /// Write a project with a rule for `a0kit check`, and its test cases
    Policy(Guest),
    /// Write a project with a hook for `a0kit run`, and its test cases
    Hook(Guest),
}

#[derive(clap::Args)]
pub(super) struct Guest {
    /// A new or empty folder
    dir: PathBuf,
    /// The language to write it in
    #[arg(long, ignore_case = true, default_value = "python")]
    lang: Language,
}

impl Command {
    pub(super) async fn run(self) -> Result<Exit> {
        match self {
            Self::Plugin(args) => args.run().await,
            Self::Policy(guest) => guest.write(Role::Policy).await,
            Self::Hook(guest) => guest.write(Role::Hook).await,
        }
    }
}

impl Guest {
    async fn write(self, role: Role) -> Result<Exit> {
        scaffold::write(&self.dir, self.lang, role).await?;
        let dir = self.dir.to_string_lossy();
        let quoted = shlex::try_quote(&dir).unwrap_or_default();
        let then = match role {
            Role::Policy => format!(
                "a0kit bundle pack {quoted} -o rules.zip\n  a0kit check --bundle rules.zip PLUGIN"
            ),
            _ => "a0kit run    # runs it if its folder is tests/e2e/hooks/verify-installed".into(),
        };
        let text = format!("wrote {dir}; next:\n  a0kit component test {quoted}\n  {then}\n");
        output::print(&plain(&text)).map(|()| Exit::Pass)
    }
}
