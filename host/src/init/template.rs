//! The files and blocks that a0kit owns in a repository.
//!
//! Each says `a0kit template N`. A file without those words is the author's, and one with a
//! greater N is a later a0kit's; both are left alone.

use std::ops::Range;

use a0kit_templates::block::{self, Markers};
use a0kit_templates::revision;
use semver::Version;

use super::draft::Draft;
use super::manifest::Manifest;
use super::markdown::{find_block, insert_block};
use super::{Plan, workflow};
use crate::error::Result;

/// The text of a file under `templates/`.
macro_rules! embedded {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path))
    };
}
pub(super) use embedded;

pub const PROJECT: &str = "agent-zero-plugins/a0kit";
pub const RELEASE: &str = concat!("v", env!("CARGO_PKG_VERSION"));

pub const E2E_CALLER: File =
    File(".github/workflows/plugin-e2e.yml", embedded!("workflows/plugin-e2e.yml"));
pub const SYNC_CALLER: File =
    File(".github/workflows/devkit-sync.yml", embedded!("workflows/devkit-sync.yml"));
pub const FRAGMENT: File = File("a0kit.mk", embedded!("a0kit.mk"));
pub const STOP_HOOK: File = File(".claude/hooks/a0kit-stop.sh", embedded!("hooks/claude-stop.sh"));

pub const STANDARD_FILES: [File; 7] = [
    FRAGMENT,
    File(".claude/skills/a0kit-findings/SKILL.md", embedded!("skills/findings.md")),
    File(".claude/skills/a0kit-plugin/SKILL.md", embedded!("skills/plugin.md")),
    File(".claude/skills/a0kit-scenarios/SKILL.md", embedded!("skills/scenarios.md")),
    File(".devcontainer/devcontainer.json", embedded!("devcontainer.json")),
    File(".github/review-rubric.md", embedded!("review-rubric.md")),
    File(".github/workflows/claude-code-review.yml", embedded!("workflows/claude-code-review.yml")),
];

pub const BLOCKS: [ManagedBlock; 2] = [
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
pub enum Pins {
    Keep,
    /// An earlier version becomes this one. A commit or a digest stays.
    Advance,
}

/// What happens to a file of the author's that has no markers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unmarked {
    Append,
    /// They were there once, and the block's old text may still be.
    Refuse,
}

/// A whole file: its path and its text.
pub struct File(pub &'static str, pub &'static str);

impl File {
    pub fn open(&self, plan: &Plan) -> Result<Draft> {
        let spelled_out = self.0.strip_suffix(".yml").map(|stem| format!("{stem}.yaml"));
        let existing = spelled_out.and_then(|other| plan.find(&[self.0, &other]));
        plan.open(existing.as_deref().unwrap_or(self.0))
    }

    /// The text, naming `release` of a0kit.
    pub fn at(&self, release: &str) -> String {
        let mut text = self.1.to_owned();
        if let Some(pin) = pin(self.1) {
            text.replace_range(pin, release);
        }
        text
    }

    pub fn refresh(&self, plan: &mut Plan, pins: Pins) -> Result<()> {
        let mut file = self.open(plan)?;
        let (own, ours) = (revision(file.text()), revision(self.1));
        if own.is_none() && !file.text().trim().is_empty() {
            plan.notes.push(format!("kept your own {}; delete it to get a0kit's", file.path));
            return Ok(());
        }
        let pinned = pin(file.text()).map(|pin| &file.text()[pin]);
        let release = pinned.filter(|pinned| keeps_pin(pinned, pins)).unwrap_or(RELEASE);
        // Only the release that a file names knows what its template of that time said.
        if own > ours || own < ours && release != RELEASE {
            return Ok(());
        }
        let wanted = self.at(release);
        let says_the_same = match self.0.ends_with(".yml") {
            true => workflow::are_equivalent(file.text(), &wanted),
            false => file.text().lines().eq(wanted.lines()),
        };
        if own < ours || !says_the_same {
            file.overwrite(&wanted);
            plan.save(file);
        }
        Ok(())
    }
}

/// A marked part of a Markdown file whose other text is the author's.
pub struct ManagedBlock {
    path: &'static str,
    markers: Markers,
    /// In a new file, this and the plugin's title come first.
    heading: &'static str,
    /// Its first and last line are the markers.
    text: &'static str,
}

impl ManagedBlock {
    pub fn refresh(&self, plan: &mut Plan, unmarked: Unmarked) -> Result<()> {
        let mut file = plan.open(self.path)?;
        match find_block(&file, self.markers)? {
            Some(inside) => {
                let own = &file.text()[inside.clone()];
                if !block::matches(own, self.text) && revision(own) <= revision(self.text) {
                    file.splice(inside, block::inside(self.text));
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
}

/// The release in `PROJECT/…@release`, or in the image name `PROJECT-…:release`.
fn pin(text: &str) -> Option<Range<usize>> {
    text.match_indices(PROJECT).find_map(|(at, _)| {
        let name = text[at..].split(|c: char| c.is_whitespace() || "\"'".contains(c)).next()?;
        Some(at + name.find(['@', ':'])? + 1..at + name.len())
    })
}

/// A branch is never kept, because it pins nothing.
fn keeps_pin(pinned: &str, pins: Pins) -> bool {
    let version = |tag: &str| Version::parse(tag.strip_prefix('v')?).ok();
    let is_commit = pinned.len() == 40 && pinned.bytes().all(|byte| byte.is_ascii_hexdigit());
    match version(pinned) {
        None => is_commit || pinned.contains("sha256:"),
        own => pins == Pins::Keep || own > version(RELEASE),
    }
}
