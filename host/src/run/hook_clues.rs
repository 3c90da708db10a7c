//! Adds to a failed hook what it printed, its screenshot, and the exception behind its failure.

use crate::artifacts::file_name;
use crate::error::Result;
use crate::repo::Repo;
use crate::scenario::{Clues, ServerException, briefly};
use crate::wasm::live::{Access, HookEnding, HookFinding, HookRun};

/// `rule` tells the run from the others of its component. `evidence` gets the screenshot.
pub(super) async fn add_to(
    mut run: HookRun,
    rule: &str,
    live: &Access,
    repo: &Repo,
    evidence: &mut Vec<String>,
) -> Result<HookRun> {
    let exception = ServerException::take(live, repo).await;
    let test = rule.rsplit('/').next().unwrap_or(rule);
    let name = format!("hooks/{}.png", file_name(&format!("{}-{test}", live.context().stage)));
    live.artifacts().iter().for_each(|folder| folder.remove(&name));
    let failure = run.findings.iter_mut().rfind(|finding| finding.lowered.is_none());
    if failure.is_none() && !matches!(run.ending, HookEnding::Other(_) | HookEnding::Exited(1..)) {
        return Ok(run);
    }
    let taking = briefly(async { live.opened_page()?.screenshot().await.ok() });
    let saved = live.artifacts().zip(taking.await).map(|(folder, png)| folder.save(&name, png));
    let screenshot = saved.transpose()?;
    evidence.extend(screenshot.clone());

    if let Some(finding) = failure {
        let clues = Clues { exception, printed: run.output.clone(), screenshot };
        let line = finding.position.map(|(line, _)| format!(":{line}")).unwrap_or_default();
        let script = format!("the hook at {}{line}", finding.path.as_ref().unwrap_or(&run.path));
        finding.message = clues.explain(live, &script, &finding.message);
        clues.exception.into_iter().for_each(|exception| move_to(exception, finding));
        return Ok(run);
    }
    // The rule words how the hook ended, with its output.
    if let HookEnding::Other(how) = &mut run.ending {
        *how = Clues { screenshot, ..Clues::default() }.explain(live, "", how);
    }
    if let Some(exception) = exception {
        let message = format!("{}\nthen the hook `{}` fails", exception.message, run.path);
        let (help, path, position, lowered) = Default::default();
        let mut finding = HookFinding { message, help, path, position, lowered };
        move_to(exception, &mut finding);
        run.findings.push(finding);
    }
    Ok(run)
}

fn move_to(ServerException { at, .. }: ServerException, finding: &mut HookFinding) {
    (finding.path, finding.position) = (Some(at.path), Some((at.line, at.column)));
}
