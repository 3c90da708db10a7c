//! A Git repository inside the container, for A0 to clone and to pull from without a network.

use std::io::Cursor;

use super::{Answer, Instance, Refusal};
use crate::container::Command;
use crate::error::Result;

const FOLDER: &str = "/.a0kit/git";

/// Git takes a bundle for a remote, whoever owns the file.
pub const GIT_URL: &str = "/.a0kit/git/plugin.bundle";

/// The index goes first, since it would take a file of the same size and time for unchanged.
const COMMIT: &str = "
export GIT_DIR=\"$PWD/repo\" GIT_WORK_TREE=\"$PWD/tree\"
git init --quiet --template=
git symbolic-ref HEAD refs/heads/main
git config core.compression 0
rm -f repo/index
git add --all --force
git -c user.name=a0kit -c user.email=a0kit@localhost commit --quiet --allow-empty --message Release
git bundle create --quiet plugin.bundle HEAD main
";

impl Instance {
    /// Starts the repository at [`GIT_URL`] anew.
    pub async fn clear_git_remote(&self) -> Result<()> {
        self.container().exec(&Command::new(["rm", "-rf", FOLDER])).await.map(drop)
    }

    /// Adds a commit with the files of a tar archive. The refusal says why Git cannot.
    pub async fn push(&self, archive: Vec<u8>) -> Result<Answer<()>> {
        let (container, tree) = (self.container(), format!("{FOLDER}/tree"));
        drop(container.exec(&Command::new(["rm", "-rf", &tree])).await?);
        container.unpack(Cursor::new(archive), &tree).await?;
        let commit = Command { cwd: FOLDER.into(), ..Command::new(["sh", "-ec", COMMIT]) };
        let output = container.exec(&commit).await?;
        let said = String::from_utf8_lossy(&output.stderr);
        let refusal = || Refusal::new(format!("Git does not work in A0's image: {}", said.trim()));
        Ok(output.succeeded().then_some(()).ok_or_else(refusal))
    }
}
