//! Puts the pictures of a run's artifact folder into the page.

use base64::prelude::{BASE64_STANDARD, Engine};
use cap_std::ambient_authority;
use cap_std::fs::Dir;
use maud::{Markup, html};

use crate::report::PluginReport;
use crate::util::escape::inline;
use crate::util::files::read_in;

/// Beyond this much in all, a picture is only named: a browser must still open the page.
const PICTURE_BYTES: u64 = 32 << 20;

#[derive(Default)]
pub(super) struct Evidence {
    inlined_bytes: u64,
}

impl Evidence {
    pub(super) fn show(&mut self, plugin: &PluginReport, files: &[String]) -> Markup {
        html! {
            @for file in files {
                figure {
                    @if let Some(picture) = self.picture(plugin, file) { img src=(picture) alt=(inline(file)); }
                    figcaption { (inline(file)) }
                }
            }
        }
    }

    /// A data URL, if the file is a picture inside the folder. Its bytes decide, not its name.
    fn picture(&mut self, plugin: &PluginReport, file: &str) -> Option<String> {
        let folder = Dir::open_ambient_dir(plugin.artifacts.as_ref()?, ambient_authority()).ok()?;
        let bytes = read_in(&folder, file, PICTURE_BYTES - self.inlined_bytes).ok()?;
        let format = image::guess_format(&bytes).ok().filter(|format| format.reading_enabled())?;
        self.inlined_bytes += bytes.len() as u64;
        Some(format!("data:{};base64,{}", format.to_mime_type(), BASE64_STANDARD.encode(bytes)))
    }
}
