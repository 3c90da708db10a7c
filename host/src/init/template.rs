//! The files and blocks that a0kit owns in a repository.
//!
//! Each says `a0kit template N`. A file without those words is the author's, and one with a
//! greater N is a later a0kit's; both are left alone. Only a copy that nobody has edited is replaced.

use std::ops::Range;

use a0kit_templates::block::{self, Markers};
use a0kit_templates::{ANY_HOME, OLD_HOME, revision, revision_at};

use super::address::Address;
use super::draft::Draft;
use super::home::Home;
use super::manifest::Manifest;
use super::markdown::{find_block, insert_block};
use super::{Plan, released, workflow};
use crate::error::Result;

/// The text of a file under `templates/`.
macro_rules! embedded {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path))
    };
}
pub(super) use embedded;

/// What stands in a template for the place of a home's images.
const ANY_IMAGES: &str = "ghcr.io/owner";

pub(super) const E2E_CALLER: File =
    File(".github/workflows/plugin-e2e.yml", embedded!("workflows/plugin-e2e.yml"));
pub(super) const SYNC_CALLER: File =
    File(".github/workflows/devkit-sync.yml", embedded!("workflows/devkit-sync.yml"));
pub(super) const CALLERS: [File; 2] = [E2E_CALLER, SYNC_CALLER];
pub(super) const DEVCONTAINER: File =
    File(".devcontainer/devcontainer.json", embedded!("devcontainer.json"));
pub(super) const FRAGMENT: File = File("a0kit.mk", embedded!("a0kit.mk"));
pub(super) const STOP_HOOK: File =
    File(".claude/hooks/a0kit-stop.sh", embedded!("hooks/claude-stop.sh"));

pub(super) const STANDARD_FILES: [File; 7] = [
    FRAGMENT,
    File(".claude/skills/a0kit-findings/SKILL.md", embedded!("skills/findings.md")),
    File(".claude/skills/a0kit-plugin/SKILL.md", embedded!("skills/plugin.md")),
    File(".claude/skills/a0kit-scenarios/SKILL.md", embedded!("skills/scenarios.md")),
    DEVCONTAINER,
    File(".github/review-rubric.md", embedded!("review-rubric.md")),
    File(".github/workflows/claude-code-review.yml", embedded!("workflows/claude-code-review.yml")),
];

pub(super) const BLOCKS: [ManagedBlock; 2] = [
    ManagedBlock {
        path: "CLAUDE.md",
        markers: block::CLAUDE,
        heading: "",
        text: embedded!("claude-block.md"),
    },
    ManagedBlock {
        path: "DEVELOPING.md",
        markers: block::DEVELOPING,
        heading: "# Developing ",
        text: embedded!("developing-block.md"),
    },
];

/// What happens to the release of a0kit that a file names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pins {
    Keep,
    /// As [`Home::advanced`] says.
    Advance,
}

/// What happens to a file of the author's that has no markers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unmarked {
    Append,
    /// They were there once, and the block's old text may still be.
    Refuse,
}

/// A whole file: its path and its text.
pub(super) struct File(pub &'static str, pub &'static str);

impl File {
    pub(super) fn open(&self, plan: &Plan) -> Result<Draft> {
        let spelled_out = self.0.strip_suffix(".yml").map(|stem| format!("{stem}.yaml"));
        let existing = spelled_out.and_then(|other| plan.find(&[self.0, &other]));
        plan.open(existing.as_deref().unwrap_or(self.0))
    }

    /// The text, naming `home`.
    pub(super) fn at(&self, home: &Home) -> String {
        match self.0 == DEVCONTAINER.0 {
            true => self.naming(self.1, &home.of_images()),
            false => self.naming(self.1, home),
        }
    }

    /// Writes the file if there is none.
    pub(super) fn create(&self, plan: &mut Plan) -> Result<()> {
        let mut file = self.open(plan)?;
        let needs_home = self.address(self.1).is_some();
        if needs_home && plan.home.is_none() && file.text().trim().is_empty() {
            plan.lacks_home = true;
        } else if file.text().trim().is_empty() {
            file.overwrite(&self.at(&plan.home.clone().unwrap_or_default()));
            plan.save(file);
        } else if revision(file.text()).is_none() && (plan.home.is_some() || !needs_home) {
            plan.notes.push(format!("kept your own {}; delete it to get a0kit's", file.path));
        }
        Ok(())
    }

    /// Brings the file up to date, as far as that undoes nothing that the author wrote.
    pub(super) fn refresh(&self, plan: &mut Plan, pins: Pins) -> Result<()> {
        let mut file = self.open(plan)?;
        let (own, ours) = (revision(file.text()), revision(self.1));
        if own.is_none() {
            return self.create(plan);
        }
        let is_unedited = self.is_unedited(file.text());
        let mut wanted = self.at(&plan.home.clone().unwrap_or_default());
        if let Some(address) = self.address(file.text()) {
            let home = match pins {
                Pins::Keep => address.home.clone(),
                Pins::Advance => address.home.clone().advanced(plan.own_home.as_ref()),
            };
            // Only the release that a file names knows what its template of that time said.
            let is_current = home.is_current(plan.own_home.as_ref()) || plan.changes(&file);
            if own < ours && !is_current || home.repository == OLD_HOME {
                return Ok(());
            }
            file.splice(address.range.clone(), &address.at(&home));
            wanted = self.naming(self.1, &home);
        }
        if own > ours {
            return Ok(());
        }
        let says_the_same = match self.0.ends_with(".yml") {
            true => workflow::are_equivalent(file.text(), &wanted),
            false => file.text().lines().eq(wanted.lines()),
        };
        if own < ours || !says_the_same {
            if is_unedited {
                file.overwrite(&wanted);
            } else if CALLERS.iter().any(|caller| caller.0 == self.0) {
                complete(plan, &mut file, &wanted)?;
            } else {
                plan.notes
                    .push(format!("kept your edits in {}; delete it to get a0kit's", file.path));
            }
        }
        plan.save(file);
        Ok(())
    }

    /// Where `text` names the workflow or the image that the template names.
    pub(super) fn address(&self, text: &str) -> Option<Address> {
        let (_, rest) = self.1.split_once(ANY_HOME).or_else(|| self.1.split_once(ANY_IMAGES))?;
        Address::find(text, &rest[..=rest.find(['@', ':'])?])
    }

    fn is_unedited(&self, text: &str) -> bool {
        let nowhere = Home::default();
        released::is_unedited(&self.naming(text, &nowhere), &self.naming(self.1, &nowhere))
    }

    fn naming(&self, text: &str, home: &Home) -> String {
        let mut text = text.to_owned();
        if let Some(address) = self.address(&text) {
            text.replace_range(address.range.clone(), &address.at(home));
        }
        text
    }
}

/// Adds to an edited caller what its template has and it lacks.
fn complete(plan: &mut Plan, file: &mut Draft, template: &str) -> Result<()> {
    let lacking = workflow::complete(file, template)?;
    if !lacking.is_empty() {
        let (path, keys) = (&file.path, lacking.join("`, `"));
        plan.notes.push(format!(
            "cannot add `{keys}` to {path} without changing your edits; add that yourself, or delete \
             the file to get a0kit's"
        ));
    } else if let Some((number, ours)) = revision_at(file.text()).zip(revision(template)) {
        file.splice(number, &ours.to_string());
    }
    Ok(())
}

/// A marked part of a Markdown file whose other text is the author's.
pub(super) struct ManagedBlock {
    path: &'static str,
    markers: Markers,
    /// In a new file, this and the plugin's title come first.
    heading: &'static str,
    /// Its first and last line are the markers.
    text: &'static str,
}

impl ManagedBlock {
    pub(super) fn refresh(&self, plan: &mut Plan, unmarked: Unmarked) -> Result<()> {
        let mut file = plan.open(self.path)?;
        match find_block(&file, self.markers)? {
            Some(inside) => {
                let own = &file.text()[inside.clone()];
                if !block::matches(own, self.text) && revision(own) <= revision(self.text) {
                    self.rewrite(plan, &mut file, inside);
                }
            }
            None if unmarked == Unmarked::Refuse && !file.text().trim().is_empty() => {
                let message = format!("`{}` has no `<!-- {} -->`", file.path, self.markers.start);
                let next_step = "put the markers back, or run `a0kit init` to append a new block";
                return Err(file.error(0..0, message).help(next_step));
            }
            None => {
                if !file.exists() && !self.heading.is_empty() {
                    let title = Manifest::of(plan.repo).title.unwrap_or("this plugin".into());
                    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
                    file.append(&format!("{}{}\n", self.heading, title.replace('<', "&lt;")));
                }
                let end = file.text().len();
                insert_block(&mut file, self.markers, end, self.text)?;
            }
        }
        plan.save(file);
        Ok(())
    }

    /// Puts the template between the markers. What the author wrote there moves below them.
    fn rewrite(&self, plan: &mut Plan, file: &mut Draft, inside: Range<usize>) {
        let (old, template) = (&file.text()[inside.clone()], block::inside(self.text));
        let is_generated = released::is_unedited(old, template);
        let added = if is_generated { String::new() } else { added_lines(old, template) };
        if !added.is_empty() {
            let marker =
                file.text()[inside.end..].split_inclusive("-->").next().unwrap_or_default();
            let marker_end = inside.end + marker.len();
            let rest = file.text()[marker_end..].split_inclusive('\n').next().unwrap_or_default();
            file.insert_paragraph(marker_end + rest.len(), &added);
            plan.notes
                .push(format!("your own lines in a0kit's block in {} move below it", file.path));
        }
        file.splice(inside, template);
    }
}

/// The lines of `text` that are not in `template`, wherever that breaks its lines.
fn added_lines(text: &str, template: &str) -> String {
    let words = |text: &str| format!(" {} ", Vec::from_iter(text.split_whitespace()).join(" "));
    let known = words(template);
    let is_added = |line: &&str| {
        line.trim().is_empty() || !known.contains(&words(line)) && revision(line).is_none()
    };
    let mut lines: Vec<_> = text.lines().filter(is_added).collect();
    lines.dedup_by(|a, b| a.trim().is_empty() && b.trim().is_empty());
    let lines = lines.join("\n");
    let lines = lines.trim_matches('\n');
    if lines.trim().is_empty() { String::new() } else { format!("{lines}\n") }
}
