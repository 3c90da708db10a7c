//! Decides which of a repository's files ship.

use std::path::Path;

use super::outputs::{self, Named, Snapshot};
use super::store::Store;
use super::{Entry, Kind, MANIFEST, Packing, Repo, links};
use crate::error::{Error, Result};
use crate::place::Place;

impl Repo {
    /// Marks what ships. That adds the outputs of the build, and the files behind links.
    pub(crate) fn with_packing(mut self, packing: Packing) -> Result<Self> {
        self.require_whole_checkout()?;
        self.packing = packing;
        let sees_package = self.packing.rules_see_package;
        let sees_outputs = sees_package || self.build.has_run;
        let named = if sees_outputs { Named::all(&self)? } else { Vec::new() };
        if sees_outputs {
            let outputs = outputs::find(&self, &named)?;
            let listed = std::mem::take(&mut self.entries);
            self.set_entries(listed.into_iter().chain(outputs).collect())?;
        }
        let ships: Vec<_> = self.entries.iter().map(|entry| self.ships(entry, &named)).collect();
        self.entries.iter_mut().zip(ships).for_each(|(entry, ships)| entry.ships = ships);
        if sees_package && self.entries.iter().any(|it| it.ships && it.kind == Kind::Link) {
            self.entries = links::follow(&self)?;
        }
        let missing = named.into_iter().filter(|named| !self.has_made(named));
        self.build.missing = missing.map(|named| named.pattern).collect();
        if sees_package {
            self.entries.retain(|entry| entry.ships || !entry.is_output);
        }
        Ok(self)
    }

    /// What [`Self::after_build`] compares with.
    pub(crate) fn before_build(&self) -> Result<Option<Snapshot>> {
        Snapshot::take(self)
    }

    /// Opens it again, as the build left it.
    pub(crate) fn after_build(&self, before: Option<Snapshot>) -> Result<Self> {
        let mut built = Self::open(&self.path)?.with_host_code(self.host_code);
        built.packing = self.packing.clone();
        built.build.has_run = true;
        if let Some(before) = before {
            built.build.unchanged = before.record_changes(&built)?;
        }
        built.with_packing(self.packing.clone())
    }

    /// What belongs in the package, each with its path there. Only regular files can be packed.
    pub(crate) fn packed(&self) -> Result<Vec<(String, Entry)>> {
        let local_state = self.packing.local_state();
        let shipped = links::follow(self)?.into_iter().filter(|entry| entry.ships);
        let named = shipped.filter_map(|it| Some((self.inside_plugin(&it.path)?.to_owned(), it)));
        Ok(named.filter(|(name, _)| !local_state.covers(name)).collect())
    }

    /// The paths of the files that ship and that a clone would lack, by the reason.
    pub(crate) fn not_in_git(&self) -> serde_json::Value {
        let paths = |lacks: fn(&Entry) -> bool| {
            Vec::from_iter(
                self.entries.iter().filter(|it| it.ships && lacks(it)).map(|it| &it.path),
            )
        };
        let uncommitted = paths(|it| !it.is_output && it.is_tracked == Some(false));
        serde_json::json!({ "built": paths(|it| it.is_output), "uncommitted": uncommitted })
    }

    /// Fails if `plugin_dir` names a folder that holds no plugin, or the plugin is not built yet.
    pub(crate) fn require_plugin_dir(&self) -> Result<()> {
        if self.plugin_dir.is_none() && !self.unbuilt().is_empty() {
            let message = format!("there is no `{MANIFEST}`, and the plugin is not built yet");
            return Err(Error::usage(message).help("run `a0kit build` first"));
        }
        let Some((written, dir)) = self.config().plugin_dir.as_ref().zip(self.plugin_dir.as_ref())
        else {
            return Ok(());
        };
        // A misspelt manifest is a fault of the plugin, and so a rule's finding.
        let mut names = self.entries.iter().filter_map(|entry| self.inside_plugin(&entry.path));
        if names.any(|name| [MANIFEST, "plugin.yml"].iter().any(|it| it.eq_ignore_ascii_case(name)))
        {
            return Ok(());
        }
        let is_on_disk = |path: &Path| self.dir().is_ok_and(|root| root.exists(path));
        let elsewhere = self.entries.iter().find_map(|entry| {
            let path = Path::new(&entry.path);
            path.parent().filter(|_| path.ends_with(MANIFEST))?.to_str()
        });
        let (fault, next_step) = if is_on_disk(&Path::new(dir).join(MANIFEST)) {
            let next_step = "add the plugin to Git, or name its folder in `build_outputs`";
            (format!("Git ignores its `{MANIFEST}`"), next_step.to_owned())
        } else {
            let mut next_step = match elsewhere {
                Some("") => "set it to `.`, where there is one".to_owned(),
                Some(folder) => format!("set it to `{folder}`, where there is one"),
                None => format!("give the folder that holds `{MANIFEST}`"),
            };
            if self.build_command().is_some() && !self.build.has_run {
                next_step = format!("run `a0kit build` if that makes it; else {next_step}");
            }
            (format!("there is no `{MANIFEST}` in it"), next_step)
        };
        Err(Error::usage(format!("`plugin_dir` names `{written}`, but {fault}"))
            .at(self.settings.locate(&["plugin_dir"]))
            .help(next_step))
    }

    fn require_whole_checkout(&self) -> Result<()> {
        let Some(first) = self.absent.first() else { return Ok(()) };
        let others = match self.absent.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Err(Error::usage(format!("this sparse checkout lacks `{first}`{others}, which Git tracks"))
            .at(Place::file(first))
            .help("run `git sparse-checkout disable`, so that a0kit sees the whole plugin"))
    }

    fn ships(&self, entry: &Entry, named: &[Named]) -> bool {
        let Some(inner) = self.inside_plugin(&entry.path) else { return false };
        let sees_package = self.packing.rules_see_package;
        if sees_package && matches!(self.store.as_deref(), Some(Store::Zip(zip)) if zip.is_package)
        {
            return true;
        }
        let is_excepted = || named.iter().any(|it| it.is_exception && it.glob.covers(&entry.path));
        entry.kind != Kind::Submodule
            && (self.packing.left_out_part(inner).is_none() || is_excepted())
            && !(sees_package && self.is_earlier_package(entry))
    }

    /// A zip of this very plugin, such as `package -o` leaves, does not go into the next one.
    fn is_earlier_package(&self, entry: &Entry) -> bool {
        let name = || Self::open(&self.path.join(entry.location())).ok()?.plugin_name();
        entry.kind == Kind::File
            && entry.path.ends_with(".zip")
            && self.dir().is_ok()
            && name().is_some_and(|name| Some(name) == self.plugin_name())
    }

    /// Empty files such as `.gitkeep` only hold the place of a folder that the build fills.
    fn has_made(&self, named: &Named) -> bool {
        self.entries.iter().any(|entry| {
            let is_placeholder = entry.size == 0 || entry.path.ends_with("/.gitignore");
            (!is_placeholder || entry.path == named.pattern) && named.glob.covers(&entry.path)
        })
    }
}
